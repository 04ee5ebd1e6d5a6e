"""Serves the boatyard's bundle and API on loopback. Usage: serve.py PORT"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
DATA = json.loads((HERE / "data.json").read_text())


def look_up(keys: list[str]) -> Any:
    found = DATA
    for key in keys:
        found = found[key] if isinstance(found, dict) else {str(one["id"]): one for one in found}[key]
    return found


class Boatyard(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path.startswith("/api/"):
            try:
                self.answer(200, "application/json", json.dumps(look_up(self.path.split("/")[2:])))
            except KeyError:
                self.answer(404, "application/json", "{}")
        elif self.path == "/app.js":
            self.answer(200, "text/javascript", (HERE / "app.js").read_text())
        else:
            self.answer(200, "text/html", (HERE / "index.html").read_text())

    def answer(self, status: int, kind: str, body: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Boatyard).serve_forever()
