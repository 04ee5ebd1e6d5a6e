//! What the tools of a live session share.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Context, Failure};
use crate::live::{Client, Request};

/// The argument that chooses a session.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct InSession {
    /// The session's name, if it is not the default one.
    pub session: Option<String>,
}

impl InSession {
    pub fn call<T: DeserializeOwned>(
        &self,
        request: &Request,
        context: &Context,
    ) -> Result<T, Failure> {
        Ok(Client::new(&context.home, self.session.as_deref())?.call(request)?)
    }
}

/// The arguments that name an element.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Element {
    /// The element's number, from page_look. Or name it by text, selector or at.
    #[serde(rename = "ref", serialize_with = "as_text")]
    element: Option<u32>,
    /// The name of the control or field, or a text that the element shows.
    text: Option<String>,
    /// A CSS selector; " >>> " enters a frame or shadow root.
    selector: Option<String>,
    /// A point of the viewport, as "X,Y".
    at: Option<String>,
}

fn as_text<S: serde::Serializer>(number: &Option<u32>, to: S) -> Result<S::Ok, S::Error> {
    number.map(|number| number.to_string()).serialize(to)
}

/// Reads a tool's flat arguments as the one variant that they name, which says what is missing.
pub fn narrowed<T: DeserializeOwned>(args: &impl Serialize) -> Result<T, Failure> {
    let narrow = || {
        let mut given = serde_json::to_value(args)?;
        given
            .as_object_mut()
            .into_iter()
            .for_each(|given| given.retain(|_, value| !value.is_null()));
        serde_json::from_value(given)
    };
    narrow().map_err(|error| Failure::usage(error).hint("Add that argument and call again."))
}
