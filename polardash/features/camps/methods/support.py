"""The rule that says whether a network has a divide, and how deep it is."""

from polardash.features.camps.methods.separation import Separation, Trial

# At least half of the crossings that chance predicts must be missing.
POLARIZED_FROM = 0.5
# Ties between circles are the least loyal, so a little less is asked of them.
HOLDS_BEYOND_CIRCLES_FROM = 0.4
# Below this a divide is too shallow to speak of, however certain.
DIVIDED_FROM = 0.2
# From here it is a divide even where small communities are the stronger pattern.
PLAINLY_DIVIDED_FROM = 0.35
# This will do where the camps are sure: known already, or in a dense network, where each account
# has many ties to be placed by and many cross in any case.
FAINTLY_DIVIDED_FROM = 0.1
FRAGMENTED_FROM = 0.04
# If fewer ties than this leave their circle, nothing joins the circles into camps.
BEYOND_CIRCLES_FROM = 0.1
FEWEST_TESTED_TIES = 30
# With a larger standard error, to miss the threshold narrowly is no evidence against camps.
PRECISE_BELOW = 0.05
# The outcomes under which there are camps to show.
DIVIDED = ("camps", "weak")
UNTESTED = ("few_ties", "uncertain")


def outcome(trial: Trial, dense: bool = False) -> tuple[str, Separation]:
    """What the hidden ties say, and the separation that this rests on."""
    overall, circles = trial.overall, trial.circles
    # The circles of a dense network are as large as its camps.
    strict = overall if dense else trial.beyond_circles
    if overall.tested < FEWEST_TESTED_TIES:
        return "few_ties", Separation()
    if strict.tested < BEYOND_CIRCLES_FROM * overall.tested:
        return "fragmented", Separation()
    if overall.value >= POLARIZED_FROM and strict.value >= HOLDS_BEYOND_CIRCLES_FROM:
        sure = overall.low >= DIVIDED_FROM and strict.low > 0
        return ("camps" if sure else "uncertain"), overall
    lesser = min(overall, strict, key=lambda one: one.value)
    if lesser.high >= POLARIZED_FROM and lesser.error > PRECISE_BELOW:
        return "uncertain", lesser
    needed = min(max(circles.value, DIVIDED_FROM), PLAINLY_DIVIDED_FROM)
    needed = FAINTLY_DIVIDED_FROM if dense else needed
    if lesser.value >= needed and lesser.low > 0:
        return "weak", lesser
    clustered = circles.value >= max(FRAGMENTED_FROM, 3 * circles.error)
    return ("fragmented" if clustered else "chance"), lesser
