"""Wp beside AALpy's and LearnLib's, and the cover of all transitions beside GraphWalker's."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import peers
from mealy_table import MealyTable
from measure import ROOT, corpus_file, print_table, run_within, sneakpath
from suite_sizes import known_sizes, length_of

WP_PEERS = ROOT / "benchmarks" / "wp_peers"
# A peer is stopped after so many CPU seconds.
LIMIT = 60
# With an extra state, the Wp suite of a larger model has billions of steps.
MOST_STATES_FOR_EXTRA = 100
# The printer controller's Wp suite is longer than the default budget allows.
BUDGET = ["--budget", "1000000"]


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f}"


def ours(model: Path, *options: str) -> list[str]:
    """The length, and the whole process without and with writing the suite."""
    command = ["generate", str(model), "--jobs", "1", "--criterion", *options]
    bare, written = sneakpath(*command), sneakpath(*command, "--output", os.devnull)
    return [f"{length_of(bare, model.name):,}", ms(bare.cpu_seconds), ms(written.cpu_seconds)]


def wp_peer(command: Sequence[str | Path], times: list[str]) -> list[str]:
    """A peer times itself, since it goes on to count its suite."""
    run = run_within(LIMIT, command)
    if run is None:
        return ["stopped", *[f"> {ms(LIMIT)}"] * len(times)]
    figures = run.json()
    return [f"{figures['length']:,}", *(ms(figures[time]) for time in times)]


def compare_wp(tables: dict[Path, MealyTable], folder: Path) -> None:
    aalpy, jars, text = peers.aalpy(), peers.automatalib(), folder / "table.txt"
    subprocess.run(["javac", "-cp", jars, "-d", folder, WP_PEERS / "LearnLibWp.java"], check=True)
    rows = []
    for extra in ("0", "1"):
        for model, table in tables.items():
            if extra != "0" and len(table.rows) > MOST_STATES_FOR_EXTRA:
                continue
            text.write_text(table.as_text())
            length, *own = ours(model, "wp", "--extra-states", extra, *BUDGET)
            python = [aalpy, WP_PEERS / "aalpy_wp.py", text, extra]
            java = ["java", "-cp", f"{jars}:{folder}", "LearnLibWp", str(text), extra]
            aalpy_length, *aalpy_times = wp_peer(python, ["process", "generating"])
            java_length, *java_times = wp_peer(java, ["process", "generating", "warm"])
            lengths = [length, aalpy_length, java_length]
            rows.append(([model.stem, extra], lengths, [*own, *aalpy_times, *java_times]))
    key = ["model", "extra states"]
    print("### Wp: length\n")
    print_table([*key, "`wp`", "AALpy", "LearnLib"], [name + cells for name, cells, _ in rows])
    print("### Wp: CPU ms\n")
    times = ["`wp`", "written", "AALpy", "inside", "LearnLib", "inside", "warm"]
    print_table([*key, *times], [name + cells for name, _, cells in rows])


def graphwalker(jar: Path, model: Path) -> list[str]:
    """Offline, since online it listens on every address. A walk of one step times its start."""
    command = ["java", "-jar", str(jar), "offline", "--seed", "1", "--model", str(model)]
    walk = run_within(LIMIT, [*command, "quick_random(edge_coverage(100))"])
    start = walk and run_within(LIMIT, [*command, "random(length(1))"])
    if walk is None or start is None:
        return ["stopped", f"> {ms(LIMIT)}", ""]
    length = walk.output.count('"e_') + 1
    return [f"{length:,}", ms(walk.cpu_seconds), ms(start.cpu_seconds)]


def compare_tours(tables: dict[Path, MealyTable], folder: Path) -> None:
    jar, graph, rows = peers.graphwalker(), folder / "graph.json", []
    for model, table in tables.items():
        graph.write_text(table.as_graphwalker())
        shortest, tour = ours(model, "transitions"), ours(model, "tour")
        rows.append([model.stem, *shortest, *tour, *graphwalker(jar, graph)])
    print("### All transitions\n")
    own = ["CPU ms", "written"]
    print_table(
        ["model", "`transitions`", *own, "`tour`", *own, "GraphWalker", "CPU ms", "one step"], rows
    )


def generators() -> None:
    models = [corpus_file(row["model"]) for row in known_sizes()]
    tables = {model: MealyTable.read(model) for model in models}
    with tempfile.TemporaryDirectory() as folder:
        compare_wp(tables, Path(folder))
        compare_tours(tables, Path(folder))
