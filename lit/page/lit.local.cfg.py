"""`%browse/SCRIPT` runs a script of Inputs/, which drives a page. It needs the feature browser."""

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
if all(map(shutil.which, ["chromium", "chromedriver"])) and importlib.util.find_spec("selenium"):
    config.available_features.add("browser")
