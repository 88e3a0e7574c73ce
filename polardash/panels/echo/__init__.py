"""The Echo chambers page."""

from polardash.panels.echo import diets, roles
from polardash.panels.kit.panel import HOW_POLARIZED, Page

PAGES = (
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
)
