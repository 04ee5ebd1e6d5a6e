"""Measures the crawler against its speed targets, and prints a Markdown table. Linux only."""

import argparse
import contextlib
import functools
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sites import BROWSER, Site, audit_site, entrance, generated_site

WORKERS = 2
SERVER_RENDERED = ["python-docs", "django-admin", "dokuwiki", "trac", "datasette", "gitea"]
COLD_GOAL = "edit the publisher Heron Press"
ORIGINAL_ASK = 7.5  # Seconds, as pinchtab-webgraph publishes them.
PWG = os.environ["PWG_BINARY"]

# What was measured, its figures, the result, the target, and whether that is met.
Row = tuple[str, str, str, str, bool]


@dataclass
class Crawl:
    report: dict[str, Any]
    seconds: float
    urls: list[str]
    # By a number of states: the seconds until then, and pwg's peak resident MB until then.
    marks: dict[int, tuple[float, float]]


def cold_ask(site: Site, goal: str) -> tuple[float, list[str]]:
    """The seconds of a whole `pwg ask` whose answer is two clicks deep, and the pages of its route."""
    with tempfile.TemporaryDirectory() as home:
        login, env = entrance(site, home)
        began = time.monotonic()
        command = [PWG, "ask", "--json", f"--start={site.start}", f"--goal={goal}", *login]
        asked = json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE).stdout)
        seconds = time.monotonic() - began
    answer = next(iter(asked.get("results", [])), {})
    if answer.get("clicks") != 2 or not answer["form"]:
        raise SystemExit(f"“{goal}” gave no form two clicks deep: {asked}")
    return seconds, [site.start, answer["state_url"], answer["opens_at"]]


def crawl(site: Site, states: int, workers: int = WORKERS, export: bool = False, watch: bool = False) -> Crawl:
    """With `watch` it has marks and no report, as --json silences the progress lines."""
    with tempfile.TemporaryDirectory() as home:
        command = [PWG, "crawl", site.start, f"--max-states={states}", f"--workers={workers}"]
        login, env = entrance(site, home)
        command += login
        if not watch:
            command.append("--json")
        if export:
            command += [f"--out={home}/graph", "--no-dump-controls"]
        began, marks, peak, output = time.monotonic(), {}, 0.0, Path(home, "report")
        with output.open("w") as out:
            pwg = subprocess.Popen(command, env=env, stdout=out, stderr=subprocess.PIPE, text=True)
        while pwg.poll() is None:
            line = pwg.stderr.readline()
            with contextlib.suppress(OSError, TypeError):  # It has just ended.
                status = Path(f"/proc/{pwg.pid}/status").read_text()
                peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
            if found := re.search(r"\[(\d+) states", line):
                marks[int(found[1])] = (time.monotonic() - began, peak)
        if pwg.returncode:
            raise SystemExit(f"pwg failed on {site.start}: {output.read_text()}")
        report = {} if watch else json.loads(output.read_text())
        found = json.loads(Path(home, "graph.json").read_text())["states"] if export else []
        urls = dict.fromkeys([site.start, *(state["url"].split("#")[0] for state in found)])
        return Crawl(report, time.monotonic() - began if watch else report["seconds"], list(urls), marks)


