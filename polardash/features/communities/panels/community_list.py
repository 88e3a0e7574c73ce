"""Between whom: the communities, their leaning and their diversity."""

import numpy as np
import pandas as pd
from scipy import sparse

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.labels import label_trace
from polardash.charts.palette import MEASURE, POLES, translucent
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.dataset import NONE
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_accounts
from polardash.core.settings import COMMUNITY_METHODS
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import tie_counts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities import stages as community_stages
from polardash.features.communities.account_table import community_cell
from polardash.features.communities.stages import community_names, diversity_within, sweep
from polardash.features.text.hashtag_stages import hashtags
from polardash.features.text.stages import terms
from polardash.features.ties.degrees import in_degree
from polardash.features.ties.stages import graph

ONE_SIDED = 0.8
_MOST_BUBBLES = 300
_TOP_ACCOUNTS, _FEW_SCORED = 5, 10


@per_view
def community_table(study: Study) -> pd.DataFrame:
    """A row per community that has selected accounts, counting those accounts only."""
    membership, source = study.get(community_stages.membership), tie_counts.chosen_evidence(study)
    size = np.bincount(membership[selected_accounts(study)], minlength=membership.max() + 1)
    numbers = np.flatnonzero(size[1:] >= study.smallest_group) + 1
    if not len(numbers):
        raise Unavailable("The selected accounts are in no community that can be shown.")
    found = diversity_within(membership, source.values, study.scope.accounts)
    scored = found.sides[numbers].sum(axis=1)
    names = study.get(community_names)
    return pd.DataFrame(
        {
            "community": numbers,
            "name": [names[number] for number in numbers],
            "accounts": size[numbers],
            "scored": scored,
            "mean_score": found.mean_score[numbers],
            "majority": found.sides[numbers].max(axis=1) / np.where(scored, scored, np.nan),
            "diversity": found.shannon[numbers],
        }
    )


def method_note(study: Study) -> str:
    settings = study.settings
    resolution = "" if settings.method == "infomap" else f" at resolution {settings.resolution:g}"
    hidden = wording.without_small(study.smallest_group)
    return COMMUNITY_METHODS[settings.method] + resolution + hidden


@panel(
    "Diversity against leaning",
    "Each bubble is a community, sized by its accounts. Shannon diversity is 0 when its scored "
    "members are all on one side and 0.69 when they are evenly split. In a polarized conversation "
    "the large bubbles sit in the two bottom corners. Pale bubbles rest on fewer than ten scored "
    "accounts. Click one for its posts.",
    wide=True,
)
def community_diversity(study: Study) -> Answer:
    table, source = community_table(study), tie_counts.chosen_evidence(study)
    scored = table[table.scored > 0]
    if scored.empty:
        raise Unavailable(
            f"No community here has a member with a score from {wording.SOURCES[source.name]}."
        )
    shown, sides = scored.nlargest(_MOST_BUBBLES, "accounts"), sides_of(study, source)
    radius = np.maximum(3.5, 30 * np.sqrt(shown.accounts.to_numpy() / shown.accounts.max()))
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"Leans to {sides.phrase(pole)}",
            "x": group.mean_score.tolist(),
            "y": group.diversity.tolist(),
            "cliponaxis": False,
            "marker": {
                "size": (2 * radius[here]).tolist(),
                "color": [
                    translucent(sides.color(pole), 0.7 if n >= _FEW_SCORED else 0.22)
                    for n in group.scored
                ],
                "opacity": 1,
                "line": {"color": sides.color(pole), "width": 1},
            },
            "customdata": [study.selection.link("posts", community=n) for n in group.community],
            **hover(
                [
                    f"{row.community}. {row.name}\n{counted(row.accounts, 'account')}, "
                    f"{row.scored:,} scored\n"
                    f"Mean score {wording.signed(row.mean_score)}, diversity "
                    f"{decimal(row.diversity)}"
                    for row in group.itertuples()
                ]
            ),
        }
        for pole in POLES
        for here in [(shown.mean_score > 0).to_numpy() == (pole > 0)]
        for group in [shown[here]]
    ]
    # The legend would take the shade of each side's first bubble.
    traces = [trace | {"showlegend": False} for trace in traces] + [
        {
            "type": "scatter",
            "mode": "markers",
            "name": t["name"],
            "x": [None],
            "marker": {"color": sides.color(pole), "size": 11},
        }
        for pole, t in zip(POLES, traces, strict=True)
    ]
    reach = 1.2 * max(shown.mean_score.abs().max(), 0.1)
    leaders = [wording.short_name(name) for name in shown.name]
    x, y = shown.mean_score.to_numpy(), shown.diversity.to_numpy()
    beside = ("middle right", "middle left")
    traces.append(label_trace(leaders, x, y, (450 / reach, 420), radius, beside, most=14))
    layout = {
        "xaxis": axis(sides.axis("mean score"), range=[-reach, reach], showgrid=False),
        "yaxis": axis("Shannon diversity", range=[-0.08, 0.78], tickvals=[0, 0.2, 0.4, 0.6]),
        "shapes": [guide(0), guide(np.log(2), "y", "Evenly split")],
    }
    share = scored.scored[scored.majority >= ONE_SIDED].sum() / scored.scored.sum()
    finding = (
        f"{percent(share)} of scored accounts are in a community where at least four in five take "
        "the same side."
    )
    basis = (
        f"{counted(len(shown), 'community', 'communities')} of {len(table):,} · "
        f"{method_note(study)} · {tie_counts.evidence_note(source)}"
    )
    return Answer(
        table, Chart(traces, layout, 440), finding, basis, tie_counts.evidence_controls(study)
    )


