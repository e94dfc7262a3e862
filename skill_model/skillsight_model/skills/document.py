"""The text of one file, and what is derived from it on first use."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from skillsight_model.skills.body import Body, scan_body
from skillsight_model.skills.front_matter import FrontMatter, meant_text, read_front_matter
from skillsight_model.skills.references import Reference, find_references, referred_words
from skillsight_model.text import BOM, Lines, Span, line_at
from skillsight_model.yaml_parser import parse_yaml
from skillsight_model.yaml_tree import Tree, YamlError

Answer = TypeVar("Answer")


class Document:
    """Never changes. Dialects share its parses, so valid front matter is parsed once."""

    __slots__ = ("_front", "_memo", "_referred", "text", "utf8")

    def __init__(self, text: str, *, utf8: bool = True) -> None:
        self.text = text
        self.utf8 = utf8
        """False if `text` has replacement characters where the file has other bytes."""
        self._memo: dict[Hashable, Any] = {}
        self._front: FrontMatter | None = None
        self._referred: tuple[str, ...] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and (self.text, self.utf8) == (other.text, other.utf8)

    def __hash__(self) -> int:
        return hash(self.text)

    @classmethod
    def decode(cls, data: bytes) -> "Document":
        text = data.decode("utf-8", "replace")
        return cls(text, utf8="\ufffd" not in text or text.encode() == data)

    def yaml(self, source: str, offset: int) -> Tree | YamlError:
        """Parse a part of this document, or an agent's repair of that part."""
        return self.once(parse_yaml, source, offset)

    def field_text(self, key: str) -> str | None:
        """A field's text on one line, as its author meant it. None if it has none."""
        if key not in (memo := self._memo):  # Another thread may release it meanwhile.
            memo[key] = meant_text(self.text, self.front.fields.get(key))
        text: str | None = memo[key]
        return text

    def once(self, work_out: Callable[..., Answer], *arguments: Hashable) -> Answer:
        """Remember a call's answer, so that the agents that ask the same of this text share it."""
        if (key := (work_out, arguments)) not in (memo := self._memo):
            memo[key] = work_out(*arguments)
        answer: Answer = memo[key]
        return answer

    def release(self) -> None:
        """Let go of the parses, which take more memory than the text. They come back on use."""
        self._memo, self._front = {}, None

    @property
    def front(self) -> FrontMatter:
        if (front := self._front) is None:
            front = self._front = read_front_matter(self.text, self.yaml)
        return front

    @property
    def body(self) -> Body:
        return self.once(scan_body, self.text, self.front.end)

    @property
    def references(self) -> list[Reference]:
        return self.once(find_references, self.text)

    @property
    def referred(self) -> tuple[str, ...]:
        """The references' words in lower case, which are little enough to keep."""
        if self._referred is None:
            self._referred = tuple({word.lower() for word in referred_words(self.text)})
        return self._referred

    @property
    def lines(self) -> Lines:
        return self.once(Lines, self.text)

    @property
    def garbled(self) -> bool:
        """Whether the file is binary, or text in some other encoding."""
        return not self.utf8 or (self.front.opening is None and "\0" in self.text)

    def span_of(self, key: str) -> Span:
        """Where to point when speaking of a field: its value, its key, or the first line."""
        field = self.front.fields.get(key)
        if field is None:
            return self.front.opening or line_at(self.text, 0)
        return field.span if field.span.start < field.span.end else field.key_span

    def same_text(self, other: "Document") -> bool:
        """Whether two files are equal but for the ways in which editors save them."""
        return self.text == other.text or self.plain_lines() == other.plain_lines()

    def plain_lines(self) -> list[str]:
        return [line.rstrip() for line in self.text.removeprefix(BOM).rstrip().split("\n")]


EMPTY = Document("")
