import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import breadful as bf

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def run_python(code, folder=ROOT):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_every_package_is_listed_for_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([package, *path.parent.relative_to(ROOT / folder).parts])
        for package, folder in settings["package-dir"].items()
        for path in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(settings["packages"])


def test_solving_princess_bread_loads_no_heavy_library():
    result = run_python(
        "import sys, breadful; breadful.solve('princess_bread'); "
        "print(*{'numba', 'sympy', 'scipy', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert (result.returncode, result.stdout.strip()) == (0, "")


def test_a_clone_without_symbolic_links_works(tmp_path):
    links = ("solvers", "widgets", "lessons")
    shutil.copytree(ROOT / "breadful", tmp_path / "breadful", ignore=shutil.ignore_patterns(*links))
    shutil.copytree(ROOT / "solvers", tmp_path / "solvers")
    for link in links:
        (tmp_path / "breadful" / link).write_text(f"../{link}")
    result = run_python("import breadful as bf; print(bf.solve.__code__.co_filename)", tmp_path)
    assert Path(result.stdout.strip()).is_relative_to(tmp_path / "solvers"), result.stderr


def test_the_solvers_refuse_another_name():
    assert "breadful.solvers" in run_python("import solvers").stderr


def test_every_public_name_exists_and_is_in_the_reference():
    reference = (ROOT / "docs" / "api.md").read_text()
    for name in bf.__all__:
        assert f"bf.{name}" in reference
        for inner in getattr(getattr(bf, name), "__all__", ()):
            assert f"bf.{name}.{inner}(" in reference


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_in_the_docs_runs_and_their_links_lead_somewhere(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    if blocks := re.findall(r"^```python\n(.*?)^```", text, re.S | re.M):
        # A process of its own, so that the page's games cannot replace those of other tests.
        (tmp_path / "page.py").write_text("\n".join(blocks), encoding="utf-8")
        result = run_python("import runpy; runpy.run_path('page.py')", tmp_path)
        assert result.returncode == 0, result.stderr
