#!/usr/bin/env python3
"""Times the engine beside icepool and beside a direct C loop, and prints Markdown tables.

Each figure is the least whole-process CPU time of several runs, on one thread. The exit status is
1 if any answer differs.
"""

import argparse
import csv
import hashlib
import importlib.util
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from timing import Timer, parse_arguments

HERE = Path(__file__).resolve().parent
RANKS = "{c.rank for c in junzheng}"
TEN_DECKS = "{c.rank: 10 for c in junzheng}"
TENFOLD = [
    ("chengxiang_many", "1,200 cards", "E(chengxiang(endless(1..13), 1200))"),
    ("keep_highest", "1,000 dice", "mean_from_law(1000, 50)"),
    ("buqu_loop", "ten decks", "E(buqu(shuffled({c: 10 for c in junzheng})))"),
    ("buqu_real", "ten decks", f"mean_draws({TEN_DECKS}, 12)"),
    ("subset_real", "ten decks", f"P(reaches(shuffled({TEN_DECKS}), 14, 70))"),
    ("yanjiao", "ten decks", f"P(splits(shuffled({TEN_DECKS}), 10))"),
    ("yanjiao", "100 cards", f"P(splits(shuffled({RANKS}), 100))"),
    ("subset_ideal", "120 cards", "P(reaches(endless(1..13), 120, 60))"),
    ("subset_ideal", "120 cards, by `subset_sum_chance`",
     "subset_sum_chance(1..13, 120, 60, replace: true)"),
    ("lightning_chain", "20 lives", "P(survivor(5, 20) == 1)"),
    ("coupon_exchange", "520 faces", "E(draws_needed(480, 40))"),
]


def heading(*titles, words=1):
    print(f"\n| {' | '.join(titles)} |\n|{'---|' * words}{'--:|' * (len(titles) - words)}")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def figures(run):
    return f"{run.spent:.3f}", f"{run.megabytes:.0f}"


class Bench:
    def __init__(self, timer, command):
        self.timer, self.command = timer, command

    def evaluate(self, name, expression="answer"):
        return self.timer.best([self.command, "eval", "-f", HERE / f"{name}.cx", expression,
                                "--format", "json"])

    def race(self, name, rival):
        """Our run and the rival's, which must print the same fraction."""
        own, other = self.evaluate(name), self.timer.best(rival)
        if other.status != 0 or answer_of(name, own) != other.output.strip():
            sys.exit(f"{name}: the answers differ, or there is none from {rival[-2:]}")
        row(name, *figures(own), *figures(other), f"{other.spent / own.spent:.2f}")
        return own, other.spent / own.spent

    def beside_icepool(self):
        with open(HERE / "answers.tsv") as table:
            digests = {r["name"]: r["sha256"] for r in csv.DictReader(table, delimiter="\t")}
        if importlib.util.find_spec("icepool") is None:
            print("skipping icepool, which Python cannot import", file=sys.stderr)
            heading("Workload", "Ours, s", "MB")
            for name, digest in digests.items():
                row(name, *figures(checked(name, self.evaluate(name), digest)))
            return
        heading("Workload", "Ours, s", "MB", "icepool, s", "MB", "Ratio")
        script, ratios = [sys.executable, HERE / "icepool_models.py"], []
        for name, digest in digests.items():
            own, ratio = self.race(name, [*script, name])
            checked(name, own, digest)
            ratios.append(ratio)
        row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.2f}")
        self.race("buqu_loop", [*script, "buqu_loop"])

    def beside_direct_loop(self):
        loop = self.command.parent / "tests" / "bench" / "bench_spending"
        if not loop.exists():
            print(f"skipping the direct loop: scripts/test builds {loop}", file=sys.stderr)
            return
        heading("Workload", "Ours, s", "MB", "C loop, s", "MB", "Ratio")
        self.race("spending", [loop])

    def reports(self):
        heading("Report", "CPU, s", "MB")
        for paper in ("sanguosha", "heroes", "wuxingshi", "majsoul"):
            run = self.timer.best([self.command, "reproduce", paper, "--jobs", "1"])
            if run.status != 0:
                sys.exit(f"reproduce {paper} exits with status {run.status}")
            row(paper, *figures(run))

    def growth(self):
        heading("Workload", "Ten times as large", "CPU, s", "MB", "Time grows by", words=2)
        for name, size, expression in TENFOLD:
            usual, large = self.evaluate(name), self.evaluate(name, expression)
            if large.status not in (0, 3):
                sys.exit(f"{expression} ends with status {large.status}")
            row(name, size, *figures(large),
                f"{large.spent / usual.spent:.1f}" if large.status == 0 else "refused")


def answer_of(name, run):
    if run.status != 0:
        sys.exit(f"{name}: chengxiang ends with status {run.status}")
    return json.loads(run.output)["value"]


def checked(name, run, digest):
    if hashlib.sha256(answer_of(name, run).encode()).hexdigest() != digest:
        sys.exit(f"{name}: the answer is not the one in answers.tsv")
    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--growth", action="store_true", help="also run at ten times the size")
    arguments = parse_arguments(parser, timeout=120)
    # The runs have a folder of their own.
    os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Timer(folder, arguments.timeout, arguments.repeats), arguments.command)
        bench.beside_icepool()
        bench.beside_direct_loop()
        bench.reports()
        if arguments.growth:
            bench.growth()


if __name__ == "__main__":
    main()
