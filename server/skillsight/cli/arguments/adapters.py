"""The commands of site adapters."""

from argparse import ArgumentParser
from typing import Any

from skillsight.cli.arguments.declaring import add_consent, command


def add_adapter_commands(commands: Any) -> None:
    source = command(commands, "import", "adapters:import_", "compile site adapters and keep them")
    source.add_argument("source", metavar="SOURCE", help="a file, a folder or a git URL")
    source.add_argument("--ref", help="a branch, tag or commit; or write URL#REF")
    choice = source.add_mutually_exclusive_group()
    choice.add_argument(
        "--only",
        nargs="+",
        action="extend",
        default=[],
        metavar="ID",
        help="such as hackernews/top, or 'hackernews/*'",
    )
    choice.add_argument("--all", action="store_true", help="show the audit, ask, and import all")
    source.add_argument("--dry-run", action="store_true", help="show the audit and import nothing")
    source.add_argument("--yes", action="store_true", help="do not ask")

    adapter = command(commands, "adapter", "adapters:search", "list or run site adapters")
    adapter.set_defaults(words=[])
    actions = adapter.add_subparsers(dest="action", metavar="ACTION")
    command(actions, "list", "adapters:search", "show what each returns and needs")
    search = command(actions, "search", "adapters:search", "list those that match")
    search.add_argument("words", nargs="+", metavar="WORD")
    summary = "import again what you chose from each source, and show what has changed"
    sync = command(actions, "sync", "adapters:sync", summary)
    sync.add_argument("source", nargs="?", metavar="SOURCE", help="a part of its path or URL")
    sync.add_argument("--ref", help="the branch, tag or commit to follow from now on")
    add_consent(sync)
    command(actions, "rollback", "adapters:change", "undo the last import or removal").set_defaults(
        id=None
    )
    command(actions, "remove", "adapters:change", "remove one").add_argument("id", metavar="ID")
    run = command(actions, "run", "adapter_runs:run", "run one, and print its rows", ("csv",))
    run.set_defaults(lasting=True)
    run.add_argument("id", metavar="ID")
    run.add_argument("arguments", nargs="*", metavar="ARG=VALUE")
    add_browser(run)


def add_browser(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--browser",
        choices=("existing_session", "managed_cdp"),
        help="for an adapter that needs one: your own, or Chromium started for this run",
    )
    choice.add_argument("--window", action="store_true", help="managed_cdp, in a window")
