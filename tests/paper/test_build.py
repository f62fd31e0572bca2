"""`mdl paper` and standalone notebook runs, in a copy of the checkout with two small notebooks."""

import json
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from mdl.notebook.directories import NOTEBOOKS
from mdl.notebook.parameters import read_paper_parameters
from mdl.paper.execution import sort_by_priority
from mdl.paper.source import NotebookSource

PRODUCER, CONSUMER = Path("notebooks/90-producer.ipynb"), Path("notebooks/91-consumer.ipynb")
SETUP = "import pandas as pd\nfrom mdl.notebook.run import NotebookRun\n"
SAVE_COUNT = 'run.save_table(pd.DataFrame({"count": [participants]}), "produced")'


def write_notebook(
    path, *sources, parameters="participants = 1000\nplain = False", kernel="python3"
):
    start = f'{SETUP}run = NotebookRun("{path.stem[3:]}", participants=participants, plain=plain)'
    cells = [new_code_cell(parameters, metadata={"tags": ["parameters"]}), new_code_cell(start)]
    metadata = {"kernelspec": {"name": kernel, "display_name": kernel, "language": "python"}}
    nbformat.write(
        new_notebook(cells=[*cells, *map(new_code_cell, sources)], metadata=metadata), path
    )


def read_count(directory, name):
    return pd.read_csv(directory / "data" / "results" / f"{name}.csv")["count"].item()


@pytest.fixture
def run_paper(checkout, run_python):
    write_notebook(checkout / PRODUCER, SAVE_COUNT)
    copy_table = (
        'run.require_notebooks("producer")\nrun.save_table(run.read_table("produced"), "consumed")'
    )
    write_notebook(checkout / CONSUMER, copy_table)
    with (checkout / "notebooks" / "parameters.toml").open("a") as file:
        file.writelines(
            f"[{name}]\nparticipants = 1000\nplain = false\n" for name in ("producer", "consumer")
        )
    return lambda *arguments, **options: run_python("-m", "mdl", "paper", *arguments, **options)


@pytest.mark.notebook
def test_build_keeps_an_edit_saved_during_the_run(checkout, run_paper):
    save_edit = f'path = pathlib.Path("{PRODUCER}")\npath.write_text(path.read_text() + " " * 9)'
    write_notebook(checkout / PRODUCER, "import pathlib", save_edit, SAVE_COUNT)
    expected = (checkout / PRODUCER).read_text() + " " * 9
    output = run_paper("producer").stdout
    assert (checkout / PRODUCER).read_text() == expected
    assert "The executed copy is runs/executed/90-producer.ipynb" in output
    executed = nbformat.read(checkout / "runs" / "executed" / PRODUCER.name, 4)
    assert executed.cells[-1].execution_count == 5
    assert read_count(checkout, "produced") == 1000


@pytest.mark.notebook
def test_build_applies_an_edited_cell_only_to_a_run_in_runs(checkout, run_paper):
    write_notebook(checkout / PRODUCER, SAVE_COUNT, parameters="participants = 30\nplain = False")
    edited = (checkout / PRODUCER).read_bytes()
    assert "sets participants = 30" in run_paper("producer").stderr
    assert read_count(checkout / "runs" / "participants-30", "produced") == 30
    assert not (checkout / "data" / "results").exists()

    assert "Kept 90-producer.ipynb, which sets participants = 30" in run_paper("consumer").stdout
    recorded = json.loads((checkout / "data/inputs/consumer/parameters.json").read_text())
    assert read_count(checkout, "consumed") == recorded["participants"] == 1000
    assert (checkout / PRODUCER).read_bytes() == edited


@pytest.mark.notebook
def test_build_rejects_a_parameter_assigned_in_another_cell(checkout, run_paper):
    notebook = nbformat.read(checkout / PRODUCER, 4)
    notebook.cells.insert(1, new_code_cell("participants = 30"))
    nbformat.write(notebook, checkout / PRODUCER)
    error = run_paper("producer", exit_code=1).stderr
    assert "producer ran with participants = 30, expected 1000" in error
    assert not (checkout / "data" / "results").exists()


