//! Running a crawl and reading what it found.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Output, Reply, Request, Sandbox, Server, repo};

/// A crawl that has ended.
pub struct Crawl<'a> {
    pub sandbox: &'a Sandbox,
    pub host: String,
    /// The summary, as `--json` prints it.
    pub report: Value,
    /// The graph, as `--out` writes it.
    pub graph: Value,
}

/// The arguments of a crawl whose result [`Crawl::read`] can read.
pub fn arguments<'a>(url: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["crawl", url, "--json", "--quiet", "--out", "graph"], flags].concat()
}

/// Crawls from a URL, and asserts that the exit code is 0.
#[track_caller]
pub fn crawl<'a>(sandbox: &'a Sandbox, url: &str, flags: &[&str]) -> Crawl<'a> {
    Crawl::read(sandbox, &sandbox.run(&arguments(url, flags)).success().stdout)
}

impl<'a> Crawl<'a> {
    pub fn read(sandbox: &'a Sandbox, stdout: &str) -> Self {
        let report: Value = serde_json::from_str(stdout).unwrap();
        let graph = read_json(sandbox, "graph.json");
        Self { sandbox, host: text(&report["host"]), report, graph }
    }

    pub fn query(&self, args: &[&str]) -> Value {
        self.sandbox.run(&[&["query"], args, &["--host", &self.host]].concat()).json()
    }

    /// The best answer to a goal, or null.
    pub fn howto(&self, goal: &str) -> Value {
        self.query(&["howto", "--goal", goal])["results"][0].clone()
    }

    /// The answer for the control with this name, or null.
    pub fn control(&self, name: &str) -> Value {
        self.query(&["howto", "--match", &format!("^{name}$")])["results"][0].clone()
    }

    /// The nearest view that holds exactly this text, or null.
    pub fn view_with(&self, text: &str) -> Value {
        let found = self.query(&["find_content", "--text", text]);
        items(&found["views"]).iter().find(|view| view["exact"] == true).cloned().into()
    }

    pub fn holds(&self, text: &str) -> bool {
        !self.view_with(text).is_null()
    }

    /// Each state's URL, from the path on.
    pub fn paths(&self) -> Vec<String> {
        let origin = format!("http://{}", self.host);
        column(&self.graph["states"], "url").iter().map(|url| url.replace(&origin, "")).collect()
    }

    pub fn states_under(&self, prefix: &str) -> usize {
        self.paths().iter().filter(|path| path.starts_with(prefix)).count()
    }

    /// The first state with this title, or null.
    pub fn state(&self, title: &str) -> &Value {
        let found = items(&self.graph["states"]).iter().find(|state| state["title"] == title);
        found.unwrap_or(&Value::Null)
    }

    /// Whether an edge joins the states with these titles.
    pub fn joins(&self, from: &str, to: &str) -> bool {
        let (from, to) = (&self.state(from)["id"], &self.state(to)["id"]);
        let edges = items(&self.graph["edges"]);
        !to.is_null() && edges.iter().any(|edge| edge["from"] == *from && edge["to"] == *to)
    }

    /// The flags that the report suggests for the views that stayed empty.
    pub fn suggested_flags(&self) -> Vec<&str> {
        let flags = items(&self.report["blocked"]).iter().filter_map(|one| one["allow"].as_str());
        flags.flat_map(|flag| flag.splitn(2, ' ')).map(|word| word.trim_matches('\'')).collect()
    }

    /// Whether one of the report's warnings has all these parts.
    pub fn warns(&self, parts: &[&str]) -> bool {
        let mut warnings = items(&self.report["warnings"]).iter().map(text);
        warnings.any(|warning| parts.iter().all(|part| warning.contains(part)))
    }

    #[track_caller]
    pub fn assert_complete(&self) {
        assert_eq!(self.report["complete"], true, "{}", self.report);
    }

    #[track_caller]
    pub fn assert_same_graph(&self, other: &Crawl<'_>) {
        for part in ["states", "state_index", "edges", "triggers"] {
            assert_eq!(self.graph[part], other.graph[part], "the {part} differ");
        }
    }
}

/// Many findings from one crawl. All that fail are reported together, when this is dropped.
#[derive(Default)]
pub struct Checks(Vec<String>);

impl Checks {
    pub fn that(&mut self, claim: &str, holds: bool, seen: impl Display) {
        if !holds {
            self.0.push(format!("not so: {claim}\n    seen: {seen}"));
        }
    }

