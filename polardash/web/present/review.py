"""What a pseudonymous export will hold, shown before it is made. Decisions are in the URL."""

from dataclasses import dataclass, replace

from dash import html

from polardash.charts.wording import counted
from polardash.core.columns import column_signals
from polardash.core.panel import Page
from polardash.core.signal import Category, Option
from polardash.core.study import Pending, Study
from polardash.errors import InputError
from polardash.presenting.presentation import Presentation, mask_for
from polardash.presenting.public import AS_WRITTEN, REDACTED, split_entries
from polardash.report.findings import every_slide
from polardash.web.library import View
from polardash.web.markup import Markup, render
from polardash.web.present.story import FOR_AN_AUDIENCE, answered, drafted
from polardash.web.sections import Body, Outcome, heading, section

PAGE = Page("review", FOR_AN_AUDIENCE, (), listed=False)
_FILES = {"html": "report", "pptx": "slides", "gexf": "network", "graphml": "network"}
_MOST_VALUES = 12


@dataclass(frozen=True)
class _Entries:
    """The URL's list of what is public, and the links that change it."""

    view: View
    entries: tuple[str, ...]

    def link(self, add: str = "", *remove: str) -> str:
        kept = [entry for entry in self.entries if entry not in remove]
        return self.view.study.selection.link(public=[*kept, add])


def review_page(view: View) -> Body:
    if not view.library.editable:
        raise InputError("This dashboard exports what it shows, so there is nothing to review.")
    selection = view.study.selection
    entries = _Entries(view, split_entries(*selection.values("public")))
    try:
        masked = view.ask(lambda study: _masked(view, study, entries.entries))
    except Pending as pending:
        return Body([heading(view, PAGE, "Getting ready…")], [], False, [pending])
    ending = selection.get("as") if selection.get("as") in _FILES else "html"
    slides = _slides(masked, selection.get("scope") == "all") if _FILES[ending] != "network" else []
    own_texts = masked.shown.own_texts()
    withheld = sum(own.is_withheld for _, own in own_texts)
    lead = "Nothing of yours is withheld. Read what goes out, then download it."
    if withheld:
        lead = f"Withheld until you decide: {counted(withheld, 'piece')} of your own text."
    assert masked.shown.mask is not None
    tools = render(
        "review",
        own_texts=own_texts,
        entries=entries,
        decisions={
            "": "Withhold",
            REDACTED: "Hide the marked words",
            AS_WRITTEN: "Send as written",
        },
        public=masked.shown.mask.public,
        attributes=_attributes(view.study),
        download=f"share/{ending}?{selection.change({'as': None}).query}",
        file=_FILES[ending],
        has_slides=bool(slides),
        back=selection.shared().link("story"),
    )
    content: list[object] = [heading(view, PAGE, lead), Markup(html=tools)]
    content += [_card(number, *slide) for number, slide in enumerate(slides, 1)]
    return Body(content, [outcome for _, outcome in slides], filtered=False)


def _masked(view: View, study: Study, public: tuple[str, ...]) -> View:
    plain = replace(study.view(study.selection.shared()), names=None)
    # Kept, since it notes which of the user's texts the results that it has shown hold.
    mask = study.memory.get(
        f"mask for {sorted(public)}", lambda: mask_for(view.entry, plain, public)
    )
    shown = Presentation.of(view.entry, plain, mask)
    return replace(view, shown=shown, study=shown.study)


def _slides(view: View, everything: bool) -> list[tuple[str, Outcome]]:
    """Each with its note."""
    if everything:
        found = [("", answered(view, slide)) for slide in every_slide()]
        return [(note, outcome) for note, outcome in found if not outcome.problem]
    own = [(slide, answered(view, slide)) for slide in view.shown.story.slides]
    return [(slide.note, outcome) for slide, outcome in own or drafted(view)]


def _card(number: int, note: str, outcome: Outcome) -> html.Div:
    aside = render("review_slide", number=number, note=note, is_left_out=bool(outcome.problem))
    return html.Div(
        [section(outcome, still=f"slide{number}", footer=False), Markup(html=aside)],
        className="story-slide",
    )


def _attributes(study: Study) -> list[tuple[Category, list[Option]]]:
    """Those that part the accounts into a few kinds."""
    return [
        (signal, signal.options(study))
        for signal in column_signals(study.data)
        if isinstance(signal, Category)
        and signal.level == "account"
        and len(signal.sizes(study)) <= _MOST_VALUES + 1
    ]
