#!/usr/bin/env python3
"""Plain `sneakpath test` beside Hypothesis's stateful testing, on the same faults."""

import argparse
import ctypes
import hashlib
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Optional

import tomllib
from measure import ROOT, SNEAKPATH, TARGET, print_table
from peers import python_tools
from python_faults import Fault, mistake, mutants

STRUCTURES = ROOT / "benchmarks" / "structures"
MACHINE = STRUCTURES / "machine.py"
REQUIREMENTS = STRUCTURES / "requirements.txt"
CACHE = TARGET / "fault-finding"
SUBJECTS = ["lru_cache", "ttl_cache", "circuit_breaker", "http_states", "ring", "heap", "hash_set"]
# With the usual 10 s, each fault that hangs would take a minute.
STEP_DEADLINE = ["--timeout", "0.5"]
LONG_EFFORT = ["--effort", "15s"]
LONG_SEARCH = ["--examples", "500", "--steps", "200"]
# A run that takes more CPU seconds is listed.
SLOW_SECONDS = 3
PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Options:
    binary: Path = SNEAKPATH
    sample: int = 20
    seed: int = 0
    has_long_runs: bool = True
    keep: Optional[Path] = None
    jobs: int = os.cpu_count() or 1


@dataclass(frozen=True)
class Outcome:
    status: int
    cpu_seconds: float
    output: str

    @property
    def is_finding(self) -> bool:
        """Status 3 is an object that cannot even be made."""
        return self.status in (1, 3)

    @property
    def has_hung(self) -> bool:
        return "a hang:" in self.output


@dataclass(frozen=True)
class Trial:
    fault: Fault
    ours: Outcome
    short: Outcome
    theirs: Outcome
    long_runs: list[Outcome]

    @property
    def is_found(self) -> bool:
        return any(run.is_finding for run in [self.ours, self.short, self.theirs, *self.long_runs])


@dataclass(frozen=True)
class Project:
    """A folder with the correct code, which each trial copies."""

    folder: Path
    file: str
    python: Path
    short_suite: Path


