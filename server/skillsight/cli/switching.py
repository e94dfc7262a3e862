"""The commands `disable`, `hide` and `enable`."""

from argparse import Namespace
from typing import Any

from skillsight.cli.changes import consent_of, run_change
from skillsight.cli.output import Output
from skillsight.operations import switching
from skillsight_protocol.switching import HideParams, SwitchParams


def disable(arguments: Namespace, out: Output) -> int:
    return run_change(switching.disable, SwitchParams(**_params(arguments, out)), arguments, out)


def enable(arguments: Namespace, out: Output) -> int:
    return run_change(switching.enable, SwitchParams(**_params(arguments, out)), arguments, out)


def hide(arguments: Namespace, out: Output) -> int:
    params = HideParams(**_params(arguments, out), unused=arguments.unused)
    return run_change(switching.hide, params, arguments, out)


def _params(arguments: Namespace, out: Output) -> dict[str, Any]:
    options = {key: getattr(arguments, key) for key in ("host", "scope", "plugin", "edit_skill")}
    return {"names": tuple(arguments.arguments), **options, **consent_of(arguments, out)}
