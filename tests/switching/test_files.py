"""A settings file gets its new values, and keeps every other byte."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsight_model.hosts.levers import FRONT_MATTER, append, discard, drop, is_one_of, put
from skillsight_model.hosts.parsers.settings_files import parse_settings
from skillsight_model.switching.files.rewriting import rewritten

KEYS, RULES, RULE = ("skills", "off"), ("skills", "config"), {"name": "x", "enabled": False}
ADD, REMOVE = append(KEYS, "x"), discard(KEYS, is_one_of("x"))
ADD_RULE, REMOVE_RULE = append(RULES, RULE), discard(RULES, RULE.__eq__)
WRITTEN_RULE = '[[skills.config]]\nname = "x"\nenabled = false\n'
CHANGES = {
    "TOML": (ADD_RULE, REMOVE_RULE),
    FRONT_MATTER: (put(["disabled"], True), drop(["disabled"])),
}


def without_marks(text, keep):
    """`«` and `»` enclose what is added."""
    parts = text.replace("»", "«").split("«")
    return "".join(parts if keep else parts[::2])


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("syntax", "marked"),
    [
        ("JSON", '{«\n  "skills": {\n    "off": [\n      "x"\n    ]\n  }\n»}\n'),
        ("JSON", '{"a": 1«, "skills": {"off": ["x"]}»}\n'),
        ("JSON", '{ "skills": { "off": [ "a"«, "x"» ] } }\n'),
        ("JSON", '{\n\t"skills": {\n\t\t"é": 1.50«,\n\t\t"off": [\n\t\t\t"x"\n\t\t]»\n\t}\n}'),
        ("JSON", '{\n    "skills": {"off": [\n        "a"«,\n        "x"»\n    ]}\n}\n\n'),
        ("JSON", '{"skills": 1, "sk\\u0069lls": {"off": ["a//b"«, "x"»]}}\n'),
        ("JSONC", '// top\n{"skills": {"off": [\n  "a"«,» // why\n  /* "b" */«\n  "x"»\n]}}\n'),
        ("JSONC", "{\n  skills: {\n    off: [\n      'a]',«\n      \"x\",»\n    ],\n  },\n}\n"),
        ("YAML", "# mine\nmodel: a  # b\n«skills:\n  off:\n    - x\n»".replace("off", '"off"')),
        ("YAML", 'skills:\n    "off":\n    - a  # why\n«    - x\n»\n# next\nmodel: a\n'),
        ("YAML", 'skills:\n  "off": [a«, "x"»]  # why\n'),
        ("YAML", 'note: |\n  text\n«skills:\n  "off":\n    - x\n»'),
        ("TOML", f'# mine\nmodel = "a"\n«\n{WRITTEN_RULE}»'),
        (
            "TOML",
            f'{WRITTEN_RULE.replace("x", "y")}\n# next\n[mcp]\na = """\n[b]"""\n«\n{WRITTEN_RULE}»',
        ),
        ("TOML", '[skills]\nconfig = [{name = "y"}«, {name = "x", enabled = false}»]  # why\n'),
        (FRONT_MATTER, "---\nname: a\ndescription: Use when: x\n«disabled: true\n»---\nBody\n"),
        (FRONT_MATTER, "«---\ndisabled: true\n---\n»Body\n"),
    ],
)
def test_only_the_switch_comes_and_goes(syntax, marked, saved):
    before, after = (saved(without_marks(marked, keep)) for keep in (False, True))
    add, remove = CHANGES.get(syntax, (ADD, REMOVE))
    assert rewritten(before, syntax, add) == after
    assert rewritten(after, syntax, add) == after
    assert rewritten(after, syntax, remove) == before


@pytest.mark.parametrize(
    ("syntax", "marked"),
    [
        ("JSON", '{\r\n  "skills": {"off": [\n    "a"«,\n    "x"»\n  ]}\r\n}'),
        ("JSON", '{\r  "a": 1«,\r  "skills": {\r    "off": [\r      "x"\r    ]\r  }»\r}'),
        ("YAML", 'skills:\r\n  "off":\n  - a«\n  - x»\n'),
        ("YAML", 'skills:\n  "off":\n  - a«\n  - x»'),
        ("TOML", f"a = 1«\n\n{WRITTEN_RULE.strip()}»"),
    ],
)
def test_odd_line_ends_stay(syntax, marked):
    before, after = (without_marks(marked, keep) for keep in (False, True))
    add, remove = CHANGES.get(syntax, (ADD, REMOVE))
    assert (rewritten(before, syntax, add), rewritten(after, syntax, remove)) == (after, before)


@pytest.mark.parametrize(
    ("syntax", "before", "after"),
    [
        ("JSON", '{"skills": {"off": ["x", "a", "x"]}}', '{"skills": {"off": ["a"]}}'),
        (
            "JSONC",
            '{\n  "skills": {\n    // noisy\n    "off": ["x"]\n  },\n  "a": 1\n}',
            '{\n    // noisy\n  "a": 1\n}',
        ),
        (
            "YAML",
            'skills:\n  "off":\n  - x\n  # mine\n  - a\n',
            'skills:\n  "off":\n  # mine\n  - a\n',
        ),
        ("TOML", f"a = 1\n\n{WRITTEN_RULE}\n# next\n[b]\n", "a = 1\n\n# next\n[b]\n"),
    ],
)
def test_comments_outlive_a_switch(syntax, before, after):
    assert rewritten(before, syntax, CHANGES.get(syntax, (ADD, REMOVE))[1]) == after


@pytest.mark.parametrize(
    ("syntax", "text", "cause"),
    [
        ("JSON", '{"a": 1,}', "not valid JSON"),
        ("JSON", "[]", "no table of settings"),
        ("JSON", '{"skills": true}', "`skills` holds no table"),
        ("JSON", '{"skills": {"off": 3}}', "`off` holds no list"),
        ("JSON", '{"a": ' + "[" * 70 + "]" * 70 + "}", "more than 64 levels"),
        ("JSON", '{"a": ' + "[" * 5000 + "]" * 5000 + "}", "more than 64 levels"),
        ("YAML", "shared: &list [a]\nskills: {'off': *list}\n", "cannot edit safely"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_edited_is_refused_with_the_cause(syntax, text, cause):
    with pytest.raises(ValueError, match=cause):
        rewritten(text, syntax, ADD)


WORDS = st.text('ax"\\/*#,:[]{} é\n', max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
TABLES = st.dictionaries(st.sampled_from("abc"), VALUES)


@settings(max_examples=150)
@given(TABLES, TABLES, st.sampled_from([None, 0, 2, "\t"]))
def test_any_json_can_become_any_other(old, new, indent):
    def replace(values):
        values.clear()
        values.update(new)

    text = rewritten(f"// mine\n{json.dumps(old, indent=indent)}", "JSONC", replace)
    assert text.startswith("// mine\n")
    assert repr(parse_settings(text, "JSONC")) == repr(new)


@settings(max_examples=200)
@given(
    st.sampled_from(["JSONC", "YAML", "TOML", FRONT_MATTER]),
    st.lists(st.sampled_from([*"{}[],:=#'\"\n\r &*!|?x", "skills", "config", "- ", "---\n", "//"])),
)
def test_any_text_is_edited_or_refused(syntax, pieces):
    add, _ = CHANGES.get(syntax, (ADD, REMOVE))
    try:
        text = rewritten("".join(pieces), syntax, add)
    except ValueError:
        return
    assert rewritten(text, syntax, add) == text != "".join(pieces)
