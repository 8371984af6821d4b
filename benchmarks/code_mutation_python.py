"""The CPU time of a mutant under mutmut and under Sneakpath, on one class and its pytest tests."""

import json
import shutil
import tempfile
from pathlib import Path

from measure import ROOT, SNEAKPATH, Run, print_table, run_once
from peers import python_tools

MUTMUT = "3.10.0"
PYTEST = "8.3.5"
MUTMUT_SETTINGS = "[mutmut]\nsource_paths=warehouse.py\npytest_add_cli_args_test_selection=tests\n"


def project(folder: Path) -> Path:
    """A copy of its own, since both tools reuse earlier results."""
    stale = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(ROOT / "benchmarks" / "warehouse", folder, ignore=stale)
    return folder


def row(tool: str, matrix: str, mutants: int, run: Run) -> list[str]:
    each = 1000 * run.cpu_seconds / mutants
    return [tool, matrix, str(mutants), f"{run.cpu_seconds:.2f}", f"{each:.1f}"]


def under_mutmut(folder: Path, tools: Path) -> list[str]:
    (folder / "setup.cfg").write_text(MUTMUT_SETTINGS)
    run = run_once([tools / "mutmut", "run"], folder)
    run_once([tools / "mutmut", "export-cicd-stats"], folder)
    counts = json.loads((folder / "mutants" / "mutmut-cicd-stats.json").read_text())
    return row(f"mutmut {MUTMUT}", "first kill", counts["total"], run)


def under_sneakpath(folder: Path, tools: Path) -> list[str]:
    interpreter = json.dumps(str(tools / "python"))
    (folder / "sneakpath.toml").write_text(f"[python]\ninterpreter = {interpreter}\n")
    options = ["--suite", "tests", "--mutate", "warehouse.py", "--operators", "major", "--json"]
    run = run_once([SNEAKPATH, "score", *options], folder)
    return row("Sneakpath", "full", run.json()["code_mutants"]["total"], run)


def code_mutation_python() -> None:
    tools = python_tools("mutmut", f"mutmut=={MUTMUT}", f"pytest=={PYTEST}") / "bin"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rows = [
            under_mutmut(project(scratch / "mutmut"), tools),
            under_sneakpath(project(scratch / "sneakpath"), tools),
        ]
    print_table(["tool", "matrix", "mutants", "CPU seconds", "CPU ms per mutant"], rows)
