"""Which subjects have a divided network of their own."""

import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.wording import counted
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.features.subjects.stages import hashtag_controversy, topic_controversy
from polardash.features.ties.degrees import tie_noun
from polardash.features.topics.stages import text_topics
from polardash.features.verdict.methods.judgement import POLARIZED
from polardash.features.verdict.panels import separation

SUBJECTS = Choice("subjects", "Subjects", {"hashtags": "Hashtags", "topics": "Topics"})


@panel(
    "Each subject's own network",
    "The verdict on the ties within each subject. That is separation, not dispute: camps repost "
    "their own even where they agree. Click a subject to test it in full.",
    wide=True,
    obeys_filter=False,
)
def subject_networks(study: Study) -> Answer:
    link = study.selection.link
    if SUBJECTS.of(study) == "topics":
        found, topics = study.get(topic_controversy), study.get(text_topics)
        links = {topics.label(n): link("controversy", topic=n) for n in range(1, len(topics.names))}
        names = list(links)
    else:
        found = study.get(hashtag_controversy)
        names, links = found.names, {name: link("controversy", q=name) for name in found.names}
    table = pd.DataFrame({"subject": names, "ties": found.ties})
    for name in ("verdict", "polarization", "low", "high"):
        table[name] = [getattr(one, name) for one in found.verdicts]
    table = table[table.subject != HIDDEN]
    columns = [
        text_column("subject", "Subject", lambda name: Cell(name, links[name])),
        Column("polarization", "Camp separation", separation),
        text_column("verdict", "On its own", wording.sentence),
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
    return Answer(table.iloc[paging.ranked(values)], drawing, finding, basis, (SUBJECTS,))
