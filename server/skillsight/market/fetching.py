"""Getting packages: those that the user names, and those that a lock does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, TypeVar

from skillsight import git, progress
from skillsight.market.offers import Offer, Shelf
from skillsight.market.refusals import Refusals, refusing
from skillsight.market.repositories import Repository
from skillsight.market.sites import site_shelf
from skillsight_model import limits
from skillsight_model.market import sources
from skillsight_model.market.lock import Entry, Lock
from skillsight_model.market.package import Package
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source
from skillsight_model.wording import code, listed, nearest
from skillsight_protocol.errors import ErrorCode, SkillsightError

T = TypeVar("T")

_PICK_HINT = "See what it has with `--list`, and pick with `--skill`."
_PLUGINS_UNASKED = 20
_HELD_BYTES = 1024 * limits.MIB


def if_possible(
    ask: Callable[[Lock, Entry], Package | None], lock: Lock, entry: Entry
) -> Package | None:
    with refusing(entry.name, {}):
        return ask(lock, entry)
    return None


@contextmanager
def fetcher() -> Iterator["Fetcher"]:
    with TemporaryDirectory(prefix="skillsight-", ignore_cleanup_errors=True) as folder:
        yield Fetcher(Path(folder).resolve())


class Fetcher:
    """Asks each remote once, however many skills come from it."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._held = scratch, 0
        self._answers: dict[object, Any] = {}

    def shelf(self, source: Source) -> Shelf:
        source = source._replace(skill=None)
        if source.kind == sources.WELL_KNOWN:
            return self._once(source, lambda: site_shelf(source))
        return self._once(source, lambda: self._repository(source).shelf(self._repository))

    def choose(self, source: Source, names: Sequence[str], refusals: Refusals) -> list[Offer]:
        """The skills of these names, or of the plugins of these names. Without names, all."""
        shelf, chosen, names = self.shelf(source), [], () if "*" in names else names
        for name in names:
            with refusing(name, refusals):
                chosen += _named(shelf, name)
        if not names:
            if len(shelf.plugins) > _PLUGINS_UNASKED:
                message = f"It has {len(shelf.plugins)} plugins in other repositories."
                raise SkillsightError(ErrorCode.INVALID_PARAMS, message, _PICK_HINT)
            for name, reason in shelf.refused.items():
                refusals[name] = SkillsightError(ErrorCode.INVALID_FILE, reason)
            chosen = [offer for offer in _with_remote(shelf, refusals) if not offer.hidden]
            if not chosen and not refusals:
                raise _nothing_offered(source, shelf)
        return first_of_each_name(chosen)

    def package(self, offer: Offer) -> Package:
        progress.step()
        if self._held > _HELD_BYTES:
            raise RefusedError("More than 1 GiB was fetched before it. Name fewer skills.")
        package = offer.fetch()
        self._held += package.size
        return package

    def latest(self, lock: Lock, entry: Entry) -> Package:
        source, marketplace = lock.source_of(entry), lock.marketplace_of(entry)
        if marketplace:
            offers = _of_plugin(self.shelf(marketplace), entry.text("pluginName") or "")
        else:
            offers = self._at_or_moved(source, entry.name)
        if not (offer := next((offer for offer in offers if offer.is_called(entry.name)), None)):
            message = f"{code(source.spelled, 200)} no longer has it."
            raise SkillsightError(ErrorCode.NOT_FOUND, message, "Keep it, or uninstall it.")
        package = self.package(offer)
        return package._replace(name=entry.name, plugin=package.plugin or entry.text("pluginName"))

    def locked(self, lock: Lock, entry: Entry) -> Package | None:
        """The very version that an entry describes, if its source can still give it."""
        source = lock.source_of(entry)
        if not source.is_git:
            package = self.latest(lock, entry)
            return package if entry.describes(package) else None
        if entry.text("skillPath"):
            return self._locked_at(source, entry)
        # Older entries do not say where the skill lay. Most still lie where they did.
        latest = if_possible(self.latest, lock, entry)
        version = latest and self._locked_at(source._replace(path=latest.source.path), entry)
        return version or self._in_history(source, partial(self._locked_by_name, entry))

    def _locked_at(self, source: Source, entry: Entry) -> Package | None:
        def matching(repository: Repository) -> Package | None:
            with suppress(RefusedError):
                package = repository.package(repository.start, entry.name)
                return package if entry.describes(package) else None
            return None

        # `skills` records no commit, and a rebase gives the same files another.
        if commit := entry.text("commit"):
            with refusing(entry.name, {}):
                checkout = self._checkout(source._replace(ref=commit))
                if version := matching(Repository(source, *checkout)):
                    return version
        return matching(self._repository(source)) or self._in_history(source, matching)

    def _locked_by_name(self, entry: Entry, repository: Repository) -> Package | None:
        for offer in repository.shelf(self._repository).skills:
            with suppress(RefusedError):
                if offer.is_called(entry.name) and entry.describes(package := offer.fetch()):
                    return package._replace(name=entry.name)
        return None

    def _in_history(
        self, source: Source, find: Callable[[Repository], Package | None]
    ) -> Package | None:
        top = Path(mkdtemp(dir=self._scratch))
        with closing(git.history(source.url, source.ref, source.path, top)) as commits:
            return next(filter(None, (find(Repository(source, top, at)) for at in commits)), None)

    def _at_or_moved(self, source: Source, name: str) -> list[Offer]:
        shelf = self.shelf(source)
        if reason := shelf.refused.get(name):
            raise RefusedError(reason)
        if source.path and not any(offer.is_called(name) for offer in shelf.skills):
            return self.shelf(source._replace(path="")).skills
        return shelf.skills

    def _repository(self, source: Source) -> Repository:
        if source.is_git:
            return Repository(source, *self._checkout(source))
        if not Path(source.url).is_dir():
            message = f"{code(source.url, 200)} is not a folder."
            raise SkillsightError(ErrorCode.NOT_FOUND, message, "Check the path.")
        return Repository(source, Path(source.url).resolve())

    def _checkout(self, source: Source) -> tuple[Path, git.Commit]:
        def fetch() -> tuple[Path, git.Commit]:
            top = Path(mkdtemp(dir=self._scratch))
            return top, git.checkout(source.url, source.ref, top)

        return self._once((source.url, source.ref), fetch)

    def _once(self, key: object, ask: Callable[[], T]) -> T:
        if key not in self._answers:
            try:
                self._answers[key] = ask()
            except SkillsightError as error:
                self._answers[key] = error
        answer: T | SkillsightError = self._answers[key]
        if isinstance(answer, SkillsightError):
            raise answer
        return answer


