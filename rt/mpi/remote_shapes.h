// The shapes of one-sided calls and of MPI-IO; see shapes.h. They have bytes, but no messages.

#ifndef TALLY_RT_MPI_REMOTE_SHAPES_H
#define TALLY_RT_MPI_REMOTE_SHAPES_H

#include "rt/mpi/group_shapes.h"
#include "rt/mpi/shapes.h"

#include <tuple>

namespace tally::mpi::shapes {

template <typename Fn, typename... Types> int timeOnly(Operation Op, Fn Real, Types... Arguments) {
  Call This(currentThread(), Op);
  This.end(Real(Arguments...));
  return This.Result;
}

/// Measure gives the volume, and is asked only after a call that has reached its target.
template <typename Action, typename Measurer>
int accessWindow(Operation Op, int Target, Action Run, Measurer Measure) {
  Call This(currentThread(), Op);
  if (This.end(Run()) && Target != MPI_PROC_NULL) {
    volumes::Volume Moved = Measure();
    countStart(*This.Me, This.Account, {{}, nullptr, {Moved.Sent, Moved.Received}});
  }
  return This.Result;
}

template <layout::MpiDirection Direction, typename Fn, typename Buffer, typename Number,
          typename... Rest>
int reach(Operation Op, Fn Real, Buffer Data, Number Count, MPI_Datatype Type, int Target,
          Rest... Others) {
  return accessWindow(
      Op, Target, [&] { return Real(Data, Count, Type, Target, Others...); },
      [&] {
        uint64_t Bytes = bytesOf(Count, Type);
        return Direction == layout::Sent ? volumes::Volume{Bytes, 0} : volumes::Volume{0, Bytes};
      });
}

template <typename Fn, typename Number, typename... Rest>
int fetchMany(Operation Op, Fn Real, const void *Data, Number Count, MPI_Datatype Type, void *Room,
              Number RoomCount, MPI_Datatype RoomType, int Target, MPI_Aint Offset,
              Number TargetCount, MPI_Datatype TargetType, MPI_Op How, Rest... Others) {
  return accessWindow(
      Op, Target,
      [&] {
        return Real(Data, Count, Type, Room, RoomCount, RoomType, Target, Offset, TargetCount,
                    TargetType, How, Others...);
      },
      [&] {
        return volumes::Volume{How != MPI_NO_OP ? bytesOf(Count, Type) : 0,
                               bytesOf(RoomCount, RoomType)};
      });
}

template <typename Fn>
int fetchOne(Operation Op, Fn Real, const void *Data, void *Room, MPI_Datatype Type, int Target,
             MPI_Aint Offset, MPI_Op How, MPI_Win Window) {
  return accessWindow(
      Op, Target, [&] { return Real(Data, Room, Type, Target, Offset, How, Window); },
      [&] { return volumes::Volume{bytesOf(How != MPI_NO_OP ? 1 : 0, Type), bytesOf(1, Type)}; });
}

template <typename Fn>
int swapOne(Operation Op, Fn Real, const void *Data, const void *Expected, void *Room,
            MPI_Datatype Type, int Target, MPI_Aint Offset, MPI_Win Window) {
  return accessWindow(
      Op, Target, [&] { return Real(Data, Expected, Room, Type, Target, Offset, Window); },
      [&] { return volumes::Volume{bytesOf(2, Type), bytesOf(1, Type)}; });
}

/// The status tells what was really read or written, which is less at the end of a file. Members is
/// null unless the call is collective.
template <layout::MpiDirection Direction, typename Fn, typename... Types>
int accessFile(Operation Op, Group *Members, Fn Real, Types... Given) {
  std::tuple<Types...> Arguments(Given...);
  auto &Last = std::get<sizeof...(Types) - 1>(Arguments);
  GroupCall This(currentThread(), Op, Members);
  if constexpr (std::is_same_v<decltype(Last), MPI_Status *&>) {
    KeptStatus Status(Last);
    Last = Status.get();
    if (This.end(std::apply(Real, Arguments))) {
      countFileAccess(This.Account, Direction, *Last);
      logMembership(This, Members);
    }
  } else if (This.end(std::apply(Real, Arguments))) {
    Transfer Moved;
    Moved.Members = Members;
    Moved.OfFile = Direction;
    noteRequest(This, Form::Posted, *Last, Moved);
  }
  return This.Result;
}

template <layout::MpiDirection Direction, typename Fn, typename... Types>
int accessAlone(Operation Op, Fn Real, Types... Arguments) {
  return accessFile<Direction>(Op, nullptr, Real, Arguments...);
}

template <layout::MpiDirection Direction, typename Fn, typename... Rest>
int accessTogether(Operation Op, Fn Real, MPI_File File, Rest... Others) {
  return accessFile<Direction>(Op, Files.find(numberOf(File)), Real, File, Others...);
}

} // namespace tally::mpi::shapes

#endif
