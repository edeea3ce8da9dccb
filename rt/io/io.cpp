// See io.h.

#include "rt/io/io.h"

#include "rt/format/io.h"
#include "rt/io/descriptors.h"
#include "rt/origins/origins.h"
#include "rt/store/messages.h"

#include <cstdio>
#include <dirent.h>
#include <iterator>
#include <sys/socket.h>
#include <utility>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// What a function does. Unless noted, its first argument is the descriptor.
enum class Does : uint8_t {
  Read,
  Write,
  Sync,
  ReadMany, // returns a number of messages
  WriteMany,
  CopyToFirst,   // from the second argument
  CopyToThird,   // from the first
  ReadStream,    // takes a FILE, like the next two
  WriteStream,   // returns too few bytes if it fails
  CloseStream,   //
  ReopenStream,  // the third argument is the FILE
  Close,         // or gives it another name
  CloseSecond,   //
  CloseRange,    // up to the second argument
  CloseFrom,     //
  CloseStandard, // input, output and error, beside the first argument
  CloseFolder,   // takes a DIR
  SystemCall,    // libuv closes descriptors by syscall()
  Accept,
};

struct Wrapped {
  std::string_view Symbol;
  Does Work;
};

constexpr Wrapped Functions[] = {
    {"read", Does::Read},
    {"pread", Does::Read},
    {"pread64", Does::Read},
    {"readv", Does::Read},
    {"preadv", Does::Read},
    {"preadv64", Does::Read},
    {"preadv2", Does::Read},
    {"preadv64v2", Does::Read},
    {"recv", Does::Read},
    {"recvfrom", Does::Read},
    {"recvmsg", Does::Read},
    {"__read_chk", Does::Read},
    {"__pread_chk", Does::Read},
    {"__pread64_chk", Does::Read},
    {"__recv_chk", Does::Read},
    {"__recvfrom_chk", Does::Read},
    {"recvmmsg", Does::ReadMany},
    {"write", Does::Write},
    {"pwrite", Does::Write},
    {"pwrite64", Does::Write},
    {"writev", Does::Write},
    {"pwritev", Does::Write},
    {"pwritev64", Does::Write},
    {"pwritev2", Does::Write},
    {"pwritev64v2", Does::Write},
    {"send", Does::Write},
    {"sendto", Does::Write},
    {"sendmsg", Does::Write},
    {"sendmmsg", Does::WriteMany},
    {"sendfile", Does::CopyToFirst},
    {"sendfile64", Does::CopyToFirst},
    {"splice", Does::CopyToThird},
    {"copy_file_range", Does::CopyToThird},
    {"fsync", Does::Sync},
    {"fdatasync", Does::Sync},
    {"sync_file_range", Does::Sync},
    {"accept", Does::Accept},
    {"accept4", Does::Accept},
    {"close", Does::Close},
    {"connect", Does::Close},
    {"dup2", Does::CloseSecond},
    {"dup3", Does::CloseSecond},
    {"close_range", Does::CloseRange},
    {"closefrom", Does::CloseFrom},
    {"daemon", Does::CloseStandard},
    {"login_tty", Does::CloseStandard},
    {"closedir", Does::CloseFolder},
    {"freopen", Does::ReopenStream},
    {"freopen64", Does::ReopenStream},
    {"syscall", Does::SystemCall},
    // These are in libc's tables of operations on streams.
    {"_IO_file_read", Does::ReadStream},
    {"_IO_file_write", Does::WriteStream},
    {"_IO_file_close", Does::CloseStream},
    {"_IO_proc_close", Does::CloseStream},
};
constexpr size_t StreamOperations = 4;
constexpr size_t FirstStreamOperation = std::size(Functions) - StreamOperations;

Binding Bindings[std::size(Functions)] = {};
bool IsOn;
uint32_t AccountsMade;

/// A call on its way to libc. Every argument of these functions is a word.
struct Call {
  size_t Index;
  uintptr_t ReturnAddress;
  long Arguments[6];

