from types import ModuleType
from unittest.mock import Mock

import pytest

import mdl
from mdl.core.sources import PACKAGE_DIRECTORY
from mdl.notebook import parity

COMPILED_CLASSES = {"block": mdl.BlockChunker, "memory": mdl.MemoryChunker, "parser": mdl.Parser}


def test_check_parity_accepts_unedited_models():
    parity.check_parity(*COMPILED_CLASSES)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("block", "log2(total / count)", "log2((total + 1) / count)"),
        ("block", "*self.lexicon.values(), ", ""),
        ("block", "range(max(map(len, self.lexicon)), 0, -1)", "range(1, 30)"),
        ("block", "self.data = self.rewritten(first + second)", "pass"),
        (
            "block",
            "if gain > max_gain + EPSILON",
            "if gain > EPSILON and gain > max_gain - EPSILON",
        ),
        ("block", 'if self.search == "all":  # 3', "if False:  # 3"),
        ("block", "block: int | None = 5", "block: int | None = 4"),
        ("memory", "2 ** -self.codelength", "3 ** -self.codelength"),
        ("memory", "capacity: float = 150", "capacity: float = 151"),
        ("memory", "return 3 * max", "return 2 * max"),
        ("memory", "oldest_segment.pop(0)", "oldest_segment.pop()"),
        ("memory", "second) > EPSILON", "second) > 0.5"),
        ("memory", "self.past_uses[word] += 1", "self.past_uses[word] = 1"),
        ("memory", "== word), key=len)", "== word), key=lambda word: -len(word))"),
        ("memory", 'if self.order == "try-first":', "if False:"),
        ("parser", "interference: float = 0.005", "interference: float = 0.004"),
    ],
)
def test_check_parity_detects_edit(monkeypatch, name, old, new):
    file = PACKAGE_DIRECTORY / ("parser.py" if name == "parser" else "model.py")
    source, edited = file.read_text("utf-8"), ModuleType("edited")
    assert source.count(old) == 1
    edited.__package__ = "mdl"
    exec(source.replace(old, new), vars(edited))
    item = getattr(edited, parity.REFERENCE_CLASSES[name].__name__)
    monkeypatch.setitem(parity.REFERENCE_CLASSES, name, item)
    with pytest.raises(RuntimeError, match=f"mdl/{file.name} differs.*PLAIN=True"):
        parity.check_parity(name)


def test_check_parity_repeats_only_a_failed_check_in_one_build(tmp_path, monkeypatch):
    check = Mock(side_effect=[RuntimeError, None, None])
    monkeypatch.setattr(parity, "_check_model", check)
    monkeypatch.setenv("MDL_SCRATCH", str(tmp_path))
    with pytest.raises(RuntimeError):
        parity.check_parity("block")
    parity.check_parity("block")
    parity.check_parity("block", "memory")
    assert [call.args[0] for call in check.call_args_list] == ["block", "block", "memory"]