    pub fn equal(&mut self, what: &str, seen: impl Into<Value>, wanted: impl Into<Value>) {
        let (seen, wanted) = (seen.into(), wanted.into());
        self.that(&format!("{what} is {wanted}"), seen == wanted, seen);
    }

    pub fn mentions(&mut self, what: &str, seen: &Value, part: &str) {
        self.that(&format!("{what} mentions {part:?}"), seen.to_string().contains(part), seen);
    }

    pub fn captured(&mut self, crawl: &Crawl<'_>, texts: &[&str]) {
        for text in texts {
            self.that(&format!("{text:?} is captured"), crawl.holds(text), crawl.paths().join(" "));
        }
    }
}

impl Drop for Checks {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.0.is_empty(), "\n{}", self.0.join("\n"));
    }
}

/// Asserts that a command failed with one message, which has each of these parts.
#[track_caller]
pub fn assert_refused(output: &Output, parts: &[&str]) {
    let messages = output.stderr.lines().filter(|line| line.to_lowercase().starts_with("error"));
    assert!(output.code != 0 && messages.count() == 1, "{output}");
    assert!(!output.stderr.contains("panicked"), "{output}");
    let said = output.stderr.to_lowercase();
    assert!(
        parts.iter().all(|part| said.contains(&part.to_lowercase())),
        "no {parts:?} in {output}"
    );
}

pub fn fixture(name: &str) -> PathBuf {
    repo("fixtures").join(name)
}

/// Serves what a handler answers, and else a fixture's files.
pub fn serve(
    name: &str,
    handler: impl Fn(&Request) -> Option<Reply> + Send + Sync + 'static,
) -> Server {
    let folder = fixture(name);
    Server::new(move |request| handler(request).or_else(|| Reply::file(&folder, request)))
}

/// A server's origin under a name that makes it another site than `127.0.0.1`.
pub fn other_origin(server: &Server) -> String {
    server.url("").replace("127.0.0.1", "localhost")
}

pub fn page(title: &str, body: impl Display) -> Reply {
    Reply::html(format!("<!doctype html><title>{title}</title><main><h1>{title}</h1>{body}</main>"))
}

pub fn link(href: impl Display, label: impl Display) -> String {
    format!("<p><a href='{href}'>{label}</a></p>")
}

/// How many requests had a path that starts so.
pub fn hits(server: &Server, prefix: &str) -> usize {
    server.requests().iter().filter(|request| request.path.starts_with(prefix)).count()
}

pub fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(sandbox.path(name)).unwrap()).unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// One key of each object in a list.
pub fn column(list: &Value, key: &str) -> Vec<String> {
    items(list).iter().map(|item| text(&item[key])).collect()
}

pub fn set<T: ToString>(items: impl IntoIterator<Item = T>) -> BTreeSet<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// The first of these programs that is on the PATH.
pub fn installed(names: &[&str]) -> Option<String> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let paths = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.filter(|path| path.is_file()).map(|path| path.display().to_string()).next()
}

/// The headless shell and the full browser, as far as they are installed.
pub fn browsers() -> Vec<String> {
    let shell = installed(&["chromium-headless-shell", "chrome-headless-shell"]);
    let full = installed(&["chromium", "chromium-browser", "google-chrome"]);
    let found = set([shell, full, std::env::var("PWG_BROWSER").ok()].into_iter().flatten());
    assert!(!found.is_empty(), "there is no browser: run `scripts/setup.sh browser`");
    found.into_iter().collect()
}

/// Where a text stands: in the summary, in the stored graph, or in any file of the sandbox.
pub fn places_holding(crawl: &Crawl<'_>, text: &str) -> Vec<String> {
    let mut places =
        Vec::from_iter(crawl.report.to_string().contains(text).then(|| "summary".into()));
    let mut waiting = vec![crawl.sandbox.path("")];
    while let Some(path) = waiting.pop() {
        let mut content =
            String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        // A store's files are compressed, so it is asked as well.
        if path.join("CURRENT").exists() {
            let store = oxigraph::store::Store::open_read_only(&path).unwrap();
            content.extend(store.iter().map(|quad| quad.unwrap().to_string()));
        }
        places.extend(content.contains(text).then(|| path.display().to_string()));
        waiting.extend(
            std::fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()),
        );
    }
    places
}

/// The value of a parameter in a request's query.
pub fn parameter(request: &Request, name: &str) -> Option<String> {
    let query = request.path.split_once('?')?.1;
    let mut pairs = url::form_urlencoded::parse(query.as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// Keeps a request unanswered for longer than any test runs.
pub fn hang() -> Option<Reply> {
    std::thread::sleep(std::time::Duration::from_secs(3600));
    None
}
