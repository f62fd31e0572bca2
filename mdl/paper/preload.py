"""What the fork server imports once, so that each kernel starts with the libraries loaded."""

import gc
import importlib
import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # as a kernel sets it

for name in [
    "ipykernel.kernelapp",
    "joblib",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "fontTools.subset",
    "seaborn",
    "statsmodels.regression.linear_model",
]:
    importlib.import_module(name)
importlib.import_module("numba.core.registry").cpu_target.target_context.refresh()
gc.freeze()  # else each kernel's garbage collections would visit, and so copy, all these objects
