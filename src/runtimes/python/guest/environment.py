"""Where imports come from: the script's folder, PYTHONPATH, the library, the project's .venv, the bundled wheels."""

import copy
import copyreg
import os
import re
import sys
from pathlib import Path

from . import gaps
from .adapters import adapt_preloaded
from .compiled import has_machine_code, keep_compiled
from .wheels import Wheels, use_wheels

PYTEST = {"pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments"}

# The interpreter has these before any program starts, so no file of a project can stand in for them.
CORE = {"__main__", "_lathe", "abc", "codecs", "encodings", "genericpath", "importlib", "io", "os", "posixpath"}
CORE |= {"site", "stat", "zipimport", *sys.builtin_module_names}


def find_venv():
    here = Path.cwd()
    named = [Path(os.environ["VIRTUAL_ENV"])] if os.environ.get("VIRTUAL_ENV") else []
    for venv in named + [folder / name for folder in (here, *here.parents) for name in (".venv", "venv", "env")]:
        if os.path.isdir(venv):
            for packages in [*sorted(venv.glob("lib/python*/site-packages")), *venv.glob("Lib/site-packages")]:
                return venv, packages
    return None, None


def translator(venv):
    """Editable installs name folders by their paths on the person's machine. The venv's own files tell the root."""
    roots = []
    for name in ("bin/activate", "Scripts/activate", "pyvenv.cfg"):
        if (venv / name).is_file():
            text = (venv / name).read_text(errors="replace").replace("\\", "/")
            roots += re.findall(rf"""(?:["'=]|venv )((?:[A-Za-z]:)?/[^"'=\n]*?)/{re.escape(venv.name)}\b""", text)

    def translate(path):
        path = path.replace("\\", "/")
        for root in roots:
            if f"{path}/".startswith(f"{root}/"):
                return f"{venv.parent}{path[len(root):]}"
        return f"{venv.parent}/src" if path.endswith("/src") and not os.path.exists(path) else path

    return translate


def read_path_files(venv, packages):
    """Returns the folders that the .pth files add, and the code that they run."""
    folders, statements = [], []
    files = sorted(packages.glob("*.pth"))
    translate = translator(venv) if files else None
    for file in files:
        for line in file.read_text(errors="replace").splitlines():
            if line.startswith("import __editable__"):
                statements.append(line)
            elif line.strip() and not line.startswith(("#", "import ", "import\t")):
                folders.append(os.path.normpath(packages / translate(line.rstrip())))
    return folders, statements, translate


def missing(text):
    return gaps.refusal(ModuleNotFoundError(text), text)


def follow_version(venv, packages):
    """Says so if the environment was made for another Python."""
    settings = venv / "pyvenv.cfg"
    text = settings.read_text(errors="replace") if settings.is_file() else ""
    found = re.search(r"^version(?:_info)? *= *(3\.\d+)", text, re.M) or re.search(r"/python(3\.\d+)/", str(packages))
    if not found or found[1] == gaps.HERE:
        return
    gaps.note_version(f"Python is {gaps.HERE} in the tab and {found[1]} in the environment")
    if int(found[1][2:]) < 14:
        # Until 3.14, copy(super()) copied the instance. Django's templates rely on that.
        copyreg.dispatch_table.pop(super, None)
        copy._copy_atomic_types.discard(super)


class CompiledModules:
    """The last finder: it says why a module that is plainly there cannot be imported."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "_multiprocessing":
            raise missing("Python in a browser tab has no multiprocessing")
        if any(has_machine_code(folder, name) for folder in path or sys.path):
            why = Wheels.lacking.get(name.partition(".")[0], "a browser tab cannot run that")
            raise missing(f"{name} is compiled code, and {why}")
        return None


def names_in(folder):
    try:
        entries = os.listdir(folder or ".")
    except OSError:
        return set()
    loaded = (entry for entry in entries if entry.removesuffix(".py") in sys.modules)
    return {
        entry.removesuffix(".py")
        for entry in loaded
        if entry.endswith(".py") or os.path.isfile(os.path.join(folder, entry, "__init__.py"))
    }


def forget(names):
    """Drops preloaded modules, so that the project's own of the same names are found."""
    if names & PYTEST:
        names = names | PYTEST
    for name in list(sys.modules) if names else []:
        if name.partition(".")[0] in names:
            del sys.modules[name]


def set_up_imports(first):
    """`first` is the folders that go before all others."""
    front = first + [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(":") if path]
    wheels = [path for path in sys.path if path.endswith(".whl")]
    shadowed = set().union(*map(names_in, front)) - CORE
    venv, packages = find_venv()
    folders, statements, translate = read_path_files(venv, packages) if venv else ([], [], None)
    if venv:
        sys.prefix = sys.exec_prefix = str(venv)
        for wheel in wheels:
            name, version = os.path.basename(wheel).split("-")[:2]
            if (packages / name).is_dir() and not (packages / f"{name}-{version}.dist-info").is_dir():
                shadowed.add(name)
        folders.insert(0, str(packages))
    sys.path[:] = front + [path for path in sys.path if path not in wheels] + folders + wheels
    forget(shadowed)
    keep_compiled()
    adapt_preloaded()
    if venv:
        follow_version(venv, packages)
        use_wheels(packages)

    for statement in statements:
        exec(statement, {})
    for name, module in list(sys.modules.items()) if statements else []:
        if name.startswith("__editable__") and hasattr(module, "MAPPING"):
            module.MAPPING.update({package: translate(path) for package, path in module.MAPPING.items()})
    sys.meta_path.append(CompiledModules)
