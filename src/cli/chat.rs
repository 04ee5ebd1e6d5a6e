//! The flags of `pwg serve` that give its chat a language model.

use clap::builder::NonEmptyStringValueParser;

use crate::chat::{Backend, Model};
use crate::tools::Failure;

#[derive(clap::Args)]
pub struct ChatFlags {
    /// What answers in Chat [default: anthropic if ANTHROPIC_API_KEY is set, else none]
    #[arg(long, value_name = "BACKEND")]
    chat: Option<Backend>,
    /// The language model that Chat uses
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    chat_model: Option<String>,
}

impl ChatFlags {
    /// The model that the flags or the environment choose, and the warning to give at start-up.
    pub fn model(self) -> Result<(Option<Model>, Option<String>), Failure> {
        let named = if self.chat.is_some() { self.chat } else { Backend::from_environment()? };
        let is_asked_for = named.is_some() || self.chat_model.is_some();
        let model = match named.unwrap_or_else(Backend::implied).model(self.chat_model) {
            // Variables that are meant for another program must not keep the server from starting.
            Err(failure) if !is_asked_for => {
                return Ok((None, Some(format!("Chat has no model, because {failure}"))));
            }
            model => model?,
        };
        let why = if named.is_some() { "" } else { ", because ANTHROPIC_API_KEY is set" };
        let sent = model.as_ref().map(Model::disclosure);
        let warn = |sent| format!("Chat has a model{why}: {sent}. --chat none turns it off");
        Ok((model, sent.map(warn)))
    }
}
