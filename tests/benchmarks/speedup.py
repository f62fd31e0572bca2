"""`make speedup`: this checkout's times over those of an earlier commit, in one run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mdl.io.files import PROJECT_DIRECTORY

BASELINE_COMMIT = "0f18e4c"
PARTICIPANT_SCRIPT = """
import dataclasses, sys, timeit, mdl
model, syllables, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
def simulate_new_design():  # one that has drawn no stream
    design = dataclasses.replace(mdl.load_experiment("giroux-rey-2009"), test_after=[syllables])
    mdl.simulate(design, model, count, jobs=1)
print(min(timeit.repeat(simulate_new_design, number=1)) / count)
"""


def run_python(checkout, *arguments):
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    options = {"cwd": checkout, "env": environment, "stderr": subprocess.DEVNULL}
    return subprocess.check_output([sys.executable, *map(str, arguments)], **options)


def time_participant(checkout, *arguments):
    return 1000 * float(run_python(checkout, "-c", PARTICIPANT_SCRIPT, *arguments))


def time_paper(checkout, *arguments):
    with tempfile.TemporaryDirectory() as output_directory:
        start_time = time.perf_counter()
        run_python(checkout, "-m", "mdl", "paper", *arguments, "--out", output_directory)
        return time.perf_counter() - start_time


def print_row(work, unit, before, after):
    print(
        f"| {work} | {before:.3g} {unit} | {after:.3g} {unit} | {after / before:.2f} |", flush=True
    )


def compare_checkouts(checkouts):
    print(f"| Work | {BASELINE_COMMIT} | Now | Ratio |\n|---|---|---|---|")
    for model, syllables, count in [
        ("memory", 2000, 2000),
        ("block", 750, 300),
        ("block", 75, 5000),
        ("parser", 2000, 1000),
        ("tp", 2000, 2000),
        ("listener", 2000, 3000),
    ]:
        rounds = [
            [time_participant(checkout, model, syllables, count) for checkout in checkouts]
            for _ in range(3)
        ]
        print_row(f"A participant: {model}, {syllables:,} syllables", "ms", *map(min, zip(*rounds)))
    for checkout in checkouts:  # compile the remaining kernels
        time_paper(checkout, "corpus", "your-experiment", "--participants=20")
    for work, names in {"`make paper NOTEBOOK=claims`": ["claims"], "`make paper`": []}.items():
        rounds = [[time_paper(checkout, *names) for checkout in checkouts] for _ in range(2)]
        print_row(work, "s", *map(min, zip(*rounds)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run(["git", "clone", "-qn", PROJECT_DIRECTORY, directory], check=True)
        subprocess.run(["git", "-C", directory, "checkout", "-q", BASELINE_COMMIT], check=True)
        compare_checkouts([Path(directory), PROJECT_DIRECTORY])
