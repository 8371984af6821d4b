"""A plugin that runs the chosen files, marks each test in the trace, and writes down the results.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import importlib
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

pytest: Any = importlib.import_module("pytest")

LONGEST_REASON = 4000
PYTESTS_FRAME = re.compile(r'  File ".*/(_pytest|pluggy)/.*\n(    .*\n)*')
# Bound now, since a test may patch them.
encode = json.JSONEncoder().encode
write, modules = os.write, sys.modules


def before_the_project() -> None:
    """The last moment at which none of the project's code has run. The server forks here."""
    if server := modules.get("sneakpath_pytest_server"):
        server.SERVER.become_child()


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--sneakpath", metavar="FILE", help="Sneakpath's request for this run")


def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Iterator[None]:
    before_the_project()
    options, plugins = early_config.known_args_namespace, early_config.pluginmanager
    request = json.loads(Path(options.sneakpath).read_bytes())
    plugins.register(Recorder(request), "sneakpath-recorder")
    args.append(f"--maxfail={int(request['may_stop_early'])}")
    # A threshold of coverage is no test, and other processes would mix up the trace.
    if hasattr(options, "no_cov"):
        options.no_cov = True
        args.append("--no-cov")
    if hasattr(options, "numprocesses"):
        args.append("--numprocesses=0")
    # Each mutant has to meet the same order.
    if getattr(options, "randomly_seed", None) == "default":
        args.append("--randomly-seed=0")
    yield


def append_to(path: str) -> int:
    return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def unit_of(node_id: str) -> str:
    return node_id.partition("::")[0]


class Recorder:
    def __init__(self, request: dict[str, Any]) -> None:
        self.units = None if request["units"] is None else set(request["units"])
        self.results = append_to(request["results"])
        self.trace = request["trace"] and append_to(request["trace"])
        self.process = os.getpid()
        self.result: dict[str, str] | None = None

    def mark(self, line: str) -> None:
        if self.trace:
            if runtime := modules.get("sneakpath_runtime"):
                runtime.flush()
            write(self.trace, f"{line}\n".encode())

    def say(self, result: dict[str, Any]) -> None:
        # A child that a test has forked may come back here.
        if os.getpid() == self.process:
            write(self.results, f"{encode(result)}\n".encode())

    def pytest_ignore_collect(self, collection_path: Path, config: Any) -> bool | None:
        """Spares the import of other files. One that the command names is dropped later."""
        if self.units is None or collection_path.is_dir() or collection_path.name == "__init__.py":
            return None
        return os.path.relpath(collection_path, config.rootpath) not in self.units or None

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if self.units is not None:
            items[:] = [item for item in items if unit_of(item.nodeid) in self.units]

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.say({"unit": unit_of(report.nodeid), "error": reason(report)})

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.result = None
        self.mark(f"b {encode(nodeid)}")

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed and not (self.result and self.result.keys() & {"failure", "error"}):
            why = reason(report)
            last = getattr(getattr(report.longrepr, "reprcrash", None), "message", "assert")
            is_wrong = report.when == "call" and last.startswith(("assert", "Assert", "Failed"))
            self.result = {"failure" if is_wrong else "error": why}
        # A test that is expected to fail may be strict, and then fails by passing.
        elif report.when == "call" and (report.passed or hasattr(report, "wasxfail")):
            self.result = self.result or {}

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.mark("e")
        if self.result is not None:
            self.say({"unit": unit_of(nodeid), "name": nodeid, **self.result})

    def pytest_sessionfinish(self, session: Any) -> None:
        # Tests that are gone kill nothing.
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_unconfigure(self) -> None:
        self.say({"done": True})


def reason(report: Any) -> str:
    return PYTESTS_FRAME.sub("", report.longreprtext)[-LONGEST_REASON:]


# Before any other plugin acts on the options.
pytest.hookimpl(hookwrapper=True, tryfirst=True)(pytest_load_initial_conftests)
# Before version 7, the hook has other arguments.
if not hasattr(pytest, "version_tuple"):
    del Recorder.pytest_ignore_collect
