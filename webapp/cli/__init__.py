"""The `ratings-lab` command."""

import sys

from webapp.model.errors import InputError


def main() -> None:
    arguments = sys.argv[1:]
    try:
        # Each command is imported on demand, so that none waits for another's libraries.
        if arguments[:1] == ["evaluate"]:
            from webapp.cli import evaluate

            evaluate.run(arguments[1:])
        elif arguments[:1] == ["exercises"]:
            from webapp.cli import exercises

            exercises.run(arguments[1:])
        elif arguments[:1] == ["pack"]:
            from webapp.cli import pack

            pack.run(arguments[1:])
        else:
            from webapp.cli import serve

            serve.run(arguments)
    except InputError as error:
        print(f"ratings-lab: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
