"""Array helpers for kernels and for the learners that own their tables."""

from typing import Any

import numpy as np
from numba.core.config import DISABLE_JIT  # type: ignore[attr-defined]
from numpy.typing import DTypeLike, NDArray

type Array = NDArray[Any]
type Record = Any  # one row of a structured array; a kernel reads its fields as attributes

NO_INDEX = -1
# `table[to_unsigned(i)]` is `table[i]` without the check for a negative i, which slows inner loops.
to_unsigned: Any = np.uintp


def make_record_dtype(**fields: DTypeLike) -> np.dtype:
    """Return a dtype whose fields a kernel reads as `row.count`, and Python as `row["count"]`."""
    dtype = np.dtype(list(fields.items()), align=True)
    # np.record allows `row.count` in Python too, but is slow to pass to compiled code.
    return np.dtype((np.record, dtype)) if DISABLE_JIT else dtype


def resize_array(array: Array, min_length: int) -> Array:
    """Return `array`, or a zero-padded copy with at least `min_length` rows."""
    if min_length <= len(array):
        return array
    resized = np.zeros((max(min_length, 2 * len(array)), *array.shape[1:]), array.dtype)
    if len(array):
        resized[: len(array)] = array
    return resized
