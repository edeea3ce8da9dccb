"""Configures the lit suite: each test compiles a program, runs it and checks the report.

Tests end in .c, .cpp, .f90, .ll or .test; folders named Inputs hold their helpers. A typical one:

    // RUN: %tally-cc %O %s -o %t && %t
    // RUN: %facts --check 'total("nap") >= 20e6' | FileCheck %s
    // CHECK-DAG: function nap calls=2 child_calls=2 native=0
    // CHECK-DAG: site main -> nap direct calls=2 line=[[#@LINE+5]]

Substitutions, beside lit's own:

    %O                    the test runs twice, with -O0 and with -O2, each with its own %t
    %tally-cc %tally-cxx  the wrappers; %tally-fortran too
    %run-cc %run-cxx ARGS builds %t with the wrapper and runs it, and fails unless its output
                          and exit status are those of a plain build
    %tally                the tally command
    %facts ARGS           `tally report ARGS` as sorted one-line facts, having checked that the
                          report adds up; Inputs/facts.py lists the facts and explains --check
    %heap-facts           the same for the heap figures; see heap/Inputs/heap.py
    %rows KEY ARGS        a line for each row of one list of the JSON report; see Inputs/rows.py
    %clang %clangxx %opt  the bare tools that the plugin was built for; %flang too
    %other-clangs         the installed Clangs of other versions; needs the feature of that name
    %verify               Clang's option to verify the IR, from Clang 18 on
    %static-pie           Clang's options for such a link
    %plugin               libtally-pass.so
    %libdir %includedir   the folders of the runtime and of <tally/tally.h>
    %python               the Python that runs lit

Each run has an empty folder of its own in $TALLY_OUTPUT, so `%t && %tally report` needs no path,
and no other TALLY_ variable is set. Files left from the last run under %t* are gone. RUN lines
are run by bash with pipefail; FileCheck, not, count, split-file and LLVM's tools are on PATH.

Features for REQUIRES: lld, mold, gold, ninja, valgrind, jemalloc, mimalloc, tcmalloc, duktape,
libseccomp, avx2, avx512f, root, flang, openmp, scan-deps, llvm-14 to llvm-22, system-llvm;
lld-plugins where lld can add probes under LTO; namespaces where a user may make them;
live-copies where a profile can move to /dev/shm; and build tools, such as make. For %if: O0,
O2, as in `FileCheck %s %if O2 %{ --check-prefix=INLINED %}`.

With `--param emulate=aarch64` the programs are built for AArch64 and run under qemu-user; see
Inputs/emulation.py. The programs' architecture, x86_64 or aarch64, is a feature.
"""

import glob
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys

config = globals()["config"]
source = os.path.dirname(__file__)
sys.path.insert(0, os.path.join(source, "Inputs"))

from emulation import emulate  # noqa: E402
from lit_format import TallyTest  # noqa: E402
from sysroot import use_sysroot  # noqa: E402


def built(path):
    return shlex.quote(os.path.join(config.tally_build, path))


def llvm_tool(name):
    return shlex.quote(os.path.join(config.llvm_tools, name))


