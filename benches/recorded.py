"""Records for the generated app, as an agent's clicks would leave them in its log."""

import json
import random
import time
from pathlib import Path

import generated_graph as generated


def address(number: int) -> str:
    return f"https://{generated.HOST}/seen/{number}"


def link(name: str, url: str) -> dict[str, object]:
    locator = {"css": f"main a[href='{url}']"}
    return {"kind": "link", "role": "link", "name": name, "href": url, "locator": locator, "outcome": {"target": {"address": url}}}


def record(number: int) -> str:
    """A click that leads from the last recorded page to a new one, which has ten links and some text."""
    chance = random.Random(number)
    links = [link(generated.subject(to).capitalize(), generated.url(to)) for to in chance.sample(range(100), 9)]
    state = {
        "id": f"seen{number}",
        "url": address(number),
        "title": f"Seen page {number}",
        "text": [" ".join(chance.choices(generated.WORDS, k=10)) for _ in range(10)] + [text(number)],
        "controls": [*links, link("Next page", address(number + 1))],
    }
    change = {"states": [state], "addresses": [[address(number), state["id"]]]}
    if number == 0:
        change["states"] = [state, {"id": "s0", "controls": [link("Seen pages", address(0))]}]
    at = {"secs_since_epoch": int(time.time()), "nanos_since_epoch": 0}
    return json.dumps({"by": "agent", "at": at, "snapshot": 1, "change": change}) + "\n"


def text(number: int) -> str:
    """What only that page says."""
    return f"SEEN{number:05}"


def append(home: Path, numbers: range) -> None:
    with (home / "sites" / generated.HOST / "recorded.jsonl").open("a", encoding="utf-8") as log:
        log.writelines(map(record, numbers))
