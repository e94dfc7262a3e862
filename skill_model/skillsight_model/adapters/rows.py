"""What an adapter returns. In every format its text stays text."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from skillsight_model.text import on_one_line

Row = dict[str, Any]

# Within a word `_` is no markup, nor is an `&` that starts no entity, so addresses stay usable.
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|&(?=#?\w+;)")


class Rows(NamedTuple):
    columns: Sequence[str]
    """The fields to show. A row may have more."""
    rows: Sequence[Row]

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *(key for row in self.rows for key in row)]))

    def cells(self) -> list[list[str]]:
        """The head, then each row. Rows that have none of the columns show what they have."""
        fits = all(row.keys() & set(self.columns) for row in self.rows)
        shown = self.columns if fits else self.fields
        return [list(shown), *([cell(row.get(key)) for key in shown] for row in self.rows)]


def rows_of(result: object, columns: Sequence[str]) -> Rows:
    """Make rows of a script's result. Anything but a list is one row; a bare value gets a name."""
    items = result if isinstance(result, list) else [result] * (result is not None)
    table = Rows(columns, [item if isinstance(item, dict) else {"value": item} for item in items])
    return table if columns else table._replace(columns=table.fields)


def cell(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def for_spreadsheet(value: object) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    text = cell(value)
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(
        r"[+-]?[0-9.]+(e[+-]?[0-9]+)?%?", text
    )
    return f"'{text}" if is_formula else text


def as_markdown(table: Rows) -> str:
    if not table.rows:
        return "No rows.\n"
    head, *body = (
        [_MARKUP.sub(r"\\\g<0>", on_one_line(text)) for text in line] for line in table.cells()
    )
    return "".join(f"| {' | '.join(line)} |\n" for line in (head, ["---"] * len(head), *body))
