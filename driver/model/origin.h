// Where a call of a lock or I/O function came from.

#ifndef TALLY_DRIVER_MODEL_ORIGIN_H
#define TALLY_DRIVER_MODEL_ORIGIN_H

#include "driver/model/profile.h"

namespace tally::model {

struct Origin {
  std::vector<FunctionId> Frames; // outermost first; empty outside all known code
  bool IsCut = false;             // outer frames are missing
  FunctionId Fn = Unprobed;       // the one that made the call
  SiteId From = NoSite;           // where it did, if that is known

  bool operator<(const Origin &Other) const {
    return std::tie(Frames, IsCut, From) < std::tie(Other.Frames, Other.IsCut, Other.From);
  }
};

} // namespace tally::model

#endif
