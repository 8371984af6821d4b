"""Keeps pytest loaded, and answers the requests of `mutate/src/own_tests/mod.rs`.

Starting pytest costs more than most suites do. So this process stops just short of the user's code,
and each `list` forks a child that goes on from there. That collects the tests, and forks one that
serves until `end`, and another after each `renew`.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import sys
import tempfile
import threading
from types import ModuleType
from typing import Any, NoReturn

from .link import RUNTIME, take_channel, test_announcer
from .snapshot import Snapshot
from .values import Message

# Those of `addopts` that decide which tests there are and what they mean. Each takes a value.
KEPT_OPTIONS = (
    *("-k", "-m", "-o", "-p", "-W", "--asyncio-mode", "--deselect", "--doctest-glob", "--ds"),
    *("--ignore", "--ignore-glob", "--import-mode", "--override-ini"),
)
KEPT_FLAGS = ("--doctest-modules", "--runxfail")
UNWANTED_PLUGINS = ("pytest_cov", "xdist", "xdist.looponfail", "randomly", "faulthandler")
ENDED_AS_ASKED, RENEWED = 77, 78

# Bound now, since a test may patch the json module.
decode = json.JSONDecoder().decode
encode = json.JSONEncoder().encode


class MutatedState:
    """That of the woven modules. Only the baseline asks for it."""

    def __init__(self) -> None:
        is_baseline = getattr(sys.modules.get(RUNTIME), "counts_calls", False)
        self.modules = self.woven() if is_baseline else []
        self.snapshot = Snapshot(self.modules)

    @staticmethod
    def woven() -> list[ModuleType]:
        modules = [each for each in [*sys.modules.values()] if type(each) is ModuleType]
        return [module for module in modules if "_sneakpath" in vars(module)]

    def has_changed(self) -> bool:
        return self.modules != self.woven() or not self.snapshot.holds()


def keep_a_fresh_copy() -> None:
    """Returns in one child after another, for as long as they end by asking for that."""
    gc.freeze()
    while child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != RENEWED:
            os._exit(status if status == ENDED_AS_ASKED else 1)


class Server:
    """A plugin that takes over pytest's loop."""

    def __init__(self, scratch: str) -> None:
        self.requests, self.replies = take_channel()
        self.scratch = scratch
        self.problems: list[str] = []
        self.is_child = False
        # Only on standard error does pytest say why it did not start.
        self.log = tempfile.TemporaryFile("w+", errors="replace", dir=scratch)  # noqa: SIM115

    def become_child(self) -> None:
        """Returns once in each child, and never in the parent."""
        if self.is_child:
            return
        sys.meta_path.remove(self)
        self.log.flush()
        gc.freeze()
        gc.enable()
        for line in self.requests:
            if (child := os.fork()) == 0:
                self.is_child = True
                if control := decode(line.decode()).get("control"):
                    os.environ["SNEAKPATH_CONTROL"] = control
                return
            if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != ENDED_AS_ASKED:
                break
            self.log.seek(0)
            self.log.truncate()
            self.send({})
        os._exit(0)

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """A plugin may import the mutated code before any `conftest.py` does."""
        if name == RUNTIME:
            self.become_child()

    def pytest_load_initial_conftests(self) -> None:
        self.become_child()

    def pytest_cmdline_main(self, config: Any) -> None:
        config.option.basetemp = f"{self.scratch}/{os.getpid()}"

    def send(self, reply: Message) -> None:
        self.replies.write(encode(reply).encode() + b"\n" if reply else b"{}\n")
        self.replies.flush()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.problems.append(f"pytest cannot load {report.nodeid}:\n{report.longrepr}")

    def pytest_runtestloop(self, session: Any) -> bool:
        from .pytest_items import Items

        if not self.problems:
            sys.stderr = sys.__stderr__
            items = Items(session)
            self.send({"tests": items.names()})
            self.answer(items)
        return True

    def answer(self, items: Any) -> NoReturn:
        status, announce = 0, test_announcer() or (lambda: None)
        # A fork would lose the threads that loading has started.
        can_renew = items is not None and threading.active_count() == 1
        if can_renew:
            keep_a_fresh_copy()
        state = MutatedState()
        for line in self.requests:
            request = decode(line.decode())
            if request["op"] == "run":
                for name in request["tests"]:
                    announce()
                    self.send(items.run(name))
            elif request["op"] == "flush":
                announce()
                self.send({})
            elif request["op"] == "changed":
                self.send({"changed": state.has_changed()})
            elif request["op"] == "renew" and not can_renew:
                self.send({"error": "the tests have threads"})
            else:
                status = RENEWED if request["op"] == "renew" else ENDED_AS_ASKED
                break
        with contextlib.suppress(BaseException):
            items.close()
        if status == RENEWED:
            self.send({})
        os._exit(status)

    def run_pytest(self, tests: str) -> NoReturn:
        options = ["-qq", "-s", "--assert=plain", "--tb=short", "--color=no"]
        options += [f"-pno:{name}" for name in UNWANTED_PLUGINS]
        sys.meta_path.insert(0, self)
        sys.stderr = self.log
        try:
            sys.modules["pytest"].main([*options, tests], plugins=[self])
        except BaseException as error:
            self.problems.append(f"loading the tests raised {error!r}")
        self.become_child()
        self.log.seek(0)
        why = "\n".join([*self.problems, self.log.read()]).strip()
        self.send({"error": why or "pytest stopped before it ran any test"})
        self.answer(None)


def kept(options: list[str]) -> list[str]:
    return [
        option
        for before, option in zip(["", *options], options)
        if before in KEPT_OPTIONS
        or option in KEPT_FLAGS
        or option.partition("=")[0] in KEPT_OPTIONS
        or option[:2] in KEPT_OPTIONS
    ]


def import_pytest() -> None:
    config = importlib.import_module("pytest").Config
    for name in ("pdb", "resource", "unittest", "zlib", f"{__package__}.pytest_items"):
        importlib.import_module(name)
    for hook in (Server.pytest_load_initial_conftests, Server.pytest_cmdline_main):
        sys.modules["pytest"].hookimpl(tryfirst=True)(hook)
    read = config.getini
    config.getini = lambda self, name: (
        kept(read(self, name)) if name == "addopts" else read(self, name)
    )


def serve() -> None:
    gc.disable()
    tests, scratch, *paths = sys.argv[1:]
    server = Server(scratch)
    sys.argv = ["pytest"]
    os.environ.pop("PYTEST_ADDOPTS", None)
    with open(os.devnull, "wb") as nothing:
        os.dup2(nothing.fileno(), 1)
    try:
        import_pytest()
    except ImportError as error:
        server.requests.readline()
        advice = "install pytest, or name another `interpreter` under [python] in sneakpath.toml"
        server.send({"error": f"{sys.executable} cannot import pytest ({error}); {advice}"})
        return
    sys.path[:0] = [os.getcwd(), *paths]
    # The copy started with no bytecode and never changes, so none of it can be stale.
    sys.dont_write_bytecode = False
    server.run_pytest(tests)
