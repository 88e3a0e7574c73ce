"""When did a group's members act, and why is that no coincidence?"""

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, hover, plain
from polardash.charts.wording import sentence
from polardash.core.dataset import NO_TIME
from polardash.core.panel import Action, Answer, Search, panel
from polardash.core.study import Study
from polardash.features.coordination import evidence, marks, wording
from polardash.features.coordination.chosen_groups import Chosen, chosen_group, group_link
from polardash.features.coordination.stages import coordination, group_standing

_MOST_MEMBERS, _MOST_POINTS = 25, 1500
_SYMBOLS = ("circle", "square", "triangle-up", "diamond", "circle")


@panel(
    "Why chance does not explain it",
    "A row is a member, and a dark mark is an action that it shared with others: marks one above "
    "the other happened together. Pale dots are the members' other posts. Click a mark to read the "
    "posts. If you know why these accounts act together, mark the group as explained: it then no "
    "longer counts as coordinated on any page.",
    wide=True,
    keeps_everyone=True,
)
def group_timeline(study: Study) -> Answer:
    group = chosen_group(study)
    every, data = group.study, group.study.data
    members = group.shared.account.value_counts().index[:_MOST_MEMBERS].to_numpy()
    # To the second, a time would find the post.
    is_timed = not study.mask and bool((data.posts.time[group.shared.post] != NO_TIME).all())
    shown = _thinned(group.shared[group.shared.account.isin(members)])
    traces = [_other_posts(group, members)] if is_timed else []
    traces += [
        _shared_marks(study, group, kind, part, is_timed) for kind, part in shown.groupby("kind")
    ]
    names = [plain(name) for name in data.names(members)]
    layout = {
        "xaxis": axis(type="date") if is_timed else axis("Shared action", showgrid=False),
        "yaxis": axis(
            type="category",
            categoryarray=names,
            range=[len(names) - 0.3, -0.7],
            dtick=1,
            tickfont={"size": 11},
        ),
        "showlegend": True,
    }
    reason = every.get(coordination).groups.reasons[group.number - 1][0]
    finding = wording.why(reason, evidence.posts_of(every, group.number).kind.unique())
    basis = group.basis
    if len(members) < len(group.members):
        basis += f"; the {len(members)} most active are shown"
    standing = every.get(group_standing)
    if standing.explained[group.number]:
        note = standing.notes[group.number]
        basis += f" · marked as explained{': ' if note else ''}{note}"
    chart = Chart(traces, layout, 110 + 17 * len(members))
    actions = (_marking(group, bool(standing.explained[group.number])),)
    return Answer(_table(group), chart, finding, basis, (group.choice,), actions=actions)


def _table(group: Chosen) -> pd.DataFrame:
    data, shared = group.study.data, group.shared
    return pd.DataFrame(
        {
            "account": data.names(shared.account.to_numpy()),
            "action": shared.action.to_numpy(),
            "evidence": shared.kind.map(wording.KINDS).to_numpy(),
            "time": evidence.moments(group.study, shared.post.to_numpy()),
        }
    )


def _shared_marks(
    study: Study, group: Chosen, kind: int, shared: pd.DataFrame, is_timed: bool
) -> Figure:
    every = group.study
    first = shared.groupby("action").post.first()
    labels = {action: evidence.action_label(every, kind, post) for action, post in first.items()}
    links = {
        action: group_link(study, group.number, "group_posts", action=action)
        for action in first.index
    }
    names = every.data.names(shared.account.to_numpy())
    return {
        "type": "scatter",
        "mode": "markers",
        "name": sentence(wording.KINDS[kind]),
        "x": _clock(every, shared.post.to_numpy()) if is_timed else shared.action.tolist(),
        "y": [plain(name) for name in names],
        "marker": {"color": MEASURE, "size": 7, "symbol": _SYMBOLS[kind]},
        "customdata": shared.action.map(links).tolist(),
        **hover([f"{name}\n{labels[n]}" for name, n in zip(names, shared.action, strict=True)]),
    }


def _other_posts(group: Chosen, members: np.ndarray) -> Figure:
    study, posts = group.study, group.study.data.posts
    theirs = study.scope.posts[np.isin(study.scope.of_posts(posts.author), members)]
    theirs = theirs[(posts.time[theirs] != NO_TIME) & ~np.isin(theirs, group.shared.post)]
    theirs = theirs[:: len(theirs) // _MOST_POINTS + 1]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "Their other posts",
        "x": _clock(study, theirs),
        "y": [plain(name) for name in study.data.names(posts.author[theirs])],
        "marker": {"color": translucent(NEUTRAL, 0.55), "size": 4},
        "hoverinfo": "skip",
        "legendrank": 2000,
    }


def _thinned(shared: pd.DataFrame) -> pd.DataFrame:
    """Whole actions, evenly spread, so that the marks still line up."""
    return shared[
        shared.action.rank(method="dense").sub(1) % (len(shared) // _MOST_POINTS + 1) == 0
    ]


def _clock(study: Study, posts: np.ndarray) -> list[str]:
    return list(evidence.moments(study, posts).strftime("%Y-%m-%d %H:%M:%S"))


def _marking(group: Chosen, explained: bool) -> Action:
    # By a member, because the numbers may have changed by the time that the button is pressed.
    fields = {"member": group.study.data.names(group.members[:1])[0]}
    if explained:
        return Action(marks.WORK, "Count as coordinated again", fields | {"undo": "yes"})
    return Action(marks.WORK, "Mark as explained", fields, (Search("note", "Why? (optional)"),))
