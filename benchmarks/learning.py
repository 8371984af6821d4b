"""`learn --input` on protocols whose machines are known, beside AALpy and the best peer."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import peers
from mealy_table import ARROW, START, MealyTable
from measure import ROOT, SNEAKPATH, Run, corpus_file, print_table, run_once, run_within

LEARNERS = ROOT / "benchmarks" / "learners"
SEEDS = range(5)
# AALpy is stopped after so many CPU seconds.
LIMIT = 20
# Steps + resets until the first right hypothesis; docs/benchmarks.md says how they were measured.
BEST_PEERS = {
    "dot/tls/JSSE_1.8.0_25_server_regular.dot": 3_072,
    "dot/tcp/TCP_Linux_Client.dot": 11_693,
    "dot/ble/CYW43455.dot": 2_323,
    "dot/mqtt/mosquitto__two_client_will_retain.dot": 4_459,
    "dot/tcp/tcp_server_ubuntu_trans.dot": 277_996,
    "dot/gpl-3.0/BitVise_html.dot": 1_195_411,
}


@dataclass(frozen=True)
class Attempt:
    run: Run
    is_right: bool

    def cost_until_right(self) -> float:
        last = self.run.json()["rounds"][-1]
        return float(last["steps"] + last["resets"]) if self.is_right else float("inf")

    def cost(self) -> int:
        return int(self.run.json()["steps"] + self.run.json()["resets"])


def behaves_as(model: Path, truth: MealyTable) -> bool:
    """Walks both machines together, so it relies on nothing that `learn` says."""
    dot = run_once([SNEAKPATH, "convert", model, "--to", "dot"], ROOT).output
    cells = {(source, sent): (to, seen) for source, to, sent, seen in ARROW.findall(dot)}
    pairs = [(START.findall(dot)[0], 0)]
    for state, row in pairs:
        for sent, (target, output) in enumerate(truth.rows[row]):
            to, seen = cells.get((state, f"i{sent}"), (state, ""))
            if seen != f"o{output}":
                return False
            if (to, target) not in pairs:
                pairs.append((to, target))
    return True


def ours(truth: MealyTable, table: Path, seed: int) -> Attempt:
    """In a new folder, so with an empty store."""
    inputs = [f"--input=i{sent}" for sent in range(len(truth.rows[0]))]
    options = [*inputs, f"--seed={seed}", "--output=learned.sneak", "--json"]
    adapter = [sys.executable, str(LEARNERS / "adapter.py"), str(table)]
    with tempfile.TemporaryDirectory() as folder:
        run = run_once([SNEAKPATH, "learn", *options, "--", *adapter], Path(folder))
        return Attempt(run, behaves_as(Path(folder) / "learned.sneak", truth))


def aalpy(table: Path, set_up: str) -> list[Run] | None:
    """A run for each seed, or nothing once one is stopped."""
    command, runs = [peers.aalpy(), LEARNERS / "aalpy_learn.py", table], []
    for seed in SEEDS:
        run = run_within(LIMIT, [*command, set_up, str(seed)])
        if run is None:
            return None
        runs.append(run)
    return runs


def aalpy_cells(table: Path) -> tuple[str, str]:
    """Its cost until it is right, and how often its defaults end right."""
    tuned, plain = aalpy(table, "until-right"), aalpy(table, "defaults")
    return (
        f"{median(run.json()['cost'] for run in tuned):,.0f}" if tuned else "stopped",
        f"{sum(run.json()['is_right'] for run in plain)} of {len(plain)}" if plain else "stopped",
    )


def whole_run_cells(attempts: list[Attempt]) -> list[str]:
    runs = [attempt.run for attempt in attempts]
    return [
        f"{median(attempt.cost() for attempt in attempts):,.0f}",
        str(min(run.json()["guarantee"]["extra_states"] for run in runs)),
        f"{max(run.seconds for run in runs):.1f}",
        f"{max(run.peak_mb for run in runs):.0f}",
    ]


def learning() -> None:
    costs, endings, ratios = [], [], []
    for model, best in BEST_PEERS.items():
        name, truth = Path(model).stem, MealyTable.read(corpus_file(model))
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "table.txt"
            table.write_text(truth.as_text())
            attempts = [ours(truth, table, seed) for seed in SEEDS]
            aalpy_cost, aalpy_right = aalpy_cells(table)
        cost = median(attempt.cost_until_right() for attempt in attempts)
        ratios.append(cost / best)
        size = [str(len(truth.rows)), str(len(truth.rows[0]))]
        costs.append([name, *size, f"{cost:,.0f}", aalpy_cost, f"{best:,}", f"{ratios[-1]:.2f}"])
        right = f"{sum(attempt.is_right for attempt in attempts)} of {len(attempts)}"
        endings.append([name, right, aalpy_right, *whole_run_cells(attempts)])
    costs.append(["geometric mean", "", "", "", "", "", f"{geometric_mean(ratios):.2f}"])
    print("### Cost until the machine is first right\n")
    print_table(["model", "states", "inputs", "`learn`", "AALpy", "best peer", "ratio"], costs)
    print("### Whole runs with the defaults\n")
    print_table(["model", "right", "AALpy right", "cost", "extra states", "seconds", "MB"], endings)
