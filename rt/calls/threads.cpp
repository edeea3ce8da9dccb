// See threads.h.

#include "rt/calls/threads.h"

#include "rt/calls/regions/regions.h"
#include "rt/calls/signal_stacks.h"
#include "rt/calls/timers.h"
#include "rt/calls/tree.h"
#include "rt/calls/watcher.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <utility>

namespace tally::rt {

using namespace layout;

TALLY_THREAD_LOCAL Thread *ThisThread;
TALLY_THREAD_LOCAL uint64_t LightSpareWord;
TALLY_THREAD_LOCAL bool IsMuted;
ForkCanary Canary;

namespace {

/// The records that may be taken over, as a stack that needs no lock: thousands of threads may
/// start or end at once. Its word holds the top record's place, and above that a count of changes,
/// so that a record that was taken and put back meanwhile does not pass for untouched.
class EndedThreads {
public:
  void push(Thread &Ended) {
    uint64_t Old = 0;
    do {
      Old = load(Word);
      store(Ended.NextEnded, topOf(Old));
    } while (!replace(Word, Old, successor(Old, &Ended)));
  }
  Thread *pop() {
    for (;;) {
      uint64_t Old = load(Word);
      Thread *Top = topOf(Old);
      if (!Top || replace(Word, Old, successor(Old, load(Top->NextEnded))))
        return Top;
    }
  }
  bool isEmpty() const { return !topOf(load(Word)); }

private:
  static constexpr uint64_t Alignment = 64; // of what reserve() gives

  static Thread *topOf(uint64_t Word) {
    uint64_t Offset = static_cast<uint32_t>(Word) * Alignment;
    return reinterpret_cast<Thread *>(Offset ? reinterpret_cast<uintptr_t>(TheHeader) + Offset : 0);
  }
  static uint64_t successor(uint64_t Word, const Thread *Top) {
    uint64_t Offset = reinterpret_cast<uintptr_t>(Top) - reinterpret_cast<uintptr_t>(TheHeader);
    return ((Word >> 32) + 1) << 32 | (Top ? Offset / Alignment : 0);
  }

  uint64_t Word = 0;
} Spare;

Thread *PeekedAt; // its thread-local word must stay until this changes

pthread_key_t EndKey;
bool HasEndKey;

/// The kernel could not write into the record while the profile moves.
void readOwnName(Thread &Me) {
  if (char Name[sizeof(Me.Name)]; sys(SYS_prctl, PR_GET_NAME, Name) == 0)
    copyBytes(Me.Name, Name, sizeof(Name));
}

/// libc knows it too, and hides it in the id of the thread's clock.
int32_t ownTid() {
  if (long Tid = sys(SYS_gettid); Tid > 0)
    return static_cast<int32_t>(Tid);
  clockid_t Clock = -1;
  callLibc([&] { pthread_getcpuclockid(pthread_self(), &Clock); });
  return ~Clock >> 3;
}

Thread *takeOverEndedThread() {
  if (load(SystemCallsAreForbidden))
    return nullptr;
  // Other destructors may still be running on the thread that has given a record up.
  Thread *Lingering = nullptr;
  Thread *Found = Spare.pop();
  for (; Found && threadExists(Found->Tid); Found = Spare.pop())
    store(Found->NextEnded, std::exchange(Lingering, Found));
  while (Lingering)
    Spare.push(*std::exchange(Lingering, Lingering->NextEnded));
  return Found;
}

Thread *makeThread() {
  void *Room = reserve(sizeof(Thread));
  auto *New = static_cast<Thread *>(Room ? Room : reserveOverflow(sizeof(Thread)));
  if (!New || !makeRoot(*New))
    return nullptr;
  bytesOf(*New, Part::Threads) = sizeof(Thread);
  New->Owner = New->LastSeen = New->Root;
  New->HasEnded = 1;
  // Its calls go uncounted, and a later thread may take it over.
  if (isInOverflow(New->Root)) {
    New->Index = KeptThreads;
    return New;
  }
  do {
    New->Previous = load(TheHeader->NewestThread);
    New->Index = New->Previous ? New->Previous->Index + 1 : 0;
  } while (!replace(TheHeader->NewestThread, New->Previous, New));
  return New;
}

/// Both the thread and the watcher may come here, and only the first of them acts.
void retire(Thread &Ended) {
  if (!__atomic_exchange_n(&Ended.Word, nullptr, __ATOMIC_SEQ_CST))
    return;
  store(Ended.HasEnded, 1);
  if (Ended.Index >= KeptThreads || shouldReuseTrees())
    Spare.push(Ended);
}

/// Probed code that runs on the thread after this is still counted, but gets no ticks.
void signOff(void *Record) {
  auto *Me = static_cast<Thread *>(Record);
  if (!Canary.IsOwnProcess)
    return takeSignalStackBack();
  abandonRegions(*Me);
  {
    InHook Guard(*Me);
    Position = &Me->Root->Self;
    returnTo(*Me, *Me->Root);
    Me->LastSeen = Me->Root;
  }
  onThreadEnd(*Me);
  readOwnName(*Me);
  retire(*Me);
  takeSignalStackBack();
  afterThreadEnd();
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
  Slot *Via = Word == &Position || (Word && isReadable(Word)) ? load(*Word) : nullptr;
  if (isRecord(Via) && isRecord(load(Via->Callee)))
    store(Live.LastSeen, nodeOf(load(Via->Callee)));
}

} // namespace

Thread *attachThread() {
  if (mappingIsExhausted() && overflowIsUsedUp() && Spare.isEmpty()) {
    raiseFlag(CallsWereLost);
    return nullptr;
  }
  Thread *Me = nullptr;
  {
    SignalsBlocked Blocked;
    if (ThisThread)
      return ThisThread;
    Me = takeOverEndedThread();
    Me = Me ? Me : makeThread();
    if (!Me) {
      raiseFlag(CallsWereLost);
      return nullptr;
    }
    ++Me->Members;
    Me->Tid = ownTid();
    readOwnName(*Me);
    Me->Owner = Me->Root;
    store(Me->LastRead, readClock());
    Me->PausedSeen = pausedTicksAt(load(TheHeader->Pauses), Me->LastRead);
    Me->GivenName = nullptr;
    store(Me->HasEnded, 0);
    store(Me->Word, &Position);
    ThisThread = Me;
  }
  onThreadStart(*Me);
  if (load(HasEndKey))
    callLibc([&] { pthread_setspecific(EndKey, Me); });
  return Me;
}

bool ownsProfile() {
  long Pid = sys(SYS_getpid);
  return Canary.IsOwnProcess && (Pid < 0 || Pid == TheHeader->Pid);
}

// The static libraries of GCC take pthread_key_create as a sign of threads, and then call these
// through weak references. Naming them here brings them into a static program too.
asm(".globl pthread_create, pthread_join, pthread_detach, pthread_self, pthread_equal, "
    "pthread_once,"
    "pthread_key_delete, pthread_getspecific, pthread_mutex_init, pthread_mutex_destroy,"
    "pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_unlock, pthread_cond_init,"
    "pthread_cond_destroy, pthread_cond_wait, pthread_cond_timedwait, pthread_cond_signal,"
    "pthread_cond_broadcast, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock,"
    "pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_unlock");

void watchForThreadEnds() {
  if (pthread_key_create(&EndKey, signOff) != 0)
    return;
  store(HasEndKey, true);
  pthread_setspecific(EndKey, ThisThread);
}

void forgetThreadsInChild() {
  Spare = {};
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
