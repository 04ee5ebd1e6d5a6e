//! Which model the operator has set up, and where it sends a chat.

use std::path::PathBuf;

use url::Url;

use super::api::{self, Endpoint};
use super::program;
use super::prompt::Prompt;
use super::toolbox::Toolbox;
use crate::model::SiteKey;
use crate::tools::{Failure, Status};

/// pinchtab-webgraph's default.
const ANTHROPIC_MODEL: &str = "claude-opus-4-8";

const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";
const BACKEND: &str = "PINCHTAB_UI_CHAT_BACKEND";
const MODEL: &str = "PINCHTAB_UI_MODEL";

/// What answers in a chat.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Backend {
    /// The graph alone; nothing is sent anywhere
    None,
    /// Anthropic's Messages API, with ANTHROPIC_API_KEY
    #[value(alias = "api")]
    Anthropic,
    /// An OpenAI-compatible endpoint, with OPENAI_BASE_URL and OPENAI_API_KEY
    Openai,
    /// The claude program on the PATH
    #[value(alias = "claude_code")]
    Claude,
}

/// A language model, and the way to it.
pub enum Model {
    Anthropic(Endpoint),
    OpenAi(Endpoint),
    Program { path: PathBuf, name: Option<String> },
}

impl Backend {
    /// The back end that PINCHTAB_UI_CHAT_BACKEND names, if it is set.
    pub fn from_environment() -> Result<Option<Self>, Failure> {
        let read = |name: String| {
            <Self as clap::ValueEnum>::from_str(&name, true).map_err(|_| {
                invalid(format!("{BACKEND} is \"{name}\""))
                    .hint("Set it to none, anthropic, openai or claude.")
            })
        };
        variable(BACKEND).map(read).transpose()
    }

    /// The back end when the operator has named none. As in pinchtab-webgraph, a key is enough.
    pub fn implied() -> Self {
        if variable(ANTHROPIC_KEY).is_some() { Self::Anthropic } else { Self::None }
    }

    /// Reads the rest of the settings from the environment. `name` overrides the model's name there.
    pub fn model(self, name: Option<String>) -> Result<Option<Model>, Failure> {
        Ok(Some(match self {
            Self::None if name.is_some() => {
                return Err(invalid("--chat-model is given, but the chat has no back end")
                    .hint("Choose one with --chat."));
            }
            Self::None => return Ok(None),
            Self::Anthropic => {
                let key = key(ANTHROPIC_KEY)?.ok_or_else(|| {
                    invalid(format!("{ANTHROPIC_KEY} is not set"))
                        .hint("Set it, or give --chat none.")
                })?;
                let base = base_url("ANTHROPIC_BASE_URL", "https://api.anthropic.com")?;
                let name = name.or_else(|| variable(MODEL));
                let model = name.unwrap_or_else(|| ANTHROPIC_MODEL.to_owned());
                Model::Anthropic(Endpoint { base, key: Some(key), model })
            }
            Self::Openai => {
                let model = name.or_else(|| variable(MODEL)).ok_or_else(|| {
                    invalid("the chat's model is not named")
                        .hint(format!("Give --chat-model, or set {MODEL}."))
                })?;
                let base = base_url("OPENAI_BASE_URL", "https://api.openai.com/v1")?;
                Model::OpenAi(Endpoint { base, key: key("OPENAI_API_KEY")?, model })
            }
            Self::Claude => {
                let found = which::which("claude").ok();
                let path =
                    found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
                        invalid("there is no program called claude on the PATH")
                            .hint("Install Claude Code and sign in, or give --chat none.")
                    })?;
                let name = name.or_else(|| variable("PINCHTAB_UI_CLAUDE_CODE_MODEL"));
                Model::Program { path, name }
            }
        }))
    }
}

impl Model {
    pub fn name(&self) -> &str {
        match self {
            Self::Anthropic(endpoint) | Self::OpenAi(endpoint) => &endpoint.model,
            Self::Program { name, .. } => name.as_deref().unwrap_or("Claude"),
        }
    }

    /// What is sent where, as the end of a sentence. It names a URL by its origin alone, because the
    /// rest may hold a credential.
    pub fn disclosure(&self) -> String {
        let to = match self {
            Self::Anthropic(Endpoint { base, model, .. })
            | Self::OpenAi(Endpoint { base, model, .. }) => {
                let is_exposed = base.scheme() == "http" && !SiteKey::is_local(base);
                let caution = if is_exposed { ", unencrypted" } else { "" };
                format!("{model} at {}{caution}", base.origin().ascii_serialization())
            }
            Self::Program { .. } => {
                "the claude program, which passes them to Anthropic or to its own provider".into()
            }
        };
        format!(
            "a chat's messages, the flow being drafted, and the site's pages and data that the \
             model looks up are sent to {to}"
        )
    }

    /// Has the model write the toolbox's reply.
    pub(super) async fn answer(&self, prompt: &Prompt, tools: &Toolbox) -> Result<(), Failure> {
        match self {
            Self::Anthropic(to) => api::converse::<api::Anthropic>(to, prompt, tools).await,
            Self::OpenAi(to) => api::converse::<api::OpenAi>(to, prompt, tools).await,
            Self::Program { path, name } => {
                program::converse(path, name.as_deref(), prompt, tools).await
            }
        }
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

fn key(name: &str) -> Result<Option<String>, Failure> {
    match variable(name) {
        Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Err(invalid(format!("{name} has a character that no key has")).hint("Copy it again."))
        }
        key => Ok(key),
    }
}

fn base_url(name: &str, default: &str) -> Result<Url, Failure> {
    let url = Url::parse(variable(name).as_deref().unwrap_or(default)).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        invalid(format!("{name} is not an HTTP or HTTPS URL"))
            .hint(format!("Write it like {default}."))
    })
}

fn invalid(message: impl std::fmt::Display) -> Failure {
    Failure::new(Status::InvalidSetting, message)
}
