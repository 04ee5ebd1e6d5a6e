//! The RDF terms of a graph, as `queries/ontology.ttl` describes them, and the names of its nodes.

use oxigraph::model::{NamedNode, NamedNodeRef};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub type Name = NamedNodeRef<'static>;

macro_rules! terms {
    ($($prefix:literal { $($name:ident $local:literal),* $(,)? })*) => {
        $($(pub const $name: Name = NamedNodeRef::new_unchecked(concat!($prefix, $local));)*)*
        pub const ALL: &[Name] = &[$($($name,)*)*];
    };
}

terms! {
    "urn:pwg:graph:" {
        CRAWL "crawl", RECORDED "recorded", REPLAY "replay", REPORTS "report", DERIVED "derived",
        ACTIONS "actions",
    }
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#" { TYPE "type" }
    "http://www.w3.org/2000/01/rdf-schema#" { LABEL "label", COMMENT "comment" }
    "http://purl.org/dc/terms/" { TITLE "title", LANGUAGE "language", IDENTIFIER "identifier" }
    "https://schema.org/" {
        URL "url", TEXT "text", POSITION "position", NUMBER_OF_ITEMS "numberOfItems",
        VALUE_NAME "valueName", VALUE_REQUIRED "valueRequired", DEFAULT_VALUE "defaultValue",
        HTTP_METHOD "httpMethod", VALUE_PATTERN "valuePattern", MIN_VALUE "minValue",
        MAX_VALUE "maxValue", MIN_LENGTH "valueMinLength", MAX_LENGTH "valueMaxLength",
        MULTIPLE_VALUES "multipleValues",
    }
    "urn:pwg:vocab:" {
        SITE_CLASS "Site", STATE_CLASS "State", CONTROL_CLASS "Control", ADDRESS_CLASS "Address",
        FORM_CLASS "Form", FIELD_CLASS "Field", COLLECTION_CLASS "Collection",
        ROOT "root", REPORT "report", ORIGIN "origin", COMPLETE "complete", STOPPED "stopped",
        KIND "kind", WITHIN "within", TEMPLATE "template", HEADINGS "headings", STATUS "status",
        ERROR "error", SENDS "sends", NOTES "notes", ASSETS "assets",
        SCRIPT_ERRORS "scriptErrors", FAILED_REQUESTS "failedRequests",
        CONTROL "control", FORM "form", COLLECTION "collection",
        CONTROL_ORDER "controlOrder", FORM_ORDER "formOrder", COLLECTION_ORDER "collectionOrder",
        ROLE "role", TAG "tag", UNNAMED "unnamed", CONTEXT "context", NAVIGATION "navigation",
        INLINE "inline", HOVER "hover", GESTURE "gesture", TIMES "times",
        HREF "href", ACCEPT "accept", TEST_ID "testId",
        SELECTOR "selector", TARGET "target", LEADS_TO "leadsTo", PREDICTED "predicted",
        SKIPPED "skipped", SHOWS "shows", WROTE "wrote",
        DIALOG "dialog", SECONDARY "secondary", FIELD "field", SUBMIT_BUTTONS "submitButtons",
        SUBMIT_SELECTOR "submitSelector", OPTIONS "options", OPTION_COUNT "optionCount",
        PLACEHOLDER "placeholder", FORM_TARGET "formTarget",
        COLUMNS "columns", ITEM "item", CELLS "cells", LEVEL "level", SHAPE "shape",
        LINKS "links", LINK_TEXTS "linkTexts",
        RECORDED_BY "recordedBy", RECORDED_AT "recordedAt",
        TRACK_RECORD_CLASS "TrackRecord", ON_STATE "onState", OF_CONTROL "ofControl",
        SUCCESSES "successes", FAILURES "failures", LAST_SUCCESS "lastSuccess",
        LAST_FAILURE "lastFailure",
        ACTION_CLASS "Action", ACTION_ID "actionId", NAME "name", ACTION_KIND "actionKind",
        AREA "area", URL_PATTERN "urlPattern", WRITES "writes", REQUEST "request",
        SECONDARY_ACTION "secondaryAction",
        RECORD_NOUN "recordNoun", RECORD_PATTERN "recordPattern", RECORD_REQUIRED "recordRequired",
        RECORD_LIST "recordList", OFFERED_ON "offeredOn", PERFORMED_ON "performedOn",
        TRIGGER "trigger", BUTTON "button", INPUT "input",
        INPUT_CLASS "Input", INPUT_POSITION "inputPosition", INPUT_LABEL "inputLabel",
        INPUT_KIND "inputKind", INPUT_REQUIRED "inputRequired", INPUT_OPTIONS "inputOptions",
    }
    "urn:pwg:derived:" {
        DEPTH "depth", PARENT "parent", VIA "via", NEAREST "nearest", SPEAKS "speaks",
        POSTINGS "postings", WORDS "words", JOURNAL_LENGTH "journalLength", PACKED "packed",
        ARRIVAL "arrival", WIRING "wiring", REMOVALS_DUE "removalsDue",
        UNSTEADY "unsteady", STEADY_ARRIVAL "steadyArrival", STEADY_NEAREST "steadyNearest",
        PACKED_ACTIONS "actions", ACTIONS_OUTDATED "actionsOutdated",
    }
}

