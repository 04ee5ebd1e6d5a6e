"""A made-up app of any size, in pinchtab-webgraph's JSON, and questions that it answers."""

import json
import random
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from typing import Any

HOST = "bench.test"
EDGES, FORMS, ROWS = 30, 3, 40
MENU, CHILDREN = 10, 8  # Of a state's edges, those to the site's menu and to its subpages.

THINGS = """account address agent alert article asset batch booking branch budget campaign carrier
category channel claim contact contract coupon course customer dashboard delivery department device
discount document domain employee event expense folder invoice journal label lesson licence location
meeting member milestone note order package partner payment permit policy product project quote
receipt refund region report role schedule shipment supplier task team ticket vehicle""".split()
SORTS = """annual archived billing customs draft external global internal legal local marketing
monthly partner pending priority private public regional retail sales seasonal shared support
technical travel trial urgent vendor warehouse weekly""".split()
VERBS = ["Add", "Edit", "Import"]
FIELDS = [("Name", "text"), ("Owner", "select"), ("Due date", "date"), ("Notes", "textarea")]

# Rows are written in 8,000 made-up words, the nth of them 1/n as often as the first.
SYLLABLES = "ba de fi go hu ka le mi no pu ra se ti vo wu za ne lo su ri".split()
WORDS = ["".join(parts) for parts in product(SYLLABLES, repeat=3)]
random.Random(0).shuffle(WORDS)
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def subject(state: int) -> str:
    """What a state is about. Subjects come round again after 1,860 states."""
    turn, thing = divmod(state, len(THINGS))
    return f"{SORTS[(turn + thing) % len(SORTS)]} {THINGS[thing]}"


def reference(state: int, row: int) -> str:
    return f"REF{state:05}X{row:02}"


def url(state: int) -> str:
    return f"https://{HOST}/" + (f"{subject(state).replace(' ', '-')}/{state}" if state else "")


def states(size: int, chance: random.Random) -> Iterator[dict[str, Any]]:
    for state in range(size):
        texts = (" ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=5)) for _ in range(ROWS))
        rows = [{"t": f"{reference(state, row)} {text}"} for row, text in enumerate(texts)]
        yield {
            "id": f"s{state}",
            "url": url(state),
            "label": subject(state).capitalize(),
            "collections": [{"kind": "aria:table", "count": ROWS, "items": rows}],
        }


def edges(size: int, chance: random.Random) -> Iterator[dict[str, Any]]:
    for state in range(size):
        first = state * CHILDREN + 1
        targets = [*range(MENU), *range(first, min(first + CHILDREN, size))]
        targets += chance.choices(range(size), k=EDGES - len(targets))
        for place, target in enumerate(targets):
            yield {
                "from": f"s{state}",
                "to": f"s{target}",
                "label": subject(target).capitalize(),
                "selector": f"{'nav' if place < MENU else 'main'} a:nth-of-type({place + 1})",
                "kind": "link",
            }


def triggers(size: int, _: random.Random) -> Iterator[dict[str, Any]]:
    fields = [{"label": label, "type": kind} for label, kind in FIELDS]
    for state, verb in product(range(size), VERBS[:FORMS]):
        label = f"{verb} {subject(state)}"
        form = {"title": label, "isDialog": True, "fields": fields, "submitButtons": ["Save"]}
        yield {"label": label, "state": f"s{state}", "selector": f"#{verb.lower()}", "form": form}


def write(size: int, path: Path) -> None:
    """Writes an entry at a time, since a child's peak memory counts that of this process."""
    chance = random.Random(size)
    with path.open("w", encoding="utf-8") as out:
        out.write('{"meta": ' + json.dumps({"start": url(0), "host": HOST, "complete": True}))
        for entries in (states, edges, triggers):
            out.write(f',\n"{entries.__name__}": [')
            for place, entry in enumerate(entries(size, chance)):
                out.write((",\n" if place else "") + json.dumps(entry))
            out.write("]")
        out.write("}\n")


def goals(size: int) -> dict[str, str]:
    return {
        "the last state's form": f"create a {subject(size - 1)}",
        "a middle state's form": f"how do I edit the {subject(size // 2)}",
        "a thing on 1 state in 62": "add an invoice",
    }


def texts(size: int) -> dict[str, str]:
    return {
        "one row": reference(size - 1, ROWS - 1),
        "a word on 1 state in 10": WORDS[199],
        "a word on every state": WORDS[0],
    }
