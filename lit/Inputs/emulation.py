"""Runs the tests' programs for another architecture, under qemu-user.

The compilers' substitutions become scripts around cross_compiler.sh, and %libdir the folder of that
architecture's runtime. The plugin and the tally command stay those of this machine.
"""

import copy
import os
import shlex
from fnmatch import fnmatch
from pathlib import Path

import lit.Test
from lit_format import TallyTest

COMPILERS = ["%clang", "%clangxx", "%tally-cc", "%tally-cxx"]

# What is known of this machine's libraries and processor says nothing of the other's.
KEPT_FEATURES = {"gold", "lld", "lld-plugins", "mold", "ninja"}

CHOSEN = """
    light/counts.cpp light/targets.cpp light/libraries.test
    calls/* code/* signals/* stacks/* startup/* threads/* time/* unwinding/* regions/*
    events/formats.c events/marks.c events/trace.cpp heap/malloc_family.c heap/operators.cpp
    linking/linkers.test linking/lto.test loading/lazy_libraries.c loading/reload.c
    processes/endings.c processes/fork_in_recursion.c processes/fork_own_calls.c
    processes/fork_past_limit.c runtime/self_contained.test snapshots/reset.c unwinder/*
""".split()

LEFT_OUT = {
    "processes/fork_own_calls.c": "qemu ignores MADV_WIPEONFORK, by which _Fork is noticed",
    "regions/faults.c": "also builds with this machine's gcc",
    "signals/crash_handler.c": "counts threads, of which qemu has its own",
    "signals/masks.c": "qemu keeps the signal mask to itself, and turns vfork into fork",
    "signals/queued_fault.c": "qemu never blocks the signals of faults, so the plain build hangs",
    "signals/crash_report.cpp": "qemu refuses the clone in which names are demangled",
    "signals/sanitizer_handler.c": "needs the sanitizers' runtime for the target",
    "stacks/fibers_on_two_threads.c": "needs samples, which an emulator does not allow",
    "stacks/moving_fiber.cpp": "needs Boost.Context for the target",
    "stacks/tail_calls_without_memory.test": "its limit on address space leaves qemu no room",
    "startup/ifunc.c": "clones a function for x86 features",
}

# qemu 7.2 aborts when the child of a process with threads starts one, as the watcher is.
WITHOUT_WATCHER = ["events/marks.c", "processes/fork_*", "regions/hard_places.c",
                   "stacks/folded_recursion_in_child.c"]


class EmulatedTest(TallyTest):
    def execute(self, test, lit_config):
        name = "/".join(test.path_in_suite)
        if not any(fnmatch(name, pattern) for pattern in CHOSEN):
            return lit.Test.Result(lit.Test.EXCLUDED, "not chosen for emulation")
        if name in LEFT_OUT:
            return lit.Test.Result(lit.Test.UNSUPPORTED, LEFT_OUT[name])
        if any(fnmatch(name, pattern) for pattern in WITHOUT_WATCHER):
            test.config = copy.copy(test.config)
            test.config.environment = {**test.config.environment, "TALLY_TIMING": "exact"}
        return super().execute(test, lit_config)


def emulate(config, architecture):
    config.name += f"-{architecture}"
    config.test_format = EmulatedTest()
    config.test_exec_root += f"-{architecture}"
    config.available_features &= KEPT_FEATURES
    config.available_features |= {architecture, "sve", "sme"}
    # The real algorithm for signing pointers takes most of the emulator's time.
    config.environment["QEMU_CPU"] = "max,pauth-impdef=on"

    cross_compiler = shlex.quote(str(Path(__file__).with_name("cross_compiler.sh")))
    scripts = Path(config.test_exec_root, "bin")
    scripts.mkdir(parents=True, exist_ok=True)
    for place, (name, value) in enumerate(config.substitutions):
        if name in COMPILERS:
            script = scripts / name[1:]
            command = f'bash {cross_compiler} {architecture} {value} "$@"'
            script.write_text(f"#!/bin/sh\nexec {command}\n")
            script.chmod(0o755)
            config.substitutions[place] = (name, shlex.quote(str(script)))
        elif name == "%libdir":
            config.substitutions[place] = (name, os.path.join(value, f"{architecture}-linux-gnu"))
