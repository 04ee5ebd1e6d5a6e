//! Finding the state at a URL or a path.

use url::Url;

use crate::model::{Address, StateId, parse_url_with_login};
use crate::store::{Bind, Graph, Row, StoreError, query_file};

/// The state at exactly this URL, in any spelling.
pub fn state_at_url(graph: &Graph, url: &str) -> Result<Option<StateId>, StoreError> {
    let Some(address) = Address::parse(url) else { return Ok(None) };
    let rows = graph.select(query_file!("state_at"), &[Bind::text("url", address.as_str())])?;
    Ok(rows.first().map(|row| StateId(row.text("state"))))
}

/// The state at a URL, else the page with its path that has the shortest URL.
pub fn state_at(graph: &Graph, start: &str) -> Result<Option<StateId>, StoreError> {
    let start = start.trim();
    let base = Url::parse(&graph.report().start).ok().filter(|_| start.starts_with(['/', '#']));
    let url = base.and_then(|base| base.join(start).ok());
    let Some(url) = url.or_else(|| parse_url_with_login(start).ok()) else {
        return Ok(None);
    };
    if let Some(state) = state_at_url(graph, url.as_str())? {
        return Ok(Some(state));
    }
    let route = |url: &Url| {
        let (hash, _) = crate::model::hash_route(url).unwrap_or_default();
        (
            url.host_str().map(str::to_owned),
            [url.path(), hash].map(|p| p.trim_end_matches('/').to_owned()),
        )
    };
    let wanted = route(&url);
    let binds = [Bind::text("text", &wanted.1[0].to_lowercase())];
    let mut rows = graph.select(query_file!("states_named"), &binds)?;
    rows.retain(|row| Url::parse(&row.text("url")).is_ok_and(|url| route(&url) == wanted));
    let rank = |row: &&Row| (row.text("kind") != "page", row.text("url").len(), row.text("state"));
    Ok(rows.iter().min_by_key(rank).map(|row| StateId(row.text("state"))))
}
