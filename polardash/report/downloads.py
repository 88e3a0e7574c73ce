"""Any table, figure or network as a file, by the ending of its name."""

import json
import re
from typing import IO

import pandas as pd

from polardash import catalog
from polardash.core.captions import titled_figure
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.report import table_files

NETWORK = "network"
PICTURES, GRAPHS = (".png", ".svg"), (".gexf", ".graphml")
_ACCOUNT_COLUMNS = ("account", "author", "source", "target")


def default_ending(name: str) -> str:
    return ".json" if name in catalog.RECORDS else GRAPHS[0] if _is_network(name) else ".csv"


def export_file(study: Study, name: str, ending: str, file: IO[bytes]) -> None:
    """Nothing is written until all is computed."""
    endings = GRAPHS if _is_network(name) else (*table_files.ENDINGS, *PICTURES)
    if ending not in endings:
        raise InputError(f"“{name}” can be written as {', '.join(endings)}, not as “{ending}”.")
    if _is_network(name):
        _write_network(study, name, ending, file)
    elif ending in PICTURES:
        from polardash.report.pictures import paint

        panel = catalog.find_panel(name)
        file.write(paint([titled_figure(study, panel, panel.answer(study))], ending[1:])[0])
    elif name in catalog.RECORDS and ending == ".json":
        file.write(json.dumps(catalog.RECORDS[name](study), indent=1).encode() + b"\n")
    else:
        table = catalog.table(study, name)
        table_files.write_table(_unlinkable(table) if study.mask else table, ending, file)


def _is_network(name: str) -> bool:
    return name == NETWORK or name in catalog.NETWORKS


def _unlinkable(table: pd.DataFrame) -> pd.DataFrame:
    """Rows are in the order of the real handles, and a post's second would find the post."""
    table = table.drop(columns=["id", "text"], errors="ignore")
    table = table.assign(
        **{n: times.dt.floor("D") for n, times in table.select_dtypes("datetimetz").items()}
    )
    order = [name for name in _ACCOUNT_COLUMNS if name in table]
    return table.sort_values(order, kind="stable") if order else table


def _write_network(study: Study, which: str, ending: str, file: IO[bytes]) -> None:
    """For Gephi, with positions, colours and what is known of each account."""
    import networkx as nx

    from polardash.features.exports.whole_network import networkx_graph

    graph = networkx_graph(study, True) if which == NETWORK else catalog.NETWORKS[which](study)
    # XML has no place for control characters.
    clean = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
    if any(map(clean.search, graph)):
        graph = nx.relabel_nodes(graph, lambda name: clean.sub("\ufffd", name))
    for name, node in graph.nodes(data=True):
        node.update(
            {key: clean.sub("", value) for key, value in node.items() if isinstance(value, str)},
            label=name,
        )
        red, green, blue = bytes.fromhex(node.pop("color")[1:])
        colour = {"r": red, "g": green, "b": blue}
        if ending == ".gexf":
            node["viz"] = {
                "color": colour | {"a": 1.0},
                "position": {"x": node.pop("x"), "y": node.pop("y"), "z": 0.0},
                "size": node.pop("size"),
            }
        else:
            node.update(colour)
    (nx.write_gexf if ending == ".gexf" else nx.write_graphml)(graph, file, prettyprint=False)
