"""How the tests themselves are laid out."""

import ast
import re
from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parent
NOT_PACKAGES = {"browser", "secrets", "random_play", "fixtures"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}" for alias in node.names)


def test_no_test_imports_a_test_module_or_a_benchmark():
    imports = [(path.relative_to(ROOT), name) for path in TESTS.rglob("*.py") for name in imported_by(path)]
    assert imports
    assert [
        (str(path), name) for path, name in imports if re.match(r"benchmarks\b|(tests\.(\w+\.)*|\.)?test_", name)
    ] == []


def test_each_folder_of_tests_is_named_after_a_package():
    packages = {path.parent.name for pattern in ("*", "yaosc_web/*") for path in ROOT.glob(f"{pattern}/__init__.py")}
    folders = {path.parent.name for path in TESTS.glob("*/*.py")}
    assert folders - packages - NOT_PACKAGES == set()
