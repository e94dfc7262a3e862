"""Write the pages that follow from the code: `make docs`. A test fails while they are stale."""

import json
from pathlib import Path

from scripts.protocol_docs import protocol_page, protocol_schema
from skillsight_model.checks.table import RULES

RULES_HEAD = """\
<!-- Generated from the rules' docstrings by `make docs`. -->
# Rules

`skillsight rule CODE` prints any of these. [Checking](checking.md) says how a finding gets its
severity, and how to turn a rule off.
"""


def rules_page() -> str:
    rules = [RULES[code] for code in sorted(RULES)]
    index = (f"| [`{rule.code}`](#{rule.code}) | {rule.summary} |\n" for rule in rules)
    pages = (f"\n## {rule.code}\n\n{rule.summary}\n\n{rule.explanation}\n" for rule in rules)
    return "".join([RULES_HEAD, "\n| Code | What it reports |\n|---|---|\n", *index, *pages])


def generated_files() -> dict[str, str]:
    return {
        "docs/rules.md": rules_page(),
        "docs/protocol.md": protocol_page(),
        "docs/protocol.schema.json": json.dumps(protocol_schema(), indent=1) + "\n",
    }


if __name__ == "__main__":
    for name, text in generated_files().items():
        Path(__file__).parents[1].joinpath(name).write_text(text, "utf-8")
