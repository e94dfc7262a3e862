"""Compiling the adapters in a file or a folder."""

import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from skillsight import progress
from skillsight.store.adapters import Imported
from skillsight.workspace.disk import read_document
from skillsight_model.adapters.compiler import Refusal, compile_adapter
from skillsight_model.checks.adapters import is_adapter
from skillsight_model.skills.document import Document
from skillsight_model.wording import code, sentence


class Refused(NamedTuple):
    id: str
    reason: str
    file: str | None = None
    line: int | None = None


def compile_source(top: Path, source: str) -> list[Imported | Refused]:
    """In a folder, YAML that is no adapter is passed over."""
    progress.step("Compiling the adapters")
    found: list[Imported | Refused] = []
    taken: dict[str, str] = {}
    for path in _yaml_files(top) if top.is_dir() else [top]:
        progress.step()
        file = path.relative_to(top).as_posix() if path != top else path.name
        each = _compile(path, top, source, file)
        if (
            isinstance(each, Imported)
            and (first := taken.setdefault(each.adapter.id, file)) != file
        ):
            each = Refused(each.adapter.id, f"{code(first, 200)} has this id already.", file, 1)
        found += [each] if each else []
    return found


def _yaml_files(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = sorted(each for each in below if each[0] != "." and each != "node_modules")
        yield from (
            Path(folder, each) for each in sorted(names) if each.lower().endswith((".yaml", ".yml"))
        )


def _compile(path: Path, top: Path, source: str, file: str) -> Imported | Refused | None:
    by_place = f"{path.parent.name}/{path.stem}"
    if not Path(os.path.realpath(path)).is_relative_to(top):
        return Refused(by_place, "It is a link that leads out of the source.", file)
    document = read_document(str(path))
    if not isinstance(document, Document):
        return Refused(by_place, sentence(document.cause.what), file)
    if path != top and not is_adapter(document):
        return None
    found = compile_adapter(document, path.parent.name, path.stem)
    if isinstance(found, Refusal):
        return Refused(
            found.id, found.reason, file, document.lines.position(found.span.start)[0] + 1
        )
    return Imported(found, source, file, sha256(document.text.encode()).hexdigest())
