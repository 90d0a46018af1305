"""Whole-process CPU time and peak memory for the benchmarks, and their Markdown tables."""

import importlib.util
import math
import os
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Run:
    spent: float
    status: int
    output: str
    megabytes: float  # at least this process's own, which the child starts as a copy of

    @property
    def seconds(self):
        """Infinite if it gave no answer."""
        return self.spent if self.status == 0 else math.inf


class Timer:
    def __init__(self, folder, timeout, repeats):
        self.folder, self.timeout, self.repeats = Path(folder), timeout, repeats

    def once(self, command, text):
        def limit():
            resource.setrlimit(resource.RLIMIT_CPU, (self.timeout, self.timeout))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        (self.folder / "input").write_text(text)
        with open(self.folder / "input") as source, open(self.folder / "output", "w+") as sink:
            process = subprocess.Popen(command, stdin=source, stdout=sink, cwd=self.folder,
                                       stderr=subprocess.DEVNULL, preexec_fn=limit)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            sink.seek(0)
            return Run(usage.ru_utime + usage.ru_stime, process.returncode, sink.read(),
                       usage.ru_maxrss / 1024)

    def in_turn(self, *commands, text="", seconds=12):
        """The best run of each. They alternate, so that a busy spell slows them alike."""
        rounds = []
        while not rounds or (len(rounds) < self.repeats
                             and sum(runs[0].seconds for runs in rounds) < seconds):
            rounds.append([self.once(command, text) for command in commands])
        return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds)]

    def best(self, command, text=""):
        return self.in_turn(command, text=text, seconds=4)[0]


def parse_arguments(parser, timeout):
    parser.add_argument("--command", type=Path, default=ROOT / "build" / "chengxiang")
    parser.add_argument("--timeout", type=int, default=timeout, help="CPU seconds for one run")
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    if not arguments.command.exists():
        sys.exit(f"{arguments.command} is missing; scripts/run builds it")
    arguments.command = arguments.command.resolve()
    return arguments


def has_icepool():
    """Whether the peer can run, which it then can from any folder."""
    if importlib.util.find_spec("icepool") is None:
        print("skipping icepool, which Python cannot import", file=sys.stderr)
        return False
    os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    return True


def heading(*titles, words=1):
    print(f"\n| {' | '.join(titles)} |\n|{'---|' * words}{'--:|' * (len(titles) - words)}")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def figures(run):
    return f"{run.spent:.3f}", f"{run.megabytes:.0f}"


def compared(labels, own, other):
    """Prints the row of two runs, and returns the other's time over ours."""
    ratio = other.spent / own.spent
    row(*labels, *figures(own), *figures(other), f"{ratio:.2f}")
    return ratio


def mean_row(title, ratios, words=1):
    row(title, *[""] * (words + 3), f"{statistics.geometric_mean(ratios):.2f}")
