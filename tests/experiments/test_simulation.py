import os
import pickle
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from types import SimpleNamespace

import joblib
import numpy as np
import pytest

import mdl
from mdl.experiments.rng import RngFactory
from tests.helpers import DATA_DIRECTORY

EARLY = mdl.load_experiment("giroux-rey-2009-early")


class PairCounter:
    def __init__(self, alphabet, bonus=0):
        self.pairs, self.bonus = Counter(), bonus

    def learn(self, symbols):
        self.pairs.update(pairwise(symbols))

    def strength(self, symbols):
        return self.pairs[symbols] + self.bonus


@pytest.mark.parametrize("model", ["block", "memory", "parser", "tp", PairCounter])
def test_participant_depends_only_on_seed_and_number(model):
    many = mdl.simulate(EARLY, model, 30, seed=4, jobs=1)
    assert list(many) == ["participant", "model", "syllables", "test", "score"]
    assert many.equals(mdl.simulate(EARLY, model, 30, seed=4, jobs=2))
    assert many[:28].equals(mdl.simulate(EARLY, model, 7, seed=4))
    assert not many.equals(mdl.simulate(EARLY, model, 30, seed=5))


@pytest.mark.parametrize("model", ["block", "memory", "parser", "tp", PairCounter])
def test_checkpoints_do_not_affect_learning(model):
    often = mdl.simulate(replace(EARLY, test_after=[3, 22, 75, 300]), model, 20)
    once = mdl.simulate(replace(EARLY, test_after=[75]), model, 20)
    assert often[often["syllables"] == 75]["score"].tolist() == once["score"].tolist()


@pytest.mark.parametrize("model", ["block", "memory", "parser", "listener"])
def test_reset_learner_equals_new_learner(model):
    design = replace(EARLY, test_after=[200], words_per_sentence=2)
    items = design.plan.items.to_utterances()
    reused = mdl.simulate(design, model, 30, by_item=True)["target_strength"]
    new = mdl.observe(design, model, lambda item: {x: item.strength(x) for x in items[::2]}, 30)
    assert list(reused) == pytest.approx(list(new["value"]))


def test_block_model_runs_at_its_limit():
    design = mdl.load_experiment(DATA_DIRECTORY / "cases" / "block-19950.toml")
    assert list(mdl.simulate(design, "block", 1)["syllables"]) == [19950]


@pytest.mark.notebook
def test_dask_matches_single_process():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.Client(host="127.0.0.1", **options),
        distributed.get_task_stream() as tasks,
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = mdl.compare("giroux-rey-2009", ["memory", "parser"], participants=100)
    assert tasks.data
    assert on_cluster.equals(
        mdl.compare("giroux-rey-2009", ["memory", "parser"], participants=100, jobs=1)
    )


@pytest.mark.parametrize(
    ("model", "options", "syllables", "expected"),
    [
        ("block", {}, 15, [54.2, 53.0]),
        ("block", {}, 75, [89.3, 71.1]),
        ("memory", {}, 400, [57.6, 55.6]),
        ("memory", {}, 2000, [68.1, 58.6]),
        ("memory", {"capacity": 100}, 2000, [53.0, 53.3]),
        ("memory", {"capacity": 1000}, 75, [97.1, 81.4]),
        ("memory", {"budget": "buffer"}, 400, [100.0, 75.4]),
        ("block", {"search": "latest"}, 75, [87.8, 70.8]),
        ("parser", {}, 400, [84, 63]),
        ("parser", {}, 2000, [100, 52]),
    ],
)
def test_means_match_separate_implementation(model, options, syllables, expected):
    table = mdl.simulate(replace(EARLY, test_after=[syllables]), model, 3000, jobs=1, **options)
    assert list(100 * mdl.summarise(table)["mean"]) == pytest.approx(expected, abs=2)


@pytest.mark.parametrize(("choice", "expected"), [("shorter", 1), ("proportional", 0.75)])
def test_choice_rules_give_expected_means(tmp_path, choice, expected):
    (tmp_path / "heard.txt").write_text("a a")  # counts of 3 and 1, with the lexicon's entries
    keys = {"stream": tmp_path / "heard.txt", "extra_syllables": ["b"], "choice": choice}
    experiment = mdl.Experiment(test_after=[0, 2], tests={"t": [["a", "b"]]}, asked=100, **keys)
    means = mdl.summarise(mdl.simulate(experiment, "memory", 100))["mean"]
    assert list(means) == pytest.approx([0.5, expected], abs=0.02)


def test_simulate_names_and_validates_user_learner():
    table = mdl.simulate("giroux-rey-2009", PairCounter, 5)
    assert set(table["model"]) == {"PairCounter"}
    assert table["score"].min() == 1
    with pytest.raises(ValueError, match="finite"):
        mdl.simulate(EARLY, PairCounter, 5, bonus=np.nan)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "memry"}, "did you mean 'memory'"),
        ({"capacty": 3}, "no option 'capacty'"),
        ({"participants": 0}, "participants must be"),
        ({"participants": 10**9}, "to 1,000,000"),
        ({"seed": -1}, "seed must be"),
        ({"model": "block", "block": None}, "no pauses"),
    ],
)
def test_simulate_rejects_invalid_options(options, message):
    with pytest.raises(ValueError, match=message):
        mdl.simulate(EARLY, **options)


