"""The story's slides, answered."""

from dataclasses import dataclass

from polardash.catalog import PAGES, find_panel
from polardash.core.captions import describe, subtitle
from polardash.core.panel import Answer, Panel
from polardash.errors import InputError, Unavailable, for_the_browser
from polardash.presenting.presentation import Presentation
from polardash.store.story import Slide

# From how polarized, through between whom and about what, to how it changes.
_DRAFT = (
    "polarization",
    "debate_words",
    "text_placement",
    "whole_map",
    "coordination_effect",
    "community_diversity",
    "side_leaders",
    "contested_threads",
    "hostility_gap",
    "echo_chamber",
    "word_clouds",
    "topic_list",
    "divisive_subjects",
    "subject_voices",
    "attention",
    "switching",
)
# These wait for the reader to choose something, or say nothing that another does not.
_NOT_FINDINGS = {
    "axes_of_difference",
    "your_labels",
    "word_posts",
    "side_map",
    "network_nodes",
    "inputs",
}


@dataclass(frozen=True)
class Finding:
    """A slide's answer, or the reason why it has none."""

    slide: Slide
    panel: Panel
    answer: Answer | None
    subtitle: str
    scope: str = ""

    @property
    def headline(self) -> str:
        return (self.answer and self.answer.finding) or self.panel.title


def draft() -> list[Slide]:
    return [Slide(name, id=f"draft-{name}") for name in _DRAFT]


def is_worth_a_slide(answer: Answer) -> bool:
    return answer.notable and not answer.table.empty


def every_slide() -> list[Slide]:
    names = (panel.name for page in PAGES.values() if page.listed for panel in page.every_panel)
    return [Slide(name, id=name) for name in dict.fromkeys(names) if name not in _NOT_FINDINGS]


def answer_slide(shown: Presentation, slide: Slide) -> Finding:
    panel = find_panel(slide.panel)
    try:
        study = shown.slide_view(slide)
        answer = panel.answer(study)
        return Finding(
            slide,
            panel,
            answer,
            subtitle(study, panel, answer),
            describe(study) * panel.obeys_filter,
        )
    except (Unavailable, InputError) as reason:
        return Finding(slide, panel, None, for_the_browser(reason))


def story_findings(shown: Presentation, everything: bool = False) -> list[Finding]:
    """The user's slides, or else the draft's, that this data can answer."""
    if not (everything or shown.story.slides):
        found = (answer_slide(shown, slide) for slide in draft())
        return [finding for finding in found if finding.answer and is_worth_a_slide(finding.answer)]
    slides = every_slide() if everything else shown.story.slides
    found = (answer_slide(shown, slide) for slide in slides)
    return [finding for finding in found if finding.answer and not finding.answer.table.empty]


def left_out(shown: Presentation) -> list[str]:
    """For each of the user's slides that has nothing to show, the reason."""
    found = (answer_slide(shown, slide) for slide in shown.story.slides)
    return [
        f"Slide {number}, “{one.panel.title}”, is left out. {one.subtitle}"
        for number, one in enumerate(found, 1)
        if not one.answer or one.answer.table.empty
    ]
