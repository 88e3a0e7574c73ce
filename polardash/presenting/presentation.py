"""A data set as others will see it: with the user's names and story, perhaps pseudonymous."""

from dataclasses import dataclass, replace

from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.verdict.current import FIND
from polardash.presenting.mask import Mask
from polardash.presenting.naming import NAMEABLE, Names, recognise
from polardash.presenting.own_text import OwnText
from polardash.store.secret import pseudonym_key
from polardash.store.story import Slide, Story, read_story
from polardash.store.work import read_work
from polardash.store.workspace import Entry

_ACCOUNT_OPTIONS = ("account", "around", "member")


@dataclass(frozen=True)
class Presentation:
    entry: Entry
    study: Study
    story: Story
    mask: Mask | None

    @classmethod
    def of(cls, entry: Entry, study: Study, mask: Mask | None = None) -> "Presentation":
        story = read_story(entry.folder)
        study = replace(study, work=read_work(entry.folder))
        if mask:
            study = mask.over(study)
            renamed = [replace(group, name=_sent(mask, group.name)) for group in story.names]
            story = Story(
                _sent(mask, story.title),
                [group for group in renamed if group.name],
                [replace(slide, note=_sent(mask, slide.note)) for slide in story.slides],
            )
        named = replace(study, names=Names(tuple(story.names)))
        return cls(entry, named, story, mask)

    @property
    def title(self) -> str:
        return self.story.title or self.source

    @property
    def source(self) -> str:
        """The data set, as a caption names it."""
        return self.text(self.entry.facts.title or self.entry.name) or "Pseudonymous data"

    @property
    def file_name(self) -> str:
        return "pseudonymous" if self.mask else self.entry.name

    def text(self, written: str) -> str:
        """Empty while it is withheld."""
        return _sent(self.mask, written) if self.mask else written

    def own_texts(self) -> list[tuple[str, OwnText]]:
        """Under pseudonyms, each piece of the user's text so far, and where it stands."""
        if self.mask is None:
            return []
        entry, story = self.entry, read_story(self.entry.folder)
        places = [
            ("The data set's name", entry.name),
            ("The data set's title", entry.facts.title),
            ("The story's title", story.title),
            *((f"The name of a {NAMEABLE[g.kind][0].noun}", g.name) for g in story.names),
            *((f"The note on slide {n}", slide.note) for n, slide in enumerate(story.slides, 1)),
            *(("A name that you gave", written) for written in list(self.mask.in_results)),
        ]
        first = {written: place for place, written in reversed(places) if written}
        return [(first[text], self.mask.own_text(text)) for text in reversed(first)]

    def slide_view(self, slide: Slide) -> Study:
        """The view that was pinned, with its sides, communities and so on where they are now."""
        selection = Selection.parse(slide.query).change({"dataset": self.entry.name})
        whole = self.study.view(selection.unfiltered())
        codes = recognise(whole, slide.groups)
        for kind in {group.kind for group in slide.groups}:
            signal = NAMEABLE[kind][0]
            now = [n for n, group in zip(codes, slide.groups, strict=True) if group.kind == kind]
            if 0 in now:
                raise Unavailable(
                    f"The {signal.noun} that was pinned here no longer exists. Pin it again."
                )
            none = [key for key in selection.values(kind) if key == "0"]
            selection = selection.change({kind: [signal.key(whole, n) for n in now] + none})
        if self.mask:
            named = {
                name: list(map(self.mask.account, selection.values(name)))
                for name in _ACCOUNT_OPTIONS
            }
            # The verdict's choice stays. The leaderboard's search has the same name, and goes.
            chosen = [value for value in selection.values(FIND.name) if value in FIND.options]
            selection = selection.change({**named, FIND.name: chosen})
        return self.study.view(selection)


def _sent(mask: Mask, written: str) -> str:
    own = mask.own_text(written)
    return "" if own.is_withheld else own.sent


def mask_for(entry: Entry, study: Study, public: tuple[str, ...]) -> Mask:
    return Mask(study, pseudonym_key(entry.folder.parents[1]), public)