/// The usual short names for the namespaces.
pub const PREFIXES: &[(&str, &str)] = &[
    ("pwg", "urn:pwg:vocab:"),
    ("derived", "urn:pwg:derived:"),
    ("graph", "urn:pwg:graph:"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("dcterms", "http://purl.org/dc/terms/"),
    ("schema", "https://schema.org/"),
    ("xsd", "http://www.w3.org/2001/XMLSchema#"),
];

/// The prefix of the IRIs of a site and of its nodes.
pub const SITE_PREFIX: &str = "urn:pwg:site:";

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Percent-encodes a text so that it can end an IRI or appear in a space-separated list.
pub fn escape(id: &str) -> String {
    utf8_percent_encode(id, RESERVED).to_string()
}

/// Undoes [`escape`].
pub fn unescape(id: &str) -> String {
    if !id.contains('%') {
        return id.to_owned();
    }
    percent_decode_str(id).decode_utf8_lossy().into_owned()
}

/// An IRI with the short name of its namespace, else in angle brackets.
pub fn short(iri: &str) -> String {
    let shorten =
        |(name, namespace): &(&str, &str)| Some(format!("{name}:{}", iri.strip_prefix(namespace)?));
    PREFIXES.iter().find_map(shorten).unwrap_or_else(|| format!("<{iri}>"))
}

/// The kinds of node that a site has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    State,
    Control,
    Address,
    Template,
    Form,
    Field,
    Collection,
    Item,
    Index,
    Track,
    Action,
    Input,
}

impl Node {
    /// The segment of a node's IRI that names its kind.
    fn segment(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Control => "control",
            Self::Address => "address",
            Self::Template => "template",
            Self::Form => "form",
            Self::Field => "field",
            Self::Collection => "collection",
            Self::Item => "item",
            Self::Index => "index",
            Self::Track => "track",
            Self::Action => "action",
            Self::Input => "input",
        }
    }
}

/// Names the nodes of one site, so that several sites can share a dataset.
#[derive(Clone, Debug)]
pub struct Names {
    pub site: NamedNode,
}

impl Names {
    pub fn of(site: &str) -> Self {
        Self { site: NamedNode::new_unchecked(format!("{SITE_PREFIX}{}", escape(site))) }
    }

    pub fn node(&self, kind: Node, id: &str) -> NamedNode {
        let (site, kind) = (self.site.as_str(), kind.segment());
        NamedNode::new_unchecked(format!("{site}:{kind}:{}", escape(id)))
    }

    /// A node's id, still escaped, if the node is of a kind.
    pub fn id_if<'n>(&self, kind: Node, node: &'n NamedNode) -> Option<&'n str> {
        let rest = node.as_str().strip_prefix(self.site.as_str())?.strip_prefix(':')?;
        rest.strip_prefix(kind.segment())?.strip_prefix(':')
    }
}

/// The id that a node's name was made from.
pub fn id_of(node: &NamedNode) -> String {
    unescape(node.as_str().rsplit(':').next().unwrap_or_default())
}

/// Stands for a line break inside one entry of a list. It is all but unknown in real text, so that
/// searching the literal finds what the page said.
const ESCAPE: char = '␛';

/// Puts a list of texts in one literal, an entry to a line.
pub fn join_lines(entries: &[String]) -> String {
    let escaped = entries.iter().map(|entry| entry.replace(ESCAPE, "␛e").replace('\n', "␛n"));
    escaped.collect::<Vec<_>>().join("\n")
}

/// Undoes [`join_lines`].
pub fn split_lines(literal: &str) -> Vec<String> {
    literal.split('\n').map(|line| line.replace("␛n", "\n").replace("␛e", "␛")).collect()
}
