//! Code shared by the readers of pinchtab-webgraph's two JSON formats.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use url::Url;

use crate::model::{State, StateId};
use crate::store::Origin;

/// The entries of a file's lists, as model types.
#[derive(Default)]
pub struct Found {
    pub origin: Origin,
    pub root: Option<StateId>,
    pub states: Vec<State>,
}

/// Reads a list in which a null is the same as a missing key. It takes an entry at a time, since a
/// whole file as a `Value` is twenty times its size.
pub fn entries<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    list: D,
) -> Result<Vec<T>, D::Error> {
    struct Cleaned<T>(T);
    impl<'de, T: DeserializeOwned> Deserialize<'de> for Cleaned<T> {
        fn deserialize<D: Deserializer<'de>>(entry: D) -> Result<Self, D::Error> {
            let mut json = Value::deserialize(entry)?;
            drop_nulls(&mut json);
            drop_logins(&mut json);
            serde_json::from_value(json).map(Self).map_err(Error::custom)
        }
    }
    let entries = Option::<Vec<Cleaned<T>>>::deserialize(list)?;
    Ok(entries.into_iter().flatten().map(|entry| entry.0).collect())
}

fn drop_nulls(json: &mut Value) {
    match json {
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(values) => values.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Removes usernames and passwords from URLs, since pinchtab-webgraph copies the start URL's into
/// every URL derived from it. Page content is left unchanged.
pub fn drop_logins(json: &mut Value) {
    const SAID: [&str; 5] = ["collections", "form", "label", "text", "title"];
    match json {
        Value::Object(map) => map
            .iter_mut()
            .filter(|(key, _)| !SAID.contains(&key.as_str()))
            .for_each(|(_, value)| drop_logins(value)),
        Value::Array(values) => values.iter_mut().for_each(drop_logins),
        Value::String(text) if text.starts_with("http") && text.contains('@') => {
            if let Some(mut url) = Url::parse(text).ok().filter(|url| url.authority().contains('@'))
            {
                let _ = (url.set_username(""), url.set_password(None)); // It has a host.
                *text = url.into();
            }
        }
        _ => {}
    }
}
