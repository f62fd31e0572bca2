"""`make bench`: timings of every feature. It takes about a quarter of an hour."""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

import mdl
from mdl.experiments.design import BUNDLED_DIRECTORY
from mdl.notebook.parity import REFERENCE_CLASSES
from tests.helpers import compile_kernels, generate_zipfian_lines, simulate_answers

MDL = [sys.executable, "-m", "mdl"]
MORFESSOR = [
    sys.executable,
    "-c",
    "import morfessor as m; m.main(m.get_default_argparser().parse_args())",
]
# A child's peak memory starts at its parent's, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def print_row(what, through, measured, compared=""):
    print(f"| {what} | {through} | {measured} | {compared} |", flush=True)


def time_call(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def time_process(*command, times=1, **variables):
    """The least seconds of a whole process, and its peak memory."""
    launch = [sys.executable, "-c", LAUNCHER, *map(str, command)]
    runs = [subprocess.check_output(launch, env=os.environ | variables) for _ in range(times)]
    elapsed, peak = min(tuple(map(float, run.split())) for run in runs)
    return elapsed, f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"


def create_design(syllables):
    text = (BUNDLED_DIRECTORY / "giroux-rey-2009.toml").read_text()
    Path("design.toml").write_text(re.sub("test_after.*", f"test_after = [{syllables}]", text))
    return mdl.load_experiment("design.toml")


def run_reference_participant(model, experiment, seed):
    learner = REFERENCE_CLASSES[model](experiment.alphabet)
    learner.learn(experiment.utterances(seed)[0][: experiment.test_after[0]])
    return [learner.strength(item) for item in experiment.plan.items.to_utterances()]


def time_participants():
    for model, syllables, compiled_count, reference_count in [
        ("block", 75, 100_000, 50),
        ("memory", 2000, 30_000, 20), ("block", 750, 5000, 3), ("parser", 2000, 30_000, 50),
        ("tp", 2000, 30_000, 0), ("listener", 2000, 30_000, 0),
        ("memory", 200_000, 200, 0), ("block", 15_000, 20, 0), ("listener", 200_000, 1000, 0),
    ]:  # fmt: skip
        experiment, what = (
            create_design(syllables),
            f"{model}, {syllables:,} syllables, a participant",
        )
        reference = sum(
            time_call(run_reference_participant, model, experiment, k) / reference_count
            for k in range(reference_count)
        )
        mdl.simulate(experiment, model, 1)
        run = [
            "run",
            "design.toml",
            f"--model={model}",
            f"--participants={compiled_count}",
            "--jobs=1",
        ]
        for through, each in [
            (
                "`simulate`",
                time_call(mdl.simulate, experiment, model, compiled_count // 4, jobs=1)
                / (compiled_count // 4),
            ),
            (
                f"`mdl run`, {compiled_count:,}",
                time_process(*MDL, *run, "--out=o.csv")[0] / compiled_count,
            ),
        ]:
            faster = (
                f"{reference / each:,.0f} × plain Python ({1000 * reference:,.0f} ms)"
                if reference_count
                else ""
            )
            print_row(what, through, f"{1000 * each:.3f} ms", faster)

    run = [*MDL, "run", "giroux-rey-2009", "--out=o.csv"]
    print_row("1,000 participants", "`mdl run`", f"{time_process(*run, times=3)[0]:.1f} s")
    print_row(
        "and a figure", "`mdl run`", f"{time_process(*run, '--figure=f.png', times=3)[0]:.1f} s"
    )
    (one, memory), (two, _) = (
        time_process(*run, "--participants=100000", f"--jobs={n}") for n in (1, 2)
    )
    print_row("100,000 participants, one core", "`mdl run`", f"{one:.1f} s, {memory}")
    print_row(
        "100,000 participants, two cores",
        "`mdl run`",
        f"{two:.1f} s",
        f"{one / two:.2f} × one core",
    )
    (stream,) = create_design(2000).utterances()
    elapsed = time_call(list, mdl.MemoryChunker("ABCDEFGHIJKLMN").steps(stream[:2000]))
    print_row("memory, 2,000 syllables, recorded", "`steps`", f"{elapsed:.2f} s")


def time_recorded_streams():
    """Each participant's own stream, from a table."""
    Path("lab.toml").write_text('stream = "lab.csv"\n[tests]\nwords = [["G H", "C K"]]')
    experiment = create_design(2000)
    for participant_count in (40, 400):
        rows = (
            f"{k},{x}" for k in range(participant_count) for x in experiment.utterances(k)[0][:2000]
        )
        Path("lab.csv").write_text("\n".join(["participant,syllable", *rows]))
        elapsed, memory = time_process(*MDL, "run", "lab.toml", "--by-item", "--out=o.csv")
        print_row(
            f"a table of {participant_count} streams, by item",
            "`mdl run`",
            f"{elapsed:.1f} s, {memory}",
        )


def time_fits():
    experiment = replace(create_design(2000), asked=4)
    for participant_count in (40, 5000):
        simulate_answers(experiment, "listener", participant_count).to_csv("trials.csv")
        what = f"{participant_count:,} people, 32 trials, five models"
        print_row(what, "`fit`", f"{time_call(mdl.fit, experiment, 'trials.csv'):.1f} s")
        elapsed, memory = time_process(*MDL, "fit", "design.toml", "trials.csv")
        print_row(what, "`mdl fit`", f"{elapsed:.1f} s, {memory}")
    for participant_count in (1000, 100_000):
        elapsed = time_call(
            mdl.sample_size, mdl.simulate(experiment, "listener", participant_count)
        )
        print_row(
            f"{participant_count:,} simulated participants", "`sample_size`", f"{elapsed:.2f} s"
        )


def time_options_and_plots():
    for options in [{"budget": "buffer"}, {"counts": "cumulative"}, {"perception": "longest"}]:
        experiment = create_design(2000)  # a new one, which has drawn no stream
        elapsed = time_call(mdl.simulate, experiment, "memory", 1000, jobs=1, **options)
        print_row(f"memory with {options}, a participant", "`simulate`", f"{elapsed:.3f} ms")
    for participant_count in (1000, 100_000):
        scores = mdl.simulate(experiment, "listener", participant_count)
        elapsed = time_call(lambda table: mdl.plot_scores(table).savefig("plot.png"), scores)
        print_row(f"{participant_count:,} participants", "`plot_scores`", f"{elapsed:.1f} s")


def time_exports():
    experiment = replace(create_design(2000), asked=4)
    for file_count in (40, 500):
        (directory := Path(f"exports-{file_count}")).mkdir()
        for name, rows in simulate_answers(experiment, "tp", file_count).groupby("participant"):
            rows.to_csv(directory / f"{name}.csv")
        what = f"{file_count} files of trials"
        print_row(
            what, "`read_trials`", f"{time_call(mdl.read_trials, experiment, directory):.1f} s"
        )
        elapsed, _ = time_process(*MDL, "fit", "design.toml", directory, "--check")
        print_row(what, "`mdl fit --check`", f"{elapsed:.1f} s")


def time_stimuli():
    """Also a fit to people who each had a stream of their own."""
    for name, participant_count in [
        ("saffran-1996-2", 40),
        ("giroux-rey-2009", 40),
        ("kurumada-2013-zipfian-36", 400),
    ]:
        what = f"{name}, {participant_count} people"
        print_row(what, "`stimuli`", f"{time_call(mdl.stimuli, name, participant_count):.1f} s")
        elapsed, memory = time_process(
            *MDL, "stimuli", name, f"--participants={participant_count}", f"--out={name}"
        )
        print_row(what, "`mdl stimuli`", f"{elapsed:.1f} s, {memory}")
        if participant_count == 40:
            simulate_answers(
                mdl.load_experiment(f"{name}/design.toml"), "listener", participant_count
            ).to_csv("own.csv")
            elapsed, memory = time_process(*MDL, "fit", f"{name}/design.toml", "own.csv")
            print_row(f"{what}, own streams", "`mdl fit`", f"{elapsed:.1f} s, {memory}")


def generate_character_lines(size):
    """Lines of words of one to three characters, from an alphabet of 3,000, as in Chinese."""
    draw = np.random.default_rng(0)

    def draw_zipfian(values, count):
        chances = 1 / np.arange(1, len(values) + 1)
        return draw.choice(values, count, p=chances / chances.sum())

    ends = np.cumsum(draw.choice([1, 2, 2, 3], 30_000))
    characters = draw_zipfian([chr(0x4E00 + k) for k in range(3000)], ends[-1])
    words = draw_zipfian(["".join(word) for word in np.split(characters, ends[:-1])], size)
    words = words[np.cumsum(np.strings.str_len(words)) <= size]
    return [" ".join(words[k : k + 6]) for k in range(0, len(words), 6)]


def resample_lines(lines, times):
    """New utterances, in which each word follows the one before as it does in `lines`."""
    following, draw = defaultdict(list), random.Random(0).choice
    for line in lines:
        for word, next_word in pairwise(["", *line.split(), ""]):
            following[word].append(next_word)
    for _ in range(times * len(lines)):
        words = [draw(following[""])]
        while words[-1]:
            words.append(draw(following[words[-1]]))
        yield " ".join(words)


def time_corpora(directory):
    name = "br-phono" if directory else "generated corpus"
    lines = (
        (directory / "corpora/br-phono.txt").read_text().splitlines()
        if directory
        else generate_zipfian_lines(10_000, 0)
    )
    Path("gold.txt").write_text("\n".join(lines))
    Path("joined.txt").write_text("\n".join(lines).replace(" ", ""))
    Path("large.txt").write_text("\n".join(resample_lines(lines, 10)))
    Path("line.txt").write_text(" ".join(lines))

    seconds, memory = time_process(*MDL, "segment", "gold.txt", "-o", "found.txt", times=3)
    mdl.segment(lines[:100])
    print_row(name, "`segment`", f"{time_call(mdl.segment, 'gold.txt'):.2f} s")
    print_row(name, "`mdl segment`", f"{seconds:.2f} s, {memory}")
    for mode in ("online", "init+batch"):
        rival_seconds, _ = time_process(
            *MORFESSOR, "-t", "joined.txt", "-T", "joined.txt", "-m", mode, "-r", "1"
        )
        print_row(
            name,
            f"Morfessor, {mode}",
            f"{rival_seconds:.1f} s",
            f"{rival_seconds / seconds:.1f} × `mdl segment`",
        )
    large, memory = time_process(*MDL, "segment", "large.txt", "--save=model.json")
    compared = f"{large / seconds:.1f} × the time"
    print_row("ten times as large", "`mdl segment --save`", f"{large:.1f} s, {memory}", compared)
    for what, file in [(name, "gold.txt"), ("ten times as large", "large.txt")]:
        elapsed, _ = time_process(*MDL, "segment", file, "--load=model.json")
        print_row(what, "`mdl segment --load`", f"{elapsed:.1f} s")
    for size in (250_000, 1_000_000):
        Path("characters.txt").write_text("\n".join(generate_character_lines(size)), "utf-8")
        for model in ("speech", "block"):
            elapsed, memory = time_process(*MDL, "segment", "characters.txt", "--model", model)
            print_row(
                f"{size:,} characters, {model}", "`mdl segment`", f"{elapsed:.1f} s, {memory}"
            )
    for line_count in (10_000, 100_000):
        written = (f"{line.capitalize()}." for line in generate_zipfian_lines(line_count, 0))
        Path("written.txt").write_text("\n".join(written))
        what = f"{line_count:,} lines of written text"
        print_row(what, "`read_corpus`", f"{time_call(mdl.read_corpus, 'written.txt'):.2f} s")
        print_row(what, "`mdl segment`", f"{time_process(*MDL, 'segment', 'written.txt')[0]:.1f} s")
    transcript = [
        "@Begin",
        *(f"*MOT:\t{line} ." for line in generate_zipfian_lines(10_000, 0)),
        "@End",
    ]
    Path("chat.cha").write_text("\n".join(transcript))
    elapsed, _ = time_process(*MDL, "segment", "chat.cha")
    print_row("a transcript of 10,000 utterances", "`mdl segment`", f"{elapsed:.2f} s")
    print_row(
        f"{name} on one line",
        "`mdl segment`",
        f"{time_process(*MDL, 'segment', 'line.txt')[0]:.2f} s",
    )
    for model in ("block", "memory", "parser", "tp"):
        elapsed, _ = time_process(*MDL, "segment", "gold.txt", "--model", model)
        print_row(f"{name}, {model}", "`mdl segment`", f"{elapsed:.2f} s")
    print_row(
        name, "`mdl score`", f"{time_process(*MDL, 'score', 'found.txt', 'gold.txt')[0]:.2f} s"
    )
    elapsed, _ = time_process(*MDL, "paper", "corpus", "-p", "corpus", "gold.txt")
    print_row(name, "corpus notebook", f"{elapsed:.1f} s")


def time_paper():
    print_row("help", "`mdl --help`", f"{time_process(*MDL, '--help', times=3)[0]:.2f} s")
    first, _ = time_process(
        *MDL, "paper", "figure-2", "--out=paper", NUMBA_CACHE_DIR=str(Path("cache").resolve())
    )
    print_row("figure-2, with compiling", "`mdl paper`", f"{first:.0f} s")
    elapsed, _ = time_process(*MDL, "paper", "anova", "-p", "plain", "True", "--out=paper")
    print_row("Figure 3 and the ANOVAs on the plain models", "`mdl paper`", f"{elapsed:.0f} s")
    for name in ("figure-2", "your-experiment"):
        elapsed, _ = time_process(*MDL, "paper", name, "--out=paper")
        print_row(name, "`mdl paper`", f"{elapsed:.0f} s")


if __name__ == "__main__":
    data = Path(os.environ["MDL_DATA"]).resolve() if os.environ.get("MDL_DATA") else None
    compile_kernels()
    print("| What | Through | Measured | Compared |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        time_participants()
        time_recorded_streams()
        time_options_and_plots()
        time_exports()
        time_fits()
        time_stimuli()
        time_corpora(data)
        time_paper()
