#!/usr/bin/env python3
"""Builds the release binary, and prints the named benchmarks (or all) as Markdown tables."""

import argparse
import multiprocessing
import subprocess
import sys
from collections.abc import Callable

from code_mutation import code_mutation
from comparing import comparing
from drivers import drivers
from exploration import exploration
from fault_finding import fault_finding
from generators import generators
from hardening import hardening
from learning import learning
from learning_classes import learning_classes
from measure import COST_HEADINGS, ROOT, corpus_file, print_table, sneakpath
from report import report
from scaling import scaling
from selection import selection
from suite_sizes import suite_sizes
from web import web
from workers import workers
from writing_tests import writing_tests


def default_suites() -> None:
    rows = []
    for model in sorted(ROOT.glob("examples/*/*.sneak")):
        run = sneakpath("generate", model)
        result = run.json()
        goals = [result["goals"][status] for status in ("covered", "infeasible", "unknown")]
        counts = [f"{count:,}" for count in (result["tests"], result["steps"], *goals)]
        rows.append([model.parent.name, *counts, *run.cost()])
    headings = ["example", "tests", "steps", "covered", "infeasible", "unknown"]
    print_table([*headings, *COST_HEADINGS], rows)


def scoring() -> None:
    tcp = corpus_file("dot/tcp/tcp_server_ubuntu_trans.dot")
    cases = [(tcp, criterion) for criterion in ("transitions", "transfer-faults", "default")]
    cases.append((corpus_file("dot/gpl-3.0/esm_controller.dot"), "transitions"))
    rows = []
    for model, criterion in cases:
        run = sneakpath("score", model, "--criterion", criterion, "--operators", "transfer")
        result = run.json()
        suite = result["suites"][0]
        counts = (suite["steps"], result["model_mutants"]["total"], suite["model_killed"])
        rows.append([model.stem, criterion, *(f"{count:,}" for count in counts), *run.cost()])
    print_table(["model", "suite", "steps", "mutants", "killed", *COST_HEADINGS], rows)


BENCHMARKS: dict[str, Callable[[], None]] = {
    "code-mutation": code_mutation,
    "comparing": comparing,
    "default-suites": default_suites,
    "drivers": drivers,
    "exploration": exploration,
    "fault-finding": fault_finding,
    "generators": generators,
    "hardening": hardening,
    "learning": learning,
    "learning-classes": learning_classes,
    "report": report,
    "scaling": scaling,
    "scoring": scoring,
    "selection": selection,
    "suite-sizes": suite_sizes,
    "web": web,
    "workers": workers,
    "writing-tests": writing_tests,
}


def succeeds(name: str) -> bool:
    """In a process of its own, since a child's peak memory is never below its parent's."""
    print(f"## {name}\n", flush=True)
    process = multiprocessing.Process(target=BENCHMARKS[name])
    process.start()
    process.join()
    return process.exitcode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}")
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    if failed := [name for name in names if not succeeds(name)]:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
