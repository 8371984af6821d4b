"""Time and memory of each job, on generated models of the usual size and of ten times it."""

import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from exploration import counters_model
from measure import SNEAKPATH, Run, print_table, run, sneakpath
from report import import_run

INPUTS = 10
OUTPUTS = 4


def mealy_model(states: int) -> str:
    """Random, but the first input leads round all states."""
    chance = random.Random(0)
    lines = ["digraph random {", "__start0 -> s0"]
    for state in range(states):
        for sent in range(INPUTS):
            target = chance.randrange(states) if sent else (state + 1) % states
            lines.append(f's{state} -> s{target} [label="i{sent}/o{chance.randrange(OUTPUTS)}"]')
    return "\n".join([*lines, "}"]) + "\n"


def page_model(states: int) -> str:
    """As `rip` writes them: the state is seen, and most transitions form a tree."""
    chance = random.Random(0)
    arrows = [(chance.randrange(max(0, to - 20), to), to) for to in range(1, states)]
    arrows += [(chance.randrange(states), chance.randrange(states)) for _ in range(states // 7)]
    exits = [0] * states
    lines = []
    for source, target in arrows:
        lines.append(f"S{source} -> S{target} : press{exits[source]}")
        exits[source] += 1
    inputs = ", ".join(f"press{number}" for number in range(max(exits)))
    heading = [f"input {inputs}", "observe state", "initial S0", "otherwise impossible"]
    return "\n".join([*heading, *lines]) + "\n"


def saved(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


# A job takes a size and a folder. It gives the amount of its result, and its cost.
Measure = Callable[[int, Path], tuple[int, Run]]


def explore(size: int, folder: Path) -> tuple[int, Run]:
    model = saved(folder / "counters.sneak", counters_model((100, 100, size // 10_000), 0))
    done = sneakpath("check", model)
    return done.json()["configurations"], done


def generate(criterion: str, name: str, model: Callable[[int], str]) -> Measure:
    def measure(size: int, folder: Path) -> tuple[int, Run]:
        options = ["--criterion", criterion, "--output", str(folder / "suite.json")]
        done = sneakpath("generate", saved(folder / name, model(size)), *options)
        return done.json()["steps"], done

    return measure


def score(size: int, folder: Path) -> tuple[int, Run]:
    model = saved(folder / "random.dot", mealy_model(size))
    options = ["--criterion", "transitions", "--operators", "transfer", "--json"]
    done = run([SNEAKPATH, "score", model, *options], folder)
    return done.json()["model_mutants"]["total"], done


def report(size: int, folder: Path) -> tuple[int, Run]:
    tests = 100
    import_run(size, tests, folder)
    return size * tests, run([SNEAKPATH, "report", "-o", "report.html"], folder)


@dataclass(frozen=True)
class Job:
    name: str
    usual: int
    size_unit: str
    result_unit: str
    measure: Measure


JOBS = [
    Job("`check`", 100_000, "configurations", "configurations", explore),
    *(
        Job(
            f"`generate`, {name}", 300, "states", "steps", generate(name, "random.dot", mealy_model)
        )
        for name in ("transitions", "wp", "complete")
    ),
    Job("`generate`, page", 70, "states", "steps", generate("default", "page.sneak", page_model)),
    Job("`score`, transfer", 300, "states", "mutants", score),
    Job("`report`", 1_000, "mutants", "cells", report),
]


def scaling() -> None:
    rows = []
    for job in JOBS:
        figures = []
        for size in (job.usual, 10 * job.usual):
            with tempfile.TemporaryDirectory() as folder:
                amount, done = job.measure(size, Path(folder))
            figures.append((amount, done.cpu_seconds, done.peak_mb))
        cells = [
            f"{usual:{style}} to {large:{style}} ({large / usual:.1f})"
            for usual, large, style in zip(*figures, (",", ".3f", ".0f"), strict=True)
        ]
        usual_size = f"{job.usual:,} {job.size_unit}"
        rows.append([job.name, usual_size, f"{job.result_unit}: {cells[0]}", *cells[1:]])
    print_table(["job", "usual size", "result (times)", "CPU seconds (times)", "MB (times)"], rows)
