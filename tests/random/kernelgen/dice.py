"""Seeded choices."""

import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    """Each kernel favours some features and leaves out others, so that rare mixtures turn up."""

    def __init__(self, seed: str, favoured: Iterable[str] = ()) -> None:
        super().__init__(seed)
        self._tastes: dict[str, float] = dict.fromkeys(favoured, 15)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, choices: Iterable[T]) -> T:
        return self.choice(list(choices))

    def feature(self, **weights: float) -> str:
        """One of the names. A weight of zero rules it out."""
        for name in weights:
            if name not in self._tastes:
                self._tastes[name] = self.choice([0.01, 1, 1, 3])
        biased = [weight * self._tastes[name] for name, weight in weights.items()]
        return self.choices(list(weights), biased)[0]
