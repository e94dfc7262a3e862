"""A real Neovim with the plug-in, and a real sshd to reach a server through."""

import getpass
import json
import os
import shlex
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.e2e.editor_scene import program
from tests.support.world import REPOSITORY, SKILLSIGHT, World

NVIM = REPOSITORY / ".tools/nvim/bin/nvim"
PLUGIN = REPOSITORY / "editors/nvim"


class Neovim:
    """In Lua given to it, `...` stands for the further arguments."""

    def __init__(self, process):
        self._process = process

    def lua(self, code, *arguments, wait=False):
        request = {"code": code, "arguments": arguments, "wait": wait}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline())
        assert not reply["failure"], f"{code} {arguments}\n{reply['failure']}"
        return reply.get("value")

    def get(self, expression, *arguments):
        return self.lua(f"return {expression}", *arguments)

    def until(self, expression, *arguments):
        return self.lua(f"return {expression}", *arguments, wait=True)

    def command(self, line):
        self.lua("vim.cmd(...)", line)

    def type(self, keys):
        self.lua("vim.api.nvim_input(...)", keys)

    def edit(self, name):
        self.command(f"silent only | edit {name}")
        self.until("vim.lsp.get_clients({ bufnr = 0 })[1] ~= nil")

    def shows(self, text):
        return self.until("screen():find(..., 1, true) and screen()", text)

    def says(self, text):
        self.until("table.concat(messages, '\\n'):find(..., 1, true)", text)

    def findings(self, count):
        """The current buffer's diagnostics, once there are that many."""
        return self.until("#vim.diagnostic.get(0) == ... and vim.diagnostic.get(0)", count)

    def answer(self, prompt, answer):
        """Type the answer, or choose the first item that holds it. It returns the items."""
        asked = self.until("question and { prompt = question.prompt, labels = question.labels }")
        assert prompt in asked["prompt"]
        if labels := asked.get("labels"):
            fitting = [at for at, label in enumerate(labels, 1) if answer and answer in label]
            assert fitting or answer is None, labels
            answer = fitting[0] if fitting else None
        given = [] if answer is None else [answer]
        self.lua("local done = question.done; question = nil; done(...)", *given)
        return labels

    def agree_to(self, text):
        """Once a review shows the text. It returns all that is in sight."""
        seen = self.until(
            "vim.wo.winbar:find('gy') and screen():find(..., 1, true) and screen()", text
        )
        self.command("normal gy")
        return seen

    def completions(self, line):
        return self.get("vim.fn.getcompletion(..., 'cmdline')", line)


@contextmanager
def neovim(world, command=None, wrapper=()):
    """Without a command, the plug-in's own is used."""
    driver = Path(__file__).with_name("neovim_driver.lua")
    with subprocess.Popen(
        [*wrapper, NVIM, "--clean", "--headless", "-n", "-S", driver],
        cwd=world.project,
        env=world.env | {"PLUGIN": str(PLUGIN)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            editor = Neovim(process)
            if command:
                editor.lua("vim.lsp.config('skillsight', { cmd = ... })", command)
            editor.lua("vim.lsp.enable('skillsight')")
            yield editor
            assert "traceback" not in (log := editor.get("vim.fn.execute('messages')")), log
        finally:
            process.terminate()


@contextmanager
def sshd(world, folder):
    """It yields the `ssh` command that logs in to `world`'s home and environment."""
    for key in ("host", "user"):
        subprocess.run(
            [program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)  # Only the system's own service would make it.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = " ".join(f'"{name}={value}"' for name, value in world.env.items())
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\n"
        f"AuthorizedKeysFile {folder}/user.pub\nSetEnv {environment}\nPidFile none\n"
        "StrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n"
    )
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "ssh_config").write_text(
        f"Port {port}\nUser {getpass.getuser()}\nIdentityFile {folder}/user\nIdentitiesOnly yes\n"
        f"IdentityAgent none\nBatchMode yes\nUserKnownHostsFile {folder}/known_hosts\n"
    )
    command = [program("sshd"), "-D", "-e", "-f", folder / "sshd_config"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            assert any("listening" in line for line in daemon.stderr), "sshd did not start."
            yield [program("ssh"), "-F", f"{folder}/ssh_config", "-T", "127.0.0.1"]
        finally:
            daemon.terminate()


@contextmanager
def neovim_over_ssh(world, top, mapped=True):
    """In the editor's mount namespace, the server's side is covered up, and only its project is
    mounted again: at another path, or if it is not `mapped`, at the same."""
    client = World(top, git=False)
    seen_at = client.project if mapped else world.project
    mount, staged = program("mount"), shlex.quote(str(client.project))
    project, place = shlex.quote(str(world.project)), shlex.quote(str(seen_at))
    script = (
        f"{mount} --bind {project} {staged} && {mount} -t tmpfs none {shlex.quote(str(world.top))} "
        f'&& {mount} --mkdir --bind {staged} {place} && cd {place} && exec "$@"'
    )
    wrapper = [program("unshare"), "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh"]
    serve = [*SKILLSIGHT, "serve", *["--path-map", f"{seen_at}={world.project}"] * mapped]
    with sshd(world, top) as ssh, neovim(client, [*ssh, shlex.join(serve)], wrapper) as editor:
        yield editor
