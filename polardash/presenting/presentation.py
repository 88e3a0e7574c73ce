"""A data set as others will see it: with the user's names and story, perhaps pseudonymous."""

from dataclasses import dataclass, replace

from polardash.core.privacy import HIDDEN
from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.presenting.mask import Mask
from polardash.presenting.naming import NAMEABLE, Names, recognise
from polardash.store.secret import pseudonym_key
from polardash.store.story import Slide, Story, read_story
from polardash.store.work import read_work
from polardash.store.workspace import Entry

_ACCOUNT_OPTIONS = ("account", "around")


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
            renamed = [replace(group, name=mask.text(group.name)) for group in story.names]
            story = Story(
                mask.text(story.title),
                [group for group in renamed if group.name != HIDDEN],
                [replace(slide, note=mask.text(slide.note)) for slide in story.slides],
            )
        named = replace(study, names=Names(tuple(story.names)))
        return cls(entry, named, story, mask)

    @property
    def title(self) -> str:
        return self.story.title or self.source

    @property
    def source(self) -> str:
        """The data set, as a caption names it."""
        source = self.text(self.entry.facts.title or self.entry.name)
        return "Pseudonymous data" if source == HIDDEN else source

    def text(self, written: str) -> str:
        return self.mask.text(written) if self.mask else written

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
            selection = selection.change({**named, "find": None})
        return self.study.view(selection)


def mask_for(entry: Entry, study: Study, public: tuple[str, ...]) -> Mask:
    return Mask(study, pseudonym_key(entry.folder.parents[1]), public)
