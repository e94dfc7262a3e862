"""`adapter run`."""

import csv
import io
from argparse import Namespace

from skillsight.cli.layout import table
from skillsight.cli.output import Output
from skillsight.cli.running import Terminal, interruptible_session, slots_and_notes, start
from skillsight.operations.live_runs import wait_for
from skillsight_model.adapters.rows import Rows, for_spreadsheet
from skillsight_model.wording import code
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


def run(arguments: Namespace, out: Output) -> int:
    values, rest = slots_and_notes(arguments.arguments)
    if rest:
        message = f"{code(rest)} is not `name=value`."
        raise SkillsightError(
            ErrorCode.INVALID_SLOTS, message, "`skillsight adapter list` shows what each takes."
        )
    with interruptible_session(Terminal(out, streams=False)) as session:
        started = start(
            session, wire.RunParams(wire.Target("adapter", arguments.id), values), arguments
        )
        assert isinstance(started, wire.Run)
        ended = wait_for(session, started.run_id)
    if out.as_json:
        out.json(ended)
    elif ended.rows is not None:
        fetched = Rows(ended.columns or (), ended.rows)
        if arguments.format == "csv":
            out.text(_as_csv(fetched))
        else:
            out.lines(table(fetched.cells(), cut=False) if fetched.rows else [["No rows."]])
    return int(ended.rows is None)


def _as_csv(fetched: Rows) -> str:
    text, fields = io.StringIO(), fetched.fields
    writer = csv.writer(text)
    writer.writerow(map(for_spreadsheet, fields))
    writer.writerows([for_spreadsheet(row.get(key)) for key in fields] for row in fetched.rows)
    return text.getvalue()