def measured(command: Sequence[object], folder: Path) -> Outcome:
    """Orphans become this process's children, so that their CPU time counts too."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, 1, 3):
        raise RuntimeError(f"status {done.returncode} from {command}:\n{done.stderr}")
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Outcome(done.returncode, seconds, done.stdout + (done.stderr if done.returncode else ""))


def hypothesis(project: Project, folder: Path, arguments: Sequence[object]) -> Outcome:
    """It is run once for the same arguments, Python files and versions."""
    files = [MACHINE, REQUIREMENTS, folder / "sneakpath.toml", *sorted(folder.rglob("*.py"))]
    key = hashlib.sha256(repr(arguments).encode() + b"\0".join(map(Path.read_bytes, files)))
    entry = CACHE / f"{key.hexdigest()}.json"
    with suppress(FileNotFoundError, ValueError):
        return Outcome(**json.loads(entry.read_text()))
    outcome = measured([project.python, "-B", MACHINE, *arguments], folder)
    entry.write_text(json.dumps(asdict(outcome)))
    return outcome


def try_fault(project: Project, fault: Fault, options: Options) -> Trial:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(project.folder, Path(scratch, "project")))
        (folder / project.file).write_text(fault.text)
        test, seed = [options.binary, "test", *STEP_DEADLINE], options.seed
        ours = measured([*test, "--seed", seed], folder)
        short = measured([*test, "--suite", project.short_suite], folder)
        theirs = hypothesis(project, folder, ["--seed", seed])
        long_runs = []
        is_open = not any(run.is_finding for run in (ours, short, theirs))
        if is_open and options.has_long_runs:
            long_runs.append(hypothesis(project, folder, ["--seed", seed + 1, *LONG_SEARCH]))
            if not long_runs[0].is_finding:
                long_runs.append(measured([*test, "--seed", seed + 1, *LONG_EFFORT], folder))
    return Trial(fault, ours, short, theirs, long_runs)


def prepare(name: str, facts: dict[str, Any], scratch: Path, options: Options) -> Project:
    tools = python_tools("hypothesis", *REQUIREMENTS.read_text().split())
    stale = shutil.ignore_patterns("__pycache__", ".*")
    folder = Path(shutil.copytree(STRUCTURES / name, scratch / name, ignore=stale))
    if "example" in facts:
        example = ROOT / "examples" / facts["example"]
        shutil.copytree(example, folder, ignore=stale, dirs_exist_ok=True)
        # The library is copied below, so the example is not to install or import its own.
        lines = (folder / "sneakpath.toml").read_text().splitlines(keepends=True)
        kept = [line for line in lines if not line.startswith(("build =", "paths ="))]
        (folder / "sneakpath.toml").write_text("".join(kept))
    package, _, inside = facts["file"].partition("/")
    if inside:
        installed = next(tools.glob(f"lib/*/site-packages/{package}"))
        shutil.copytree(installed, folder / package, ignore=stale)
    suite = scratch / f"{name}.json"
    generate = ["generate", "--criterion", "default", "--seed", options.seed, "-o", suite]
    measured([options.binary, *generate], folder)
    return Project(folder, facts["file"], tools / "bin" / "python", suite)


def faults_of(name: str, scratch: Path, options: Options) -> tuple[Project, list[Fault]]:
    facts = tomllib.loads((STRUCTURES / name / "faults.toml").read_text())
    project = prepare(name, facts, scratch, options)
    text = (project.folder / project.file).read_text()
    traced = hypothesis(project, project.folder, ["--lines", project.file])
    if traced.is_finding:
        sys.exit(f"{name}: Hypothesis fails the correct code:\n{traced.output}")
    all_mutants = mutants(text, set(json.loads(traced.output)))
    # A larger sample holds the smaller ones, whose results are then known.
    random.Random(options.seed).shuffle(all_mutants)
    faults = [mistake(text, *each) for each in facts["mistakes"].items()]
    return project, faults + all_mutants[: options.sample]


def trials_of(name: str, scratch: Path, options: Options) -> tuple[Trial, list[Trial]]:
    """That of the correct code, and those of the faults."""
    project, faults = faults_of(name, scratch, options)
    text = (project.folder / project.file).read_text()
    with ProcessPoolExecutor(options.jobs) as pool:
        tried = [Fault("the correct code", text), *faults]
        futures = [pool.submit(try_fault, project, fault, options) for fault in tried]
        correct = futures[0].result()
        for run in [correct.ours, correct.short, correct.theirs, *correct.long_runs]:
            if run.is_finding:
                pool.shutdown(cancel_futures=True)
                sys.exit(f"{name}: the correct code fails:\n{run.output}")
        trials = [future.result() for future in futures[1:]]
    if options.keep:
        for number, trial in enumerate(missed(trials), 1):
            copy = shutil.copytree(project.folder, options.keep / f"{name}-{number}")
            Path(copy, project.file).write_text(trial.fault.text)
    return correct, trials


def missed(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.is_found and not trial.ours.is_finding]


def counts(trials: Sequence[Trial]) -> list[str]:
    runs = [(it.ours, it.theirs, it.short) for it in trials]
    by_tool = [sum(run.is_finding for run in column) for column in zip(*runs)]
    return list(map(str, [len(trials), sum(it.is_found for it in trials), *by_tool]))


def costs(correct: Outcome, faulty: Sequence[Outcome]) -> list[str]:
    seconds = [run.cpu_seconds for run in faulty]
    return [f"{it:.2f}" for it in (correct.cpu_seconds, statistics.median(seconds), max(seconds))]


def fault_finding(names: Sequence[str] = SUBJECTS, options: Optional[Options] = None) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        results = {name: trials_of(name, Path(scratch), options or Options()) for name in names}
    rows = [[name, *counts(trials)] for name, (_, trials) in results.items()]
    rows.append(["all", *counts([trial for _, trials in results.values() for trial in trials])])
    tools = ["`sneakpath test`", "Hypothesis", "short suite"]
    print_table(["subject", "faults", "found by any run", *tools], rows)

    rows = []
    for name, (correct, trials) in results.items():
        ours = costs(correct.ours, [trial.ours for trial in trials if not trial.ours.has_hung])
        hangs = [trial.ours.cpu_seconds for trial in trials if trial.ours.has_hung]
        theirs = costs(correct.theirs, [trial.theirs for trial in trials])
        rows.append([name, *ours, f"{max(hangs):.2f}" if hangs else "", *theirs])
    headings = ["CPU seconds: correct code", "median", "most", "most with a hang"]
    print_table(["subject", *headings, "Hypothesis: correct code", "median", "most"], rows)

    for name, (_, trials) in results.items():
        for number, trial in enumerate(missed(trials), 1):
            finder = "Hypothesis" if trial.theirs.is_finding else "another run"
            print(f"- Missed, {name}-{number}: {trial.fault.name}. {finder} finds it.")
        for trial in trials:
            if (seconds := trial.ours.cpu_seconds) > SLOW_SECONDS:
                print(f"- {seconds:.1f} CPU seconds, {name}: {trial.fault.name}.")
            if not trial.is_found and not trial.fault.name.startswith("line "):
                print(f"- No run finds this mistake in {name}: {trial.fault.name}.")


def main() -> None:
    parser, usual = argparse.ArgumentParser(description=__doc__), Options()
    parser.add_argument("names", nargs="*", metavar="SUBJECT", help=", ".join(SUBJECTS))
    parser.add_argument("--binary", type=lambda it: Path(it).resolve(), default=usual.binary)
    parser.add_argument("--sample", type=int, default=usual.sample, help="mutants of a subject")
    parser.add_argument("--seed", type=int, default=usual.seed)
    parser.add_argument("--no-long-runs", dest="has_long_runs", action="store_false")
    parser.add_argument("--keep", type=Path, help="a new folder for the faults that `test` misses")
    parser.add_argument("--jobs", type=int, default=usual.jobs)
    arguments = vars(parser.parse_args())
    names = arguments.pop("names") or SUBJECTS
    if unknown := [name for name in names if name not in SUBJECTS]:
        parser.error(f"there is no subject {unknown[0]}")
    if arguments["keep"] and arguments["keep"].exists():
        parser.error(f"{arguments['keep']} exists")
    fault_finding(names, Options(**arguments))


if __name__ == "__main__":
    main()
