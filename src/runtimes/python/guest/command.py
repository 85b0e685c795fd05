"""Reads a command line as the python, pytest and pip programs do, and gives the function that carries it out."""

import builtins
import getopt
import importlib.machinery
import importlib.metadata
import os
import runpy
import subprocess
import sys
import types
import warnings

from . import gaps
from .environment import set_up_imports

USAGE = "usage: python [option] ... [-c command | -m module | file | -] [argument] ..."


def fail(message, code=2):
    print(message, file=sys.stderr)
    raise SystemExit(code)


def refuse(text):
    gaps.record(text)
    fail(f"python: {text}", 1)


def prepare(argv):
    name, *args = argv
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__builtins__ = builtins
    sys.orig_argv = argv
    warnings._processoptions([rule for rule in os.environ.get("PYTHONWARNINGS", "").split(",") if rule])
    if name.startswith("pip"):
        return pip(args)
    if name == "pytest":
        return module("pytest", args, [])

    options, args = read_options(args)
    if "-V" in options or "--version" in options:
        return lambda: print("Python", sys.version.split()[0])
    if "-h" in options or "--help" in options:
        return lambda: print(USAGE)
    isolated = "-I" in options or "-P" in options
    if "-m" in options:
        return module(options["-m"], args, [] if isolated else [os.getcwd()])

    if "-c" in options:
        sys.argv, first, filename, source = ["-c", *args], "", "<string>", options["-c"]
    elif not args or args[0] == "-":
        sys.argv, first, filename, source = args or [""], "", "<stdin>", sys.stdin.buffer.read()
        if not source and not args:
            fail("python: there is no interactive prompt here. Give a file, -c or -m.")
    else:
        sys.argv, filename = args, os.path.abspath(args[0])
        if os.path.isdir(filename):
            set_up_imports([filename])
            return lambda: runpy._run_module_as_main("__main__", False)
        try:
            with open(filename, "rb") as file:
                first, source = os.path.dirname(filename), file.read()
        except OSError as error:
            fail(f"{name}: can't open file {filename!r}: [Errno {error.errno}] {error.strerror}")
        main.__file__, main.__cached__ = filename, None
        main.__loader__ = importlib.machinery.SourceFileLoader("__main__", filename)
    set_up_imports([] if isolated else [first])
    optimize = int("-O" in options)
    return lambda: exec(compile(source, filename, "exec", dont_inherit=True, optimize=optimize), main.__dict__)


def read_options(args):
    """Options end at -c or -m: what follows belongs to the program."""
    options = {}
    args = list(args)
    while args and args[0].startswith("-") and args[0] != "-" and not options.keys() & {"-c", "-m"}:
        word = args.pop(0)
        if word == "--":
            break
        takes_next = word.lstrip("-bBdEiIOPqsSuvx") in ("c", "m", "W", "X") and args
        try:
            found, _ = getopt.getopt([word, args.pop(0)] if takes_next else [word], "bBdEhiIOPqsSuvVxc:m:W:X:", ["help", "version"])
        except getopt.GetoptError as error:
            fail(f"python: {error}\n{USAGE}")
        options.update(found)
        warnings._processoptions([value for option, value in found if option == "-W"])
    return options, args


def module(name, args, first):
    if name == "pip":
        return pip(args)
    if name in ("venv", "ensurepip"):
        refuse("an environment cannot be made in a browser tab, though one that exists is used by itself")
    if name == "ruff":
        return lambda: sys.exit(subprocess.call(["ruff", *args]))
    sys.argv = ["-m", *args]
    set_up_imports(first)
    return lambda: runpy._run_module_as_main(name)


def pip(args):
    if args[:1] not in (["list"], ["freeze"]):
        refuse("this pip has only list and freeze, since there is no network")
    set_up_imports([])
    found = {one.name.lower(): one for one in reversed(list(importlib.metadata.distributions())) if one.name}
    between = "==" if args[0] == "freeze" else " "
    return lambda: print("\n".join(f"{one.name}{between}{one.version}" for _, one in sorted(found.items())))
