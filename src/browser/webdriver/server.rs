//! A WebDriver server: where it is, what to ask it for, and how much room it has.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use fantoccini::wd::Capabilities;
use serde_json::Value;
use url::Url;

use super::capabilities;
use crate::browser::{Guard, Launch, text};
use crate::http;
use crate::model::SiteKey;

const STATUS_TIME: Duration = Duration::from_secs(5);
const MAX_STATUS_BYTES: usize = 10 << 20;

/// The names that WebDriver knows browsers by, best guarded first, each with a word that users
/// know it by.
const BROWSERS: [(&str, &str); 3] =
    [("chrome", "chrom"), ("MicrosoftEdge", "edge"), ("firefox", "firefox")];

pub(super) struct Server {
    /// The server's URL, with a trailing slash.
    pub url: Url,
    pub capabilities: Capabilities,
    pub guard: Guard,
}

impl Server {
    /// Fails if nothing answers there, or if it is a Grid without the browser.
    pub async fn at(url: &Url, settings: &Launch) -> Result<Self, String> {
        http::choose_tls();
        let mut url = url.clone();
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        let mut server =
            Self { url, capabilities: Capabilities::new(), guard: settings.guard.clone() };
        let named = settings.program.as_ref().map(|name| name.to_string_lossy());
        let name = choose_browser(named.as_deref(), &server.status().await?)?;
        server.capabilities = capabilities::of(&name, settings, server.is_local());
        Ok(server)
    }

    /// Whether it runs on this machine.
    pub fn is_local(&self) -> bool {
        SiteKey::is_local(&self.url)
    }

    /// The header that the username and password in its URL make.
    pub fn authorization(&self) -> Option<String> {
        let pair = format!("{}:{}", self.url.username(), self.url.password()?);
        Some(format!("Basic {}", BASE64_STANDARD.encode(pair)))
    }

    /// How many more sessions it would start without making them wait.
    pub async fn room(&self) -> usize {
        let name = self.capabilities.get("browserName").map_or("", text);
        self.status().await.map_or(0, |status| free_slots(&status, name))
    }

    async fn status(&self) -> Result<Value, String> {
        Ok(get_json(format!("{}status", self.url)).await?["value"].take())
    }
}

/// What a URL answers; null if that is not JSON, as hosts need not have a status page.
async fn get_json(url: String) -> Result<Value, String> {
    let get = async {
        let response = http::direct()?.get(url).timeout(STATUS_TIME).send().await?;
        http::read_body(response, MAX_STATUS_BYTES).await
    };
    let body =
        get.await.map_err(|error| format!("it does not answer ({})", http::root_cause(&error)))?;
    Ok(serde_json::from_slice(&body).unwrap_or_default())
}

/// The socket of the Chromium whose debugging port is at this URL.
pub async fn debugging_socket(origin: &str) -> Result<String, String> {
    let about = get_json(format!("{origin}/json/version")).await?;
    let socket = about["webSocketDebuggerUrl"].as_str().ok_or("it is no Chromium's debugging port");
    Ok(socket?.to_owned())
}

fn choose_browser(named: Option<&str>, status: &Value) -> Result<String, String> {
    let wanted = match named {
        Some(named) => {
            let known = BROWSERS.iter().find(|(_, word)| named.to_lowercase().contains(word));
            vec![known.map_or(named, |(name, _)| name)]
        }
        None => BROWSERS.map(|(name, _)| name).to_vec(),
    };
    let offered = |name: &&str| {
        status.get("nodes").is_none() || nodes(status).flat_map(slots).any(|slot| runs(slot, name))
    };
    let found = wanted.iter().copied().find(offered).map(str::to_owned);
    found.ok_or_else(|| format!("none of its nodes has {}", wanted.join(" or ")))
}

fn free_slots(status: &Value, browser: &str) -> usize {
    if status.get("nodes").is_none() {
        return if status["ready"] == false { 0 } else { usize::MAX };
    }
    let free = |node| {
        let busy = slots(node).filter(|slot| !slot["session"].is_null()).count();
        let idle = slots(node).filter(|slot| slot["session"].is_null() && runs(slot, browser));
        let most = node["maxSessions"].as_u64().map_or(usize::MAX, |most| most as usize);
        idle.count().min(most.saturating_sub(busy))
    };
    nodes(status).map(free).sum()
}

fn nodes(status: &Value) -> impl Iterator<Item = &Value> {
    status["nodes"].as_array().into_iter().flatten().filter(|node| node["availability"] == "UP")
}

fn slots(node: &Value) -> impl Iterator<Item = &Value> {
    node["slots"].as_array().into_iter().flatten()
}

fn runs(slot: &Value, browser: &str) -> bool {
    text(&slot["stereotype"]["browserName"]).eq_ignore_ascii_case(browser)
}
