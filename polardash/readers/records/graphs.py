"""GEXF, GraphML, GML, GDF and Pajek: an edge list, and the nodes' attributes as accounts.

networkx's XML readers refuse ordinary Gephi files and mixed directions, at a third of the speed.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import numpy as np
import pyarrow as pa

from polardash.core.dataset import account_key
from polardash.errors import InputError
from polardash.readers import limits
from polardash.readers.columns import column_name
from polardash.readers.files import File, Unrecognised
from polardash.readers.receipt import Receipt
from polardash.readers.records.text_blocks import first_lines
from polardash.readers.table import Table, cell_text

Row = dict[str, str | None]
_XML_FORMATS = {"gexf": "GEXF", "graphml": "GraphML"}
_NAMES = ("label", "name", "screen_name")
# Where a drawing put a node says nothing about the account.
_DRAWING = {"x", "y", "z", "r", "g", "b", "size", "color"}
# Labels that fewer of the nodes have to themselves name groups, not accounts.
_DISTINCT_NAMES = 0.9
_XML_BLOCK_BYTES = 1 << 14


@dataclass
class GraphFile:
    file: str
    format: str = ""
    directed: bool = True
    nodes: dict[str, Row] = field(default_factory=dict)
    edges: list[Row] = field(default_factory=list)
    receipt: Receipt = field(default_factory=Receipt)

    def tables(self) -> tuple[Table, Table]:
        """The edges and the accounts."""
        names = self._names()
        for edge in self.edges:
            for end in ("source", "target"):
                edge[end] = names.get(edge.get(end) or "", edge.get(end))
        accounts = [
            {"id": None if id.lower().endswith(names[id].lower()) else id}
            | {name: value for name, value in node.items() if name not in _DRAWING}
            | {"account": names[id]}
            for id, node in self.nodes.items()
        ]
        return (
            _table(self.file, self.edges, ["source", "target"], self.receipt),
            _table(self.file, accounts, ["account"], Receipt()),
        )

    def _names(self) -> dict[str, str]:
        """Each node's label, with its id where two share one. Without labels, just the id."""
        for column in _NAMES:
            labels = {id: (node.get(column) or "").strip() for id, node in self.nodes.items()}
            # 4CAT gives an account a node per column, whose id is the column's name and the label.
            if labels and all(id.lower().endswith(f"-{n.lower()}") for id, n in labels.items()):
                self.nodes = {id: {} for id in self.nodes}
                return labels
            uses = Counter(account_key(label) for label in labels.values() if label)
            if uses and len(uses) >= _DISTINCT_NAMES * len(labels):
                for node in self.nodes.values():
                    node.pop(column, None)
                return {
                    id: label
                    if uses[account_key(label)] == 1
                    else f"{label} ({id})"
                    if label
                    else id
                    for id, label in labels.items()
                }
        return {id: id for id in self.nodes}


def read_graph(file: File) -> GraphFile:
    if file.kind == "xml":
        return _XmlReader(file).read()
    text = file.path.read_text(first_lines(file)[0], errors="replace").lstrip("\ufeff")
    return _read_gdf(file, text) if file.kind == "gdf" else _read_with_networkx(file, text)


class _XmlReader:
    """Both formats, by their tags alone: the namespaces differ from version to version."""

    def __init__(self, file: File) -> None:
        self.file, self.graph = file, GraphFile(file.name)
        self.titles: dict[tuple[str, str | None], str] = {}
        self.defaults: dict[str, Row] = {"node": {}, "edge": {}}
        self.directions: Counter[bool] = Counter()

    def read(self) -> GraphFile:
        try:
            self._parse()
        except (ParseError, LookupError, ValueError) as error:
            refusal = InputError if self.graph.format else Unrecognised
            raise refusal(f"{self.file.name} is not valid XML: {error}") from None
        self.graph.directed = bool(self.directions[True])
        if self.directions[True] and self.directions[False]:
            self.graph.receipt.notes.append(
                f"{self.file.name} mixes directed and undirected edges. All count as directed."
            )
        return self.graph

    def _parse(self) -> None:
        for event, element in _events(self.file):
            tag = _tag(element)
            if not self.graph.format:
                if tag not in _XML_FORMATS:
                    raise Unrecognised(f"{self.file.name} is XML or HTML, but not GEXF or GraphML.")
                self.graph.format = _XML_FORMATS[tag]
            elif event == "start":
                if tag == "graph":
                    default = element.get("defaultedgetype") or element.get("edgedefault")
                    self.graph.directed = default == "directed"
            elif tag == "attributes":
                for attribute in element:
                    self._declare(attribute, element.get("class", "node"), attribute.get("title"))
            elif tag == "key":
                self._declare(element, element.get("for", "all"), element.get("attr.name"))
            elif tag in ("node", "edge"):
                (self._add_node if tag == "node" else self._add_edge)(element)
                element.clear()

    def _declare(self, element: Element, owner: str, title: str | None) -> None:
        name = column_name(title or element.get("id"))
        for tag in self.defaults if owner == "all" else self.defaults.keys() & {owner}:
            self.titles[tag, element.get("id")] = name
            self.defaults[tag][name] = element.findtext("{*}default")

    def _attributes(self, element: Element) -> Row:
        tag = _tag(element)
        row = dict(self.defaults[tag])
        for child in element.iter():
            if _tag(child) == "attvalue":
                key = child.get("for") or child.get("id")
                row[self.titles.get((tag, key), column_name(key))] = child.get("value")
            elif _tag(child) == "data" and not len(child):
                row[self.titles.get((tag, child.get("key")), column_name(child.get("key")))] = (
                    child.text
                )
            elif _tag(child) == "NodeLabel":
                row.setdefault("label", child.text)
        return row

    def _add_node(self, element: Element) -> None:
        row = self._attributes(element)
        if "label" in element.attrib:
            row["given_label"], row["label"] = row.get("label"), element.get("label")
        self.graph.nodes[element.get("id", "")] = row

    def _add_edge(self, element: Element) -> None:
        own = {n: v for n, v in element.items() if n in ("source", "target", "weight", "kind")}
        self.graph.edges.append(self._attributes(element) | own)
        said = element.get("type") or element.get("directed")
        self.directions[said in ("directed", "true") if said else self.graph.directed] += 1


