"""Imports a compiled package of the environment from its WebAssembly wheel, which the executor fetches."""

import importlib.machinery
import io
import sys
import zipfile

from . import bridge, gaps
from .compiled import SourceFileLoader

HOME = "/lib/lathe/wheels"

finder_for = importlib.machinery.FileFinder.path_hook(
    (importlib.machinery.ExtensionFileLoader, importlib.machinery.EXTENSION_SUFFIXES),
    (SourceFileLoader, importlib.machinery.SOURCE_SUFFIXES),
)


def path_hook(path):
    if not path.startswith(HOME):
        raise ImportError("not in a wheel")
    return finder_for(path)


class Wheels:
    """Goes ahead of the finder of files, which would find the environment's own, native copy."""

    # Why a package has no wheel, by its top-level module.
    lacking = {}

    def __init__(self, packages):
        self.packages = str(packages)
        self.names = set(bridge.host.compiled_modules(self.packages))

    def find_spec(self, name, path=None, target=None):
        if name not in self.names:
            return None
        self.names.remove(name)
        native = importlib.machinery.PathFinder.find_spec(name)
        if native and native.origin and not native.origin.startswith(self.packages):
            return None  # The project has a module of this name.
        wheel = bridge.host.wheel_for(self.packages, name)
        if not hasattr(wheel, "bytes"):
            self.lacking[name] = wheel.reason
            return None
        if wheel.difference:
            gaps.note_version(wheel.difference)
        zipfile.ZipFile(io.BytesIO(wheel.bytes.to_bytes())).extractall(HOME)
        if HOME not in sys.path:
            sys.path.insert(sys.path.index(self.packages), HOME)
        sys.path_importer_cache.pop(HOME, None)
        return importlib.machinery.PathFinder.find_spec(name)


def use_wheels(packages):
    sys.path_hooks.insert(0, path_hook)
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), Wheels(packages))
