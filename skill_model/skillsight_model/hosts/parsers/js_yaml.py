"""Where the YAML parsers of JavaScript part from libyaml.

Claude Code uses Bun's and OpenCode uses js-yaml 3. Both are modelled as libyaml, plus what each
forgives, minus what each refuses. `make conformance` holds the model against the real ones.
"""

import json
import re

from skillsight_model.patterns import lazy_pattern
from skillsight_model.skills.document import Document
from skillsight_model.yaml_tree import CORE_TAG, Node, Scalar, Tree, YamlError

# Characters that libyaml refuses or takes for line breaks pass as these private ones instead.
_STAND_IN = 0xF0000
# Patterns that few files need are compiled when one does.
_STOOD_IN = "[\U000f0000-\U000f2029]"
_BREAKS = "[\x85\u2028\u2029]"
_BREAKS_AND_CONTROLS = "[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]"
_SURROGATE_PAIR = lazy_pattern(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")

_KEY_AFTER_QUOTE = lazy_pattern(r"""(?m)^([\w-]++: ++(?:"[^"\n]*+"|'[^'\n]*+')) *+(?=[^#\n]*:\s)""")
_JS_YAML_TAG = lazy_pattern(
    f"!|{CORE_TAG}(?:str|int|float|bool|null|map|seq|set|omap|pairs|binary|timestamp)"
)
_JS_YAML_TYPED = r"""(?x)~|null|Null|NULL|true|True|TRUE|false|False|FALSE|
    |[-+]?(?:0b[01_]*[01]|0x[0-9a-fA-F_]*[0-9a-fA-F]|0[0-7_]*[0-7]|[1-9][0-9_]*(?::[0-5]?[0-9])+)
    |[-+]?(?:0|[1-9][0-9_]*)(?:\.[0-9_]*)?(?:[eE][-+]?[0-9]+)?(?<!_)
    |\.[0-9_]+(?:[eE][-+]?[0-9]+)?(?<!_)|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)
    |[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+\.[0-9_]*(?<!_)
    |[0-9]{4}-[0-9]{2}-[0-9]{2}
    |[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt]|[ \t]+)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]*)?
     (?:[ \t]*(?:Z|[-+][0-9]{1,2}(?::[0-9]{2})?))?"""
_BUN_NUMBER = lazy_pattern(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_BUN_RADIX = lazy_pattern(r"0x[0-9a-fA-F]{1,13}|0o[0-7]{1,17}")
_BUN_WORDS = {
    **dict.fromkeys(("true", "True", "TRUE"), "true"),
    **dict.fromkeys(("false", "False", "FALSE"), "false"),
    **dict.fromkeys((".inf", ".Inf", ".INF"), "Infinity"),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), "NaN"),
}


def parse_as_js_yaml(document: Document, source: str, offset: int) -> Tree | YamlError:
    parsed = document.yaml(source, offset)
    if isinstance(parsed, YamlError):
        # It skips tabs at the start of a line, and does not count them as indentation.
        flush = re.sub(r"(?m)^( *)\t[ \t]*", r"\1", source)
        # After a closing quote it goes on to look for the next key, even on the same line.
        apart = _KEY_AFTER_QUOTE.sub("\\1\n", flush)
        parsed = document.yaml(_forgive(apart, _BREAKS), offset)
    if isinstance(parsed, Tree):
        for tag, span in parsed.tags:
            if not _JS_YAML_TAG.fullmatch(tag):
                return YamlError(span.start, f"the unknown tag {tag}")
    return parsed


def parse_as_bun(document: Document, source: str, offset: int) -> Tree | YamlError:
    parsed = document.yaml(source, offset)
    if isinstance(parsed, YamlError):
        source = _forgive(source, _BREAKS_AND_CONTROLS)
        parsed = document.yaml(source, offset)
    for scalar in parsed.quoted if isinstance(parsed, Tree) else ():
        start, end = scalar.span.start - offset, scalar.span.end - offset
        if re.search(r"\n[^ \r\n]", source[start:end]):
            return YamlError(scalar.span.start, "a quoted value goes on without indentation")
        if source[end : end + 1] == "#":
            return YamlError(scalar.span.end, "no space before a comment")
    return parsed


def _forgive(source: str, ordinary: str) -> str:
    source = re.sub(ordinary, lambda found: chr(_STAND_IN + ord(found[0])), source)
    return _SURROGATE_PAIR.sub(lambda found: json.loads(f'"{found[0]}"'), source)


def restored(text: str) -> str:
    """A scalar's text with its own characters back in place of the stand-ins."""
    if text.isascii():
        return text
    return re.sub(_STOOD_IN, lambda found: chr(ord(found[0]) - _STAND_IN), text)


def _is_prose(text: str) -> bool:
    """No number, date or keyword starts with a letter and is this long."""
    return len(text) > len("false") and text[0].isalpha()


def is_text(node: Node) -> bool:
    """Whether js-yaml makes a string of it, not a number, boolean, date, null or collection."""
    if not isinstance(node, Scalar):
        return False
    if node.implicit:
        return _is_prose(node.text) or not re.fullmatch(_JS_YAML_TYPED, node.text)
    return node.tag in (None, "!", CORE_TAG + "str")


def bun_string(node: Node | None) -> str | None:
    """What JavaScript's `String` makes of a value from Bun. None for a null or a collection."""
    if not isinstance(node, Scalar) or node.null or not (node.text or node.style):
        return None
    if node.implicit and not _is_prose(node.text):
        if _BUN_RADIX.fullmatch(node.text):
            return str(int(node.text, 0))
        if _BUN_NUMBER.fullmatch(node.text):
            number = float(node.text)
            whole = number.is_integer() and abs(number) < 1e21
            return str(int(number)) if whole else re.sub(r"(?<=e-)0", "", repr(number))
        return _BUN_WORDS.get(node.text) or restored(node.text)
    return restored(node.text)
