#!/usr/bin/env python3
"""`sneakpath learn` on the classes of `fault_finding`, and its models against their faults."""

import argparse
import json
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Optional

from fault_finding import CACHE, STEP_DEADLINE, SUBJECTS, Options, Project, faults_of, measured
from measure import print_table
from python_faults import Fault

LEARNED = "learned.sneak"


def finds(project: Project, fault: Fault, options: Options) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(project.folder, Path(scratch, "project")))
        (folder / project.file).write_text(fault.text)
        command = [options.binary, "test", LEARNED, *STEP_DEADLINE, "--seed", options.seed]
        return measured(command, folder).is_finding


def row_of(name: str, scratch: Path, options: Options) -> list[str]:
    project, faults = faults_of(name, scratch, options)
    home = Path(shutil.copytree(project.folder, scratch / f"{name}-learned"))
    try:
        command = [options.binary, "learn", "-o", LEARNED, "--json", "--seed", options.seed]
        learning = measured(command, home)
        learned = json.loads(learning.output)
    except (RuntimeError, ValueError):
        return [name, *["", ""] * 2, "no model", "0", str(len(faults))]
    own = Project(home, project.file, project.python, project.short_suite)
    correct = Fault("the correct code", (home / project.file).read_text())
    with ProcessPoolExecutor(options.jobs) as pool:
        runs = [pool.submit(finds, own, fault, options) for fault in [correct, *faults]]
        fails, *found = (run.result() for run in runs)
    sizes = [learned["states"], learned["transitions"], len(learned["left_open"])]
    verdicts = ["no" if fails else "yes", str(sum(found)), str(len(faults))]
    return [name, *map(str, sizes), f"{learning.cpu_seconds:.0f}", *verdicts]


def learning_classes(names: Sequence[str] = SUBJECTS, options: Optional[Options] = None) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row_of(name, Path(scratch), options or Options(sample=0)) for name in names]
    sizes = ["states", "transitions", "left open", "CPU seconds"]
    print_table(["subject", *sizes, "passes on its class", "finds", "of"], rows)


def main() -> None:
    parser, usual = argparse.ArgumentParser(description=__doc__), Options()
    parser.add_argument("names", nargs="*", metavar="SUBJECT", help=", ".join(SUBJECTS))
    parser.add_argument("--binary", type=lambda it: Path(it).resolve(), default=usual.binary)
    parser.add_argument("--sample", type=int, default=0, help="mutants of a subject")
    parser.add_argument("--jobs", type=int, default=usual.jobs)
    arguments = vars(parser.parse_args())
    names = arguments.pop("names") or SUBJECTS
    if unknown := [name for name in names if name not in SUBJECTS]:
        parser.error(f"there is no subject {unknown[0]}")
    learning_classes(names, Options(**arguments))


if __name__ == "__main__":
    main()
