"""The classes of `writing_tests`, each laid out as a project that has no tests."""

import ast
import json
import re
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fault_finding import REQUIREMENTS
from measure import ROOT
from peers import maven_jar, python_tools

PYNGUIN = "0.48.0"
JUNIT = "org.junit.platform:junit-platform-console-standalone:1.11.4"
JAVA_SOURCES = Path("src/main/java")
JAVA_TESTS = Path("src/test/java")


def python_programs() -> Path:
    """One environment has the libraries, Pynguin and the pytest that judges every suite."""
    libraries = [it for it in REQUIREMENTS.read_text().split() if it.startswith(("cache", "h11"))]
    wanted = [f"pynguin=={PYNGUIN}", "pytest==8.4.2"]
    return python_tools("pynguin", *wanted, *libraries) / "bin"


@dataclass(frozen=True)
class Subject:
    module: str
    """The full name of a Python module or a Java class."""
    copy_sources: Callable[[Path], None]
    is_java: bool = False

    @property
    def file(self) -> Path:
        path = self.module.replace(".", "/")
        return JAVA_SOURCES / f"{path}.java" if self.is_java else Path(f"{path}.py")

    def test_file(self, name: str) -> Path:
        """Where a file of tests with this name belongs."""
        if self.is_java:
            return JAVA_TESTS / self.file.parent.relative_to(JAVA_SOURCES) / name
        return Path(name)

    def lay_out(self, folder: Path) -> None:
        if self.is_java:
            sources = folder / JAVA_SOURCES
            settings = f"[java]\nclass_path = [{json.dumps(str(maven_jar(JUNIT)))}]\n"
        else:
            sources = folder
            settings = f"[python]\ninterpreter = {json.dumps(str(python_programs() / 'python'))}\n"
        sources.mkdir(parents=True, exist_ok=True)
        self.copy_sources(sources)
        (folder / self.test_file("any")).parent.mkdir(parents=True, exist_ok=True)
        (folder / "sneakpath.toml").write_text(settings)

    def lines_of_code(self, folder: Path) -> int:
        """Comments and docstrings do not count, since they would only raise the limits."""
        prose = r"/\*.*?\*/|//[^\n]*" if self.is_java else r'""".*?"""|#[^\n]*'
        code = re.sub(prose, "", (folder / self.file).read_text(), flags=re.DOTALL)
        return sum(bool(line.strip()) for line in code.splitlines())


def ours(path: str, *needed: str) -> Subject:
    def copy(folder: Path) -> None:
        for each in (path, *needed):
            shutil.copy(ROOT / each, folder)

    return Subject(Path(path).stem, copy, is_java=path.endswith(".java"))


def installed(package: str) -> Path:
    return next(python_programs().parent.glob(f"lib/*/site-packages/{package}"))


def from_pypi(module: str) -> Subject:
    def copy(folder: Path) -> None:
        package = module.partition(".")[0]
        stale = shutil.ignore_patterns("__pycache__")
        shutil.copytree(installed(package), folder / package, ignore=stale)

    return Subject(module, copy)


def from_maven(artifact: str, name: str) -> Subject:
    def copy(folder: Path) -> None:
        with zipfile.ZipFile(maven_jar(f"{artifact}:jar:sources")) as jar:
            jar.extractall(folder, [it for it in jar.namelist() if it.endswith(".java")])

    return Subject(name, copy, is_java=True)


def copy_lru_cache(folder: Path) -> None:
    """cachetools has all its caches in one file, so this one and its base are cut out of it."""
    text = (installed("cachetools") / "__init__.py").read_text()
    classes = [
        ast.get_source_segment(text, node) or ""
        for node in ast.parse(text).body
        if isinstance(node, ast.ClassDef) and node.name in ("Cache", "LRUCache")
    ]
    imports = "import collections\nimport collections.abc"
    (folder / "lru_cache.py").write_text("\n\n\n".join([imports, *classes]) + "\n")


SUBJECTS = {
    "atm.py": ours("examples/atm/atm.py"),
    "ring": ours("benchmarks/structures/ring/ring.py"),
    "heap": ours("benchmarks/structures/heap/heap.py"),
    "hash_set": ours("benchmarks/structures/hash_set/hash_set.py"),
    "Atm.java": ours("examples/atm/Atm.java"),
    "OrdSet": ours("examples/ordset/OrdSet.java", "examples/ordset/OverflowException.java"),
    "LRUCache": Subject("lru_cache", copy_lru_cache),
    "ReceiveBuffer": from_pypi("h11._receivebuffer"),
    "ConnectionState": from_pypi("h11._state"),
    "CircularFifoQueue": from_maven(
        "org.apache.commons:commons-collections4:4.4",
        "org.apache.commons.collections4.queue.CircularFifoQueue",
    ),
    "MutableInt": from_maven(
        "org.apache.commons:commons-lang3:3.17.0", "org.apache.commons.lang3.mutable.MutableInt"
    ),
    "Soundex": from_maven(
        "commons-codec:commons-codec:1.17.0", "org.apache.commons.codec.language.Soundex"
    ),
}
