//! Listening, and the life of a connection.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::gate::Gate;
use super::router::{Extras, router};
use crate::tools::{Failure, Service};

/// How long a connection may take to send a request's head, or stay idle between requests.
const HEAD_TIME: Duration = Duration::from_secs(30);

/// Where to listen, and whom to answer.
pub struct Listening {
    pub host: String,
    /// The port. 0 takes any free one.
    pub port: u16,
    pub token: Option<String>,
    /// Host names to answer under, besides `localhost` and addresses.
    pub names: Vec<String>,
}

/// A server that is listening, and answers once it is [run](Self::run).
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    gate: Gate,
}

impl Server {
    pub async fn bind(asked: Listening) -> Result<Self, Failure> {
        let Listening { host, port, token, names } = asked;
        let refused = |error| Failure::listening(&host, port, error);
        let listener = TcpListener::bind((host.as_str(), port)).await.map_err(refused)?;
        let address = TcpListener::local_addr(&listener).map_err(refused)?;
        Ok(Self { listener, address, gate: Gate::new(address.ip(), token, names)?.bound_as(host) })
    }

    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        self.address.ip().is_loopback()
    }

    /// The web app's URL, with the token if every route needs it.
    pub fn url(&self) -> String {
        if self.gate.is_locked() { self.url_with_token() } else { self.plain_url() }
    }

    /// The token goes in the fragment, which a browser sends to no server.
    pub fn url_with_token(&self) -> String {
        let token = url::form_urlencoded::byte_serialize(self.gate.token().as_bytes());
        format!("{}#token={}", self.plain_url(), String::from_iter(token))
    }

    fn plain_url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(IpAddr::V4(Ipv4Addr::LOCALHOST));
        }
        format!("http://{address}/")
    }

    /// Answers until `stop` is cancelled, and then stops the calls that are running.
    pub async fn run(mut self, service: Service, extras: Extras, stop: CancellationToken) {
        let service = Arc::new(service);
        let router = router(service.clone(), extras, self.gate);
        // `axum::serve` sets no timer, so it would wait for ever on a silent connection.
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME);
        while let Some((stream, _)) =
            stop.run_until_cancelled(Listener::accept(&mut self.listener)).await
        {
            let _ = stream.set_nodelay(true); // Without it, progress only comes a little later.
            let handler = TowerToHyperService::new(router.clone());
            tokio::spawn(http.serve_connection(TokioIo::new(stream), handler));
        }
        service.close().await;
    }
}
