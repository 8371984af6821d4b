"""CPU time per mutant of StrykerJS and of Sneakpath, on one class and its 30 tests."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import ROOT, TARGET, Run, print_table, run_once
from peers import LOOPBACK_ONLY

PACKAGES = ["@stryker-mutator/core@9.6.1", "@stryker-mutator/mocha-runner@9.6.1", "mocha@11.8.0"]
SUBJECT = ROOT / "benchmarks/library_desk"
STRYKER = {
    # Its runner for node:test starts a process for each mutant, and knows only whole files.
    "testRunner": "mocha",
    "mochaOptions": {"spec": ["desk.test.mjs"]},
    "mutate": ["desk.mjs"],
    "coverageAnalysis": "perTest",
    "disableBail": True,
    "concurrency": 1,
    "reporters": ["json"],
}


def install_stryker() -> Path:
    folder, wanted = TARGET / "tools/stryker", " ".join(PACKAGES)
    stamp = folder / "stamp"
    if not stamp.exists() or stamp.read_text() != wanted:
        folder.mkdir(parents=True, exist_ok=True)
        quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        command = ["npm", "install", "--prefix", str(folder), *quiet, *PACKAGES]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        stamp.write_text(wanted)
    return folder / "node_modules"


def row(tool: str, mutants: int, killed: int, run: Run) -> list[str]:
    each = 1000 * run.cpu_seconds / mutants
    return [tool, str(mutants), str(killed), f"{run.cpu_seconds:.2f}", f"{each:.1f}"]


def under_stryker(folder: Path) -> list[str]:
    shutil.copytree(SUBJECT, folder)
    (folder / "node_modules").symlink_to(install_stryker())
    tests = folder / "desk.test.mjs"
    # Mocha has the same functions, as globals.
    lines = tests.read_text().splitlines(keepends=True)
    tests.write_text("".join(line for line in lines if "node:test" not in line))
    (folder / "stryker.conf.json").write_text(json.dumps(STRYKER))
    run = run_once([*LOOPBACK_ONLY, "node_modules/.bin/stryker", "run"], folder)
    report = json.loads((folder / "reports/mutation/mutation.json").read_text())
    states = [mutant["status"] for mutant in report["files"]["desk.mjs"]["mutants"]]
    killed = states.count("Killed") + states.count("Timeout")
    return row("StrykerJS", len(states), killed, run)


def under_sneakpath(folder: Path, operators: str) -> list[str]:
    shutil.copytree(SUBJECT, folder)
    options = ["--suite", "desk.test.mjs", "--mutate", "desk.mjs", "--operators", operators]
    binary = TARGET / "release/sneakpath"
    run = run_once([binary, "score", *options, "--jobs", "1", "--json"], folder)
    result = run.json()
    mutants, killed = result["code_mutants"]["total"], result["suites"][0]["code_killed"]
    return row(f"Sneakpath, {operators}", mutants, killed, run)


def code_mutation_javascript() -> None:
    """Each tool runs once in a new folder, with one worker. Start-up and children count."""
    with tempfile.TemporaryDirectory() as scratch:
        rows = [under_stryker(Path(scratch, "stryker"))]
        rows.append(under_sneakpath(Path(scratch, "sneakpath"), "major"))
    print_table(["tool", "mutants", "killed", "CPU seconds", "CPU ms per mutant"], rows)
