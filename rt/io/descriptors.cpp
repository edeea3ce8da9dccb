// See descriptors.h.

#include "rt/io/descriptors.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/format/io.h"

#include <algorithm>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

using Name = Buffer<1024>;

/// Each word is the address of a name or 0, and has this bit if the socket was accepted.
constexpr uintptr_t WasAccepted = 1;
/// Higher descriptors are named anew at each call. A page is mapped when it is first needed.
constexpr unsigned WordsPerPage = 4096;
constexpr unsigned PageCount = 1024;
uintptr_t *Pages[PageCount];

/// Past so many names of one kind, all new ones share a row.
constexpr uint32_t MostNames = 4096;
struct Quota {
  std::string_view Prefix;
  std::string_view Others;
  uint32_t Used;
};
Quota Quotas[] = {{SocketPrefix, "socket:[others]"sv, 0},
                  {PipePrefix, "pipe:[others]"sv, 0},
                  {""sv, "[other files]"sv, 0}};

uintptr_t *wordOf(int Descriptor) {
  auto Number = static_cast<unsigned>(Descriptor);
  if (Number >= WordsPerPage * PageCount)
    return nullptr;
  uintptr_t *&Page = Pages[Number / WordsPerPage];
  if (!load(Page)) {
    void *New = mapMemory(WordsPerPage * sizeof(uintptr_t));
    if (New && !replace(Page, nullptr, static_cast<uintptr_t *>(New)))
      sys(SYS_munmap, New, WordsPerPage * sizeof(uintptr_t));
  }
  return load(Page) ? load(Page) + (Number % WordsPerPage) : nullptr;
}

template <typename Action> void forEachUsedWord(unsigned First, unsigned Last, Action Act) {
  Last = std::min(Last, (WordsPerPage * PageCount) - 1);
  for (unsigned Number = First; Number <= Last; ++Number) {
    uintptr_t *Page = load(Pages[Number / WordsPerPage]);
    if (!Page)
      Number |= WordsPerPage - 1;
    else if (uintptr_t &Word = Page[Number % WordsPerPage]; load(Word) != 0)
      Act(Word);
  }
}

void addIpv4(Name &Out, const uint8_t *Bytes) {
  for (int Index = 0; Index < 4; ++Index)
    Out << (Index == 0 ? "" : ".") << uint64_t{Bytes[Index]};
}

/// In the short form, with "::" for the first run of zeros.
void addIpv6(Name &Out, const uint8_t *Bytes) {
  auto Group = [&](size_t Index) {
    return (unsigned{Bytes[2 * Index]} << 8) | Bytes[2 * Index + 1];
  };
  bool HasGap = false;
  Out << '[';
  for (size_t Index = 0; Index < 8; ++Index) {
    if (Group(Index) == 0 && !HasGap) {
      HasGap = true;
      Out << (Index == 0 ? "::" : ":");
      while (Index < 7 && Group(Index + 1) == 0)
        ++Index;
      continue;
    }
    for (int Shift = 12; Shift >= 0; Shift -= 4)
      if (Group(Index) >> Shift != 0 || Shift == 0)
        Out << "0123456789abcdef"[(Group(Index) >> Shift) % 16];
    Out << (Index < 7 ? ":" : "");
  }
  Out << ']';
}

struct SocketAddress {
  /// Call is getsockname or getpeername.
  SocketAddress(long Call, int Descriptor) {
    if (sys(Call, Descriptor, &Unix, &Size) != 0)
      Unix.sun_family = AF_UNSPEC;
  }

  int family() const { return Unix.sun_family; }
  bool isInternet() const { return family() == AF_INET || family() == AF_INET6; }
  std::string_view path() const {
    constexpr size_t Start = offsetof(sockaddr_un, sun_path);
    size_t Length = family() == AF_UNIX ? std::min<size_t>(Size, sizeof(Unix)) - Start : 0;
    return {Unix.sun_path, Length != 0 && Unix.sun_path[0] != 0 ? Length - 1 : Length};
  }

  void addTo(Name &Out) const {
    if (!isInternet()) {
      // An abstract name starts with a zero.
      for (char Char : path())
        Out << (Char != 0 ? Char : '@');
      return;
    }
    if (family() == AF_INET)
      addIpv4(Out, reinterpret_cast<const uint8_t *>(&Ipv4.sin_addr));
    else if (IN6_IS_ADDR_V4MAPPED(&Ipv6.sin6_addr))
      addIpv4(Out, Ipv6.sin6_addr.s6_addr + 12);
    else
      addIpv6(Out, Ipv6.sin6_addr.s6_addr);
    Out << ':' << uint64_t{__builtin_bswap16(Ipv4.sin_port)};
  }

  union {
    sockaddr_un Unix;
    sockaddr_in Ipv4;
    sockaddr_in6 Ipv6;
  };
  socklen_t Size = sizeof(Unix);
};