config.name = "Tally"
config.test_format = TallyTest()
config.suffixes = [".c", ".cpp", ".f90", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = source
config.test_exec_root = os.path.join(config.tally_build, "lit")

# lit passes on only a short list of variables, so the user's TALLY_ settings never reach a test.
path = os.pathsep.join([config.llvm_tools, config.test_tools, config.environment["PATH"]])
config.environment["PATH"] = path

python = shlex.quote(sys.executable)
facts = shlex.quote(os.path.join(source, "Inputs", "facts.py"))
rows = shlex.quote(os.path.join(source, "Inputs", "rows.py"))
heap_facts = shlex.quote(os.path.join(source, "heap", "Inputs", "heap.py"))
like_plain = "bash " + shlex.quote(os.path.join(source, "Inputs", "like_plain.sh"))

# A name comes before any name that it starts with.
config.substitutions += [
    ("%run-cc", f"{like_plain} %clang %tally-cc %t"),
    ("%run-cxx", f"{like_plain} %clangxx %tally-cxx %t"),
    ("%tally-cc", built("bin/tally-cc")),
    ("%tally-cxx", built("bin/tally-c++")),
    ("%tally-fortran", built("bin/tally-fortran")),
    ("%tally", built("bin/tally")),
    ("%facts", f"{python} {facts} {built('bin/tally')}"),
    ("%rows", f"{python} {rows} {built('bin/tally')}"),
    ("%heap-facts", f"{built('bin/tally')} report --format json --tree | {python} {heap_facts}"),
    ("%clangxx", llvm_tool("clang++")),
    ("%clang", llvm_tool("clang")),
    ("%flang", shlex.quote(config.flang)),
    ("%opt", llvm_tool("opt")),
    ("%verify", "-fverify-intermediate-code" if int(config.llvm_version) >= 18 else ""),
    ("%static-pie", "-static-pie"),
    ("%plugin", built("lib/libtally-pass.so")),
    ("%libdir", built("lib")),
    ("%includedir", built("include")),
    ("%python", python),
]

for program in ["ld.lld", "ld.mold", "ld.gold", "ninja", "valgrind", "gdb", "go",
                "make", "meson", "automake", "libtoolize", "pkgconf", "mandoc",
                "dpkg-shlibdeps", "ip", "gfortran"]:
    if shutil.which(program, path=path):
        config.available_features.add(program.removeprefix("ld."))

config.available_features.add(f"llvm-{config.llvm_version}")
if config.llvm_tools.startswith("/usr/lib"):
    config.available_features.add("system-llvm")
if "lld" in config.available_features and config.llvm_version != "14":
    config.available_features.add("lld-plugins")
if os.path.exists(os.path.join(config.tally_build, "bin", "tally-fortran")):
    config.available_features.add("flang")
# Before version 16 it cannot list modules for a build system.
if int(config.llvm_version) >= 16 and os.path.exists(f"{config.llvm_tools}/clang-scan-deps"):
    config.available_features.add("scan-deps")
# Debian lets only one LLVM have its OpenMP library installed.
if os.path.exists(libomp := os.path.join(config.llvm_tools, "..", "lib", "libomp.so")):
    config.substitutions.append(("%libomp", shlex.quote(libomp)))
    config.available_features.add("openmp")

for library, header in [("jemalloc", "jemalloc/jemalloc.h"), ("duktape", "duktape.h"),
                        ("libseccomp", "seccomp.h"), ("mimalloc", "mimalloc.h"),
                        ("tcmalloc", "gperftools/tcmalloc.h"),
                        ("boost", "boost/context/fiber.hpp")]:
    if os.path.exists(os.path.join("/usr/include", header)):
        config.available_features.add(library)

with open("/proc/cpuinfo", encoding="ascii") as processors:
    extensions = {"avx2", "avx512f", "sve", "sme"}
    config.available_features.update(extensions & set(processors.read().split()))

# Those of other versions, which must be refused.
other_clangs = [name for name in ["clang-14", "clang-19", "clang-22"] if shutil.which(name)
                and not os.path.samefile(shutil.which(name), config.llvm_tools + "/clang")]
config.substitutions.append(("%other-clangs", " ".join(other_clangs)))
if other_clangs:
    config.available_features.add("other-clangs")

for folder in glob.glob(os.path.join(glob.escape(config.llvm_tools), "../*-conda-*/sysroot/lib64")):
    use_sysroot(config, os.path.normpath(folder))

config.available_features.add(platform.machine())
if os.geteuid() == 0:
    config.available_features.add("root")
disk = subprocess.run(["stat", "-fc%T", config.tally_build], capture_output=True, text=True).stdout
kernel = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
with open("/proc/self/status") as status:
    has_filter = bool(re.search(r"Seccomp:\s*[12]", status.read()))
if (os.stat("/proc/self/ns/pid").st_ino == 0xeffffffc and kernel >= (5, 14) and not has_filter
        and (os.geteuid() == 0 or not os.path.exists("/run/systemd/system"))
        and disk.strip() in ("ext2/ext3", "xfs", "btrfs")):
    config.available_features.add("live-copies")
if subprocess.run("unshare -Urm true", shell=True, capture_output=True).returncode == 0:
    config.available_features.add("namespaces")

if architecture := globals()["lit_config"].params.get("emulate"):
    emulate(config, architecture)
