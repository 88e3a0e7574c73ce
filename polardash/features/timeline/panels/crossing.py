"""The share of ties that cross between camps, window by window."""

import numpy as np

from polardash.charts.plots import Chart, axis, guide
from polardash.charts.wording import counted, percent
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_noun, camp_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.tie_counts import counted_ties, crossing
from polardash.features.ties.degrees import tie_noun
from polardash.features.timeline import series
from polardash.features.timeline.calendar import Calendar
from polardash.features.timeline.methods.association import FALSE_DISCOVERIES, association
from polardash.features.timeline.methods.structure import FEWEST_CASES, share
from polardash.features.timeline.spike_search import spike_bands
from polardash.features.timeline.volume import shown_calendar, shown_span
from polardash.methods.significance import discoveries
from polardash.methods.windows import UNITS, calendar_windows


@panel(
    "Crossing the divide",
    "Of the ties with a camp at both ends, the share that go to another camp. The camps are those "
    "of the whole data set, and the dotted line is the share over all the selected time. Windows "
    f"with fewer than {FEWEST_CASES} such ties are left empty. Spikes are shaded.",
    wide=True,
)
def crossing_over_time(study: Study) -> Answer:
    study.get(account_camps)
    ties, camp, noun = counted_ties(study), camp_of(study), tie_noun(study)
    times = study.data.posts.time[ties.post]
    calendar = _with_enough(study, times)
    window, count = calendar.windows.of(times), len(calendar.windows)
    ties, window = ties.where(window >= 0), window[window >= 0]
    shares = share(window, camp[ties.source] != camp[ties.target], count, ties.weight)
    if np.isnan(shares).all():
        raise Unavailable(
            f"No {calendar.unit} here has {FEWEST_CASES} {noun} with a {camp_noun(study)} at both "
            "ends. Choose longer windows, or widen the filter."
        )
    overall = crossing(study).share
    line = series.line(calendar, "Crossing", shares, percent) | {"customdata": calendar.links}
    bands = spike_bands(study, calendar)
    layout = {
        "xaxis": calendar.axis(range=calendar.extent),
        "yaxis": axis(f"Share of {noun}", tickformat=".1~%", rangemode="tozero"),
        "shapes": [*bands, guide(overall, "y")],
    }
    finding = f"{percent(overall)} of {noun} cross between {camp_noun(study)}s{_trend(shares)}."
    table = calendar.table({"ties": np.bincount(window, ties.weight, count), "crossing": shares})
    basis = counted(int(np.count_nonzero(~np.isnan(shares))), calendar.unit)
    return Answer(table, Chart([line], layout, 260), finding, basis)


def _with_enough(study: Study, times: np.ndarray) -> Calendar:
    """The shown windows or, unless the reader chose them, longer ones where most are too thin."""
    calendar, (first, last) = shown_calendar(study), shown_span(study)
    longer = [unit for unit, length in UNITS.items() if length > UNITS[calendar.unit]]
    thin = len(times) < FEWEST_CASES * len(calendar.windows)
    if thin and longer and UNITS[longer[0]] < last - first and not study.selection.get("window"):
        return Calendar(study, calendar_windows(first, last, longer[0], study.data.facts.timezone))
    return calendar


def _trend(shares: np.ndarray) -> str:
    test = association(shares, np.arange(len(shares)))
    if np.isnan(test.p):
        return ""
    if not discoveries(np.array([test.p]), FALSE_DISCOVERIES).any():
        return ", with no clear rise or fall over time"
    early, _, late = np.array_split(shares[~np.isnan(shares)], 3)
    return (
        f"; that {'rose' if late.mean() > early.mean() else 'fell'} from {percent(early.mean())} "
        f"in the first third of the time to {percent(late.mean())} in the last"
    )
