"""macOS and Windows: one watch takes in a whole tree. FSEvents knows no other kind."""

import os
from typing import Any

from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch

from skillsight.workspace.watching.watches import Listener

# A folder counts as modified whenever an entry is, and that entry has an event of its own.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class TreeWatches(events.FileSystemEventHandler):
    def __init__(self, listener: Listener, observer: BaseObserver) -> None:
        self._listener, self._observer = listener, observer
        self._watches: dict[str, ObservedWatch] = {}
        observer.start()

    def add(self, folder: str) -> None:
        self._watches[folder] = self._observer.schedule(
            self, folder, recursive=True, event_filter=_CHANGES
        )

    def remove(self, folder: str) -> None:
        self._observer.unschedule(self._watches.pop(folder))

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._listener.lost_events()
            return
        for path in filter(None, (event.src_path, event.dest_path)):
            self._listener.changed(os.fsdecode(path), event.is_directory)


def fsevents_observer() -> BaseObserver:
    """watchdog's own passes over the flag by which FSEvents says that it has dropped events."""
    from watchdog.observers.fsevents import FSEventsEmitter  # It imports only on macOS.

    class Emitter(FSEventsEmitter):
        def queue_events(self, timeout: Any, native_events: list[Any]) -> None:  # type: ignore[override]
            if any(event.must_scan_subdirs for event in native_events):
                self.queue_event(events.EventsLostEvent(self.watch.path, is_directory=True))
            super().queue_events(timeout, native_events)

    return BaseObserver(Emitter)
