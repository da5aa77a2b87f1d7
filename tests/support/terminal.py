import os
import pty
import subprocess
from contextlib import suppress

from support.home import ECHOD


def on_a_terminal(home, *arguments, typed=""):
    """Returns all that was shown."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([ECHOD, *arguments], env=home.env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        os.write(ours, typed.encode())
        output = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:
            while chunk := screen.read(4096):
                output += chunk
    return output.decode()
