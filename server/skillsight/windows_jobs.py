"""Job objects: how Windows ends a process together with all that it has started."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import wintypes

assert sys.platform == "win32"

SUSPENDED = 0x4
"""A process that is created so can start no other before it is in its job."""
_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE = 0x2000
_TERMINATE, _SET_QUOTA, _RESUME = 0x1, 0x100, 0x800

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
_jobs: dict[int, wintypes.HANDLE] = {}
"""By the id of the first process in each."""


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priorities", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


@contextmanager
def in_job(pid: int) -> Iterator[None]:
    """Let a suspended process run, in a job that ends when the block does or we are killed."""
    with ExitStack() as stack:

        def own(value: int | None) -> wintypes.HANDLE:
            handle = wintypes.HANDLE(_checked(value))
            stack.callback(_kernel.CloseHandle, handle)
            return handle

        process = own(_kernel.OpenProcess(_TERMINATE | _SET_QUOTA | _RESUME, False, pid))
        stack.callback(_kernel.TerminateProcess, process, 1)  # Should it never join the job.
        job, limits = own(_kernel.CreateJobObjectW(None, None)), _Limits(flags=_KILL_ON_CLOSE)
        size = ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), size))
        _checked(_kernel.AssignProcessToJobObject(job, process))
        _jobs[pid] = job
        stack.callback(_jobs.pop, pid)
        # `subprocess` has closed the thread's handle, which `ResumeThread` would need.
        ctypes.windll.ntdll.NtResumeProcess(process)
        yield


def end_job(pid: int) -> None:
    _kernel.TerminateJobObject(_jobs[pid], 1)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
