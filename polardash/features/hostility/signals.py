"""Each post's hostility, from 0 to 1."""

from polardash.core.signal import Measure
from polardash.features.hostility.stages import post_hostility

HOSTILITY = Measure(
    name="hostility",
    title="Hostility",
    level="post",
    stage=post_hostility,
    identifying=False,
    values=lambda found: found.score,
)
