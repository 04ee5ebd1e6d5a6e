"""The sites that the benchmark crawls, each served on loopback for the length of a `with`."""

import contextlib
import http.client
import http.server
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
BROWSER = shutil.which(os.environ.get("PWG_BROWSER") or "chromium-headless-shell") or shutil.which("chromium") or ""


@dataclass
class Site:
    start: str
    login: dict[str, str] | None = None


def answers(port: int) -> bool:
    """Some servers listen long before they can answer."""
    with contextlib.suppress(OSError), contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as link:
        link.request("GET", "/")
        return link.getresponse().status < 500
    return False


@contextlib.contextmanager
def audit_site(name: str) -> Iterator[Site]:
    folder = REPO / "audit" / name
    goals = json.loads(((folder if folder.exists() else REPO / "audit/wide" / name) / "goals.json").read_text())
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(REPO / "audit/site.sh"), "serve", name, str(port)]
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        while not answers(port):
            if server.poll() is not None:
                raise SystemExit(f"{name} did not start; try audit/site.sh serve {name} {port}")
            time.sleep(0.2)
        origin, login = f"http://127.0.0.1:{port}", goals.get("login")
        yield Site(origin + goals["start"], login and {**login, "url": origin + login["path"]})
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def entrance(site: Site, home: str) -> tuple[list[str], dict[str, str]]:
    """The flags and the environment with which pwg gets into a site, from an empty data folder."""
    env = {**os.environ, "PWG_HOME": home, "PWG_MODEL": "none", "PWG_BROWSER": BROWSER}
    if not site.login:
        return [], env
    entry = {key: site.login[key] for key in ("url", "username")}
    Path(home, "login.json").write_text(json.dumps({site.start.split("/")[2]: entry}))
    return [f"--login-config={home}/login.json"], {**env, "PWG_PASSWORD": site.login["password"]}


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
