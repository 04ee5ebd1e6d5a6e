"""Reads an export with another program's reader, and prints what it found as JSON."""

import json
import sys
from typing import Any

import networkx
import rdflib

RDF_FORMATS = {"turtle": "turtle", "nquads": "nquads", "jsonld": "json-ld"}


def read_rdf(syntax: str, path: str) -> dict[str, Any]:
    """Also writes the statements again in rdflib's own way, to PATH.again."""
    graph = rdflib.Graph() if syntax == "turtle" else rdflib.Dataset(default_union=True)
    graph.parse(path, format=syntax)
    graph.serialize(f"{path}.again", format=syntax, encoding="utf-8")
    triples = set(graph.triples((None, None, None)))
    return {"statements": len(triples), "texts": sorted({str(value) for _, _, value in triples})}


def read_graphml(path: str) -> dict[str, Any]:
    graph = networkx.read_graphml(path)
    clicks = networkx.DiGraph((a, b) for a, b, kind in graph.edges(data="label") if kind == "CLICK")
    root = next(b for _, b, kind in graph.edges(data="label") if kind == "ROOT")
    distances = networkx.shortest_path_length(clicks, root)
    return {
        "nodes": [data | {"clicks": distances.get(key)} for key, data in graph.nodes(data=True)]
    }


if __name__ == "__main__":
    kind, file = sys.argv[1:]
    print(json.dumps(read_graphml(file) if kind == "graphml" else read_rdf(RDF_FORMATS[kind], file)))
