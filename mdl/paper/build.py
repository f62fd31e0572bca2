"""`mdl paper`: run the notebooks, and write their results only after all have passed."""

import ast
import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..core.sources import check_sources_unchanged
from ..core.validation import check_choice
from ..io.files import PROJECT_DIRECTORY, write_files_atomically, write_unique_file
from ..notebook.directories import INPUTS_PATH, NOTEBOOKS, RESULTS_PATH, reserve_run_directory
from ..notebook.parameters import Parameters, check_parameters, check_recorded_parameters
from .forking import start_fork_server
lazy from .execution import execute_notebooks
lazy from .report import render_report
lazy from .source import NotebookSource


def build_paper(
    names: Sequence[str], output_directory: Path | None, options: Parameters, ignore_cells: bool
) -> None:
    """Run the named notebooks and their dependencies, or all of them.

    An edit to the parameters cell of a named notebook counts as an option of the command.
    """
    start_fork_server()
    names = [Path(name).stem.lstrip("0123456789-") or name for name in names]
    sources = _load_with_dependencies(names or NOTEBOOKS)
    edits = _collect_cell_edits([] if ignore_cells else [sources[name] for name in names], options)
    parameters = _resolve_parameters(sources, edits | options)
    changes = {
        key: value
        for name, source in sources.items()
        for key, value in parameters[name].items()
        if value != source.paper_parameters[key]
    }
    changes = dict(sorted(changes.items()))
    check_parameters(changes)
    output_directory = _choose_output_directory(output_directory, changes)

    files = _execute_in_staging_directory(sources, parameters, changes)
    inputs = {path: content for path, content in files.items() if path.is_relative_to(INPUTS_PATH)}
    _write_results(output_directory or reserve_run_directory(changes, inputs), files, sources)


def _load_with_dependencies(names: Iterable[str]) -> dict[str, NotebookSource]:
    sources, pending = dict[str, NotebookSource](), list(names)
    while pending:
        name = check_choice("notebook", pending.pop(), NOTEBOOKS)
        if name not in sources:
            sources[name] = NotebookSource(name)
            pending += sources[name].dependencies
    return sources


def _collect_cell_edits(sources: Iterable[NotebookSource], options: Parameters) -> Parameters:
    """Return the cell values that differ from the paper's, and that no option overrides."""
    edits: Parameters = {}
    for source in sources:
        for key, value in source.edited_parameters.items():
            if key in options:
                continue
            if edits.setdefault(key, value) != value:
                raise ValueError(
                    f"the notebooks set {key} to both {edits[key]!r} and {value!r}: "
                    f"pass -p {key} VALUE, or run them separately"
                )
            print(f"{source.path.name} sets {key} = {value!r}, so this run does", file=sys.stderr)
    return edits


def _resolve_parameters(
    sources: Mapping[str, NotebookSource], options: Parameters
) -> dict[str, Parameters]:
    """Return each notebook's paper parameters, overridden by `options`."""
    parameters = {name: dict(source.paper_parameters) for name, source in sources.items()}
    known_keys = sorted({*values for values in parameters.values()})
    for key, value in options.items():
        check_choice("parameter", key, known_keys)
        for values in (values for values in parameters.values() if key in values):
            is_text, values[key] = isinstance(values[key], str), value
            if isinstance(value, str) and not is_text:
                with contextlib.suppress(ValueError, SyntaxError):  # the notebook reports it
                    values[key] = ast.literal_eval(value)
    return parameters


def _choose_output_directory(requested: Path | None, changes: Parameters) -> Path | None:
    """Return a writable directory, or None if the results belong in runs/."""
    if changes and requested and requested.resolve() == PROJECT_DIRECTORY.resolve():
        raise ValueError("other parameters may not overwrite the paper's results: change --out")
    is_checkout = (PROJECT_DIRECTORY / "pyproject.toml").exists()
    directory = requested or (PROJECT_DIRECTORY if is_checkout and not changes else None)
    path = (directory or Path("runs")).absolute()
    ancestor = next(filter(Path.exists, [path, *path.parents]))
    if not (ancestor.is_dir() and os.access(ancestor, os.W_OK)):
        raise ValueError(f"cannot write to {ancestor}: choose a directory with --out")
    return directory


def _execute_in_staging_directory(
    sources: Mapping[str, NotebookSource], parameters: Mapping[str, Parameters], changes: Parameters
) -> dict[Path, bytes]:
    """Return the content of every file that the notebooks write, by relative path."""
    with tempfile.TemporaryDirectory(prefix="mdl-") as temporary_directory:
        staging = Path(temporary_directory)
        execute_notebooks(sources, parameters, staging)
        check_sources_unchanged()
        for path in staging.glob(f"{INPUTS_PATH}/*/parameters.json"):
            check_recorded_parameters(staging, path.parent.name, parameters[path.parent.name])
        if len(sources) == len(NOTEBOOKS):
            (staging / "report.html").write_text(render_report(staging, changes), "utf-8")
        paths = filter(Path.is_file, sorted(staging.rglob("*")))
        return {path.relative_to(staging): path.read_bytes() for path in paths}


def _write_results(
    directory: Path, files: Mapping[Path, bytes], sources: Mapping[str, NotebookSource]
) -> None:
    """Write `files`, except over a source notebook with an edit that its executed copy lacks."""
    contents = {directory / path: content for path, content in files.items()}
    for source in sources.values():
        path = directory / "notebooks" / source.path.name
        if path.resolve() == source.path.resolve() and (edit := source.describe_unused_edit()):
            copy_path = write_unique_file(Path("runs", "executed", path.name), contents.pop(path))
            print(f"Kept {path.name}, which {edit}. The executed copy is {copy_path}")
    write_files_atomically(contents)
    relative = Path(os.path.relpath(directory))
    print(f"Wrote {relative / 'figures'}, {relative / RESULTS_PATH} and {relative / 'notebooks'}")
    if Path("report.html") in files:
        print(f"Open {relative / 'report.html'} to read the replication")
