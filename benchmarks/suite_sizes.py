"""The length of suites for learned protocol models, beside the best known."""

import csv
import sys
from pathlib import Path
from statistics import geometric_mean

from measure import COST_HEADINGS, Run, corpus_file, print_table, sneakpath

# Steps + resets; docs/benchmarks.md says how each column was measured. An empty cell is left out.
PEERS = Path(__file__).with_name("peer-suite-sizes.tsv")
# The options of each table, by the column that it is compared with.
OPTIONS = {
    "optimal_transitions": ["transitions"],
    "greedy_transfer_faults": ["transfer-faults"],
    "best_complete_0": ["complete", "--extra-states", "0"],
    "best_complete_1": ["complete", "--extra-states", "1"],
}


def length_of(run: Run, model: str) -> int:
    result = run.json()
    if result["goals"]["unknown"]:
        sys.exit(f"the suite for {model} leaves goals open, so its length says nothing")
    return int(result["steps"] + result["tests"])


def compare(options: list[str], peers: dict[str, int]) -> None:
    rows, ratios, runs = [], [], []
    for model, peer in peers.items():
        run = sneakpath("generate", corpus_file(model), "--criterion", *options)
        length = length_of(run, model)
        runs.append(run)
        ratios.append(length / peer)
        figures = [f"{length:,}", f"{peer:,}", f"{ratios[-1]:.3f}"]
        rows.append([Path(model).stem, *figures, *run.cost()])
    mean = Run(
        output="",
        seconds=geometric_mean(run.seconds for run in runs),
        # The clock of CPU time is coarse, and a geometric mean cannot take a zero.
        cpu_seconds=geometric_mean(max(run.cpu_seconds, 0.001) for run in runs),
        peak_mb=geometric_mean(run.peak_mb for run in runs),
    )
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.3f}", *mean.cost()])
    print(f"### {' '.join(options)}\n")
    print_table(["model", "length", "peer", "ratio", *COST_HEADINGS], rows)


def known_sizes() -> list[dict[str, str]]:
    with PEERS.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def suite_sizes() -> None:
    table = known_sizes()
    for column, options in OPTIONS.items():
        compare(options, {row["model"]: int(row[column]) for row in table if row[column]})
