"""The lit test format: shell tests that start clean and repeat for each level that %O stands for.

It is a module of its own because lit's workers must be able to import it.
"""

import copy
import os
import re
import shutil
import tempfile
from pathlib import Path

import lit.formats
import lit.Test

LEVELS = ["O0", "O2"]


class Run(lit.Test.Test):
    """One run of a test, with a scratch folder and an environment that no other run shares."""

    def __init__(self, test, name):
        config = copy.copy(test.config)
        super().__init__(test.suite, test.path_in_suite, config, test.file_path)
        self.folder = os.path.join(test.getExecPath() + ".runs", name)
        output = os.path.join(self.folder, "profiles")
        shutil.rmtree(self.folder, ignore_errors=True)
        os.makedirs(output)
        # Jobs of Open MPI that share a TMPDIR race to make and remove one folder in it. Its path
        # must be short, since sockets lie there.
        temporary = tempfile.mkdtemp(dir=config.environment.get("TMPDIR"))
        config.environment = {**config.environment, "TALLY_OUTPUT": output, "TMPDIR": temporary}
        config.available_features = config.available_features | {name}
        config.substitutions = config.substitutions + [(r"%O\b", f"-{name}")]

    def getExecPath(self):
        return os.path.join(self.folder, self.path_in_suite[-1])


class TallyTest(lit.formats.ShTest):
    def __init__(self):
        super().__init__(execute_external=True)

    def execute(self, test, lit_config):
        text = Path(test.getSourcePath()).read_bytes()
        for name in LEVELS if re.search(rb"RUN:.*%O\b", text) else ["once"]:
            run = Run(test, name)
            result = super().execute(run, lit_config)
            test.xfails = run.xfails
            if result.code.isFailure:
                break
        return result
