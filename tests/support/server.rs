//! A web server on a free loopback port that logs every request.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tiny_http::{Header, Response};

/// A request as it arrived.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub body: String,
    headers: Vec<Header>,
}

impl Request {
    /// The value of a header, by its name in any case.
    pub fn header(&self, name: &'static str) -> Option<&str> {
        self.headers.iter().find(|header| header.field.equiv(name)).map(|h| h.value.as_str())
    }
}

/// What a handler answers.
pub struct Reply {
    status: u16,
    headers: Vec<Header>,
    body: Vec<u8>,
}

impl Reply {
    pub fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }.header("Content-Type", content_type)
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::new(200, "text/html; charset=utf-8", body)
    }

    pub fn redirect(to: &str) -> Self {
        Self::new(302, "text/plain", "").header("Location", to)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push(Header::from_bytes(name, value).unwrap());
        self
    }

    /// The file that a request names in a folder, with `index.html` for a folder.
    pub fn file(folder: &Path, request: &Request) -> Option<Self> {
        let path = request.path.split('?').next()?;
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        let mut file = folder.to_owned();
        file.extend(path.split('/').filter(|part| !matches!(*part, "" | "..")));
        if file.is_dir() {
            file.push("index.html");
        }
        let content_type = match file.extension()?.to_str()? {
            "html" => "text/html",
            "css" => "text/css",
            "js" | "mjs" => "text/javascript",
            "json" => "application/json",
            "svg" => "image/svg+xml",
            "xml" => "application/xml",
            "txt" => "text/plain",
            "csv" => "text/csv",
            _ => "application/octet-stream",
        };
        Some(Self::new(200, content_type, std::fs::read(file).ok()?))
    }
}

/// Serves until it is dropped. Each request has its own thread, so a handler may sleep.
pub struct Server {
    listener: Arc<tiny_http::Server>,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Serves a folder's files.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self::new(move |request| Reply::file(&folder, request))
    }

    /// Serves what a handler answers, and 404 for `None`. To add a folder, end the handler with
    /// [`Reply::file`].
    pub fn new(handler: impl Fn(&Request) -> Option<Reply> + Send + Sync + 'static) -> Self {
        let listener = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let server = Self { listener: listener.clone(), log: Arc::default() };
        let (handler, log) = (Arc::new(handler), server.log.clone());
        std::thread::spawn(move || {
            for incoming in listener.incoming_requests() {
                let (handler, log) = (handler.clone(), log.clone());
                std::thread::spawn(move || answer(incoming, &*handler, &log));
            }
        });
        server
    }

    /// A chain of pages from `/chapter-1` that no crawl gets to the end of.
    pub fn endless() -> Self {
        Self::new(|request| {
            let page: u32 = request.path.strip_prefix("/chapter-")?.parse().ok()?;
            let next = page + 1;
            std::thread::sleep(std::time::Duration::from_millis(200));
            Some(Reply::html(format!(
                "<h1>Chapter {page}</h1><a href=chapter-{next}>Chapter {next}</a>"
            )))
        })
    }

    /// The site's key: `127.0.0.1:PORT`.
    pub fn host(&self) -> String {
        self.listener.server_addr().to_string()
    }

    /// The URL of a path that starts with `/`.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host())
    }

    /// Every request so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    /// The requests so far that were not reads, as `POST /path`.
    pub fn writes(&self) -> Vec<String> {
        let is_write = |r: &Request| !matches!(r.method.as_str(), "GET" | "HEAD" | "OPTIONS");
        let writes = self.requests().into_iter().filter(is_write);
        writes.map(|request| format!("{} {}", request.method, request.path)).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

fn answer(
    mut incoming: tiny_http::Request,
    handler: &dyn Fn(&Request) -> Option<Reply>,
    log: &Mutex<Vec<Request>>,
) {
    let mut request = Request {
        method: incoming.method().to_string(),
        path: incoming.url().to_owned(),
        body: String::new(),
        headers: incoming.headers().to_vec(),
    };
    // An upgraded connection has no end to read to.
    if request.header("Upgrade").is_none() {
        let mut body = Vec::new();
        let _ = incoming.as_reader().read_to_end(&mut body); // A cut body is logged as it came.
        request.body = String::from_utf8_lossy(&body).into_owned();
    }
    log.lock().unwrap().push(request.clone());
    let reply = handler(&request).unwrap_or_else(|| Reply::new(404, "text/plain", "Not found"));
    let mut response = Response::from_data(reply.body).with_status_code(reply.status);
    reply.headers.into_iter().for_each(|header| response.add_header(header));
    let _ = incoming.respond(response); // The browser may have left the page.
}
