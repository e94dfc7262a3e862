"""The hashes in the locks, as the `skills` package works them out."""

import hashlib
import unicodedata
from collections.abc import Iterator

from skillsight_model.market.files import File, Files, with_windows_lines

# The order of Unicode's root collation, which JavaScript's `localeCompare` follows.
_SIGNS = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
_SPELLED_OUT = str.maketrans({"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "œ": "oe", "æ": "ae"})


def content_hash(files: Files) -> str:
    """`computedHash`, but over every file."""
    total = hashlib.sha256()
    for name in sorted(files, key=_collated):
        total.update(_bytes(name) + b"\0" * files[name].is_link + files[name].data)
    return total.hexdigest()


def computed_hash(files: Files) -> str:
    return content_hash(
        {
            name: file
            for name, file in files.items()
            if not file.is_link and {".git", "node_modules"}.isdisjoint(name.split("/")[:-1])
        }
    )


def hashes_of(files: Files) -> Iterator[str]:
    """Each hash that `skills` may have locked for these files, the likeliest first."""
    yield computed_hash(files)
    yield tree_id(files)
    # For some owners it downloads from its own server, and locks the hash that it is sent.
    yield listed_digest(files).removeprefix("sha256:")
    yield _listed(files, sorted(files, key=_collated))
    # On Windows it hashes what git has checked out, where many repositories exempt scripts.
    yield computed_hash(with_windows_lines(files))
    yield computed_hash(with_windows_lines(files, but=(".sh",)))


def tree_id(files: Files) -> str:
    """git's id for the folder, which the global lock has for a skill from GitHub."""
    rows: dict[bytes, bytes] = {}
    folders: dict[str, dict[str, File]] = {}
    for path, file in files.items():
        name, _, rest = path.partition("/")
        if rest:
            folders.setdefault(name, {})[rest] = file
            continue
        mode = b"100755" if file.executable else b"100644"
        rows[_bytes(name)] = _row(b"120000" if file.is_link else mode, name, _id("blob", file.data))
    for name, inside in folders.items():
        rows[_bytes(f"{name}/")] = _row(b"40000", name, tree_id(inside))
    return _id("tree", b"".join(rows[key] for key in sorted(rows)))


def digest(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def listed_digest(files: Files) -> str:
    """`wellKnownDigest` for an index of version 0.1.0, which has no digests of its own."""
    names = sorted(files, key=lambda name: name.encode("utf-16-be", "replace"))
    return f"sha256:{_listed(files, names)}"


def _listed(files: Files, names: list[str]) -> str:
    rows = (b"%s\0%s\0" % (_bytes(name), files[name].data) for name in names)
    return hashlib.sha256(b"".join(rows)).hexdigest()


def _row(mode: bytes, name: str, object_id: str) -> bytes:
    return b"%s %s\0%s" % (mode, _bytes(name), bytes.fromhex(object_id))


def _id(kind: str, data: bytes) -> str:
    head = f"{kind} {len(data)}\0".encode()
    return hashlib.sha1(head + data, usedforsecurity=False).hexdigest()


def _bytes(name: str) -> bytes:
    return name.encode(errors="replace")


def _collated(name: str) -> tuple[list[tuple[int, int]], list[int], list[bool], str]:
    """Make a key that sorts by letters, then by accents, then with lower case before upper."""
    letters: list[tuple[int, int]] = []
    accents: list[int] = []
    plain = unicodedata.normalize("NFKD", name)
    for char in plain.casefold().translate(_SPELLED_OUT):
        if char == "\u0306" and letters[-1:] == [_weight("и")]:
            letters[-1] = _weight("й")  # A letter of its own, not an accented one.
        elif unicodedata.combining(char):
            accents.append(_ACCENTS.find(char) + 1 or ord(char))
        else:
            letters.append(_weight(char))
            accents.append(0)
    return letters, accents, [char.isupper() for char in plain], name


def _weight(character: str) -> tuple[int, int]:
    if character in _SIGNS:
        return _SIGNS.index(character), 0
    if unicodedata.category(character)[0] in "PS":
        return _SIGNS.index("~"), ord(character)
    is_katakana = "ァ" <= character <= "ヶ"  # Each stands with its hiragana.
    return len(_SIGNS), ord(character) - 0x60 * is_katakana
