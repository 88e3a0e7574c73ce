"""What a panel is, and a page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from polardash.charts.drawings import Drawing
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import InputError

HOW_POLARIZED, BETWEEN_WHOM, ABOUT_WHAT = "How polarized?", "Between whom?", "About what?"
HOW_CHANGING, FROM_WHAT_DATA = "How is it changing?", "From what data?"
QUESTIONS = (HOW_POLARIZED, BETWEEN_WHOM, ABOUT_WHAT, HOW_CHANGING, FROM_WHAT_DATA)


@dataclass(frozen=True)
class Choice:
    """An option of the view, kept in the URL under `name`. The first one is the default.

    Where a new filter can take the chosen option away, `strict` is off and the default stands in.
    """

    name: str
    label: str
    options: Mapping[str, str]
    strict: bool = True

    def of(self, study: Study) -> str:
        value = study.selection.get(self.name)
        if not value or not (self.strict or value in self.options):
            return next(iter(self.options))
        if value not in self.options:
            raise InputError(f"“{self.name}” must be one of {', '.join(self.options)}.")
        return value


@dataclass(frozen=True)
class Search:
    """A text box whose content is kept in the URL under `name`."""

    name: str
    label: str


@dataclass(frozen=True)
class DateRanges:
    """Pickers that are applied together. A range has a label, and two values by their URL names.

    `kind` is `date` or `datetime-local`.
    """

    name: str
    ranges: Mapping[str, Mapping[str, str]]
    kind: str = "date"


@dataclass(frozen=True)
class Action:
    """A button that changes the user's work `name`, through its feature's `edits`.

    The form sends `fields`, and what the user puts in `inputs`. With the `store` "story",
    it changes the story instead, as the name of a topic does.
    """

    name: str
    label: str
    fields: Mapping[str, str]
    inputs: tuple[Choice | Search, ...] = ()
    store: str = "work"


@dataclass(frozen=True)
class Answer:
    """`finding` is one plain sentence from the data, and `basis` says what was counted.

    Where the drawing shows only some rows, `all_rows` gives the whole table for download.
    A finding that there is nothing to find is not `notable`, and a drafted story passes it over.
    """

    table: pd.DataFrame
    drawing: Drawing
    finding: str
    basis: str
    controls: tuple[Choice | Search | DateRanges, ...] = ()
    all_rows: Callable[[], pd.DataFrame] | None = None
    actions: tuple[Action, ...] = ()
    notable: bool = True

    def whole_table(self) -> pd.DataFrame:
        return self.all_rows() if self.all_rows else self.table


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    reading: str
    answer: Callable[[Study], Answer]
    wide: bool
    obeys_filter: bool
    keeps_everyone: bool = False


def panel(
    title: str,
    reading: str,
    wide: bool = False,
    obeys_filter: bool = True,
    keeps_everyone: bool = False,
) -> Callable[[Callable[[Study], Answer]], Panel]:
    """`reading` tells how to read the drawing. A panel that lacks an input raises Unavailable.

    One that `keeps_everyone` answers from `study.whole`, even where the view leaves accounts out.
    """

    def define(answer: Callable[[Study], Answer]) -> Panel:
        def whole(study: Study) -> Answer:
            return answer(study.view(study.selection.unfiltered()))

        def filtered(study: Study) -> Answer:
            # Or each panel would name another lack, of text or of ties, for the same cause.
            if not study.scope.is_everything:
                selected_accounts(study)
            return answer(study)

        asked = filtered if obeys_filter else whole
        return Panel(answer.__name__, title, reading, asked, wide, obeys_filter, keeps_everyone)

    return define


@dataclass(frozen=True)
class Page:
    """A page leads with its first panel's finding. `question` groups it in the navigation.

    The panels in `more` are one click away, and computed when `open=NAME` asks for them. The pages
    of one question go by `order`.
    """

    name: str
    question: str
    panels: tuple[Panel, ...]
    more: tuple[Panel, ...] = ()
    listed: bool = True
    order: int = 5

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def every_panel(self) -> tuple[Panel, ...]:
        return self.panels + self.more
