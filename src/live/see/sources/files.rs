//! Getting a page's scripts, style sheets and API answers from the browser.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use super::cache::MOST_BYTES;
use crate::browser::text;
use crate::live::LiveError;
use crate::live::code_place::CodePlace;
use crate::live::journal::Exchange;
use crate::live::see::Viewer;
use crate::model::digest;
use crate::secrets::{MASK, mask_body, mask_url};

/// The largest file that is read.
const LARGEST_FILE: usize = 20 << 20;

/// The name of a style sheet that has no URL.
const UNNAMED_SHEET: &str = "(no URL)";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Script,
    Style,
    Answer,
    /// A file from which a script or a style sheet was built.
    Original,
}

/// A file of a page, or a script or style sheet within the page's markup. It is not masked.
pub struct File {
    pub(super) kind: Kind,
    pub url: String,
    /// The browser's id of a script that it still runs.
    pub script_id: Option<String>,
    /// The line and column in the markup at which it begins, counted from 0.
    pub start: (u32, u32),
    /// The same for its end.
    end: (u32, u32),
    /// Its source map's URL, which may be relative.
    pub(super) map: Option<String>,
    /// Its text, or why that was not read.
    pub text: Result<Arc<str>, &'static str>,
}

impl File {
    pub(super) fn new(kind: Kind, url: &str, text: Result<Arc<str>, &'static str>) -> Self {
        let (start, end) = ((0, 0), (u32::MAX, 0));
        Self { kind, url: url.to_owned(), script_id: None, start, end, map: None, text }
    }

    /// A file as CDP announces a script or a style sheet.
    fn announced(
        kind: Kind,
        url: &str,
        header: &Value,
        content: Result<Arc<str>, &'static str>,
    ) -> Self {
        let number = |key: &str| header[key].as_f64().unwrap_or(0.0) as u32;
        let mut file = Self::new(kind, url, content);
        // Positions in a file that names itself by a `sourceURL` comment count from its own start.
        if header["hasSourceURL"] != true {
            file.start = (number("startLine"), number("startColumn"));
            file.end = (number("endLine"), number("endColumn"));
        }
        file.script_id = header["scriptId"].as_str().map(str::to_owned);
        file.map = Some(text(&header["sourceMapURL"]).to_owned()).filter(|url| !url.is_empty());
        file
    }

    pub(super) fn holds(&self, place: &CodePlace) -> bool {
        let position = (place.line.saturating_sub(1), place.column.saturating_sub(1));
        (self.start..=self.end).contains(&position) && mask_url(&self.url) == mask_url(&place.url)
    }
}

/// How many more bytes one call may read of one kind of file.
pub(super) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(MOST_BYTES)
    }

    /// Takes room for a file, or says why there is none.
    pub fn take(&mut self, bytes: usize) -> Result<(), &'static str> {
        if bytes > LARGEST_FILE {
            return Err("it is larger than 20 MB");
        }
        self.0 = self.0.checked_sub(bytes).ok_or("the files before it fill the limit of 64 MB")?;
        Ok(())
    }
}

const GONE: &str = "the browser no longer has it";

