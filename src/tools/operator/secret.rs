//! The `secret` operation: values that are typed by name and masked everywhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::secrets::{Pattern, Vault};
use crate::tools::settings::values::web_url;
use crate::tools::{Context, Failure};

#[derive(Deserialize, JsonSchema, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    pub op: Op,
}

#[derive(Deserialize, JsonSchema, clap::Subcommand)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    /// Register a secret, whose value is read from standard input
    Set {
        /// The name that `pwg page type --secret` takes
        name: String,
        /// The only origin on which it may be typed
        #[arg(long, value_name = "URL", value_parser = web_url)]
        #[schemars(with = "String")]
        origin: Url,
        /// The secret itself, which is never an argument of the command
        #[arg(skip)]
        value: String,
    },
    /// List the secrets' names and the patterns that are on
    List,
    /// Forget a secret
    Remove {
        /// Its name
        name: String,
    },
    /// Mask kinds of text in sessions and crawls from now on
    Mask {
        /// The kinds
        #[arg(required = true, value_delimiter = ',')]
        patterns: Vec<Pattern>,
        /// Stop masking them
        #[arg(long)]
        #[serde(default)]
        off: bool,
    },
}

/// What is registered. It holds no value.
#[derive(Serialize, JsonSchema)]
pub struct Registered {
    pub secrets: Vec<RegisteredSecret>,
    pub patterns: Vec<Pattern>,
}

#[derive(Serialize, JsonSchema)]
pub struct RegisteredSecret {
    pub name: String,
    pub origin: String,
    pub in_keyring: bool,
}

pub fn run(Args { op }: Args, context: &Context) -> Result<Registered, Failure> {
    let folder = context.home.path();
    let mut vault =
        if matches!(op, Op::List) { Vault::open(folder)? } else { Vault::edit(folder)? };
    match op {
        Op::List => {}
        Op::Set { name, origin, value } => {
            if !vault.set(&name, &origin, &value)? {
                context.progress.warn("No keyring took the value, so it is in a file of the data folder that only you can read.");
            }
        }
        Op::Remove { name } => vault.remove(&name)?,
        Op::Mask { patterns, off } => {
            vault.patterns.retain(|pattern| !patterns.contains(pattern));
            if !off {
                vault.patterns.extend(patterns);
            }
            vault.save()?;
        }
    }
    let secrets = vault.list().map(|(name, origin, in_keyring)| RegisteredSecret {
        name: name.to_string(),
        origin: origin.to_string(),
        in_keyring,
    });
    Ok(Registered { secrets: secrets.collect(), patterns: vault.patterns.clone() })
}
