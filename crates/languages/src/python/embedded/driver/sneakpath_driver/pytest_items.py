"""Runs pytest's collected tests again and again."""

from __future__ import annotations

import importlib
import marshal
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from inspect import isasyncgenfunction, iscoroutinefunction
from types import ModuleType
from typing import Any

from .link import RUNTIME
from .snapshot import Snapshot
from .values import Message

pytest: Any = importlib.import_module("pytest")
skipping: Any = importlib.import_module("_pytest.skipping")

RUNNING_HOOKS = (
    *("pytest_runtest_protocol", "pytest_runtest_setup", "pytest_runtest_call"),
    *("pytest_runtest_teardown", "pytest_runtest_makereport", "pytest_pyfunc_call"),
)
# These need nothing from the hooks of pytest's own plugins. The last stands for a parameter.
PLAIN_FIXTURES = ("monkeypatch", "recwarn", "pytestconfig", "get_direct_param_fixture_func")
PLAIN_MARKS = ("parametrize", "usefixtures", "skipif")


def verdict(error: BaseException) -> Message:
    if isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)):
        return {}
    if type(error).__name__ == "SkipTest":
        return {}
    try:
        text = f"{type(error).__name__}: {error}"[:500].removesuffix(": ")
    except BaseException:
        text = type(error).__name__
    for frame, line in [*traceback.walk_tb(error.__traceback__)][-1:]:
        text += f" ({os.path.basename(frame.f_code.co_filename)}:{line})"
    is_failure = isinstance(error, (AssertionError, pytest.fail.Exception))
    return {"failure" if is_failure else "error": text}


def is_skipped(item: Any) -> bool:
    owners = (getattr(item, "cls", None), getattr(item, "obj", None))
    if any(getattr(owner, "__unittest_skip__", False) for owner in owners):
        return True
    expected = skipping.evaluate_xfail_marks(item)
    return bool(skipping.evaluate_skip_marks(item) or (expected and not expected.run))


def fixtures_of(item: Any) -> list[Any]:
    info = getattr(item, "_fixtureinfo", None)
    return [each for named in info.name2fixturedefs.values() for each in named] if info else []


def is_plain(item: Any) -> bool:
    """Whether pytest's own hooks would do nothing but set it up, call it and tear it down."""
    functions = [fixture.func for fixture in fixtures_of(item)]
    return (
        type(item) is pytest.Function
        and not (iscoroutinefunction(item.obj) or isasyncgenfunction(item.obj))
        and all(mark.name in PLAIN_MARKS for mark in item.iter_markers())
        and all(
            not function.__module__.startswith("_pytest") or function.__name__ in PLAIN_FIXTURES
            for function in functions
        )
    )


def has_only_own_hooks(config: Any) -> bool:
    hooks = [each for name in RUNNING_HOOKS for each in getattr(config.hook, name).get_hookimpls()]
    return all(hook.function.__module__.startswith("_pytest") for hook in hooks)


def snapshot_of(parameters: object) -> Snapshot:
    holder = ModuleType("<parameters>")
    vars(holder)["parameters"] = parameters
    return Snapshot([holder])


