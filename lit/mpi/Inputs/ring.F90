! Each rank sends five messages of 40 bytes round a ring, through one of MPI's three bindings.
program ring
#if defined(F08)
  use mpi_f08
  type(MPI_Request) :: requests(2)
#elif defined(MODULE)
  use mpi
  integer :: requests(2)
#else
  include 'mpif.h'
  integer :: requests(2)
#endif
  integer :: rank, ranks, step, error, out(10), in(10)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  out = rank
  do step = 1, 5
    call MPI_Irecv(in, 10, MPI_INTEGER, mod(rank + ranks - 1, ranks), 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(out, 10, MPI_INTEGER, mod(rank + 1, ranks), 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end do
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
