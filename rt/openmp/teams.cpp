// See teams.h.

#include "rt/openmp/teams.h"

#include "rt/calls/threads.h"
#include "rt/calls/timers.h"
#include "rt/openmp/records.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/sections.h"

#include <algorithm>
#include <utility>

namespace tally::rt {

ompt::GetTaskInfo FindsTeamsBy;

namespace {

using namespace layout;

/// Regions that are nested deeper count as work of the one around them.
constexpr uint32_t MostLevels = 32;
/// A task that waits below this many others that wait counts as working.
constexpr uint32_t MostWaitingTasks = 4096;

/// An open entry of a region. It belongs to the thread that started it, and the members share it.
struct alignas(64) Team {
  OpenMpRegion *Region; // null if it is not recorded
  uint64_t StartTicks;
  uint64_t LastArrival; // at a barrier, of any member
  const void *Return;
  const ompt::Data *StartedBy;
};

/// A thread's part in a team.
struct Membership {
  Team *Of;
  OpenMpShare *Share;    // null if it is not recorded
  OpenMpShare *Part;     // the worksharing construct that it is in, or has just left
  uint64_t BarrierTicks; // its share's, as it came to a barrier
  uint32_t WaitingTasks; // the thread's, as it joined
  // Where the thread was as it came to the last barrier. It goes back there to run a task.
  Slot *BusyPosition;
  Node *BusyOwner;
};

struct WaitingTask {
  const ompt::Data *Task;
  OpenMpActivity Doing;
};

/// It is in private memory, and passes on with the thread's record.
struct ThreadState {
  Team Teams[MostLevels];
  Membership Memberships[MostLevels];
  Thread *Me;
  OpenMpThread *Own;
  Node *Idle;
  uint64_t AskedForMutex;
  uint32_t TeamCount; // these two go on counting past MostLevels
  uint32_t MembershipCount;
  uint32_t WaitingTaskCount;
  WaitingTask WaitingTasks[MostWaitingTasks];

