"""Downloads that can be cancelled, and stop at a limit."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from skillsight import progress, web
from skillsight_model import limits
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.market.addresses import without_credentials
from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

T = TypeVar("T")

_SILENCE_SECONDS = 30
_HINT = "Check the address and the connection."


class AbsentError(SkillsightError):
    """The server answered, and has nothing to give at that address."""


def download(url: str, limit: int) -> bytes:
    """Download a URL. It stops soon after `limit` bytes, so a longer result is cut short."""
    return asyncio.run(_watched(url, limit))


def first_answer(urls: Sequence[str], read: Callable[[Any, str], T]) -> T:
    """What `read` makes of the JSON at the first URL that has something that it takes."""
    absent, unfit = [], []
    for url in urls:
        try:
            return read(parse_json(download(url, limits.CATALOG_BYTES)), url)
        except AbsentError as error:
            absent.append(error.message)
        except (JsonError, RefusedError) as error:  # Some sites have one page for every path.
            unfit.append(f"{_shown(url)} cannot be used. {error}")
    raise SkillsightError(ErrorCode.FETCH_FAILED, " ".join(unfit or absent[:1]), _HINT)


async def _watched(url: str, limit: int) -> bytes:
    task = asyncio.create_task(_download(url, limit))
    while not task.done():
        progress.step()
        await asyncio.wait([task], timeout=0.1)
    return task.result()


async def _download(url: str, limit: int) -> bytes:
    from httpx import InvalidURL  # Only a request pays for this import.

    body, failed = bytearray(), f"{_shown(url)} could not be fetched."
    try:
        async with asyncio.timeout(_SILENCE_SECONDS) as end, web.request("GET", url, "") as reply:
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > limit:
                    break
                end.reschedule(asyncio.get_running_loop().time() + _SILENCE_SECONDS)
    except TimeoutError:
        message = f"{failed} The server was silent for {_SILENCE_SECONDS} seconds."
        raise SkillsightError(ErrorCode.FETCH_FAILED, message, _HINT) from None
    except (InvalidURL, UnicodeError):
        raise SkillsightError(ErrorCode.FETCH_FAILED, f"{failed} It is no URL.", _HINT) from None
    except web.WebError as error:
        failure = AbsentError if error.status else SkillsightError
        raise failure(ErrorCode.FETCH_FAILED, f"{failed} {error}", _HINT) from error
    return bytes(body)


def _shown(url: str) -> str:
    return code(without_credentials(url), 200)
