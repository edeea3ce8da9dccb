// See crash_report.h. The program may have written over any record.

#include "rt/print/crash_report.h"

#include "rt/format/figures.h"
#include "rt/format/libc_wording.h"
#include "rt/light/places.h"
#include "rt/print/last_events.h"
#include "rt/store/mapping.h"

#include <cstring>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr uint64_t EventsShown = 32;
constexpr size_t FramesShown = 64;

void addCause(Transcript &Out, const Crash &Cause) {
  const Header &Profile = Out.records().header();
  Out << "tally: "sv << baseName(Out.records().text(Profile.Executable)) << " (pid "sv
      << static_cast<uint64_t>(Profile.Pid) << ") got SIG"sv << wording::signalName(Cause.Signal)
      << " (signal "sv << static_cast<uint64_t>(Cause.Signal) << ", "sv
      << wording::signalText(Cause.Signal) << ")"sv;
  if (Cause.HasAddress)
    Out << " at address "sv << formatHex(Cause.Address);
  if (Cause.IsStackOverflow)
    Out << ": stack overflow"sv;
  if (Cause.IsStackOverflow && Cause.HasFullProbes)
    Out << ". Probes add about 16 bytes to each frame: if the program fits its stack without "
           "Tally, raise `ulimit -s`"sv;
  Out.endLine();
}

void addPath(Transcript &Out, const Node *Innermost) {
  const Node *Frames[FramesShown];
  size_t Count = 0;
  const Node *Frame = Out.records().find(Innermost);
  for (; Frame && Frame->Fn && Count < FramesShown; Frame = Out.records().find(Frame->Parent))
    Frames[Count++] = Frame;
  Out.addSpaces(2);
  if (Count == 0 && load(TheLightCode))
    Out << "code with light probes or none; `tally report` has the path"sv;
  else if (Count == 0)
    Out << viewOf(UnprobedName);
  else if (Frame && Frame->Fn)
    Out << "... > "sv;
  while (Count != 0) {
    Out << (isShared(*Frames[--Count]) ? "... > "sv : ""sv);
    Out.addName(Frames[Count]->Fn);
    Out << (Count != 0 ? " > "sv : ""sv);
  }
  Out.endLine();
}

void addThread(Transcript &Out, const Thread &Record, std::string_view Doing) {
  std::string_view Name(Record.Name, sizeof(Record.Name));
  Name = Record.GivenName ? Out.records().text(Record.GivenName) : takeUntil(Name, 0);
  Out << "tally: thread "sv << uint64_t{Record.Index} << " \""sv << Name << "\" (tid "sv
      << static_cast<uint64_t>(Record.Tid) << ") "sv << Doing;
  Out.endLine();
  addPath(Out, Record.LastSeen);
}

void addThreads(Transcript &Out) {
  long Tid = sys(SYS_gettid);
  bool IsKnown = false;
  forEachThread(Out.records(), [&](const Thread &Record) {
    // Key destructors run after a thread has signed off.
    if (Record.Tid == Tid && !IsKnown) {
      addThread(Out, Record, "crashed in"sv);
      IsKnown = true;
    }
  });
  if (!IsKnown) {
    Out << "tally: the thread that crashed (tid "sv << static_cast<uint64_t>(Tid)
        << ") has run no probed code"sv;
    Out.endLine();
  }
  forEachThread(Out.records(), [&](const Thread &Record) {
    if (Record.Tid != Tid && Record.HasEnded == 0)
      addThread(Out, Record, "was in"sv);
  });
}

} // namespace

void printCrashReport(const Crash &Cause) {
  Transcript Out;
  addCause(Out, Cause);
  addThreads(Out);
  addLastEvents(Out, EventsShown);
  if (profilePath().empty())
    Out << "tally: the profile could not be written"sv;
  else
    Out << "tally: the profile is "sv << profilePath();
  Out.endLine();
  Out.print(Transcript::Patience::Brief);
}

} // namespace tally::rt
