"""The two drawings that need a script to paint them: Plotly charts and Cytoscape networks."""

from typing import Any

import dash_cytoscape
from dash import dcc
from dash.development.base_component import Component

from polardash.charts.drawings import Drawing, Network
from polardash.charts.figures import on_a_slide
from polardash.charts.palette import COLORS
from polardash.charts.plots import FONT, INK, Chart, stacked

# Plotly's tool bar has a button that uploads the chart to its cloud.
_PLOTLY_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "showTips": False}
# A network's width, height and type size.
_PHONE = 340, 560, 13
_NETWORK_STYLE: list[Any] = [
    {
        "selector": "node",
        "style": {
            "width": "data(size)",
            "height": "data(size)",
            "label": "data(label)",
            "color": INK,
            "background-color": "data(color)",
            "border-color": "#fff",
            "border-width": 1.5,
            "font-family": FONT,
            "font-size": 12,
            "text-valign": "bottom",
            "text-margin-y": 3,
            "text-outline-color": "#fff",
            "text-outline-width": 2.5,
            "text-events": "yes",
        },
    },
    {"selector": 'node[label != ""]', "style": {"z-index": "mapData(size, 0, 80, 2, 82)"}},
    {
        "selector": "edge",
        "style": {
            "width": "mapData(strength, 0, 1, 0.4, 6)",
            "opacity": "mapData(strength, 0, 1, 0.14, 0.5)",
            "events": "no",
            "curve-style": "bezier",
            "line-color": "data(color)",
            "target-arrow-color": "data(color)",
            "target-arrow-shape": "data(arrow)",
            "arrow-scale": 0.6,
        },
    },
]


def canvas(
    drawing: Drawing, name: str, projected: bool = False, narrow: bool = False
) -> Component | None:
    if isinstance(drawing, Chart):
        drawing = stacked(drawing) if narrow and not projected else drawing
        return dcc.Graph(
            id={"chart": name},
            figure=on_a_slide(drawing, 1.5) if projected else drawing.figure(),
            config=_PLOTLY_CONFIG,  # type: ignore[arg-type]
            responsive=True,
            style={"height": "100%" if projected else drawing.height},
        )
    if isinstance(drawing, Network):
        return _cytoscape(drawing.fitted(*_PHONE) if narrow and not projected else drawing, name)
    return None


def _cytoscape(network: Network, name: str) -> Component:
    nodes = [
        {
            "data": {
                "id": str(number),
                "label": node.label,
                "size": node.size,
                "color": COLORS[node.tone],
                "link": node.link,
                "note": node.note,
            },
            "position": {"x": node.x, "y": node.y},
        }
        for number, node in enumerate(network.nodes)
    ]
    edges = [
        {
            "data": {
                "source": str(source),
                "target": str(target),
                "strength": strength,
                "color": COLORS[network.nodes[source].tone],
                "arrow": "triangle" if network.directed else "none",
            }
        }
        for source, target, strength in network.edges
    ]
    return dash_cytoscape.Cytoscape(
        # A new id for new content, or Cytoscape would keep the old positions and zoom.
        id={"network": f"{name}-{hash(tuple(network.nodes))}"},
        elements=nodes + edges,
        layout={"name": "preset", "padding": network.width // 40},
        stylesheet=_NETWORK_STYLE,
        minZoom=0.25,
        maxZoom=2.5,
        responsive=True,
        autounselectify=True,
        className="network",
        style={"width": "100%", "aspectRatio": f"{network.width} / {network.height}"},
    )
