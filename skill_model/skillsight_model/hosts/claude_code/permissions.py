"""Which inline commands Claude Code refuses to run. It asks nobody, and gives up the call.

Its real check is long and closed. This one finds the refusals that were seen, and lets the rest by.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import takewhile

from skillsight_model.hosts.claude_code.allowed_tools import allowed_tools, allowing, patterns_for
from skillsight_model.hosts.host import CommandRules
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.shell import Command, commands
from skillsight_model.text import Span
from skillsight_model.wording import code, listed

_READS_FILES = "cat cut diff find grep head jq ls rg sed sort stat tail wc"
_HARMLESS = f"""
    {_READS_FILES} [ [[ arch base64 basename cal cd cmp column comm date df dirname du echo egrep
    expand expr false fd fdfind fgrep file fmt fold free groups help hexdump history hostname id
    ifconfig ip locale lsof man md5sum netstat nl nproc numfmt od paste pgrep pr printf ps pwd
    readlink realpath rev seq sha1sum sha256sum sleep ss strings tac test tput tr tree true tsort
    type uname unexpand uptime which whoami
"""
_HARMLESS_GIT = """
    blame branch cat-file describe diff for-each-ref grep log ls-files ls-remote merge-base reflog
    rev-list rev-parse shortlog show status tag
"""
_NEEDS_NO_RULE = re.compile(
    rf"(?s)(?:{'|'.join(map(re.escape, _HARMLESS.split()))}"
    rf"|git (?:{'|'.join(_HARMLESS_GIT.split())}|config --get|stash (?:list|show)|worktree list)"
    r"|docker (?:ps|images|logs|inspect))(?: .*)?"
    r"|git remote(?: -v| --verbose)?|node (?:-v|--version)|python3? --version|claude (?:-h|--help)"
    r"|(?:timeout |nice |stdbuf |-).*"  # A wrapper with options, whose program is hard to tell.
)
_WRAPPERS = re.compile(r"(?:(?:timeout [\d.]+[smh]?|nice -n \d+|nohup|time|command|xargs) )*+")
# A name in lower case may be one of the skill's arguments. The shell's own pass in some places.
_UNKNOWN_VARIABLE = re.compile(
    r"\$(?!\{?(?:CLAUDE_|ARGUMENTS|BASH|(?:HOME|PWD|OLDPWD|USER|LOGNAME|SHELL|PATH|HOSTNAME|E?UID"
    r"|TMPDIR|RANDOM|SECONDS)\b))\{?[A-Z]\w*\}?"
)
_OWN_VARIABLE = re.compile(r"\$\{CLAUDE_\w+\}")
_PLACEHOLDER = re.compile(r"<[\w -]+>")
_SUBCOMMAND = re.compile(r"[a-z][\w-]*|--version")
_MOST_COMPARISONS = 5000
_UNLESS = ", so the command is refused unless the user's settings allow it"
_ELSEWHERE = "leave it to the model, or move it into a script that `allowed-tools` names"


def refusal(document: Document, span: Span, rules: CommandRules, is_outside: bool) -> Fault | None:
    """`is_outside` says that the skill's folder is not in the project where it is called."""
    line = span.of(document.text).strip()
    in_quotes = re.findall(r'"[^"$]*\$\(([^()]*)\)', line)
    parts = [part for each in (line, *in_quotes) for part in commands(each)]
    for rule in rules.stopped:
        if any(_is_covered(part, patterns_for("Bash", [rule])) for part in parts):
            what = f"the rule {code(rule)} in the settings stops this command"
            return Fault(span, what, "change that rule, or leave the command to the model")
    granted = [*allowed_tools(document), *rules.allowed]
    patterns = patterns_for("Bash", granted)
    if "*" in patterns or len(parts) * len(patterns) > _MOST_COMPARISONS:
        return None
    if _PLACEHOLDER.fullmatch(line):
        what = f"{code(line)} is taken for a command, and refused"
        return Fault(span, what, "put a space between `!` and the backtick")
    if beyond := next(_beyond_patterns(line, parts, granted), None):
        return Fault(span, f"no `Bash(…)` pattern can cover {beyond}{_UNLESS}", _ELSEWHERE)
    needs = {} if rules.has_more_folders else dict(_reads(parts, granted, is_outside))
    if line not in patterns and not _names_folder_otherwise(line, patterns):
        needs |= {
            f"Bash({_pattern_of(part)})": code(_spellings(part)[0], 60)
            for part in parts
            if not (_NEEDS_NO_RULE.fullmatch(_unwrapped(part)) or _is_covered(part, patterns))
        }
    if not needs:
        return None
    what = f"`allowed-tools` does not cover {next(iter(needs.values()))}{_UNLESS}"
    cure = f"add {listed(code(rule, 200) for rule in needs)} to `allowed-tools`"
    return Fault(span, what, cure, allowing(document, list(needs)))


def _spellings(part: Command) -> list[str]:
    """As it is written, with its program out of quotes, and with the variables that it sets."""
    program, *arguments = (word.written for word in part.words)
    assignments = (word.written for word in part.assignments)
    return [
        " ".join([program, *arguments]),
        " ".join([part.words[0].text, *arguments]),
        " ".join([*assignments, program, *arguments]),
    ]


def _unwrapped(part: Command) -> str:
    return _WRAPPERS.sub("", _spellings(part)[1], count=1)


def _is_covered(part: Command, patterns: list[str]) -> bool:
    lines = (*_spellings(part), _unwrapped(part))
    return any(_matches(line, pattern) for line in lines for pattern in patterns)


def _matches(line: str, pattern: str) -> bool:
    if pattern.endswith(":*"):  # The older form, in which no other `*` is a wildcard.
        return f"{line} ".startswith(f"{pattern[:-2]} ")
    if pattern.endswith(" *") and pattern.count("*") == 1 and line == pattern[:-2]:
        return True
    return fnmatchcase(line, re.sub(r"[\[?]", r"[\g<0>]", pattern))


def _names_folder_otherwise(line: str, patterns: list[str]) -> bool:
    """Whether a pattern may reach the command's script through another variable."""
    used = set(_OWN_VARIABLE.findall(line))
    return bool(used) and not used.issuperset(_OWN_VARIABLE.findall(" ".join(patterns)))


def _beyond_patterns(line: str, parts: list[Command], granted: list[str]) -> Iterator[str]:
    """What Claude Code cannot check, and so takes only with a rule for exactly this line."""
    may_write = any(pattern != "*" for pattern in patterns_for("Edit|Write", granted))
    if not may_write and any(word.text != "/dev/null" for part in parts for word in part.outputs):
        yield "a `>` into a file"  # Not even with such a rule.
    sets_variables = re.search(r"(?:^|[\s;])\w+=", line)
    for part in () if line in patterns_for("Bash", granted) else parts:
        if part.words[0].text in ("for", "case"):
            yield code(part.words[0].text)
        if part.after == "(" or part.words[0].text == "{":
            yield "a group of commands in parentheses or braces"
        is_whole_word = any(re.fullmatch(r'"\$\([^()]*\)"', word.written) for word in part.words)
        if is_whole_word or (part.after == "$(" and not sets_variables):
            yield "a `$(…)` that is not inside longer quoted text"
        for word in () if sets_variables else part.words:
            expanded = re.sub(r"'[^']*'|\\.", "", word.written)
            yield from (
                f"the variable {code(name)}" for name in _UNKNOWN_VARIABLE.findall(expanded)
            )


def _reads(parts: list[Command], granted: list[str], is_outside: bool) -> Iterator[tuple[str, str]]:
    """The `Read` rule that each file outside the project needs, and words for that file."""
    if any(pattern.startswith(("//", "/$", "~")) for pattern in patterns_for("Read", granted)):
        return
    readers = (part for part in parts if part.words[0].text in _READS_FILES.split())
    for path in (word.text for part in readers for word in part.words[1:]):
        what, start = f"reading {code(path, 60)}, outside the project", path.partition("/")[0]
        if path.startswith("~/"):
            yield f"Read({path})", what
        elif is_outside and start in ("${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}"):
            yield f"Read(/{start}/**)", what  # In a rule, one `/` would start at the project.


def _pattern_of(part: Command) -> str:
    """The program with its script or subcommands, so that `gh secret list` allows no `delete`."""
    program, *words = _unwrapped(part).split(" ")
    if "/" in program:
        return f"{program} *"
    is_script = words and re.fullmatch(r"""["$.\w][^\s(),/]*/[^\s(),]+""", words[0])
    kept = words[:1] if is_script else takewhile(_SUBCOMMAND.fullmatch, words[:2])
    return " ".join([program, *kept, "*"])
