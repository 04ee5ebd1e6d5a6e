"""Crawls five client-rendered apps: beside an earlier release, as a refresh, and on a time budget."""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sites import REPO, Site, audit_site, entrance

APPS = ["mailpit", "node-red", "mlflow", "verdaccio", "label-studio"]
PARTS = ["speed", "early"]
MOMENTS = [30, 60, 120]
PWG = os.environ["PWG_BINARY"]


@dataclass
class Crawl:
    report: dict[str, Any]
    # For each goal that has an answer, whether that is in the graph.
    goals: dict[str, bool]

    @property
    def pace(self) -> float:
        return float(self.report["seconds"] / self.report["states"])


def start(program: str, site: Site, home: Path, *flags: str) -> subprocess.Popen[bytes]:
    home.mkdir(parents=True, exist_ok=True)
    login, env = entrance(site, str(home))
    if login and not (home / "sessions").exists():
        # The baseline cannot sign in through a dialog, so every crawl starts from a saved session.
        subprocess.run([PWG, "login", site.start, *login], env=env, capture_output=True, check=True)
    with (home / "report.json").open("w") as out:
        return subprocess.Popen([program, "crawl", site.start, "--json", *flags], env=env, stdout=out)


def goals_in(home: Path) -> dict[str, bool]:
    """Scores a data folder that is named for its app, with the binary under test."""
    name, out = home.name, home.with_name("scores")
    corpus = "sites.json" if (REPO / "audit" / name).exists() else "wide.json"
    command = [PWG, "audit", name, f"--sites={REPO}/audit/{corpus}", f"--graphs={home.parent}", f"--out={out}"]
    shutil.rmtree(out, ignore_errors=True)
    # It exits with 1 for a graph that differs from the golden one, as a shorter crawl's does.
    subprocess.run(command, env={**os.environ, "PWG_MODEL": "none"}, capture_output=True, check=False)
    goals = json.loads((out / "report.json").read_text())["sites"][0]["goals"]
    return {goal["text"]: goal["in_graph"] for goal in goals if goal["expect"].get("status", "ok") == "ok"}


def crawl(program: str, site: Site, home: Path, *flags: str) -> Crawl:
    if start(program, site, home, *flags).wait():
        raise SystemExit(f"{program} failed on {site.start}: {(home / 'report.json').read_text()}")
    return Crawl(json.loads((home / "report.json").read_text()), goals_in(home))


def differences(home: Path, site: Site) -> int:
    """How many changes `pwg diff` finds between the last two crawls."""
    command = [PWG, "diff", "--host", site.start, "--json"]
    done = subprocess.run(command, env=entrance(site, str(home))[1], capture_output=True, check=False)
    return len(json.loads(done.stdout)["changes"])


def speed(apps: list[str], states: int, folder: Path) -> Iterator[str]:
    yield "| App | Baseline, s a state | Now | Times as fast | Goals in graph | Lost | Refresh over crawl | Changes | Time |"
    yield "| --- " * 9 + "|"
    limit, gains = f"--max-states={states}", []
    for name in apps:
        home = folder / "now" / name
        with audit_site(name) as site:
            old = crawl(os.environ["PWG_BASELINE"], site, folder / "baseline" / name, limit)
        with audit_site(name) as site:
            new = crawl(PWG, site, home, limit)
            again = crawl(PWG, site, home, limit, "--refresh")
            changes = differences(home, site)
        gains.append(old.pace / new.pace)
        lost = [text for text, found in old.goals.items() if found and not new.goals[text]]
        cells = [
            *(f"{run.pace:.2f} ({run.report['states']} states)" for run in (old, new)),
            f"{gains[-1]:.2f}",
            f"{sum(old.goals.values())} and {sum(new.goals.values())} of {len(new.goals)}",
            "; ".join(lost) or "None",
            f"{again.report['seconds'] / new.report['seconds']:.2f}",
            str(changes),
            ", ".join(f"{part} {seconds}" for part, seconds in new.report["time"].items()),
        ]
        yield f"| {name} | {' | '.join(cells)} |"
    yield f"\nThe geometric mean is {statistics.geometric_mean(gains):.2f} times as fast. The target is 3, and 0.2 for a refresh.\n"


def copy_snapshot(home: Path, copy: Path) -> None:
    """Copies what a running crawl has published, if anything. If that is replaced meanwhile, it takes the next."""
    while any(home.glob("sites/*/snapshots/*")):
        with contextlib.suppress(OSError, ValueError):
            shutil.rmtree(copy, ignore_errors=True)
            newest = max(home.glob("sites/*/snapshots/*"), key=lambda it: int(it.name.split("-")[0]))
            shutil.copytree(newest, copy / newest.relative_to(home), copy_function=os.link)
            if (newest / "CURRENT").exists():
                return


def early(apps: list[str], folder: Path) -> Iterator[str]:
    """A crawl's order does not depend on the length of a short budget, so one crawl gives every column."""
    yield f"| App | {' | '.join(f'Goals in graph after {moment} s' for moment in MOMENTS)} |"
    yield "| --- " * (len(MOMENTS) + 1) + "|"
    for name in apps:
        homes = [folder / f"after-{moment}" / name for moment in MOMENTS]
        with audit_site(name) as site:
            began, running = time.monotonic(), start(PWG, site, homes[-1], f"--time-budget={MOMENTS[-1]}")
            for moment, copy in zip(MOMENTS, homes[:-1]):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    running.wait(began + moment - time.monotonic())
                copy_snapshot(homes[-1], copy)
            if running.wait():
                raise SystemExit(f"pwg failed on {site.start}")
        scores = [goals_in(home) if home.exists() else {} for home in homes]
        yield f"| {name} | {' | '.join(f'{sum(it.values())} of {len(scores[-1])}' for it in scores)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this; repeats")
    parser.add_argument("--app", action="append", choices=APPS, help="only this app; repeats")
    parser.add_argument("--states", type=int, default=60, help="the most states of a timed crawl (60)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and keep the graphs")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start.\n")
    with tempfile.TemporaryDirectory() as temporary:
        apps, folder = args.app or APPS, args.keep or Path(temporary)
        for part in args.part or PARTS:
            for line in speed(apps, args.states, folder) if part == "speed" else early(apps, folder):
                print(line, flush=True)


if __name__ == "__main__":
    main()
