"""What a build runs and where it writes, with a stand-in for the kernels."""

import time
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from mdl.io.files import PROJECT_DIRECTORY
from mdl.notebook.directories import NOTEBOOKS
from mdl.paper import build, execution
from mdl.paper.source import NotebookSource


@pytest.fixture
def run_build(tmp_path, monkeypatch):
    """Build in a checkout that has only Figure 4's notebook. Returns each notebook's parameters."""
    monkeypatch.chdir(tmp_path)
    path = Path("notebooks", NOTEBOOKS["figure-4"].name)
    path.parent.mkdir()
    Path("pyproject.toml").touch()
    monkeypatch.setitem(NOTEBOOKS, "figure-4", NOTEBOOKS["figure-4"].copy(path).absolute())
    monkeypatch.setattr(build, "PROJECT_DIRECTORY", tmp_path)

    def run_with(names, output_directory=None, on_execute=Mock, **options):
        calls = []

        def execute_notebooks(sources, parameters, directory):
            (directory / "notebooks").mkdir()
            (directory / path).write_text("executed")
            calls.append(parameters)
            on_execute()

        monkeypatch.setattr(build, "execute_notebooks", execute_notebooks)
        build.build_paper(names, output_directory, options, ignore_cells=False)
        return calls[0]

    return run_with


def list_executed_directories():
    paths = Path().rglob("*.ipynb")
    return [path.parent.as_posix() for path in paths if path.read_text("utf-8") == "executed"]


@pytest.mark.parametrize(
    ("output_directory", "options", "expected"),
    [
        (None, {}, "notebooks"),
        (None, {"capacity": "60"}, "runs/capacity-60/notebooks"),
        (Path("out"), {"capacity": "60"}, "out/notebooks"),
        (Path("out"), {}, "out/notebooks"),
    ],
)
def test_build_chooses_output_directory(run_build, output_directory, options, expected):
    parameters = run_build(["notebooks/08-figure-4.ipynb"], output_directory, **options)
    assert parameters == {"figure-4": {"new_input": "abcabccb", "capacity": 60 if options else 150}}
    assert list_executed_directories() == [expected]


def test_build_keeps_text_parameter_as_text(run_build):
    assert run_build(["figure-4"], new_input="12")["figure-4"]["new_input"] == "12"


@pytest.mark.parametrize(
    ("directory", "message"), [(".", "may not overwrite"), ("pyproject.toml/x", "cannot write")]
)
def test_build_rejects_output_directory(run_build, directory, message):
    with pytest.raises(ValueError, match=message):
        run_build(["figure-4"], Path(directory), capacity="60")


@pytest.mark.parametrize("edit", [Path.unlink, lambda path: path.write_text("edited")])
def test_build_keeps_notebook_that_changed_during_run(run_build, edit):
    run_build(["figure-4"], on_execute=lambda: edit(NOTEBOOKS["figure-4"]))
    assert list_executed_directories() == ["runs/executed"]


def test_build_treats_edited_cell_as_option(run_build):
    path = NOTEBOOKS["figure-4"]
    path.write_text(path.read_text("utf-8").replace("capacity = 150", "capacity = 70"), "utf-8")
    assert NotebookSource("figure-4").describe_unused_edit() == (
        "sets capacity = 70, unlike this run"
    )
    assert run_build(["figure-4"])["figure-4"]["capacity"] == 70
    assert list_executed_directories() == ["runs/capacity-70/notebooks"]


@pytest.mark.parametrize(
    ("core_count", "root_count", "kernel_count", "worker_count"),
    [(2, 3, 2, "1"), (4, 1, 1, "4"), (12, 9, 8, "6"), (1, 3, 1, "1")],
)
def test_execute_notebooks_shares_cores(
    tmp_path, monkeypatch, capsys, core_count, root_count, kernel_count, worker_count
):
    roots = [f"root-{index}" for index in range(root_count)]
    sources = {
        name: SimpleNamespace(path=PROJECT_DIRECTORY / name, dependencies=needs, code_cells=[])
        for name, needs in ({"last": roots} | dict.fromkeys(roots, ())).items()
    }
    launcher = Mock()
    monkeypatch.setattr("joblib.cpu_count", lambda: core_count)
    monkeypatch.setattr(execution, "KernelLauncher", launcher)
    monkeypatch.setattr(execution, "_execute_notebook", lambda *_: time.sleep(0.01) or 0)
    execution.execute_notebooks(sources, dict.fromkeys(sources), tmp_path)
    lines = capsys.readouterr().err.splitlines()
    assert [line[0] for line in lines].index("[") == kernel_count
    assert lines[-2:] == ["Running last", f"[{len(sources)}/{len(sources)}] last: 0 s"]
    assert launcher.call_args.args[0]["LOKY_MAX_CPU_COUNT"] == worker_count
