"""Holding the published set against a real installation of the same repository."""

import hashlib
import json
import re
import tempfile
from bisect import bisect
from contextlib import contextmanager
from pathlib import Path

from tests.conformance.answers import CACHE
from tests.conformance.oracle import PINNED, installed_version
from tests.conformance.oracle.installing import SKILLS_PACKAGE, install
from tests.support.world import World

_NUMBER = re.compile(r"No\. \d+\.")
_CATALOG = ".claude-plugin/marketplace.json"
_MANIFEST_RULES = ("rejected-manifest", "dead-entry", "install-clash")


@contextmanager
def built(case):
    with tempfile.TemporaryDirectory(prefix="publisher-") as top:
        world = World(Path(top).resolve())
        for name, text in case["files"].items():
            world.write(name, text)
        for name, target in case["symlinks"].items():
            world.link(name, target)
        yield world


def version_of(installer, installation=PINNED):
    if installer == "skills":
        return json.loads((SKILLS_PACKAGE.parents[1] / "package.json").read_bytes())["version"]
    return installed_version(installer, installation)


def observed(case, installer, installation=PINNED, afresh=False):
    """What arrives, as pairs of a name and the skill's number, and what the validator refuses."""
    digest = hashlib.sha256(json.dumps(case, sort_keys=True).encode()).hexdigest()[:32]
    path = CACHE / f"install-{installer}-{version_of(installer, installation)}" / f"{digest}.json"
    if afresh or not path.exists():
        with built(case) as world:
            answer = install(installer, world.project, case["plugins"], installation)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(answer), "utf-8")
    answer = json.loads(path.read_text("utf-8"))
    skills = (_pair(installer, skill["name"], skill["description"]) for skill in answer["skills"])
    verdict = {"skills": sorted(skills)}
    if report := answer.get("validated"):
        verdict["invalid"] = [error["path"] for error in report["manifest"]["errors"]]
    return verdict


def _pair(installer, name, description):
    """Copilot puts the plugin before a name only while another plugin has that name too."""
    number = _NUMBER.search(description or "")
    return [
        name.rpartition(":")[2] if installer == "copilot" else name,
        number[0] if number else "",
    ]


def surprises(case, installer, verdict):
    """Each difference between Skillsight and the real installer, in words."""
    with built(case) as world:
        published = world.json("list")["published"]
        findings = world.findings()
    ours = {
        (*_pair(installer, delivery["name"], skill["description"]), delivery["state"])
        for skill in published
        for delivery in skill["deliveries"]
        if delivery["way"] == installer and delivery["name"]
    }
    certain = {(name, number) for name, number, state in ours if state == "active"}
    possible = {(name, number) for name, number, state in ours if state == "contested"}
    theirs = {(name, number) for name, number in verdict["skills"]}
    yield from (f"{pair} does not arrive" for pair in sorted(certain - theirs))
    yield from (f"{pair} arrives" for pair in sorted(theirs - certain - possible))
    yield from (found["message"] for found in findings if found["code"] == "rule-failed")
    if "invalid" in verdict:
        yield from _against_validator(case, verdict["invalid"], findings)


def _against_validator(case, invalid, findings):
    """Each entry that it refuses has a finding, and we reject no marketplace that it accepts."""
    text = case["files"][_CATALOG]
    ours = [found for found in findings if found["code"] in _MANIFEST_RULES]
    in_catalog = [found for found in ours if found["path"].endswith(_CATALOG)]
    if not invalid and any(found["code"] == "rejected-manifest" for found in in_catalog):
        yield "the validator accepts the marketplace"
    starts = [number for number, line in enumerate(text.splitlines(), 1) if line == "  {"]
    for path in invalid:
        reported = in_catalog
        # Of two entries with one name it refuses both, and we report the one that is lost.
        if path.endswith(".name") and any(found["code"] == "install-clash" for found in in_catalog):
            continue
        if index := re.match(r"plugins[.\[](\d+)", path):
            reported = [found for found in ours if found["path"].endswith("/plugin.json")]
            reported *= "plugin.json" in path
            reported += (
                found for found in in_catalog if bisect(starts, found["line"]) == int(index[1]) + 1
            )
        if not reported:
            yield f"only the validator objects, to {path}"
