"""Other people's projects, each installed from its registry as `real_projects` says."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import tomllib

LISTS = Path(__file__).with_name("real_projects")


@dataclass(frozen=True)
class Project:
    name: str
    folder: Path
    # A line for the shell.
    test: str


def known() -> dict[str, dict[str, str]]:
    lists = (tomllib.loads(file.read_text()) for file in sorted(LISTS.glob("*.toml")))
    return {name: facts for each in lists for name, facts in each.items()}


def installed(name: str, home: Path) -> Project:
    """`install` runs once, in an empty folder. `folder` is the project's root from there."""
    place, facts = home / name, known()[name]
    if not (place / "installed").exists():
        place.mkdir(parents=True)
        subprocess.run(["sh", "-ec", facts["install"]], cwd=place, stdout=sys.stderr, check=True)
        (place / "installed").touch()
    return Project(name, place / facts["folder"], facts["test"])
