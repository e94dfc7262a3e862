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
    """Compile a file, or a folder's files. There, YAML that is no adapter is passed over."""
    progress.step("Compiling the adapters")
    results: list[Imported | Refused] = []
    taken: dict[str, str] = {}
    for path in _yaml_files(top) if top.is_dir() else [top]:
        progress.step()
        file = path.relative_to(top).as_posix() if path != top else path.name
        result = _compile(path, top, source, file)
        if (
            isinstance(result, Imported)
            and (first := taken.setdefault(result.adapter.id, file)) != file
        ):
            result = Refused(result.adapter.id, f"{code(first, 200)} has this id already.", file, 1)
        results += [result] if result else []
    return results


def _yaml_files(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = sorted(name for name in below if name[0] != "." and name != "node_modules")
        yield from (
            Path(folder, name) for name in sorted(names) if name.lower().endswith((".yaml", ".yml"))
        )


def _compile(path: Path, top: Path, source: str, file: str) -> Imported | Refused | None:
    by_place = f"{path.parent.name}/{path.stem}"
    if not Path(os.path.realpath(path)).is_relative_to(top):
        return Refused(by_place, "It is a link that leads out of the source.", file)
    document = read_document(str(path))
    if not isinstance(document, Document):
        return Refused(by_place, sentence(document.what), file)
    if path != top and not is_adapter(document):
        return None
    compiled = compile_adapter(document, path.parent.name, path.stem)
    if isinstance(compiled, Refusal):
        return Refused(
            compiled.id, compiled.reason, file, document.lines.position(compiled.span.start)[0] + 1
        )
    return Imported(compiled, source, file, sha256(document.text.encode()).hexdigest())
