"""Fits the suite to conda-forge's Clang, which links against an old glibc of its own."""

import os
import re
import shlex

# Since version 2.34, libc itself holds these, and the tests' commands count on that.
PARTS_OF_LIBC = ["pthread", "dl", "rt", "util"]


def use_sysroot(config, libraries):
    """`libraries` is the sysroot's lib64, whose loader can also run the programs."""
    config.substitutions.append(("%sysroot-lib", shlex.quote(libraries)))
    config.available_features.add("sysroot")
    # This Clang's configuration adds an rpath, with which a static PIE crashes as it starts.
    root = os.path.dirname(libraries)
    config.substitutions.insert(
        0, ("%static-pie", f"-static-pie --no-default-config --sysroot={root}"))
    # This Clang does not look in the system's folders.
    config.available_features -= {"jemalloc", "mimalloc", "tcmalloc", "duktape", "libseccomp",
                                  "boost"}

    # Linker scripts in the place of libc add its parts to just those links that have a libc.
    folder = os.path.join(config.test_exec_root, "whole_libc")
    os.makedirs(folder, exist_ok=True)
    real = os.path.join(root, "usr", "lib64")
    parts = " ".join("-l" + part for part in PARTS_OF_LIBC)
    with open(f"{real}/libc.so", encoding="utf-8") as script:
        # gold would look for its files outside the sysroot.
        shared = re.sub(r" /(?=lib|usr)", lambda _: f" {root}/", script.read())
    for name, text in [("libc.so", f"INPUT(AS_NEEDED({parts}))\n{shared}"),
                       ("libc.a", f'GROUP({parts} "{real}/libc.a")\n')]:
        with open(os.path.join(folder, name), "w", encoding="utf-8") as script:
            script.write(text)
    # Each ^ puts its word first, and # keeps Clang from saying so.
    config.environment["CCC_OVERRIDE_OPTIONS"] = (
        f"# ^--end-no-unused-arguments ^-L{folder} ^--start-no-unused-arguments")
