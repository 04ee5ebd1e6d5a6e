//! The manual over HTTP. Only the manual is served: the tools still run on the client's machine.

use serde_json::json;
use tiny_http::{Header, Method, Response, Server};

use crate::tools::Failure;

const PATHS: [&str; 2] = ["/utcp", "/.well-known/utcp"];

/// A server that is listening, and answers once it is [run](Self::run).
pub struct ManualServer(Server);

impl ManualServer {
    /// Listens on an address. Port 0 takes any free one.
    pub fn bind(host: &str, port: u16) -> Result<Self, Failure> {
        Server::http((host, port)).map(Self).map_err(|error| Failure::listening(host, port, error))
    }

    /// Where the manual is.
    pub fn url(&self) -> String {
        format!("http://{}{}", self.0.server_addr(), PATHS[0])
    }

    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        self.0.server_addr().to_ip().is_some_and(|address| address.ip().is_loopback())
    }

    /// Answers until the process ends.
    pub fn run(self, manual: &str) {
        for request in self.0.incoming_requests() {
            let path = request.url().split('?').next().unwrap_or_default();
            let (status, body) = match request.method() {
                _ if !PATHS.contains(&path) => (404, refusal("not_found")),
                Method::Get | Method::Head => (200, manual.to_owned()),
                _ => (405, refusal("method_not_allowed")),
            };
            let mut response = Response::from_data(body).with_status_code(status);
            if let Ok(header) = Header::from_bytes("Content-Type", "application/json") {
                response.add_header(header);
            }
            // One thread per response, so that a client that stalls or leaves blocks no other.
            std::thread::spawn(move || request.respond(response));
        }
    }
}

fn refusal(status: &str) -> String {
    json!({"status": status, "error": "only the manual is served here", "hint": "GET /utcp"})
        .to_string()
}