@panel(
    "The communities",
    "A community is a group of accounts with more ties among themselves than chance would give, "
    "named by its two most reposted members. Modularity measures how well the whole network "
    "divides this way. Figures in brackets rest on under ten scored accounts. The top hashtag "
    "leaves out any tag that most of the data set's posts carry.",
    wide=True,
)
def communities(study: Study) -> Answer:
    table, source = community_table(study), tie_counts.chosen_evidence(study)
    paging = Paging(study, "communities", ("accounts", "scored", "mean_score", "diversity"))
    values, sides = table[paging.order[0]].to_numpy(), sides_of(study, source)

    def described(rows: np.ndarray) -> pd.DataFrame:
        numbers = table.community.to_numpy()[rows]
        size_class = pd.cut(
            table.accounts.iloc[rows],
            [0, 100, 1000, np.inf],
            labels=["up to 100", "up to 1,000", "larger"],
        )
        return (
            table.iloc[rows]
            .assign(
                size_class=size_class,
                top_accounts=_top_accounts(study, numbers),
                top_hashtag=_top_hashtags(study, numbers),
            )
            .reset_index(drop=True)
        )

    page, largest = described(paging.rows(values)), table.accounts.max()
    columns = [
        text_column("community", "Community", community_cell(study)),
        Column("accounts", "Accounts", lambda n: Cell(wording.number(n), bar=n / largest)),
        Column("scored", "Scored"),
        Column(
            "mean_score",
            "Mean score",
            lambda v: Cell(wording.signed(v), tone=sides.tone(v), note=sides.name(v)),
        ),
        Column("diversity", "Diversity", decimal),
        text_column("top_accounts", "Top accounts", lambda names: Cell(names, note=names)),
    ]
    if page.top_hashtag.notna().any():
        columns.append(
            text_column(
                "top_hashtag",
                "Top hashtag",
                lambda tag: Cell(tag, study.selection.link("posts", q=tag)),
            )
        )
    cumulative = np.sort(table.accounts.to_numpy())[::-1].cumsum()
    few = int(np.searchsorted(cumulative, cumulative[-1] / 2)) + 1
    finding = (
        f"The {'largest' if few == 1 else f'{few} largest'} of "
        f"{counted(len(table), 'community', 'communities')} "
        f"{'holds' if few == 1 else 'hold'} {percent(cumulative[few - 1] / cumulative[-1])} of "
        "the accounts."
    )
    basis = (
        f"{method_note(study)} · modularity "
        f"{decimal(study.get(community_stages.communities).modularity, 3)} · "
        f"{tie_counts.evidence_note(source)}"
    )
    drawing = grid(page, columns, paging, len(table))
    for cells, scored in zip(drawing.rows, page.scored, strict=True):
        if 0 < scored < _FEW_SCORED:
            cells[3:5] = [Cell(f"({cell.text})", note="From few accounts") for cell in cells[3:5]]
    return Answer(page, drawing, finding, basis, all_rows=lambda: described(paging.ranked(values)))


