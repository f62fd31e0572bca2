"""Construction of learners from a model and its options."""

import inspect
import warnings
from annotationlib import Format
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from ..core.validation import check_choice, suggest_choice
from ..model import Word
from ..names import MODELS
from .adapter import adapt_learner
from .loading import CLASS_REFERENCE, load_class
from .protocols import LearnerConstructor, ModelLike, StreamLearner


class LearnerFactory:
    """A model and its options. It alone passes `seed` and `seconds_per_syllable` to a learner."""

    def __init__(self, model: ModelLike, /, **options: Any) -> None:
        preset = model.keywords if isinstance(model, partial) else {}
        if isinstance(model, partial) and not model.args:
            model = model.func
        self.constructor: LearnerConstructor
        if isinstance(model, str) and (reference := CLASS_REFERENCE.fullmatch(model)):
            model = load_class(*reference.groups())
        if callable(model):
            self.constructor, self.name = model, getattr(model, "__name__", "custom")
        elif hasattr(model, "learn"):
            raise ValueError(
                f"model must be a name or a class, got an instance of {type(model).__name__}: "
                "pass the class, and its options as keyword arguments"
            )
        elif str(model).endswith(".py"):
            raise ValueError(f"model must name a class of the file, as in {model}:MyLearner")
        else:
            self.constructor = MODELS[check_choice("model", model, MODELS)].load_class()
            self.name = model
        if preset:
            labels = (f"{key}={getattr(value, '__name__', value)}" for key, value in preset.items())
            self.name += f"({', '.join(labels)})"
        self.options = preset | options
        self.parameter_names, accepts_any_option = _inspect_parameters(self.constructor)
        self.is_stochastic = "seed" in self.parameter_names
        bases = getattr(self.constructor, "__mro__", ())[1:-1]
        if not self.is_stochastic and any("seed" in _inspect_parameters(b)[0] for b in bases):
            message = f"{self.name} has no parameter `seed`, so all participants share one seed"
            warnings.warn(message, stacklevel=3)
        self.ranges: dict[str, Any] = getattr(self.constructor, "ranges", {})
        known_names = self.list_option_names({})
        for name in self.options.keys() - known_names:
            if not accepts_any_option or "learner" in self.options:
                raise make_option_error(name, self.name, known_names)

    def list_option_names(self, options: Mapping[str, Any]) -> list[str]:
        """Return the parameters' names. A wrapper, such as `Attention`, adds its `learner`'s."""
        learner = (self.options | dict(options)).get("learner")
        is_wrapper = "learner" in self.parameter_names and _inspect_parameters(self.constructor)[1]
        inner_names = LearnerFactory(learner).parameter_names if learner and is_wrapper else []
        return list(dict.fromkeys([*self.parameter_names, *inner_names]))

    def create_learner(
        self, alphabet: Word, seed: int, seconds_per_syllable: float | None = None
    ) -> StreamLearner:
        options = self.options
        if seconds_per_syllable and "seconds_per_syllable" in self.parameter_names:
            options = {"seconds_per_syllable": seconds_per_syllable} | options
        if self.is_stochastic:
            options = options | {"seed": seed}
        return adapt_learner(partial(self.constructor, alphabet, **options), alphabet)


class LearnerPool:
    """Resets and returns the previous learner if its class is reusable, to save allocations."""

    def __init__(self, factory: LearnerFactory) -> None:
        self.factory = factory
        self._learners: dict[tuple[Word, float | None], StreamLearner] = {}

    def get_learner(
        self, alphabet: Word, seed: int, seconds_per_syllable: float | None = None
    ) -> StreamLearner:
        """Return a learner in its initial state, which is valid until the next call."""
        if (learner := self._learners.get((alphabet, seconds_per_syllable))) is not None:
            learner.reset(seed)
            return learner
        learner = self.factory.create_learner(alphabet, seed, seconds_per_syllable)
        if learner.unwrapped is learner and getattr(self.factory.constructor, "is_reusable", False):
            self._learners = {(alphabet, seconds_per_syllable): learner}
        return learner


def make_option_error(option_name: str, model_name: str, known_names: list[str]) -> ValueError:
    owners = [name for name in MODELS if option_name in LearnerFactory(name).parameter_names]
    hint = suggest_choice(option_name, known_names) if known_names else "it has none"
    hint = f"it belongs to the model {owners[0]}" if owners else hint
    return ValueError(f"{model_name} has no option {option_name!r}: {hint}")


@lru_cache
def _inspect_parameters(constructor: LearnerConstructor) -> tuple[list[str], bool]:
    """Return the option names, and whether any other is accepted. ``**kwargs`` inherits options."""
    owners: list[Any] = [constructor]
    if isinstance(constructor, type):
        owners += [base for base in constructor.__mro__[1:-1] if "__init__" in vars(base)]
    names, forwards_options = [], []
    for owner in owners:
        signature = inspect.signature(owner, annotation_format=Format.FORWARDREF)
        kinds = {name: parameter.kind.name for name, parameter in signature.parameters.items()}
        names += [name for name in list(kinds)[1:] if not kinds[name].startswith("VAR_")]
        forwards_options.append("VAR_KEYWORD" in kinds.values())
        if not forwards_options[-1]:
            break
    return list(dict.fromkeys(names)), forwards_options[0]
