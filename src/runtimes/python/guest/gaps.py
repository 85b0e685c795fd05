"""Tells the executor where this run falls short of one on a real machine, since the program may swallow the error."""

import re
import sys
import traceback
import types
from pathlib import Path

from . import bridge

HERE = "{}.{}".format(*sys.version_info)

# What the standard library of an environment that is still in use may have, and this one has not.
REMOVED = """
    aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap nis nntplib pipes smtpd
    sndhdr sunau telnetlib uu xdrlib
""".split()

# The ways in which code breaks on a version that it was not written for.
VERSION_ERRORS = (AttributeError, ImportError, NameError, SyntaxError, SystemError)

# For each installed module that is being imported, outermost first: the refusals that it has met.
undecided = []

# What is of another version than in the project's environment, in words.
other_versions = []


def record(text):
    bridge.host.gap("refusal", text)


def refusal(error, text):
    """Returns `error`, for raising. `text` is a clause with no advice: the terminal adds the way on."""
    if undecided:
        undecided[-1].append((error, text))
    else:
        record(text)
    return error


def note_version(text):
    other_versions.append(text)
    bridge.host.gap("difference", text)


def import_machinery(function):
    """Python leaves frames of this name out of tracebacks, and passes over them to find whom a warning is for."""
    function.__code__ = function.__code__.replace(co_filename="<frozen importlib._bootstrap_external>")
    return function


@import_machinery
def import_package(execute, module):
    """A module that loads in spite of a refusal has a fallback, so that one does not count."""
    __tracebackhide__ = True  # noqa: F841
    undecided.append(met := [])
    try:
        execute(module)
    except BaseException as error:
        undecided.pop()
        cause = refusal(*met[-1]) if met else None
        if cause and isinstance(error, ImportError):
            raise cause.with_traceback(None) from None  # The package's own message would advise installing it again.
        raise
    else:
        undecided.pop()


def is_about_library(error):
    """Whether it misses a module of the standard library, or something in one."""
    if isinstance(error, AttributeError):
        name = error.obj.__name__ if isinstance(error.obj, types.ModuleType) else None
    else:
        name = error.name if isinstance(error, ImportError) else None
    return (name or "").partition(".")[0] in (*sys.stdlib_module_names, *REMOVED)


def is_declared(module):
    names = [*Path.cwd().glob("requirements*.txt"), *Path.cwd().glob("pyproject.toml")]
    pattern = rf"""^\s*["']?{module.replace("_", "[-_]")}\b|[\[,]\s*["']{module}\b"""
    return any(re.search(pattern, name.read_text(errors="replace"), re.I | re.M) for name in names)


def examine(error):
    """Gets each error that fails a test or ends the program, and records it if the tab is its likely cause."""
    if isinstance(error, ModuleNotFoundError) and (error.name or "").isidentifier():
        if is_declared(error.name):
            return record(f"{error.name} is not installed in a .venv in the folder")
    if not other_versions or not isinstance(error, VERSION_ERRORS):
        return None
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    last = next((file for file in reversed(files) if not file.startswith(("<frozen", "/lib/lathe/_lathe/"))), "")
    package = re.search(r"/(?:site-packages|wheels)/(?!_pytest/)(\w+)", last)
    if is_about_library(error) or (package and not isinstance(error, ModuleNotFoundError)):
        where = package[1] if package else "the project"
        record(f"{where} raised {type(error).__name__}, most likely because {' and '.join(other_versions)}")
    return None
