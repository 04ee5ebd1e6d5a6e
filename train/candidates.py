"""The stored candidates of the open apps' goals. As a program, it packs those that `extract.sh` wrote."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
STORED = HERE / "candidates.npz"
WEIGHTS = HERE.parent / "src/query/rank/weights.json"
RANKINGS = ("words", "model")
# Features are stored as whole numbers of this unit.
UNIT = 0.02
# How many wrong and how many right candidates of a goal are kept: those that score best today.
KEPT_WRONG = 30
KEPT_RIGHT = 6
# How many wrong ones may have the same action.
KEPT_OF_ACTION = 3

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Json = dict[str, Any]


@dataclass(frozen=True)
class Candidates:
    """The candidates of one ranking, one in each row, sorted by goal."""

    features: Floats
    goal: Integers
    # Candidates of one goal have the same number here if they have the same action.
    action: Integers
    # Likewise for the names of their controls.
    label: Integers
    right: Flags
    refused: Flags

    def only(self, rows: Flags) -> "Candidates":
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})


@dataclass(frozen=True)
class Corpus:
    """The goals, and their candidates by ranking."""

    names: list[str]
    app: NDArray[np.str_]
    phrasing: NDArray[np.str_]
    candidates: dict[str, Candidates]


def load(path: Path = STORED) -> Corpus:
    stored = np.load(path)

    def of(ranking: str) -> Candidates:
        goal, action, label, right, refused = stored[f"{ranking}_rows"].astype(np.int64)
        return Candidates(stored[f"{ranking}_features"].T * UNIT, goal, action, label, right == 1, refused == 1)

    return Corpus(list(stored["names"]), stored["app"], stored["phrasing"], {it: of(it) for it in RANKINGS})


def read_goals(folder: Path) -> Iterator[tuple[str, Json]]:
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            yield from ((path.stem, json.loads(line)) for line in lines)


def hardest(candidates: list[Json], weights: dict[str, float], most_wrong: int) -> list[Json]:
    """The best-scoring candidates, less those that only repeat another."""
    distinct = {(one["action"], one["right"], str(one["features"])): one for one in candidates}

    def score(one: Json) -> float:
        return float(sum(weights.get(name, 0) * value for name, value in one["features"].items()))

    best = sorted(distinct.values(), key=score, reverse=True)
    right = [one for one in best if one["right"]][:KEPT_RIGHT]
    counts: Counter[str] = Counter()
    wrong = []
    for one in best:
        counts[one["action"]] += not one["right"]
        if not one["right"] and counts[one["action"]] <= KEPT_OF_ACTION:
            wrong.append(one)
    # Of equal scores the first wins, so right candidates must not be moved ahead.
    kept = {id(one) for one in right + wrong[:most_wrong]}
    return [one for one in best if id(one) in kept]


def numbered(goals: list[int], texts: list[str]) -> list[int]:
    """A number for each text, which equal texts of one goal share."""
    known: dict[int, dict[str, int]] = {goal: {} for goal in goals}
    return [known[goal].setdefault(text, len(known[goal])) for goal, text in zip(goals, texts, strict=True)]


def pack(folder: Path, path: Path, most_wrong: int) -> None:
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    apps, phrasings = [], []
    kept: dict[str, list[tuple[int, Json]]] = {ranking: [] for ranking in RANKINGS}
    for number, (app, line) in enumerate(read_goals(folder)):
        apps.append(app)
        phrasings.append(line["goal"]["phrasing"])
        for ranking in RANKINGS:
            kept[ranking] += [(number, one) for one in hardest(line[ranking], weights[ranking]["score"], most_wrong)]
    names = sorted({name for rows in kept.values() for _, one in rows for name in one["features"]})
    arrays: dict[str, Any] = {"names": names, "app": apps, "phrasing": phrasings}
    for ranking, rows in kept.items():
        goals = [goal for goal, _ in rows]
        actions, labels = (numbered(goals, [one[key].lower() for _, one in rows]) for key in ("action", "label"))
        facts = [goals, actions, labels, *([one[key] for _, one in rows] for key in ("right", "refused"))]
        values = np.array([[one["features"].get(name, 0) for _, one in rows] for name in names])
        arrays[f"{ranking}_rows"] = np.array(facts, np.uint16)
        arrays[f"{ranking}_features"] = (values / UNIT).round().clip(0, 255).astype(np.uint8)
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where extract.sh wrote the candidates")
    parser.add_argument("--out", type=Path, default=STORED)
    parser.add_argument("--keep", type=int, default=KEPT_WRONG, help="how many wrong candidates of a goal to keep")
    args = parser.parse_args()
    pack(args.folder, args.out, args.keep)


if __name__ == "__main__":
    main()
