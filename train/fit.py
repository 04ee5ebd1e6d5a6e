"""Fits the ranking's weights to the stored candidates, and scores each app with that app left out.

The score is a softmax over a goal's actions and "no answer". The gate is a logistic regression that says
whether the best candidate is right. docs/training.md describes both.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from candidates import (
    HERE,
    RANKINGS,
    STORED,
    WEIGHTS,
    Candidates,
    Corpus,
    Flags,
    Floats,
    Integers,
    load,
)
from scipy.optimize import minimize  # type: ignore[import-untyped]

# How strongly the weights are pulled towards 0.
SCORE_PENALTY = 0.3
GATE_PENALTY = 0.5
# The least weight of a feature that is known to help or to harm. It settles ties that no goal has.
LEAST_WEIGHT = 0.05
# src/query/rank/weights.rs has these two numbers too.
LONGEST_LEAD = 4.0
LEAD_TO_DESTROY = 0.5
# A crawl misses some answers. So the gate also sees each goal without its right candidates, at this weight.
NOT_CRAWLED = 0.15
# The least chance of being right that a sure answer has, and a sure answer that destroys something.
SURE = {"words": (0.5, 0.7), "model": (0.7, 0.84)}
CHOICES = 5
GATE_FEATURES = ["bias", "all_words", "coverage", "exact", "lacks_unknown_verb", "name_precision", "similar_best"]

Bounds = list[tuple[float | None, float | None]]


@dataclass(frozen=True)
class Best:
    """For each goal that has a candidate which may answer it, the best such candidate."""

    goal: Integers
    # Its row among the candidates.
    row: Integers
    # The inputs of the gate: log-odds, the two leads, and the gate's features.
    inputs: Floats


def starts(*keys: Integers) -> Integers:
    """Where each run of equal keys begins."""
    changes = np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0)
    return np.flatnonzero(changes)


def solve(loss: Callable[[Floats], tuple[float, Floats]], penalty: float, bounds: Bounds, start: Floats) -> Floats:
    def penalised(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        return value + penalty * float(weights @ weights) / 2, gradient + penalty * weights

    found = minimize(penalised, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6})
    return np.asarray(found.x)


class Ranking:
    """Fits and applies the weights of one ranking."""

    def __init__(self, corpus: Corpus, name: str) -> None:
        self.name = name
        self.names = corpus.names
        self.gate_names = ["log_odds", "lead", "lead_over_answers", *GATE_FEATURES]
        self.score: Floats = np.zeros(len(self.names))
        self.gate: Floats = np.zeros(len(self.gate_names))

    def column(self, candidates: Candidates, name: str) -> Floats:
        return candidates.features[:, self.names.index(name)]

    def fit(self, candidates: Candidates) -> None:
        self.fit_score(candidates)
        found, missed = self.best(candidates), self.best(candidates.only(~candidates.right))
        was_answerable = np.isin(missed.goal, candidates.goal[candidates.right])
        inputs = np.vstack([found.inputs, missed.inputs])
        right = np.concatenate([candidates.right[found.row], np.zeros(len(missed.goal))])
        counts = np.concatenate([np.ones(len(found.goal)), NOT_CRAWLED * was_answerable])

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = inputs @ weights
            errors = np.logaddexp(0, odds) - right * odds
            return float(counts @ errors), inputs.T @ (counts * (1 / (1 + np.exp(-odds)) - right))

        self.gate = solve(loss, GATE_PENALTY, [(None, None)] * len(self.gate), self.gate)

    def fit_score(self, candidates: Candidates) -> None:
        """Look-alike controls must not outweigh a single one, so those of one action share a weight of 1."""
        features, right = candidates.features, candidates.right
        first = starts(candidates.goal)
        goal = np.repeat(np.arange(len(first)), np.diff(first, append=len(right)))
        keys = np.stack([goal, candidates.action, right])
        _, group, sizes = np.unique(keys, axis=1, return_inverse=True, return_counts=True)
        share = 1 / sizes[group]
        has_no_answer = ~np.logical_or.reduceat(right, first)

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = share * np.exp(features @ weights)
            total = np.add.reduceat(odds, first) + 1
            wanted = np.add.reduceat(odds * right, first) + has_no_answer
            pulls = odds * (1 / total[goal] - right / wanted[goal])
            return float(np.log(total / wanted).sum()), features.T @ pulls

        directions = json.loads((HERE / "directions.json").read_text(encoding="utf-8"))
        bounds: Bounds = [
            (LEAST_WEIGHT if name in directions["helps"] else None, -LEAST_WEIGHT if name in directions["harms"] else None)
            for name in self.names
        ]
        self.score = solve(loss, SCORE_PENALTY, bounds, self.score)

    def ordered(self, candidates: Candidates) -> tuple[Integers, Floats]:
        """The rows, by goal and then the best first, and the log-odds of each row."""
        odds = candidates.features @ self.score
        return np.lexsort((-odds, candidates.goal)), odds

    def best(self, candidates: Candidates) -> Best:
        order, odds = self.ordered(candidates)
        may_answer = ~candidates.refused
        if self.name == "words":
            may_answer &= self.column(candidates, "enough_words") > 0
        allowed = order[may_answer[order]]
        rows = allowed[starts(candidates.goal[allowed])]
        goals = candidates.goal[rows]
        best = np.zeros(candidates.goal.max() + 1, np.int64)
        best[goals] = rows
        best = best[candidates.goal]

        def lead(rivals: Flags) -> Floats:
            highest = np.full(candidates.goal.max() + 1, -np.inf)
            np.maximum.at(highest, candidates.goal[rivals], odds[rivals])
            return np.asarray(np.minimum(odds[rows] - highest[goals], LONGEST_LEAD))

        others = candidates.action != candidates.action[best]
        differs = (candidates.label != candidates.label[best]) | (self.column(candidates, "bare_name")[best] > 0)
        leads = [lead(others), lead(others & differs & may_answer)]
        features = [self.column(candidates, name)[rows] for name in GATE_FEATURES]
        return Best(goals, rows, np.column_stack([odds[rows], *leads, *features]))

    def thresholds(self) -> list[float]:
        return [float(np.log(chance / (1 - chance))) for chance in SURE[self.name]]

    def outcomes(self, candidates: Candidates, goals: int) -> dict[str, Flags]:
        """For each goal, whether it is answered surely, exactly and rightly, and where a right action comes."""
        best = self.best(candidates)
        usual, destructive = self.thresholds()
        destroys = self.column(candidates, "destructive")[best.row] > 0
        found = {name: np.zeros(goals, bool) for name in ("sure", "exact", "first", "offered")}
        order, _ = self.ordered(candidates)
        for rows in np.split(order, starts(candidates.goal[order])[1:]):
            _, firsts = np.unique(candidates.action[rows], return_index=True)
            choices = candidates.right[rows[np.sort(firsts)[:CHOICES]]]
            goal = candidates.goal[rows[0]]
            found["first"][goal], found["offered"][goal] = choices[0], choices.any()
        is_sure = best.inputs @ self.gate >= np.where(destroys, destructive, usual)
        is_sure &= ~destroys | (best.inputs[:, self.gate_names.index("lead")] >= LEAD_TO_DESTROY)
        sure, rows = best.goal[is_sure], best.row[is_sure]
        found["sure"][sure] = True
        found["exact"][sure] = self.column(candidates, "exact")[rows] > 0
        found["first"][sure] = found["offered"][sure] = candidates.right[rows]
        return found

    def to_json(self) -> dict[str, object]:
        def named(names: list[str], weights: Floats) -> dict[str, float]:
            pairs = zip(names, weights, strict=True)
            return {name: round(weight, 3) for name, weight in pairs if self.name == "model" or "similar_" not in name}

        usual, destructive = (round(least, 3) for least in self.thresholds())
        gate = named(self.gate_names, self.gate)
        return {"score": named(self.names, self.score), "gate": gate, "sure": usual, "sure_if_destructive": destructive}


def left_out(corpus: Corpus, name: str) -> dict[str, Flags]:
    """Each goal's outcome by weights that were fitted without its app."""
    candidates = corpus.candidates[name]
    found: dict[str, Flags] = {}
    for app in np.unique(corpus.app):
        ranking = Ranking(corpus, name)
        is_own = corpus.app[candidates.goal] == app
        ranking.fit(candidates.only(~is_own))
        for key, flags in ranking.outcomes(candidates.only(is_own), len(corpus.app)).items():
            found[key] = found.get(key, False) | flags
    return found


