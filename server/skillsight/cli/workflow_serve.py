"""`workflow serve`."""

import asyncio
import ipaddress
import socket
import sys
from argparse import Namespace
from importlib.util import find_spec
from urllib.parse import quote

from skillsight.cli.output import Output, here
from skillsight.operations.workflows import bound_services, require_addressable
from skillsight.web import token_in
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError


def serve(arguments: Namespace, out: Output) -> int:
    if not (find_spec("starlette") and find_spec("uvicorn")):
        hint = 'Install Skillsight with its extra: `pip install ".[serve]"` in its folder.'
        raise SkillsightError(ErrorCode.UNAVAILABLE, "The HTTP host is not installed.", hint)
    from skillsight import workflow_host

    require_addressable(arguments.scope, "a scope")
    session = here()
    workspace = session.workspace
    token = _token(workspace.snapshot.layout.settings.serve.token_env)
    with _listen(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        origin = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        base = f"{origin}/api/scopes/{quote(arguments.scope)}/services"
        services = [
            {"name": bound.name, "revision": bound.revision, "url": f"{base}/{quote(bound.name)}"}
            for bound in bound_services(session)
        ]
        if out.as_json:
            out.data({"url": origin, "scope": arguments.scope, "services": services})
        else:
            out.lines([f"{service['url']}  {service['revision']}"] for service in services)
        sys.stdout.flush()
        if not ipaddress.ip_address(address).is_loopback:
            out.note("Other machines can reach this, and the token travels unencrypted. Add TLS.")
        idle = "" if services else " No service is bound yet."
        out.note(f"Serving at {origin}.{idle} Stop with Ctrl+C.")
        asyncio.run(workflow_host.serve(workspace, listener, arguments.scope, token))
    return 0


def _token(variable: str) -> str:
    if not (token := token_in(variable)):
        raise SkillsightError(
            ErrorCode.NOT_READY,
            f"The variable {code(variable)} is not set to a token, and nothing is served without.",
            "Set it to a long random text, or name another as `token_env` under `[serve]`.",
        )
    return token


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        message = f"Nothing can listen at {code(host)}, port {port}: {error}."
        raise SkillsightError(ErrorCode.IO_FAILED, message, "Choose another.") from error
