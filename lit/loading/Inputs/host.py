"""Calls run(3) in each plugin named, twice: unloading each in turn, then with all loaded."""

import _ctypes
import ctypes
import sys

for path in sys.argv[1:]:
    plugin = ctypes.CDLL(path)
    plugin.run(3)
    _ctypes.dlclose(plugin._handle)
for plugin in [ctypes.CDLL(path) for path in sys.argv[1:]]:
    plugin.run(3)
