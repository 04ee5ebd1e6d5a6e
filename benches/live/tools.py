"""pwg and its rivals behind one face. Each gets the same Chromium and viewport."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Protocol

MODULES = Path(os.environ["PWG_BENCH_MODULES"], "node_modules")
BROWSER = shutil.which(os.environ.get("PWG_BROWSER") or "chromium-headless-shell") or shutil.which("chromium") or ""
CONTROL_ROLES = "link|button|textbox|searchbox|checkbox|radio|combobox|listbox|menuitem|switch|tab|spinbutton|slider"
QUOTED = r'"(?:[^"\\]|\\.)*"'


class Tool(Protocol):
    name: str

    def open(self, url: str) -> None: ...
    def look(self) -> str: ...
    def click(self, ref: str) -> str: ...
    def close(self) -> None: ...

    def controls(self, seen: str) -> list[tuple[str, str]]:
        """The ref and the name of each control in what `look` gave."""


def unquoted(name: str) -> str:
    return re.sub(r"\\(.)", r"\1", name[1:-1])


def field_mark(role: str) -> str:
    """A word that text fields share, as each tool may name one by its label, title or placeholder."""
    return " textfield" if role in ("textbox", "searchbox", "search", "textarea") else ""


def aria_controls(seen: str) -> list[tuple[str, str]]:
    found = re.findall(rf"- '?({CONTROL_ROLES})(?: ({QUOTED}))? [^\n]*?ref=(\w+)", seen)
    return [(ref, unquoted(name) + field_mark(role)) for role, name, ref in found]


class Command:
    """A tool of which each call is a process."""

    def __init__(self, program: str | Path, env: dict[str, str]) -> None:
        self.program, self.env = program, {**os.environ, **env}

    def run(self, *args: str) -> str:
        done = subprocess.run([self.program, *args], env=self.env, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{self.program} {' '.join(args)} failed: {done.stderr}{done.stdout}")
        return done.stdout


class Pwg(Command):
    name = "pwg"

    def __init__(self, folder: str) -> None:
        super().__init__(os.environ["PWG_BINARY"], {"PWG_HOME": folder, "PWG_BROWSER": BROWSER})
        self.run("session", "start")

    def open(self, url: str) -> None:
        self.run("page", "open", url)

    def look(self) -> str:
        return self.run("page", "look")

    def click(self, ref: str) -> str:
        return self.run("page", "click", ref)

    def close(self) -> None:
        self.run("session", "stop")

    def controls(self, seen: str) -> list[tuple[str, str]]:
        found = re.findall(rf"\[(\d+) ([\w-]+) ({QUOTED})[a-z ]*?(?: shows ({QUOTED}))?[\]=o]", seen)
        return [(ref, f"{unquoted(name)} {unquoted(shown)}{field_mark(role)}") for ref, role, name, shown in found]


class AgentBrowser(Command):
    """Its native binary, without the Node.js script that npm puts in front."""

    name = "agent-browser"

    def __init__(self, folder: str) -> None:
        machine = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
        program = MODULES / f"agent-browser/bin/agent-browser-{sys.platform}-{machine}"
        program.chmod(0o755)
        env = {"HOME": folder, "XDG_RUNTIME_DIR": folder, "AGENT_BROWSER_EXECUTABLE_PATH": BROWSER}
        super().__init__(program, {**env, "AGENT_BROWSER_ARGS": "--no-sandbox"})
        self.run("set", "viewport", "1366", "900")

    def open(self, url: str) -> None:
        self.run("open", url)

    def look(self) -> str:
        return self.run("snapshot")

    def click(self, ref: str) -> str:
        return self.run("click", f"@{ref}")

    def close(self) -> None:
        self.run("close")

    def controls(self, seen: str) -> list[tuple[str, str]]:
        return aria_controls(seen)


class PlaywrightMcp:
    """A server that stays connected, so its calls start no process."""

    name = "Playwright MCP"

    def __init__(self, folder: str) -> None:
        command = ["node", MODULES / "@playwright/mcp/cli.js", "--headless", "--isolated", "--no-sandbox"]
        command += [f"--executable-path={BROWSER}", "--viewport-size=1366x900"]
        pipe = subprocess.PIPE
        self.server = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True)
        client = {"name": "pwg-bench", "version": "1"}
        self.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message: dict[str, Any]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)

    def ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self.send({"id": 1, "method": method, "params": params})
        return next(reply["result"] for reply in map(json.loads, self.server.stdout or []) if "method" not in reply)

    def call(self, tool: str, **arguments: str) -> str:
        result = self.ask("tools/call", {"name": f"browser_{tool}", "arguments": arguments})
        text = "".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise SystemExit(f"Playwright MCP's {tool} failed: {text}")
        return text

    def open(self, url: str) -> None:
        self.call("navigate", url=url)

    def look(self) -> str:
        return self.call("snapshot")

    def click(self, ref: str) -> str:
        return self.call("click", target=ref)

    def close(self) -> None:
        self.call("close")
        self.server.terminate()
        self.server.wait()

    def controls(self, seen: str) -> list[tuple[str, str]]:
        return aria_controls(seen)
