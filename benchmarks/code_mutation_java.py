"""A full kill matrix of one Java class and its JUnit tests, by PIT and by Sneakpath."""

import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from measure import ROOT, SNEAKPATH, TARGET, print_table
from peers import LOOPBACK_ONLY

JUNIT = TARGET / "tools" / "junit" / "junit-platform-console-standalone.jar"
PIT = {"pitest-command-line": "1.17.4", "pitest-junit5-plugin": "1.2.1"}


def install_pit() -> Path:
    folder = TARGET / "tools" / ("pit-" + "-".join(PIT.values()))
    folder.mkdir(parents=True, exist_ok=True)
    dependencies = "".join(
        f"<dependency><groupId>org.pitest</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version></dependency>"
        for name, version in PIT.items()
    )
    (folder / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>bench</groupId><version>1</version>"
        f"<artifactId>pit</artifactId><dependencies>{dependencies}</dependencies></project>"
    )
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
    # The standalone jar brings JUnit.
    flags = ["-DoutputDirectory=jars", "-DexcludeGroupIds=org.junit.platform,org.opentest4j"]
    cost(["mvn", "--batch-mode", "--quiet", goal, *flags], folder)
    return folder / "jars"


def cost(command: Sequence[str | Path], folder: Path) -> tuple[float, float]:
    """Seconds, and CPU seconds of the command and all children that it waited for."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - started, cpu


def row(tool: str, mutants: int, seconds: float, cpu: float) -> list[str]:
    return [tool, f"{mutants:,}", f"{seconds:.1f}", f"{cpu:.1f}", f"{1000 * cpu / mutants:.0f}"]


def pit_row(project: Path, jars: Path, mutators: str) -> list[str]:
    """PIT is given compiled classes, so its figures leave `javac` out."""
    command = [*LOOPBACK_ONLY, "java", "-cp", f"{jars}/*:{JUNIT}"]
    command += ["org.pitest.mutationtest.commandline.MutationCoverageReport"]
    command += ["--classPath", "classes", "--sourceDirs", ".", "--reportDir", "report"]
    command += ["--targetClasses", "OrdSet", "--targetTests", "OrdSetTest"]
    command += ["--fullMutationMatrix", "--outputFormats", "XML", "--mutators", mutators]
    spent = cost([*command, "--threads", str(os.cpu_count())], project)
    mutants = len(ElementTree.parse(project / "report" / "mutations.xml").getroot())
    return row(f"PIT, {mutators}", mutants, *spent)


def sneakpath_row(project: Path, operators: str) -> list[str]:
    shutil.rmtree(project / ".sneakpath", ignore_errors=True)
    command = [str(SNEAKPATH), "score", "--suite", "OrdSetTest.java", "--mutate", "OrdSet.java"]
    spent = cost([*command, "--operators", operators, "--matrix", "matrix.json"], project)
    files = json.loads((project / "matrix.json").read_text())["files"].values()
    mutants = sum(each["status"] != "CompileError" for file in files for each in file["mutants"])
    return row(f"Sneakpath, {operators}", mutants, *spent)


def code_mutation_java() -> None:
    subprocess.run([ROOT / "scripts" / "install-test-frameworks"], check=True)
    jars, example = install_pit(), ROOT / "examples" / "ordset"
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        sources = [shutil.copy(file, project) for file in example.glob("*.java")]
        tests = project / "OrdSetTest.java"
        cost([SNEAKPATH, "export", "--impl", "OrdSet.java", "-o", tests], example)
        cost(["javac", "-g", "-cp", JUNIT, "-d", "classes", tests, *sources], project)
        (project / "sneakpath.toml").write_text(
            f"[java]\nclass_path = [{json.dumps(str(JUNIT))}]\n"
        )
        rows = [pit_row(project, jars, mutators) for mutators in ("DEFAULTS", "ALL")]
        rows += [sneakpath_row(project, operators) for operators in ("major", "mujava")]
    print_table(["tool", "mutants", "seconds", "CPU seconds", "CPU ms per mutant"], rows)
