"""polardash for notebooks: the dashboard's tables as DataFrames, and its figures for Plotly."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
import plotly.graph_objects as go

from polardash import catalog
from polardash.catalog import PANELS, check_options, check_settings, find_panel
from polardash.core.captions import titled_figure
from polardash.core.selection import ATTRIBUTE_PREFIX, POST_PREFIX, Value
from polardash.core.settings import Settings, asking_for_model
from polardash.core.study import Study
from polardash.errors import InputError, PolardashError
from polardash.features.exports.whole_network import networkx_graph
from polardash.presenting.presentation import Presentation
from polardash.readers import read_dataset
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace

__all__ = ["Conversation", "PolardashError", "load"]
_BY_KEYWORD = {one.keyword or name: name for name, one in catalog.SIGNALS.items()}
_LISTS = ("topic_keywords", "leaders")


@dataclass(frozen=True, repr=False)
class Conversation:
    """A data set under a filter. Results are computed when first asked for, and then kept."""

    _study: Study

    def __repr__(self) -> str:
        counts, query = self.receipt, self._study.selection.query
        shown = f"{counts['posts']:,} posts by {counts['authors']:,} accounts"
        return f"<Conversation: {shown}{', ' + query if query else ''}>"

    @property
    def receipt(self) -> dict[str, Any]:
        """What was read, and what was skipped and why."""
        return self._study.data.facts.receipt

    @property
    def panels(self) -> dict[str, str]:
        """The names that `table`, `figure` and `finding` take, with their titles."""
        return {name: panel.title for name, panel in PANELS.items()}

    def filter(
        self,
        community: Value = None,
        side: str | None = None,
        keyword: str | list[str] | None = None,
        start: str | date | None = None,
        end: str | date | None = None,
        topic: Value = None,
        group: Value = None,
        **others: Value,
    ) -> "Conversation":
        """The dashboard's filter. Further arguments name a column of your accounts or posts, or
        any other signal: `party="D"`, `stance="support"`, `camp=2`."""
        given = {"community": community, "side": side, "keyword": keyword, "topic": topic}
        given |= {"group": group}
        changes = {_BY_KEYWORD[name]: value for name, value in given.items()}
        changes |= {"from": _as_day(start), "to": _as_day(end)}
        changes |= {self._filter_name(name): value for name, value in others.items()}
        changes = {name: value for name, value in changes.items() if value is not None}
        for name in changes:
            # A second one would replace the first, where it reads as narrowing it.
            if self._study.selection.get(name):
                raise InputError(
                    f"This is filtered by {name}={self._study.selection.get(name)} already. Filter "
                    "the wider conversation, or replace that with using()."
                )
        return self.using(**changes)

    def _filter_name(self, keyword: str) -> str:
        data = self._study.data
        if keyword.startswith((ATTRIBUTE_PREFIX, POST_PREFIX)):
            return keyword
        if keyword not in data.attributes:
            if keyword in _BY_KEYWORD:
                return _BY_KEYWORD[keyword]
            if keyword in data.post_columns:
                return POST_PREFIX + keyword
        return ATTRIBUTE_PREFIX + keyword

    def using(self, **options: Value) -> "Conversation":
        """Any option of the dashboard's URL, such as `method="leiden"` or `terms="hashtags"`."""
        options = asking_for_model(options)
        # A URL holds each of these as one piece of text. An empty one has to overrule the last.
        written: dict[str, Any] = {n: options[n] for n in _LISTS if options.get(n) is not None}
        settings = Settings(**written)
        spelled = {
            "topic_keywords": settings.topic_keywords or "none",
            "leaders": ",".join(settings.leaders) or ",",
        }
        options |= {name: spelled[name] for name in written}
        selection = self._study.selection.change(options)
        check_options(selection)
        return Conversation(self._study.view(selection))

    def summary(self) -> dict[str, Any]:
        return catalog.RECORDS["summary"](self._study)

    def table(self, name: str, **options: Value) -> pd.DataFrame:
        """`accounts`, `posts`, `edges`, `topics`, `ideology`, or the table behind a panel."""
        return catalog.table(self.using(**options)._study, name)

    def finding(self, name: str, **options: Value) -> str:
        """A panel's finding, in one sentence."""
        return find_panel(name).answer(self.using(**options)._study).finding

    def figure(self, name: str, **options: Value) -> go.Figure:
        panel, study = find_panel(name), self.using(**options)._study
        figure = go.Figure(titled_figure(study, panel, panel.answer(study)))
        return figure.update_layout(template="none")

    def graph(self) -> nx.Graph:
        """The whole network, with each account's side, score, community and ranks on its node."""
        return networkx_graph(self._study)


def load(
    *sources: Any,
    accounts: Any = None,
    follows: Any = None,
    domains: Any = None,
    undirected: bool = False,
    timezone: str | None = None,
    columns: dict[str, str] | None = None,
    dates: str | None = None,
    **settings: Any,
) -> Conversation:
    """Open files, folders, DataFrames or a networkx graph, or a workspace's data set by its name.

    `accounts`, `follows` and `domains` are paths or DataFrames, and `domains` may be a list.
    `columns` and `dates` are as for `polardash import`. The others are the settings of
    `polardash analyze`. Only a workspace's data set keeps its results on disk.
    """
    given = [
        s for source in sources for s in (source if isinstance(source, list | tuple) else [source])
    ]
    if unknown := set(settings) - set(vars(Settings())):
        raise InputError(
            f"There is no setting “{unknown.pop()}”. There are: {', '.join(vars(Settings()))}."
        )
    if (
        len(given) == 1
        and isinstance(given[0], str)
        and not Path(given[0]).exists()
        and given[0] in Workspace().names()
    ):
        entry = Workspace().entry(given[0])
        study = Presentation.of(entry, open_study(entry)).study
        study = replace(study, settings=replace(study.settings, **settings))
    else:
        for place, source in enumerate(given):
            if isinstance(source, nx.Graph):
                given[place], nodes = _graph_tables(source)
                accounts = nodes if accounts is None else accounts
                undirected = undirected or not source.is_directed()
            elif not isinstance(source, str | Path | pd.DataFrame):
                raise InputError(
                    "load() takes paths, DataFrames or a networkx graph, not "
                    f"{type(source).__name__}."
                )
        data = read_dataset(
            given, accounts, follows, domains, undirected, timezone, columns, dates=dates
        )
        study = Study(data, Settings(**settings))
    check_settings(study.data, study.settings)
    return Conversation(study)


def _as_day(moment: str | date | None) -> str | date | None:
    """pandas writes a day as its midnight."""
    return moment.date() if isinstance(moment, datetime) and moment.time() == time() else moment


def _graph_tables(graph: nx.Graph) -> tuple[pd.DataFrame, pd.DataFrame]:
    edges = [
        (str(a), str(b), tie.get("weight"), tie.get("time")) for a, b, tie in graph.edges(data=True)
    ]
    nodes = [{**attributes, "account": str(node)} for node, attributes in graph.nodes(data=True)]
    return pd.DataFrame(edges, columns=["source", "target", "weight", "time"]), pd.DataFrame(nodes)
