"""A network namespace with only loopback, in which an agent can reach nothing but our mock."""

import os
import shutil
import socket
import subprocess

from tests.conformance.oracle.driver import OracleError

SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def system_tool(name):
    path = shutil.which(name, path=SYSTEM_PATH)
    if path is None:
        raise OracleError(f"{name} is required")
    return path


def without_network(*command):
    """The command line that runs a command in a namespace of its own."""
    return [system_tool("unshare"), "-n" if os.geteuid() == 0 else "-rn", *command]


def enable_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise OracleError("refusing to run: an interface other than loopback is visible")
    subprocess.run([system_tool("ip"), "link", "set", "lo", "up"], check=True)
