"""Usage: interrupt.py SIGNAL COMMAND...

Runs COMMAND on a terminal until it prints "ready", then types Ctrl-C (INT) or sends it SIGNAL.
Prints what the terminal showed, and the signal that ended the command.
"""

import contextlib
import os
import pty
import signal
import sys

pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp(sys.argv[2], sys.argv[2:])

shown = b""
while b"ready" not in shown:
    shown += os.read(terminal, 4096)
if sys.argv[1] == "INT":
    os.write(terminal, b"\x03")
else:
    os.kill(pid, signal.Signals["SIG" + sys.argv[1]])

# Reading fails once the last process has closed the terminal.
with contextlib.suppress(OSError):
    while more := os.read(terminal, 4096):
        shown += more
print(shown.decode().replace("\r", "").replace("\033", "ESC"))
print("ended by", signal.Signals(os.WTERMSIG(os.waitpid(pid, 0)[1])).name)
