// See threads.h.

#include "rt/threads.h"

#include "rt/arena.h"
#include "rt/heap/accounts.h"
#include "rt/mapping.h"
#include "rt/metrics/metrics.h"
#include "rt/regions/regions.h"
#include "rt/signal_stacks.h"
#include "rt/timers.h"
#include "rt/tree.h"
#include "rt/watcher.h"

#include <pthread.h>
#include <sys/prctl.h>

namespace tally::rt {

using namespace layout;

Slot Nowhere;
TALLY_THREAD_LOCAL Slot *Position = &Nowhere;
TALLY_THREAD_LOCAL Thread *ThisThread;
TALLY_THREAD_LOCAL bool IsMuted;

namespace {

uint32_t ListLock;
Thread *EndedThreads; // those that may be taken over
Thread *PeekedAt;     // its thread-local word must stay until this changes

pthread_key_t EndKey;
bool HasEndKey;

void readOwnName(Thread &Me) { sys(SYS_prctl, PR_GET_NAME, Me.Name); }

Thread *takeOverEndedThread() {
  for (Thread **Link = &EndedThreads; *Link; Link = &(*Link)->NextEnded) {
    // Other destructors may still be running on it.
    Thread *Ended = *Link;
    if (!threadExists(Ended->Tid)) {
      *Link = Ended->NextEnded;
      return Ended;
    }
  }
  return nullptr;
}

Thread *makeThread() {
  auto *New = static_cast<Thread *>(reserve(sizeof(Thread)));
  if (!New || !makeRoot(*New))
    return nullptr;
  bytesOf(*New, Part::Threads) = sizeof(Thread);
  New->Owner = New->LastSeen = New->Root;
  New->HasEnded = 1;
  New->Previous = TheHeader->NewestThread;
  New->Index = New->Previous ? New->Previous->Index + 1 : 0;
  store(TheHeader->NewestThread, New);
  return New;
}

void retire(Thread &Ended) {
  Locked Guard(ListLock);
  if (Ended.HasEnded)
    return;
  store(Ended.Word, nullptr);
  store(Ended.HasEnded, 1);
  if (Ended.Index >= KeptThreads) {
    Ended.NextEnded = EndedThreads;
    EndedThreads = &Ended;
  }
}

/// Probed code that runs on the thread after this is still counted, but gets no ticks.
void signOff(void *Record) {
  auto *Me = static_cast<Thread *>(Record);
  abandonRegions(*Me);
  {
    InHook Guard(*Me);
    Position = &Me->Root->Self;
    returnTo(*Me, *Me->Root);
    Me->LastSeen = Me->Root;
  }
  stopMetrics(*Me);
  readOwnName(*Me);
  retire(*Me);
  takeSignalStackBack();
  noteThreadEndInHeap();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  while (load(PeekedAt) == Me)
    pauseBriefly();
}

void readName(Thread &Live) {
  if (load(Live.Word) == &Position)
    return readOwnName(Live);
  Buffer<64> Path;
  Path << "/proc/self/task/" << static_cast<uint64_t>(Live.Tid) << "/comm";
  char Room[sizeof(Live.Name)];
  std::string_view Line = readFile(Path.chars(), Room, sizeof(Room));
  if (Line.empty())
    return;
  Room[Line.size() - 1] = 0;
  copyBytes(Live.Name, Room, Line.size());
}

bool isRecord(const void *Address) {
  return reinterpret_cast<uintptr_t>(Address) - TheHeader->Base <= mappedSize() - sizeof(Slot);
}

/// The program may have crashed by writing over anything.
void readPosition(Thread &Live) {
  Slot **Word = load(Live.Word);
  Slot *Way = Word && isReadable(Word) ? load(*Word) : nullptr;
  if (isRecord(Way) && isRecord(load(Way->Callee)))
    store(Live.LastSeen, nodeOf(load(Way->Callee)));
}

} // namespace

Thread *attachThread() {
  if (mappingIsExhausted() && !load(EndedThreads)) {
    raiseFlag(CallsWereLost);
    return nullptr;
  }
  Thread *Me = nullptr;
  {
    Locked Guard(ListLock);
    if (ThisThread)
      return ThisThread;
    Me = takeOverEndedThread();
    Me = Me ? Me : makeThread();
    if (!Me) {
      raiseFlag(CallsWereLost);
      return nullptr;
    }
    ++Me->Members;
    Me->Tid = static_cast<int32_t>(sys(SYS_gettid));
    readOwnName(*Me);
    Me->Owner = Me->Root;
    store(Me->LastRead, readClock());
    Me->PausedSeen = pausedTicksAt(load(TheHeader->Pauses), Me->LastRead);
    Me->GivenName = nullptr;
    store(Me->HasEnded, 0);
    store(Me->Word, &Position);
    ThisThread = Me;
  }
  lendSignalStack();
  if (load(HasEndKey))
    callLibc([&] { pthread_setspecific(EndKey, Me); });
  return Me;
}

void watchForThreadEnds() {
  if (pthread_key_create(&EndKey, signOff) != 0)
    return;
  store(HasEndKey, true);
  pthread_setspecific(EndKey, ThisThread);
}

void forgetThreadsInChild() {
  ListLock = 0;
  EndedThreads = nullptr;
  PeekedAt = nullptr;
  ThisThread = nullptr;
}

void noteSignsOfLife(Thread &Me) {
  readOwnName(Me);
  store(TheHeader->LastAliveTicks, readClock());
  reviveWatcher();
}

void noteLiveThreads() {
  for (Thread *Live = load(TheHeader->NewestThread); isRecord(Live); Live = Live->Previous) {
    if (load(Live->HasEnded))
      continue;
    readName(*Live);
    readPosition(*Live);
  }
}

Slot *peekPosition(Thread &Other) {
  if (!load(Other.Word))
    return nullptr;
  // A thread whose first probe came after its key destructors has ended without signing off,
  // outside all probed code, and its thread-local word may be unmapped.
  int32_t Tid = load(Other.Tid);
  if (load(Other.Owner) == Other.Root && Tid != TheHeader->Pid && !threadExists(Tid)) {
    if (load(Other.Tid) == Tid)
      retire(Other);
    return nullptr;
  }
  __atomic_store_n(&PeekedAt, &Other, __ATOMIC_SEQ_CST);
  Slot **Word = __atomic_load_n(&Other.Word, __ATOMIC_SEQ_CST);
  Slot *Found = Word ? load(*Word) : nullptr;
  store(PeekedAt, nullptr);
  return Found;
}

} // namespace tally::rt
