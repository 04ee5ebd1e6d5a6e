//! Finding misspelt names and keys.

use serde_json::{Map, Value};

use super::json::is_comment;

/// The known name that a misspelt one is likely to mean.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.trim().to_lowercase();
    let distance = |known: &str| strsim::osa_distance(&name, &known.to_lowercase());
    let near = known.into_iter().filter(|known| distance(known) <= 1 + known.len() / 6);
    near.min_by_key(|known| distance(known))
}

/// Each unknown key that is close to a known key which the object lacks, with that key. Comment
/// keys are ignored.
pub fn misspelt<'a>(
    given: &'a Map<String, Value>,
    known: &'a [&str],
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let lacking = || known.iter().copied().filter(|key| !given.contains_key(*key));
    let unknown = given.keys().filter(|key| !known.contains(&key.as_str()) && !is_comment(key));
    unknown.filter_map(move |key| Some((key.as_str(), nearest(key, lacking())?)))
}

/// Refuses a value that has a misspelt key.
pub fn check_keys(given: &Value, known: &[&str]) -> Result<(), String> {
    match given.as_object().and_then(|given| misspelt(given, known).next()) {
        Some((key, near)) => Err(format!("there is no key {key:?} (did you mean {near:?}?)")),
        None => Ok(()),
    }
}
