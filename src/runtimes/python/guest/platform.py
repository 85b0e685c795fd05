"""Makes Pyodide behave as CPython does where it can, and fail by name where it cannot."""

import asyncio
import errno
import hashlib
import hmac
import io
import os
import random
import selectors
import shutil
import socket
import subprocess
import sys
import threading
import time
import warnings

from . import bridge, children, gaps


class NoSelector(selectors._BaseSelectorImpl):
    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("The event loop is waiting for something that can never happen.")
        time.sleep(timeout)
        return []


class EventLoop(asyncio.SelectorEventLoop):
    """The standard loop, without the sockets and threads that it would wake itself with."""

    def __init__(self, selector=None):
        super().__init__(NoSelector())

    def _make_self_pipe(self):
        self._csock = None

    def _close_self_pipe(self):
        pass

    def run_in_executor(self, executor, function, *args):
        future = self.create_future()
        try:
            future.set_result(function(*args))
        except Exception as error:
            future.set_exception(error)
        return future


def pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None):
    """Pyodide's hashlib is built without OpenSSL, which provides this. Django hashes each password a million times."""
    if hash_name in ("sha1", "sha256", "sha384", "sha512") and iterations > 0:
        size = dklen or hashlib.new(hash_name).digest_size
        return bridge.host.derive_key(f"SHA-{hash_name[3:]}", bytes(password), bytes(salt), iterations, size).to_bytes()
    keyed = hmac.new(password, digestmod=hash_name)
    key = b""
    while len(key) < (dklen or keyed.digest_size):
        last, block = bytes(salt) + (len(key) // keyed.digest_size + 1).to_bytes(4), 0
        for _ in range(iterations):
            step = keyed.copy()
            step.update(last)
            last = step.digest()
            block ^= int.from_bytes(last)
        key += block.to_bytes(keyed.digest_size)
    return key[:dklen]


def lacking(what, kind=lambda text: OSError(errno.ENOTSUP, text)):
    def refuse(*args, **kwargs):
        text = f"Python in a browser tab has no {what}"
        raise gaps.refusal(kind(text), text)

    return refuse


def sleep(seconds):
    """Pyodide's would spin."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    bridge.host.sleep(float(seconds))


def adapt():
    time.sleep = staticmethod(sleep)  # Like a built-in function, it must not bind when a class holds it.
    random.seed()
    hashlib.pbkdf2_hmac = pbkdf2_hmac

    asyncio._set_running_loop(None)
    asyncio.run = asyncio.runners.run
    asyncio.EventLoop = asyncio.SelectorEventLoop = EventLoop
    with warnings.catch_warnings(action="ignore"):
        asyncio.DefaultEventLoopPolicy._loop_factory = EventLoop
        asyncio.set_event_loop_policy(None)

    subprocess.Popen, subprocess.run = children.Popen, children.run
    os.system, shutil.which = children.system, children.which
    threading._start_joinable_thread = lacking("threads", RuntimeError)
    os.fork = lacking("fork")
    socket.socket.connect = socket.socket.connect_ex = lacking("network")
    socket.socket.bind = lacking("network")

    sys.stdin = sys.__stdin__ = io.open(0, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
    sys.stdout = sys.__stdout__ = io.open(1, "w", 1, "utf-8", "surrogateescape", closefd=False)
    sys.stderr = sys.__stderr__ = io.open(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    for stream in ("stdin", "stdout", "stderr"):
        getattr(sys, stream).buffer.raw.name = f"<{stream}>"
    sys.excepthook = sys.__excepthook__
    sys.executable = "/usr/bin/python3"
