"""The one way to run an adapter. Where it runs was decided before, and nothing falls back."""

import asyncio
import json

from skillsight.adapters.failure import AdapterError
from skillsight_model import limits
from skillsight_model.adapters.adapter import entry_url, typed_values
from skillsight_model.adapters.routing import Call
from skillsight_model.adapters.rows import Rows, rows_of
from skillsight_model.wording import code


async def fetch_rows(call: Call) -> Rows:
    adapter = call.adapter
    # As text to parse: in an object literal, an argument named `__proto__` would not be data.
    arguments = json.dumps(json.dumps(typed_values(adapter, call.values)))
    expression = f"({adapter.script})(JSON.parse({arguments}))"
    try:
        async with asyncio.timeout(adapter.seconds):
            # httpx and websockets are slow to import, and the server loads this module to plan.
            if call.browser:
                from skillsight.adapters.browser import evaluate_in_browser

                url = entry_url(adapter, call.values)
                text = await evaluate_in_browser(call.browser, url, expression)
            else:
                from skillsight.adapters.browserless import evaluate_alone

                text = await evaluate_alone(adapter, expression)
    except TimeoutError:
        message = f"{code(adapter.id)} took longer than {adapter.seconds:g} seconds."
        raise AdapterError(message, timed_out=True) from None
    if len(text) > limits.OUTPUT_BYTES:
        raise AdapterError(f"The rows are larger than {limits.OUTPUT_BYTES // limits.MIB} MiB.")
    return rows_of(json.loads(text), adapter.columns)
