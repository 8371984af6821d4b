"""`check` beside SPIN, on three counters that each go up and down."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import peers
from measure import COST_HEADINGS, Run, print_table, run, sneakpath

COUNTERS = ("x", "y", "z")
# The number of values of each counter: a million configurations, and ten million.
SIZES = ((100, 100, 100), (200, 200, 250))
# So many unused values in each range leave `check` a hash table as its only index.
SLACK = 1_000_000


def counters_model(sizes: tuple[int, ...], slack: int) -> str:
    lines = ["machine Counters", "initial Counting", "otherwise ignore"]
    for name, size in zip(COUNTERS, sizes, strict=True):
        lines += [
            f"var {name}: 0..{size - 1 + slack} = 0",
            f"input raise_{name}, lower_{name}",
            f"Counting -> Counting : raise_{name} [{name} < {size - 1}] / {name} += 1",
            f"Counting -> Counting : lower_{name} [{name} > 0] / {name} -= 1",
        ]
    return "\n".join(lines) + "\n"


def promela_twin(sizes: tuple[int, ...]) -> str:
    """One indivisible step for each transition. SPIN is spared the inputs that are ignored."""
    lines = [f"byte {', '.join(COUNTERS)};", "active proctype counters() {", "do"]
    for name, size in zip(COUNTERS, sizes, strict=True):
        lines += [
            f":: d_step {{ {name} < {size - 1} -> {name}++ }}",
            f":: d_step {{ {name} > 0 -> {name}-- }}",
        ]
    return "\n".join([*lines, "od", "}"]) + "\n"


def check(sizes: tuple[int, ...], slack: int, folder: Path) -> tuple[int, Run]:
    model = folder / "counters.sneak"
    model.write_text(counters_model(sizes, slack))
    measured = sneakpath("check", model)
    result = measured.json()
    if not result["exhaustive"]:
        sys.exit(f"`check` was not exhaustive: {result['shortfall']}")
    return result["configurations"], measured


def verify(sizes: tuple[int, ...], states: int, folder: Path) -> Run:
    """Only the verifier's run is measured, not generating and compiling it."""
    (folder / "counters.pml").write_text(promela_twin(sizes))
    compile_verifier = ["cc", "-O2", "-DSAFETY", "-DBFS", "-w", "-o", "pan", "pan.c"]
    for command in ([str(peers.spin()), "-a", "counters.pml"], compile_verifier):
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    # Two to four slots of the hash table for each state.
    measured = run([folder / "pan", f"-w{states.bit_length() + 1}"], folder)
    stored = re.search(r"(\S+) states, stored", measured.output)
    if not stored or float(stored[1]) != states or "errors: 0" not in measured.output:
        sys.exit(f"SPIN did not find the same {states:,} states:\n{measured.output}")
    return measured


def exploration() -> None:
    if not shutil.which("cc"):
        sys.exit("this benchmark needs `cc`")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for sizes in SIZES:
            states, tight = check(sizes, 0, folder)
            spin = verify(sizes, states, folder)
            runs = {
                "SPIN": (states, spin),
                "`check`": (states, tight),
                "`check`, wide ranges": check(sizes, SLACK, folder),
            }
            for tool, (count, each) in runs.items():
                share = f"{each.cpu_seconds / spin.cpu_seconds:.2f}"
                rows.append([f"{count:,}", tool, *each.cost(), share])
    print_table(["configurations", "tool", *COST_HEADINGS, "CPU, of SPIN's"], rows)
