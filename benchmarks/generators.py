"""Wp beside AALpy's and LearnLib's, and the cover of all transitions beside GraphWalker's."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import peers
from mealy_table import MealyTable
from measure import ROOT, Run, corpus_file, print_table, run_within, sneakpath
from suite_sizes import known_sizes, length_of

WP_PEERS = ROOT / "benchmarks" / "wp_peers"
# A peer is stopped after so many CPU seconds.
LIMIT = 60
# With an extra state, the Wp suite of a larger model has billions of steps.
MAX_STATES_FOR_EXTRA = 100
# The printer controller's Wp suite is longer than the default budget allows.
BUDGET = ["--budget", "1000000"]
WRITE = ["--output", os.devnull]


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f}"


def ours(model: Path, *options: str) -> Run:
    return sneakpath("generate", model, "--jobs", "1", "--criterion", *options)


def wp_peer(command: Sequence[str | Path], times: list[str], own: Run) -> tuple[str, list[str]]:
    """Its length and times. A peer times itself, since it goes on to count its suite."""
    run = run_within(LIMIT, command)
    if run is None:
        return "stopped", [f"> {ms(LIMIT)}", *[""] * (len(times) - 1)]
    figures = run.json()
    cells = [f"{ms(figures[time])} ({figures[time] / own.cpu_seconds:.2f})" for time in times]
    return f"{figures['length']:,}", cells


def compare_wp(tables: dict[Path, MealyTable], folder: Path) -> None:
    aalpy, jars, text = peers.aalpy(), peers.automatalib(), folder / "table.txt"
    subprocess.run(["javac", "-cp", jars, "-d", folder, WP_PEERS / "LearnLibWp.java"], check=True)
    lengths, times = [], []
    for extra in ("0", "1"):
        for model, table in tables.items():
            if extra != "0" and len(table.rows) > MAX_STATES_FOR_EXTRA:
                continue
            text.write_text(table.as_text())
            options = ["wp", "--extra-states", extra, *BUDGET]
            own, written = ours(model, *options), ours(model, *options, *WRITE)
            python = [aalpy, WP_PEERS / "aalpy_wp.py", text, extra]
            java = ["java", "-cp", f"{jars}:{folder}", "LearnLibWp", str(text), extra]
            aalpy_length, aalpy_times = wp_peer(python, ["process", "generating"], own)
            java_length, java_times = wp_peer(java, ["process", "generating", "warm"], own)
            key, own_times = [model.stem, extra], [ms(own.cpu_seconds), ms(written.cpu_seconds)]
            lengths.append([*key, f"{length_of(own, model.name):,}", aalpy_length, java_length])
            times.append([*key, *own_times, *aalpy_times, *java_times])
    key = ["model", "extra states", "`wp`"]
    print("### Wp: length\n")
    print_table([*key, "AALpy", "LearnLib"], lengths)
    print("### Wp: CPU ms (times ours)\n")
    print_table([*key, "written", "AALpy", "inside", "LearnLib", "inside", "warm"], times)


def graphwalker(jar: Path, model: Path) -> list[str]:
    """Offline, since online it listens on every address. A walk of one step times its start."""
    command = ["java", "-jar", str(jar), "offline", "--seed", "1", "--model", str(model)]
    walk = run_within(LIMIT, [*command, "quick_random(edge_coverage(100))"])
    start = walk and run_within(LIMIT, [*command, "random(length(1))"])
    if walk is None or start is None:
        return ["stopped", f"> {ms(LIMIT)}", ""]
    steps = walk.output.count('"e_')
    # It exits with 0 even if it gave up.
    return [f"{steps + 1:,}" if steps else "no walk", ms(walk.cpu_seconds), ms(start.cpu_seconds)]


def compare_tours(tables: dict[Path, MealyTable], folder: Path) -> None:
    jar, graph, rows = peers.graphwalker(), folder / "graph.json", []
    for model, table in tables.items():
        graph.write_text(table.as_graphwalker())
        row = [model.stem]
        for criterion in ("transitions", "tour"):
            written = ours(model, criterion, *WRITE)
            row += [f"{length_of(written, model.name):,}", ms(written.cpu_seconds)]
        rows.append([*row, *graphwalker(jar, graph)])
    print("### All transitions\n")
    tools = ["`transitions`", "CPU ms", "`tour`", "CPU ms", "GraphWalker", "CPU ms"]
    print_table(["model", *tools, "one step"], rows)


def generators() -> None:
    models = [corpus_file(row["model"]) for row in known_sizes()]
    tables = {model: MealyTable.read(model) for model in models}
    with tempfile.TemporaryDirectory() as folder:
        compare_wp(tables, Path(folder))
        compare_tours(tables, Path(folder))
