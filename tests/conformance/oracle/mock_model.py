"""A model on loopback that keeps each request and rejects it, and what those requests show."""

import html
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REJECTION = b'{"type":"error","error":{"type":"invalid_request_error","message":"mock"}}'
TEXT_FIELDS = (
    *("system", "messages", "input", "content", "text"),
    *("systemInstruction", "contents", "parts"),
)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with suppress(ValueError):
            self.server.requests.append(json.loads(body))
        self.send_response(400)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(REJECTION)))
        self.end_headers()
        self.wfile.write(REJECTION)

    def log_message(self, *arguments):
        pass


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()


def texts(node):
    """The message texts of a request, whichever API it follows."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for item in node:
            yield from texts(item)
    elif isinstance(node, dict):
        for key in TEXT_FIELDS:
            yield from texts(node.get(key))


def xml_listing(model_input):
    """The entries of `<available_skills>` by name, with their elements still escaped."""
    listing = {}
    for entry in re.findall(r"<skill>(.*?)</skill>", "\n".join(model_input), re.S):
        elements = re.findall(r"<(name|description|location)>(.*?)</\1>", entry, re.S)
        fields = {tag: text.strip() for tag, text in elements}
        if "name" in fields:
            listing[html.unescape(fields["name"])] = fields
    return listing


def with_model_view(skills, listing, model_input):
    """An answer in which each of the agent's skills says what the model was shown of it."""
    shown = []
    for skill in skills:
        entry = listing.get(skill["name"], listing.get(skill["name"].strip()))
        description = entry.get("description") if entry else None
        shown.append(skill | {"model_visible": entry is not None, "model_description": description})
    return {"skills": shown, "model_input": model_input}


def lines_about(word, log):
    return [{"message": line.strip()} for line in log.splitlines() if word in line.lower()]
