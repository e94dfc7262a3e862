"""A plan as the user is shown it: a line for each step, and a diff from now to afterwards."""

import os
import re
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

from skillsight.changes.disk_entries import is_file, is_folder, walk
from skillsight.changes.plans import Plan, PlannedStep
from skillsight.changes.steps import Copy, Link, Move, Remove, Write, WriteFolder
from skillsight.path_wording import slashed
from skillsight.workspace.links import is_link, link_text
from skillsight.workspace.workspace import user_settings_file
from skillsight_model import limits
from skillsight_model.text import on_one_line
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.changes import LABEL_WIDTH

_CONTEXT_LINES = 3
_CREDENTIAL = (
    r"""(?i)((?:key|token|secret|password|credential|authorization)s?["']?[ \t]*[:=][ \t]*)"""
    r"""(?!["'](?:off|on|deny|allow|name-only|user-invocable-only)["'])"""
    r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
)
"""A changed line may hold one too: it gains a comma, or the whole file is one line."""


def labelled(label: str, text: str) -> str:
    """A line of a preview. Others' text is put on one line, so that it cannot pass for ours."""
    return f"  {label} ".ljust(LABEL_WIDTH) + on_one_line(text) + "\n"


def describe_steps(layout: Layout, plan: Plan, done: bool = False) -> str:
    rows = (_describe_step(layout, planned) for planned in plan.steps)
    lines = (labelled(past if done else present, text) for present, past, text in rows)
    return "".join(dict.fromkeys(lines))


def _describe_step(layout: Layout, planned: PlannedStep) -> tuple[str, str, str]:
    """Its verb before and after, and its object."""
    shown = layout.show(str(planned.step.path))
    match planned.step:
        case Move(source=source):
            return "moves", "moved", f"{layout.show(str(source))} to {shown}"
        case Remove():
            return "removes", "removed", shown
        case Link(target=target) if planned.replaced and is_folder(planned.replaced):
            return "replaces", "replaced", f"{shown} with a link to {slashed(target)}"
        case Link(target=target):
            return "links", "linked", f"{shown} to {slashed(target)}"
        case Copy(source=source) if is_link(source):
            return "links", "linked", f"{shown} to {slashed(link_text(source))}"
    return ("changes", "changed", shown) if planned.replaced else ("writes", "wrote", shown)


def diff_of(layout: Layout, plan: Plan) -> str:
    """A folder that comes or goes whole has its line in the preview, and no diff."""
    diffs: dict[Path, str] = {}
    for planned in plan.steps:
        before = _contents_at(planned.replaced) if planned.replaced else {}
        after = _contents_after(planned)
        if (before and after) or "." in (*before, *after):
            top = planned.replaced or planned.step.path
            # A credential may have been pasted into the user's settings by mistake.
            is_private = top == user_settings_file().resolve() or (
                isinstance(planned.step, Write) and planned.step.private
            )
            context = 0 if is_private else _CONTEXT_LINES
            diff = "".join(
                patch(layout.show(str(top / name)), before.get(name), after.get(name), context)
                for name in sorted({*before, *after})
            )
            diffs[planned.step.path] = re.sub(_CREDENTIAL, r'\1"…"', diff) if is_private else diff
    return "".join(diffs.values())


def _contents_at(path: Path) -> dict[str, bytes]:
    """By relative path. A single file is `.`."""
    files = filter(is_file, walk(path))
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def _contents_after(planned: PlannedStep) -> dict[str, bytes]:
    match planned.step:
        case Write(data=data):
            return {".": data}
        case WriteFolder(files=files):
            return {name: file.data for name, file in files.items()}
        case Copy(source=source):
            return _contents_at(source)
    return {}


def patch(
    name: str, before: bytes | None, after: bytes | None, context: int = _CONTEXT_LINES
) -> str:
    """One file's diff, as `git apply` and `patch -p1` take it. None stands for no file."""
    if before == after:
        return ""
    old_name = "/dev/null" if before is None else _header_name(f"a/{name}")
    new_name = "/dev/null" if after is None else _header_name(f"b/{name}")
    sides = before or b"", after or b""
    if any(b"\0" in side or len(side) > limits.FILE_BYTES for side in sides):
        return f"Binary files {old_name.rstrip()} and {new_name.rstrip()} differ\n"
    old, new = (re.findall(r".*\n|.+", side.decode(errors="replace")) for side in sides)
    return "".join(_with_line_ends(unified_diff(old, new, old_name, new_name, n=context)))


def run_bit_header(name: str) -> str:
    """What git puts before the diff of a file that becomes executable."""
    old, new = (_header_name(f"{side}/{name}").rstrip("\t") for side in "ab")
    return f"diff --git {old} {new}\nold mode 100644\nnew mode 100755\n"


def _header_name(name: str) -> str:
    """As git writes it: a tab ends a name with a space, and an odd name is quoted as in C."""
    if name.isprintable() and not re.search(r'["\\]', name):
        return f"{name}\t" if " " in name else name
    escaped = re.sub(rb'[^ -~]|["\\]', lambda odd: b"\\%03o" % odd[0][0], os.fsencode(name))
    return f'"{escaped.decode()}"'


def _with_line_ends(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
