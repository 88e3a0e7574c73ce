"""What a report says of its own making: data, settings, sources and limits."""

import shlex

from polardash.charts.wording import counted
from polardash.core.dates import spell
from polardash.core.settings import CONTROLS, RELATIONS, Settings
from polardash.features.camps.evidence_notes import evidence_sentence
from polardash.features.camps.stages import scores
from polardash.features.coordination.changes import caveat
from polardash.features.debates.stages import debate
from polardash.features.threads.examples import shown_examples
from polardash.features.verdict.current import verdict_if_any
from polardash.presenting.presentation import Presentation
from polardash.project import own_version

CITATIONS = (
    "Tien, Eisenberg, Cherng and Porter, Online reactions to the 2017 ‘Unite the Right’ rally in "
    "Charlottesville: scores, centralities, communities, assortativity and words.",
    "Garimella, De Francisci Morales, Gionis and Mathioudakis, Quantifying Controversy on Social "
    "Media (arXiv 1507.05224), and their studies of collective attention (arXiv 1703.05994) and "
    "of echo chambers.",
    "Salloum, Chen and Kivelä (arXiv 2101.07009): why polarization scores need a null model.",
    "Rao et al., Political Partisanship and Anti-Science Attitudes in Online Discussions "
    "about COVID-19: ideology on three dimensions.",
    "Raymond, Analyzing Political Polarization: Topic Centrality.",
    "Albanese et al., on users who change community: switchers and their prediction.",
)
_LIMITS = (
    "The findings describe the posts that were collected, not a population. No interval here "
    "covers how they were collected.",
    "Sides and scores are estimates. Some accounts are misplaced, most of all those with few ties.",
    "A divide in the network is not proof of disagreement: language, country or interest also "
    "part audiences.",
    "Left and Right are named only by rated domains, known outlets or the analyst's own choice. "
    "Otherwise the sides are A and B.",
)


def how_sides_were_found(shown: Presentation) -> str:
    study = shown.study
    ties = RELATIONS[study.settings.relation]
    said = [evidence_sentence(study) or "No sides were found."]
    tested, verdict = study.optional(debate), verdict_if_any(study)
    if tested and study.settings.relation != "repost":
        said.append(
            f"The {ties} are not presumed to mean agreement. Those that were hidden while sides "
            "were found test whether they run across a divide, within one, or along threads."
        )
    elif verdict and verdict.evidence.tested:
        said.append(
            f"Accounts are tied by their {ties}, which are taken as endorsement. The verdict tests "
            "the sides on ties that were hidden while they were found."
        )
    return " ".join(said)


def limits(shown: Presentation) -> list[str]:
    found = shown.study.optional(scores)
    by_words = (
        "Words had a part in placing accounts, so differences in the sides' wording are partly "
        "made by the method, and a side's share counts only those who could be placed."
    )
    return [*_LIMITS, by_words] if found and found.uses_words else list(_LIMITS)


def overview_line(shown: Presentation) -> str:
    data = shown.study.data
    receipt = data.facts.receipt
    days = dict.fromkeys(spell(data.local(moment).date()) for moment in data.time_span or ())
    when = f", {' to '.join(days)}" if days else ""
    line = f"{counted(receipt['posts'], 'post')} by {counted(receipt['authors'], 'account')}{when}."
    private = "Accounts appear under pseudonyms." if shown.mask else ""
    return " ".join(filter(None, [line, data.facts.about, private, caveat(shown.study)]))


def settings_used(shown: Presentation) -> dict[str, str]:
    """Those that are set, as the command line takes them."""
    used = {}
    for name, value in vars(shown.entry.settings).items():
        written = ",".join(value) if isinstance(value, tuple) else str(value)
        if written:
            # Whatever was typed, and not chosen from a list, may name someone.
            is_chosen = isinstance(value, int | float) or value == getattr(Settings, name)
            is_chosen = is_chosen or (name in CONTROLS and CONTROLS[name].choices is not None)
            used[name] = written if is_chosen or not shown.mask else "(withheld)"
    return used


def reproduction(shown: Presentation, everything: bool) -> list[str]:
    """The commands that make this report again from the same files."""
    facts, name = shown.entry.facts, shown.text(shown.entry.name) or "NAME"
    main, optional = [], []
    for entry in shown.study.data.facts.receipt["files"]:
        if entry["format"] in ("accounts", "follows", "domains"):
            optional += [f"--{entry['format']}", entry["file"]]
        else:
            main.append(entry["file"])
    direction = [] if facts.directed else ["--undirected"]
    reading = [*main, *optional, *direction, "--timezone", facts.timezone]
    changed = [
        f"--{setting.replace('_', '-')}={value}"
        for setting, value in settings_used(shown).items()
        if setting == "seed" or getattr(shown.entry.settings, setting) != getattr(Settings, setting)
    ]
    flags = ["--all"] if everything else []
    if shown.mask:
        flags.append("--pseudonymize")
    commands = [
        ["import", name, *reading],
        ["analyze", name, *changed],
        ["report", name, "-o", "report.html", *flags],
    ]
    return [
        f"# polardash {own_version()}",
        *_examples_to_name(shown),
        *(shlex.join(["polardash", *part]) for part in commands),
    ]


def _examples_to_name(shown: Presentation) -> list[str]:
    """Those typed in the page are in no setting."""
    sides = [", ".join(names) for names in shown_examples(shown.study).values()]
    step = f"# Before the report, name on the page Sides from text: {' against '.join(sides)}"
    return [step] if sides else []
