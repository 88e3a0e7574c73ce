"""How many accounts switched, beside how many would seem to by noise alone."""

from contextlib import suppress

import numpy as np
import pandas as pd

from polardash.charts.drawings import Tile, Tiles
from polardash.charts.palette import MEASURE, NEUTRAL, POLES
from polardash.charts.plots import Chart, axis, hover
from polardash.charts.wording import counted, number, percent, share_of
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.switchers import periods
from polardash.features.switchers.methods.moves import CHANGED, UNJUDGED
from polardash.features.switchers.methods.noise import Rate, against_few, against_many
from polardash.features.switchers.methods.switching import SHUFFLES
from polardash.features.switchers.stages import community_moves, shuffled_fates


@per_view
def side_rate(study: Study) -> Rate:
    found, chosen = periods.judged(study)
    if not chosen.any():
        raise periods.too_few_judged(study)
    return against_many(
        int(found.switched[chosen].sum()), int(chosen.sum()), found.shuffled @ chosen
    )


@per_view
def community_rate(study: Study) -> Rate:
    if not len(rows := periods.firmly_placed(study)):
        raise Unavailable(periods.NONE_PLACED)
    fate = periods.in_periods(study).get(community_moves).moves.fate[rows]
    null = periods.in_periods(study).get(shuffled_fates).compress(study.scope.accounts, axis=1)
    draws = (null == CHANGED).sum(axis=1), (null != UNJUDGED).sum(axis=1)
    return against_few(int((fate == CHANGED).sum()), len(rows), *draws)


def verdict(rate: Rate, what: str) -> str:
    count = f"{number(rate.switched)} of {counted(rate.judged, 'account')}"
    if not rate.switched:
        return f"None of the {counted(rate.judged, 'account')} that can be judged changed {what}."
    count += f" ({percent(rate.observed)})"
    if np.isnan(rate.noise):
        return f"{count} changed {what}, too few to tell from chance."
    by_chance = f"chance alone would give {percent(rate.noise)}"
    if rate.is_real and rate.is_rare:
        return f"Hardly anyone changed {what}: {count}, where {by_chance}."
    if rate.is_real:
        return f"{count} changed {what}, where {by_chance}."
    return f"Only {count} seem to change {what}, which chance alone could explain."


@panel(
    "Who changed side",
    "An account changed side if at least two in three of its reposts went to one side in the first "
    "period and to the other in the second. It needs two or more reposts in each, and a narrow "
    "majority both times is too little. Chance is what the same rule finds when each account's "
    "reposts are shuffled between the periods. The filter's dates bound the periods. The rest of "
    "it chooses the accounts, and all their reposts count.",
    wide=True,
)
def switching(study: Study) -> Answer:
    chosen_periods = None
    try:
        chosen_periods = periods.periods_of(study)
        rate = side_rate(study)
    except (InputError, Unavailable) as reason:
        if chosen_periods is None and not any(periods.given(study)):
            raise
        # The pickers stay, because other periods may put it right.
        controls = (periods.pickers(study, chosen_periods),)
        return Answer(
            pd.DataFrame(columns=["figure", "value"]),
            Tiles([]),
            str(reason),
            "",
            controls,
            notable=False,
        )
    (found, chosen), sides = periods.judged(study), sides_of(study)
    origin = found.sides[:, 0][chosen & found.switched]
    figures = {"judged": rate.judged, "switched": rate.switched, "rate": rate.observed}
    figures |= {"noise_rate": rate.noise, "p": rate.p}
    everyone = counted(len(selected_accounts(study)), "account")
    listed = study.selection.link() + "#side_switchers"
    tiles = [
        Tile(percent(rate.observed), "Changed side", counted(rate.switched, "account"), listed),
        Tile(
            percent(rate.noise), "By chance alone", f"{percent(rate.low)} to {percent(rate.high)}"
        ),
    ]
    for pole in POLES:
        way = f"{sides.name(pole)} to {sides.name(-pole)}"
        figures[way] = moved = int((origin == pole).sum())
        start = int(np.count_nonzero(chosen & (found.sides[:, 0] == pole)))
        note = f"of {number(start)} on {sides.phrase(pole)} at first"
        tiles.append(Tile(number(moved), way, note, listed, sides.tone(-pole)))
    tiles.append(Tile(number(rate.judged), "Judged", f"of {everyone}"))
    table = pd.DataFrame({"figure": list(figures), "value": list(figures.values())})
    basis = " against ".join(periods.spelled(study))
    return Answer(
        table,
        Tiles(tiles),
        verdict(rate, "side"),
        basis,
        (periods.pickers(study, chosen_periods),),
        notable=rate.is_real and not rate.is_rare,
    )


