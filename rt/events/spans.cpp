// See spans.h.

#include "rt/events/spans.h"

#include "rt/calls/functions.h"
#include "rt/calls/timers.h"
#include "rt/events/payload.h"

namespace tally::rt {

using namespace layout;

struct OpenMark {
  uint64_t Start;
  const Text *Format;
  uint32_t Words;
  uint64_t EndPayload[MaxPayloadWords];
};

struct OpenCall {
  Node *Callee;
  uint64_t Start;
  uint64_t Position; // of the ring, just after its entry
};

namespace {

constexpr uint64_t MaxOpenMarks = 256;
constexpr uint64_t MaxOpenCalls = 32768;

uint64_t since(uint64_t Start, uint64_t Now) { return Now > Start ? Now - Start : 0; }

OpenCall *innermostCall(Recorder &Own) {
  return Own.CallDepth != 0 ? &Own.Calls[Own.CallDepth - 1] : nullptr;
}

void exitInnermostCall(Recorder &Own, uint64_t Now) {
  uint64_t Depth = load(Own.CallDepth);
  if (Depth == 0)
    return;
  const Function *Fn = Own.Calls[Depth - 1].Callee->Fn;
  uint64_t Duration = since(Own.Calls[Depth - 1].Start, Now);
  // The return of a signal handler may have seen to it.
  if (replaceLocally(Own.CallDepth, Depth, Depth - 1))
    writeEvent(Own, EventKind::Exit, Fn, &Duration, 1, Now);
}

/// Whether a call of Open goes on while Owner owns the thread's time.
bool encloses(const Node &Open, const Node &Owner) {
  // An untimed call is not on the stack, so there is no telling where its callers begin.
  if (&Open == &Owner || (!isTimed(Owner) && (isShared(Owner) || Open.Head == Owner.Head)))
    return true;
  const Node *Above = Owner.Head;
  while (Above->Id > Open.Head->Id)
    Above = Above->Parent->Head;
  return Above == Open.Head && Above != Owner.Head;
}

} // namespace

uint64_t beginMark(Recorder &Own, const Text *Format, const Payload &Arguments) {
  uint64_t Depth = Own.MarkDepth;
  if (Depth == MaxOpenMarks || !stackOf(Own.Marks, MaxOpenMarks)) {
    writeEvent(Own, EventKind::Log, Format, Arguments.Words, Arguments.Size);
    return Depth;
  }
  uint64_t Start = writeEvent(Own, EventKind::MarkBegin, Format, Arguments.Words, Arguments.Size);
  // First, so that the marks of a signal handler go above this one.
  addLocally(Own.MarkDepth, uint64_t{1});
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  OpenMark &Mark = Own.Marks[Depth];
  Mark.Start = Start;
  Mark.Format = Format;
  Mark.Words = 1 + Arguments.Size;
  for (uint32_t I = 0; I < Arguments.Size; ++I)
    Mark.EndPayload[1 + I] = Arguments.Words[I];
  return Depth;
}

void endMarks(Recorder &Own, uint64_t Depth) {
  while (Own.MarkDepth > Depth) {
    OpenMark &Mark = Own.Marks[Own.MarkDepth - 1];
    uint64_t Now = readClock();
    Mark.EndPayload[0] = since(Mark.Start, Now);
    writeEvent(Own, EventKind::MarkEnd, Mark.Format, Mark.EndPayload, Mark.Words, Now,
               /*Outdent=*/1);
    store(Own.MarkDepth, Own.MarkDepth - 1);
  }
}

/// A site's first call begins as a native one. If a probed function arrives, that is taken back.
void traceHandOver() {
  Recorder *Own = ThisRecorder;
  OpenCall *Last = Own ? innermostCall(*Own) : nullptr;
  if (!Last || !isNative(*Last->Callee->Fn) || Last->Callee->OuterStart != 0 ||
      Last->Callee->InnerStart != 0 || Last->Position != Own->Ring.Position)
    return;
  SignalsBlocked Blocked;
  if (Last == innermostCall(*Own) && Last->Position == Own->Ring.Position) {
    --Own->Ring.Position;
    --Own->Ring.Count;
    --Own->CallDepth;
  }
}

void traceEntry(Thread &Me, Node &Callee, uint64_t Now) {
  Recorder *Own = ThisRecorder ? ThisRecorder : attachRecorder(Me);
  if (!Own || Own->CallDepth == MaxOpenCalls || !stackOf(Own->Calls, MaxOpenCalls))
    return;
  writeEvent(*Own, EventKind::Entry, Callee.Fn, nullptr, 0, Now);
  // A signal handler must find a node here once the depth counts it, and may use the place before.
  uint64_t Depth = Own->CallDepth;
  OpenCall &Call = Own->Calls[Depth];
  store(Call.Callee, &Callee);
  store(Own->CallDepth, Depth + 1);
  store(Call.Callee, &Callee);
  Call.Start = Now;
  Call.Position = Own->Ring.Position;
}

void traceReturn(Node &Left, Node &Caller, uint64_t Now) {
  Recorder *Own = ThisRecorder;
  if (!Own)
    return;
  if (OpenCall *Last = innermostCall(*Own); Last && Last->Callee == &Left)
    exitInnermostCall(*Own, Now);
  const Node &Owner = ownerFor(Caller);
  for (OpenCall *Last = nullptr; (Last = innermostCall(*Own)) && !encloses(*Last->Callee, Owner);)
    exitInnermostCall(*Own, Now);
}

} // namespace tally::rt
