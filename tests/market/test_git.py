import threading

import pytest

from skillsight import progress
from skillsight.git import checkout
from skillsight_protocol.errors import SkillsightError


def refusal(url, ref, folder):
    with pytest.raises(SkillsightError) as caught:
        checkout(url, ref, folder)
    return caught.value


def test_any_kind_of_ref_gives_its_files_and_its_commit(world, repository):
    first = repository.commit({"a": "1"})
    repository.git("tag", "--annotate", "v1", "--message", "One")
    repository.git("branch", "old/line")
    last = repository.commit({"a": "2"})
    for index, ref in enumerate([None, "main", "v1", "old/line", first, first[:8]]):
        folder = world.top / f"copy{index}"
        commit = checkout(repository.url, ref, folder).id
        found = commit, {file.name: file.read_text() for file in folder.iterdir()}
        assert found == ((last, {"a": "2"}) if index < 2 else (first, {"a": "1"}))


def test_a_static_server_will_do(world, repository, site):
    commit = repository.commit({"a": "1"})
    repository.git("update-server-info")
    store = repository.folder / ".git"
    for file in filter(lambda path: path.is_file(), store.rglob("*")):
        site.routes[f"/r.git/{file.relative_to(store)}"] = 200, file.read_bytes()
    assert checkout(f"{site.url}/r.git", None, world.top / "copy").id == commit


def test_no_hook_filter_or_command_runs(world, repository):
    repository.commit({"a": "1", ".gitattributes": "* filter=mark\n"})
    mark = world.top / "mark"
    script = world.write("~/hooks/reference-transaction", f"#!/bin/sh\necho >{mark}\n")
    script.chmod(0o755)
    for name in ("post-checkout", "post-index-change"):
        (script.parent / name).symlink_to(script)
    world.write(
        "~/.gitconfig",
        f'[core]\nhooksPath = {script.parent}\n[filter "mark"]\nsmudge = {script}\n'
        "[protocol]\nallow = always\n",
    )
    checkout(repository.url, None, world.top / "copy")
    for url, ref in [
        (f"ext::{script}", None),
        (f"--upload-pack={script}", None),
        (repository.url, f"--upload-pack={script}"),
        (repository.url, "main:other"),
        (repository.url, "missing"),
        (repository.url, "abcdef12"),
    ]:
        assert refusal(url, ref, world.top / "other").code == "fetch-failed"
    assert (world.top / "copy/a").read_text() == "1"
    assert not mark.exists()


@pytest.mark.parametrize("credential", ["", "s3cret@", "me:s3cret@"])
def test_a_server_that_wants_a_password_gets_no_prompt(world, repository, site, credential):
    asker = world.write("~/ask", f"#!/bin/sh\necho >{world.top}/mark\n")
    asker.chmod(0o755)
    world.write("~/.gitconfig", f"[core]\naskPass = {asker}\n")
    site.routes["/r.git/info/refs"] = 401, b""
    error = refusal(site.url.replace("//", f"//{credential}") + "/r.git", None, world.top / "copy")
    assert (error.code, "s3cret" in error.message) == ("fetch-failed", False)
    assert not (world.top / "mark").exists()


def test_a_fetch_that_hangs_can_be_cancelled(world, repository, site):
    stop = threading.Event()
    site.routes["/r.git/info/refs"] = lambda _: (stop.set(), site.released.wait())
    with progress.followed(print, stop):
        assert refusal(f"{site.url}/r.git", None, world.top / "copy").code == "canceled"