def in_a_child(run: Callable[[], Message]) -> Message:
    """Nothing that it uses up is missing afterwards. If it crashes, so does this process."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            reply = run()
            if RUNTIME in sys.modules:
                sys.modules[RUNTIME].hand_over()
            os.write(writing, marshal.dumps(reply))
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)
    answer: Message = marshal.loads(os.read(reading, 1 << 16) or os._exit(1))
    os.close(reading)
    return answer


class Test:
    def __init__(self, item: Any, may_be_plain: bool) -> None:
        self.item = item
        self.is_plain = may_be_plain and is_plain(item)
        self.is_method = getattr(item, "cls", None) is not None
        self.marks = list(item.own_markers)
        self.parameters = snapshot_of(item.callspec.params) if hasattr(item, "callspec") else None
        self.globals = dict(item.dtest.globs) if hasattr(item, "dtest") else None
        # Formatting a traceback takes a hundred times as long as a small test.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"

    def renew(self) -> None:
        """Undoes what a run leaves in the item and its parameters."""
        item = self.item
        if self.is_method:
            vars(item).pop("_instance", None)
            item._obj = None
        if self.parameters and not self.parameters.holds():
            self.parameters.restore()
        if self.globals is not None:
            item.dtest.globs = dict(self.globals)
        if not self.is_plain:
            item.own_markers[:] = self.marks
            item._report_sections.clear()
            item.user_properties.clear()
        if hasattr(item, "_initrequest"):
            item._initrequest()


class Items:
    def __init__(self, session: Any) -> None:
        config = session.config
        filters = config.getini("filterwarnings") or config.getoption("pythonwarnings")
        may_be_plain = not filters and has_only_own_hooks(config)
        items = [item for item in session.items if not is_skipped(item)]
        self.tests = {item.nodeid: Test(item, may_be_plain) for item in items}
        self.state = session._setupstate
        # The session's fixtures stay, unless tests take turns with their parameters.
        takes_turns = any(
            fixture.scope == "session" and fixture.argname in item.callspec.params
            for item in items
            if hasattr(item, "callspec")
            for fixture in fixtures_of(item)
        )
        self.kept = None if takes_turns else session
        self.reporter = config.pluginmanager.get_plugin("terminalreporter")
        self.reply: Message = {}
        config.pluginmanager.register(self)

    def names(self) -> list[str]:
        return list(self.tests)

    def run(self, name: str) -> Message:
        if name in self.tests:
            return self.run_test(self.tests[name])
        # A mutant can change the parameters that a test is named by.
        start = name.partition("[")[0] + "["
        replies = (self.run_test(self.tests[each]) for each in self.tests if each.startswith(start))
        return next(filter(None, replies), {})

    def run_test(self, test: Test) -> Message:
        # What a gauge watches, such as a lock, cannot be put back.
        if test.parameters is None or (test.parameters.is_complete and not test.parameters.gauges):
            return self.run_here(test)

        # A parameter such as a generator can be used only once.
        def run() -> Message:
            for finalizers, _ in self.state.stack.values():
                finalizers.clear()  # The parent still uses those fixtures.
            self.kept = None
            return self.run_here(test)

        return in_a_child(run)

    def run_here(self, test: Test) -> Message:
        self.reply = {}
        try:
            if test.is_plain:
                self.run_plainly(test.item)
            else:
                test.item.ihook.pytest_runtest_protocol(item=test.item, nextitem=self.kept)
        except BaseException as error:
            self.reply = self.reply or verdict(error)
        if len(self.state.stack) > 1:
            self.abandon_fixtures(test.item)
        if self.reporter:
            self.reporter.stats.clear()
        test.renew()
        return self.reply

    def run_plainly(self, item: Any) -> None:
        with warnings.catch_warnings(record=True):
            try:
                self.state.setup(item)
                values = item.funcargs
                item.obj(**{name: values[name] for name in item._fixtureinfo.argnames})
            finally:
                self.state.teardown_exact(self.kept)

    def abandon_fixtures(self, item: Any) -> None:
        """After an error that pytest lets through, such as an endless loop in a teardown."""
        for fixture in fixtures_of(item):
            if fixture.scope != "session":
                fixture.cached_result = None
                fixture._finalizers.clear()
        for node in list(self.state.stack)[1:]:
            del self.state.stack[node]

    def pytest_exception_interact(self, call: Any) -> None:
        if call.excinfo and self.reply.get("failure") == "failed":
            self.reply = verdict(call.excinfo.value) or self.reply

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed and not self.reply:
            self.reply = {"failure": str(report.longrepr)[:500]}

    def close(self) -> None:
        self.state.teardown_exact(None)
