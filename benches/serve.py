#!/usr/bin/env python3
"""Keeps many clients busy on `pwg serve` during a crawl, and prints failures and memory."""

import argparse
import http.client
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle, islice
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode, urlsplit

from crawl.sites import generated_site

# The most that memory may grow from the run's second quarter to its last.
MOST_GROWTH = 1.2


def connect(url: str) -> http.client.HTTPConnection:
    return http.client.HTTPConnection(urlsplit(url).netloc, timeout=130)


def call(url: str, tool: str, **arguments: object) -> dict[str, Any]:
    connection = connect(url)
    connection.request("POST", f"/api/{tool}", json.dumps(arguments))
    answer = json.load(connection.getresponse())
    if "error" in answer:
        sys.exit(f"{tool} failed: {answer}")
    return answer


def paths(host: str) -> list[str]:
    """What the web app and an agent ask for. No answer here grows with the graph."""
    query = "SELECT ?url { [] a pwg:State ; schema:url ?url } LIMIT 20"
    return [
        "/api/howto?" + urlencode({"host": host, "goal": "add an article"}),
        "/api/find_content?" + urlencode({"host": host, "text": "kite"}),
        "/api/graph_summary?" + urlencode({"host": host}),
        f"/sparql/{host}?" + urlencode({"query": query}),
        "/api/job_status",
        "/app/sites",
        "/assets/main.js",
    ]


@dataclass
class Load:
    url: str
    ended: threading.Event = field(default_factory=threading.Event)
    seconds: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def client(self, asked: list[str], first: int) -> None:
        connection = connect(self.url)
        for path in islice(cycle(asked), first, None):
            if self.ended.is_set():
                return
            started = time.perf_counter()
            try:
                connection.request("GET", path)
                response = connection.getresponse()
                body = response.read()
                if response.status != 200:
                    self.failures.append(f"{path}: {response.status} {body[:200]!r}")
            except (OSError, http.client.HTTPException) as error:
                self.failures.append(f"{path}: {error!r}")
                connection.close()
            self.seconds.append(time.perf_counter() - started)


def megabytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) * 1024 / 1e6


def measure(url: str, process: int, start: str, clients: int, seconds: int) -> bool:
    # If the site has no finished crawl, each query reads the snapshot that was published last.
    job = call(url, "crawl", start=start, max_states=100_000, wait_seconds=0)
    while not job["report"]:
        job = call(url, "job_status", job=job["job"], wait_seconds=1)
    load, asked, memory = Load(url), paths(job["host"]), []
    threads = [threading.Thread(target=load.client, args=(asked, at)) for at in range(clients)]
    try:
        for thread in threads:
            thread.start()
        for _ in range(seconds):
            time.sleep(1)
            memory.append(megabytes(process))
        last = call(url, "job_status", job=job["job"])
    finally:
        load.ended.set()
        call(url, "job_stop", job=job["job"])
    for thread in threads:
        thread.join()

    quarters = [median(memory[at * seconds // 4 : (at + 1) * seconds // 4]) for at in range(4)]
    growth, cuts = quarters[3] / quarters[1], quantiles(load.seconds, n=100)
    print(f"{clients} clients for {seconds} s, while the crawl went from ", end="")
    print(f"{job['report']['states']} to {last['report']['states']} states ({last['status']})")
    print(f"Requests: {len(load.seconds)}, of which {len(load.failures)} failed")
    print(f"Time to answer: median {cuts[49]:.2f} s, 99th percentile {cuts[98]:.2f} s")
    print("Server's memory by quarter:", ", ".join(f"{size:.0f} MB" for size in quarters))
    print(f"Last quarter over second: {growth:.2f} (target: at most {MOST_GROWTH})")
    for failure, count in Counter(load.failures).most_common(5):
        print(f"  {count} × {failure}")
    return not load.failures and growth <= MOST_GROWTH and last["status"] == "running"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--again", action="store_true", help="finish a crawl of 40 states first")
    options = parser.parse_args()
    command = [os.environ["PWG_BINARY"], "serve", "--port=0", "--enable-crawl"]
    with tempfile.TemporaryDirectory() as home, generated_site(100_000) as site:
        env = {**os.environ, "PWG_HOME": home, "PWG_MODEL": "none"}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().split()[-1]
                if options.again:
                    call(url, "crawl", start=site.start, max_states=40, wait_seconds=100)
                met = measure(url, server.pid, site.start, options.clients, options.seconds)
            finally:
                server.terminate()
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
