"""Times `look`, and a click then `look`, beside agent-browser and Playwright MCP. Prints Markdown."""

import argparse
import contextlib
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

sys.path.append(str(Path(__file__).resolve().parents[1] / "crawl"))

from sites import audit_site
from tools import AgentBrowser, PlaywrightMcp, Pwg, Tool

# An audit app's page, a pattern for the link to click on it, and a text of the page that follows.
STEPS = {
    "gitea": ("/harbour/tide-tables", r"^Issues \d", "Show the moon phase"),
    "dokuwiki": ("/doku.php?id=start", r"^Recent Changes", "The following pages were changed"),
    "mailpit": ("/", r"@", "HTML Source"),
}

# Lets the last tool's page finish its work before the next is timed.
PAUSE = 0.3


def look_until(tool: Tool, pattern: str) -> str:
    """A tool whose click does not wait for the page is asked again, and that counts."""
    deadline = time.monotonic() + 30
    while not re.search(pattern, seen := tool.look()):
        if time.monotonic() > deadline:
            raise SystemExit(f"{tool.name} never showed {pattern!r}:\n{seen}")
    return seen


def one_round(tool: Tool, url: str, link: str, sign: str) -> Iterator[tuple[str, float, str]]:
    tool.open(url)
    time.sleep(PAUSE)
    began = time.perf_counter()
    seen = tool.look()
    yield "look", time.perf_counter() - began, seen
    ref = next((ref for ref, name in tool.controls(seen) if re.search(link, name.strip())), None)
    if ref is None:
        raise SystemExit(f"{tool.name} shows no link like {link!r}:\n{seen}")
    began = time.perf_counter()
    seen = tool.click(ref) + look_until(tool, sign)
    yield "click, then look", time.perf_counter() - began, seen
    time.sleep(PAUSE)


def unlisted(ours: list[str], theirs: list[str]) -> list[str]:
    """Their controls for which none of ours is left. The tools word a name differently, so a
    control takes the one of ours that shares most of its words, and one with no name takes any."""

    def words(name: str) -> set[str]:
        return set(re.findall(r"\w+", name.lower()))

    def likeness(one: set[str], other: set[str]) -> float:
        return len(one & other) / max(len(one | other), 1)

    left = [words(name) for name in ours]
    missing = []
    for name in sorted(theirs, key=lambda name: -max((likeness(words(name), own) for own in left), default=0)):
        best = max(left, key=lambda own: likeness(words(name), own), default=None)
        if best is not None and (not words(name) or words(name) & best):
            left.remove(best)
        else:
            missing.append(name)
    return missing


def measure(app: str, rounds: int) -> Iterator[str]:
    path, link, sign = STEPS[app]
    with contextlib.ExitStack() as stack:
        url = urljoin(stack.enter_context(audit_site(app)).start, path)
        tools: list[Tool] = []
        for kind in (Pwg, AgentBrowser, PlaywrightMcp):
            tools.append(kind(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))))
            stack.callback(tools[-1].close)
        times: dict[tuple[str, str], list[float]] = defaultdict(list)
        outputs: dict[tuple[str, str], str] = {}
        for _ in range(rounds + 1):
            for tool in tools:
                for step, seconds, seen in one_round(tool, url, link, sign):
                    times[step, tool.name].append(seconds * 1000)
                    outputs[step, tool.name] = seen
    for step in ("look", "click, then look"):
        # The first round warms each tool up.
        ms = [statistics.median(times[step, tool.name][1:]) for tool in tools]
        kb = [len(outputs[step, tool.name].encode()) / 1000 for tool in tools]
        names = [[name for _, name in dict(tool.controls(outputs[step, tool.name])).items()] for tool in tools]
        missing = [unlisted(names[0], theirs) for theirs in names[1:]]
        cells = [f"{ms[at]:.0f} ms, {kb[at]:.1f} kB" for at in range(len(tools))]
        listed = ", ".join(f"{len(theirs) - len(lost)}/{len(theirs)}" for theirs, lost in zip(names[1:], missing))
        yield f"| {app} | {step} | {' | '.join(cells)} | {ms[0] / ms[1]:.2f} | {ms[0] / min(ms[1:]):.2f} | {kb[0] / min(kb[1:]):.2f} | {listed} |"
        if any(missing):
            print(f"Not listed by pwg on {app} after {step}: {missing}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--app", action="append", choices=STEPS, help="only this app; repeats")
    parser.add_argument("--rounds", type=int, default=9, help="how many timings each median is of")
    args = parser.parse_args()
    print("| App | Step | pwg | agent-browser | Playwright MCP | Time over agent-browser's | Over the faster | Size over the smaller | Their controls listed |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- | --- |")
    for app in args.app or STEPS:
        for row in measure(app, args.rounds):
            print(row, flush=True)


main()
