//! What a request does, going by its method, its body and the name of its endpoint.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use url::Url;

use super::request::{Body, PausedRequest};
use super::statement::runs_statement;
use super::{form_command, graphql, names, sockets};
use crate::lexicon::{pattern, url_risk};

/// Frameworks send every action of a page by POST, whatever it is called, and mark it in one of
/// these ways: Next.js, tRPC and Inertia by a header; Astro, Livewire, SvelteKit, TanStack and tRPC by a
/// path; ASP.NET, JSF, Next.js, Qwik and Remix by a field.
const ACTION_HEADERS: &[&str] = &["next-action", "trpc-accept", "x-inertia", "x-trpc-source"];
const ACTION_PATHS: &[&str] =
    &["/_actions/", "/livewire/", "/_app/remote/", "/_serverFn/", "/trpc/"];
const ACTION_FIELDS: &[&str] = &[
    "__EVENTTARGET",
    "__VIEWSTATE",
    "javax.faces.ViewState",
    "jakarta.faces.ViewState",
    "qaction",
    "qfunc",
    "_data",
];

/// The keys of a JSON-RPC call. With any other, the body only happens to name a method.
const RPC_KEYS: &[&str] = &["auth", "id", "jsonrpc", "method", "params"];

/// JSON-RPC methods that only pass the call on to the one in their parameters or their URL.
const DISPATCHERS: &[&str] = &["call", "execute", "invoke"];

/// The first line of a request inside a multipart batch.
static BATCH_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?im)^[ \t]*([a-z]+)[ \t]+(\S.*?)[ \t]+HTTP/\d"));

/// What a request does, from the safest to the least safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Its method says that it reads.
    Read,
    /// It is a POST whose body or endpoint says that it reads.
    InferredRead,
    /// It is a message that Socket.IO or SignalR sends by POST in place of a WebSocket frame.
    SocketMessage,
    /// Nothing says that it only reads.
    Unknown,
    /// It is a GraphQL mutation.
    Mutation,
}

/// What a request asks the server to do.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Operation {
    pub kind: Kind,
    /// The names that its body or headers give, one for each call. A call with no name has an empty one.
    pub names: Vec<String>,
}

impl Operation {
    pub fn unnamed(kind: Kind) -> Self {
        Self { kind, names: Vec::new() }
    }

    pub fn named(kind: Kind, name: &str) -> Self {
        Self { kind, names: vec![name.to_owned()] }
    }

    /// Classifies a request. `page` is the URL of the window's document.
    pub fn of(request: &PausedRequest<'_>, page: Option<&Url>) -> Self {
        let body = Body::of(request);
        let fields = [request.query(), body.fields.clone()].concat();
        let graphql = graphql::operation(request, &body);
        let mut operation = if request.is_safe_method() {
            let mutation = graphql.filter(|operation| operation.kind == Kind::Mutation);
            mutation.unwrap_or(Self::unnamed(Kind::Read))
        } else {
            graphql
                .or_else(|| sockets::kind(request, &body.text).map(Self::unnamed))
                .or_else(|| framework_action(request, &fields))
                .or_else(|| json_rpc(request, &body))
                .or_else(|| odata_batch(request, &body))
                .or_else(|| by_command(request, &body, &fields, page))
                .unwrap_or_else(|| by_endpoint(request, &body, page))
        };
        let method_writes = !request.is_safe_method() && request.method != "POST";
        let is_inferred = operation.kind == Kind::InferredRead;
        if method_writes
            || overrides_method(request, &fields)
            || (is_inferred && fields.iter().any(|(name, _)| name.eq_ignore_ascii_case("sql")))
        {
            operation.kind = operation.kind.max(Kind::Unknown);
        }
        operation
    }

    /// The operation of a batch, which is as unsafe as its least safe call. It is `None` if no call
    /// was recognised.
    pub fn of_batch(calls: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let calls: Vec<_> = calls.into_iter().collect();
        calls.iter().flatten().next()?;
        let calls = calls.into_iter().map(|call| call.unwrap_or(Self::named(Kind::Unknown, "")));
        calls.reduce(|all, call| Self {
            kind: all.kind.max(call.kind),
            names: [all.names, call.names].concat(),
        })
    }

    /// Whether it is known to write, or is named as if it did.
    pub fn says_write(&self) -> bool {
        self.kind == Kind::Mutation || self.names.iter().any(|name| names::is_write(name))
    }
}

pub(super) fn read_if(reads: bool) -> Kind {
    if reads { Kind::InferredRead } else { Kind::Unknown }
}

