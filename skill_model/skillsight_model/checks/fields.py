"""Fields that load, but not as their author meant."""

import re
from collections.abc import Iterator

from skillsight_model.checks.subject import Reader, Subject, agents_with_verb, host_ids
from skillsight_model.findings import Finding
from skillsight_model.hosts import RESIDENT_HOSTS
from skillsight_model.hosts.fields import KEYS, Key, boolean
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.front_matter import Field
from skillsight_model.text import Edit, Fix, Span, line_at
from skillsight_model.wording import code, listed, nearest
from skillsight_model.yaml_tree import Mapping, Scalar, quote, scalar_text

# Keys that real skills use for ends of their own, and that lie one slip from a known one.
_NOT_SLIPS = frozenset(
    {"agents", "content", "mode", "models", "modes", "path", "argument", "names", "colors", "icons"}
)


@rule("description-cut")
def description_cut(subject: Subject) -> Iterator[Finding]:
    """YAML takes a part of the description for something else.

    After a space, `#` starts a comment, so `Fixes issue #12` becomes `Fixes issue`. A first word
    that starts with `&` or `!` becomes an anchor or a tag. The fix puts the whole line in quotes.
    It is not safe when a space follows the `#`, as that may be a comment after all.
    """
    text = subject.document.text
    field = subject.document.front.fields.get("description")
    if not field or text[field.span.start : field.span.start + 1] in "\"'|>*[{":
        return
    if not (field.error or isinstance(field.node, Scalar)):
        return
    tail = text[field.span.end : line_at(text, field.span.end).end].rstrip()
    written = text[field.span.start : field.span.end + len(tail)].lstrip()
    if "#" not in written and not written.startswith(("&", "!")):
        return  # The usual case, told far sooner than by the pattern.
    span = Span(field.span.end + len(tail) - len(written), field.span.end + len(tail))
    lost = re.search(r"^[&!]\S*|(?:^|(?<=\s))#.*", written)
    if not lost or (
        lost[0][0] == "&" and f"*{lost[0][1:]}" in subject.document.front.span.of(text)
    ):
        return
    victims = [reader for reader in subject.loading() if _loses(reader, lost[0])]
    if victims and "skillsight:" not in lost[0] and not lost[0].startswith("!!"):
        kind = "a comment" if lost[0][0] == "#" else "an anchor or a tag"
        message = (
            f"YAML takes {code(lost[0], 40)} for {kind}. "
            f"{agents_with_verb(victims, 'read')} the description without it. "
            "Put the value in quotes."
        )
        safe = not re.match(r"#(\s|$)", lost[0])
        fix = Fix("Put the value in quotes", (Edit(span, quote(written)),), safe)
        at = Span(span.start + lost.start(), span.start + lost.end())
        yield Finding(
            at, Severity.WARNING, message, host_ids(victims), None if field.error else fix
        )


def _loses(reader: Reader, part: str) -> bool:
    reading = reader.verdict.reading
    if any(fault.effect.severe for fault in reading.faults):
        return False  # It loses more than this part, and that is reported.
    return re.split(r"[<>]|\s\s|\t", part)[0] not in (reading.description or "")


@rule("misspelt-key")
def misspelt_key(subject: Subject) -> Iterator[Finding]:
    """A key is one slip away from a key that agents know.

    Every agent ignores a key that it does not know, so `alowed-tools` or `user_invocable` does
    nothing, and says nothing. Other unknown keys are not reported: they are common and harmless.
    The fix corrects the key. It is safe only for a slip of the fingers: a key that may have been
    changed on purpose, such as `unallowed-tools` or `_allowed-tools`, is left to you.
    """
    written = subject.document.front.fields
    unused = [key for key in KEYS if key not in written]
    for key, field in written.items():
        if key in KEYS or key in _NOT_SLIPS or not (meant := _meant_key(key, unused)):
            continue
        if readers := [reader for reader in subject.readers if meant in reader.host.fields]:
            unused.remove(meant)
            message = f"{agents_with_verb(readers, 'ignore')} {code(key)}. Write {code(meant)}."
            edits = (Edit(field.key_span, meant),)
            fix = Fix(f"Change the key to {meant}", edits, _is_finger_slip(key, meant))
            yield Finding(field.key_span, Severity.WARNING, message, host_ids(readers), fix)


