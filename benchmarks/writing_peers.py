"""Other tools that write tests from code alone. Each runs in a project that is thrown away."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from fault_finding import measured
from peers import LOOPBACK_ONLY, java_8, maven_jar
from untested_classes import JAVA_SOURCES, JUNIT, Subject, python_programs

EVOSUITE = "org.evosuite:evosuite-master:1.0.6"


@dataclass(frozen=True)
class Written:
    file: Path
    cpu_seconds: float


def generated(command: list[object], folder: Path, pattern: str) -> Written:
    outcome = measured([*LOOPBACK_ONLY, *command], folder)
    files = list(folder.glob(pattern))
    if not files:
        raise SystemExit(f"no tests came from {command}:\n{outcome.output}")
    return Written(files[0], outcome.cpu_seconds)


def output_of(folder: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def disable(file: Path, starts: list[str], mark: str) -> None:
    """One failing test would leave the whole suite without a score."""
    text = file.read_text()
    for start in starts:
        text = text.replace(start, mark + start)
    file.write_text(text)


def pynguin(subject: Subject, folder: Path, seconds: int) -> Written:
    programs = python_programs()
    command: list[object] = ["env", "PYNGUIN_DANGER_AWARE=1", "PYTHONHASHSEED=0"]
    command += [programs / "pynguin", "--project-path", ".", "--module-name", subject.module]
    command += ["--output-path", ".", "--seed", 0, "--maximum-search-time", seconds]
    written = generated(command, folder, "test_*.py")
    report = output_of(folder, *LOOPBACK_ONLY, programs / "pytest", "-q", "-rf", written.file.name)
    failing = re.findall(r"^FAILED \S+::(\w+)", report, flags=re.MULTILINE)
    skip = '@__import__("pytest").mark.skip\n'
    disable(written.file, [f"def {name}(" for name in failing], skip)
    return written


def evosuite(subject: Subject, folder: Path, seconds: int) -> Written:
    (folder / "classes").mkdir()
    javac: list[str | Path] = [java_8() / "javac", "-g", "-encoding", "UTF-8", "-d", "classes"]
    subprocess.run([*javac, "-sourcepath", JAVA_SOURCES, subject.file], cwd=folder, check=True)
    command: list[object] = ["env", f"JAVA_HOME={java_8().parent}", java_8() / "java"]
    command += ["-jar", maven_jar(EVOSUITE), "-class", subject.module, "-projectCP", "classes"]
    command += ["-seed", 0, f"-Dsearch_budget={seconds}", "-Dno_runtime_dependency=true"]
    written = generated(command, folder, "evosuite-tests/**/*_ESTest.java")
    # The tests are judged on the usual JDK, as ours are.
    libraries = ["-cp", f"classes:{maven_jar(JUNIT)}"]
    subprocess.run([*javac, *libraries, written.file], cwd=folder, check=True)
    junit = ["java", "-ea", *libraries, "org.junit.runner.JUnitCore", f"{subject.module}_ESTest"]
    report = output_of(folder, *LOOPBACK_ONLY, *junit)
    failing = re.findall(r"^\d+\) (\w+)\(", report, flags=re.MULTILINE)
    disable(written.file, [f"public void {name}(" for name in failing], "@org.junit.Ignore ")
    return written