@panel(
    "Switching against chance",
    "Few reposts and unsteady clustering make accounts seem to move. Shuffling each account's "
    "reposts between the periods keeps all of that and removes real change; whiskers show where "
    "nearly all shuffles fall. Real switchers also flip in some shuffles, so this errs high. "
    "Random halves of the first period alone give a second estimate, from less evidence.",
    wide=True,
)
def switch_noise(study: Study) -> Answer:
    rows: list[tuple[object, ...]] = []
    rates = {}
    verdicts: dict[str, list[str]] = {}
    with suppress(Unavailable):
        rates["side"] = side_rate(study)
    try:
        rates["community"] = community_rate(study)
    except Unavailable:
        if not rates:
            raise
    for what, rate in rates.items():
        rows.append((what, "observed", rate.observed, np.nan, np.nan, rate.p))
        rows.append((what, "time shuffled", rate.noise, rate.low, rate.high, np.nan))
        if what == "side":
            found, chosen = periods.judged(study)
            judged, switched = found.halves @ chosen
            rows.append((what, "halves of first period", share_of(switched, judged), *[np.nan] * 3))
        beyond = "more than chance" if rate.is_real else "no more than chance"
        verdicts.setdefault("too few to test" if np.isnan(rate.p) else beyond, []).append(what)
    notes = [f"changes of {' and of '.join(whats)} are {said}" for said, whats in verdicts.items()]
    table = pd.DataFrame(rows, columns=["change_of", "comparison", "rate", "low", "high", "p"])
    shown = table.dropna(subset="rate")
    labels = [
        f"<b>Changed {row.change_of}</b>" if row.comparison == "observed" else row.comparison
        for row in shown.itertuples()
    ]
    place = (np.arange(len(shown)) + 0.6 * (shown.change_of != shown.change_of.iloc[0])).tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shown.rate.tolist(),
        "y": place,
        "width": 0.62,
        "marker": {"color": [MEASURE if c == "observed" else NEUTRAL for c in shown.comparison]},
        "error_x": {
            "array": (shown.high - shown.rate).tolist(),
            "arrayminus": (shown.rate - shown.low).tolist(),
            "color": MEASURE,
            "thickness": 1.2,
        },
        **hover([f"{row.comparison}: {percent(row.rate)}" for row in shown.itertuples()]),
    }
    values = {
        "type": "scatter",
        "mode": "text",
        "x": np.fmax(shown.rate, shown.high).tolist(),
        "y": place,
        "text": [f"  {percent(rate)}" for rate in shown.rate],
        "textposition": "middle right",
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    reach = 1.2 * max(np.fmax(shown.rate, shown.high).max(), 0.01)
    layout = {
        "xaxis": axis("Share of the accounts judged", tickformat=".1~%", range=[0, reach]),
        "yaxis": axis(tickvals=place, ticktext=labels, autorange="reversed", showgrid=False),
        "showlegend": False,
    }
    basis = f"sides: {SHUFFLES} shuffles" if "side" in rates else ""
    return Answer(
        table, Chart([bars, values], layout, 300), "; ".join(notes).capitalize() + ".", basis
    )
