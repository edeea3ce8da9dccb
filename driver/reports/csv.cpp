// The report as one CSV table, with whole names and times in nanoseconds.

#include "driver/reports/views.h"

namespace tally::reports {

void writeCsv(const Report &Subject, llvm::raw_ostream &Stream) {
  CsvWriter Out(Subject, Stream);
  auto *WriteRows = viewOf(Subject.Options).WriteCsv;
  if (!Subject.Options.PerThread)
    return WriteRows(Out, Subject.AllThreads);
  auto WriteThread = [&](const model::Thread &One, analysis::Threads Scope) {
    Out.PutFirst = [&] {
      Out.put({{"pid", One.Pid},
               {"tid", One.Tid},
               {"thread_index", One.Index},
               {"thread_name", One.Name},
               {"members", One.Members}});
    };
    WriteRows(Out, Scope);
  };
  Subject.forEachThread([&](const auto &, const model::Thread &One) { WriteThread(One, &One); });
  if (!Out.hasTitles())
    WriteThread({}, {});
}

} // namespace tally::reports
