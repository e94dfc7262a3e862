"""A tenant's server and a model, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BOOTSTRAP = "/api/v1/public/tenants/acme/client/bootstrap"
SCENES = "/scene-api/v1/service-skills"
CHAT = "/v1/chat/completions"
TOKEN, KEY = "tenant-token-123", "model-key-456"


def slot(key, kind="text", **more):
    return {
        "key": key,
        "label": key.title(),
        "type": kind,
        "required": True,
        "placeholder": "",
    } | more


def item(name, *slots, runner="instant", **more):
    return {
        "id": name,
        "title": name.title(),
        "summary": f"Does {name}.",
        "category": "Team",
        "version": "3",
        "source": "cloud_catalog",
        "runnerType": runner,
        "defaultExecutorBinding": "agent_turn" if runner == "instant" else "automation_job",
        "executionLocation": "client_default",
        "slotSchema": list(slots),
    } | more


WHEN = slot("when", "schedule_time", required=False, defaultValue="每周五 16:30")
TONES = [{"value": "dry", "label": "Matter of fact"}, {"value": "warm", "label": "Warm"}]
ITEMS = [
    item("summary", slot("topic"), slot("tone", "enum", defaultValue="dry", options=TONES)),
    item("digest", slot("topic"), WHEN, runner="scheduled"),
    item("watch", slot("topic"), WHEN, runner="managed"),
    item(
        "render",
        slot("topic"),
        executionLocation="cloud_required",
        defaultExecutorBinding="cloud_scene",
    ),
]


def catalog(items=ITEMS, **more):
    return {
        "version": "7",
        "tenantId": "acme",
        "syncedAt": "2026-04-01T08:00:00Z",
        "items": items,
    } | more


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.body = json.loads(body) if body else None
        self.server.requests.append((self.path, self.headers.get("Authorization"), self.body))
        answer = self.server.routes.get(
            self.path.partition("?")[0], (404, {"message": "Not here."})
        )
        answer(self) if callable(answer) else self.reply(*answer)

    do_POST = do_GET  # noqa: N815

    def reply(self, status, data, missing=0):
        body = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)

    def events(self, *events):
        """Each is JSON, a (name, JSON) pair, raw text, or something to wait for."""
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            if isinstance(event, threading.Event):
                event.wait(30)
                continue
            name, data = event if isinstance(event, tuple) else (None, event)
            head = f"event: {name}\n" if name else ""
            self.wfile.write(
                f"{head}data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode()
            )

    def log_message(self, *_):
        pass


def words(text):
    return {"choices": [{"index": 0, "delta": {"content": text}}]}


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests, self.released = (
            f"http://127.0.0.1:{self.server_port}",
            [],
            threading.Event(),
        )
        self.routes = {
            CHAT: lambda handler: handler.events(
                words("Answer "), words(f"{len(self.prompts)}."), "[DONE]"
            )
        }
        self.publish(catalog())
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def publish(self, published):
        others = {"serviceCatalog": catalog([item("decoy")]), "session": {"token": TOKEN}}
        self.routes[BOOTSTRAP] = (
            200,
            {"code": 200, "data": others | {"serviceSkillCatalog": published}},
        )

    @property
    def prompts(self):
        return [body["messages"][0]["content"] for path, _, body in self.requests if path == CHAT]

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""


def configure(world, model=None, tenant=None, agent="", extra=""):
    world.env |= {"ACME_TOKEN": TOKEN, "MODEL_KEY": KEY, "TZ": "Europe/Berlin"}
    if model:
        agent += f'\nurl = "{model.url}/v1"\nmodel = "m"\napi_key_env = "MODEL_KEY"'
    text = f"[agent]\n{agent}\n" if agent else ""
    if tenant:
        text += (
            f'[catalog]\nurl = "{tenant.url}"\ntenant = "acme"\ntoken_env = "ACME_TOKEN"\n{extra}\n'
        )
    world.write("~/.config/skillsight/config.toml", text)
