"""The notebooks' paths, and the directory that gets the results of a run."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from ..core.sources import SOURCE_DIGEST, compute_digest
from ..io.files import PROJECT_DIRECTORY, read_text, try_create_files

OUTPUT_VARIABLE = "MDL_OUT"  # set by `mdl paper` and by the tests
SCRATCH_VARIABLE = "MDL_SCRATCH"  # a directory that the notebooks of one `mdl paper` share
RESULTS_PATH, INPUTS_PATH = Path("data", "results"), Path("data", "inputs")
SOURCE_DIGEST_PATH = INPUTS_PATH / "source.sha256"

# By name without its number. The index and the explorer make no result.
NOTEBOOKS = {
    path.stem.split("-", 1)[1]: path
    for path in sorted((PROJECT_DIRECTORY / "notebooks").glob("[0-9][0-9]-*.ipynb"))
    if not path.stem.endswith(("-index", "-explorer"))
}


def _is_set(value: object) -> bool:
    return value is not False and value not in ("", {})


def reserve_run_directory(parameters: Mapping[str, Any], inputs: Mapping[Path, bytes]) -> Path:
    """Write `inputs` to the first directory in runs/ that has no other inputs or source code."""
    name = "_".join(f"{key}-{value}" for key, value in parameters.items() if _is_set(value))
    name = re.sub(r"[^\w.-]+", "-", name)[:80] or "paper"
    data_paths = [
        *PROJECT_DIRECTORY.glob("data/experiments/*.toml"),
        *PROJECT_DIRECTORY.glob("data/published/*.csv"),
    ]
    digest = compute_digest([SOURCE_DIGEST, *map(read_text, sorted(data_paths))])
    inputs = {SOURCE_DIGEST_PATH: f"{digest}\n".encode(), **inputs}

    def try_reserve(directory: Path) -> bool:
        if directory.exists() and not (directory / SOURCE_DIGEST_PATH).exists():
            return False
        return try_create_files({directory / path: content for path, content in inputs.items()})

    directories = (Path("runs", f"{name}_{n}" if n > 1 else name) for n in count(1))
    return next(filter(try_reserve, directories))
