"""`harden` on the Java classes of two examples, with MuJava's operators."""

import shutil
import tempfile
from pathlib import Path

from measure import COST_HEADINGS, ROOT, print_table, sneakpath

# The class under test comes first.
SOURCES = {
    "ordset": ["OrdSet.java"],
    "cruise_control": ["CruiseControl.java", "CarSimulator.java", "SpeedControl.java"],
}


def hardening() -> None:
    rows = []
    for example, names in SOURCES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(ROOT / "examples" / example, Path(scratch, example)))
            files = [folder / name for name in names]
            options = ["--operators", "mujava", "--ignore", str(folder / "java-equivalents.toml")]
            code: list[str | Path] = ["--impl", files[0], "--mutate", *files]
            run = sneakpath("harden", folder, *code, *options, "-o", folder / "suite.json")
        result = run.json()
        mutants = result["code_mutants"]
        counts = [mutants[key] for key in ("total", "equivalent", "killed_before", "killed")]
        score = mutants["killed"] / (mutants["killed"] + len(mutants["survivors"]))
        figures = [*map(str, counts), f"{score:.1%}", str(result["steps"])]
        rows.append([example, *figures, *run.cost()])
    headings = ["example", "mutants", "equivalent", "killed before", "killed", "MS", "steps"]
    print_table([*headings, *COST_HEADINGS], rows)
