"""Which subjects have a divided network of their own."""

import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.wording import counted
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.features.debates.agreement import agreeing_ties
from polardash.features.subjects.stages import hashtag_controversy, tied_hashtags, topic_controversy
from polardash.features.ties.degrees import tie_noun
from polardash.features.topics.stages import text_topics
from polardash.features.verdict.current import current_verdict, has_known_camps
from polardash.features.verdict.methods.judgement import POLARIZED
from polardash.features.verdict.panels import separation

SUBJECTS = Choice("subjects", "Subjects", {"hashtags": "Hashtags", "topics": "Topics"})


@panel(
    "Each subject's own network",
    "The verdict on the ties within each subject, by the known camps if there are any. That is "
    "separation, not dispute: camps repost their own even where they agree. "
    "Click a subject to test it in full.",
    wide=True,
    obeys_filter=False,
)
def subject_networks(study: Study) -> Answer:
    study.get(agreeing_ties)
    filters: list[dict[str, str | int]]
    if by_topic := SUBJECTS.of(study) == "topics":
        topics = study.get(text_topics)
        numbers = range(1, len(topics.names))
        names, filters = [topics.label(n) for n in numbers], [{"topic": n} for n in numbers]
    else:
        names = study.get(tied_hashtags).names
        filters = [{"q": name} for name in names]
    shown = [place for place, name in enumerate(names) if name != HIDDEN]
    if has_known_camps(study):
        views = (study.view(study.selection.shared().change(filters[place])) for place in shown)
        judged = [(len(view.scope.ties.post), current_verdict(view).verdict) for view in views]
    else:
        found = study.get(topic_controversy if by_topic else hashtag_controversy)
        judged = [(found.ties[place], found.verdicts[place]) for place in shown]
    links = {names[n]: study.selection.link("controversy", **filters[n]) for n in shown}
    table = pd.DataFrame({"subject": list(links), "ties": [ties for ties, _ in judged]})
    for name in ("verdict", "polarization", "low", "high"):
        table[name] = [getattr(verdict, name) for _, verdict in judged]
    columns = [
        text_column("subject", "Subject", lambda name: Cell(name, links[name])),
        Column("polarization", "Camp separation", separation),
        text_column("verdict", "Verdict", wording.sentence),
        Column("ties", tie_noun(study).capitalize()),
    ]
    paging = Paging(study, "networks", ("polarization", "ties"), size=10)
    values = table[paging.order[0]].to_numpy()
    most = table[table.verdict == POLARIZED].nlargest(3, "polarization").subject.tolist()
    if most:
        finding = f"Accounts keep most apart on {wording.quoted(most)}."
    elif table.polarization.notna().any():
        finding = "No subject's own network is clearly divided."
    else:
        finding = "No subject has enough ties to be judged."
    drawing = grid(table.iloc[paging.rows(values)], columns, paging, len(table))
    basis = f"the {counted(len(table), 'subject')} with the most {tie_noun(study)}"
    return Answer(
        table.iloc[paging.ranked(values)], drawing, finding, basis, (SUBJECTS,), notable=bool(most)
    )
