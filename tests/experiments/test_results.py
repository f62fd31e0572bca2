import io

import pandas as pd

import mdl
from mdl.experiments.results import RunIdentity, merge_duplicate_runs

TESTS = {"words": [["a b", "b c"]]}
HEARD = [tuple("abcd"), tuple("cdab")]


def test_summarise_reads_stored_copy_of_column():
    stored = "participant,model,syllables,test,score,copy_of\n1,tp,4,t,1,1\n2,tp,4,t,0.5,1"
    summary = mdl.summarise(pd.read_csv(io.StringIO(stored)))
    assert summary[["mean", "n"]].to_numpy().tolist() == [[0.75, 1]]


def test_simulate_merges_duplicate_runs():
    tests = TESTS | {"other": [["c d", "d a"]]}
    scores = mdl.compare(mdl.Experiment(stream=HEARD * 9, tests=tests), participants=50)
    assert list(scores) == ["participant", "model", "syllables", "test", "score"]
    summary, tested = mdl.summarise(scores), mdl.f_test(scores)
    is_random = summary["model"].isin(["listener", "parser"])
    assert summary["n"].tolist() == [50 if x else 1 for x in is_random]
    assert summary["low"].notna().equals(is_random)
    assert tested.query("model in ['block', 'memory', 'tp']")["F"].isna().all()


def test_summarise_pools_unequal_stream_lengths():
    design = mdl.Experiment(stream=lambda rng: list("abcd" * rng.integers(5, 9)), tests=TESTS)
    assert mdl.summarise(mdl.simulate(design, participants=30))["n"].tolist() == [30]


def test_item_scores_average_to_test_scores():
    items, tests = (mdl.simulate("aslin-1998", None, 20, by_item=x) for x in (True, False))
    assert items.groupby("participant")["score"].mean().tolist() == tests["score"].tolist()
    assert (mdl.summarise(items, "target_strength")["mean"] > 0).all()


def test_merge_duplicate_runs_keeps_all_if_one_stream_varies():
    runs = [(("x",), b"1"), (("x",), b"2"), (("y",), b"1"), (("y",), b"1")]
    identities = [RunIdentity(k, *run) for k, run in enumerate(runs)]
    table = pd.DataFrame(
        {"participant": [0, 0, 1, 1, 2, 2, 3, 3], "score": [1, 1, 0, 0, 0, 1, 0.5, 0.5]}
    )
    assert merge_duplicate_runs(table, identities).equals(table)
    assert merge_duplicate_runs(table[4:], identities[2:]).to_numpy().tolist() == [
        [2, 0.25],
        [2, 0.75],
    ]


def test_merge_duplicate_runs_keeps_participant_without_identity():
    identities = [RunIdentity(participant, ("x",), b"1") for participant in (1, 2)]
    table = pd.DataFrame({"participant": [1, 2, 3], "score": [0, 1, 0.25]})
    assert merge_duplicate_runs(table, identities).to_numpy().tolist() == [[1, 0.5], [3, 0.25]]
