"""The benchmark's programs, the ways to build and run them, and the means to time them."""

import os
import resource
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "programs"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TALLY_")}


@dataclass(frozen=True)
class Program:
    name: str
    sources: tuple[str, ...]
    rounds: int = 0  # its argument, for about a second of work
    flags: tuple[str, ...] = ()
    threads: int = 1


PROGRAMS = [
    Program("interpreter", ("interpreter.c", "/usr/share/duktape/duktape.c"), 170,
            ("-I/usr/share/duktape",)),
    Program("json", ("json.cpp",), 120),
    Program("solver", ("solver.cpp",), 85, ("-I/usr/include/eigen3", "-DNDEBUG")),
    Program("parser", ("parser.cpp",), 55),
    Program("raytracer", ("raytracer.cpp",), 130),
    Program("indexer", ("indexer.cpp",), 200, threads=2),
    Program("codec", ("codec.c",), 100),
    Program("evaluator", ("evaluator.cpp",), 80),
    Program("server", ("server.cpp",), 80),
]
CALLS = Program("calls", ("calls.cpp", "callees.cpp"))
IDLE = Program("idle", ("idle.c",))
STOPWATCH = Program("stopwatch", ("stopwatch.c",))

BUILD_FLAGS: dict[str, list[str]] = {
    "plain": [],
    "tally": [],
    "light": ["--tally-light"],
    "counters": ["-fprofile-generate"],
    "pg": ["-pg"],
    "xray": ["-fxray-instrument", "-fxray-instruction-threshold=1",
             "-fxray-modes=xray-profiling",
             "-x", "c", str(SOURCES / "start_xray.c"), "-x", "none"],
}


@dataclass(frozen=True)
class Way:
    """One way to run a program."""

    name: str
    build: str
    variables: dict[str, str] = field(default_factory=dict)
    prefix: tuple[str, ...] = ()
    timed_inside: bool = False  # the prefix's own start and end are left out


PLAIN = Way("plain", "plain")
TALLY = Way("Tally", "tally")
LIGHT = Way("light", "light")
EXACT = Way("exact", "tally", {"TALLY_TIMING": "exact"})
OFF = Way("off", "tally", {"TALLY_TIMING": "off"})


def on_one_core() -> tuple[str, ...]:
    return ("taskset", "-c", str(min(os.sched_getaffinity(0))))


def pinned(way: Way) -> Way:
    """The same on one core, watcher and all."""
    return Way(f"{way.name}, one core", way.build, way.variables, on_one_core())


@dataclass
class Run:
    seconds: float
    output: str


class Workshop:
    """Builds programs once each, and runs them in a scratch folder."""

    def __init__(self, build: Path, clang: Path, reuse: bool) -> None:
        self.tally = build / "bin" / "tally"
        self.clang = clang
        self.folder = build / "bench"
        self.scratch = self.folder / "scratch"
        if not reuse:
            shutil.rmtree(self.folder, ignore_errors=True)
        self.scratch.mkdir(parents=True, exist_ok=True)

    def compile_command(self, program: Program, build: str) -> list[str]:
        is_c = program.sources[0].endswith(".c")
        if build in ("tally", "light"):
            compiler = f"{self.tally}-{'cc' if is_c else 'c++'}"
        else:
            compiler = f"{self.clang}{'' if is_c else '++'}"
        sources = [str(SOURCES / source) for source in program.sources]
        return [compiler, "-O2", "-w", "-pthread", *program.flags, *BUILD_FLAGS[build], *sources,
                "-lm", "-o", str(self.folder / f"{program.name}.{build}")]

    def time_compiles(self, program: Program, builds: Sequence[str]) -> list[float]:
        return self.time_on_one_core([self.compile_command(program, build) for build in builds], {})

    def time_on_one_core(self, commands: Sequence[Sequence[object]],
                         variables: dict[str, str]) -> list[float]:
        """The processor time of each. They run at once, so that the host slows them alike."""
        started = [subprocess.Popen([*on_one_core(), *map(str, command)], cwd=self.scratch,
                                    env=ENVIRONMENT | variables, stdout=subprocess.DEVNULL)
                   for command in commands]
        seconds = []
        for command, running in zip(commands, started):
            before = children_seconds()
            if running.wait() != 0:
                raise SystemExit(f"bench: error: {' '.join(map(str, command))} failed")
            seconds.append(children_seconds() - before)
        return seconds

    def binary(self, program: Program, build: str) -> Path:
        path = self.folder / f"{program.name}.{build}"
        if not path.exists():
            subprocess.run(self.compile_command(program, build), check=True)
        return path

    def run(self, program: Program, way: Way, *arguments: object) -> Run:
        """What the run writes stays in the scratch folder until the next."""
        stopwatch = [str(self.binary(STOPWATCH, "plain"))] if way.timed_inside else []
        command = [*way.prefix, *stopwatch, str(self.binary(program, way.build)),
                   *map(str, arguments)]
        shutil.rmtree(self.scratch)
        self.scratch.mkdir()
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.scratch, env=ENVIRONMENT | way.variables,
                              capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise SystemExit(f"bench: error: {' '.join(command)} failed:\n{done.stderr}")
        if way.timed_inside:
            seconds = float((self.scratch / "seconds").read_text())
        return Run(seconds, done.stdout)

    def output_of(self, *command: object) -> str:
        """Runs a tool on what the last run wrote."""
        return subprocess.run(list(map(str, command)), cwd=self.scratch, env=ENVIRONMENT,
                              check=True, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL).stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