@pytest.mark.notebook
def test_standalone_runs_of_two_model_edits_get_separate_directories(
    checkout, run_paper, run_python
):
    model_path = checkout / "mdl" / "model.py"
    for number, notebook in enumerate([PRODUCER, CONSUMER]):
        model_path.write_text(f"{model_path.read_text()}EDIT = {number}\n")
        run_python("-m", "papermill", notebook, "out.ipynb", "-p", "plain", "True")
    first, second = sorted((checkout / "runs").iterdir())
    assert (first / "data/inputs/producer/model.py").read_text().endswith("EDIT = 0\n")
    assert [path.name for path in (first / "data/results").iterdir()] == ["produced.csv"]
    for name in ("producer", "consumer"):
        assert (second / "data/inputs" / name / "model.py").read_text().endswith("EDIT = 1\n")


@pytest.mark.notebook
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import sys\nsys.exit()", "failed in cell In [4], so no result was changed. SystemExit"),
        ('print("#", file=open("mdl/model.py", "a"), flush=True)', "mdl/model.py has changed"),
    ],
)
def test_build_writes_nothing_after_an_exit_or_a_source_edit(checkout, run_paper, source, message):
    write_notebook(checkout / PRODUCER, SAVE_COUNT, source)
    original = (checkout / PRODUCER).read_bytes()
    assert message in run_paper("producer", exit_code=1).stderr
    assert (checkout / PRODUCER).read_bytes() == original
    assert not (checkout / "data" / "results").exists()


@pytest.mark.notebook
def test_build_uses_its_encrypted_kernel_and_coalesces_streams(checkout, run_paper):
    check_encryption = (
        "from ipykernel.kernelapp import IPKernelApp\n"
        "assert IPKernelApp.instance().curve_secretkey\n"
        "for n in range(2):\n    print(n, flush=True)"
    )
    write_notebook(checkout / PRODUCER, check_encryption, kernel="conda-env-lab-py")
    assert run_paper("producer").stderr.startswith("Running producer\n")
    outputs = nbformat.read(checkout / PRODUCER, 4).cells[-1].outputs
    assert [output.text for output in outputs] == ["0\n1\n"]


@pytest.mark.notebook
def test_build_isolates_notebooks_and_shows_pyplot_figures(checkout, run_paper):
    write_notebook(checkout / PRODUCER, "pd.is_patched = True")
    write_notebook(
        checkout / CONSUMER,
        'run.require_notebooks("producer")\nassert not hasattr(pd, "is_patched")',
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    )
    assert run_paper("consumer").stdout.startswith("Wrote ")
    (output,) = nbformat.read(checkout / CONSUMER, 4).cells[-1].outputs
    assert "image/png" in output.data


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_parameters_cell_equals_the_declared_parameters(name):
    assert NotebookSource(name).cell_parameters == read_paper_parameters(name)


def test_sort_by_priority_puts_slow_notebooks_first_and_then_the_paper():
    order = sort_by_priority({name: NotebookSource(name) for name in NOTEBOOKS})
    assert order[:4] == ["robustness", "benchmark", "figure-1", "figure-2"]
    assert order[order.index("claims") + 1] == "tutorial"


def test_notebook_source_parses_dependencies_and_an_injected_cell(tmp_path, monkeypatch):
    path = tmp_path / "06-figure-3.ipynb"
    write_notebook(
        path,
        'run.require_notebooks(\'a\', "b")  # run.require_notebooks("c")',
        "%time run\nrun.require_notebooks(\n'd')",
    )
    notebook = nbformat.read(path, 4)
    notebook.cells += [new_code_cell("plain = True", metadata={"tags": ["injected-parameters"]})]
    nbformat.write(notebook, path)
    monkeypatch.setitem(NOTEBOOKS, "figure-3", path)
    source = NotebookSource("figure-3")
    assert (source.dependencies, source.edited_parameters) == (["a", "b", "d"], {"plain": True})
    assert len(source.code_cells) == 4

    write_notebook(path, parameters="participants = 3 * 10")
    with pytest.raises(ValueError, match="figure-3.ipynb, parameters cell: .*NAME = LITERAL"):
        NotebookSource("figure-3")
