"""The filter bar, drawn from the URL and the signals. Its controls only ever write the URL."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from polardash.catalog import SIGNALS
from polardash.charts.wording import sentence
from polardash.core.captions import describe_left_out
from polardash.core.columns import column_signals, find_filter
from polardash.core.dates import Dates
from polardash.core.filter import Filter
from polardash.core.selection import DATES, LEAVE_OUT, Selection
from polardash.core.settings import CONTROLS, Control
from polardash.core.signal import Category, Measure, Option
from polardash.core.study import Pending, Study
from polardash.errors import InputError, PolardashError, Unavailable
from polardash.web.markup import render

# A column with more values is typed into, not picked from.
_MOST_OPTIONS = 70


@dataclass
class Menu:
    """`form` is segments, list, range or text. `settings` change how the values are found."""

    filter: Filter
    form: str
    options: list[Option] = field(default_factory=list)
    settings: dict[str, Control] = field(default_factory=dict)


def filter_bar(study: Study, analysed: bool = True) -> str:
    """Until the data set is `analysed`, the bar offers those filters whose results are ready."""
    menus = []
    for one in (*SIGNALS.values(), *column_signals(study.data)):
        try:
            menus += _menus(study, one)
        except (Pending, PolardashError):
            if analysed:
                raise
    selection, method = study.selection, _controls(study, "method")
    return render(
        "filterbar",
        selection=selection,
        settings=vars(study.settings),
        prominent=[menu for menu in menus if menu.filter.prominent],
        further={
            "Accounts": [
                m for m in menus if not m.filter.prominent and m.filter.level == "account"
            ],
            "Posts": [m for m in menus if not m.filter.prominent and m.filter.level != "account"],
        },
        dates=_date_fields(study),
        method=method,
        method_resets={name: _resting_on(study, name) for name in method},
        chips=_chips(study),
        clear=selection.unfiltered().change({LEAVE_OUT: None}).link(),
    )


def _menus(study: Study, one: Filter) -> list[Menu]:
    """The filter's menu, if it has anything to offer."""
    if not one.offered(study):
        return []
    if not isinstance(one, Category):
        return [Menu(one, "range" if isinstance(one, Measure) else "text")]
    menu = Menu(one, "segments" if one.segments else "list", settings=_controls(study, one.name))
    with suppress(Unavailable, InputError):
        if one.stage is None and len(one.sizes(study)) > _MOST_OPTIONS + 1:
            return [Menu(one, "text")]
        menu.options = one.options(study, _MOST_OPTIONS)
    if one.stage is None:
        menu.options.sort(key=lambda option: option.label)
    return [menu] if menu.options or menu.settings else []


def _controls(study: Study, menu: str) -> dict[str, Control]:
    return {n: c for n, c in CONTROLS.items() if c.menu == menu and c.applies(study.settings)}


def _resting_on(study: Study, setting: str) -> list[str]:
    """The signals whose values mean something else once this setting changes."""
    return [
        name
        for name, one in SIGNALS.items()
        if isinstance(one, Category)
        and one.naming
        and any(setting in step.inputs for step in study.steps(one.naming.stage))
    ]


def _date_fields(study: Study) -> list[dict[str, str]]:
    """For each end: its name, the day and time that are chosen, and the data's own day."""
    ends = []
    for name, moment in zip(DATES, study.data.time_span or (), strict=False):
        usual = study.data.local(moment).date().isoformat()
        day, clock = usual, ""
        with suppress(InputError):
            dates = Dates.of(study.selection, study.data)
            if chosen := dates.first if name == "from" else dates.last:
                day = chosen.isoformat()[:10]
                clock = f"{chosen:%H:%M}" if isinstance(chosen, datetime) else ""
        ends.append({"name": name, "day": day, "clock": clock, "usual": usual})
    return ends


def _chips(study: Study) -> list[tuple[str, str]]:
    """Each active filter in words, with the link that removes it."""
    chips, selection = [], study.selection
    for name, value in selection.filters().pairs:
        label = f"{name}={value}"
        with suppress(Pending, PolardashError):
            if name in DATES:
                label = Dates.of(Selection(((name, value),)), study.data).describe()
            else:
                label = find_filter(study.data, name).describe(study, [value])
        others = [other for other in selection.values(name) if other != value]
        chips.append((label, selection.change({name: others}).link()))
    if selection.get(LEAVE_OUT):
        label = "computed without some accounts"
        with suppress(Pending, PolardashError):
            label = describe_left_out(study)
        chips.insert(0, (sentence(label), selection.change({LEAVE_OUT: None}).link()))
    return chips