def test_compare_keeps_models_distinct():
    small, large = (partial(mdl.MemoryChunker, capacity=bits) for bits in (100, 1000))
    models = [small, large, lambda alphabet: small(alphabet), lambda alphabet: large(alphabet)]
    summary = mdl.summarise(mdl.compare(EARLY, models, participants=20))
    assert list(summary["model"].unique()[:2]) == [
        "MemoryChunker(capacity=100)",
        "MemoryChunker(capacity=1000)",
    ]
    assert (len(summary), set(summary["n"])) == (16, {20})
    assert set(mdl.compare(EARLY, {"mine": small}, participants=2)["model"]) == {"mine"}
    assert mdl.compare(EARLY, "memory", participants=2).equals(mdl.simulate(EARLY, "memory", 2))


def test_design_function_can_spawn_generators():
    def design(rng):
        return replace(EARLY, test_after=[int(rng.spawn(1)[0].integers(10, 99))])

    first, again = (mdl.simulate(design, "tp", 6) for _ in range(2))
    assert first.equals(again)
    assert first["syllables"].nunique() > 1


def test_simulate_respects_joblib_config(monkeypatch):
    def get_process_id(learner):
        return {"process": os.getpid()}

    clock = count(step=10)  # every run seems long enough for all cores
    monkeypatch.setattr(
        "mdl.experiments.parallel.time", SimpleNamespace(perf_counter=clock.__next__)
    )
    with joblib.parallel_config(n_jobs=1):
        assert set(mdl.observe(EARLY, "tp", get_process_id, 9)["value"]) == {os.getpid()}
    with joblib.parallel_config(backend="multiprocessing", n_jobs=2):
        assert mdl.simulate(EARLY, "tp", 20).equals(mdl.simulate(EARLY, "tp", 20, jobs=1))


@pytest.mark.parametrize(
    ("options", "repeats", "expected"),
    [
        ({"counts": "cumulative"}, True, [62.5, 62.8, 62.4, 60.6]),
        ({"counts": "cumulative", "budget": "buffer"}, False, [89.9, 75.7, 89.9, 75.0]),
        ({"order": "try-first", "perception": "longest"}, True, [70.2, 60.1, 80.7, 60.0]),
    ],
)
def test_readings_match_separate_implementation(options, repeats, expected):
    design = replace(EARLY, test_after=[400, 2000], repeats=repeats)
    means = mdl.summarise(mdl.simulate(design, "memory", 1500, **options))["mean"]
    assert list(100 * means) == pytest.approx(expected, abs=3)


def test_conditions_are_named_and_numbered_in_turn():
    def draw_design(rng):
        return EARLY

    scores = mdl.simulate([replace(EARLY, title="Early"), draw_design], "tp", 2)
    assert scores[["participant", "condition"]].drop_duplicates().to_numpy().tolist() == [
        [1, "Early"],
        [2, "Early"],
        [3, "draw_design"],
        [4, "draw_design"],
    ]


def test_row_limit_counts_all_conditions(monkeypatch):
    monkeypatch.setattr("mdl.experiments.simulation.MAX_ROW_COUNT", 24)
    assert len(mdl.simulate([EARLY, EARLY], "tp", 3)) == 24
    with pytest.raises(ValueError, match="at most 24 rows, got 32"):
        mdl.simulate([EARLY, EARLY], "tp", 4)


@pytest.mark.parametrize("model", [mdl.BlockChunker, mdl.MemoryChunker])
def test_simulate_gives_subclass_the_same_rows(model):
    """The built-in class learns a cohort in one compiled call, and a subclass does not."""
    tables = [
        mdl.simulate("giroux-rey-2009-early", x, 110, by_item=True).drop(columns="model")
        for x in (model, type("Subclass", (model,), {}))
    ]
    assert tables[0].equals(tables[1])


def test_experiment_draws_same_streams_again_from_its_cache(monkeypatch):
    monkeypatch.setattr("mdl.experiments.streams.MAX_KEPT_STREAM_COUNT", 3)
    source = mdl.load_experiment("giroux-rey-2009-early").plan.source
    keys = [(0, 0, 1), (1, 0, 1), (0, 1, 1), (0, 0, 2)]  # seed, condition and participant

    def draw_streams():
        streams = [source.draw_seeded(RngFactory(*key[:2]), key[2]) for key in keys]
        contents = [tuple(stream.symbols) for stream in streams]
        for stream in streams:
            stream.symbols[:] = 0
        return contents

    assert len({*draw_streams(), *draw_streams(), *draw_streams()}) == len(keys)
    assert list(source._drawn) == keys[:3]
    assert not pickle.loads(pickle.dumps(source))._drawn
