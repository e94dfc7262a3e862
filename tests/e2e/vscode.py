"""Real VS Code with the packaged extension: code-server, driven in Chromium."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from tests.e2e.editor_scene import PATH, program
from tests.support.world import REPOSITORY

EXTENSION = REPOSITORY / "editors/vscode"
TOOLS = REPOSITORY / ".tools/code-server/bin"
PATIENCE_MILLISECONDS = 90_000
GLANCE_MILLISECONDS = 5_000
SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}

expect.set_options(timeout=PATIENCE_MILLISECONDS)


def until_it_works(step):
    """VS Code drops a menu, a hover or a click whenever it redraws what is under it."""
    for _ in range(PATIENCE_MILLISECONDS // GLANCE_MILLISECONDS):
        with suppress(AssertionError):
            return step()
    return step()


class VSCode:
    def __init__(self, page):
        self.page, self.keys = page, page.keyboard
        self.status = page.locator(".statusbar")
        # The other kind is the tooltip of whatever the mouse rests on.
        self.hover = page.locator(".monaco-hover:not(.workbench-hover):visible")
        self.text = page.locator(".editor-instance .view-lines").last
        self.form = page.locator("iframe.webview").last.content_frame.frame_locator("#active-frame")
        self._picker = page.locator(".quick-input-widget")

    def tab(self, title):
        """The page in the tab of this title."""
        frames = self.page.locator("iframe.webview:visible")
        return frames.content_frame.frame_locator(f'#active-frame[title^="{title}"]')

    def command(self, title):
        def open_palette():  # A key is lost if the page that has the focus is just closing.
            self.keys.press("F1")
            expect(self._picker).to_be_visible(timeout=GLANCE_MILLISECONDS)

        until_it_works(open_palette)
        self._picker.locator("input[type=text]").fill(f">{title}")
        self.choose(title)

    def choose(self, text):
        self._picker.locator(".monaco-list-row", has_text=text).first.click()

    def enter(self, title, text):
        expect(self._picker).to_contain_text(title)
        self._picker.locator("input[type=text]").fill(text)
        self.keys.press("Enter")

    def open(self, path):
        self.keys.press("F1")
        self._picker.locator("input[type=text]").fill(str(path))
        self.choose(path.name)
        expect(self._picker).to_be_hidden()
        expect(self.page.locator(f'.monaco-editor[data-uri$="{path}"] .view-lines')).to_be_visible()

    def hover_at(self, line, column, text):
        self.keys.press("Control+G")
        self._picker.locator("input[type=text]").fill(f":{line}:{column}")
        self.choose(f"line {line}")

        def open_hover():
            self.keys.press("Escape")
            self.keys.press("Control+K")
            self.keys.press("Control+I")
            expect(self.hover).to_contain_text(text, timeout=GLANCE_MILLISECONDS)

        until_it_works(open_hover)

    def code_action(self, title):
        menu = self.page.locator(".action-widget").first

        def open_menu():
            self.keys.press("Escape")
            self.keys.press("Control+.")
            expect(menu).to_contain_text(title, timeout=GLANCE_MILLISECONDS)

        until_it_works(open_menu)
        while title not in menu.locator(".focused").inner_text():
            self.keys.press("ArrowDown")
        self.keys.press("Enter")

    def agree_to(self, text, button):
        expect(self.form.locator("pre")).to_contain_text(text)
        self.form.get_by_role("button", name=button).click()

    def press(self, button):
        """In a dialog or a notification."""
        places = self.page.locator(".monaco-dialog-box, .notifications-toasts")
        places.get_by_role("button", name=button, exact=True).click()

    def says(self, text):
        expect(self.page.locator(".notifications-toasts")).to_contain_text(text)

    def view(self, title):
        return self.page.locator(".pane", has=self.page.locator(f'h3:text-is("{title}")'))

    def row(self, view, pattern):
        return self.view(view).locator(".monaco-list-row", has_text=re.compile(pattern)).first

    def row_action(self, row, title):
        row.hover()
        row.get_by_role("button", name=title).click()

    def tick(self, row, checked, effect):
        """Until `effect` is in sight."""
        box = row.get_by_role("checkbox")

        def click():
            if box.is_checked() != checked:
                box.click()
            expect(effect).to_be_visible(timeout=GLANCE_MILLISECONDS)

        until_it_works(click)

    def toggle(self, view):
        self.view(view).locator("h3").click()

    def reload(self):
        with self.page.expect_navigation():
            self.command("Developer: Reload Window")

    def show_side_bar(self):
        self.page.locator(".activitybar").get_by_role("tab", name="Skillsight").click()


@contextmanager
def code_server(world, trusted):
    """It yields the address of a server that has the .vsix installed."""
    data = world.top / "vscode"
    (data / "User").mkdir(parents=True)
    (data / "User/settings.json").write_text(json.dumps(SETTINGS))
    (data / "config.yaml").write_text("auth: none\nbind-addr: 127.0.0.1:0\n")
    # The launcher takes the first `node` that it finds, and needs a few of the system's programs.
    env = world.env | {"PATH": f"{TOOLS}:{world.env['PATH']}:/bin", "EXTENSIONS_GALLERY": "{}"}
    world.write("~/.profile", f"PATH='{env['PATH']}'")  # Extensions get a login shell's PATH.
    command = [TOOLS / "code-server", "--config", data / "config.yaml", "--user-data-dir", data]
    command += ["--extensions-dir", data / "extensions"]
    vsix = EXTENSION / "skillsight.vsix"
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True)
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    command += ["--disable-workspace-trust"] * trusted
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            ready = next(line for line in server.stdout if "HTTP server listening" in line)
            yield re.search(r"http://\S+", ready)[0]
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@contextmanager
def vscode(world, trusted=True):
    with code_server(world, trusted) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            env=world.env | {"PATH": PATH},
        )
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        try:
            page.goto(f"{url}?{urlencode({'folder': world.project})}")
            yield VSCode(page)
        except BaseException:
            page.screenshot(path=world.top / "failure.png")
            print(f"The window is shown in {world.top / 'failure.png'}.")
            raise
        finally:
            browser.close()
