"""Ways to damage a sound file."""

import copy
import json
from pathlib import PurePath

import tomlkit

from skillsight_model import limits
from skillsight_model.hosts.parsers.settings_files import parse_settings

_SYNTAXES = {".toml": "TOML", ".yaml": "YAML", ".yml": "YAML", ".json": "JSONC", ".jsonc": "JSONC"}
_SLOT = "a-slot-for-damage"
_VALUES = (
    *("null", "true", "-1", "0", "1.5", "1e999", "9" * 400, "9" * 5000),
    *('""', '"~nobody/x"', '"../.."', '"a\\u0000b"', '"\\ud800"', '"[(*\\\\"', f'"{"x" * 5000}"'),
    *("[]", "[null]", "[[1], {}]", "{}", '{"": {"": []}}', '{"a\\u0000/\\ud800": true}'),
    *("[" * depth + "]" * depth for depth in (400, 100_000)),
    '{"a":' * 900 + "1" + "}" * 900,
)
_KEYS = (None, '""', '"a\\u0000@b\\u0000"', '"\\ud800@\\ud800"', '"~nobody/[(*"')
"""None removes the key."""
_ENDINGS = ("\0", "\ud800")
_BYTES = (b"\0", b"\xff\xfe", b"\xed\xa0\x80", b"\xef\xbb\xbf", b"\r", b'"', b"{", b"\\", b"\x1b")


def parsed(name, text):
    """None if the file has no keys, or does not parse."""
    syntax = _SYNTAXES.get(PurePath(name).suffix)
    try:
        return parse_settings(text, syntax) if syntax else None
    except ValueError:
        return None


def places(value, keys=()):
    """The keys that lead to each value, the whole included."""
    yield keys
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(inner, (*keys, key))


def damaged(name, sound, rng):
    """Pairs of what was done and the bytes that it gave. Only those that are used are made."""
    value = parsed(name, sound.decode(errors="replace"))
    spots = list(places(value)) if value else []
    harms = [(_with_value, name, value, at, new) for at in spots for new in _VALUES]
    harms += [(_with_ending, name, value, at, new) for at in spots for new in _ENDINGS]
    harms += [(_with_key, name, value, at, new) for at in spots[1:] for new in _KEYS]
    for _ in range(1 if value else 20):
        harms += [(_cut, sound, rng.randrange(len(sound))) for _ in range(4)]
        harms += [(_overwritten, sound, rng.randrange(len(sound)), new) for new in _BYTES]
    rng.shuffle(harms)
    yield "padded past the limit", sound + b" " * limits.FILE_BYTES
    for harm, *arguments in harms:
        yield harm(*arguments)


def _with_value(name, value, keys, new):
    holder = [copy.deepcopy(value)]
    parent, key = _parent(holder, keys)
    parent[key] = _SLOT
    return f"{keys} = {new[:30]}", _written(name, holder[0], new)


def _with_ending(name, value, keys, ending):
    """A path keeps the start that gets it past the first checks."""
    parent, key = _parent([value], keys)
    return _with_value(name, value, keys, json.dumps(f"{parent[key]}{ending}"))


def _with_key(name, value, keys, new):
    holder = [copy.deepcopy(value)]
    parent, key = _parent(holder, keys)
    held = parent.pop(key)
    if new is not None and isinstance(parent, dict):
        parent[_SLOT] = held
    return f"{keys} renamed {new!s:.30}", _written(name, holder[0], new or "")


def _parent(holder, keys):
    *above, last = (0, *keys)
    for key in above:
        holder = holder[key]
    return holder, last


def _written(name, value, new):
    is_toml = name.endswith(".toml") and isinstance(value, dict)
    text = tomlkit.dumps(value) if is_toml else json.dumps(value)
    return text.replace(f'"{_SLOT}"', new).replace(_SLOT, new).encode()


def _cut(sound, end):
    return f"cut at {end}", sound[:end]


def _overwritten(sound, start, new):
    return f"{new} at {start}", sound[:start] + new + sound[start + len(new) :]
