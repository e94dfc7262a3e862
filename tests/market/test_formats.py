"""Spellings of sources, and the hashes in the locks."""

from pathlib import PurePosixPath

import pytest

from skillsight.market.folders import read_source
from skillsight_model.machine import Machine
from skillsight_model.market.files import File
from skillsight_model.market.hashes import computed_hash, tree_id
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source, parse_source

HUB = Source("github", "https://github.com/o/r.git")
SITE = Source("well-known", "https://example.com/docs")


def parse(text, **env):
    return parse_source(text, Machine("linux", PurePosixPath("/h"), env), PurePosixPath("/h/p"))


@pytest.mark.parametrize(
    ("text", "source"),
    {
        ".": Source("local", "/h/p"),
        "../a b#c": Source("local", "/h/a b#c"),
        "~/x": Source("local", "/h/x"),
        "o/r": HUB,
        " github:o/r.git ": HUB,
        "o/r/sub/path/": HUB._replace(path="sub/path"),
        "o/r@v2": HUB._replace(skill="v2"),
        "o/r#fix%2Fone@pdf": HUB._replace(ref="fix/one", skill="pdf"),
        "https://github.com/o/r/": HUB,
        "https://github.com/o/r.git#v1": HUB._replace(ref="v1"),
        "https://github.com/o/r/tree/v1/a%20b/c": HUB._replace(ref="v1", path="a b/c"),
        "https://github.com/o/r/blob/v1/a/SKILL.md?plain=1": HUB._replace(ref="v1", path="a"),
        "gitlab:g/sub/r": Source("gitlab", "https://gitlab.com/g/sub/r.git"),
        "https://host/g/r/-/tree/v1/a": Source("gitlab", "https://host/g/r.git", "v1", "a"),
        "https://host/o/p/_git/r?path=/a&version=GTv1": Source(
            "git", "https://host/o/p/_git/r", "v1", "a"
        ),
        "git@host:o/r.git#v1": Source("git", "git@host:o/r.git", "v1"),
        "https://host/r.git": Source("git", "https://host/r.git"),
        "https://example.com/docs/": SITE,
        "https://example.com/docs#@pdf": SITE._replace(skill="pdf"),
        "https://example.com/docs/.well-known/skills/index.json": SITE,
        "https://example.com/docs/.well-known/agent-skills/pdf": SITE._replace(skill="pdf"),
    }.items(),
)
def test_spellings(text, source):
    assert parse(text) == source


def test_the_enterprise_host_takes_the_shorthand():
    assert parse("o/r", GH_HOST="git.example.com") == Source(
        "git", "https://git.example.com/o/r.git"
    )


@pytest.mark.parametrize("text", ["", "pdf", "o/r/../../x", "https://", "http://[", "https://a#v1"])
def test_what_is_no_source(text):
    with pytest.raises(RefusedError):
        parse(text)


def test_the_hash_takes_files_in_the_order_of_javascript():
    files = {
        "SKILL.md": File(b"---\nname: alpha\ndescription: Demo.\n---\nBody.\n"),
        "references/a.md": File(b"A\n"),
        "node_modules/x": File(b"left out"),
    }
    assert computed_hash(files).startswith(
        "11a05ab4f625b7485fad365d54b36e5816a56126b9d6b64f2a96e6c"
    )


def test_the_tree_id_is_that_of_git(repository):
    repository.commit({"s/a.b": "1", "s/a/b": "2", "s/a0": "3", "s/é": "4"})
    folder = repository.folder / "s"
    (folder / "a0").chmod(0o755)
    (folder / "link").symlink_to("a0")
    repository.commit({})
    _, original = read_source(folder, folder, frozenset())
    assert tree_id(original) == repository.git("rev-parse", "HEAD:s")
