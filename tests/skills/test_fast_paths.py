"""Each short cut gives what the long way would, and each quick command stays light."""

import subprocess
import sys
from collections import Counter

from hypothesis import example, given, settings
from hypothesis import strategies as st

from skillsight_model.skills.document import Document
from skillsight_model.skills.front_matter import is_surely_named, meant_text
from skillsight_model.yaml_events import parse_with_libyaml
from skillsight_model.yaml_tree import Mapping, parse_plain

WORDS = ["a", "b c", "é", "😀", "1", "null", *"\"'\\:#-[]{},&*!|>%@`?\t\r \x85\u2028\ufeff\xa0"]
VALUES = st.lists(st.sampled_from(WORDS), max_size=3).map("".join)
LINES = st.tuples(
    st.sampled_from(["name", "b", "c-d", "e", "  name", "  f", " g", '"n\\x61me"']),
    st.sampled_from([": a{}", ": a{}", ': "{}"', ": {}", ":"]),
    VALUES,
).map(lambda parts: f"{parts[0]}{parts[1].format(parts[2])}\n")
BLOCKS = st.lists(LINES, min_size=1, max_size=4).map("".join)

KEYS = st.sampled_from(["name", "b", "c-d", "e_1", "true", "null", "Né"])
FIRST_WORDS = st.sampled_from(["a", "b c", "é", "1", "null", "0x1F", "_"])
SIGNS = ["a", "é", "😀", *"'-[]{},&*!|>%@`?"]
BARE_TAILS = st.sampled_from([*SIGNS, '"', "\\", " -", " ?", " &a", "  b"])
QUOTED_PARTS = st.sampled_from([*SIGNS, " ", ": ", " #"])
SCALARS = st.one_of(
    st.builds("{}{}".format, FIRST_WORDS, st.lists(BARE_TAILS, max_size=3).map("".join)),
    st.lists(QUOTED_PARTS, max_size=3).map("".join).map('"{}"'.format),
)
FIELDS = st.dictionaries(
    KEYS, SCALARS | st.dictionaries(KEYS, SCALARS, min_size=1, max_size=3), min_size=1, max_size=3
)


@st.composite
def nearly_plain_blocks(draw):
    """Write fields two deep at most. Often, put an awkward word or line among them."""
    text = ""
    for key, value in draw(FIELDS).items():
        if isinstance(value, dict):
            text += f"{key}:\n" + "".join(f"  {name}: {inner}\n" for name, inner in value.items())
        else:
            text += f"{key}: {value}\n"
    if draw(st.booleans()):
        return text
    if draw(st.booleans()):
        at, intruder = draw(st.integers(0, len(text))), draw(st.sampled_from(WORDS))
    else:
        at, intruder = text.rfind("\n", 0, draw(st.integers(0, len(text)))) + 1, draw(LINES)
    return text[:at] + intruder + text[at:]


def shape(node):
    if isinstance(node, Mapping):
        return node.span, [(shape(key), shape(value)) for key, value in node.pairs], [*node.values]
    return node.span, node.text, node.style, node.tag


def test_plain_front_matter_is_read_as_libyaml_reads_it():
    inputs = Counter()

    @settings(max_examples=1000)
    @given(nearly_plain_blocks())
    @example('name: a\nb:\n  f: "é 😀"\n  name: 1\ne: b, [c] & d\n')
    def compare(text):
        inputs["all"] += 1
        if plain := parse_plain(text, 4):
            full = parse_with_libyaml(text, 4)
            assert shape(plain.root) == shape(full.root)
            assert [*map(shape, plain.quoted)] == [*map(shape, full.quoted)]
            assert full.repeated_keys == full.tags == []
            inputs["compared"] += 1
            inputs["nested"] += any(isinstance(value, Mapping) for _, value in plain.root.pairs)

    compare()
    # Only an input that the short cut takes is compared, and only the others try its guard.
    assert 0.6 < inputs["compared"] / inputs["all"] < 0.9
    assert inputs["nested"] / inputs["all"] > 0.3


@settings(max_examples=500)
@given(BLOCKS)
def test_a_name_that_is_not_parsed_is_the_one_that_parsing_finds(rest):
    text = f"---\nname: demo\n{rest}---\n"
    if is_surely_named(text, "demo"):
        assert meant_text(text, Document(text).front.fields.get("name")) in ("demo", None)


def test_check_imports_no_heavy_library(world):
    world.skill(".claude/skills/demo")
    command = [sys.executable, "-X", "importtime", "-m", "skillsight", "check"]
    log = subprocess.run(command, env=world.env, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "skillsight_model.checks" in imported
    assert not imported & {
        "attrs",
        "asyncio",
        "httpx",
        "lark",
        "lsprotocol",
        "rich",
        "sqlite3",
        "tomllib",
        "yaml",
    }
