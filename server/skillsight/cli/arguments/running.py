"""The commands of service skills, runs and jobs."""

from argparse import SUPPRESS
from typing import Any

from skillsight.cli.arguments.adapters import add_browser
from skillsight.cli.arguments.declaring import add_consent, command


def add_catalog_commands(commands: Any) -> None:
    catalog = command(
        commands, "catalog", "catalog:list_services", "list, sync or check service skills"
    )
    actions = catalog.add_subparsers(metavar="ACTION")
    command(
        actions, "list", "catalog:list_services", "list the service skills, without any connection"
    )
    command(actions, "sync", "catalog:sync", "fetch the catalog")
    command(actions, "check", "catalog:check", "validate a catalog file").add_argument(
        "file", metavar="FILE"
    )


def add_eval_command(commands: Any) -> None:
    summary = "test whether your agent picks a skill when it should"
    test = command(commands, "eval", "triggers:run_tests", summary, ("junit",))
    test.set_defaults(lasting=True)
    test.add_argument("arguments", nargs="*", metavar="NAME", help="by default all that have cases")
    test.add_argument("--host", metavar="AGENT", help="in place of the configured one")
    test.add_argument("--model", help="in place of the one that the agent is set to use")
    test.add_argument("--runs", type=int, default=3, metavar="N", help="for each request (3)")
    test.add_argument("--jobs", type=int, default=3, metavar="N", help="runs at a time (3)")
    test.add_argument("--query", metavar="TEXT", help="try this request in place of the cases")
    test.add_argument("--description", metavar="TEXT", help="try this wording against the present")
    test.add_argument("--fresh", action="store_true", help="reuse no earlier run")
    add_consent(test)


def add_running_commands(commands: Any) -> None:
    run = command(commands, "run", "running:run", "run a service skill or a skill")
    run.set_defaults(lasting=True)
    run.add_argument("name", metavar="NAME", help="a service skill's id, or a skill's name or key")
    run.add_argument(
        "arguments",
        nargs="*",
        metavar="SLOT=VALUE",
        help="other words are notes, or a skill's arguments",
    )
    run.add_argument(
        "--dry-run", action="store_true", help="show the route and the prompt, and run nothing"
    )
    run.add_argument(
        "--yes",
        action="store_true",
        help="agree to a cloud run, to a project's skill for a catalog item, or to a mount",
    )
    run.add_argument("--no-mount", action="store_true", help="leave its workflows as they are")
    add_browser(run)

    summary = "show or choose the agent that carries out runs"
    agent = command(commands, "agent", "agent_choice:agent", summary)
    agent.add_argument("preset", nargs="?", metavar="PRESET", help="write it into your settings")

    runs = command(commands, "runs", "history:runs", "list the runs, show one, or cancel one")
    runs.usage = "%(prog)s [ID | cancel ID] [--limit N] [--format {text,json}]"
    runs.add_argument("id", nargs="?", metavar="ID", help="its start will do")
    runs.add_argument("cancelled", nargs="?", help=SUPPRESS)
    runs.add_argument("--limit", type=int, default=50, metavar="N", help="how many to list")

    jobs = command(commands, "jobs", "history:jobs", "list, change or fire the jobs")
    actions = jobs.add_subparsers(dest="action", metavar="ACTION")
    for action in ("pause", "resume", "remove"):
        command(actions, action, "history:jobs", f"{action} a job").add_argument("id", metavar="ID")
    command(actions, "now", "running:job_now", "run a job now").add_argument("id", metavar="ID")
    command(actions, "tick", "running:tick", "run what is due, then exit; for cron").set_defaults(
        lasting=True
    )
    command(actions, "work", "running:work", "stay and run jobs as they fall due").set_defaults(
        lasting=True
    )

    trust = command(
        commands, "trust", "running:trust", "let this project's skills run, and agents start in it"
    )
    trust.add_argument("--revoke", action="store_true")
