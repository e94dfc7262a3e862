"""Faults of a file and of its place, before any text is looked at."""

from skillsight_model import limits
from skillsight_model.rules import Effect, Fault, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Location
from skillsight_model.text import START, Span
from skillsight_model.wording import code, counted


@rule("unreadable-file")
def unreadable_file(reason: str) -> Fault:
    """The skill's file cannot be read.

    It is a pipe, a device or a folder, or its permissions forbid reading. Skillsight never waits
    on such a file.
    """
    return Fault(START, f"the file cannot be read ({reason})", "make it a regular, readable file")


@rule("not-utf8")
def not_utf8(document: Document) -> Fault:
    """The file is binary, or text in another encoding.

    Codex drops a file with a single byte that is not UTF-8. Claude Code and OpenCode show `�` for
    each such byte, and find no front matter in UTF-16, which Windows PowerShell 5 writes by
    default. There is no fix, since the encoding would have to be guessed.
    """
    at = document.text.find("\0" if document.utf8 else "\ufffd")
    what = "binary or UTF-16" if "\0" in document.text else "not UTF-8"
    return Fault(Span(at, at + 1), f"the file is {what}", "save it as UTF-8 text")


@rule("too-large")
def too_large(what: str, span: Span = START) -> Fault:
    """The file or its front matter is past a limit.

    Claude Code drops a SKILL.md of more than 1,000,000 bytes, and OpenClaw one of more than
    256,000. Skillsight itself reads at most 2 MiB of a file and 64 KiB of front matter, and YAML of
    64 levels and 100,000 nodes after aliases. Past these it does not know what an agent would do,
    and says so.
    """
    return Fault(span, what, "keep SKILL.md small, and move the bulk to files beside it")


def past_file_limit() -> Fault:
    what = (
        f"the file is larger than the {limits.FILE_BYTES // limits.MIB} MiB that Skillsight reads"
    )
    return too_large(what).causing(Effect.UNKNOWN)


@rule("dangling-link")
def dangling_link(target: str) -> Fault:
    """A link to a skill or to a root leads nowhere.

    The target was moved or deleted, or the link was made on another machine. No agent says a word.
    """
    what = f"the link to {code(target)} leads nowhere"
    return Fault(START, what, "point it at the skill, or remove it")


@rule("link-as-text")
def link_as_text(target: str) -> Fault:
    """A link was checked out as a text file that holds its target.

    Git does this where it cannot make links, which is the default on Windows. Turn on Developer
    Mode there first.
    """
    what = f"this is a text file in place of a link to {code(target)}"
    return Fault(START, what, "run `git config core.symlinks true` and check the file out again")


@rule("outside-link")
def outside_link(target: str) -> Fault:
    """A project's file links to a file of another name outside the project.

    A cloned repository could use such a link to put a private key into a message or a prompt, so
    Skillsight does not read it until you trust the project. Agents may well follow it.
    """
    what = f"the file links to {code(target)}, outside the project, so Skillsight does not read it"
    cure = "run `skillsight trust` if you trust the project"
    return Fault(START, what, cure, effect=Effect.UNKNOWN)


@rule("linked-file")
def linked_file() -> Fault:
    """SKILL.md is itself a link.

    Codex and OpenClaw follow a link to a folder, but skip a linked SKILL.md.
    """
    return Fault(START, f"{SKILL_FILE} is itself a link", "link the skill's folder instead")


@rule("file-name")
def file_name(location: Location) -> Fault:
    """The file is not `<folder>/SKILL.md`.

    Only Pi and Kimi Code take a loose Markdown file for a skill. To the others `SKILLS.md` and
    `skill.md` are no skills either. The last can work on a file system that ignores case, and then
    vanishes on Linux.
    """
    what = f"the file is named {code(location.file_name)}"
    if location.path.removesuffix(location.file_name)[:-1].endswith(location.folder_name):
        return Fault(START, what, f"rename it {code(SKILL_FILE)}")
    return Fault(START, what, f"move it to {code(f'{location.folder_name}/{SKILL_FILE}')}")


