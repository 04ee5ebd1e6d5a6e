//! One WebDriver session, and the guarded browser behind it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use serde_json::Value;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use url::Url;

use super::server::{Server, debugging_socket};
use crate::browser::bidi::{Bidi, Contexts};
use crate::browser::cdp::{Cdp, Targets};
use crate::browser::rpc::{Connection, Listener};
use crate::browser::{Browser, text};

/// How often a session is asked whether it is there, which also keeps it from expiring.
const PULSE: Duration = Duration::from_secs(5);

/// The timeout of a quick WebDriver command. With `PULSE` it is less than a page may take, so
/// that a silent node is not mistaken for a slow page.
const ANSWER_TIME: Duration = Duration::from_secs(15);

pub(super) struct Session {
    client: Client,
    pub browser: Box<dyn Browser>,
    pub leases: AtomicUsize,
}

type Attached = (Box<dyn Browser>, Arc<Connection>);

impl Session {
    pub async fn start(server: &Server) -> Result<Self, String> {
        let mut wanted = server.capabilities.clone();
        loop {
            let client = create(server, wanted.clone()).await?;
            let offered = Value::Object(client.capabilities().cloned().unwrap_or_default());
            let cause = match attach(server, &offered).await {
                Ok((browser, connection)) => {
                    tokio::spawn(watch(client.clone(), Arc::downgrade(&connection)));
                    return Ok(Self { client, browser, leases: AtomicUsize::new(0) });
                }
                Err(cause) => cause,
            };
            delete(client).await;
            // Only now is a Chromium asked for BiDi, which slows it even when it is not used.
            if wanted.insert("webSocketUrl".to_owned(), true.into()).is_some() {
                return Err(cause);
            }
        }
    }

    /// How many windows it has or is about to get.
    pub fn windows(&self) -> usize {
        self.leases.load(Ordering::SeqCst)
    }

    /// Closes its windows while they are guarded, then deletes it.
    pub async fn end(&self) {
        let _ = timeout(ANSWER_TIME, self.browser.close()).await; // It is deleted either way.
        delete(self.client.clone()).await;
    }
}

async fn create(server: &Server, wanted: Capabilities) -> Result<Client, String> {
    let mut builder = ClientBuilder::rustls().map_err(|error| error.to_string())?;
    let client = builder.capabilities(wanted).connect(server.url.as_str()).await;
    // A Grid appends its build and its host to the error message.
    client
        .map_err(|error| error.to_string().lines().take(1).flat_map(str::chars).take(300).collect())
}

async fn delete(client: Client) {
    let _ = timeout(ANSWER_TIME, client.close()).await; // A lost node has nothing left to delete.
}

/// Fails the connection once its session stops answering. A socket can outlast its machine.
async fn watch(client: Client, connection: Weak<Connection>) {
    while connection.strong_count() > 0
        && matches!(timeout(ANSWER_TIME, client.get_timeouts()).await, Ok(Ok(_)))
    {
        tokio::time::sleep(PULSE).await;
    }
    connection.upgrade().inspect(|connection| connection.give_up());
}

/// Puts the best guard in place that the session allows.
async fn attach(server: &Server, offered: &Value) -> Result<Attached, String> {
    let mut cause = "it offers neither CDP nor BiDi, so its writes could not be stopped".to_owned();
    if let Some(url) = cdp_address(server, offered).await {
        let targets = Arc::new(Targets::new(server.guard.clone()));
        match dial(server, &url, targets.clone()).await {
            Ok(connection) => {
                let cdp = Cdp::take_over(connection.clone(), targets).await;
                return Ok((Box::new(cdp.map_err(|error| error.to_string())?), connection));
            }
            Err(error) => cause = error,
        }
    }
    let url = offered["webSocketUrl"].as_str().ok_or(cause)?;
    let contexts = Arc::new(Contexts::new(server.guard.clone()));
    let connection = dial(server, url, contexts.clone()).await?;
    let version = format!("{}/{}", text(&offered["browserName"]), text(&offered["browserVersion"]));
    let bidi = Bidi::take_over(connection.clone(), contexts, version).await;
    Ok((Box::new(bidi.map_err(|error| error.to_string())?), connection))
}

async fn cdp_address(server: &Server, offered: &Value) -> Option<String> {
    // Older Firefoxes offer a part of CDP that cannot stop requests.
    let options = offered.get("goog:chromeOptions").or(offered.get("ms:edgeOptions"))?;
    if let Some(url) = offered["se:cdp"].as_str() {
        return Some(url.to_owned());
    }
    // This address is on the server's own loopback.
    let address = options["debuggerAddress"].as_str().filter(|_| server.is_local())?;
    debugging_socket(&format!("http://{address}")).await.ok()
}

async fn dial(
    server: &Server,
    offered: &str,
    listener: Arc<dyn Listener>,
) -> Result<Arc<Connection>, String> {
    let offered = Url::parse(offered).map_err(|error| format!("its socket has no URL: {error}"))?;
    let mut routes = Vec::new();
    // A Grid names the address that its nodes know, which a container's network may hide.
    if let Some(path) = offered.path().find("/session/").map(|at| &offered.path()[at + 1..])
        && path.contains("/se/")
    {
        let origin = server.url.origin().ascii_serialization().replacen("http", "ws", 1);
        routes.push((format!("{origin}{}{path}", server.url.path()), server.authorization()));
    }
    routes.push((offered.into(), None));
    let mut cause = String::new();
    for (url, authorization) in routes {
        let mut request = url.into_client_request().map_err(|error| error.to_string())?;
        if let Some(value) = authorization.and_then(|value| value.parse().ok()) {
            request.headers_mut().insert("Authorization", value);
        }
        cause = match timeout(ANSWER_TIME, Connection::over_websocket(request, listener.clone()))
            .await
        {
            Ok(Ok(connection)) => return Ok(connection),
            Ok(Err(error)) => error.to_string(),
            Err(error) => error.to_string(),
        };
    }
    Err(format!("its socket cannot be reached ({cause})"))
}
