// The shapes of the collectives that make, use and free communicators, windows and files, and move
// no data by their arguments; see shapes.h. A template's number is that of a parameter, from 1.

#ifndef TALLY_RT_MPI_GROUP_SHAPES_H
#define TALLY_RT_MPI_GROUP_SHAPES_H

#include "rt/mpi/groups.h"
#include "rt/mpi/requests.h"

#include <tuple>

namespace tally::mpi::shapes {

template <size_t Number, typename... Types> auto parameter(Types... Arguments) {
  return std::get<Number - 1>(std::tuple(Arguments...));
}
template <typename... Types> auto lastOf(Types... Arguments) {
  return parameter<sizeof...(Types)>(Arguments...);
}

/// A blocking call in which all members of a group take part.
class GroupCall : public Call {
public:
  GroupCall(layout::MpiThread *Me, Operation Op, Group *Members)
      : Call(Me, Op, {}, Members ? Members->Size : 0), Members(Members) {}

  /// As end(), but also false if the group is not known.
  bool finish(int Returned) {
    if (!end(Returned) || !Members)
      return false;
    logMembership(*this, Members);
    return true;
  }

  Group *const Members;
};

inline GroupCall callOver(Operation Op, MPI_Comm Handle) {
  layout::MpiThread *Me = currentThread();
  Communicator *Comm = findCommunicator(Handle);
  return {Me, Op, Comm ? &Comm->Members : nullptr};
}

template <size_t Number, typename Fn, typename... Types>
int overCommunicator(Operation Op, Fn Real, Types... Arguments) {
  GroupCall This = callOver(Op, parameter<Number>(Arguments...));
  This.finish(Real(Arguments...));
  return This.Result;
}

//===--- Communicators --------------------------------------------------------------------===//

template <typename Fn, typename... Rest>
int derive(Operation Op, Fn Real, MPI_Comm Parent, Rest... Others) {
  GroupCall This = callOver(Op, Parent);
  if (This.finish(Real(Parent, Others...)))
    noteDerived(*lastOf(Others...), nextLineage(*This.Members), This.EndTicks);
  return This.Result;
}

/// The new communicator comes last but one, before the request.
template <typename Fn, typename... Rest>
int postDerive(Operation Op, Fn Real, MPI_Comm Parent, Rest... Others) {
  GroupCall This = callOver(Op, Parent);
  if (This.end(Real(Parent, Others...)) && This.Members) {
    notePromised(*parameter<sizeof...(Rest) - 1>(Others...), nextLineage(*This.Members));
    Transfer Nothing;
    Nothing.Members = This.Members;
    noteRequest(This, Form::Posted, *lastOf(Others...), Nothing);
  }
  return This.Result;
}

template <typename Fn, typename... Types> int assemble(Operation Op, Fn Real, Types... Arguments) {
  Call This(currentThread(), Op);
  if (This.end(Real(Arguments...)))
    if (Communicator *New = noteAssembled(*lastOf(Arguments...)))
      logMembership(This, &New->Members);
  return This.Result;
}

//===--- Windows and files ----------------------------------------------------------------===//

/// The new handle comes last.
template <typename Fn, typename... Types>
int openIn(GroupTable &Table, Operation Op, MPI_Comm Comm, Fn Real, Types... Arguments) {
  GroupCall This = callOver(Op, Comm);
  if (This.finish(Real(Arguments...)))
    Table.add(numberOf(*lastOf(Arguments...)),
              newGroup(nextLineage(*This.Members), This.Members->Size, This.EndTicks));
  return This.Result;
}

template <typename Fn, typename Handle>
int closeIn(GroupTable &Table, Operation Op, Fn Real, Handle *Old) {
  GroupCall This(currentThread(), Op, Old ? Table.find(numberOf(*Old)) : nullptr);
  if (This.finish(Real(Old)))
    Table.remove(*This.Members);
  return This.Result;
}

template <size_t Number, typename Fn, typename... Types>
int openWindow(Operation Op, Fn Real, Types... Arguments) {
  return openIn(Windows, Op, parameter<Number>(Arguments...), Real, Arguments...);
}

template <typename Fn> int fence(Operation Op, Fn Real, int Assertions, MPI_Win Window) {
  GroupCall This(currentThread(), Op, Windows.find(numberOf(Window)));
  This.finish(Real(Assertions, Window));
  return This.Result;
}

template <typename Fn> int closeWindow(Operation Op, Fn Real, MPI_Win *Window) {
  return closeIn(Windows, Op, Real, Window);
}

template <typename Fn, typename... Rest>
int openFile(Operation Op, Fn Real, MPI_Comm Comm, Rest... Others) {
  return openIn(Files, Op, Comm, Real, Comm, Others...);
}

template <typename Fn, typename... Rest>
int overFile(Operation Op, Fn Real, MPI_File File, Rest... Others) {
  GroupCall This(currentThread(), Op, Files.find(numberOf(File)));
  This.finish(Real(File, Others...));
  return This.Result;
}

template <typename Fn> int closeFile(Operation Op, Fn Real, MPI_File *File) {
  return closeIn(Files, Op, Real, File);
}

} // namespace tally::mpi::shapes

#endif
