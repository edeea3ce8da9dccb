// See mpi.h.

#include "driver/model/mpi.h"

#include <algorithm>

namespace tally::model {

MpiFigures &operator+=(MpiFigures &Sum, const MpiFigures &More) {
  Sum.Calls += More.Calls;
  Sum.Ns += More.Ns;
  Sum.WaitingNs += More.WaitingNs;
  Sum.UnmeasuredNs += More.UnmeasuredNs;
  Sum.Failed += More.Failed;
  Sum.Cancelled += More.Cancelled;
  Sum.Abandoned += More.Abandoned;
  Sum.Sent += More.Sent;
  Sum.Received += More.Received;
  for (const MessageSizes &Added : More.Sizes) {
    auto At = std::find_if(Sum.Sizes.begin(), Sum.Sizes.end(),
                           [&](const MessageSizes &Old) { return Old.Class >= Added.Class; });
    if (At == Sum.Sizes.end() || At->Class != Added.Class)
      At = Sum.Sizes.insert(At, {Added.Class});
    At->Sent += Added.Sent;
    At->Received += Added.Received;
  }
  return Sum;
}

} // namespace tally::model
