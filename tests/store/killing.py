"""Kills a change of the workspace at each point where it touches the disk."""

import subprocess
import sys

from tests.support import ROOT

# Copy number N of the workspace is changed by a child that dies at its Nth change of the disk.
_SCRIPT = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from polardash.importing.files import *

for number in itertools.count():
    root = Path(shutil.copytree(sys.argv[1], f"{sys.argv[1]}-killed-{number}"))
    if not (child := os.fork()):
        changes = itertools.count()
        def die_in_turn(event, _):
            touches = event in ("os.rename", "os.link", "os.remove", "os.rmdir", "os.mkdir")
            if touches and next(changes) == number * int(sys.argv[3]):
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(die_in_turn)
        workspace = Workspace(root)
        exec(sys.argv[2])
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status != -signal.SIGKILL:
        sys.exit(status)
    print(root, flush=True)
"""


def killed_copies(root, change, every=1):
    """The folders of workspaces in which the statement `change` was cut off."""
    command = [sys.executable, "-c", _SCRIPT, root, change, str(every)]
    return subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
