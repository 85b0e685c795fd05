"""One run, from its environment to its exit code, as CPython's own main does it."""

import _io
import atexit
import gc
import json
import os
import sys
import traceback

from . import bridge, command, gaps, platform


def main(job, host):
    bridge.host = host
    job = json.loads(job)
    os.environ.clear()
    os.environ.update(job["env"])
    os.chdir(job["cwd"])
    platform.adapt()
    try:
        program = command.prepare(job["argv"])
        if "driver" in job:
            driver = {"__name__": "<debugger>"}
            exec(compile(job["driver"], "<debugger>", "exec"), driver)
            driver["drive"](program, host.drive)
        else:
            program()
        code = 0
    except SystemExit as exit:
        code = exit_code(exit.code)
    except BaseException as error:
        report(error)
        code = 1
    shut_down()
    return code


def exit_code(value):
    if value is None or isinstance(value, int):
        return int(value or 0) & 0xFF
    print(value, file=sys.stderr)
    return 1


def report(error):
    gaps.examine(error)
    frames = error.__traceback__
    while frames and is_ours(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    error.with_traceback(frames)
    sys.stdout.closed or sys.stdout.flush()
    hook = traceback.print_exception if sys.excepthook is sys.__excepthook__ else sys.excepthook
    hook(type(error), error, frames)
    if isinstance(error, MemoryError):
        print("python: the memory limit here is 1 GB.", file=sys.stderr)


def is_ours(filename):
    return filename == "<debugger>" or filename.startswith("/lib/lathe/_lathe/")


def shut_down():
    """Programs rely on exit to flush the files that they left open."""
    atexit._run_exitfuncs()
    for stream in [found for found in gc.get_objects() if issubclass(type(found), _io._IOBase)]:
        try:
            if stream.fileno() > 2:
                stream.close() if isinstance(stream, _io.TextIOWrapper) else stream.flush()
            else:
                stream.flush()
        except Exception:
            pass  # It is closed already, or has no file.
