"""The Ideology page and its export tables."""

from polardash.panels.ideology.table import ideology_rows
from polardash.panels.kit.panel import Page, Tables

PAGES: tuple[Page, ...] = ()
TABLES: Tables = {"ideology": ideology_rows}
