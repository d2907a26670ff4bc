"""Tests of the manual's examples and links, and of the notebooks."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import photrig
from photrig.cli.main import COMMAND_SUMMARIES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("*/README.md")), *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
EXECUTED_LANGUAGES = ("python", "sh")
PYTHON_LINE = re.compile(r"^\s*(>>>|import \w|from [\w.]+ import )|\bpython3? -c ", re.MULTILINE)
UNPARSED_CODE_LINE = re.compile(r"^\s*(```|~~~|>>>|from [\w.]+ import ).*", re.MULTILINE)


def extract_examples(page):
    blocks = CODE_BLOCK.findall(page.read_text())
    return [(language, code) for language, code in blocks if language in EXECUTED_LANGUAGES]


def format_relative_path(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("page", list(filter(extract_examples, PAGES)), ids=format_relative_path)
def test_page_examples_run_in_order(page, tmp_path):
    (tmp_path / "models").symlink_to(ROOT / "models")
    statements = ["import subprocess"]
    for language, code in extract_examples(page):
        shell_call = f"subprocess.run(['bash', '-e', '-c', {code!r}], check=True)"
        statements.append(code if language == "python" else shell_call)
    (tmp_path / "examples.py").write_text("\n".join(statements))
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": search_path}
    subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, env=environment, check=True)


def is_python_code(code):
    """Return whether `code` has a Python prompt or import, or is valid Python with a call."""
    if PYTHON_LINE.search(code):
        return True
    try:
        return any(isinstance(node, ast.Call) for node in ast.walk(ast.parse(code)))
    except SyntaxError:
        return False


def find_unexecuted_code(markdown):
    """Return the Python blocks of `markdown` that no test runs, and code outside `CODE_BLOCK`."""
    blocks = [
        code
        for language, code in CODE_BLOCK.findall(markdown)
        if language not in EXECUTED_LANGUAGES and is_python_code(code)
    ]
    prose = CODE_BLOCK.sub("", markdown)
    return blocks + [match[0] for match in UNPARSED_CODE_LINE.finditer(prose)]


@pytest.mark.parametrize("page", PAGES, ids=format_relative_path)
def test_every_python_example_is_in_an_executed_block(page):
    assert find_unexecuted_code(page.read_text()) == []


@pytest.mark.parametrize(
    "markdown",
    [
        "```console\n>>> design.features\n```",
        "```console\n$ python -c 'print(1)'\n```",
        "```text\nfrom photrig import load\nload(<path>)\n```",
        "```\ndesign.emulate(X)\n```",
        "```py\nimport photrig\n```",
        "~~~python\ndesign.emulate(X)\n~~~",
        "- Item\n  ```python\n  design.emulate(X)\n  ```",
        "Text\n\n    from photrig import load\n",
    ],
)
def test_unexecuted_python_is_detected(markdown):
    assert find_unexecuted_code(markdown)


def extract_anchors(page):
    headings = re.findall(r"^#+ (.*)$", CODE_BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=format_relative_path)
def test_link_targets_exist(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", CODE_BLOCK.sub("", page.read_text())):
        relative_path, _, anchor = link.partition("#")
        target = page.parent / relative_path if relative_path else page
        assert target.exists(), link
        assert not anchor or anchor in extract_anchors(target), link


def test_every_page_command_and_public_name_is_listed():
    readme, cli, api = (
        (ROOT / name).read_text() for name in ("README.md", "docs/cli.md", "docs/api.md")
    )
    page_paths = map(format_relative_path, ROOT.glob("docs/*.md"))
    assert [path for path in page_paths if path not in readme] == []
    assert [name for name in COMMAND_SUMMARIES if f"`photrig {name} " not in cli] == []
    assert [name for name in photrig.__all__ if f"`{name}" not in api] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=format_relative_path)
def test_notebook_executes(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert any(cell.get("outputs") for cell in notebook.cells)
