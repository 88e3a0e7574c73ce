"""The Controversy page, and the verdict as a record."""

from polardash.panels.controversy import camps, latent, measures, network_map, subjects, verdict
from polardash.panels.kit.panel import HOW_POLARIZED, Page

PAGES = (
    Page(
        "controversy",
        HOW_POLARIZED,
        (
            measures.against_chance,
            verdict.polarization,
            camps.camp_exposure,
            network_map.whole_map,
            subjects.divisive_subjects,
            subjects.related_hashtags,
            subjects.sentiment_spread,
            latent.latent_ideology,
            latent.ideology_axes,
        ),
    ),
)
RECORDS = {"verdict": verdict.record}
