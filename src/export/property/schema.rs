//! Which labels, properties and relationships the facts of a graph become.

use crate::store::vocab::{self as v, Name};

/// The label that all of pwg's nodes have beside their own, which sets them apart from other data.
pub const COMMON_LABEL: &str = "Pwg";

/// The Cypher statements that make keys unique and a site's nodes quick to find. They name only
/// pwg's common label, so they put no rule on other data, and they can be run again.
pub const CONSTRAINTS: [&str; 2] = [
    "CREATE CONSTRAINT pwg_key IF NOT EXISTS FOR (n:Pwg) REQUIRE n.key IS UNIQUE",
    "CREATE INDEX pwg_site IF NOT EXISTS FOR (n:Pwg) ON (n.site)",
];

/// The type of a property's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Integer,
    /// A boolean. It is always present, as `NOT null` is not true in Cypher.
    Flag,
    /// A list of texts.
    Texts,
}

/// A property that nodes of one label can have.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub name: &'static str,
    pub kind: Type,
    /// The RDF property that it comes from.
    pub source: Name,
}

macro_rules! labels {
    ($($label:ident $segment:literal { $($name:literal $kind:ident $source:ident),* $(,)? })*) => {
        /// What a node is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Label { $($label,)* }

        impl Label {
            pub const ALL: &[Self] = &[$(Self::$label,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$label => stringify!($label),)* }
            }

            /// The properties that its nodes can have, beside `key`, `site` and `id`.
            pub fn properties(self) -> &'static [Property] {
                match self {
                    $(Self::$label => {
                        &[$(Property { name: $name, kind: Type::$kind, source: v::$source },)*]
                    })*
                }
            }

            /// The label of a node, from the part of its IRI that says what it is.
            pub(super) fn of(iri: &str) -> Option<Self> {
                match iri.split(':').nth(4).unwrap_or("site") {
                    $($segment => Some(Self::$label),)*
                    _ => None,
                }
            }
        }
    };
}

labels! {
    Site "site" { "name" Text IDENTIFIER, "complete" Flag COMPLETE, "stopped" Text STOPPED }
    State "state" {
        "title" Text TITLE, "name" Text LABEL, "url" Text URL, "kind" Text KIND, "depth" Integer DEPTH,
        "language" Text LANGUAGE, "headings" Texts HEADINGS, "text" Texts TEXT,
        "status" Integer STATUS, "error" Text ERROR, "sends" Texts SENDS, "notes" Texts NOTES,
        "scriptErrors" Texts SCRIPT_ERRORS, "failedRequests" Texts FAILED_REQUESTS,
        "recordedBy" Text RECORDED_BY, "recordedAt" Text RECORDED_AT,
    }
    Template "template" {}
    Control "control" {
        "name" Text LABEL, "kind" Text KIND, "role" Text ROLE, "tag" Text TAG, "hint" Text COMMENT,
        "context" Texts CONTEXT, "href" Text HREF, "accept" Text ACCEPT, "testId" Text TEST_ID,
        "selector" Text SELECTOR, "unnamed" Flag UNNAMED, "navigation" Flag NAVIGATION,
        "inline" Flag INLINE, "hover" Flag HOVER, "gesture" Text GESTURE, "times" Integer TIMES,
        "predicted" Flag PREDICTED,
        "skipped" Text SKIPPED, "sends" Texts SENDS, "note" Text NOTES, "wrote" Flag WROTE,
        "recordedBy" Text RECORDED_BY, "recordedAt" Text RECORDED_AT,
    }
    Address "address" { "url" Text URL, "skipped" Text SKIPPED }
    Form "form" {
        "title" Text TITLE, "method" Text HTTP_METHOD, "dialog" Flag DIALOG, "secondary" Flag SECONDARY,
        "submitButtons" Texts SUBMIT_BUTTONS, "submitSelector" Text SUBMIT_SELECTOR,
        "target" Text FORM_TARGET,
    }
    Field "field" {
        "name" Text LABEL, "kind" Text KIND, "position" Integer POSITION, "inputName" Text VALUE_NAME,
        "required" Flag VALUE_REQUIRED, "options" Texts OPTIONS, "value" Text DEFAULT_VALUE,
        "accept" Text ACCEPT, "selector" Text SELECTOR, "placeholder" Text PLACEHOLDER,
        "pattern" Text VALUE_PATTERN, "min" Text MIN_VALUE, "max" Text MAX_VALUE,
        "minLength" Integer MIN_LENGTH, "maxLength" Integer MAX_LENGTH, "multiple" Flag MULTIPLE_VALUES,
    }
    Collection "collection" {
        "title" Text TITLE, "kind" Text KIND, "columns" Texts COLUMNS, "count" Integer NUMBER_OF_ITEMS,
        "shape" Text SHAPE, "secondary" Flag SECONDARY,
    }
    Item "item" {
        "content" Text TEXT, "cells" Texts CELLS, "position" Integer POSITION, "level" Integer LEVEL,
        "links" Texts LINKS, "linkTexts" Texts LINK_TEXTS,
    }
    Action "action" {
        "name" Text NAME, "kind" Text ACTION_KIND, "area" Text AREA, "pattern" Text URL_PATTERN,
        "writes" Flag WRITES, "request" Text REQUEST, "button" Text BUTTON,
        "recordNoun" Text RECORD_NOUN, "recordPattern" Text RECORD_PATTERN,
        "recordRequired" Flag RECORD_REQUIRED, "secondary" Flag SECONDARY_ACTION,
    }
    Input "input" {
        "name" Text NAME, "label" Text INPUT_LABEL, "kind" Text INPUT_KIND,
        "position" Integer INPUT_POSITION, "required" Flag INPUT_REQUIRED,
        "options" Texts INPUT_OPTIONS,
    }
}

/// One click from a state to another, through the first control that a route may use.
pub const CLICK: &str = "CLICK";

/// The texts that a click takes from its control. No other relationship has properties.
pub const CLICK_PROPERTIES: [&str; 3] = ["name", "kind", "selector"];

/// The other types of relationship, and the facts that they stand for.
pub const RELATIONSHIPS: [(&str, Name); 17] = [
    ("ROOT", v::ROOT),
    ("WITHIN", v::WITHIN),
    ("HAS_TEMPLATE", v::TEMPLATE),
    ("HAS_CONTROL", v::CONTROL),
    ("HAS_FORM", v::FORM),
    ("HAS_COLLECTION", v::COLLECTION),
    ("HAS_FIELD", v::FIELD),
    ("HAS_ITEM", v::ITEM),
    ("LEADS_TO", v::LEADS_TO),
    ("TARGETS", v::TARGET),
    ("SHOWS", v::SHOWS),
    ("REACHED_BY", v::VIA),
    ("OFFERED_ON", v::OFFERED_ON),
    ("PERFORMED_ON", v::PERFORMED_ON),
    ("TRIGGERED_BY", v::TRIGGER),
    ("HAS_INPUT", v::INPUT),
    ("LISTED_ON", v::RECORD_LIST),
];
