// See facts.h.

#include "rt/mpi/facts.h"

#include "rt/about/exports.h"
#include "rt/mpi/operations.h"
#include "rt/mpi/rank.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

namespace tally::mpi {
namespace {

constexpr int NameRoom = 100;
bool HasTools;

/// Open MPI loads all of its plugins to start MPI_T, which takes about as long as MPI_Init.
bool toolsAreWorthStarting() {
#ifdef OPEN_MPI
  return rt::ForMpi.Prints(rt::AboutTable);
#else
  return true;
#endif
}

const char *nameOfLevel(int ThreadLevel) {
  switch (ThreadLevel) {
  case MPI_THREAD_FUNNELED:
    return "MPI_THREAD_FUNNELED";
  case MPI_THREAD_SERIALIZED:
    return "MPI_THREAD_SERIALIZED";
  case MPI_THREAD_MULTIPLE:
    return "MPI_THREAD_MULTIPLE";
  default:
    return "MPI_THREAD_SINGLE";
  }
}

void noteVersion() {
  char Text[MPI_MAX_LIBRARY_VERSION_STRING] = {};
  int Length = 0;
  PMPI_Get_library_version(Text, &Length);
  // The first line names the library; MPICH goes on with its whole configuration.
  char *End = Text + std::strcspn(Text, "\n");
  std::replace(Text, End, '\t', ' ');
  *std::unique(Text, End, [](char A, char B) { return A == ' ' && B == ' '; }) = 0;
  rt::noteFact("mpi.library", Text);

  int Major = 0;
  int Minor = 0;
  PMPI_Get_version(&Major, &Minor);
  std::snprintf(Text, sizeof(Text), "%d.%d", Major, Minor);
  rt::noteFact("mpi.standard", Text);
}

/// Notes the sum of a variable's Count whole numbers, which Read puts into a buffer.
template <typename Reader>
void noteSum(const char *Group, const char *Name, MPI_Datatype Type, int Count, Reader Read) {
  bool IsLong = Type == MPI_UNSIGNED_LONG || Type == MPI_UNSIGNED_LONG_LONG || Type == MPI_COUNT;
  size_t Bytes = sizeof(long long) * numberOf(Count);
  void *Values = IsLong || Type == MPI_INT || Type == MPI_UNSIGNED ? mapPages(Bytes) : nullptr;
  if (!Values)
    return;
  if (Read(Values) == MPI_SUCCESS) {
    long long Sum = 0;
    for (int I = 0; I < Count; ++I) {
      if (IsLong)
        Sum += static_cast<long long *>(Values)[I];
      else if (Type == MPI_INT)
        Sum += static_cast<int *>(Values)[I];
      else
        Sum += static_cast<unsigned *>(Values)[I];
    }
    char Key[NameRoom + 20];
    char Value[24];
    std::snprintf(Key, sizeof(Key), "mpi.%s.%s", Group, Name);
    std::snprintf(Value, sizeof(Value), "%lld", Sum);
    rt::noteFact(Key, Value);
  }
  munmap(Values, Bytes);
}

/// What MPI_T tells of a variable. Only some of it is used, but all must be given room.
struct Variable {
  char Name[NameRoom] = {};
  int NameLength = NameRoom;
  int NoDescription = 0;
  int Binding = 0;
  int Unused = 0;
  MPI_Datatype Type = MPI_DATATYPE_NULL;
  MPI_T_enum Choices = MPI_T_ENUM_NULL;
};

void noteIfEagerLimit(int Index) {
  Variable It;
  if (PMPI_T_cvar_get_info(Index, It.Name, &It.NameLength, &It.Unused, &It.Type, &It.Choices,
                           nullptr, &It.NoDescription, &It.Binding, &It.Unused) != MPI_SUCCESS ||
      It.Binding != MPI_T_BIND_NO_OBJECT ||
      !(strcasestr(It.Name, "eager_limit") || strcasestr(It.Name, "eager_max")))
    return;
  MPI_T_cvar_handle Handle = MPI_T_CVAR_HANDLE_NULL;
  int Count = 0;
  if (PMPI_T_cvar_handle_alloc(Index, nullptr, &Handle, &Count) != MPI_SUCCESS)
    return;
  noteSum("cvar", It.Name, It.Type, Count,
          [&](void *Values) { return PMPI_T_cvar_read(Handle, Values); });
  PMPI_T_cvar_handle_free(&Handle);
}

void noteIfOfEarlyMessages(MPI_T_pvar_session Session, int Index) {
  Variable It;
  int IsContinuous = 0;
  if (PMPI_T_pvar_get_info(Index, It.Name, &It.NameLength, &It.Unused, &It.Unused, &It.Type,
                           &It.Choices, nullptr, &It.NoDescription, &It.Binding, &It.Unused,
                           &IsContinuous, &It.Unused) != MPI_SUCCESS ||
      (It.Binding != MPI_T_BIND_NO_OBJECT && It.Binding != MPI_T_BIND_MPI_COMM) ||
      IsContinuous == 0 || !strcasestr(It.Name, "unexpected"))
    return;
  MPI_Comm World = MPI_COMM_WORLD;
  MPI_T_pvar_handle Handle = MPI_T_PVAR_HANDLE_NULL;
  int Count = 0;
  if (PMPI_T_pvar_handle_alloc(Session, Index, &World, &Handle, &Count) != MPI_SUCCESS)
    return;
  noteSum("pvar", It.Name, It.Type, Count,
          [&](void *Values) { return PMPI_T_pvar_read(Session, Handle, Values); });
  PMPI_T_pvar_handle_free(Session, &Handle);
}

} // namespace

void noteLibraryFacts(int ThreadLevel) {
  noteVersion();
  rt::noteFact("mpi.thread_level", nameOfLevel(ThreadLevel));
  // Open MPI takes the level that is asked for here as that of MPI itself.
  int Provided = 0;
  HasTools = toolsAreWorthStarting() && PMPI_T_init_thread(ThreadLevel, &Provided) == MPI_SUCCESS;
  int Count = 0;
  if (HasTools)
    PMPI_T_cvar_get_num(&Count);
  for (int Index = 0; Index < Count; ++Index)
    noteIfEagerLimit(Index);
}

void noteLibraryStatistics() {
  if (!HasTools)
    return;
  HasTools = false;
  MPI_T_pvar_session Session = MPI_T_PVAR_SESSION_NULL;
  int Count = 0;
  if (PMPI_T_pvar_get_num(&Count) == MPI_SUCCESS && Count != 0 &&
      PMPI_T_pvar_session_create(&Session) == MPI_SUCCESS) {
    for (int Index = 0; Index < Count; ++Index)
      noteIfOfEarlyMessages(Session, Index);
    PMPI_T_pvar_session_free(&Session);
  }
  PMPI_T_finalize();
}

} // namespace tally::mpi
