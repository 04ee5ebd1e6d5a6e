//! JSON as people write it, with errors that give the place and the cause.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::error::Category;

use super::spelling::odd_character;

/// Reads a file of JSON.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    parse(&super::read(path).map_err(|error| error.to_string())?)
}

/// Parses a text in which no object may have a key twice, as one of the values would be lost.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    check(text).and_then(|()| parse_generated(text))
}

/// Refuses what [`parse`] would, without keeping the value.
pub fn check(text: &str) -> Result<(), String> {
    parse_generated(text).map(|Distinct| ())
}

/// Parses a text that a program wrote, in one pass.
pub fn parse_generated<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| explain(&error, text))
}

fn explain(error: &serde_json::Error, text: &str) -> String {
    if text.trim().is_empty() {
        return "it is empty".to_owned();
    }
    let said = error.to_string();
    let said = said.rsplit_once(" at line ").map_or(&*said, |(said, _)| said);
    // The parser counts bytes, and an editor characters.
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let before = line.char_indices().take_while(|(at, _)| *at < error.column());
    let (column, found) = before.fold((0_usize, ' '), |(column, _), (_, c)| (column + 1, c));
    let cause = match (error.classify(), found) {
        (Category::Eof, _) => "it ends before all its brackets and quotes are closed",
        (Category::Data, _) => said,
        _ if said.starts_with("recursion") => "it nests 128 levels deep, which is over the limit",
        _ if said == "invalid escape" => r"a backslash must be written as \\",
        (_, '/' | '#') => "JSON has no comments",
        (_, '\'') => "JSON takes only double quotes",
        _ => odd_character(found).unwrap_or(said),
    };
    format!("line {}, column {}: {cause}", error.line(), column.max(1))
}

/// Any value whose objects have each key once. Keys that stand for comments may repeat.
struct Distinct;

impl<'de> Deserialize<'de> for Distinct {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for Distinct {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        let mut keys = HashSet::new();
        while let Some(key) = object.next_key::<String>()? {
            if let Some(key) = keys.replace(key).filter(|key| !is_comment(key)) {
                return Err(de::Error::custom(format!("the key {key:?} is given twice")));
            }
            object.next_value::<Self>()?;
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}

/// Whether a key is one of those that people use for the comments that JSON lacks.
pub fn is_comment(key: &str) -> bool {
    key.starts_with('_') || key.starts_with("//")
}