/// A socket goes by the end that stays the same from one connection to the next, as in
/// "socket:tcp at 127.0.0.1:6379" for a server and "socket:tcp to 127.0.0.1:6379" for its client.
void describeSocket(int Descriptor, bool IsAccepted, Name &Out) {
  SocketAddress Own(SYS_getsockname, Descriptor);
  SocketAddress Peer(SYS_getpeername, Descriptor);
  int Type = 0;
  socklen_t Size = sizeof(Type);
  sys(SYS_getsockopt, Descriptor, SOL_SOCKET, SO_TYPE, &Type, &Size);
  Out << SocketPrefix;
  if (Own.isInternet())
    Out << (Type == SOCK_STREAM ? "tcp" : Type == SOCK_DGRAM ? "udp" : "ip");
  else
    Out << (Own.family() == AF_UNIX ? "unix" : Own.family() == AF_NETLINK ? "netlink" : "other");
  if (!IsAccepted && (Peer.isInternet() || !Peer.path().empty()))
    Peer.addTo(Out << " to ");
  else if (Own.isInternet() ? Own.Ipv4.sin_port != 0 : !Own.path().empty())
    Own.addTo(Out << " at ");
}

/// Returns false if the descriptor is not open.
bool describe(int Descriptor, bool IsAccepted, Name &Out) {
  Buffer<64> Link;
  Link << "/proc/thread-self/fd/" << static_cast<uint64_t>(Descriptor);
  char Room[1023];
  long Size = sys(SYS_readlinkat, AT_FDCWD, Link.chars(), Room, sizeof(Room));
  if (Size <= 0) {
    // Without /proc, or in a sandbox, there is only the number.
    bool IsOpen = sys(SYS_fcntl, Descriptor, F_GETFD) != -EBADF;
    IsOpen ? Out << "[descriptor " << static_cast<uint64_t>(Descriptor) << ']'
           : Out << "[not open]";
    return IsOpen;
  }
  std::string_view Target(Room, static_cast<size_t>(Size));
  constexpr std::string_view Deleted = " (deleted)";
  if (Target.size() > Deleted.size() &&
      same(after(Target, Target.size() - Deleted.size()), Deleted))
    Target.remove_suffix(Deleted.size());
  if (startsWith(Target, SocketPrefix))
    describeSocket(Descriptor, IsAccepted, Out);
  else
    Out << Target;
  return true;
}

const Text *internWithinQuota(Thread &Me, std::string_view Chars) {
  if (const Text *Known = findText(Chars))
    return Known;
  Quota *Kind = Quotas;
  while (!startsWith(Chars, Kind->Prefix))
    ++Kind;
  bool HasRoom = load(Kind->Used) < MostNames && fetchAdd(Kind->Used, 1) < MostNames;
  return internText(Me, HasRoom ? Chars : Kind->Others);
}

[[gnu::noinline]] const Text *nameAnew(Thread &Me, int Descriptor, uintptr_t *Word, uintptr_t Old) {
  if (!ownsProfile())
    return nullptr;
  Name Found;
  bool IsOpen = describe(Descriptor, Old == WasAccepted, Found);
  const Text *Result = internWithinQuota(Me, Found.view());
  if (Word && IsOpen)
    replace(*Word, Old, Old | reinterpret_cast<uintptr_t>(Result));
  return Result;
}

} // namespace

const Text *nameOfDescriptor(Thread &Me, int Descriptor) {
  uintptr_t *Word = wordOf(Descriptor);
  uintptr_t Known = Word ? load(*Word) : 0;
  return Known > WasAccepted ? reinterpret_cast<const Text *>(Known & ~WasAccepted)
                             : nameAnew(Me, Descriptor, Word, Known);
}

void forgetDescriptors(unsigned First, unsigned Last) {
  // The child of vfork closes its own copies, which says nothing about who accepted the parent's.
  int IsOwner = -1;
  forEachUsedWord(First, Last, [&](uintptr_t &Word) {
    if ((load(Word) & WasAccepted) != 0 && IsOwner < 0)
      IsOwner = ownsProfile() || !Canary.IsOwnProcess ? 1 : 0;
    if (IsOwner != 0)
      store(Word, 0);
  });
}

void forgetNames(unsigned First, unsigned Last) {
  forEachUsedWord(First, Last, [](uintptr_t &Word) {
    __atomic_fetch_and(&Word, WasAccepted, __ATOMIC_RELAXED);
  });
}

void noteAcceptedSocket(int Descriptor) {
  if (uintptr_t *Word = wordOf(Descriptor))
    store(*Word, WasAccepted);
}

void forgetDescriptorNamesInChild() {
  forgetNames(0, UINT32_MAX);
  for (Quota &Kind : Quotas)
    Kind.Used = 0;
}

} // namespace tally::rt