  long make() const {
    return reinterpret_cast<long (*)(long, long, long, long, long, long)>(Bindings[Index].Real)(
        Arguments[0], Arguments[1], Arguments[2], Arguments[3], Arguments[4], Arguments[5]);
  }
  int number(size_t At) const { return static_cast<int>(Arguments[At]); }
  int descriptorOfStream(size_t At) const {
    return reinterpret_cast<const FILE *>(Arguments[At])->_fileno;
  }
};

IoAccount *accountFor(const Call &Passed, int Descriptor) {
  Thread *Me = load(IsOn) ? currentThread() : nullptr;
  auto *Accounts = Me ? sectionOfThread<ThreadIo>(*Me) : nullptr;
  const Text *Name = Accounts ? nameOfDescriptor(*Me, Descriptor) : nullptr;
  if (!Name)
    return nullptr;
  // A stream's operations are called from inside libc, which tells nobody anything.
  uintptr_t ReturnAddress = Passed.Index < FirstStreamOperation ? Passed.ReturnAddress : 0;
  return accountIn(*Accounts, *Me, {Name, Position, ReturnAddress}, Functions[Passed.Index].Symbol,
                   AccountsMade);
}

uint64_t bytesMoved(const Call &Passed, Does Work, long Result) {
  if (Result <= 0 || Work == Does::Sync)
    return 0;
  if (Work != Does::ReadMany && Work != Does::WriteMany)
    return static_cast<uint64_t>(Result);
  uint64_t Bytes = 0;
  for (long Index = 0; Index < Result; ++Index)
    Bytes += reinterpret_cast<const mmsghdr *>(Passed.Arguments[1])[Index].msg_len;
  return Bytes;
}

/// A copy is one call, of the file that it writes. Source is the other one, or -1.
long transfer(const Call &Passed, int Descriptor, int Source = -1) {
  Does Work = Functions[Passed.Index].Work;
  IoAccount *Account = accountFor(Passed, Descriptor);
  if (!Account)
    return Passed.make();
  uint64_t Began = readUnpausedClock();
  long Result = Passed.make();
  uint64_t Ended = readUnpausedClock();
  // A signal handler may have forked meanwhile, or the profile may have been lost.
  if (!Canary.IsOwnProcess)
    return Result;
  bool ReturnsInt = Work == Does::Sync || Work == Does::ReadMany || Work == Does::WriteMany;
  Result = ReturnsInt ? static_cast<int>(Result) : Result;
  bool Reads = Work == Does::Read || Work == Does::ReadMany || Work == Does::ReadStream;
  uint64_t Bytes = bytesMoved(Passed, Work, Result);
  addLocally(Work == Does::Sync ? Account->Syncs : Reads ? Account->Reads : Account->Writes, 1UL);
  addLocally(Reads ? Account->BytesRead : Account->BytesWritten, Bytes);
  addLocally(Account->Ticks, Ended > Began ? Ended - Began : 0);
  if (Result < (Work == Does::WriteStream ? Passed.Arguments[2] : 0)) {
    addLocally(Account->Errors, 1UL);
    addLocally(Account->WouldBlock, errno == EAGAIN ? 1UL : 0UL);
  }
  if (IoAccount *Read = Source >= 0 && Bytes != 0 ? accountFor(Passed, Source) : nullptr)
    addLocally(Read->BytesRead, Bytes);
  return Result;
}

/// Names are forgotten before the call, since another thread may be given the number and use it
/// before the call returns. They are forgotten after it too, since a use in between finds the old
/// file, as freopen's own flush does.
long replaceDescriptors(const Call &Passed, int First, unsigned Last) {
  if (First < 0)
    return Passed.make();
  forgetDescriptors(static_cast<unsigned>(First), Last);
  long Result = Passed.make();
  forgetNames(static_cast<unsigned>(First), Last);
  return Result;
}

long replaceDescriptor(const Call &Passed, int Descriptor) {
  return replaceDescriptors(Passed, Descriptor, static_cast<unsigned>(Descriptor));
}

long acceptConnection(const Call &Passed) {
  long Result = Passed.make();
  if (static_cast<int>(Result) >= 0)
    noteAcceptedSocket(static_cast<int>(Result));
  return Result;
}

