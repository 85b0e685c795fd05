"""Compiling is most of the cost of an import, so the executor keeps compiled modules between runs."""

import glob
import importlib.machinery
import importlib.util
import marshal
import os
import sys
import zipimport

from . import bridge, gaps
from .adapters import adapt

REWRITER = "_pytest.assertion.rewrite"


def once(key, compile_it):
    """`key` must change whenever the result would."""
    if (known := bridge.host.load_compiled(key)) is not None:
        return marshal.loads(known.to_bytes())
    code = compile_it()
    bridge.host.keep_compiled(key, marshal.dumps(code))
    return code


def version_of(path):
    """A project's file can change twice in a moment, so only its content tells. An installed one need not be read."""
    if "/site-packages/" in str(path):
        stat = os.stat(path)
        return f"{path}:{stat.st_size}:{stat.st_mtime_ns}"
    with open(path, "rb") as file:
        return f"{path}:{importlib.util.source_hash(file.read()).hex()}"


class SourceFileLoader(importlib.machinery.SourceFileLoader):
    def get_code(self, name):
        return once(version_of(self.path), lambda: self.source_to_code(self.get_data(self.path), self.path))

    @gaps.import_machinery
    def exec_module(self, module):
        if "/site-packages/" in self.path:
            gaps.import_package(super().exec_module, module)
        else:
            super().exec_module(module)
        adapt(module)
        if module.__name__ == REWRITER:
            keep_rewritten(module)


def has_machine_code(folder, name):
    """Whether an installed package has the module `name` in `folder` as an extension."""
    pattern = glob.escape(name.rpartition(".")[2]) + ".*"
    return "site-packages" in str(folder) and any(
        found.endswith((".so", ".pyd")) for found in glob.glob(pattern, root_dir=folder)
    )


class FileFinder(importlib.machinery.FileFinder):
    def find_spec(self, name, target=None):
        """An extension comes before a folder of its name that only holds its stubs, also where it cannot be loaded."""
        spec = super().find_spec(name, target)
        is_bare_folder = spec and spec.loader is None
        return None if is_bare_folder and has_machine_code(self.path, name) else spec


def keep_rewritten(rewriter):
    """pytest compiles tests and plugins itself, to explain their assertions."""
    plain = rewriter._rewrite_test

    def rewrite_test(path, config):
        if config is None or not sys.dont_write_bytecode:
            return plain(path, config)
        key = f"{version_of(path)}:{sys.modules['_pytest'].__version__}:{config.getini('enable_assertion_pass_hook')}"
        return None, once(key, lambda: plain(path, config)[1])

    rewriter._rewrite_test = rewrite_test


def keep_compiled():
    plain = zipimport.zipimporter.get_code
    zipimport.zipimporter.get_code = lambda importer, name: once(
        importer.get_filename(name), lambda: plain(importer, name)
    )
    if REWRITER in sys.modules:
        keep_rewritten(sys.modules[REWRITER])
    source = (SourceFileLoader, importlib.machinery.SOURCE_SUFFIXES)
    compiled = (importlib.machinery.SourcelessFileLoader, importlib.machinery.BYTECODE_SUFFIXES)
    sys.path_hooks[-1] = FileFinder.path_hook(source, compiled)