  OpenMpRecords records() const { return {*Me, *Own}; }
  Team *team() { return TeamCount - 1 < MostLevels ? &Teams[TeamCount - 1] : nullptr; }
  Membership *membership() {
    Membership *Last =
        MembershipCount - 1 < MostLevels ? &Memberships[MembershipCount - 1] : nullptr;
    return Last && Last->Share ? Last : nullptr;
  }
};

TALLY_THREAD_LOCAL ThreadState *ThisState;

[[gnu::noinline]] ThreadState *attach(Thread &Me) {
  auto *Own = findSection<OpenMpThread>(Me.Sections);
  if (!Own) {
    Own = allocate<OpenMpThread>(Me, Part::Threads);
    if (!Own)
      return nullptr;
    addSection(Me.Sections, *Own);
  }
  auto *State =
      static_cast<ThreadState *>(Own->State ? Own->State : mapMemory(sizeof(ThreadState)));
  if (!State)
    return nullptr;
  State->Me = &Me;
  State->Own = Own;
  State->TeamCount = State->MembershipCount = State->WaitingTaskCount = 0;
  store(Own->State, State);
  return ThisState = State;
}

ThreadState *stateOfThread() {
  Thread *Me = currentThread();
  return !Me ? nullptr : ThisState ? ThisState : attach(*Me);
}

/// Null unless the thread is in a region that is recorded.
Membership *currentMembership() {
  return ThisState && currentThread() && ThisState ? ThisState->membership() : nullptr;
}

bool isTiming() { return TheHeader->Mode != Timing::Off; }
uint64_t lessPauses(uint64_t Ticks) {
  return Ticks - pausedTicksAt(load(TheHeader->Pauses), Ticks);
}
uint64_t now() { return isTiming() ? lessPauses(readClock()) : 0; }
uint64_t since(uint64_t Start, uint64_t Now) { return Now > Start ? Now - Start : 0; }

/// Returns the time.
uint64_t moveTo(Thread &Me, Slot &Via, Node &Owner) {
  InHook Guard(Me);
  Position = &Via;
  Me.LastSeen = Via.Callee ? nodeOf(Via.Callee) : Me.Root;
  return isTiming() ? lessPauses(handOver(Me, Owner)) : 0;
}

void turnTo(OpenMpShare &Share, OpenMpActivity Next, uint64_t Now) {
  // A kill between these stores loses one stretch of time, but counts none twice.
  uint64_t Began = std::exchange(Share.Since, Now);
  if (OpenMpActivity Done = std::exchange(Share.Doing, Next); Done != OpenMpFinished)
    Share.Ticks[Done] += since(Began, Now);
}

/// GCC's code never says that a `single` is over, so a barrier or the region's end must do.
void endPart(Membership &Mine, uint64_t Now) {
  if (Mine.Part && Mine.Part->Doing != OpenMpFinished)
    turnTo(*Mine.Part, OpenMpFinished, Now);
}

void turnWithPart(Membership &Mine, OpenMpActivity Next) {
  uint64_t Now = now();
  turnTo(*Mine.Share, Next, Now);
  if (Mine.Part && Mine.Part->Doing != OpenMpFinished)
    turnTo(*Mine.Part, Next, Now);
}

void noteArrival(Team &Of, uint64_t Now) {
  for (uint64_t Last = load(Of.LastArrival); Last < Now && !replace(Of.LastArrival, Last, Now);)
    Last = load(Of.LastArrival);
}

void finishWork(ThreadState &State, Membership &Mine) {
  Thread &Me = *State.Me;
  OpenMpShare &Share = *Mine.Share;
  Mine.BusyPosition = Position;
  Mine.BusyOwner = Me.Owner;
  // The first member is on the region's own path, so its record keeps its place to wait instead.
  Node *&Rest = Share.Member == 0 ? Share.Mirror : State.Idle;
  if (!Rest && Share.Member == 0)
    Rest = waitingPlace(Me, *const_cast<Node *>(Share.Region->Path), OpenMpBarrierName);
  else if (!Rest)
    Rest = waitingPlace(Me, *Me.Root, OpenMpIdleName);
  uint64_t Now = Rest ? moveTo(Me, Rest->Self, ownerFor(*Rest)) : now();
  turnTo(Share, OpenMpFinished, Now);
  endPart(Mine, Now);
  noteArrival(*Mine.Of, Now);
}

Team *findTeamOfWorker(ompt::Data *Region) {
  if (!FindsTeamsBy)
    return Region ? static_cast<Team *>(Region->Pointer) : nullptr;
  ompt::Data *Parent = nullptr;
  FindsTeamsBy(1, nullptr, &Parent, nullptr, nullptr, nullptr);
  for (Thread *Other = load(TheHeader->NewestThread); Other && Parent; Other = Other->Previous) {
    const auto *Records = findSection<OpenMpThread>(Other->Sections);
    auto *State = static_cast<ThreadState *>(Records ? load(Records->State) : nullptr);
    for (uint32_t I = State ? std::min(load(State->TeamCount), MostLevels) : 0; I-- > 0;)
      if (load(State->Teams[I].StartedBy) == Parent)
        return &State->Teams[I];
  }
  return nullptr;
}

void join(ThreadState &State, Team *Of, unsigned Size, unsigned Member) {
  if (State.MembershipCount++ >= MostLevels)
    return;
  Membership &Mine = State.Memberships[State.MembershipCount - 1];
  Mine.Of = Of;
  Mine.Part = nullptr;
  Mine.BusyPosition = nullptr;
  Mine.WaitingTasks = State.WaitingTaskCount;
  Mine.Share = Of && Of->Region ? State.records().shareOf(*Of->Region, Member) : nullptr;
  Thread &Me = *State.Me;
  if (!Mine.Share) {
    if (Member != 0)
      moveTo(Me, Me.Root->Self, *Me.Root);
    return;
  }
  OpenMpShare &Share = *Mine.Share;
  uint64_t Now = 0;
  if (Member == 0) {
    Of->Region->OpenThreads = Size;
    Of->Region->MostThreads = std::max(Of->Region->MostThreads, uint32_t{Size});
    Now = now();
  } else {
    Share.Mirror = Share.Mirror ? Share.Mirror : mirrorOf(Me, *Of->Region->Path);
    Node &Start = Share.Mirror ? *Share.Mirror : *Me.Root;
    Now = moveTo(Me, Start.Self, ownerFor(Start));
  }
  ++Share.Calls;
  Share.Ticks[OpenMpStarting] += since(Of->StartTicks, Now);
  turnTo(Share, OpenMpWorking, Now);
}

void leave(ThreadState &State) {
  if (Membership *Mine = State.membership()) {
    State.WaitingTaskCount = Mine->WaitingTasks;
    // A team of one has no barrier.
    if (Mine->Share->Doing != OpenMpFinished) {
      uint64_t Now = now();
      turnTo(*Mine->Share, OpenMpFinished, Now);
      endPart(*Mine, Now);
      noteArrival(*Mine->Of, Now);
    }
  }
  State.MembershipCount -= State.MembershipCount != 0 ? 1 : 0;
}

bool isLastBarrier(const Membership &Mine, int Kind, const void *Return) {
  return Kind == ompt::SyncRegionBarrier ||
         (Kind == ompt::SyncImplicitBarrier && (!Return || Return == Mine.Of->Return));
}

void beginWait(Membership &Mine, int Kind, const void *Return) {
  if (isLastBarrier(Mine, Kind, Return))
    return finishWork(*ThisState, Mine);
  bool IsForTasks = Kind == ompt::SyncTaskWait || Kind == ompt::SyncTaskGroup;
  uint64_t Now = now();
  if (!IsForTasks) {
    Mine.BarrierTicks = Mine.Share->Ticks[OpenMpAtBarrier];
    endPart(Mine, Now);
  }
  turnTo(*Mine.Share, IsForTasks ? OpenMpAtTaskWait : OpenMpAtBarrier, Now);
}

void endWait(Membership &Mine, int Kind) {
  OpenMpShare &Share = *Mine.Share;
  if (Share.Doing == OpenMpFinished) {
    // A worker hears of it only as it is woken for its next region, and stays idle until then.
    if (Share.Member == 0 && Mine.BusyPosition)
      moveTo(*ThisState->Me, *std::exchange(Mine.BusyPosition, nullptr), *Mine.BusyOwner);
    return;
  }
  bool WasAtBarrier = Share.Doing == OpenMpAtBarrier;
  turnTo(Share, OpenMpWorking, now());
  if (WasAtBarrier && Mine.Part && Kind != ompt::SyncExplicitBarrier)
    Mine.Part->Ticks[OpenMpAtBarrier] += Share.Ticks[OpenMpAtBarrier] - Mine.BarrierTicks;
  else if (WasAtBarrier)
    Mine.Part = nullptr;
}

} // namespace

void onParallelBegin(ompt::Data *Task, const void * /*Frame*/, ompt::Data *Region,
                     unsigned /*Wanted*/, int Flags, const void *Return) {
  if (!FindsTeamsBy)
    Region->Pointer = nullptr;
  ThreadState *State = (Flags & ompt::LeagueFlag) == 0 ? stateOfThread() : nullptr;
  if (!State)
    return;
  store(State->TeamCount, State->TeamCount + 1);
  Team *New = State->team();
  if (!New)
    return;
  const Membership *Outer = State->membership();
  New->Region = State->records().region(Return, Outer ? Outer->Share->Region : nullptr);
  New->StartTicks = New->LastArrival = now();
  New->Return = Return;
  store(New->StartedBy, Task);
  if (New->Region) {
    ++New->Region->Calls;
    New->Region->OpenSince = New->StartTicks;
  }
  if (!FindsTeamsBy)
    Region->Pointer = New;
}

void onParallelEnd(ompt::Data * /*Region*/, ompt::Data * /*Task*/, int Flags,
                   const void * /*Return*/) {
  ThreadState *State = (Flags & ompt::LeagueFlag) == 0 ? stateOfThread() : nullptr;
  if (!State || State->TeamCount == 0)
    return;
  if (Team *Ended = State->team(); Ended && Ended->Region) {
    OpenMpRegion &Region = *Ended->Region;
    uint64_t Now = now();
    uint64_t Ticks = since(std::exchange(Region.OpenSince, 0), Now);
    Region.Ticks += Ticks;
    Region.TeamTicks += Ticks * Region.OpenThreads;
    Region.JoinTicks += since(load(Ended->LastArrival), Now) * Region.OpenThreads;
  }
  store(State->TeamCount, State->TeamCount - 1);
}

void onImplicitTask(int Scope, ompt::Data *Region, ompt::Data * /*Task*/, unsigned Size,
                    unsigned Member, int Flags) {
  ThreadState *State = (Flags & ompt::InitialTaskFlag) == 0 ? stateOfThread() : nullptr;
  if (!State)
    return;
  if (Scope != ompt::ScopeBegin)
    return leave(*State);
  if (Member != 0)
    State->MembershipCount = State->WaitingTaskCount = 0;
  join(*State, Member == 0 ? State->team() : findTeamOfWorker(Region), Size, Member);
}

void onSyncWait(int Kind, int Scope, ompt::Data * /*Region*/, ompt::Data * /*Task*/,
                const void *Return) {
  Membership *Mine = Kind != ompt::SyncTeamsBarrier ? currentMembership() : nullptr;
  if (Mine && Scope == ompt::ScopeBegin)
    beginWait(*Mine, Kind, Return);
  else if (Mine)
    endWait(*Mine, Kind);
}

void onTaskCreate(ompt::Data * /*Parent*/, const void * /*Frame*/, ompt::Data * /*New*/, int Flags,
                  int /*HasDependences*/, const void *Return) {
  if (Membership *Mine = (Flags & ompt::TaskWaitFlag) != 0 ? currentMembership() : nullptr)
    beginWait(*Mine, ompt::SyncTaskWait, Return);
}

/// A thread that waits runs tasks meanwhile, and is working for as long as it does.
void onTaskSchedule(ompt::Data *Prior, int Status, ompt::Data *Next) {
  Membership *Mine = Next || Status == ompt::TaskWaitComplete ? currentMembership() : nullptr;
  if (!Mine)
    return;
  if (Status == ompt::TaskWaitComplete)
    return endWait(*Mine, ompt::SyncTaskWait);
  ThreadState &State = *ThisState;
  OpenMpShare &Share = *Mine->Share;
  Share.Tasks += Status == ompt::TaskComplete ? 1 : 0;
  uint32_t &Count = State.WaitingTaskCount;
  if (Count > Mine->WaitingTasks && State.WaitingTasks[Count - 1].Task == Next) {
    if (OpenMpActivity Resumed = State.WaitingTasks[--Count].Doing; Resumed == OpenMpFinished)
      finishWork(State, *Mine);
    else
      turnTo(Share, Resumed, now());
  } else if (Share.Doing != OpenMpWorking) {
    if (Count < MostWaitingTasks)
      State.WaitingTasks[Count++] = {Prior, Share.Doing};
    bool IsAway = Share.Doing == OpenMpFinished && Mine->BusyPosition;
    turnTo(Share, OpenMpWorking,
           IsAway ? moveTo(*State.Me, *Mine->BusyPosition, *Mine->BusyOwner) : now());
  }
}

void onWork(int Kind, int Scope, ompt::Data * /*Region*/, ompt::Data * /*Task*/, uint64_t /*Count*/,
            const void *Return) {
  bool IsLoop = Kind == ompt::WorkLoop || Kind >= ompt::WorkFirstSchedule;
  Membership *Mine = IsLoop || Kind <= ompt::WorkSingleOther ? currentMembership() : nullptr;
  if (!Mine)
    return;
  uint64_t Now = now();
  endPart(*Mine, Now);
  if (Scope != ompt::ScopeBegin)
    return;
  OpenMpConstruct Is =
      Kind == ompt::WorkSections ? OpenMpConstruct::Sections : OpenMpConstruct::Single;
  Mine->Part =
      ThisState->records().partOf(*Mine->Share, IsLoop ? OpenMpConstruct::Loop : Is, Return);
  if (Mine->Part) {
    ++Mine->Part->Calls;
    turnTo(*Mine->Part, OpenMpWorking, Now);
  }
}

/// A test of a lock may fail with no further word, so the wait counts only once it is over.
void onMutexAcquire(int /*Kind*/, unsigned /*Hint*/, unsigned /*How*/, uint64_t /*Mutex*/,
                    const void * /*Return*/) {
  if (currentMembership())
    ThisState->AskedForMutex = now();
}

void onMutexAcquired(int Kind, uint64_t /*Mutex*/, const void * /*Return*/) {
  Membership *Mine = currentMembership();
  if (!Mine)
    return;
  uint64_t Now = now();
  for (OpenMpShare *Each : {Mine->Share, Mine->Part}) {
    if (!Each || Each->Doing != OpenMpWorking || ThisState->AskedForMutex < Each->Since)
      continue;
    turnTo(*Each, Kind < ompt::MutexCritical ? OpenMpAtLock : OpenMpAtCritical,
           ThisState->AskedForMutex);
    turnTo(*Each, OpenMpWorking, Now);
  }
}

bool beginOrderedWait() {
  Membership *Mine = currentMembership();
  if (!Mine || Mine->Share->Doing != OpenMpWorking)
    return false;
  turnWithPart(*Mine, OpenMpAtCritical);
  return true;
}

void endOrderedWait() {
  if (Membership *Mine = currentMembership())
    turnWithPart(*Mine, OpenMpWorking);
}

void forgetTeamsInChild() { ThisState = nullptr; }

} // namespace tally::rt
