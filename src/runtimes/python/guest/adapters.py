"""Changes to modules of other people, made as each is imported."""

import asyncio
import concurrent.futures
import contextlib
import functools
import inspect
import sys
import threading
import types
import unittest.mock

from . import gaps


class Portal:
    """AnyIO's BlockingPortal, on which the test client of Starlette and FastAPI runs, without its second thread."""

    def __init__(self, loop):
        self.loop = loop

    def start_task_soon(self, function, *args, name=None):
        async def run():
            result = function(*args)
            return await result if inspect.isawaitable(result) else result

        return asyncio.run_coroutine_threadsafe(run(), self.loop)

    def start_task(self, function, *args, name=None):
        started = concurrent.futures.Future()
        status = types.SimpleNamespace(started=lambda value=None: started.set_result(value))
        return self.start_task_soon(functools.partial(function, task_status=status), *args), started.result()

    def call(self, function, *args):
        return self.start_task_soon(function, *args).result()

    def __getattr__(self, name):
        text = f"AnyIO's {name} needs threads, which Python in a browser tab lacks"
        raise gaps.refusal(RuntimeError(text), text)


@contextlib.contextmanager
def start_blocking_portal(*args, **options):
    """The loop runs whenever the program waits for a result, which it does on a threading.Condition."""

    def wait(condition, timeout=None):
        notified = loop.create_future()
        condition._waiters.append(types.SimpleNamespace(release=lambda: notified.set_result(None)))
        held = condition._release_save()
        try:
            loop.run_until_complete(asyncio.wait([notified], timeout=timeout))
        finally:
            condition._acquire_restore(held)
        return notified.done()

    with asyncio.Runner() as runner, unittest.mock.patch.object(threading.Condition, "wait", wait):
        loop = runner.get_loop()
        yield Portal(loop)


async def run_in_place(function, *args, **options):
    return function(*args)


def watch(owner, name, error_in):
    """Has the error that a method is given examined first."""
    plain = getattr(owner, name)

    @functools.wraps(plain)
    def watched(*args, **kwargs):
        gaps.examine(error_in(*args))
        return plain(*args, **kwargs)

    setattr(owner, name, watched)


def adapt_rewriter(rewriter):
    """pytest imports the packages that hold its plugins by itself, and AnyIO is one."""
    plain = rewriter.AssertionRewritingHook.exec_module

    @gaps.import_machinery
    def exec_module(hook, module):
        __tracebackhide__ = True  # noqa: F841
        plain(hook, module)
        adapt(module)

    rewriter.AssertionRewritingHook.exec_module = exec_module


ADAPTERS = {
    "anyio.from_thread": lambda module: setattr(module, "start_blocking_portal", start_blocking_portal),
    "anyio.to_thread": lambda module: setattr(module, "run_sync", run_in_place),
    "unittest.result": lambda module: watch(module.TestResult, "_exc_info_to_string", lambda _, info, *rest: info[1]),
    "unittest.loader": lambda module: watch(module, "_make_failed_import_test", lambda *args: sys.exception()),
    "_pytest._code.code": lambda module: watch(module.ExceptionInfo, "getrepr", lambda info, *rest: info.value),
    "_pytest.assertion.rewrite": adapt_rewriter,
}


def adapt(module):
    if adapter := ADAPTERS.get(module.__name__):
        adapter(module)


def adapt_preloaded():
    for name in ADAPTERS.keys() & sys.modules.keys():
        adapt(sys.modules[name])
