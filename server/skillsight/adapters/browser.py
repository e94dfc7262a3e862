"""Running a script in a tab of its own, with requests that could write blocked."""

import asyncio
from contextlib import suppress

from websockets.exceptions import WebSocketException

from skillsight.adapters.devtools import BROWSER, CommandError, DevTools, Message, connected
from skillsight.adapters.failure import AdapterError, SiteError, script_failure
from skillsight.processes import GRACE_SECONDS
from skillsight_model.user_only_settings import MANAGED_CDP, Browser
from skillsight_model.wording import code

_GUARDS: dict[str, Message] = {
    "Network.enable": {},
    "Network.setBypassServiceWorker": {"bypass": True},  # Its requests are not the tab's.
    "Fetch.enable": {},
    "Target.setAutoAttach": {
        "autoAttach": True,
        "waitForDebuggerOnStart": True,
        "flatten": True,
        "filter": [{"type": "iframe"}, {"type": "worker"}],
    },
}
_MOST_PAGES = 4
_PAGE_LEFT = ("navigated or closed", "context was destroyed")
# Gives the page's HTTP status. An image or a tracker that never arrives holds it up for 5 seconds.
_LOADED = """new Promise((resolve) => {
  const check = () => {
    if (document.readyState === 'complete') resolve();
    if (document.readyState === 'interactive') setTimeout(resolve, 5000);
  };
  document.addEventListener('readystatechange', check);
  check();
}).then(() => performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0)"""


async def evaluate_in_browser(browser: Browser, url: str, expression: str) -> str:
    async with connected(browser) as tools:
        if is_ours := browser.context == MANAGED_CDP:
            await tools.call(BROWSER, "Browser.setDownloadBehavior", behavior="deny")
        # In the user's browser, their own tab keeps the focus.
        target = await tools.call(
            BROWSER, "Target.createTarget", url="about:blank", background=not is_ours
        )
        tab = _Tab(tools, target)
        try:
            await tab.open(url)
            return await tab.run(expression)
        finally:
            with suppress(TimeoutError, WebSocketException):
                async with asyncio.timeout(GRACE_SECONDS):
                    await tab.close()


class _Tab:
    def __init__(self, tools: DevTools, target: Message) -> None:
        self._tools, self._target = tools, target
        self._session = ""
        """The tab's session, which is empty unless we are attached."""
        self._blocked = ""
        """The last request that was blocked."""
        tools.on |= {
            "Page.javascriptDialogOpening": self._dismiss,
            "Fetch.requestPaused": self._judge,
            "Target.attachedToTarget": self._adopt,
            "Target.detachedFromTarget": self._lose,
        }

    async def open(self, url: str) -> None:
        call = self._tools.call
        attached = await call(BROWSER, "Target.attachToTarget", **self._target, flatten=True)
        tab = self._session = attached["sessionId"]
        await call(tab, "Page.enable")
        await call(tab, "Emulation.setFocusEmulationEnabled", enabled=True)  # Or its timers crawl.
        reply = await call(tab, "Page.navigate", url=url)
        if problem := "it is a download" if reply.get("isDownload") else reply.get("errorText"):
            raise AdapterError(f"The browser could not open {code(url, 200)} ({problem}).")

    async def run(self, expression: str) -> str:
        """A page that sends the browser on takes the script with it, so that starts again."""
        for _ in range(_MOST_PAGES):
            try:
                return await self._run_in_page(expression)
            except CommandError as error:
                if not any(phrase in str(error) for phrase in _PAGE_LEFT):
                    raise
        raise SiteError("The page kept sending the browser on, before the script could end.")

    async def close(self) -> None:
        """Requests stay blocked only while we are attached, so we stay until the tab is gone."""
        self._tools.on = {"Target.detachedFromTarget": self._lose}
        await self._tools.send(BROWSER, "Target.closeTarget", **self._target)
        with suppress(AdapterError):  # That it is gone is no failure now.
            while self._session:
                await self._tools.receive()

    async def _run_in_page(self, expression: str) -> str:
        status = int(await self._evaluate(_LOADED))
        for method, params in _GUARDS.items():
            await self._tools.call(self._session, method, **params)
        result = await self._evaluate(expression)
        if status >= 400 and result in ("[]", "null"):
            raise SiteError(f"The page answered {status}, and the script found no rows in it.")
        return result

    async def _evaluate(self, expression: str) -> str:
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        reply = await self._tools.call(self._session, "Runtime.evaluate", **options)
        if "exceptionDetails" not in reply:
            return str(reply["result"]["value"])
        thrown = reply["exceptionDetails"].get("exception", {})
        failure = script_failure(str(thrown.get("description") or thrown.get("value")))
        if self._blocked:
            note = f"{code(self._blocked, 200)} was blocked: an adapter may only read."
            raise AdapterError(f"{failure} {note}")
        raise failure

    async def _dismiss(self, session: str, event: Message) -> None:
        await self._tools.send(session, "Page.handleJavaScriptDialog", accept=False)

    async def _lose(self, session: str, event: Message) -> None:
        if event["sessionId"] == self._session:
            self._session = ""
            raise AdapterError("Its tab was closed.")

    async def _adopt(self, session: str, event: Message) -> None:
        """Another site's frame has a process of its own, and the tab's guards do not reach it."""
        for method, params in _GUARDS.items():
            await self._tools.send(event["sessionId"], method, **params)
        await self._tools.send(event["sessionId"], "Runtime.runIfWaitingForDebugger")

    async def _judge(self, session: str, event: Message) -> None:
        request, paused = event["request"], {"requestId": event["requestId"]}
        method = request["method"]
        if method == "OPTIONS":  # A preflight counts as the request that it asks about.
            method = request["headers"].get("Access-Control-Request-Method", method)
        if method in ("GET", "HEAD"):
            await self._tools.send(session, "Fetch.continueRequest", **paused)
        else:
            self._blocked = f"{method} {request['url']}"
            await self._tools.send(
                session, "Fetch.failRequest", **paused, errorReason="BlockedByClient"
            )
