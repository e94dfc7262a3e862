"""The adapters that can be run, and what the machine has for running them."""

from functools import cache
from pathlib import Path

from skillsight.path_wording import slashed
from skillsight.programs import find_program
from skillsight.store import adapters
from skillsight.store.adapters import AdapterSet, Imported
from skillsight.store.trust import is_trusted
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.adapters.adapter import Adapter
from skillsight_model.adapters.routing import Sites
from skillsight_model.user_only_settings import Browser
from skillsight_model.wording import code, nearest
from skillsight_protocol.errors import ErrorCode, SkillsightError

_BUILTINS = Path(__file__).resolve().parents[1] / "builtin_adapters"
_CHROMIUMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


@cache
def _builtin() -> AdapterSet:
    from skillsight.adapters.sources import compile_source  # The server starts without it.

    compiled = compile_source(_BUILTINS, "builtin")
    return {entry.adapter.id: entry for entry in compiled if isinstance(entry, Imported)}


def all_adapters() -> AdapterSet:
    """Return the adapters by id. An imported one takes the place of a built-in namesake."""
    return dict(sorted((_builtin() | adapters.current()).items()))


def adapter_of(adapter_id: str) -> Adapter:
    known = all_adapters()
    if adapter_id not in known:
        near = nearest(adapter_id, known, edits=3)
        hint = (
            f"Did you mean {code(near)}?"
            if near
            else "See `skillsight adapter list`, or import it."
        )
        raise SkillsightError(
            ErrorCode.NOT_FOUND, f"No adapter has the id {code(adapter_id)}.", hint
        )
    return known[adapter_id].adapter


def find_chromium(browser: Browser) -> str | None:
    names = [browser.program] if browser.program else _CHROMIUMS
    return next(filter(None, map(find_program, names)), None)


def sites_of(browser: Browser) -> Sites:
    known = all_adapters()
    projects = {imported.project for imported in known.values() if imported.project}
    untrusted = {project for project in projects if not is_trusted(project)}
    return Sites(
        adapters={name: imported.adapter for name, imported in known.items()},
        untrusted={
            name: imported.project
            for name, imported in known.items()
            if imported.project and imported.project in untrusted
        },
        browser=browser,
        has_chromium=bool(find_chromium(browser)),
        settings_file=slashed(user_settings_file()),
    )
