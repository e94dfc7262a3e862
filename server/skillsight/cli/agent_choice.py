"""`agent`, and the offer of an agent to a run that has none."""

from argparse import Namespace

from skillsight.cli.layout import table
from skillsight.cli.output import Output, Piece, here
from skillsight.cli.questions import ask, can_ask
from skillsight.operations import agent_choice
from skillsight.operations.session import Session
from skillsight.uris import to_path
from skillsight_protocol import agent_choice as wire
from skillsight_protocol.runs import RunParams


def agent(arguments: Namespace, out: Output) -> int:
    session, preset = here(), arguments.preset
    known = agent_choice.agent(session, wire.AgentParams())
    if not (preset or known.agent) and known.found and can_ask(out):
        preset = _pick(known)
    if preset:
        known = agent_choice.choose_agent(session, wire.ChooseAgentParams(preset))
    if out.as_json:
        out.json(known)
        return 0
    out.lines([[(_state(known), "bold")]])
    if preset and all(found.preset != preset for found in known.found):
        out.note("warning: Its program is not on PATH, so runs fail until you install it.")
    elif not preset and known.found:
        rows: list[list[Piece]] = [[one.preset, (one.program, "dim")] for one in known.found]
        out.lines([*table([["PRESET", "PROGRAM"], *rows])])
        out.note("Choose one with `skillsight agent PRESET`.")
    elif not known.agent:
        out.note(f"None is on PATH. Name a program or an endpoint in {_file(known)}.")
    return 0


def offer_agent(session: Session, params: RunParams, out: Output) -> None:
    """Before anything else is asked. If the user takes none, the run says what it lacks."""
    if params.dry_run or not can_ask(out):
        return
    known = agent_choice.agent(session, wire.AgentParams(params.target))
    if known.must_choose and known.found and (preset := _pick(known)):
        out.note(_state(agent_choice.choose_agent(session, wire.ChooseAgentParams(preset))))


def _pick(known: wire.AgentResult) -> str | None:
    numbered = {str(number): found for number, found in enumerate(known.found, 1)}
    presets = {number: found.preset for number, found in numbered.items()}
    menu = "".join(f"  {number}  {one.label} ({one.program})\n" for number, one in numbered.items())
    question = "Which should carry out runs? Type its number, or nothing for none: "
    answer = ask(f"No agent is configured. These are on PATH:\n{menu}{question}").strip()
    while answer and answer not in (*presets, *presets.values()):
        answer = ask(question).strip()
    return presets.get(answer, answer) or None


def _state(known: wire.AgentResult) -> str:
    if not known.agent:
        return "No agent is configured."
    return f"Runs use {known.agent}, as {_file(known)} says."


def _file(known: wire.AgentResult) -> str:
    return to_path(known.settings_uri)
