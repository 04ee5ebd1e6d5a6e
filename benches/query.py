#!/usr/bin/env python3
"""Times pwg's queries, import and export as whole processes, and prints Markdown tables."""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

import generated_graph as generated
import recorded

SITE = ["--host", generated.HOST]
FORMATS = ["turtle", "json", "html", "graphml"]
PARTS = ["import", "queries", "encoder", "records", "lists", "exports", "turtle", "neo4j"]

# The most that a verb may take, in floors, by the number of states.
TARGETS = {
    "howto": {200: 1.5, 2000: 1.5, 20000: 4},
    "find_content": {200: 2, 2000: 1.8, 20000: 15},
}

Column = dict[str, str]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def result(self) -> dict[str, Any]:
        return json.loads(self.output)

    def cost(self, size: int) -> str:
        each = 1000 * self.cpu_seconds / size
        return f"{self.cpu_seconds:.1f} s ({each:.1f} ms a state), {self.megabytes:,.0f} MB"


@dataclass
class Pwg:
    program: str
    env: dict[str, str]

    def run(self, *arguments: str) -> Run:
        started = time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen([self.program, *arguments], env=self.env, text=True, **pipes) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - started
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"pwg {' '.join(arguments)} failed:\n{output}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6, output)


def time_queries(pwg: Pwg, size: int, repeats: int) -> Column:
    """Takes the questions in turn, so that a busy moment slows all of them alike."""
    calls = {("floor", ""): ["graph_summary"]}
    for name, goal in generated.goals(size).items():
        calls["howto", name] = ["howto", "--goal", goal]
    for name, text in generated.texts(size).items():
        calls["find_content", name] = ["find_content", "--text", text]
    for call in calls.values():  # Warms the page cache, and makes sure that a hit is what is timed.
        if pwg.run("query", *call, *SITE).result().get("status", "ok") != "ok":
            sys.exit(f"pwg query {' '.join(call)} found nothing in {size} states")
    rounds = [
        {key: pwg.run("query", *call, *SITE) for key, call in calls.items()} for _ in range(repeats)
    ]
    ms = {key: 1000 * median(runs[key].seconds for runs in rounds) for key in calls}
    floor = ms["floor", ""]
    column = {"Floor (`graph_summary`)": f"{floor:.0f} ms"}
    for verb, targets in TARGETS.items():
        times = {name: value for (asked, name), value in ms.items() if asked == verb}
        for name, value in times.items():
            missed = " (over)" if value / floor > targets.get(size, float("inf")) else ""
            column[f"`{verb}`, {name}"] = f"{value / floor:.1f}× ({value:.0f} ms){missed}"
        column[f"`{verb}`, target"] = f"{targets[size]}×" if size in targets else ""
    peak = max(run.megabytes for runs in rounds for run in runs.values())
    return column | {"Peak memory of a query": f"{peak:,.0f} MB"}


def time_encoder(pwg: Pwg, repeats: int) -> Column:
    """A goal in other words than the app's, beside the floor. The first call encodes the site."""
    model = os.environ.get("PWG_TEST_MODEL") or sys.exit("PWG_TEST_MODEL must name the model's folder")
    with_model = Pwg(pwg.program, pwg.env | {"PWG_MODEL": model})
    calls = [["graph_summary"], ["howto", "--goal", "start charging a client for our work"]]
    if with_model.run("query", *calls[1], *SITE).result().get("warnings"):
        sys.exit(f"the model in {model} was not used")
    rounds = [[with_model.run("query", *call, *SITE).seconds for call in calls] for _ in range(repeats)]
    floor, goal = (1000 * median(times) for times in zip(*rounds))
    return {"`howto` with the model, target 10×": f"{goal / floor:.1f}× ({goal:.0f} ms over {floor:.0f} ms)"}


def time_records(pwg: Pwg, folder: Path) -> Column:
    """The first query after a recorded click, in copies of the store that have few and many records. The
    time is the mean of 12 clicks, of which one makes a new base. None builds its view from the snapshot."""
    copies = {count: Pwg(pwg.program, pwg.env | {"PWG_HOME": str(folder / str(count))}) for count in (10, 1000)}
    for count, copy in copies.items():
        shutil.copytree(pwg.env["PWG_HOME"], copy.env["PWG_HOME"], copy_function=os.link)
        recorded.append(Path(copy.env["PWG_HOME"]), range(count))
        copy.run("query", "graph_summary", *SITE)
    column, clicks = {}, 12
    for turn, verb in enumerate(["find_content", "howto"]):
        times: dict[int, list[float]] = {count: [] for count in copies}
        for click in range(turn * clicks, (turn + 1) * clicks):
            for count, copy in copies.items():
                recorded.append(Path(copy.env["PWG_HOME"]), range(count + click, count + click + 1))
                question = ["--goal", "add an invoice"] if verb == "howto" else ["--text", recorded.text(count + click)]
                run = copy.run("query", verb, *question, *SITE)
                if run.result()["status"] != "ok":
                    sys.exit(f"{verb} found nothing after a recorded click: {run.output}")
                times[count].append(1000 * run.seconds)
        few, many = map(mean, times.values())
        column[f"`{verb}` after a click, 1,000 records over 10, target 1.5×"] = f"{many / few:.2f}× ({many:.0f} ms over {few:.0f} ms)"
    return column


