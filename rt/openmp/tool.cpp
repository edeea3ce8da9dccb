// Makes the runtime OpenMP's tool, and passes all events on to any other tool that the program has.
//
// OpenMP takes one tool, and looks for it as it starts: first in the program and its libraries,
// then in OMP_TOOL_LIBRARIES. Tally goes on with that search where OpenMP left it.

#include "rt/openmp/tool.h"

#include "rt/about/facts.h"
#include "rt/calls/threads.h"
#include "rt/format/preloading.h"
#include "rt/openmp/stand_ins.h"
#include "rt/openmp/teams.h"
#include "rt/os/environment.h"
#include "rt/os/rebinding.h"
#include "rt/store/mapping.h"
#include "rt/store/settings.h"

#include <climits>
#include <dlfcn.h>
#include <utility>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

constexpr const char *StartName = "ompt_start_tool";

ompt::Tool *Guest;
ompt::Lookup FindInOpenMp;
ompt::SetCallback SetInOpenMp;
ompt::Routine GuestCallbacks[ompt::EventLimit];
ompt::Routine OwnCallbacks[ompt::EventLimit];

template <ompt::Event Event, auto Own, typename... Types> void callBoth(Types... Arguments) {
  Own(Arguments...);
  if (ompt::Routine Other = load(GuestCallbacks[Event]))
    reinterpret_cast<void (*)(Types...)>(Other)(Arguments...);
}

template <ompt::Event Event, auto Own> void listenFor() {
  decltype(Own) Callback = callBoth<Event, Own>;
  OwnCallbacks[Event] = reinterpret_cast<ompt::Routine>(Callback);
  SetInOpenMp(Event, OwnCallbacks[Event]);
}

int setGuestCallback(int Event, ompt::Routine Callback) {
  if (Event < 0 || Event >= ompt::EventLimit)
    return SetInOpenMp(Event, Callback);
  store(GuestCallbacks[Event], Callback);
  return SetInOpenMp(Event, OwnCallbacks[Event] ? OwnCallbacks[Event] : Callback);
}

int getGuestCallback(int Event, ompt::Routine *Callback) {
  *Callback = Event >= 0 && Event < ompt::EventLimit ? load(GuestCallbacks[Event]) : nullptr;
  return *Callback ? 1 : 0;
}

ompt::Routine findForGuest(const char *Name) {
  if (same(viewOf(Name), "ompt_set_callback"sv))
    return reinterpret_cast<ompt::Routine>(setGuestCallback);
  if (same(viewOf(Name), "ompt_get_callback"sv))
    return reinterpret_cast<ompt::Routine>(getGuestCallback);
  return FindInOpenMp(Name);
}

int initialize(ompt::Lookup Find, int Device, ompt::Data * /*Own*/) {
  FindInOpenMp = Find;
  SetInOpenMp = reinterpret_cast<ompt::SetCallback>(Find("ompt_set_callback"));
  listenFor<ompt::ParallelBegin, onParallelBegin>();
  listenFor<ompt::ParallelEnd, onParallelEnd>();
  listenFor<ompt::ImplicitTask, onImplicitTask>();
  listenFor<ompt::SyncRegionWait, onSyncWait>();
  listenFor<ompt::TaskCreate, onTaskCreate>();
  listenFor<ompt::TaskSchedule, onTaskSchedule>();
  // Unless the pass or a stand-in has marked Flang's loops, OpenMP warns of them when anyone
  // listens.
  if (!TheSettings.IsPreloaded || hasOpenMpStandIns(reinterpret_cast<uintptr_t>(Find)))
    listenFor<ompt::Work, onWork>();
  listenFor<ompt::MutexAcquire, onMutexAcquire>();
  listenFor<ompt::MutexAcquired, onMutexAcquired>();
  if (Guest && Guest->Initialize(findForGuest, Device, &Guest->Own) == 0) {
    Guest = nullptr;
    for (int Event = 0; Event < ompt::EventLimit; ++Event)
      if (GuestCallbacks[Event])
        setGuestCallback(Event, nullptr);
  }
  if (Guest)
    FindsTeamsBy = reinterpret_cast<ompt::GetTaskInfo>(Find("ompt_get_task_info"));
  return 1;
}

void finalize(ompt::Data * /*Own*/) {
  noteToolsEnd();
  if (Guest && Guest->Finalize)
    Guest->Finalize(&Guest->Own);
}

/// Next may be null. Libraries is a list with colons.
ompt::Tool *findGuest(ompt::StartTool Next, std::string_view Libraries, unsigned Version,
                      const char *Runtime) {
  // An older glibc has these in a library of its own, which OpenMP needs and the runtime does not.
  ElfObject Loader = firstToDefine("dlopen"sv, /*WithProgram=*/false);
  auto *Open = reinterpret_cast<decltype(&dlopen)>(Loader.addressOf("dlopen"sv));
  auto *Find = reinterpret_cast<decltype(&dlsym)>(Loader.addressOf("dlsym"sv));
  if (!Open || !Find)
    return nullptr;
  auto StartIn = [&](void *Library) {
    auto Start = reinterpret_cast<ompt::StartTool>(Find(Library, StartName));
    return Start ? Start(Version, Runtime) : nullptr;
  };
  ompt::Tool *Found = Next ? Next(Version, Runtime) : StartIn(RTLD_NEXT);
  while (!Found && !Libraries.empty()) {
    Buffer<PATH_MAX> Path;
    Path << takeUntil(Libraries, ':');
    if (void *Library = Path.view().empty() ? nullptr : Open(Path.chars(), RTLD_LAZY))
      Found = StartIn(Library);
  }
  return Found;
}

} // namespace

[[gnu::visibility("default")]] ompt::Tool *
startTool(unsigned Version, const char *Runtime, ompt::StartTool Next) asm(TALLY_START_OPENMP_TOOL);

ompt::Tool *startTool(unsigned Version, const char *Runtime, ompt::StartTool Next) {
  static ompt::Tool Tally = {initialize, finalize, {}};
  static bool WasAsked;
  // Another tool may be a host too, and look for this one.
  if (std::exchange(WasAsked, true))
    return nullptr;
  layout::Thread *Me = currentThread();
  // With no tool, OpenMP loads Archer, without which ThreadSanitizer reports races that are none.
  if (!Me || __tsan_init || TheSettings.IsDisabled)
    return findGuest(Next, {}, Version, Runtime);
  recordFact(*Me, "openmp.runtime"sv, viewOf(Runtime));
  Guest = findGuest(Next, variable("OMP_TOOL_LIBRARIES"sv), Version, Runtime);
  return &Tally;
}

/// It is weak, so that a program with a tool of its own can link the static runtime.
extern "C" [[gnu::weak, gnu::visibility("default")]] ompt::Tool *
ompt_start_tool(unsigned Version, const char *Runtime) { // NOLINT(readability-identifier-naming)
  return startTool(Version, Runtime, nullptr);
}

void meetOpenMpLibrary() {
  LoadedObject Library = findExporter("omp_get_thread_num"sv).Object;
  if (layout::Thread *Me = load(TheHeader->NewestThread); Me && !Library.Path.empty())
    recordFact(*Me, "openmp.library"sv, baseName(Library.Path));
  if (!Library.Path.empty() && !__tsan_init && !TheSettings.IsDisabled)
    placeOpenMpStandIns();
}

} // namespace tally::rt
