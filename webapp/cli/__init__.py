"""The `ratings-lab` command."""

import gc
import sys
from importlib import import_module
from types import ModuleType

from webapp.model.errors import InputError

COMMANDS = ("evaluate", "exercises", "pack")


def main() -> None:
    arguments = sys.argv[1:]
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "serve"
    try:
        _load(name).run(arguments)
    except InputError as error:
        print(f"ratings-lab: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def _load(name: str) -> ModuleType:
    """Import just one command, so that none waits for another's libraries."""
    # Modules last until the end, and searching them for garbage would take a tenth of a short command's time.
    gc.disable()
    command = import_module(f"webapp.cli.{name}")
    gc.freeze()
    gc.enable()
    return command
