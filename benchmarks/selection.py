"""Adaptive selection beside random and coverage-greedy selection, over simulated histories.

A history deals the lines of a program into ten changes. Before each, every strategy picks from the
same pool within the same steps, and is then judged on the mutants of the changed lines. Only after
that does the store learn how the adaptive pick fared, so no pick has seen the faults that judge it.
"""

import csv
import random
import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from measure import ROOT, SNEAKPATH, print_table, run_once

SUBJECTS = ("atm", "cd_player")
SEEDS = (1, 2, 3)
RUNS = 10
MAX_STEPS = 50
STRATEGIES = ("adaptive", "coverage", "random")
POOL = (
    *(f"--criterion {name}" for name in ("round-trip", "boundaries", "sneak-paths")),
    *(f"--criterion random --tests 12 --length {steps} --seed {steps}" for steps in (5, 10, 20)),
)
SUITES = " ".join(f"--suite pool{number}.json" for number in range(len(POOL)))
# The fewest model mutants, so that a history teaches by its faults of the code.
SCORE = "score --mutate --operators initial --matrix matrix.csv --jobs 1"


@dataclass(frozen=True)
class Subject:
    name: str
    folder: Path
    # For each mutant of the code that the pool can kill, the ids of the tests that do.
    killers: dict[str, set[str]]
    lines: list[int]


def sneakpath(folder: Path, arguments: str) -> dict[str, Any]:
    return run_once([SNEAKPATH, *arguments.split(), "--json"], folder).json()


def code_cells(folder: Path) -> list[dict[str, str]]:
    with (folder / "matrix.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["kind"] == "code"]


def prepare(name: str, scratch: Path) -> Subject:
    """Runs the whole pool on all mutants, in a folder whose store no pick reads."""
    folder = scratch / name
    shutil.copytree(ROOT / "examples" / name, folder, ignore=shutil.ignore_patterns(".*"))
    for number, options in enumerate(POOL):
        sneakpath(folder, f"generate {options} -o pool{number}.json")
    sneakpath(folder, f"{SCORE} {SUITES}")
    kills = [cell for cell in code_cells(folder) if cell["result"] == "killed"]
    killers: dict[str, set[str]] = {}
    for cell in kills:
        killers.setdefault(cell["mutant"], set()).add(cell["test"])
    return Subject(name, folder, killers, sorted({int(cell["line"]) for cell in kills}))


def change(source: Path, lines: list[int]) -> None:
    """Commits a past version in which these lines were different."""
    text = source.read_text()
    numbered = enumerate(text.splitlines(), 1)
    source.write_text("".join(f"{'was ' * (at in lines)}{line}\n" for at, line in numbered))
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", source.name], ["commit", "--no-verify", "-m", "before"]):
        run_once([*git, *words], source.parent)
    source.write_text(text)


def history(subject: Subject, seed: int) -> dict[str, float]:
    """The percentage of the history's faults that each strategy detects."""
    folder = subject.folder.with_name(f"{subject.name}-{seed}")
    shutil.copytree(subject.folder, folder, ignore=shutil.ignore_patterns(".*", "matrix.csv"))
    lines = random.Random(seed).sample(subject.lines, len(subject.lines))
    seen: set[str] = set()
    detected = dict.fromkeys(STRATEGIES, 0)
    for run in range(RUNS):
        picks = {}
        for strategy in STRATEGIES:
            options = f"--max-steps {MAX_STEPS} --strategy {strategy} --seed {seed * RUNS + run}"
            if strategy == "adaptive" and run > 0:
                options += " --focus code"
            picked = sneakpath(folder, f"select {SUITES} {options} -o {strategy}.json")
            picks[strategy] = {test["id"] for test in picked["selected"]}
        change(folder / f"{subject.name}.py", lines[run::RUNS])
        sneakpath(folder, f"{SCORE} --since HEAD --suite adaptive.json")
        # A mutant of several lines counts only in the first run that has it.
        faults = ({cell["mutant"] for cell in code_cells(folder)} & subject.killers.keys()) - seen
        seen |= faults
        for strategy, tests in picks.items():
            detected[strategy] += sum(bool(subject.killers[fault] & tests) for fault in faults)
    assert seen == subject.killers.keys(), "every fault belongs to one run"
    return {strategy: 100 * count / len(seen) for strategy, count in detected.items()}


def selection() -> None:
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as workers:
        scratch = Path(name)
        subjects = list(workers.map(lambda it: prepare(it, scratch), SUBJECTS))
        cases = list(product(subjects, SEEDS))
        results = list(workers.map(lambda case: history(*case), cases))
        rows, tidy = [], ["history,strategy,detected"]
        for (subject, seed), result in zip(cases, results, strict=True):
            shares = [f"{result[strategy]:.1f}" for strategy in STRATEGIES]
            rows.append([subject.name, str(seed), str(len(subject.killers)), *shares])
            tidy += [f"{subject.name}-{seed},{it},{result[it]}" for it in STRATEGIES]
        means = [f"{statistics.mean(each[it] for each in results):.1f}" for it in STRATEGIES]
        print_table(["subject", "seed", "faults", *STRATEGIES], [*rows, ["mean", "", "", *means]])
        (scratch / "detected.csv").write_text("\n".join(tidy) + "\n")
        compare = "stats compare detected.csv --value detected --group strategy --subject history"
        print(run_once([SNEAKPATH, *compare.split()], scratch).output, flush=True)
