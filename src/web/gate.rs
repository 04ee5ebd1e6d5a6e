//! What a request must pass: its Host, its Origin, its token, and limits on size and time.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use tokio::time::timeout;
use url::{Host, Url};

use crate::tools::{Failure, Status};

const BODY_BYTES: usize = 1 << 20;
const BODY_TIME: Duration = Duration::from_secs(10);

/// How long an answer may take to begin. One that streams its progress begins at once.
const ANSWER_TIME: Duration = Duration::from_secs(120);

/// Sent with every response. The app may load only its own files, and turn no text into markup.
const SAFEGUARDS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The rules for which requests a server accepts.
pub struct Gate {
    is_local: bool,
    token: String,
    /// Whether every route needs the token, and not only the private ones.
    is_locked: bool,
    names: Vec<String>,
}

/// Who sent a request. A handler takes it as an `Extension`.
#[derive(Clone, Copy)]
pub struct Caller {
    pub has_token: bool,
}

impl Caller {
    pub fn require_token(self) -> Result<(), Failure> {
        self.has_token.then_some(()).ok_or_else(|| {
            Failure::new(Status::Unauthorized, "the token is missing or wrong").hint(
                "Open the URL that `pwg serve` printed, or send `Authorization: Bearer TOKEN`.",
            )
        })
    }
}

impl Gate {
    /// Every server has a token: a random one if none is given. All routes need it if it was given,
    /// or if other machines can reach the server, directly or by another name through a proxy.
    pub fn new(bound: IpAddr, token: Option<String>, names: Vec<String>) -> Result<Self, Failure> {
        let is_local = bound.is_loopback();
        let is_locked = token.is_some() || !is_local || !names.is_empty();
        let token = match token {
            None => random_token()?,
            Some(token) if !token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                return Err(Failure::usage("the token cannot be sent in a header")
                    .hint("Use only ASCII letters, digits and punctuation."));
            }
            Some(token) => token,
        };
        Ok(Self { is_local, token, is_locked, names })
    }

    /// Also answers under the name that the server was bound by.
    pub fn bound_as(mut self, name: String) -> Self {
        self.names.push(name);
        self
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn is_locked(&self) -> bool {
        self.is_locked
    }

    fn caller(&self, headers: &HeaderMap) -> Caller {
        let sent = headers.get(header::AUTHORIZATION).and_then(|value| {
            let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
        });
        // Digests are compared so that the time taken reveals nothing about the token.
        Caller { has_token: sent.map(Sha256::digest) == Some(Sha256::digest(&self.token)) }
    }

    /// Whether a Host header names this server. Any other name may be DNS rebinding: a web page
    /// pointing its own name at this machine to read the responses.
    fn is_called(&self, authority: &str) -> bool {
        let Ok(url) = Url::parse(&format!("http://{authority}")) else { return false };
        match url.host() {
            Some(Host::Domain(name)) => {
                name == "localhost" || self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
            }
            Some(Host::Ipv4(address)) => address.is_loopback() || !self.is_local,
            Some(Host::Ipv6(address)) => address.is_loopback() || !self.is_local,
            None => false,
        }
    }

    fn check(&self, headers: &HeaderMap, path: &str) -> Result<(), Failure> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text("host").unwrap_or_default();
        if !self.is_called(host) {
            return Err(Failure::new(
                Status::Forbidden,
                format!("this server is not called \"{host}\""),
            )
            .hint("The operator can add a name with --allow-host."));
        }
        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest == host);
        // A browser sends no Origin for a picture or a link. Any page may link to the app itself.
        let is_embedded =
            path != "/" && matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"));
        if is_embedded || !text("origin").is_none_or(is_own) {
            return Err(Failure::new(
                Status::Forbidden,
                "the request comes from another site's page",
            )
            .hint("Call from the web app, or from a program."));
        }
        Ok(())
    }

    async fn pass(&self, request: Request, next: Next) -> Result<Response, Failure> {
        self.check(request.headers(), request.uri().path())?;
        let late = |what: &str, limit: Duration| format!("{what} took over {} s", limit.as_secs());
        let (mut head, body) = request.into_parts();
        head.extensions.insert(self.caller(&head.headers));
        let body = timeout(BODY_TIME, to_bytes(body, BODY_BYTES))
            .await
            .map_err(|_| Failure::new(Status::SlowRequest, late("sending the body", BODY_TIME)))?
            .map_err(|_| {
                Failure::new(Status::TooLarge, format!("the body is over {} MB", BODY_BYTES >> 20))
            })?;
        let answer = next.run(Request::from_parts(head, Body::from(body)));
        timeout(ANSWER_TIME, answer).await.map_err(|_| {
            Failure::new(Status::Timeout, late("the call", ANSWER_TIME))
                .hint("Send `Accept: application/x-ndjson` to stay with a long call.")
        })
    }
}

fn random_token() -> Result<String, Failure> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|cause| Failure::new(Status::InternalError, cause))?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

/// The layer around every route.
pub async fn admit(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let mut response = gate.pass(request, next).await.into_response();
    for (name, value) in SAFEGUARDS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The layer around every route but those of the app's own files, which hold no data.
pub async fn check_token(
    State(gate): State<Arc<Gate>>,
    caller: Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    if gate.is_locked { private(caller, request, next).await } else { next.run(request).await }
}

/// The layer around the routes that need the token on loopback too.
pub async fn private(
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    match caller.require_token() {
        Ok(()) => next.run(request).await,
        Err(failure) => ([(header::WWW_AUTHENTICATE, "Bearer")], failure).into_response(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_without_a_token() {
        let gate = |bound: &str| Gate::new(bound.parse().unwrap(), None, vec![]).unwrap();
        assert!(!gate("127.0.0.1").is_locked && !gate("::1").is_locked);
        for bound in ["0.0.0.0", "::", "192.0.2.7"] {
            assert!(gate(bound).is_locked);
            assert_eq!(gate(bound).token.len(), 32);
            assert_ne!(gate(bound).token, gate(bound).token);
        }
    }
}
