"""What every change shares: its preview, the answer to that, and undoing it."""

from typing import Any

from attrs import frozen

from skillsight_protocol.operation import Operation, RemotePolicy

LABEL_WIDTH = 11
"""In the text of a preview or a report, an indented line has its label in this many columns."""


@frozen
class Choice:
    label: str
    """For a button."""
    params: dict[str, Any]
    """Send the same request again, with these params over its own, and not as a dry run."""


@frozen
class Pickable:
    value: str
    label: str
    detail: str


@frozen
class Selection:
    """A list from which the user picks one or more, after taking a choice."""

    title: str
    param: str
    """The param that takes the list of the picked values."""
    options: tuple[Pickable, ...]


@frozen
class Preview:
    """What a request would do, and how it can go on. It comes in a result or in an error's data."""

    title: str
    text: str
    """Plain text. If it has one line and there is no diff, a dialog can hold it."""
    diff: str
    """From what is there now to what will be."""
    token: str | None
    """It stands for exactly what is shown, and the first choice sends it back. Null if there is
    nothing to approve, and the choices only offer other ways."""
    choices: tuple[Choice, ...]
    question: str = "Go ahead?"
    """It asks for the first choice."""
    selection: Selection | None = None


@frozen(kw_only=True)
class Consent:
    """The params of every operation that asks before it changes something."""

    dry_run: bool = False
    """Give the preview, and change nothing."""
    confirmed: bool = False
    """Go ahead, as `--yes` does. It is refused if this server has shown something else for it."""
    token: str | None = None
    """A preview's. Exactly what that showed is done, or the call fails with `conflict`."""


@frozen
class HostEffect:
    """What a change does to one name in one agent."""

    host: str
    name: str
    before: str | None
    after: str | None
    """States. Null where nothing of this name lies under the agent's roots."""
    model_saw: str | None
    model_sees: str | None
    """What is left of it in the agent's listing, before and after. Null if that is not known."""


@frozen(kw_only=True)
class ChangeReport:
    done: bool
    """Whether anything was changed."""
    text: str
    """What was done or would be, as plain text."""
    uris: tuple[str, ...]
    """The files, links and folders that it concerns."""
    preview: Preview | None
    """In a dry run, if there is something to do."""


UNDO = Operation(
    "skillsight.undo",
    Consent,
    ChangeReport,
    RemotePolicy.REMOTE_ROUTED,
    "Take back this workspace's last change, unless what it wrote has been edited since.",
)
