"""`agents/openai.yaml`, the file beside a skill in which Codex looks for policy and display."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.hosts.host import CompanionFormat
from skillsight_model.rules import Effect, Fault, rule
from skillsight_model.skills.skill import Companion, SkillFile
from skillsight_model.text import BOM, START, Edit, Fix, line_at
from skillsight_model.wording import code, listed
from skillsight_model.yaml_tree import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    YamlError,
    member,
    scalar_text,
)

_NAME, _MISSPELT_NAME = "agents/openai.yaml", "agents/openai.yml"
HIDDEN_REASON = f"`allow_implicit_invocation` is false in {_NAME}"

_BOOLEANS = {"true", "True", "TRUE", "false", "False", "FALSE"}
_MEANT = {
    "true": "true",
    "yes": "true",
    "on": "true",
    "false": "false",
    "no": "false",
    "off": "false",
}
_PRODUCTS = ("codex", "chatgpt", "atlas")
_INTERFACE = {
    "display_name": (r".{1,64}", "1 to 64 characters"),
    "short_description": (r".{1,1024}", "1 to 1,024 characters"),
    "default_prompt": (r".{1,1024}", "1 to 1,024 characters"),
    "icon_small": (r"(\./)*assets/(?!.*\.\./).+", "a relative path under `assets/`"),
    "icon_large": (r"(\./)*assets/(?!.*\.\./).+", "a relative path under `assets/`"),
    "brand_color": (r"#[0-9A-Fa-f]{6}", 'a quoted colour such as `"#3B82F6"`'),
}
_TOOL = dict.fromkeys(("type", "value", "description", "transport", "command", "url"), str)
_SHAPE = {
    "interface": dict.fromkeys(_INTERFACE, str),
    "dependencies": {"tools": [_TOOL]},
    "policy": {"allow_implicit_invocation": bool, "products": [_PRODUCTS]},
}


class Sidecar(NamedTuple):
    void: Fault | None = None
    """Why none of the file counts."""
    bad_values: tuple[Fault, ...] = ()
    """Values that are ignored alone."""
    implicit: bool = True
    """Whether the model may pick the skill by itself."""
    products: tuple[str, ...] = ()


_ABSENT = Sidecar()


def sidecar_of(file: SkillFile) -> Sidecar:
    companion = FORMAT.find(file) if file.companions else None
    return _read(companion) if companion else _ABSENT


@rule("invalid-sidecar")
def invalid_sidecar(fault: Fault, effect: Effect) -> Fault:
    """Codex ignores `agents/openai.yaml`, or one value in it.

    Broken YAML, a value of the wrong type, `"false"` or `no` for a boolean, or the name
    `openai.yml` voids the whole file without a word. A skill that the file should keep from the
    model is then offered to it. A bad value under `interface` costs only itself.
    """
    return fault.causing(effect)


def _faults(companion: Companion) -> list[Fault]:
    sidecar = _read(companion)
    if sidecar.void:
        return [invalid_sidecar(sidecar.void, Effect.IGNORES_FILE)]
    return [invalid_sidecar(fault, Effect.IGNORES_VALUE) for fault in sidecar.bad_values]


FORMAT = CompanionFormat(
    (_NAME, _MISSPELT_NAME), _faults, lambda file: not sidecar_of(file).implicit
)


def _read(companion: Companion) -> Sidecar:
    document, text = companion.document, companion.document.text
    if companion.fault:
        return Sidecar(companion.fault)
    if companion.name == _MISSPELT_NAME:
        return Sidecar(
            Fault(line_at(text, 0), "the file is named `openai.yml`", "rename it `openai.yaml`")
        )
    if not document.utf8:
        return Sidecar(Fault(START, "the file is not UTF-8", "save it as UTF-8"))
    marked = text.startswith(BOM)
    tree = document.yaml(text.removeprefix(BOM), int(marked))
    if isinstance(tree, YamlError):
        what = f"the file is not valid YAML ({tree.problem})"
        cure = "correct this line; a value that holds `: ` needs quotes"
        return Sidecar(Fault(line_at(text, tree.offset), what, cure))
    if marked and isinstance(tree.root, Mapping) and len(tree.root.pairs) > 1:
        # Codex's parser counts the mark as a column, so the second key seems less indented.
        fix = Fix("Remove the byte order mark", (Edit(START._replace(end=1), ""),), safe=True)
        what = "the file starts with a byte order mark"
        return Sidecar(Fault(fix.edits[0].span, what, "remove the mark", fix))
    if void := next(_mismatches(tree.root, _SHAPE, "the file"), None):
        return Sidecar(void)
    policy = member(tree.root, "policy")
    products = member(policy, "products")
    return Sidecar(
        bad_values=tuple(_bad_values(member(tree.root, "interface"))),
        implicit=(scalar_text(member(policy, "allow_implicit_invocation")) or "").lower()
        != "false",
        products=tuple(
            (scalar_text(item) or "").lower() for item in getattr(products, "items", ())
        ),
    )


def _mismatches(node: Node | None, shape: object, name: str) -> Iterator[Fault]:
    """Compare a node with a shape: a dict of keys, a one-item list, a tuple of words or a type."""
    if node is None or (isinstance(node, Scalar) and node.null):
        return
    if isinstance(shape, dict) and isinstance(node, Mapping):
        for key, value in node.pairs:
            if (known := scalar_text(key) or "") in shape:
                if value is not node.values[known]:
                    yield Fault(key.span, f"{code(known)} is set twice", "keep one")
                yield from _mismatches(value, shape[known], code(known))
    elif isinstance(shape, list) and isinstance(node, Sequence):
        for item in node.items:
            yield from _mismatches(item, shape[0], f"an item of {name}")
    elif isinstance(shape, dict | list):
        wanted = "a map" if isinstance(shape, dict) else "a list"
        yield Fault(node.span, f"{name} is not {wanted}", f"make it {wanted}")
    elif not isinstance(node, Scalar):
        yield Fault(node.span, f"{name} is a list or a map", "give it one value")
    else:
        yield from _wrong_word(node, shape, name)


def _wrong_word(node: Scalar, shape: object, name: str) -> Iterator[Fault]:
    if shape is bool and not (node.implicit and node.text in _BOOLEANS):
        meant = _MEANT.get(node.text.lower())
        fix = Fix(f"Write {meant}", (Edit(node.span, meant),), safe=True) if meant else None
        cure = "write `true` or `false`, without quotes"
        yield Fault(node.span, f"{name} is not a boolean", cure, fix)
    elif isinstance(shape, tuple) and node.text not in (*shape, *map(str.upper, shape)):
        cure = f"use {listed(map(code, shape), 'or')}"
        yield Fault(node.span, f"{code(node.text)} is not a product", cure)


def _bad_values(interface: Node | None) -> Iterator[Fault]:
    for key, (pattern, wanted) in _INTERFACE.items():
        node = member(interface, key)
        if node and not re.fullmatch(pattern, " ".join((scalar_text(node) or "").split())):
            yield Fault(node.span, f"{code(key)} is not {wanted}", "correct it or remove it")
