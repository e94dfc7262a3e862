"""The commands that find, install, update and remove skills."""

from argparse import ArgumentParser
from typing import Any

from skillsight.cli.arguments.declaring import add_consent, command


def add_market_commands(commands: Any) -> None:
    search = command(commands, "search", "market:search", "ask the markets for skills")
    search.add_argument("arguments", nargs="*", metavar="QUERY")
    search.add_argument("--limit", type=int, default=20, metavar="N", help="for each market")

    install = command(commands, "install", "market:install", "install skills, or restore the lock")
    install.add_argument(
        "source", nargs="?", metavar="SOURCE", help="owner/repo, a git URL, a site or ./folder"
    )
    install.add_argument(
        "-s",
        "--skill",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="only these skills, or those of these plugins",
    )
    install.add_argument("--list", action="store_true", help="only show what the source has")
    _add_change_options(install)

    outdated = command(commands, "outdated", "market:outdated", "compare the lock with its sources")
    outdated.add_argument("--offline", action="store_true", help="only list the lock")
    _add_global(outdated)

    update = command(commands, "update", "market:update", "bring installed skills up to date")
    update.add_argument("arguments", nargs="*", metavar="NAME")
    _add_change_options(update)

    uninstall = command(commands, "uninstall", "market:uninstall", "remove installed skills")
    uninstall.add_argument("arguments", nargs="+", metavar="NAME")
    _add_change_options(uninstall)


def _add_global(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-g",
        "--global",
        "--user",
        dest="scope",
        action="store_const",
        const="user",
        default="project",
        help="at home, not in this project",
    )


def _add_change_options(parser: ArgumentParser) -> None:
    _add_global(parser)
    add_consent(parser)
    parser.add_argument("--diff", action="store_true", help="also show how the files differ")
    parser.add_argument(
        "--force", action="store_true", help="go ahead in spite of local changes, with a backup"
    )
    parser.set_defaults(lasting=True)
