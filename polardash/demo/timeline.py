"""When people post: weekly and daily rhythms, and the events that draw a crowd."""

from dataclasses import dataclass
from random import Random

from .urn import Urn
from .vocabulary import Topic

HOUR, DAY = 3600, 86400
DAYS = 84

_WEEKDAYS = (1.0, 1.08, 1.1, 1.05, 0.95, 0.8, 0.82)
_HOURS = Urn(
    range(24), (3, 2, 1, 1, 1, 2, 4, 6, 8, 9, 9, 9, 10, 9, 9, 9, 9, 9, 10, 10, 10, 9, 7, 5)
)


@dataclass(frozen=True)
class Phase:
    """Everyday talk in one half of the debate, or the talk about one event.

    Responses stay within their phase, so a switcher's two halves never blur.
    """

    days: Urn[int]
    share: float
    late: bool
    event: Topic | None

    def moment(self, random: Random) -> int:
        """A time, in seconds from the start."""
        hour = self.days.draw(random) * DAY + _HOURS.draw(random) * HOUR
        return hour + int(random.random() * HOUR)


def make_phases(events: list[Topic], random: Random) -> list[Phase]:
    volume = [_WEEKDAYS[day % 7] * random.uniform(0.92, 1.08) for day in range(DAYS)]
    half = DAYS // 2
    spans: list[tuple[int, list[float], Topic | None]] = [
        (0, volume[:half], None),
        (half, volume[half:], None),
        *((event.day, event.surge, event) for event in events),
    ]
    total = sum(sum(weights) for _, weights, _ in spans)
    return [
        Phase(
            Urn(range(day, day + len(weights)), weights), sum(weights) / total, day >= half, event
        )
        for day, weights, event in spans
    ]
