"""Running a script in a tab of its own, with requests that could write blocked."""

import asyncio
from contextlib import suppress

from websockets.exceptions import WebSocketException

from skillsight.adapters.devtools import DevTools, Message, connected
from skillsight.adapters.failure import AdapterError, script_failure
from skillsight.processes import GRACE_SECONDS
from skillsight_model.connections import MANAGED_CDP, Browser
from skillsight_model.wording import code


async def evaluate_in_browser(browser: Browser, url: str, expression: str) -> str:
    async with connected(browser) as tools:
        hidden = browser.context != MANAGED_CDP  # The user's own tab keeps the focus.
        tab = await tools.call("Target.createTarget", url="about:blank", background=hidden)
        try:
            tools.session = (await tools.call("Target.attachToTarget", **tab, flatten=True))[
                "sessionId"
            ]
            await _load(tools, url)
            return await _evaluate(tools, expression)
        finally:
            tools.on.clear()
            with suppress(TimeoutError, AdapterError, WebSocketException):
                async with asyncio.timeout(GRACE_SECONDS):
                    await _close(tools, tab)


async def _close(tools: DevTools, tab: Message) -> None:
    """Requests stay blocked only while we are attached, so we stay until the tab is gone."""
    await tools.send("Target.closeTarget", **tab)
    while tools.session and (await tools.receive()).get("method") != "Target.detachedFromTarget":
        pass


async def _load(tools: DevTools, url: str) -> None:
    loaded = set()

    async def note(event: Message) -> None:
        if event["name"] == "load":
            loaded.add((event["frameId"], event["loaderId"]))

    async def dismiss(event: Message) -> None:
        await tools.send("Page.handleJavaScriptDialog", accept=False)

    tools.on |= {"Page.lifecycleEvent": note, "Page.javascriptDialogOpening": dismiss}
    await tools.call("Page.enable")
    await tools.call("Page.setLifecycleEventsEnabled", enabled=True)
    await tools.call("Emulation.setFocusEmulationEnabled", enabled=True)  # Or its timers crawl.
    blank = (await tools.call("Page.getFrameTree"))["frameTree"]["frame"]
    if problem := (await tools.call("Page.navigate", url=url)).get("errorText"):
        raise AdapterError(f"The browser could not open {code(url, 200)} ({problem}).")
    # Any document but the blank one will do: the page may have sent the browser on.
    while not any(frame == blank["id"] and loader != blank["loaderId"] for frame, loader in loaded):
        await tools.receive()


async def _evaluate(tools: DevTools, expression: str) -> str:
    blocked = []

    async def judge(event: Message) -> None:
        request = event["request"]
        method = request["method"]
        if method == "OPTIONS":  # A preflight counts as the request that it asks about.
            method = request["headers"].get("Access-Control-Request-Method", method)
        if method in ("GET", "HEAD"):
            await tools.send("Fetch.continueRequest", requestId=event["requestId"])
        else:
            blocked.append(f"{method} {request['url']}")
            await tools.send(
                "Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient"
            )

    tools.on["Fetch.requestPaused"] = judge
    await tools.call("Network.enable")
    await tools.call(
        "Network.setBypassServiceWorker", bypass=True
    )  # Its requests are not the tab's.
    await tools.call("Fetch.enable")
    reply = await tools.call(
        "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
    )
    if "exceptionDetails" not in reply:
        return str(reply["result"]["value"])
    thrown = reply["exceptionDetails"].get("exception", {})
    failure = script_failure(str(thrown.get("description") or thrown.get("value")))
    if blocked:
        raise AdapterError(
            f"{failure} {code(blocked[-1], 200)} was blocked: an adapter may only read."
        )
    raise failure
