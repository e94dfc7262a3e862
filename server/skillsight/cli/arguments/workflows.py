"""The `workflow` commands."""

from argparse import ArgumentParser
from typing import Any

from skillsight.cli.arguments.declaring import command


def add_workflow_commands(commands: Any) -> None:
    workflow = command(
        commands, "workflow", "workflows:list_workflows", "mount, run and serve skills' workflows"
    )
    actions = workflow.add_subparsers(metavar="ACTION")
    _add_catalog(actions)
    _add_running(actions)
    _add_services(actions)
    _add_remote(actions)


def _add_catalog(actions: Any) -> None:
    command(actions, "list", "workflows:list_workflows", "list the mounted workflows")
    status = command(actions, "status", "workflows:status", "show revisions, services and drift")
    status.add_argument("id", nargs="?", metavar="ID")
    mount = command(
        actions, "mount", "workflows:mount", "take a skill's workflows into the catalog"
    )
    mount.add_argument("skill", metavar="SKILL", help="a name, a key, or the path of its folder")
    mount.add_argument("--yes", action="store_true", help="approve what is new")
    mount.add_argument("--dry-run", action="store_true", help="show the diff, and mount nothing")
    unmount = command(actions, "unmount", "workflows:unmount", "remove a workflow's revisions")
    unmount.add_argument("id", metavar="ID")


def _add_revision(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--revision", metavar="R", help="by default the newest; its start will do")


def _add_running(actions: Any) -> None:
    run = command(actions, "run", "workflow_runs:run", "run a mounted workflow, or schedule it")
    run.set_defaults(lasting=True)
    _add_revision(run)
    run.add_argument("arguments", nargs="*", metavar="NAME=VALUE", help="variables")
    run.add_argument("--input", default="", metavar="TEXT", help="for the first step; - is stdin")
    run.add_argument("--schedule", metavar="WHEN", help="make a job, as with 'daily 09:00'")
    run.add_argument("--dry-run", action="store_true", help="show the revision and what lacks")
    run.add_argument("--yes", action="store_true", help="approve each human_approval step")
    run.add_argument(
        "--answer", action="append", default=[], metavar="STEP=TEXT", help="for a human_input step"
    )
    run.add_argument(
        "--wait", action="store_true", help="without a terminal, wait for `workflow answer`"
    )

    answer = command(actions, "answer", "workflow_runs:answer", "answer a run that waits")
    answer.add_argument("id", metavar="RUN")
    answer.add_argument("--text", metavar="TEXT", help="the input, an edited text, or a reason")
    answer.add_argument("--question", type=int, metavar="N", help="if several wait")
    verdict = answer.add_mutually_exclusive_group()
    verdict.add_argument("--approve", dest="approved", action="store_const", const=True)
    verdict.add_argument("--reject", dest="approved", action="store_const", const=False)


def _add_services(actions: Any) -> None:
    bind = command(actions, "bind", "workflows:bind", "put a service on one revision")
    _add_revision(bind)
    bind.add_argument("--service", metavar="NAME", help="by default the workflow's id")
    unbind = command(actions, "unbind", "workflows:unbind", "remove a service")
    unbind.add_argument("service", metavar="SERVICE")

    expose = command(
        actions, "expose", "workflows:expose", "record a service's slug in the gateway"
    )
    expose.add_argument("service", metavar="SERVICE")
    slug = expose.add_mutually_exclusive_group(required=True)
    slug.add_argument("--slug", metavar="SLUG")
    slug.add_argument("--revoke", action="store_true", help="take the record back")

    serve = command(actions, "serve", "workflow_serve:serve", "offer the bound services over HTTP")
    serve.set_defaults(lasting=True)
    serve.add_argument("--host", default="127.0.0.1", help="by default 127.0.0.1")
    serve.add_argument("--port", type=int, default=8765, help="by default 8765; 0 takes a free one")
    serve.add_argument("--scope", default="default", help="the one that the token is good for")


def _add_remote(actions: Any) -> None:
    remote = command(
        actions, "remote", "workflow_runs:remote", "list the gateway's services, or call one"
    )
    remote.set_defaults(lasting=True)
    remote.add_argument("slug", nargs="?", metavar="SLUG", help="the one to call")
    remote.add_argument("--input", default="", metavar="TEXT", help="for a workflow; - is stdin")
    remote.add_argument("--path", help="by default invoke/chat:stream")
    remote.add_argument("--method", help="by default POST with an input or a body, else GET")
    remote.add_argument("--body", metavar="JSON", help="in place of an input")
