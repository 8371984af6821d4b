#!/usr/bin/env python3
"""Writes THIRD-PARTY-LICENSES.txt from Cargo.lock. With --check, says whether it is current."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "THIRD-PARTY-LICENSES.txt"
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "aarch64-apple-darwin"]
NOTICE_NAMES = ("license", "licence", "copying", "notice", "copyright", "unlicense")
HEADING = """\
The crates that are compiled into the sneakpath binary, and their licences and notices.
Where a crate offers MIT among others, MIT is the one taken. scripts/notices.py writes this file.
"""

Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def linked_packages() -> list[Package]:
    tree = ["tree", "--package=sneakpath", "--edges=normal,no-proc-macro", "--prefix=none"]
    lines = cargo(*tree, *(f"--target={target}" for target in TARGETS)).splitlines()
    linked = {tuple(line.split()[:2]) for line in lines}
    platforms = (f"--filter-platform={target}" for target in TARGETS)
    packages = json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in linked]


def notices_of(package: Package) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    found = sorted(it for it in folder.iterdir() if it.name.lower().startswith(NOTICE_NAMES))
    files = [file for it in found for file in (sorted(it.iterdir()) if it.is_dir() else [it])]
    if "AND" not in package["license"] and any("mit" in file.name.lower() for file in files):
        others = ("apache", "unlicense", "zlib", "0bsd")
        files = [file for file in files if not any(it in file.name.lower() for it in others)]
    if not files:
        return ["The crate holds no licence file. Its repository has the text and the authors."]
    texts = (file.read_text(encoding="utf-8").strip().splitlines() for file in files)
    return ["\n".join(line.rstrip() for line in lines) for lines in texts]


def document() -> str:
    """Crates with the same text share it."""
    groups: dict[str, tuple[str, list[str]]] = {}
    for package in sorted(linked_packages(), key=lambda it: (it["name"], it["version"])):
        crate = f"{package['name']} {package['version']} ({package['license']})"
        for text in notices_of(package):
            _, crates = groups.setdefault(" ".join(text.split()), (text, []))
            crates.append(f"{crate} {package['repository'] or ''}".strip())
    sections = ["\n".join(["=" * 100, *crates, "", text, ""]) for text, crates in groups.values()]
    return "\n".join([HEADING, *sections])


def main() -> None:
    if sys.argv[1:] != ["--check"]:
        OUTPUT.write_text(document(), encoding="utf-8")
    elif OUTPUT.read_text(encoding="utf-8") != document():
        sys.exit(f"{OUTPUT.name} is out of date; run scripts/notices.py")


if __name__ == "__main__":
    main()
