import socket
import subprocess

from tests.support.servers import configure
from tests.support.world import REPOSITORY

TOOLS = REPOSITORY / ".tools"


def test_a_service_skill_gets_its_answer_from_a_real_model(world):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 2048 -t 1 --temp 0 --jinja --no-webui --offline"
    command = [TOOLS / "llama/bin/llama-server", "-m", TOOLS / "model.gguf", *options.split()]
    world.skill(
        "~/.agents/skills/capital",
        "Answers a question on geography.",
        body="What is the capital of $country? Answer in one short sentence.",
    )
    world.write(
        "~/.agents/skills/capital/service.yaml", "slotSchema: [{key: country, required: true}]"
    )
    configure(world, agent=f'url = "http://127.0.0.1:{port}/v1"')
    with subprocess.Popen(
        command, env=world.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            assert any("server is listening" in line for line in server.stdout)
            ran = world.spawn("run", "capital", "country=France", "--format", "json").json
        finally:
            server.kill()
    assert (ran["status"], ran["reason"]) == ("success", None)
    assert "Paris" in ran["output"]
