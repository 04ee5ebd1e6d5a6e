"""Asks a SPARQL endpoint in each way that SPARQLWrapper has, and prints what came as JSON."""

import json
import sys

from SPARQLWrapper import CSV, GET, JSON, JSONLD, POST, POSTDIRECTLY, RDFXML, TURTLE, XML
from SPARQLWrapper import URLENCODED, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed
from urllib.error import HTTPError

SELECT = "SELECT ?url { [] a pwg:State ; schema:url ?url } ORDER BY ?url"
CONSTRUCT = "CONSTRUCT { ?state schema:url ?url } { ?state a pwg:State ; schema:url ?url }"


def ask(query, form=JSON, method=GET, body=URLENCODED, graph=None):
    endpoint = SPARQLWrapper(sys.argv[1], returnFormat=form, defaultGraph=graph)
    endpoint.setMethod(method)
    endpoint.setRequestMethod(body)
    endpoint.setQuery(query)
    try:
        return endpoint.queryAndConvert()
    except QueryBadFormed:
        return 400
    except HTTPError as error:
        return error.code


def urls(**how):
    return [row["url"]["value"] for row in ask(SELECT, **how)["results"]["bindings"]]


print(json.dumps({
    "select": {
        "get": urls(),
        "form": urls(method=POST),
        "direct": urls(method=POST, body=POSTDIRECTLY),
        "one site": urls(graph="urn:pwg:site:nursery.test"),
        "csv": ask(SELECT, CSV).decode().split()[1:],
        "xml": [node.firstChild.data for node in ask(SELECT, XML).getElementsByTagName("literal")],
    },
    "ask": ask("ASK { [] a pwg:State }")["boolean"],
    "triples": [len(ask(CONSTRUCT, form)) for form in (RDFXML, JSONLD)],
    "turtle": ask(CONSTRUCT, TURTLE).decode().count("schema:url"),
    "mistake": ask("SELECT {"),
    "update": [ask("DROP ALL", method=POST, body=body) for body in (URLENCODED, POSTDIRECTLY)],
}))
