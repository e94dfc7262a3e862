"""The agent under test: who it is, what it is offered, and how a request is put to it."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from itertools import count

from skillsight import web
from skillsight.programs import find_program
from skillsight.triggers.batch import Ask
from skillsight.workspace.disk import DiskFiles
from skillsight_model.hosts.trial import Failed, Picked, trial_of
from skillsight_model.machine import Place
from skillsight_model.readiness import Lack
from skillsight_model.skills.skill import Skill
from skillsight_model.text import on_one_line
from skillsight_model.triggers.guests import Guest
from skillsight_model.triggers.lineups import AgentLineup, EndpointLineup, Lineup
from skillsight_model.user_only_settings import Agent
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot

ENDPOINT = "endpoint"
_REASON_CHARACTERS = 600


class Examinee:
    def __init__(self, snapshot: Snapshot, host_id: str, model: str | None = None) -> None:
        """`host_id` is `ENDPOINT`, or that of an agent with a trial which has been laid out."""
        layout = snapshot.layout
        self.snapshot, self.id = snapshot, host_id
        self.workspace = str(layout.folders[0])
        self._agent = layout.settings.agent or Agent()
        is_configured = host_id == (self._agent.preset or ENDPOINT)
        self._named_model = model or (self._agent.model if is_configured else "")
        self.view = None if host_id == ENDPOINT else snapshot.view(host_id)
        place = Place(layout.machine, layout.folders[0], DiskFiles(layout.guarded))
        self.trial = self.view and trial_of(self.view.host, place)
        self.label = self.view.host.label if self.view else "Endpoint"
        self.model = self._named_model or (self.trial.model() if self.trial else "")

    def lineup(self, guests: Sequence[Guest], reworded: Skill | None = None) -> Lineup:
        if not (self.view and self.trial):
            return EndpointLineup(self.snapshot, guests, reworded)
        return AgentLineup(
            self.snapshot, self.view, self.trial, self._named_model, guests, reworded
        )

    def conditions(self, lineup: Lineup) -> str:
        """While this stays the same, an answer to a request can be used again."""
        return sha256(ascii((self._identity, self.model, lineup.digest)).encode()).hexdigest()

    @cached_property
    def _identity(self) -> object:
        """An update replaces the program's file. Asking for its version would start it."""
        if not self.trial:
            return self._agent.url
        if not (program := find_program(self.trial.program)):
            return None
        status = os.stat(program)
        return os.path.realpath(program), status.st_size, status.st_mtime_ns

    def lacks(self) -> Iterator[Lack]:
        variable = self._agent.api_key_env
        if not self.trial:
            if variable and not web.token_in(variable):
                yield Lack(
                    "model", f"The variable {code(variable)} is not set.", "Set it to your key."
                )
        elif self._identity is None:
            yield Lack("agent", f"{code(self.trial.program)} is not on PATH.", "Install it.")
        elif why := self.trial.unguarded():
            yield Lack("guard", f"{why} So a test could have effects.", "Test another agent.")

    @contextmanager
    def asking(self, secrets: Sequence[str]) -> Iterator[Ask]:
        """No agent gets the variables in `secrets`, and no reason for a failure holds them."""
        # Showing a last result needs none of these.
        from skillsight.triggers.agent_runs import Start, ask_agent, set_stage
        from skillsight.triggers.endpoint_runs import ask_model
        from skillsight.triggers.staging import scratch_folder

        starts, numbers, setting = dict[Lineup, Start | Failed](), count(), asyncio.Lock()

        async def put(lineup: Lineup, query: str) -> Picked | Failed:
            if isinstance(lineup, EndpointLineup):
                return await ask_model(self._agent, self.model, lineup.text, query)
            async with setting:
                if lineup not in starts:
                    stage = scratch / str(next(numbers))
                    starts[lineup] = await set_stage(stage, lineup, self._named_model, secrets)
            start = starts[lineup]
            return start if isinstance(start, Failed) else await ask_agent(start, lineup, query)

        async def ask(lineup: Lineup, query: str) -> Picked | Failed:
            try:
                ending = await asyncio.wait_for(put(lineup, query), self._agent.timeout)
            except TimeoutError:
                ending = Failed(
                    f"It took longer than `agent.timeout`, {self._agent.timeout:g} seconds."
                )
            if isinstance(ending, Picked):
                return ending
            said = on_one_line(web.redacted(ending.reason, secrets))[:_REASON_CHARACTERS]
            return Failed(f"{self.label} failed: {said.encode(errors='replace').decode()}")

        with scratch_folder() as scratch:
            yield ask
