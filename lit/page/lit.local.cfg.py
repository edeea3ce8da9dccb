"""`%browse/SCRIPT` runs a script of Inputs/, which drives a page.

It needs the feature browser, which is Chromium, or the feature firefox.
"""

import importlib.util
import os
import shlex
import shutil

config = globals()["config"]
here = os.path.dirname(__file__)

config.environment["PYTHONPATH"] = os.path.join(here, "..", "..", "tests", "bench")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.substitutions.insert(0, ("%browse", "%python " + shlex.quote(os.path.join(here, "Inputs"))))
config.available_features = set(config.available_features)
globals()["lit_config"].load_config(config, os.path.join(here, "..", "mpi", "lit.local.cfg"))
# Debian has no geckodriver, so ./dev puts conda-forge's here.
config.environment["PATH"] += os.pathsep + os.path.join(config.tally_build, "geckodriver", "bin")
for feature, programs in [("browser", ["chromium", "chromedriver"]),
                          ("firefox", ["firefox-esr", "geckodriver"])]:
    if importlib.util.find_spec("selenium") and all(
            shutil.which(name, path=config.environment["PATH"]) for name in programs):
        config.available_features.add(feature)
