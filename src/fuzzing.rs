//! What the fuzzers in `fuzz/` run: each parser on any bytes, and what must hold of its result.
//!
//! It exists only in their build and in tests, which run the inputs kept in `fuzz/inputs/`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use tempfile::NamedTempFile;
use url::Url;

use crate::browser::{Guard, permits_paused};
use crate::flow::{Flow, FlowSummary, read_document};
use crate::model::{Address, SiteKey, parse_typed_url};
use crate::query::{FindParams, HowToParams, find_content, graph_summary, howto, list_forms};
use crate::store::Graph;
use crate::tools::{Kind, Parameter};
use crate::utcp::read_argument;

fn saved(bytes: &[u8]) -> Option<NamedTempFile> {
    NamedTempFile::new().ok().filter(|file| std::fs::write(file, bytes).is_ok())
}

/// A flow's file. One that is taken can be summed up, and its inputs' defaults can be checked.
pub fn flow(bytes: &[u8]) {
    let document = saved(bytes).and_then(|file| read_document(file.path()).ok());
    let Some(flow) = document.and_then(|document| Flow::read(&document).ok()) else { return };
    assert!(serde_json::to_value(FlowSummary::of(&flow, None)).is_ok());
    assert!(flow.input_schema()["properties"].is_object());
    let _ = flow.check_inputs(&Map::new(), &|path| Ok(path.to_owned()));
}

/// A graph file. One that is taken can be asked.
pub fn graph(bytes: &[u8]) {
    let Some(graph) = saved(bytes).and_then(|file| Graph::from_file(file.path()).ok()) else {
        return;
    };
    graph_summary(&graph);
    if graph.require_graph().is_ok() {
        let goal = HowToParams { goal: Some("add a plant".into()), ..HowToParams::default() };
        let text = FindParams { text: "fern".into(), start: None, limit: 5 };
        let failed = howto(&graph, &goal)
            .err()
            .or(find_content(&graph, &text).err())
            .or(list_forms(&graph).err());
        assert!(failed.is_none(), "{failed:?}");
    }
}

/// A URL or a host as someone typed it. Reading what was read changes nothing.
pub fn url(bytes: &[u8]) {
    let typed = String::from_utf8_lossy(bytes);
    if let Some(site) = SiteKey::parse(&typed) {
        assert!(!site.as_str().contains(['/', '\\', '+']) && site.as_str() != "..", "{site}");
        let again = SiteKey::parse(site.as_str());
        assert_eq!(again.as_ref().map(SiteKey::host), Some(site.host()));
    }
    let Ok(url) = parse_typed_url(&typed) else { return };
    let address = Address::of(&url);
    assert_eq!(Address::parse(address.as_str()).as_ref(), Some(&address));
    let plain = Url::parse(address.as_str()).ok();
    assert_eq!(plain.as_ref().map(Url::origin), Some(url.origin()));
    assert!(plain.is_some_and(|plain| plain.username().is_empty() && plain.password().is_none()));
}

/// A request, written as in HTTP with no version. Only reads pass, and a mutation spoils a batch.
pub fn request(bytes: &[u8]) {
    let end = bytes.windows(2).position(|pair| pair == b"\n\n").unwrap_or(bytes.len());
    let (head, body) =
        (String::from_utf8_lossy(&bytes[..end]), bytes.get(end + 2..).unwrap_or(&[]));
    let mut lines = head.lines();
    let Some((method, path)) = lines.next().and_then(|line| line.split_once(' ')) else { return };
    let headers: Value = lines.filter_map(|line| line.split_once(": ")).collect();
    let passes = |strict, body: Option<&[u8]>| {
        let parts = [json!({ "bytes": body.map(|body| BASE64_STANDARD.encode(body)) })];
        let request = json!({
            "method": method, "url": format!("http://app.test{path}"), "headers": headers,
            "hasPostData": true, "postDataEntries": parts,
        });
        permits_paused(&Guard { strict, ..Guard::default() }, &json!({ "request": request }))
    };
    let is_safe =
        matches!(method, "GET" | "HEAD" | "OPTIONS" | "PROPFIND" | "QUERY" | "REPORT" | "SEARCH");
    assert!(is_safe || !passes(true, Some(body)));
    assert!(is_safe || method == "POST" || !passes(false, Some(body)));
    let batch = [b"[", body, br#",{"query":"mutation{wipe}"}]"#].concat();
    let is_json = [body, &batch].iter().all(|it| serde_json::from_slice::<Value>(it).is_ok());
    assert!(is_safe || !is_json || !passes(false, Some(&batch)));
}

/// An argument from a UTCP client. It is read as its kind or refused, and text stays as it is.
pub fn utcp_argument(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let read = |kind, text: &str| {
        let (name, flag, description) = ("a".to_owned(), String::new(), String::new());
        let parameter = Parameter { name, flag, description, kind, required: true, default: None };
        read_argument(&parameter, text).ok().flatten()
    };
    assert!(read(Kind::Text, &text).is_none_or(|value| value == *text));
    assert!(read(Kind::Switch, &text).is_none_or(|value| value.is_boolean()));
    assert!(read(Kind::Count, &text).is_none_or(|value| value.is_u64()));
    assert!(read(Kind::Number, &text).is_none_or(|value| value.is_number()));
    assert!(read(Kind::List, &text).is_none_or(|value| value.is_array()));
    assert!(read(Kind::Map, &text).is_none_or(|value| value.is_object()));

    let as_python = |c: char| match c {
        '\'' | '\\' => format!("\\{c}"),
        c if c.is_control() => format!("\\x{:02x}", u32::from(c)),
        c => c.to_string(),
    };
    let quoted = text.chars().map(as_python).collect::<String>();
    assert_eq!(read(Kind::List, &format!("['{quoted}', None]")), Some(json!([text, null])));
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_kept_inputs_pass() {
        let targets = [
            ("flow", super::flow as fn(&[u8])),
            ("graph", super::graph),
            ("url", super::url),
            ("request", super::request),
            ("utcp_argument", super::utcp_argument),
        ];
        for (name, check) in targets {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/inputs").join(name);
            let files: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
            assert!(!files.is_empty(), "{name} has no inputs");
            for file in files {
                let bytes = std::fs::read(&file).unwrap();
                assert!(std::panic::catch_unwind(|| check(&bytes)).is_ok(), "{}", file.display());
            }
        }
    }
}
