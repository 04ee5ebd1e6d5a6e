//! The query operation of the SPARQL 1.1 Protocol.

use std::collections::BTreeSet;

use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, Method, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use oxigraph::io::RdfFormat;
use oxigraph::sparql::results::QueryResultsFormat;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use regex::Regex;
use url::form_urlencoded;

use super::reply::Shared;
use crate::model::cut_to;
use crate::query::{DEFAULT_MEGABYTES, ExploreError, Limits, SparqlAnswer, SparqlForm};
use crate::store::vocab::SITE_PREFIX;
use crate::tools::catalogue::sparql;
use crate::tools::{Context, Failure, Source, Status};

/// The media types that a wildcard in an Accept header stands for, the preferred one first.
const GRAPH_TYPES: &[&str] = &["text/turtle", "application/n-triples", "application/rdf+xml"];
const RESULT_TYPES: &[&str] =
    &["application/sparql-results+json", "application/sparql-results+xml", "text/csv"];

/// The response header that holds one warning, percent-encoded.
const WARNING_HEADER: &str = "pwg-warning";
const MAX_WARNINGS: usize = 5;
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// Answers from the site in the path or in `default-graph-uri`, else from all sites.
pub async fn answer(
    State(service): Shared,
    host: Option<Path<String>>,
    RawQuery(in_url): RawQuery,
    method: Method,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Failure> {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut fields = read_form(in_url.unwrap_or_default().as_bytes());
    if method == Method::POST {
        fields.extend(read_body(text(header::CONTENT_TYPE), &body)?);
    }
    fields.retain(|(name, value)| name == "query" || !value.is_empty());
    let asked = read_call(&fields, host.map(|Path(host)| host))?;
    let accept = text(header::ACCEPT).to_owned();
    let profile = fields.iter().find(|(name, _)| name == "profile").map(|(_, name)| name.clone());
    let work = move |context: &Context| {
        let context = &context.in_profile(profile.as_deref())?;
        let answer = sparql::answer(&asked, DEFAULT_MEGABYTES, context)?;
        Ok((write(&answer, &accept)?, answer.warnings))
    };
    let ((kind, document), warnings) = service.query(work).await?;
    // The result formats have no place for warnings. Clients limit the size of a response's head.
    let warnings = warnings.iter().take(MAX_WARNINGS).map(|warning| {
        (WARNING_HEADER, utf8_percent_encode(&cut_to(warning, 500), ESCAPED).to_string())
    });
    Ok(([(header::CONTENT_TYPE, kind)], AppendHeaders(warnings), document).into_response())
}

type Fields = Vec<(String, String)>;

fn read_form(encoded: &[u8]) -> Fields {
    form_urlencoded::parse(encoded).into_owned().collect()
}

fn read_body(content_type: &str, body: &[u8]) -> Result<Fields, Failure> {
    let essence = content_type.split(';').next().unwrap_or_default().trim();
    match essence.to_ascii_lowercase().as_str() {
        "application/x-www-form-urlencoded" => Ok(read_form(body)),
        "application/sparql-query" => match crate::text_file::decode(body) {
            Ok(query) => Ok(vec![("query".to_owned(), query)]),
            Err(cause) => Err(Failure::usage(format!("cannot read the query: {cause}"))),
        },
        "application/sparql-update" => Err(ExploreError::ReadOnly.into()),
        _ => Err(Failure::new(Status::UnsupportedMediaType, format!("cannot read \"{essence}\""))
            .hint("Send application/sparql-query or application/x-www-form-urlencoded.")),
    }
}

fn read_call(fields: &Fields, host: Option<String>) -> Result<sparql::Args, Failure> {
    let all = |wanted: &str| {
        fields.iter().filter(|(name, _)| name == wanted).map(|(_, value)| value).collect::<Vec<_>>()
    };
    if !all("update").is_empty() {
        return Err(ExploreError::ReadOnly.into());
    }
    let [query] = all("query")[..] else {
        return Err(Failure::usage("exactly one query is needed").hint("Send it as query."));
    };
    let site_of = |iri: &String| {
        Some(percent_decode_str(iri.strip_prefix(SITE_PREFIX)?).decode_utf8_lossy().into_owned())
    };
    let asked = all("default-graph-uri");
    let sites: BTreeSet<_> = asked.iter().copied().map(site_of).chain(host.map(Some)).collect();
    // By the protocol, `default-graph-uri` overrides FROM. pwg cannot do that, so it refuses the pair.
    let has_from =
        Regex::new(r"(?i)\bFROM\s*(NAMED\s*)?(<|\w*:)").is_ok_and(|it| it.is_match(query));
    let is_unclear = !all("named-graph-uri").is_empty() || (has_from && !asked.is_empty());
    if is_unclear || sites.len() > 1 || sites.contains(&None) {
        return Err(Failure::usage("this dataset is not supported").hint(format!(
            "Ask /sparql/HOST, or give one default-graph-uri as {SITE_PREFIX}HOST, or use only FROM and FROM NAMED."
        )));
    }
    let host = sites.into_iter().flatten().next();
    Ok(sparql::Args {
        query: query.clone(),
        all_hosts: host.is_none(),
        limit: usize::MAX,
        timeout: Limits::DEFAULT_SECONDS,
        source: Source { host, ..Source::default() },
    })
}

/// The answer's media type and text.
fn write(answer: &SparqlAnswer, accept: &str) -> Result<(&'static str, Vec<u8>), Failure> {
    // The result formats cannot say that rows were cut off, so a truncated answer is refused.
    if answer.truncated {
        return Err(Failure::new(Status::ResultTooLarge, "the result is too large to send whole")
            .hint("Ask for it in parts, with LIMIT and OFFSET."));
    }
    let mut out = Vec::new();
    let written = if answer.form == SparqlForm::Graph {
        let format = choose(accept, RdfFormat::from_media_type, GRAPH_TYPES)?;
        answer.write_rdf(format, &mut out).map(|()| format.media_type())
    } else {
        let format = choose(accept, QueryResultsFormat::from_media_type, RESULT_TYPES)?;
        answer.write_results(format, &mut out).map(|()| format.media_type())
    };
    Ok((written.map_err(|cause| Failure::new(Status::InternalError, cause))?, out))
}

/// The format that an Accept header prefers. Of equal weights, the first wins.
fn choose<F: Copy + PartialEq>(
    accept: &str,
    known: fn(&str) -> Option<F>,
    usual: &[&str],
) -> Result<F, Failure> {
    let ranges: Vec<_> = accept
        .split(',')
        .map(|range| {
            let mut parts = range.split(';').map(str::trim);
            let kind = parts.next().unwrap_or_default();
            (
                kind,
                parts.find_map(|part| part.strip_prefix("q=")?.parse::<f32>().ok()).unwrap_or(1.0),
            )
        })
        .collect();
    // A format that is named has the weight given there, whatever a wildcard says.
    let is_unnamed = |format: &F| ranges.iter().all(|(kind, _)| known(kind) != Some(*format));
    let offer = |&(kind, weight): &(&str, f32)| {
        let format = if kind.is_empty() || kind.ends_with("/*") {
            let start = kind.trim_end_matches(['*', '/']);
            usual
                .iter()
                .filter(|it| it.starts_with(start))
                .filter_map(|it| known(it))
                .find(is_unnamed)
        } else {
            known(kind)
        };
        (weight > 0.0).then_some((weight, format?))
    };
    let best = ranges.iter().rev().filter_map(offer).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, format)| format).ok_or_else(|| {
        Failure::new(Status::NotAcceptable, format!("this answer cannot be written as {accept}"))
            .hint("Accept application/sparql-results+json, or text/turtle for triples.")
    })
}