def _events(file: File) -> Iterator[Any]:
    """A whole graph may stand on one line, so the limit on a line holds for each tag."""
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    pending = 0
    with file.path.open("rb") as stream:
        # The parser scans an unfinished tag anew with each block, so the blocks grow with it.
        while block := stream.read(max(_XML_BLOCK_BYTES, pending // 4)):
            parser.feed(block)
            events = list(parser.read_events())
            pending = 0 if events else pending + len(block)
            if pending > limits.LINE_BYTES:
                raise limits.too_long(f"{file.name} has a tag or a text that")
            yield from events
    parser.close()
    yield from parser.read_events()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _read_gdf(file: File, text: str) -> GraphFile:
    def rows(section: str) -> list[Row]:
        header, *lines = section.strip().split("\n")
        names = [column_name(cell.strip().partition(" ")[0]) for cell in header.split(",")]
        quote = "'" if section.count(",'") > section.count(',"') else '"'
        cells = csv.reader(lines, quotechar=quote, skipinitialspace=True)
        return [dict(zip(names, row, strict=False)) for row in cells if row]

    _, nodes, edges, *_ = *re.split(r"(?im)^\s*(?:node|edge)def>", text), ""
    graph = GraphFile(file.name, "GDF", False, edges=rows(edges))
    graph.nodes = {node.pop("name", None) or "": node for node in rows(nodes)}
    for edge in graph.edges:
        edge["source"], edge["target"] = edge.pop("node1", None), edge.pop("node2", None)
        graph.directed |= (edge.pop("directed", None) or "").lower() == "true"
    return graph


def _read_with_networkx(file: File, text: str) -> GraphFile:
    import networkx as nx

    format = "GML" if file.kind == "gml" else "Pajek"
    try:
        if format == "GML":
            # Real files repeat edges without saying so, which networkx refuses.
            text = re.sub(r"(?m)^\s*multigraph\s+\d", "", text)
            text = re.sub(r"(?im)^\s*graph\s*\[", "graph [ multigraph 1 ", text, count=1)
            parsed = nx.parse_gml(text, label=None)
        else:
            parsed = nx.parse_pajek(text)
    except (
        nx.NetworkXError,
        RecursionError,
        AttributeError,
        TypeError,
        ValueError,
        StopIteration,
    ) as error:
        raise InputError(f"{file.name} is not valid {format}: {error}") from None

    def row(attributes: dict[str, object]) -> Row:
        flat = {n: v for n, v in attributes.items() if not isinstance(v, dict | list)}
        return {column_name(name): cell_text(value) for name, value in flat.items()}

    nodes = {str(id): row(attributes) for id, attributes in parsed.nodes(data=True)}
    edges = [
        row(tie) | {"source": str(a), "target": str(b)} for a, b, tie in parsed.edges(data=True)
    ]
    return GraphFile(file.name, format, parsed.is_directed(), nodes, edges)


def _table(file: str, rows: list[Row], first: list[str], receipt: Receipt) -> Table:
    names = dict.fromkeys([*first, *(name for row in rows for name in row if name)])
    columns = {n: pa.array([row.get(n) for row in rows], pa.large_string()) for n in names}
    return Table(file, columns, 1 + np.arange(len(rows)), receipt, rows_read=len(rows))
