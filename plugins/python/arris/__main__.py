"""The `arris` command, which here also loads plugins in Python."""

import os
import signal
import sys
import traceback
from pathlib import Path

from . import _catalogue, _core
from ._errors import Error
from ._plugins import load_plugin
from ._types import AnyPath

loaded: set[Path] = set()


def load_script(file: AnyPath) -> tuple[list[_core.Operator], str]:
    """The operators that a file adds, or else why it cannot be loaded."""
    before = _catalogue.current.scripts
    try:
        if Path(file).resolve() not in loaded:
            load_plugin(file)
            loaded.add(Path(file).resolve())
    except Exception as error:
        if not isinstance(error, Error):
            traceback.print_exc()
        return [], f"cannot load {file}: {error}"
    now = _catalogue.current.scripts
    return [script.native for name, script in now.items() if before.get(name) is not script], ""


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.run_program([b"arris", *map(os.fsencode, sys.argv[1:])], load_script)


if __name__ == "__main__":
    sys.exit(main())
