// Defines MPI's functions from mpi_operations.def. Their parameters' types come from MPI's own
// header.

#include "rt/mpi/group_shapes.h"
#include "rt/mpi/remote_shapes.h"
#include "rt/mpi/shapes.h"

#include <tuple>

namespace tally::mpi::shapes {
namespace {

template <size_t Index, typename... Types>
std::tuple_element_t<Index - 1, std::tuple<Types...>> parameterOf(int (*)(Types...));

layout::MpiEnds rootedAt(int32_t Root) {
  layout::MpiEnds Ends;
  Ends.Root = Root == layout::AnyPeer ? layout::NoPeer : Root;
  return Ends;
}

} // namespace

[[gnu::noinline]] Collective::Collective(Operation Op, MPI_Comm Handle, int Root)
    : Comm(findCommunicator(Handle)), Ends(rootedAt(peerOf(Comm, Root))),
      This(Me, Op, Ends, Comm ? Comm->Members.Size : 0) {}

[[gnu::noinline]] void Collective::count(volumes::Volume Moved, Form How,
                                         const MPI_Request *Request) {
  Transfer Whole = {Ends, Comm, {Moved.Sent, Moved.Received}};
  if (Request) {
    Whole.Members = &Comm->Members;
    return noteRequest(This, How, *Request, Whole);
  }
  countStart(*Me, This.Account, Whole);
  logMembership(This, &Comm->Members);
}

// clang-format off
#define LIST_1(Each, Name) Each(Name, 1)
#define LIST_2(Each, Name) LIST_1(Each, Name), Each(Name, 2)
#define LIST_3(Each, Name) LIST_2(Each, Name), Each(Name, 3)
#define LIST_4(Each, Name) LIST_3(Each, Name), Each(Name, 4)
#define LIST_5(Each, Name) LIST_4(Each, Name), Each(Name, 5)
#define LIST_6(Each, Name) LIST_5(Each, Name), Each(Name, 6)
#define LIST_7(Each, Name) LIST_6(Each, Name), Each(Name, 7)
#define LIST_8(Each, Name) LIST_7(Each, Name), Each(Name, 8)
#define LIST_9(Each, Name) LIST_8(Each, Name), Each(Name, 9)
#define LIST_10(Each, Name) LIST_9(Each, Name), Each(Name, 10)
#define LIST_12(Each, Name) LIST_10(Each, Name), Each(Name, 11), Each(Name, 12)
#define LIST_13(Each, Name) LIST_12(Each, Name), Each(Name, 13)
#define PARAMETER(Name, Index) decltype(parameterOf<Index>(PMPI_##Name)) P##Index
#define ARGUMENT(Name, Index) P##Index

// What follows a collective's communicator, in each form.
#define PARAMETERS_Blocking
#define PARAMETERS_Posted , MPI_Request *Request
#define PARAMETERS_Persistent , MPI_Info Info, MPI_Request *Request
#define ARGUMENTS_Blocking
#define ARGUMENTS_Posted , Request
#define ARGUMENTS_Persistent , Info, Request
// clang-format on

/// What a collective without a parameter of this name finds.
constexpr MPI_Request *Request = nullptr;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TALLY_CALL(Name, Kind, Waits, Count, Shape)                                                \
  extern "C" [[gnu::visibility("default")]] int MPI_##Name(LIST_##Count(PARAMETER, Name)) {        \
    WrapperReturn = __builtin_return_address(0);                                                   \
    return Shape(Operation::Name, PMPI_##Name, LIST_##Count(ARGUMENT, Name));                      \
  }

#define TALLY_COLLECTIVE(Name, Waits, Count, How, Volume, Root)                                    \
  extern "C" [[gnu::visibility("default")]] int MPI_##Name(LIST_##Count(PARAMETER, Name)           \
                                                               PARAMETERS_##How) {                 \
    WrapperReturn = __builtin_return_address(0);                                                   \
    Collective This(Operation::Name, P##Count, Root);                                              \
    if (This.end(PMPI_##Name(LIST_##Count(ARGUMENT, Name) ARGUMENTS_##How)))                       \
      This.count(volumes::Volume(This.communicator(), LIST_##Count(ARGUMENT, Name)), Form::How,    \
                 Request);                                                                         \
    return This.result();                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

#include "rt/format/mpi_operations.def"

} // namespace tally::mpi::shapes
