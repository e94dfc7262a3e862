"""Write the pages that follow from the code: `make docs`. A test fails while they are stale."""

import json
import re
from pathlib import Path

from scripts.agent_docs import agent_tables
from scripts.protocol_docs import protocol_page, protocol_schema
from skillsight_model.checks.table import RULES
from skillsight_protocol.table import OPERATIONS

REPOSITORY = Path(__file__).parents[1]
PAGES_WITH_TABLES = ("README.md", "docs/agents.md", "docs/workspace.md")
TABLE = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->\n)", re.DOTALL)
RULES_HEAD = """\
<!-- Generated from the rules' docstrings by `make docs`. -->
# Rules

`skillsight rule CODE` prints any of these. [Checking](checking.md) says how a finding gets its
severity, and how to turn a rule off.
"""
POLICIES_HEAD = """\
\"""Each operation's remote policy, by its name. Generated from `table` by `make docs`.

A server announces these as it starts. Importing every declaration would delay that by a tenth.
\"""

"""


def rules_page() -> str:
    rules = [RULES[code] for code in sorted(RULES)]
    index = (f"| [`{rule.code}`](#{rule.code}) | {rule.summary} |\n" for rule in rules)
    pages = (f"\n## {rule.code}\n\n{rule.summary}\n\n{rule.explanation}\n" for rule in rules)
    return "".join([RULES_HEAD, "\n| Code | What it reports |\n|---|---|\n", *index, *pages])


def policies_module() -> str:
    rows = (f'    "{operation.name}": "{operation.remote.value}",\n' for operation in OPERATIONS)
    return "".join([POLICIES_HEAD, "POLICIES = {\n", *rows, "}\n"])


def with_tables(name: str) -> str:
    """A written page, with each table between `generated` and `end` comments brought up to date."""
    tables, page = agent_tables(), (REPOSITORY / name).read_text("utf-8")
    return TABLE.sub(lambda place: f"{place[1]}{tables[place[2]]}{place[3]}", page)


def generated_files() -> dict[str, str]:
    return {
        **{name: with_tables(name) for name in PAGES_WITH_TABLES},
        "docs/rules.md": rules_page(),
        "protocol/skillsight_protocol/policies.py": policies_module(),
        "docs/protocol.md": protocol_page(),
        "docs/protocol.schema.json": json.dumps(protocol_schema(), indent=1) + "\n",
    }


if __name__ == "__main__":
    for name, text in generated_files().items():
        (REPOSITORY / name).write_text(text, "utf-8")