impl Viewer<'_> {
    /// The page's scripts that `wanted` chooses by their URL and their id.
    pub(in crate::live::see) async fn scripts(
        &self,
        wanted: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<File>, LiveError> {
        // An abandoned call may have left the debugger on, and it announces scripts only as it starts.
        self.stop_debugger().await?;
        self.page.send("Debugger.setSkipAllPauses", json!({ "skip": true })).await?;
        let headers = self.enable("Debugger.enable", "Debugger.scriptParsed").await?;
        let (mut files, mut budget) = (Vec::new(), Budget::new());
        for header in &headers {
            let (url, id) = (text(&header["url"]), text(&header["scriptId"]));
            // The other worlds are those of the browser's extensions.
            let is_pages = header["executionContextAuxData"]["isDefault"] != false;
            if is_pages && !url.is_empty() && wanted(url, id) {
                let content = match budget.take(header["length"].as_u64().unwrap_or(0) as usize) {
                    Ok(()) => self.script_text(header).await.ok_or(GONE),
                    Err(why) => Err(why),
                };
                files.push(File::announced(Kind::Script, url, header, content));
            }
        }
        self.stop_debugger().await?;

        // The debugger lacks scripts that have run to their end, and those of workers and other sites' frames.
        let mut known: HashSet<_> = headers.iter().map(|it| mask_url(text(&it["url"]))).collect();
        for request in self.received().filter(|one| one.kind == "script") {
            if wanted(&request.url, "") && known.insert(request.url.clone()) {
                files.push(self.received_code(Kind::Script, request, &mut budget).await);
            }
        }
        Ok(files)
    }

    /// Turns the debugger off, as it slows the page's scripts.
    async fn stop_debugger(&self) -> Result<(), LiveError> {
        self.page.send("Debugger.disable", json!({})).await?;
        Ok(self.page.keep_async_stacks().await?)
    }

    async fn script_text(&self, header: &Value) -> Option<Arc<str>> {
        let (cache, hash) = (&self.page.sources.texts, digest([text(&header["hash"])]));
        if let Some(known) = cache.get(hash) {
            return Some(known);
        }
        let script = json!({ "scriptId": header["scriptId"] });
        let answer = self.page.send("Debugger.getScriptSource", script).await.ok()?;
        let content = Arc::<str>::from(text(&answer["scriptSource"]));
        cache.insert(hash, content.clone(), content.len());
        Some(content)
    }

    pub(super) async fn styles(&self) -> Result<Vec<File>, LiveError> {
        self.page.send("CSS.disable", json!({})).await?;
        self.page.send("DOM.enable", json!({})).await?;
        let added = self.enable("CSS.enable", "CSS.styleSheetAdded").await?;
        let (mut files, mut budget) = (Vec::new(), Budget::new());
        for header in added.iter().map(|it| &it["header"]).filter(|it| it["origin"] == "regular") {
            let content = match budget.take(header["length"].as_f64().unwrap_or(0.0) as usize) {
                Ok(()) => {
                    let sheet = json!({ "styleSheetId": header["styleSheetId"] });
                    let answer = self.page.send("CSS.getStyleSheetText", sheet).await;
                    answer.map(|answer| text(&answer["text"]).into()).map_err(|_| GONE)
                }
                Err(why) => Err(why),
            };
            let url = Some(text(&header["sourceURL"])).filter(|url| !url.is_empty());
            files.push(File::announced(Kind::Style, url.unwrap_or(UNNAMED_SHEET), header, content));
        }
        self.page.send("CSS.disable", json!({})).await?;
        self.page.send("DOM.disable", json!({})).await?;

        let mut known: HashSet<_> = files.iter().map(|file| mask_url(&file.url)).collect();
        for request in self.received().filter(|one| one.kind == "stylesheet") {
            if known.insert(request.url.clone()) {
                files.push(self.received_code(Kind::Style, request, &mut budget).await);
            }
        }
        Ok(files)
    }

    /// The answers to the document's `fetch` and `XMLHttpRequest` calls. No request is sent again.
    pub(super) async fn answers(&self) -> Vec<File> {
        let (mut files, mut budget) = (Vec::new(), Budget::new());
        let journal = &self.page.journal;
        let requests = journal.since(journal.document_start);
        for request in requests.filter(|one| one.detail.resource.is_data() && one.status.is_some())
        {
            let content = self.body(request).await.ok_or(GONE).and_then(|body| {
                budget.take(body.len())?;
                if body.trim_start().starts_with('<') {
                    return Err("markup can hold tokens that cannot be masked");
                }
                if body.contains('\0') {
                    return Err("it is not text");
                }
                let body = mask_body(&body);
                let json = serde_json::from_str::<Value>(&body);
                Ok(json.map_or(body, |json| format!("{json:#}")).into())
            });
            files.push(File::new(Kind::Answer, &request.url, content));
        }
        files
    }

    /// Turns a domain of CDP on, and gives the events by which it announces what the page has.
    async fn enable(&self, command: &str, announcement: &str) -> Result<Vec<Value>, LiveError> {
        let (mut events, mut found) = (self.page.cdp.events(), Vec::new());
        let mut enabling = std::pin::pin!(self.page.send(command, json!({})));
        // There can be more events than wait for a reader, so they are taken as they come.
        loop {
            tokio::select! {
                Some(event) = events.next() => found.extend(event.cdp(announcement).cloned()),
                enabled = &mut enabling => {
                    enabled?;
                    break;
                }
            }
        }
        found.extend(events.so_far().iter().filter_map(|event| event.cdp(announcement).cloned()));
        Ok(found)
    }

    /// The present document's requests that have succeeded.
    fn received(&self) -> impl Iterator<Item = &Exchange> {
        let journal = &self.page.journal;
        let requests = journal.since(journal.document_start);
        requests.filter(|one| matches!(one.status, Some(200 | 304)) && !one.has_failed())
    }

    async fn body(&self, request: &Exchange) -> Option<String> {
        let body = async { Ok(self.page.cdp.body(&request.detail.id).await) };
        self.page.tab.watched(body).await.ok().flatten()
    }

    /// A script or style sheet from its response, which is asked for again if the browser has dropped it.
    async fn received_code(&self, kind: Kind, request: &Exchange, budget: &mut Budget) -> File {
        let cache = &self.page.sources.texts;
        let key = digest([&self.page.now.document, &request.url]);
        let mut content = cache.get(key);
        if content.is_none() {
            let mut body = self.body(request).await;
            if body.is_none() && !request.url.contains(MASK) && !request.url.ends_with('…') {
                body = self.fetch(&request.url).await.ok();
            }
            content = body.map(Arc::from);
            content.iter().for_each(|it| cache.insert(key, it.clone(), it.len()));
        }
        let content = content.ok_or(GONE).and_then(|it| budget.take(it.len()).map(|()| it));
        let map = content.as_deref().ok().and_then(map_comment).map(str::to_owned);
        File { map, ..File::new(kind, &request.url, content) }
    }

    /// Has the page fetch a URL, so that the request meets the guard. The error says what went wrong.
    pub(super) async fn fetch(&self, url: &str) -> Result<String, String> {
        self.page.journal.leave_out(url);
        let request = json!({ "url": url, "method": "GET", "headers": {}, "body": null });
        // A frame from another origin may read that origin's files, where its page may not.
        let origin = Url::parse(url).ok().map(|url| url.origin());
        let frames = self.page.tab.open_frames().await;
        let frame = frames.iter().find(|frame| Some(frame.url.origin()) == origin);
        match self.page.tab.call_in::<Option<(u16, String)>>(frame, "fetchText", &request).await {
            Ok(Some((200, body))) => Ok(body),
            Ok(Some((status, _))) => Err(format!("its server answered {status}")),
            _ => Err("the page could not fetch it".to_owned()),
        }
    }
}

/// The URL in the `sourceMappingURL` comment on a file's last line.
fn map_comment(content: &str) -> Option<&str> {
    let (_, url) = content.trim_end().lines().next_back()?.rsplit_once("# sourceMappingURL=")?;
    Some(url.trim_end_matches("*/").trim())
}