def _meant_key(key: str, unused: list[str]) -> str | None:
    negated = re.fullmatch(r"(?:un|in|non|not|no)-?(.+)", _plain(key))
    if negated and negated[1] in KEYS:  # It means the opposite of the key that it is nearest to.
        return next((opposite for opposite in unused if opposite == f"dis{negated[1]}"), None)
    meant = nearest(key, unused, edits=1 if len(key) < 10 else 2)
    # Among short words, one letter's difference is more often another word than a slip.
    return meant if meant and (len(key) > 6 or _same_letters(key, meant)) else None


def _is_finger_slip(key: str, meant: str) -> bool:
    """Whether a key can have been meant as nothing else. A prefix or a suffix may be on purpose."""
    typed, right = _plain(key), _plain(meant)
    if sorted(typed) == sorted(right):
        return True
    is_affixed = typed[0] != right[0] or not typed[-1].isalpha()
    # A letter of its own can make another word, and a wrong guess here would grant something.
    is_risky = KEYS[meant].grants and not set(typed) <= set(right)
    return len(key) > 8 and bool(nearest(key, [meant], edits=1)) and not (is_affixed or is_risky)


def _plain(key: str) -> str:
    return key.lower().replace("_", "-")


def _same_letters(written: str, meant: str) -> bool:
    return sorted(written.lower()) == sorted(meant)


@rule("bad-value")
def bad_value(subject: Subject) -> Iterator[Finding]:
    """A field has a value that its agent does not know.

    The skill still loads. Claude Code counts an unknown word as false, so `user-invocable: ture`
    takes the skill out of the menu. The fix is offered for a near miss, and is safe if letters were
    swapped.
    """
    for name, field in subject.document.front.fields.items():
        key = KEYS.get(name)
        if not key or not key.steers or field.node is None or _fits(key, field):
            continue
        if readers := [
            reader
            for reader in subject.loading()
            if name in reader.host.fields and reader.host.observed
        ]:
            written, span = scalar_text(field.node) or "", subject.document.span_of(name)
            meant = nearest(written, key.values, edits=1) if len(written) > 2 else None
            fix = (
                Fix(f"Write {meant}", (Edit(span, meant),), _same_letters(written, meant))
                if meant
                else None
            )
            outcome = (
                f"{agents_with_verb(readers, 'count')} it as false"
                if key.is_boolean
                else f"{agents_with_verb(readers, 'ignore')} it"
            )
            wanted = (
                "a map" if key.is_map else listed(map(code, [meant] if meant else key.values), "or")
            )
            shown = (
                code(field.span.of(subject.document.text), 40)
                if field.span.start < field.span.end
                else "Nothing"
            )
            message = f"{shown} is not a value for {code(name)}. {outcome}. Write {wanted}."
            yield Finding(span, Severity.WARNING, message, host_ids(readers), fix)


def _fits(key: Key, field: Field) -> bool:
    if key.is_boolean:
        return boolean(field.node) is not None
    if isinstance(field.node, Scalar) and field.node.null:
        return True
    if key.is_map:
        return isinstance(field.node, Mapping)
    word = (scalar_text(field.node) or "").lower()
    return not key.values or word in key.values or word.isdigit()


@rule("ignored-field")
def ignored_field(subject: Subject) -> Iterator[Finding]:
    """An agent ignores a field that is meant to change what it does.

    Codex, OpenCode and Gemini read `name` and `description` only. A skill with
    `disable-model-invocation: true`, such as one that deploys, is therefore offered to their models
    like any other. That flag is reported for each agent in use. Other fields are reported only when
    no agent that reads the folder knows them.
    """
    readers = subject.loading()
    for name, field in subject.document.front.fields.items():
        if name not in KEYS or not KEYS[name].steers:
            continue
        deaf = [reader for reader in readers if name not in reader.host.fields and reader.matters]
        if name == "disable-model-invocation":
            exposed = [reader for reader in deaf if reader.verdict.model_visible]
            if exposed and boolean(field.node):
                message = (
                    f"{agents_with_verb(exposed, 'ignore')} {code(name)}, "
                    "so the model may still pick this skill. "
                )
                cures = " ".join(reader.host.how_to_hide for reader in exposed)
                yield Finding(field.key_span, Severity.WARNING, message + cures, host_ids(exposed))
        elif deaf and not any(name in reader.host.fields for reader in subject.readers):
            knowing = listed(host.label for host in RESIDENT_HOSTS if name in host.fields)
            message = (
                f"{agents_with_verb(deaf, 'ignore')} {code(name)}, which is for {knowing}. "
                "Remove it, or move the skill."
            )
            yield Finding(field.key_span, Severity.WARNING, message, host_ids(deaf))
