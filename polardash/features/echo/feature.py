"""The Echo chambers page."""

from polardash.core.feature import Feature
from polardash.core.panel import HOW_POLARIZED, Page
from polardash.features.echo.panels import diets, roles

FEATURE = Feature(
    pages=(
        Page(
            "echo-chambers",
            HOW_POLARIZED,
            (
                diets.echo_chamber,
                roles.echo_roles,
                roles.role_members,
            ),
            more=(
                diets.diet_distributions,
                roles.price_of_bipartisanship,
                roles.gatekeeper_traits,
                roles.role_prediction,
            ),
        ),
    ),
    options=("consumption", "delta", "role"),
)
