#!/usr/bin/env python3
"""Times the engine beside icepool and beside a direct C loop, and prints Markdown tables.

Each figure is the least whole-process CPU time of several runs, on one thread. The exit status is
1 if any answer differs. NAME.cx words a workload as it is played, and tuned/NAME.cx words the same
question with savings made by hand.
"""

import argparse
import csv
import hashlib
import json
import sys
import tarfile
import tempfile
from pathlib import Path

from timing import (ROOT, Timer, compared, figures, has_icepool, heading, mean_row,
                    parse_arguments, row)

HERE = Path(__file__).resolve().parent
PAPERS = "sanguosha", "heroes", "wuxingshi", "majsoul"
TEN_DECKS = "shuffled({c: 10 for c in junzheng})"
TENFOLD = [
    ("chengxiang_many", "1,200 cards", "E(chengxiang(endless(1..13), 1200))"),
    ("keep_highest", "1,000 dice", "mean_from_law(1000, 50)"),
    ("buqu_loop", "ten decks", f"E(buqu({TEN_DECKS}))"),
    ("buqu_real", "ten decks", f"E(until_alike({TEN_DECKS}, 12))"),
    ("subset_real", "ten decks", f"P(reaches({TEN_DECKS}, 14, 70))"),
    ("yanjiao", "ten decks", f"P(splits({TEN_DECKS}, 10))"),
    ("yanjiao", "100 cards", "P(splits(shuffled(junzheng), 100))"),
    ("subset_ideal", "120 cards", "P(reaches(endless(1..13), 120, 60))"),
    ("subset_ideal", "120 cards, by `subset_sum_chance`",
     "subset_sum_chance(1..13, 120, 60, replace: true)"),
    ("lightning_chain", "20 lives", "P(survivor(5, 20) == 1)"),
    ("coupon_exchange", "520 faces", "E(draws_needed(480, 40))"),
]


def wordings(name):
    """The workload's files by their labels, the most natural first."""
    files = {"natural": HERE / f"{name}.cx", "tuned": HERE / "tuned" / f"{name}.cx"}
    return {label: file for label, file in files.items() if file.exists()}


def read_digests():
    with open(HERE / "answers.tsv") as table:
        return {r["name"]: r["sha256"] for r in csv.DictReader(table, delimiter="\t")}


class Bench:
    def __init__(self, timer, command):
        self.timer, self.command = timer, command

    def evaluate(self, file, expression="answer"):
        return self.timer.best([self.command, "eval", "-f", file, expression, "--format", "json"])

    def reproduce(self, paper):
        run = self.timer.best([self.command, "reproduce", paper, "--jobs", "1"])
        if run.status != 0:
            sys.exit(f"{self.command} reproduce {paper} exits with status {run.status}")
        return run

    def race(self, name, rival, digest=None):
        """The ratio for each wording, all of which must print the rival's fraction."""
        other, ratios = self.timer.best(rival), []
        for label, file in wordings(name).items():
            own = self.evaluate(file)
            if other.status != 0 or answer_of(name, own) != other.output.strip():
                sys.exit(f"{file}: the answers differ, or there is none from {rival[-2:]}")
            if digest is not None:
                checked(name, own, digest)
            ratios.append(compared([name, label], own, other))
        return ratios

    def without_icepool(self):
        heading("Workload", "Wording", "Ours, s", "MB", words=2)
        for name, digest in read_digests().items():
            for label, file in wordings(name).items():
                row(name, label, *figures(checked(name, self.evaluate(file), digest)))

    def beside_icepool(self):
        heading("Workload", "Wording", "Ours, s", "MB", "icepool, s", "MB", "Ratio", words=2)
        script = [sys.executable, HERE / "icepool_models.py"]
        ratios = [self.race(name, [*script, name], digest)
                  for name, digest in read_digests().items()]
        mean_row("geometric mean, most natural", [each[0] for each in ratios], words=2)
        mean_row("geometric mean, most tuned", [each[-1] for each in ratios], words=2)
        self.race("buqu_loop", [*script, "buqu_loop"])

    def beside_direct_loop(self):
        loop = self.command.parent / "tests" / "bench" / "bench_spending"
        if not loop.exists():
            print(f"skipping the direct loop: scripts/test builds {loop}", file=sys.stderr)
            return
        heading("Workload", "Wording", "Ours, s", "MB", "C loop, s", "MB", "Ratio", words=2)
        self.race("spending", [loop])

    def reports(self):
        heading("Report", "CPU, s", "MB")
        for paper in PAPERS:
            row(paper, *figures(self.reproduce(paper)))

    def growth(self):
        heading("Workload", "Ten times as large", "CPU, s", "MB", "Time grows by", words=2)
        for name, size, expression in TENFOLD:
            file = wordings(name)["natural"]
            usual, large = self.evaluate(file), self.evaluate(file, expression)
            if large.status not in (0, 3):
                sys.exit(f"{expression} ends with status {large.status}")
            row(name, size, *figures(large),
                f"{large.spent / usual.spent:.1f}" if large.status == 0 else "refused")

    def beside_build(self, baseline):
        """Both builds run the workloads and the papers as release 1.0.0 worded them."""
        def in_turn(*words):
            return self.timer.in_turn([self.command, *words], [baseline, *words])

        heading("Workload or report", "Ours, s", "MB", "Baseline, s", "MB", "Ratio")
        ratios = []
        for name in *read_digests(), "buqu_loop", "spending":
            *_, file = wordings(name).values()
            own, other = in_turn("eval", "-f", file, "answer", "--format", "json")
            if answer_of(name, own) != answer_of(name, other):
                sys.exit(f"{name}: the answers of the two builds differ")
            ratios.append(compared([name], own, other))
        with tarfile.open(ROOT / "tests" / "release" / "1.0.0.tar.gz") as release:
            release.extractall(self.timer.folder)
        for paper in PAPERS:
            own, other = in_turn("reproduce", f"papers/{paper}", "--jobs", "1")
            if own.status != 0 or other.status != 0:
                sys.exit(f"a build does not reproduce {paper}")
            ratios.append(compared([f"papers/{paper}"], own, other))
        mean_row("geometric mean", ratios)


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
    parser.add_argument("--baseline", type=Path, metavar="PATH",
                        help="only compare with this other build of the command")
    arguments = parse_arguments(parser, timeout=120)
    if arguments.baseline is not None and not arguments.baseline.is_file():
        sys.exit(f"{arguments.baseline} is not a build of the command")
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(folder, arguments.timeout, arguments.repeats)
        bench = Bench(timer, arguments.command)
        if arguments.baseline is not None:
            bench.beside_build(arguments.baseline.resolve())
            return
        if has_icepool():
            bench.beside_icepool()
        else:
            bench.without_icepool()
        bench.beside_direct_loop()
        bench.reports()
        if arguments.growth:
            bench.growth()


if __name__ == "__main__":
    main()
