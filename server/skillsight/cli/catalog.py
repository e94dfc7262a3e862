"""`catalog`."""

import os
from argparse import Namespace
from collections.abc import Iterable

from skillsight.cli.layout import table
from skillsight.cli.output import Output, Piece, here
from skillsight.operations import services
from skillsight.uris import to_uri
from skillsight_model.wording import counted
from skillsight_protocol import services as wire

_SOURCES = {"cloud_catalog": "catalog", "builtin": "built-in", "local_custom": "local"}


def sync(arguments: Namespace, out: Output) -> int:
    result = services.catalog_sync(here(), wire.ServicesParams())
    if out.as_json:
        out.json(result)
    else:
        _print_problems(result.problems, out)
        out.lines([[(result.status, "bold")], *([line] for line in services.changes(result))])
        if result.failure:
            out.note(f"warning: {result.failure}")
    return int(result.origin == "none")


def list_services(arguments: Namespace, out: Output) -> int:
    result = services.services(here(), wire.ServicesParams())
    if out.as_json:
        out.json(result)
        return 0
    _print_problems(result.problems, out)
    rows: list[list[Piece]] = [["ID", "FROM", "RUNS", "NEEDS"]]
    for service in result.items:
        needed = " ".join(
            f"{slot.key}=" for slot in service.slots if slot.required and not slot.default
        )
        runs = (
            "in the cloud"
            if service.execution_location == "cloud_required"
            else service.runner_type
        )
        rows.append([service.id, _SOURCES[service.source], runs, (needed, "dim")])
    out.lines([*table(rows), [(result.status, "bold")]])
    return 0


def check(arguments: Namespace, out: Output) -> int:
    result = services.check_catalog(
        here(), wire.CheckCatalogParams(to_uri(os.path.abspath(arguments.file)))
    )
    if out.as_json:
        out.json(result)
    else:
        out.lines([_problem(problem)] for problem in result.problems)
        out.lines(
            [
                [
                    (
                        f"Version {result.version}: "
                        f"{counted(result.usable, 'usable item')}, "
                        f"{counted(len(result.problems), 'problem')}.",
                        "bold",
                    )
                ]
            ]
        )
    return int(any(problem.severity == "error" for problem in result.problems))


def _problem(problem: wire.ItemProblem) -> str:
    return (
        f"{problem.severity}: {', '.join(filter(None, (problem.item, problem.key)))}: "
        f"{problem.message}"
    )


def _print_problems(problems: Iterable[wire.ItemProblem], out: Output) -> None:
    for problem in problems:
        out.note(_problem(problem))