def rival(name: str, site: Site, urls: list[str]) -> dict[str, float]:
    job = {"rival": name, "modules": os.environ["PWG_BENCH_MODULES"], "browser": BROWSER}
    job |= {"workers": WORKERS, "urls": urls, "login": site.login}
    command = ["node", Path(__file__).with_name("rivals.mjs")]
    env = {**os.environ, "CRAWLEE_LOG_LEVEL": "OFF"}
    done = subprocess.run(command, input=json.dumps(job), env=env, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


class Bench:
    """Each public method is a part. Parts share their crawls of the audit sites."""

    def __init__(self, tiny: bool, servers: contextlib.ExitStack) -> None:
        self.tiny, self.servers = tiny, servers

    @functools.cache
    def _crawled(self, name: str) -> tuple[Site, Crawl]:
        site = self.servers.enter_context(audit_site(name))
        return site, crawl(site, 4 if self.tiny else 150, export=True)

    def floor(self) -> Iterator[Row]:
        for name, most in [("python-docs", 1.5), ("django-admin", 1.3)]:
            site, run = self._crawled(name)
            least = rival("floor", site, run.urls)["seconds"]
            figures = f"{run.seconds:.1f} s against {least:.1f} s, {len(run.urls)} URLs; {run.report['time']}"
            ratio = run.seconds / least
            yield f"Time over the floor, {name}", figures, f"{ratio:.2f}", f"at most {most}", ratio <= most

    def loads(self) -> Iterator[Row]:
        for name in SERVER_RENDERED[: 2 if self.tiny else None]:
            report = self._crawled(name)[1].report
            ratio = report["page_loads"] / report["states"]
            figures = f"{report['page_loads']} loads, {report['states']} states"
            yield f"Page loads a state, {name}", figures, f"{ratio:.2f}", "at most 1.5", ratio <= 1.5

    def crawlee(self) -> Iterator[Row]:
        site, run = self._crawled("python-docs")
        other = rival("crawlee", site, run.urls)
        ours, theirs = len(run.urls) / run.seconds, other["pages"] / other["seconds"]
        figures = f"{ours:.2f} against {theirs:.2f} pages a second"
        yield "Speed over Crawlee's, python-docs", figures, f"{ours / theirs:.2f}", "at least 2.5", ours / theirs >= 2.5

    def ask(self) -> Iterator[Row]:
        with audit_site("django-admin") as site:
            runs = [cold_ask(site, COLD_GOAL) for _ in range(1 if self.tiny else 5)]
            least = statistics.median(rival("floor", site, urls)["seconds"] for _, urls in runs)
        seconds = statistics.median(seconds for seconds, _ in runs)
        figures = f"{seconds:.2f} s; signing in and loading the route's pages takes {least:.2f} s"
        ratio = seconds / ORIGINAL_ASK
        yield "A cold ask over the original's published time", figures, f"{ratio:.2f}", "under 0.5", ratio < 0.5

    def workers(self) -> Iterator[Row]:
        pages = 5 if self.tiny else 120
        with generated_site(pages, latency=0.3) as site:
            one, four = (crawl(site, pages * 2, count).seconds for count in (1, 4))
        figures = f"{one:.1f} s against {four:.1f} s, {pages} pages"
        yield "4 workers over 1, 300 ms latency", figures, f"{one / four:.2f}", "at least 3", one / four >= 3

    def scale(self) -> Iterator[Row]:
        few, many = (4, 12) if self.tiny else (500, 5000)
        with generated_site(many + 1) as site:
            marks = crawl(site, many + 1, watch=True).marks
        if max(marks, default=0) < many:
            raise SystemExit(f"the crawl found only {max(marks, default=0)} of {many} states")

        def pace(end: int) -> float:
            return (marks[end][0] - marks[end - few + 1][0]) / (few - 1) * 1000

        peak, ratio = marks[many][1], pace(many) / pace(few)
        figures = f"{marks[few][1]:.0f} MB at {few} states"
        yield f"pwg's peak memory at {many} states", figures, f"{peak:.0f} MB", "under 300 MB", peak < 300
        figures = f"{pace(many):.0f} ms against {pace(few):.0f} ms"
        what = f"Time a state, last {few} of {many} over first {few}"
        yield what, figures, f"{ratio:.2f}", "level (at most 1.2)", ratio <= 1.2


def main() -> None:
    parts = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="run only this; repeats")
    parser.add_argument("--tiny", action="store_true", help="only show that it runs")
    args = parser.parse_args()
    if not BROWSER:
        parser.error("no Chromium was found; set PWG_BROWSER")
    version = subprocess.run([BROWSER, "--version"], capture_output=True, text=True).stdout.strip()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start, {version}, {WORKERS} workers.")
    print("\n| Measure | Figures | Result | Target | |\n| --- | --- | --- | --- | --- |")
    with contextlib.ExitStack() as servers:
        bench = Bench(args.tiny, servers)
        for part in args.part or parts:
            for *cells, met in getattr(bench, part)():
                verdict = "too small to tell" if args.tiny else "met" if met else "**missed**"
                print("|", " | ".join([*cells, verdict]), "|", flush=True)


if __name__ == "__main__":
    main()