@rule("wrong-depth")
def wrong_depth(location: Location) -> Fault:
    """The skill lies deeper in its root than an agent looks, or directly in the root.

    Claude Code looks exactly one folder down, so a category folder hides a skill from
    it. Codex looks down six folders and OpenCode has no limit.
    """
    if depth := len(location.parts):
        what = f"the skill lies {counted(depth, 'folder')} below its root"
        return Fault(START, what, "move or link its folder directly into the root")
    return Fault(START, f"{SKILL_FILE} lies directly in the root", "give it a folder of its own")


@rule("astray-in-plugin")
def astray_in_plugin(plugin: str) -> Fault:
    """The skill lies in a plugin, but not where the agent looks for the plugin's skills.

    Claude Code looks one folder below `skills/` and below each folder that the manifest or the
    marketplace names under `skills`. A named folder that has a SKILL.md is one skill. In Codex,
    the folders that the manifest names take the place of `skills/`.
    """
    what = (
        f"it lies in the plugin {code(plugin)}, but is neither among the skills that are read "
        "from `skills/` nor named in its manifest"
    )
    return Fault(START, what, "name its folder under `skills` in the plugin's manifest")


@rule("link-leaves-plugin")
def leaves_plugin(plugin: str) -> Fault:
    """A plugin reaches the skill through a link that leads out of the plugin.

    Claude Code does not follow such a link in an installed plugin. In a marketplace that is a local
    folder, a link may lead anywhere in that marketplace.
    """
    what = f"a link to it leads out of the plugin {code(plugin)}"
    return Fault(START, what, "put a copy into the plugin")


@rule("link-not-followed")
def link_not_followed() -> Fault:
    """The skill is reached through a link that leads further than an agent follows.

    In its workspace and its extra folders, OpenClaw drops a link that leaves the root, unless the
    target is in `skills.load.allowSymlinkTargets`. Kilo drops a project's link that leaves the
    project. Both follow any link in their roots at home. `skillsight link` makes a copy for them.
    """
    what = "it is reached through a link that leads out of the root"
    return Fault(START, what, "put a copy in place of the link")


@rule("empty-body")
def empty_body(document: Document) -> Fault:
    """Nothing follows the front matter.

    Cline drops such a skill. Droid lists it as enabled, and never offers it to its model.
    """
    span = document.front.closing or START
    return Fault(span, "the body is empty", "write the skill's instructions below the fields")


@rule("skipped-folder")
def skipped_folder(name: str) -> Fault:
    """The skill lies in a folder that an agent does not enter.

    Codex skips hidden folders, and so does OpenCode in its own roots. Claude Code keeps the names
    `synced` and `anthropic-skills` for itself. Several agents skip `node_modules`. Hermes also
    skips `venv` and the like, and a skill's `references`, `templates`, `assets` and `scripts`.
    """
    kind = "is hidden" if name.startswith(".") else "has a reserved name"
    return Fault(START, f"the folder {code(name)} {kind}", "rename it")


@rule("crowded-root")
def crowded_root(limit: int, counted_in: str = "folders") -> Fault:
    """The root has more folders than an agent visits.

    Codex stops after 2,000 folders of one root, the root included, and takes them in the order of
    their names. Skillsight counts the folders directly in the root, so it can miss this fault for
    a skill in a category folder. OpenClaw loads the first 200 skills of each root, or as many as
    `skills.limits.maxSkillsLoadedPerSource` says.
    """
    what = f"the skill is not among the first {limit:,} {counted_in} of its root"
    return Fault(START, what, "remove skills, or spread them over several roots")


@rule("rule-failed")
def rule_failed(work: str, error: Exception) -> Fault:
    """A bug in Skillsight kept one rule, or the model of one agent, from judging the file.

    All other findings for the file still hold. The bug is in Skillsight and not in the file, so
    this never fails a check unless you set it to `error`.
    """
    detail = code(f"{type(error).__name__}: {error}", 120)
    what = f"a bug in Skillsight stopped {work} ({detail})"
    return Fault(START, what, "please report it, with this file", effect=Effect.UNKNOWN)


@rule("upload-refused")
def upload_refused(span: Span, what: str, cure: str) -> Fault:
    """claude.ai would refuse the upload of the skill.

    Only `check --host claude-ai` and `pack` report this. It rests on documentation, and no upload
    was tried. The upload takes one folder with one `SKILL.md`, up to 200 files and 30 MB, only the
    fields of the Agent Skills specification, no tag in the description, and no name that has
    `claude` or `anthropic` in it.
    """
    return Fault(span, what, cure)
