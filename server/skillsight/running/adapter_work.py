"""The work of a run that starts with a site adapter."""

from collections.abc import Callable

from skillsight.adapters.failure import AdapterError, SiteError
from skillsight.adapters.runner import fetch_rows
from skillsight.running.runner import Work
from skillsight.store import runs
from skillsight.store.records import Outcome, now
from skillsight_model.adapters.routing import Call
from skillsight_model.adapters.rows import as_markdown
from skillsight_model.services.prompt import rows_part
from skillsight_model.user_only_settings import MANAGED_CDP
from skillsight_protocol.run_status import RunStatus

_NO_LOGIN = " It may need your login, which only your own browser has (`existing_session`)."


def adapter_work(call: Call, run_id: str, prompt: str, ask: Callable[[str], Work]) -> Work:
    """Without a prompt the rows are the result. If they cannot be fetched, no agent is asked."""

    async def do(write: Callable[[str], None]) -> Outcome:
        try:
            rows = await fetch_rows(call)
        except AdapterError as error:
            if error.timed_out:
                return Outcome(RunStatus.TIMEOUT, str(error))
            is_fresh = call.browser and call.browser.context == MANAGED_CDP
            logged_out = isinstance(error, SiteError) and call.adapter.needs_login and is_fresh
            return Outcome(RunStatus.FAILED, f"{error}{_NO_LOGIN if logged_out else ''}")
        runs.keep_rows(run_id, rows)
        if prompt:
            fetched = rows_part(call.adapter.id, rows, now().isoformat(timespec="minutes"))
            return await ask(prompt + fetched).do(write)
        write(as_markdown(rows))
        return Outcome(RunStatus.SUCCESS)

    return ask(prompt)._replace(do=do) if prompt else Work(do)
