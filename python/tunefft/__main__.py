"""The command `tunefft`, which is also `python -m tunefft`. It is a program in the package."""

import os
import signal
import sys
from importlib import resources


def main() -> None:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(str(resources.files("tunefft") / "bin" / "tunefft"), ["tunefft", *sys.argv[1:]])


if __name__ == "__main__":
    main()
