"""Which inline commands Claude Code refuses to run. It asks nobody, and gives up the call.

Its real check is long and closed. This one finds the refusals that were seen, and lets the rest by.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from skillsight_model.hosts.host import CommandRules
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.shell import Command, commands
from skillsight_model.text import Edit, Fix, Span, line_at, newline_of
from skillsight_model.wording import code, listed
from skillsight_model.yaml_tree import Scalar, quote, scalar_text
from skillsight_model.yaml_tree import Sequence as ListNode

_READS_FILES = "cat cut diff find grep head jq ls rg sed sort stat tail tree wc"
_HARMLESS = f"""
    {_READS_FILES} [ [[ arch base64 basename cal cd cmp column comm date df dirname du echo egrep
    expand expr false fd fdfind fgrep file fmt fold free groups help hexdump history hostname id
    ifconfig ip locale lsof man md5sum netstat nl nproc numfmt od paste pgrep pr printf ps pwd
    readlink realpath rev seq sha1sum sha256sum sleep ss strings tac test tput tr true tsort type
    uname unexpand uniq uptime which whoami
"""
_HARMLESS_GIT = """
    blame branch cat-file describe diff for-each-ref grep log ls-files ls-remote merge-base reflog
    rev-list rev-parse shortlog show status tag
"""
_HARMLESS_FORMS = re.compile(
    rf"(?:{'|'.join(map(re.escape, _HARMLESS.split()))}"
    rf"|git (?:{'|'.join(_HARMLESS_GIT.split())}|config --get|stash (?:list|show)|worktree list)"
    r"|docker (?:ps|images|logs|inspect))(?: .*)?"
    r"|git remote(?: -v| --verbose)?|node (?:-v|--version)|python3? --version|claude (?:-h|--help)",
    re.DOTALL,
)
_WRAPPERS = re.compile(r"(?:(?:timeout [\d.]+[smh]?|nice(?: -n \d+)?|nohup|time|command|xargs) )*+")
_UNSURE_WRAPPER = re.compile(r"(?:timeout|nice|xargs|stdbuf) .*|-.*", re.DOTALL)
_TOOL = re.compile(r"(?<![^\s,])Bash(?:\((.*?)\))?(?![^\s,])", re.DOTALL)
# A name in lower case may be one of the skill's arguments.
_SHELL_VARIABLE = re.compile(r"\$(?!\{?(?:CLAUDE_|ARGUMENTS|HOME\b))\{?[A-Z]\w*\}?")
_OWN_FOLDER = ("${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}")
_UNLESS = ", so the command is refused unless the user's settings allow it"
_LONGEST_RULE = 2000


def refusal(document: Document, span: Span, rules: CommandRules, is_outside: bool) -> Fault | None:
    """`is_outside` says that the skill's folder is not in the project where it is called."""
    line = span.of(document.text).strip()
    in_quotes = re.findall(r'"[^"$]*\$\(([^()]*)\)', line)
    parts = [part for each in (line, *in_quotes) for part in commands(each)]
    allowed = _patterns([*_allowed_tools(document), *rules.allowed])
    for rule in rules.stopped:
        if any(_is_covered(part, _patterns([rule])) for part in parts):
            what = f"the rule {code(rule)} in its settings stops this command"
            return Fault(span, what, "change that rule, or have the model run the command")
    if "*" in allowed or line in allowed:
        return None
    outside = ("~/", *(_OWN_FOLDER if is_outside else ()))
    if beyond := _beyond_patterns(line, parts, () if rules.has_more_folders else outside):
        cure = "leave it to the model, or move it into a script that `allowed-tools` names"
        return Fault(span, f"no pattern in `allowed-tools` can cover {beyond}{_UNLESS}", cure)
    uncovered = [
        part for part in parts if not _is_harmless(part) and not _is_covered(part, allowed)
    ]
    if not uncovered or any(
        "${CLAUDE_" in pattern for pattern in _by_other_variable(line, allowed)
    ):
        return None
    needed = list(dict.fromkeys(f"Bash({_pattern_for(part)})" for part in uncovered))
    what = f"`allowed-tools` does not cover {code(_spellings(uncovered[0])[0], 60)}{_UNLESS}"
    cure = f"add {listed(code(rule, 200) for rule in needed)} to it"
    return Fault(span, what, cure, _allowing(document, needed))


def _allowed_tools(document: Document) -> list[str]:
    if not (field := document.front.fields.get("allowed-tools")):
        return []
    if field.node is None:  # Claude Code puts such a value in quotes.
        return [
            re.sub(
                r"""^\[|\]$|(?<![^\s,\[])["']|["'](?![^\s,\]])""", "", field.span.of(document.text)
            )
        ]
    items = field.node.items if isinstance(field.node, ListNode) else [field.node]
    return [scalar_text(item) or "" for item in items]


def _patterns(rules: Sequence[str]) -> list[str]:
    """What stands in the parentheses of each `Bash` rule. `*` allows everything."""
    found = (tool for rule in rules for tool in _TOOL.findall(rule[:_LONGEST_RULE]))
    return [
        re.sub(r"\*+", "*", re.sub(r"[ \t]+", " ", pattern).strip()) or "*" for pattern in found
    ]


def _spellings(part: Command) -> list[str]:
    """As written, with its program out of quotes, and without what only wraps the program."""
    arguments = [word.written for word in part.words[1:]]
    lines = [
        " ".join([program, *arguments]) for program in (part.words[0].written, part.words[0].text)
    ]
    unwrapped = (_WRAPPERS.sub("", line, count=1) for line in lines)
    assigned = " ".join(word.written for word in (*part.assignments, *part.words))
    return [*lines, *unwrapped, assigned]


def _is_harmless(part: Command) -> bool:
    unwrapped = _spellings(part)[3]
    return bool(_HARMLESS_FORMS.fullmatch(unwrapped) or _UNSURE_WRAPPER.fullmatch(unwrapped))


def _is_covered(part: Command, patterns: list[str]) -> bool:
    return any(_matches(line, pattern) for line in _spellings(part) for pattern in patterns)


def _matches(line: str, pattern: str) -> bool:
    if pattern.endswith(":*"):  # The older form, in which no other `*` is a wildcard.
        return f"{line} ".startswith(f"{pattern[:-2]} ")
    if pattern.endswith(" *") and pattern.count("*") == 1 and line == pattern[:-2]:
        return True
    return fnmatchcase(line, re.sub(r"[\[?]", r"[\g<0>]", pattern))


def _by_other_variable(line: str, patterns: list[str]) -> Iterator[str]:
    """Patterns that may name the command's script by another way to its folder."""
    used = set(re.findall(r"\$\{CLAUDE_\w+\}", line))
    for pattern in patterns if used else ():
        if not used.issuperset(re.findall(r"\$\{CLAUDE_\w+\}", pattern)):
            yield pattern


def _beyond_patterns(line: str, parts: list[Command], outside: tuple[str, ...]) -> str:
    """What only a rule for all of `Bash`, or for exactly this line, lets by.

    A path that starts with one of `outside` leaves the folders in which commands may read.
    """
    for part in parts:
        arguments = [word.text for word in part.words[1:]]
        if part.after == "$(" and not re.search(r"=\$\(", line):
            return "a `$(…)` outside quotes"
        if part.words[0].text == "for":
            return "a loop"
        if part.after == "(" or part.words[0].text == "{":
            return "a group of commands in parentheses or braces"
        if any(re.fullmatch(r'"\$\([^()]*\)"', word.written) for word in part.words):
            return "a `$(…)` that is a whole word"
        if "=" not in line and (unknown := _unknown_variables(part)):
            return f"the variable {code(unknown[0])}"
        if any(word.text != "/dev/null" for word in part.outputs):
            return "a `>` into a file"
        reads = part.words[0].text in _READS_FILES.split()
        if reads and any(word.startswith(outside) for word in arguments):
            return f"{code(part.words[0].text)} on a file outside the user's project"
    return ""


def _unknown_variables(part: Command) -> list[str]:
    """Those that only the shell can fill in."""
    unquoted = (re.sub(r"'[^']*'|\\.", "", word.written) for word in part.words)
    return [variable for word in unquoted for variable in _SHELL_VARIABLE.findall(word)]


def _pattern_for(part: Command) -> str:
    """The program with its subcommand or script, and any words after those."""
    words = _spellings(part)[3].split(" ")
    has_subcommand = words[1:] and re.fullmatch(
        r"""[a-z][\w-]*|["$.\w][^\s(),]*/[^\s(),]+""", words[1]
    )
    return " ".join([*words[: 2 if has_subcommand and "/" not in words[0] else 1], "*"])


def _allowing(document: Document, rules: list[str]) -> Fix | None:
    """It grants something, so it is never safe."""
    text, front = document.text, document.front
    field, title = front.fields.get("allowed-tools"), f"Allow {listed(rules)}"
    if not field and front.closing:
        line = f"allowed-tools: {_as_yaml(', '.join(rules))}{newline_of(text)}"
        edit = Edit(Span(front.closing.start, front.closing.start), line)
    elif (
        field
        and isinstance(field.node, Scalar)
        and field.node.style in ("", "'", '"')
        and field.node.text
    ):
        edit = Edit(field.span, _as_yaml(", ".join([field.node.text, *rules])))
    elif field and isinstance(field.node, ListNode) and field.node.items:
        last = field.node.items[-1].span
        is_flow = text[field.span.start] == "["
        lead = (
            ", "
            if is_flow
            else newline_of(text) + text[line_at(text, last.start).start : last.start]
        )
        added = (lead + (quote(rule) if is_flow else _as_yaml(rule)) for rule in rules)
        edit = Edit(Span(last.end, last.end), "".join(added))
    else:
        return None
    return Fix(title, (edit,), safe=False)


def _as_yaml(value: str) -> str:
    return quote(value) if re.search(r"^\W|: | #|\n", value) else value
