"""A data set under chosen settings and a filter: the one door to every result."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from polardash.core.dataset import Dataset
from polardash.core.result_cache import Memory
from polardash.core.scope import Scope, stages_behind
from polardash.core.selection import SHARED_OPTIONS, Selection
from polardash.core.settings import Settings
from polardash.core.stage import STAGES, Stage
from polardash.errors import PolardashError, Unavailable
from polardash.features.camps.network_stages import network_sides
from polardash.features.camps.stages import assortativity
from polardash.features.communities.stages import communities, diversity
from polardash.features.ties.stages import centralities
from polardash.features.words.stages import word_counts
from polardash.parallel import one_thread_each
from polardash.store.results import MissingResult, Results
from polardash.store.workspace import Entry

T = TypeVar("T")
# The longest chains come first, so that the threads finish together.
CORE: tuple[Stage[Any], ...] = (
    word_counts,
    network_sides,
    communities,
    centralities,
    assortativity,
    diversity,
)

Progress = Callable[[Stage[Any]], AbstractContextManager[Any]]


class Pending(Exception):
    """A study that may not compute was asked for a result that is not there yet."""

    def __init__(self, study: "Study", stage: Stage[Any]) -> None:
        super().__init__(stage.name)
        self.study, self.stage, self.key = study, stage, study.key(stage)


class StageFailed(PolardashError):
    """A fault, not a lack in the data. It is not stored, so the next run tries again."""


class Lens:
    """Changes how results are shown, and never what is computed or stored."""

    @property
    def key(self) -> str:
        """Differs between lenses that show anything differently."""
        raise NotImplementedError

    def affects(self, stage: Stage[Any]) -> bool:
        raise NotImplementedError

    def show(self, study: "Study", stage: Stage[Any], result: Any) -> Any:
        raise NotImplementedError

    def check(self, scope: Scope) -> None:
        """Raises if this view may not be shown."""


@dataclass(frozen=True, eq=False)
class Study:
    """With `computes` off, as in a web request, a missing result raises Pending.

    In a pseudonymous study, `data` is a stand-in and `hidden` is what the stages run on.
    """

    data: Dataset
    settings: Settings = field(default_factory=Settings)
    selection: Selection = field(default_factory=Selection)
    results: Results | None = None
    computes: bool = True
    progress: Progress = field(default=lambda stage: nullcontext())
    lenses: tuple[Lens, ...] = ()
    hidden: Dataset | None = None
    smallest_group: int = 1
    memory: Memory = field(default_factory=Memory)

    @classmethod
    def of(cls, entry: Entry) -> "Study":
        return cls(entry.open(), entry.settings, results=Results(entry.results_folder))

    def view(self, selection: Selection) -> "Study":
        """The same data under a selection's filter and options."""
        options: dict[str, Any] = {n: selection.get(n) for n in SHARED_OPTIONS if selection.get(n)}
        settings = replace(self.settings, **options)
        if settings.method == "infomap":
            settings = replace(settings, resolution=1.0)
        return replace(self, settings=settings, selection=selection)

    def without(self, *filters: str) -> "Study":
        """The view without these filters."""
        if not any(map(self.selection.get, filters)):
            return self
        wider = self.selection.change(dict.fromkeys(filters))
        return self.view_memory.get(f"without {filters}", lambda: self.view(wider))

    @property
    def original(self) -> Dataset:
        return self.hidden or self.data

    @cached_property
    def scope(self) -> Scope:
        # Through a copy: in a cycle, the masks would outlive the request until Python collects it.
        scope = Scope(self.original, self.settings, self.selection, replace(self).stored)
        for lens in self.lenses:
            lens.check(scope)
        return scope

    def get(self, stage: Stage[T]) -> T:
        """A result as it is shown."""
        if self.hidden:
            _ = self.scope  # The lenses' checks hold for stored results too.
        result, key = self.stored(stage), self.key(stage)
        for lens in (lens for lens in self.lenses if lens.affects(stage)):
            key += lens.key
            result = self.memory.get(key, partial(lens.show, self, stage, result))
        return result

    def stored(self, stage: Stage[T]) -> T:
        """A result as it is computed."""
        key = self.key(stage)
        result = self.memory.get(key, lambda: self._load_or_compute(stage, key))
        if isinstance(result, Unavailable):
            raise Unavailable(str(result))
        return result

    def optional(self, stage: Stage[T]) -> T | None:
        try:
            return self.get(stage)
        except Unavailable:
            return None

    def run(self, stages: Iterable[Stage[Any]] = CORE) -> None:
        """Compute the stages side by side. Those that the data cannot give are passed over."""
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(self.optional, [stage for stage in stages if not self.has(stage)]))

    def store(self, stage: Stage[Any]) -> None:
        """See that the result is on disk, even if it was lost there since this study made it."""
        key = self.key(stage)
        result = self.memory.get(key, lambda: self._load_or_compute(stage, key))
        if self.results and not self.results.has(key):
            self.results.save(key, result)

    def has(self, stage: Stage[Any]) -> bool:
        key = self.key(stage)
        return key in self.memory or (self.results is not None and self.results.has(key))

    def steps(self, stage: Stage[Any]) -> list[Stage[Any]]:
        """A stage and all that it rests on, in an order in which they can run."""
        before = [step for needed in self._needed(stage) for step in self.steps(needed)]
        return list(dict.fromkeys([*before, stage]))

    def key(self, stage: Stage[Any]) -> str:
        """A hash of the stage's name, version, settings and filter, and of its inputs' keys."""
        if stage.name not in self._keys:
            parts = [stage.version, *(self.key(needed) for needed in self._needed(stage))]
            parts += [self._setting(name) for name in stage.inputs]
            if "scope" in stage.inputs:
                parts += [self.selection.filters().query, self.settings.relation]
            digest = hashlib.sha256(repr(parts).encode()).hexdigest()
            self._keys[stage.name] = f"{stage.name}-{digest[:20]}"
        return self._keys[stage.name]

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {}

    @cached_property
    def view_memory(self) -> Memory:
        return Memory()

    def _needed(self, stage: Stage[Any]) -> Iterator[Stage[Any]]:
        yield from (STAGES[name] for name in stage.inputs if name in STAGES)
        if "scope" in stage.inputs:
            yield from stages_behind(self.selection)

    def _load_or_compute(self, stage: Stage[Any], key: str) -> Any:
        if self.results is None:
            return self._compute(stage)
        with suppress(MissingResult):
            return self.results.load(key)
        if not self.computes:
            raise Pending(self, stage)
        with self.results.lock(key):
            # Another process may have finished it while this one waited.
            with suppress(MissingResult):
                return self.results.load(key)
            result = self._compute(stage)
            self.results.save(key, result)
            return result

    def _compute(self, stage: Stage[Any]) -> Any:
        try:
            arguments = {name: self._argument(stage, name) for name in stage.inputs}
            with self.progress(stage), one_thread_each:
                return stage.run(**arguments)
        except Unavailable as reason:
            return reason.with_traceback(None)
        except (PolardashError, Pending):
            raise
        except Exception as error:
            raise StageFailed(
                f"{stage.activity} failed: {str(error) or type(error).__name__}"
            ) from error

    def _argument(self, stage: Stage[Any], name: str) -> Any:
        if name in STAGES:
            return self._input(STAGES[name], name in stage.optional)
        if name in ("data", "scope"):
            return self.original if name == "data" else self.scope
        return self._setting(name)

    def _input(self, stage: Stage[Any], optional: bool) -> Any:
        with suppress(*[Unavailable] * optional):
            return self.stored(stage)
        return None

    def _setting(self, name: str) -> Any:
        if name.startswith("option_"):
            return self.selection.get(name.removeprefix("option_"))
        return getattr(self.settings, name, None)
