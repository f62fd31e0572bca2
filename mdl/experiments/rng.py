"""Random number generators that depend only on the seed, condition, participant and purpose."""

from typing import Any

from numpy.random import Generator, Philox


class Purpose:
    DESIGN, STREAM, LEARNER, CHOICE = range(4)


class RngFactory:
    """Philox is counter-based, so setting its key and counter selects an independent sequence."""

    def __init__(self, seed: int, condition_index: int = 0) -> None:
        self.entropy = seed, condition_index
        self._rng = Generator(Philox(key=seed))
        state: Any = self._rng.bit_generator.state
        position = {"key": state["state"]["key"].tolist(), "counter": [0, condition_index, 0, 0]}
        # NumPy reads a state of lists faster than one of arrays.
        self._state = state | {"state": position, "buffer": state["buffer"].tolist()}

    def get_rng(self, participant: int, purpose: int, checkpoint: int = 0) -> Generator:
        """Return a shared generator, which is valid until the next call."""
        state = self._state["state"]
        state["key"][1], state["counter"][2], state["counter"][3] = participant, checkpoint, purpose
        self._rng.bit_generator.state = self._state
        return self._rng

    def create_rng(self, participant: int, purpose: int) -> Generator:
        """Return a new generator with the same sequence, which user code may keep or spawn from."""
        bit_generator: Any = Philox([*self.entropy, participant, purpose])
        bit_generator.state = self.get_rng(participant, purpose).bit_generator.state
        return Generator(bit_generator)
