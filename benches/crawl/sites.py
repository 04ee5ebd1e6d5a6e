"""The sites that the benchmark crawls, each served on loopback for the length of a `with`."""

import contextlib
import http.server
import json
import os
import random
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]


@dataclass
class Site:
    start: str
    login: dict[str, str] | None = None


@contextlib.contextmanager
def audit_site(name: str) -> Iterator[Site]:
    goals = json.loads((REPO / "audit" / name / "goals.json").read_text())
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [REPO / "audit/site.sh", "serve", name, str(port)]
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        while True:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            if server.poll() is not None:
                raise SystemExit(f"{name} did not start; try audit/site.sh serve {name} {port}")
            time.sleep(0.2)
        origin, login = f"http://127.0.0.1:{port}", goals.get("login")
        yield Site(origin + goals["start"], login and {**login, "url": origin + login["path"]})
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def article(number: int, pages: int) -> str:
    """A page with words of its own, and links that make the site a tree."""
    pick = random.Random(number)

    def words(count: int) -> str:
        return " ".join("".join(pick.choices("abdegiklmnorstu", k=7)) for _ in range(count))

    title, children = words(3), range(number * 8 + 1, min(number * 8 + 9, pages))
    links = "".join(f'<li><a href="/article/{child}">{words(2)}</a>' for child in children)
    return f"<!doctype html><title>{title}</title><h1>{title}</h1><p>{words(120)}<ul>{links}</ul>"


@contextlib.contextmanager
def generated_site(pages: int, latency: float = 0) -> Iterator[Site]:
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            number = self.path.removeprefix("/article/")
            if not number.isdigit():
                return self.send_error(404)
            time.sleep(latency)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(article(int(number), pages).encode())

        def log_message(self, *_: object) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Site(f"http://127.0.0.1:{server.server_port}/article/0")
        finally:
            server.shutdown()