long play(const Call &Passed) {
  switch (Functions[Passed.Index].Work) {
  case Does::CopyToFirst:
    return transfer(Passed, Passed.number(0), Passed.number(1));
  case Does::CopyToThird:
    return transfer(Passed, Passed.number(2), Passed.number(0));
  case Does::ReadStream:
  case Does::WriteStream:
    return transfer(Passed, Passed.descriptorOfStream(0));
  case Does::CloseStream:
    return replaceDescriptor(Passed, Passed.descriptorOfStream(0));
  case Does::ReopenStream:
    return replaceDescriptor(Passed, Passed.descriptorOfStream(2));
  case Does::Close:
    return replaceDescriptor(Passed, Passed.number(0));
  case Does::CloseSecond:
  case Does::SystemCall:
    return replaceDescriptor(Passed, Passed.number(1));
  case Does::CloseRange:
    return replaceDescriptors(Passed, Passed.number(0), static_cast<unsigned>(Passed.number(1)));
  case Does::CloseFrom:
    return replaceDescriptors(Passed, Passed.number(0), UINT32_MAX);
  case Does::CloseStandard:
    forgetNames(static_cast<unsigned>(Passed.number(0)), static_cast<unsigned>(Passed.number(0)));
    return replaceDescriptors(Passed, 0, 2);
  case Does::CloseFolder:
    return replaceDescriptor(Passed, Passed.Arguments[0] != 0
                                         ? dirfd(reinterpret_cast<DIR *>(Passed.Arguments[0]))
                                         : -1);
  case Does::Accept:
    return acceptConnection(Passed);
  default:
    return transfer(Passed, Passed.number(0));
  }
}

[[gnu::noinline]] long playWith(long A, long B, long C, long D, long E, long F, size_t Index,
                                void *ReturnAddress) {
  return play({Index, reinterpret_cast<uintptr_t>(ReturnAddress), {A, B, C, D, E, F}});
}

template <size_t Index> long wrapper(long A, long B, long C, long D, long E, long F, long G) {
  // Any other system call passes with a jump, as a clone needs for its stack.
  if (Functions[Index].Work == Does::SystemCall && A != SYS_close)
    return reinterpret_cast<decltype(&wrapper<Index>)>(Bindings[Index].Real)(A, B, C, D, E, F, G);
  return playWith(A, B, C, D, E, F, Index, __builtin_return_address(0));
}

template <size_t... Indices> void fillBindings(std::index_sequence<Indices...> /*All*/) {
  ((Bindings[Indices] = {Functions[Indices].Symbol, reinterpret_cast<uintptr_t>(&wrapper<Indices>),
                         0}),
   ...);
}

void wrapStreamOperations() {
  ElfObject Libc = firstToDefine("gnu_get_libc_version"sv);
  Rebinder Work(Bindings + FirstStreamOperation, StreamOperations);
  for (size_t Index = FirstStreamOperation; Index < std::size(Bindings); ++Index)
    Bindings[Index].Real = Libc.addressOf(Bindings[Index].Symbol);
  Work.rebindTablesOf(Libc);
}

void addRecording() {
  Thread &Payer = *load(TheHeader->NewestThread);
  auto *Recording = allocateExtra<IoRecording>(Payer);
  if (Recording)
    addSection(TheHeader->Sections, *Recording);
}

} // namespace

void startIoRecording() {
  fillBindings(std::make_index_sequence<std::size(Functions)>());
  if (std::string_view Obstacle = wrapLibraryFunctions(Bindings, FirstStreamOperation);
      !Obstacle.empty())
    return warn(
        {"cannot record I/O: "sv, Obstacle, "; running without it"sv},
        {"TALLY_IO needs a program that is linked with the shared libc, and no sanitizer"sv});
  wrapStreamOperations();
  addRecording();
  store(IsOn, true);
}

void resumeIoRecordingInChild() {
  if (!IsOn)
    return;
  AccountsMade = 0;
  forgetDescriptorNamesInChild();
  addRecording();
}

} // namespace tally::rt
