"""Stops a call that needs what a test should not: files, processes, the network or the terminal."""

from __future__ import annotations

import contextlib
import io
import os
import resource
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

MAX_MEMORY = 2 << 30
MAX_SECONDS = 2
"""Of the processor, for one script. Code that is not woven counts no ticks."""

FORBIDDEN = {
    "changes a file": "os.chmod os.chown os.link os.mkdir os.remove os.rename os.rmdir os.symlink "
    "os.truncate os.utime os.setxattr os.removexattr tempfile.mkdtemp tempfile.mkstemp "
    "shutil.rmtree shutil.copyfile shutil.move",
    "starts or signals a process": "os.exec os.fork os.forkpty os.kill os.killpg os.posix_spawn "
    "os.spawn os.system subprocess.Popen signal.pthread_kill webbrowser.open",
    "uses the network": "socket.bind socket.connect socket.getaddrinfo socket.gethostbyaddr "
    "socket.gethostbyname socket.sendto urllib.Request syslog.syslog",
    "asks for the host name": "socket.gethostname",
    "changes the process": "os.chdir os.putenv os.unsetenv resource.setrlimit",
    "reads the terminal": "builtins.input builtins.breakpoint",
}
REASONS = {event: why for why, events in FORBIDDEN.items() for event in events.split()}
READS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
SYSTEM_DATA = ("/usr/", "/dev/null", "/dev/urandom", "/etc/localtime", "/etc/mime.types")


class Misfit(BaseException):
    """The script is at fault. Code that catches `Exception` lets it pass."""


class Endless(BaseException):
    """The script has used up its time."""


class Silence(io.TextIOWrapper):
    """Stands for a standard stream, and cannot be closed."""

    def close(self) -> None:
        pass


class Guard:
    """It is in place before the code loads, which may keep what it imports."""

    def __init__(self, root: str) -> None:
        self.root = os.path.join(root, "")
        self.is_on = False
        self.breach: str | None = None
        """What the code has tried, even if it caught the exception."""
        sys.addaudithook(self.audit)
        vars(warnings)["warn"] = lambda *_, **__: None
        for name in ("stat", "lstat"):
            self.before(os, name, lambda path, *_, **__: self.check_read(path))
        for module, name in ((os, "_exit"), (os, "abort"), (sys, "setrecursionlimit")):
            self.before(module, name, lambda *_: self.refuse("changes the process"))
        for name in ("signal", "alarm", "raise_signal", "pause"):
            self.before(signal, name, lambda *_: self.refuse("uses signals"))
        sys.stdin = Silence(
            io.BufferedReader(watched(io.FileIO, "readinto readall", self)(os.devnull))
        )
        sys.argv = watched(list, "__getitem__ __len__ __iter__", self)(["test"])
        signal.signal(signal.SIGVTALRM, self.time_out)

    def settle(self) -> None:
        """Once the code has loaded, nobody reads what it prints."""
        nothing = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nothing, 1)
        sys.stdout = sys.stderr = Silence(io.FileIO(nothing, "w"), errors="replace")
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft <= MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))

    def start(self) -> None:
        self.is_on, self.breach = True, None
        signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS, MAX_SECONDS / 10)

    @contextlib.contextmanager
    def lifted(self) -> Iterator[None]:
        was_on, self.is_on = self.is_on, False
        try:
            yield
        finally:
            self.is_on = was_on

    def time_out(self, *_: object) -> None:
        if self.is_on:
            raise Endless

    def before(self, module: Any, name: str, check: Callable[..., object]) -> None:
        real = getattr(module, name)

        def checked(*arguments: object, **named: object) -> object:
            if self.is_on:
                check(*arguments, **named)
            return real(*arguments, **named)

        setattr(module, name, checked)

    def refuse(self, what: str) -> NoReturn:
        self.breach = f"it {what}"
        raise Misfit(self.breach)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in REASONS:
            if self.is_on:
                self.refuse(REASONS[event])
        elif event in READS and self.is_on:
            if event == "open" and arguments[2] & WRITING and arguments[0] != os.devnull:
                self.refuse("changes a file")
            self.check_read(arguments[0])

    def check_read(self, path: Any) -> None:
        """Code and its data are wherever the tests run. Other files may not be."""
        if isinstance(path, (str, bytes, os.PathLike)):
            path = os.fsdecode(path)
            homes = (self.root, sys.prefix, *SYSTEM_DATA, *filter(os.path.isabs, sys.path))
            if path == ":memory:" or path.startswith(homes):
                return
        self.refuse("reads a file")


def watched(base: type, methods: str, guard: Guard) -> Any:
    """A subclass whose methods of these names a script may not use."""
    kind = type(base.__name__, (base,), {})
    for name in methods.split():
        guard.before(kind, name, lambda *_: guard.refuse("reads the terminal or the command line"))
    return kind