def time_lists(pwg: Pwg, size: int) -> Column:
    """The queries that read a whole graph."""
    start = ["howto", "--goal", "add an invoice", "--start", generated.url(77)]
    calls = {"howto --start": start, "list_content": ["list_content"], "list_forms": ["list_forms"]}
    return {f"`{name}`": pwg.run("query", *call, *SITE).cost(size) for name, call in calls.items()}


def time_import(pwg: Pwg, size: int, folder: Path) -> Column:
    graph, home = folder / "graph.json", Path(pwg.env["PWG_HOME"])
    generated.write(size, graph)
    shutil.rmtree(home, ignore_errors=True)
    imported = pwg.run("import", str(graph), "--json")
    files = (path for path in home.rglob("*") if path.is_file())
    share = imported.result()["publish_seconds"] / imported.seconds
    return {
        "Import of JSON": imported.cost(size),
        "Its wall time a state, target 1.3× that of 200": f"{1000 * imported.seconds / size:.1f} ms",
        "Publishing, as a share of the import's wall time": f"{share:.0%}",
        "Disk, target 1,000 MB for 20,000": f"{sum(path.stat().st_size for path in files) / 1e6:,.0f} MB",
    }


def export(pwg: Pwg, name: str, folder: Path) -> Run:
    return pwg.run("export", *SITE, "--format", name, "--out", str(folder / name))


def time_turtle(pwg: Pwg, size: int, folder: Path) -> Column:
    if not (folder / "turtle").exists():
        export(pwg, "turtle", folder)
    copy = pwg.run("import", str(folder / "turtle"), "--host", "copy.test")
    pwg.run("cache", "clear", "copy.test", "--yes")
    return {"Import of turtle": copy.cost(size)}


@contextmanager
def neo4j(pwg: Pwg, folder: Path) -> Iterator[str]:
    """An empty Neo4j, which ends when its input is closed."""
    script = Path(__file__).resolve().parent.parent / "scripts/neo4j.sh"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([script, folder, "0"], env=pwg.env, text=True, **pipes) as server:
        yield server.stdout.readline().strip() or sys.exit("Neo4j did not start")


def time_neo4j(pwg: Pwg, uri: str) -> Column:
    run = pwg.run("export", *SITE, "--neo4j", uri, "--json")
    rows = run.result()["nodes"] + run.result()["relationships"]
    rate = f"{rows / run.seconds:,.0f} rows a second ({rows:,} rows), {run.megabytes:,.0f} MB"
    return {"Export to Neo4j": rate}


def print_table(columns: dict[int, Column]) -> None:
    names = next(iter(columns.values()))
    rows = [["States", *(f"{size:,}" for size in columns)], ["---"] * (len(columns) + 1)]
    rows += [[name, *(column.get(name, "") for column in columns.values())] for name in names]
    print("\n".join(f"| {' | '.join(row)} |" for row in rows), end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pwg", default=os.environ.get("PWG_BINARY"), help="the binary ($PWG_BINARY)")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000, 20000], metavar="N")
    parser.add_argument("--repeats", type=int, default=15, help="runs of each query (15)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to time (all)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here, and keep the stores")
    options = parser.parse_args()
    if not options.pwg or not os.access(options.pwg, os.X_OK):
        parser.error("name the pwg binary with --pwg or PWG_BINARY")
    if min(options.sizes) < 100 or options.repeats < 1:
        parser.error("sizes begin at 100, and repeats at 1")

    queries: dict[int, Column] = {}
    files: dict[int, Column] = {}
    for size in options.sizes:
        print(f"Measuring {size:,} states", file=sys.stderr)
        kept = options.keep and nullcontext(options.keep / str(size))
        with kept or tempfile.TemporaryDirectory(prefix="pwg-bench-") as name:
            folder = Path(name)
            folder.mkdir(parents=True, exist_ok=True)
            settings = {"PWG_HOME": str(folder / "home"), "NEO4J_PASSWORD": secrets.token_hex(8)}
            pwg = Pwg(options.pwg, os.environ | settings)
            costs = files.setdefault(size, {})
            if "import" in options.parts or not (folder / "home").exists():
                imported = time_import(pwg, size, folder)
                costs |= imported if "import" in options.parts else {}
            if "queries" in options.parts:
                queries[size] = time_queries(pwg, size, options.repeats)
            if "encoder" in options.parts:
                queries[size] = queries.get(size, {}) | time_encoder(pwg, options.repeats)
            if "records" in options.parts and size == min(options.sizes):
                with tempfile.TemporaryDirectory(dir=folder) as copies:
                    queries[size] = queries.get(size, {}) | time_records(pwg, Path(copies))
            if "lists" in options.parts:
                costs |= time_lists(pwg, size)
            if "exports" in options.parts:
                costs |= {f"Export of {it}": export(pwg, it, folder).cost(size) for it in FORMATS}
            if "turtle" in options.parts:
                costs |= time_turtle(pwg, size, folder)
            if "neo4j" in options.parts:
                with tempfile.TemporaryDirectory() as data, neo4j(pwg, Path(data)) as uri:
                    costs |= time_neo4j(pwg, uri)
    if queries:
        print(f"Wall time, the median of {options.repeats} runs; {os.cpu_count()} cores.\n")
        print_table(queries)
    if any(files.values()):
        print("Processor time and peak memory of one run. Neo4j's rate is by wall time.\n")
        print_table(files)


if __name__ == "__main__":
    main()
