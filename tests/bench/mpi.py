"""What Tally adds to an MPI call, under each MPI that is installed."""

import shutil
import subprocess
from collections.abc import Sequence

from builds import ENVIRONMENT, SOURCES, Program, Way, Workshop
from tables import medians, print_table

TARGET_NS = 85  # 60 for the counts and the time, and 25 for the log of arrivals
KINDS = ("Sendrecv", "Irecv, Isend, Waitall", "Iprobe", "Allreduce")
COMPILER_VARIABLES = {"openmpi": "OMPI_CC", "mpich": "MPICH_CC"}
# One rank needs no launcher and no network.
ALONE = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self",
         "UCX_TLS": "self"}


def build(shop: Workshop, mpi: str) -> Program:
    program = Program(f"messages-{mpi}", ("messages.c",))
    for name, compiler in [("plain", str(shop.clang)), ("tally", f"{shop.tally}-cc")]:
        binary = shop.folder / f"{program.name}.{name}"
        if not binary.exists():
            subprocess.run([f"mpicc.{mpi}", "-O2", SOURCES / program.sources[0], "-o", binary],
                           env=ENVIRONMENT | {COMPILER_VARIABLES[mpi]: compiler}, check=True)
    return program


def rows_for(shop: Workshop, mpi: str, level: str, repeats: int) -> list[list[str]]:
    program = build(shop, mpi)
    turns = [[float(ns) for name in ("plain", "tally")
              for ns in shop.run(program, Way(name, name, ALONE), level).output.split()]
             for _ in range(repeats)]
    times = medians(turns)
    return [[mpi, level, kind, f"{plain:.0f}", f"{tally - plain:.0f}",
             "yes" if tally - plain <= TARGET_NS else "NO"]
            for kind, plain, tally in zip(KINDS, times, times[len(KINDS):])]


def measure(shop: Workshop, _programs: Sequence[Program], repeats: int) -> None:
    print_table("One MPI call, in nanoseconds",
                ["MPI", "thread level", "calls", "plain", "Tally adds", f"at most {TARGET_NS}"],
                [row for mpi in COMPILER_VARIABLES if shutil.which(f"mpicc.{mpi}")
                 for level in ("single", "multiple")
                 for row in rows_for(shop, mpi, level, repeats)])
