"""The Topics page and its export tables."""

from polardash.panels.kit.panel import Page, Tables

PAGES: tuple[Page, ...] = ()
TABLES: Tables = {}
