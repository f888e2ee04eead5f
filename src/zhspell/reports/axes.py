"""From values to places along a chart's side."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_MOST_STEPS = 6
_ROUND_NUMBERS = (1, 2, 5, 10)


@dataclass
class Axis:
    ticks: list[float]  # the first and the last are its ends
    logarithmic: bool = False

    @classmethod
    def linear(cls, values: Iterable[float]) -> Axis:
        """Round steps that span `values`, which are not negative."""
        low, high = _extent(values)
        rough = (high - low or 1) / _MOST_STEPS
        decade = 10 ** math.floor(math.log10(rough))
        step = next(n * decade for n in _ROUND_NUMBERS if n * decade >= rough)
        last = max(1, math.ceil(round(high / step, 6)))
        first = min(last - 1, math.floor(round(low / step, 6)))
        return cls([n * step for n in range(first, last + 1)])

    @classmethod
    def log(cls, values: Iterable[float]) -> Axis:
        """Round numbers that span `values`, which are positive."""
        low, high = _extent(values)
        decades = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
        multiples = (1,) if high / low > 1000 else (1, 3)
        ticks = [n * 10.0**decade for decade in decades for n in multiples]
        first = max(tick for tick in ticks if tick <= low)
        last = min(tick for tick in ticks if tick >= high and tick > first)
        return cls([tick for tick in ticks if first <= tick <= last], logarithmic=True)

    def place(self, value: float, start: float, end: float) -> float:
        """Where `value` falls when the axis is drawn from `start` to `end`."""
        scale = math.log if self.logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return round(start + (end - start) * (scale(value) - low) / (high - low), 1)

    @staticmethod
    def label(tick: float) -> str:
        for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
            if tick >= size:
                return f"{tick / size:g}{suffix}"
        return f"{tick:g}"


def _extent(values: Iterable[float]) -> tuple[float, float]:
    ordered = sorted(values) or [1.0]
    return ordered[0], ordered[-1]