def _top_accounts(study: Study, numbers: np.ndarray) -> list[str]:
    membership, received = study.get(community_stages.membership), in_degree(study)
    rows = np.flatnonzero(study.scope.accounts & (received > 0))
    rows = rows[np.lexsort((-received[rows], membership[rows]))]
    starts, ends = (np.searchsorted(membership[rows], numbers, edge) for edge in ("left", "right"))
    groups = (rows[start:end][:_TOP_ACCOUNTS] for start, end in zip(starts, ends, strict=True))
    return [", ".join(study.data.names(group)) for group in groups]


def _top_hashtags(study: Study, numbers: np.ndarray) -> list[str | None]:
    tags = study.optional(hashtags)
    if tags is None or not len(tags.word):
        return [None] * len(numbers)
    posts, membership = study.data.posts, study.get(community_stages.membership)
    place = np.full(membership.max() + 1, NONE, np.int32)
    place[numbers] = np.arange(len(numbers))
    author, text = map(study.scope.of_posts, (posts.author, posts.text))
    tagged = np.flatnonzero(np.append(np.diff(tags.used.indptr) > 0, False)[text])
    row, text = place[membership][author[tagged]], text[tagged]
    keep = np.flatnonzero(row != NONE)
    used = tags.used[text[keep]].tocoo()
    counts = sparse.csr_array(
        (used.data, (row[keep][used.row], used.col)), (len(numbers), len(tags.word))
    )
    best = study.get(terms).usual_spelling.take(tags.word[counts.argmax(axis=1)]).to_pylist()
    return [tag if count else None for tag, count in zip(best, np.diff(counts.indptr), strict=True)]


@panel(
    "Resolution sweep",
    "A higher resolution splits the network into more, smaller communities. A flat stretch marks a "
    "division that does not hinge on this choice. Click a point to use its resolution everywhere.",
    wide=True,
    obeys_filter=False,
)
def resolution_sweep(study: Study) -> Answer:
    table = pd.DataFrame(vars(study.get(sweep)))
    current = study.settings.resolution
    trace = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": table.resolution.tolist(),
        "y": table.communities.tolist(),
        "text": [f"{count:,}" for count in table.communities],
        "textposition": "top center",
        "cliponaxis": False,
        "line": {"color": MEASURE, "width": 2},
        "marker": {"size": [15 if r == current else 8 for r in table.resolution], "opacity": 1},
        "customdata": [
            study.selection.link(resolution=f"{r:g}", community=None) for r in table.resolution
        ],
        **hover(
            [
                f"Resolution {row.resolution:g}: "
                f"{counted(row.communities, 'community', 'communities')}\n"
                f"The largest holds {percent(row.largest_share)}\nModularity "
                f"{decimal(row.modularity, 3)}"
                for row in table.itertuples()
            ]
        ),
    }
    layout = {
        "xaxis": axis(
            "Resolution γ (log scale)",
            type="log",
            tickvals=table.resolution.tolist(),
            showgrid=False,
        ),
        "yaxis": axis("Communities (log scale)", type="log", dtick=1),
    }
    first, last = table.iloc[0], table.iloc[-1]
    finding = (
        f"From resolution {first.resolution:g} to {last.resolution:g}, the network goes from "
        f"{counted(first.communities, 'community', 'communities')} to "
        f"{wording.number(last.communities)}."
    )
    basis = (
        f"{counted(study.get(graph).nodes, 'account')} · {COMMUNITY_METHODS[study.settings.method]}"
    )
    return Answer(table, Chart([trace], layout, 280), finding, basis)
