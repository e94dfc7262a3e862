"""Sharing work among the machine's cores. Threads cannot, as only one runs Python at a time."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NoReturn, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_BATCHES = 64
_MOST_HELPERS = 3
"""Each has to copy the memory that it touches, so more gain little."""


def map_on_cores(
    work: Callable[[Item], Answer], items: Sequence[Item], meanwhile: Callable[[], object]
) -> list[Answer]:
    """`work` for each item, in order. It may run in a fork, so only its answer may matter.

    This process calls `meanwhile` before it joins in. It also does again whatever a helper has
    failed to deliver, so an error is raised here, as if there were no helpers.
    """
    size = len(items) // _BATCHES + 1
    batches = [items[start : start + size] for start in range(0, len(items), size)]

    def answer(ticket: int) -> list[Answer]:
        return [work(item) for item in batches[ticket]]

    # `multiprocessing` would take a fifth of the time that is to be saved to import and start.
    tickets, issuer = os.pipe()
    os.write(issuer, bytes(range(len(batches))))
    os.close(issuer)
    helpers: list[tuple[int, int]] = []
    try:
        with suppress(OSError):  # The system allows no more processes.
            helpers.extend(_start_helper(answer, tickets) for _ in range(_spare_cores()))
        meanwhile()
        done = {ticket: answer(ticket) for ticket in _drawn(tickets)}
    finally:
        os.read(tickets, _BATCHES)  # After an error or an interrupt, none begins another batch.
        os.close(tickets)
        reports = [_report_of(*helper) for helper in helpers]
    for report in filter(None, reports):
        done |= pickle.loads(report)
    return [one for ticket in range(len(batches)) for one in done.get(ticket) or answer(ticket)]


def _spare_cores() -> int:
    """A fork is safe only on Linux, and in a process that has no other thread."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 0
    return min(len(os.sched_getaffinity(0)) - 1, _MOST_HELPERS)


def _drawn(tickets: int) -> Iterator[int]:
    """A byte in a pipe goes to exactly one reader."""
    while ticket := os.read(tickets, 1):
        yield ticket[0]


def _start_helper(answer: Callable[[int], object], tickets: int) -> tuple[int, int]:
    """The process's id, and the pipe on which it reports."""
    reader, writer = os.pipe()
    if not (pid := os.fork()):
        os.close(reader)
        _help(answer, tickets, writer)
    os.close(writer)
    return pid, reader


def _help(answer: Callable[[int], object], tickets: int, writer: int) -> NoReturn:
    status = 1
    try:
        with open(writer, "wb") as report:
            pickle.dump({ticket: answer(ticket) for ticket in _drawn(tickets)}, report)
        status = 0
    finally:
        os._exit(status)  # It must neither return into its parent's work nor flush its buffers.


def _report_of(pid: int, reader: int) -> bytes | None:
    """None if the helper has failed."""
    with open(reader, "rb") as pipe:
        report = pipe.read()
    return None if os.waitpid(pid, 0)[1] else report
