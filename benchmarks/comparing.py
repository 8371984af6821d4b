#!/usr/bin/env python3
"""`sneakpath compare` on the faults of `fault_finding`, each beside the correct code."""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from fault_finding import CACHE, Options, Outcome, Project, faults_of, measured, try_fault
from measure import print_table
from python_faults import Fault

# The class itself, with none of the glue that its model needs.
CLASSES = {
    "lru_cache": "LRUCache",
    "ttl_cache": "TTLCache",
    "circuit_breaker": "CircuitBreaker",
    "http_states": "ConnectionState",
    "ring": "Ring",
    "heap": "Scheduler",
    "hash_set": "HashSet",
}
# With one seed a default run starts with the same calls, and goes on to look for further causes.
HEAD_START = ("--effort", "50000steps")


@dataclass(frozen=True)
class Trial:
    fault: Fault
    is_known: bool
    """Whether this or any run of `fault_finding` finds it."""
    is_found: bool
    is_early: bool


def compare(project: Project, name: str, fault: Fault, options: Options, *flags: str) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        for version in ("old", "new"):
            shutil.copytree(project.folder, Path(scratch, version))
        Path(scratch, "new", project.file).write_text(fault.text)
        targets = [f"{version}/{project.file}:{CLASSES[name]}" for version in ("old", "new")]
        command = [options.binary, "compare", *targets, "--seed", options.seed, *flags]
        return measured(command, Path(scratch))


def try_one(project: Project, name: str, fault: Fault, options: Options) -> Trial:
    is_early = compare(project, name, fault, options, *HEAD_START).is_finding
    is_found = is_early or compare(project, name, fault, options).is_finding
    return Trial(fault, is_found or try_fault(project, fault, options).is_found, is_found, is_early)


def row_of(name: str, scratch: Path, options: Options) -> tuple[list[str], list[Trial]]:
    project, faults = faults_of(name, scratch, options)
    correct = Fault("the correct code", (project.folder / project.file).read_text())
    with ProcessPoolExecutor(options.jobs) as pool:
        equal = pool.submit(compare, project, name, correct, options)
        futures = [pool.submit(try_one, project, name, fault, options) for fault in faults]
        trials = [future.result() for future in futures]
    if equal.result().status != 0:
        raise SystemExit(f"{name}: equal copies differ:\n{equal.result().output}")
    flags = [(trial.is_known, trial.is_found, trial.is_early) for trial in trials]
    counts = [len(trials), *map(sum, zip(*flags))]
    return [name, *map(str, counts), f"{equal.result().cpu_seconds:.1f}"], trials


def comparing(names: Sequence[str] = tuple(CLASSES), options: Optional[Options] = None) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        results = [row_of(name, Path(scratch), options or Options()) for name in names]
    rows = [row for row, _ in results]
    rows.append(["all", *(str(sum(int(row[at]) for row in rows)) for at in (1, 2, 3, 4)), ""])
    costs = ["in its first 50,000 steps", "CPU seconds for equal copies"]
    print_table(["subject", "faults", "found by any run", "`compare`", *costs], rows)
    for row, trials in results:
        for trial in trials:
            if trial.is_known and not trial.is_found:
                print(f"- Missed, {row[0]}: {trial.fault.name}.")


def main() -> None:
    parser, usual = argparse.ArgumentParser(description=__doc__), Options()
    parser.add_argument("names", nargs="*", metavar="SUBJECT", help=", ".join(CLASSES))
    parser.add_argument("--binary", type=lambda it: Path(it).resolve(), default=usual.binary)
    parser.add_argument("--sample", type=int, default=usual.sample, help="mutants of a subject")
    parser.add_argument("--no-long-runs", dest="has_long_runs", action="store_false")
    parser.add_argument("--jobs", type=int, default=usual.jobs)
    arguments = vars(parser.parse_args())
    names = arguments.pop("names") or list(CLASSES)
    if unknown := [name for name in names if name not in CLASSES]:
        parser.error(f"there is no subject {unknown[0]}")
    comparing(names, Options(**arguments))


if __name__ == "__main__":
    main()
