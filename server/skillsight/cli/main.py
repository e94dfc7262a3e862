"""The entry point. A command's module is imported only when that command runs."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

WRONG_USE, INTERRUPTED = 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def run() -> NoReturn:
    status = main()
    gc.freeze()  # The interpreter need not search all objects once more on its way out.
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    gc.disable()  # Modules and snapshots are many small objects and no garbage. Searching is slow.
    try:
        return _run_command(sys.argv[1:] if argv is None else argv)
    finally:
        gc.enable()


def _run_command(argv: Sequence[str]) -> int:
    # These bring in most of the program, so they wait until the collector is off.
    from skillsight.cli.arguments import parse, wants_json
    from skillsight.cli.output import Output
    from skillsight.operations.recovery import finish_interrupted
    from skillsight_protocol.errors import SkillsightError

    out = Output(as_json=wants_json(argv))
    try:
        arguments = parse(argv)
        finish_interrupted(out.note)
        module, _, function = arguments.handler.partition(":")
        handler = getattr(import_module(f"skillsight.cli.{module}"), function)
        if arguments.lasting:
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            gc.enable()
        status: int = handler(arguments, out)
        if not sys.stdout.closed:  # The server closes it.
            sys.stdout.flush()
    except SkillsightError as error:
        out.failure(error)
        return WRONG_USE if error.is_wrong_use else 1
    except BrokenPipeError:  # As after `| head`. Python would report again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status
