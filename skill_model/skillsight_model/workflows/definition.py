"""A workflow as it was read, with the place of each word in its file."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from skillsight_model.text import START, Span
from skillsight_model.workflows.vocabulary import ALIASES, DEFAULT_BRANCH


class Word(NamedTuple):
    text: str = ""
    span: Span = START

    def __bool__(self) -> bool:
        return bool(self.text)


ABSENT = Word()


class Role(NamedTuple):
    id: Word
    system_prompt: str


class Retry(NamedTuple):
    attempts: int = 1
    delay_ms: int = 0
    doubles: bool = False

    def seconds_after(self, attempt: int) -> float:
        factor = 1 << (attempt - 1) if self.doubles else 1
        return min(self.delay_ms * factor, 60_000) / 1000


class OnError(NamedTuple):
    strategy: str = "fail"
    fallback: Word = ABSENT
    default_output: str = ""


class Capability(NamedTuple):
    """The one request that a step may make through the gateway."""

    service_id: str
    method: str = ""
    path_template: str = ""
    query: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    takes_body: bool = False
    needs_body: bool = False
    endpoint: Word = ABSENT
    """It stands in place of the request, for an operation that only Aevatar can look up."""


class Step(NamedTuple):
    id: Word
    written_type: Word
    role: Word = ABSENT
    parameters: Mapping[str, Word] = MappingProxyType({})
    capability: Capability | None = None
    next: Word = ABSENT
    branches: Mapping[str, Word] = MappingProxyType({})
    retry: Retry = Retry()
    on_error: OnError = OnError()
    timeout_ms: int | None = None

    @property
    def type(self) -> str:
        written = self.written_type.text.strip().lower()
        return ALIASES.get(written, written)

    def word(self, parameter: str) -> Word:
        return self.parameters.get(parameter, ABSENT)

    def choice(self, parameter: str, default: str = "") -> str:
        return self.word(parameter).text.strip().lower() or default

    @property
    def parts(self) -> dict[str, "Step"]:
        """The steps that this one runs, by what they are to it."""
        match self.type:
            case "foreach":
                asks = self.written_type.text.lower() == "foreach_llm"
                return {
                    "item": self._part("sub", ABSENT if asks else Word("parallel", self.id.span))
                }
            case "parallel":
                vote = {"vote": self._part("vote")} if self.word("vote_step_type") else {}
                return {"sub": self._part("sub"), **vote}
            case "map_reduce":
                return {"map": self._part("map"), "reduce": self._part("reduce")}
            case "while":
                return {"iter": self._part("sub", self.word("step"))}
        return {}

    def _part(self, prefix: str, implied: Word = ABSENT) -> "Step":
        parameters = {
            key.removeprefix(f"{prefix}_param_"): value
            for key, value in self.parameters.items()
            if key.startswith(f"{prefix}_param_")
        }
        return Step(
            self.id,
            self.word(f"{prefix}_step_type") or implied or Word("llm_call", self.id.span),
            self.word(f"{prefix}_target_role") or self.role,
            parameters,
            self.capability,
        )

    def with_parts(self, depth: int = 0) -> Iterator[tuple["Step", int]]:
        """Yield this step and all that it runs, each with its depth."""
        yield self, depth
        for part in self.parts.values():
            yield from part.with_parts(depth + 1)

    @property
    def loop_condition(self) -> str:
        """A `while` step may leave out the `${}` around it."""
        text = self.word("condition").text or "true"
        return text if "${" in text else f"${{{text}}}"

    @property
    def workers(self) -> list[Word]:
        """The roles that a `parallel` step names, in a list or between commas."""
        text, span = self.word("workers") if self.type == "parallel" else ABSENT
        names = (worker.strip().strip("\"'") for worker in text.strip("[] \n").split(","))
        return [Word(name, span) for name in names if name]

    @property
    def targets(self) -> list[Word]:
        """The ids of the steps at which a run may go on after this one."""
        jump = self.word("branch_target") if self.type == "guard" else ABSENT
        return list(
            filter(None, (self.next, *self.branches.values(), self.on_error.fallback, jump))
        )


class Workflow:
    def __init__(self, name: Word, description: str, roles: list[Role], steps: list[Step]) -> None:
        self.name, self.description, self.roles, self.steps = name, description, roles, steps
        self.role = {role.id.text: role for role in roles}
        self.step = {step.id.text: step for step in steps}
        self._following = {earlier.id.text: later for earlier, later in pairwise(steps)}

    @property
    def id(self) -> str:
        return self.name.text

    def after(self, step: Step, branch: str = "") -> Step | None:
        """Where a run goes on: at the branch, at `next`, or else at the neighbour in the file."""
        branches = step.branches if branch else {}
        named = branches.get(branch) or branches.get(DEFAULT_BRANCH) or step.next
        return self.step.get(named.text) if named else self._following.get(step.id.text)

    def all_steps(self) -> Iterator[Step]:
        """Yield every step, including those that other steps run."""
        return (part for step in self.steps for part, _ in step.with_parts())

    @property
    def callees(self) -> tuple[str, ...]:
        calls = (step for step in self.all_steps() if step.type == "workflow_call")
        return tuple(dict.fromkeys(call.word("workflow").text.strip() for call in calls))
