// Reads the records of TALLY_IO.

#include "driver/reader/extras/extras.h"

#include "driver/model/io.h"
#include "rt/format/io.h"

#include <climits>

namespace tally::reader {

bool readIo(ExtrasReader &Shared) {
  const Image &Records = Shared.Records;
  if (!ListWalk(Records).findSection<layout::IoRecording>(Records.header().Sections))
    return true;
  model::IoLog Log;
  ListWalk Lists(Records);
  for (const layout::Thread *Record : Shared.Threads) {
    Lists.forEachInSet<layout::ThreadIo>(Record->Sections, [&](layout::IoAccount Account) {
      model::IoFigures Sum = {Account.Reads,     Account.Writes,       Account.Syncs,
                              Account.BytesRead, Account.BytesWritten, Shared.toNs(Account.Ticks),
                              Account.Errors,    Account.WouldBlock};
      if (Sum.calls() == 0 && Sum.bytes() == 0)
        return;
      llvm::StringRef File =
          Records.text(static_cast<const layout::Text *>(Account.Key.Subject)).substr(0, PATH_MAX);
      Log.Uses.push_back({Shared.Code.intern(File.empty() ? "[other files]" : File),
                          Shared.originWithCallee(Account.From), Sum});
    });
  }
  Shared.Into.Io = std::make_shared<const model::IoLog>(std::move(Log));
  return !Lists.isDamaged();
}

} // namespace tally::reader
