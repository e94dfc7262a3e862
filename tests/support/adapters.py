"""Adapters that are written out in a test, and a site on loopback for them to read."""

import textwrap
from urllib.parse import parse_qs, urlsplit

DRAFT = "site: demo\nname: rows\ndomain: example.com\n"
ARGS = """\
args:
  q: {type: str, default: ''}
  n: {type: int, default: 2}
  on: {type: bool, default: false}
"""


def source(pipeline, head="browser: false\n", site=None):
    """`SITE` stands for the site's address."""
    text = f"{DRAFT}{head}{ARGS}pipeline:\n{textwrap.dedent(pipeline).strip()}\n"
    return text.replace("SITE", site.url) if site else text


def install(world, text):
    result = world.json("import", world.write("~/adapter.yaml", text), "--all", "--yes")
    assert result["refused"] == []
    return result["imported"][0]["id"]


def asked(site):
    """The path and the query of each request."""
    parts = (urlsplit(path) for path, _, _ in site.requests)
    return [(url.path, parse_qs(url.query)) for url in parts if url.path != "/favicon.ico"]


def page(html, **headers):
    def answer(handler):
        handler.send_response(302 if "Location" in headers else 200)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(html.encode())

    return answer
