"""A data set under chosen settings and a filter: the one door to every result."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Protocol, TypeVar

from polardash.core.dataset import Dataset
from polardash.core.filter import FILTERS, Filter
from polardash.core.leaving_out import key_of_left_out, what_remains
from polardash.core.privacy import SMALLEST_GROUP, Veil
from polardash.core.relation import usual_relation
from polardash.core.remainder import Remainder, whole_of
from polardash.core.result_cache import Memory
from polardash.core.scope import Scope
from polardash.core.selection import LEAVE_OUT, Selection
from polardash.core.settings import AUTO, SHARED_SETTINGS, Settings
from polardash.core.stage import OPTION, STAGES, WORK, Stage
from polardash.core.work import Work
from polardash.errors import MissingResult, PolardashError, Unavailable
from polardash.parallel import one_thread_each

T = TypeVar("T")
Progress = Callable[[Stage[Any]], AbstractContextManager[Any]]


class Pending(Exception):
    """A study that may not compute was asked for a result that is not there yet."""

    def __init__(self, study: "Study", stage: Stage[Any]) -> None:
        super().__init__(stage.name)
        self.study, self.stage, self.key = study, stage, study.key(stage)


class StageFailed(PolardashError):
    """A fault, not a lack in the data. It is not stored, so the next run tries again."""


class ResultStore(Protocol):
    def has(self, key: str) -> bool: ...
    def lock(self, key: str) -> AbstractContextManager[Any]: ...
    def save(self, key: str, result: object) -> None: ...
    def load(self, key: str) -> Any:
        """Raises MissingResult."""


class Lens(Protocol):
    """Changes how results are shown, and never what is computed or stored."""

    @property
    def key(self) -> str:
        """Differs between lenses that show anything differently."""

    def affects(self, stage: Stage[Any]) -> bool: ...
    def show(self, study: "Study", stage: Stage[Any], result: Any) -> Any: ...


class Masking(Lens, Protocol):
    """The lens of pseudonyms. `real` is the data set that the stages run on."""

    real: Dataset

    def veil(self, study: "Study") -> Veil: ...
    def check_options(self, study: "Study") -> None: ...
    def check(self, study: "Study", scope: Scope) -> None:
        """Raises Unavailable if this view could single someone out."""


@dataclass(frozen=True, eq=False)
class Study:
    """With `computes` off, as in a web request, a missing result raises Pending.

    Under a `mask`, `data` is a stand-in without names or texts. Panels use `data` and `get`.
    `original`, `stored` and `work` pass the mask by, and are for the engine.

    Where the selection leaves accounts out, both data sets are what remains without them.
    """

    data: Dataset
    settings: Settings = field(default_factory=Settings)
    selection: Selection = field(default_factory=Selection)
    results: ResultStore | None = None
    work: Work = field(default_factory=Work)
    computes: bool = True
    progress: Progress = field(default=lambda stage: nullcontext())
    mask: Masking | None = None
    names: Lens | None = None
    memory: Memory = field(default_factory=Memory)

    def __post_init__(self) -> None:
        if self.settings.relation == AUTO:
            chosen = replace(self.settings, relation=usual_relation(whole_of(self.data)))
            object.__setattr__(self, "settings", chosen)
        object.__setattr__(self, "data", what_remains(self, whole_of(self.data)))

    def view(self, selection: Selection) -> "Study":
        """The same data under a selection's filter and options."""
        options: dict[str, Any] = {n: selection.get(n) for n in SHARED_SETTINGS if selection.get(n)}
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
        return what_remains(self, whole_of(self.mask.real)) if self.mask else self.data

    @property
    def whole(self) -> "Study":
        """The view with no account left out."""
        return self.without(LEAVE_OUT)

    @property
    def smallest_group(self) -> int:
        """Fewer accounts than this are not shown as a group."""
        return SMALLEST_GROUP if self.mask else 1

    @cached_property
    def view_key(self) -> str:
        """Differs between views of one data set that show anything differently."""
        lenses = [lens.key for lens in self._lenses]
        return repr([self.settings, self.selection.query, lenses, self.work.digests])

    @cached_property
    def left_out_key(self) -> list[object]:
        return key_of_left_out(self)

    @cached_property
    def scope(self) -> Scope:
        # Through a copy: in a cycle, the masks would outlive the request until Python collects it.
        scope = Scope(replace(self))
        if self.mask:
            self.mask.check(self, scope)
        return scope

    def get(self, stage: Stage[T]) -> T:
        """A result as it is shown."""
        if self.mask:
            self.mask.check_options(self)
            if isinstance(self.data, Remainder):
                _ = self.data.left_out  # Refuses too few.
        try:
            result, key = self.stored(stage), self.key(stage)
        except PolardashError as reason:
            if self.mask is None:
                raise
            raise type(reason)(self.mask.veil(self).message(str(reason))) from None
        if self.mask and any("scope" in step.inputs for step in self.steps(stage)):
            _ = self.scope  # The mask's checks hold for a stored result too.
        for lens in self._lenses:
            if lens.affects(stage):
                key += lens.key
                result = self.memory.get(key, partial(lens.show, self, stage, result))
        return result

    def stored(self, stage: Stage[T]) -> T:
        """A result as it is computed."""
        result = self._outcome(stage)
        if isinstance(result, Unavailable):
            raise Unavailable(str(result))
        return result

    def optional(self, stage: Stage[T]) -> T | None:
        try:
            return self.get(stage)
        except Unavailable:
            return None

    def run(self, stages: Iterable[Stage[Any]]) -> None:
        """Compute the stages side by side. Those that the data cannot give are passed over."""
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(self._outcome, [stage for stage in stages if not self.has(stage)]))

    def store(self, stage: Stage[Any]) -> None:
        """See that the result is on disk, even if it was lost there since this study made it."""
        result, key = self._outcome(stage), self.key(stage)
        if self.results and not self.results.has(key):
            self.results.save(key, result)

    def has(self, stage: Stage[Any]) -> bool:
        key = self.key(stage)
        return key in self.memory or (self.results is not None and self.results.has(key))

    def steps(self, stage: Stage[Any]) -> list[Stage[Any]]:
        """A stage and all that it rests on, in an order in which they can run."""
        found: dict[str, Stage[Any]] = {}

        def visit(step: Stage[Any]) -> None:
            if step.name not in found:
                for needed in self._needed(step):
                    visit(needed)
                found[step.name] = step

        visit(stage)
        return list(found.values())

    def key(self, stage: Stage[Any]) -> str:
        """A hash of the stage's code and of all its inputs."""
        if stage.name not in self._keys:
            parts = [
                stage.code,
                self.left_out_key,
                *(self._input_key(name) for name in stage.inputs),
            ]
            digest = hashlib.sha256(repr(parts).encode()).hexdigest()
            self._keys[stage.name] = f"{stage.name}-{digest[:20]}"
        return self._keys[stage.name]

    def argument(self, stage: Stage[Any], name: str) -> Any:
        """What a stage is given for one of its parameters."""
        if name in STAGES:
            outcome = self._outcome(STAGES[name])
            if not isinstance(outcome, Unavailable):
                return outcome
            if name in stage.optional:
                return None
            raise Unavailable(str(outcome))
        if name in ("data", "scope"):
            return self.original if name == "data" else self.scope
        if name.startswith(OPTION):
            return self.selection.get(name.removeprefix(OPTION))
        if name.startswith(WORK):
            return self.work.get(name.removeprefix(WORK))
        return getattr(self.settings, name)

    @cached_property
    def view_memory(self) -> Memory:
        return Memory()

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {}

    @property
    def _lenses(self) -> list[Lens]:
        return [lens for lens in (self.mask, self.names) if lens]

    @property
    def _filters(self) -> list[Filter]:
        return [FILTERS[name] for name in self.selection.names if name in FILTERS]

    def _needed(self, stage: Stage[Any]) -> Iterator[Stage[Any]]:
        yield from (STAGES[name] for name in stage.inputs if name in STAGES)
        if "scope" in stage.inputs:
            yield from (one.stage for one in self._filters if one.stage)

    def _input_key(self, name: str) -> object:
        if name in STAGES:
            return self.key(STAGES[name])
        if name == "scope":
            made = [(one.code, one.stage and self.key(one.stage)) for one in self._filters]
            return self.selection.filters().query, self.settings.relation, made
        if name.startswith(OPTION):
            return self.selection.get(name.removeprefix(OPTION))
        if name.startswith(WORK):
            return self.work.digests.get(name.removeprefix(WORK))
        return None if name == "data" else getattr(self.settings, name)

    def _outcome(self, stage: Stage[Any]) -> Any:
        """The result, or the Unavailable that says why there is none."""
        key = self.key(stage)
        return self.memory.get(key, lambda: self._load_or_compute(stage, key))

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
        # What is stored must not depend on how this view shows it.
        plain = replace(self, data=self.original, mask=None, names=None) if self._lenses else self
        try:
            arguments = {name: plain.argument(stage, name) for name in stage.inputs}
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
