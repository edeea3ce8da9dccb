// See callees.h.

#include "callees.h"

void doNothing() {}

[[gnu::no_instrument_function]] void callBack(void (*Callback)(), long Times) {
  for (; Times > 0; --Times)
    Callback();
}

template <int Number> struct NumberedTarget : Target {
  void act() const override {}
};
template <int Number> static const NumberedTarget<Number> Instance;

const Target *const Targets[TargetCount] = {&Instance<0>, &Instance<1>, &Instance<2>, &Instance<3>,
                                            &Instance<4>, &Instance<5>, &Instance<6>, &Instance<7>};
