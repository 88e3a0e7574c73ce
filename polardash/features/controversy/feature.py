"""The Controversy page, and the verdict as a record."""

from polardash.core.feature import Feature
from polardash.core.panel import HOW_POLARIZED, Page
from polardash.features.controversy.panels import against_chance, exposure, latent
from polardash.features.controversy.verdict_record import record
from polardash.features.network.panels import network_map
from polardash.features.subjects.panels.dividing import divisive_subjects
from polardash.features.verdict.divide_panels import what_divides
from polardash.features.verdict.panels import polarization

FEATURE = Feature(
    pages=(
        Page(
            "controversy",
            HOW_POLARIZED,
            (
                polarization,
                what_divides,
                exposure.camp_exposure,
                network_map.whole_map,
                divisive_subjects,
            ),
            more=(
                against_chance.against_chance,
                latent.latent_ideology,
                latent.ideology_axes,
            ),
        ),
    ),
    records={"verdict": record},
    options=("axes", "groups", "measures"),
)