def first_of_each_name(offers: Sequence[Offer]) -> list[Offer]:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.name, offer)
    return list(first.values())


def _nothing_offered(source: Source, shelf: Shelf) -> SkillsightError:
    place = code(source.spelled, 200)
    if source.path:
        place = f"{code(source.path, 200)} in {place}"
    if shelf.skills:
        names = listed(code(offer.name) for offer in shelf.skills[:5])
        message = f"{place} has only internal skills, such as {names}."
        return SkillsightError(ErrorCode.NOT_FOUND, message, "Name one with `--skill`.")
    message = f"{place} has no skill."
    return SkillsightError(ErrorCode.NOT_FOUND, message, "A skill has a `SKILL.md`.")


def _named(shelf: Shelf, name: str) -> list[Offer]:
    """A skill in the source itself, else a plugin's skills, else a skill in some plugin."""
    if named := [offer for offer in shelf.skills if offer.is_called(name)] or _of_plugin(
        shelf, name
    ):
        return named
    offers = _with_remote(shelf, {}) if len(shelf.plugins) <= _PLUGINS_UNASKED else shelf.skills
    if named := [offer for offer in offers if offer.is_called(name)]:
        return named
    near = nearest(name, (offer.name for offer in offers), edits=max(2, len(name) // 3))
    hint = f"Did you mean {code(near)}?" if near else _PICK_HINT
    raise SkillsightError(ErrorCode.NOT_FOUND, "No skill of this name was found there.", hint)


def _of_plugin(shelf: Shelf, name: str) -> list[Offer]:
    if reason := shelf.refused.get(name):
        raise RefusedError(reason)
    if remote := next((plugin for plugin in shelf.plugins if plugin.name == name), None):
        return remote.fetch()
    return [offer for offer in shelf.skills if offer.plugin == name]


def _with_remote(shelf: Shelf, refusals: Refusals) -> list[Offer]:
    offers = list(shelf.skills)
    for plugin in shelf.plugins:
        with refusing(plugin.name, refusals):
            offers += plugin.fetch()
    return offers