/// Whether a request asks the server to treat it as one of another method.
pub(super) fn overrides_method(request: &PausedRequest<'_>, fields: &[(String, String)]) -> bool {
    let fields = fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    request.headers.iter().copied().chain(fields).any(|(name, value)| {
        let name = name.to_ascii_lowercase();
        let names_method =
            name == "_method" || name == "x-http-method" || name.ends_with("method-override");
        names_method && !value.eq_ignore_ascii_case("GET")
    })
}

fn framework_action(request: &PausedRequest<'_>, fields: &[(String, String)]) -> Option<Operation> {
    if let Some(id) = request.header("next-action") {
        return Some(Operation::named(Kind::Unknown, id));
    }
    let is_marked = ACTION_HEADERS.iter().any(|name| request.header(name).is_some())
        || ACTION_PATHS.iter().any(|part| request.url.path().contains(part))
        || fields.iter().any(|(name, _)| ACTION_FIELDS.contains(&name.as_str()))
        // SvelteKit names an action as in `?/archive`.
        || request.url.query_pairs().any(|(name, _)| name.starts_with('/'));
    is_marked.then(|| Operation::unnamed(Kind::Unknown))
}

fn json_rpc(request: &PausedRequest<'_>, body: &Body) -> Option<Operation> {
    Operation::of_batch(body.calls().iter().map(|call| {
        let method = call["method"].as_str()?;
        call.get("jsonrpc").or(call.get("params").and(call.get("id")))?;
        let inner = call["params"]["method"].as_str();
        let (name, reads) = match inner {
            _ if !DISPATCHERS.contains(&method) => (method, names::is_read_operation(method)),
            Some(inner) => (inner, names::is_read_operation(inner)),
            None => (method, names::is_read_endpoint(request.url.path())),
        };
        let is_plain = call.as_object()?.keys().all(|key| RPC_KEYS.contains(&key.as_str()));
        Some(Operation::named(read_if(reads && is_plain && !runs_statement(name, body)), name))
    }))
}

/// A batch of OData holds whole requests, as JSON or as parts of HTTP. It reads if each is a GET.
fn odata_batch(request: &PausedRequest<'_>, body: &Body) -> Option<Operation> {
    let path = request.url.path().trim_end_matches('/');
    if !path.ends_with("/$batch") && !path.ends_with("/%24batch") {
        return None;
    }
    let reads = |method: &str, url: &str| {
        method.eq_ignore_ascii_case("GET")
            && request.url.join(url).is_ok_and(|url| url_risk(&url).is_none())
    };
    let reads_json = |one: &Value| {
        one["method"].as_str().zip(one["url"].as_str()).is_some_and(|(how, url)| reads(how, url))
    };
    let verdicts: Vec<bool> = match &body.json {
        Some(json) => json["requests"].as_array().into_iter().flatten().map(reads_json).collect(),
        None => {
            BATCH_LINE.captures_iter(&body.text).map(|line| reads(&line[1], &line[2])).collect()
        }
    };
    let overrides = body.text.to_ascii_lowercase().contains("x-http-method");
    let reads = !verdicts.is_empty() && !verdicts.contains(&false) && !overrides;
    Some(Operation::unnamed(read_if(reads)))
}

fn by_command(
    request: &PausedRequest<'_>,
    body: &Body,
    fields: &[(String, String)],
    page: Option<&Url>,
) -> Option<Operation> {
    let may_read = !is_to_own_page(request, page);
    let commands = form_command::commands(request, body, fields)?.into_iter();
    Operation::of_batch(
        commands.map(|(name, reads)| Some(Operation::named(read_if(may_read && reads), name))),
    )
}

fn by_endpoint(request: &PausedRequest<'_>, body: &Body, page: Option<&Url>) -> Operation {
    let path = request.url.path();
    // The path of a gRPC call names its operation, so a body that cannot be read hides nothing.
    let is_grpc = request.header("content-type").is_some_and(|kind| {
        ["application/grpc", "application/connect+", "application/proto"]
            .iter()
            .any(|start| kind.starts_with(start))
    });
    let endpoint = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let reads = (is_grpc || request.has_readable_body())
        && names::is_read_endpoint(path)
        && !is_to_own_page(request, page)
        && !runs_statement(endpoint, body);
    Operation::unnamed(read_if(reads))
}

/// Whether a request goes to the page that sends it. The name of a page says nothing about what its
/// forms and buttons do. The referrer gives the URL of a frame.
fn is_to_own_page(request: &PausedRequest<'_>, page: Option<&Url>) -> bool {
    let referrer = request.header("referer").and_then(|url| Url::parse(url).ok());
    let place = |url: &Url| (url.origin(), url.path().trim_end_matches('/').to_lowercase());
    page.into_iter().chain(&referrer).any(|page| place(page) == place(&request.url))
}
