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
                diets.diet_distributions,
                roles.echo_roles,
                roles.price_of_bipartisanship,
                roles.gatekeeper_traits,
                roles.role_members,
                roles.role_prediction,
            ),
        ),
    ),
    options=("consumption", "delta", "role"),
)