def report(corpus: Corpus, title: str, found: dict[str, Flags]) -> None:
    is_trap = corpus.phrasing == "trap"
    right = np.where(is_trap, ~found["sure"], found["sure"] & found["first"])
    columns = [np.ones(len(right), bool), right, found["sure"] & ~right, ~is_trap, found["first"], found["offered"]]
    print(f"\n{title:<24}  Goals  Right  Wrong  Answerable  First  Among five")
    groups = [(str(it), keys == it) for keys in (corpus.app, corpus.phrasing) for it in np.unique(keys)]
    for name, goals in [*groups, ("all", columns[0])]:
        print("{:<24}{:7}{:7}{:7}{:12}{:7}{:12}".format(name, *(int(it[goals].sum()) for it in columns)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--candidates", type=Path, default=STORED)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    corpus = load(args.candidates)
    rankings = {name: Ranking(corpus, name) for name in RANKINGS}
    for name, ranking in rankings.items():
        ranking.fit(corpus.candidates[name])
    text = json.dumps({name: ranking.to_json() for name, ranking in rankings.items()}, indent=2)
    args.out.write_text(text + "\n", encoding="utf-8")

    words, model = (left_out(corpus, name) for name in RANKINGS)
    report(corpus, "By words, app left out", words)
    # The encoder is not asked where words settle a goal exactly.
    report(corpus, "By model, app left out", {key: np.where(words["exact"], words[key], model[key]) for key in model})


if __name__ == "__main__":
    main()
