use proptest::prelude::*;

use super::*;

fn guard() -> Guard {
    Guard { site: Url::parse("http://app.test/").ok(), ..Guard::default() }
}

fn request<'a>(line: &'a str, body: &str) -> Request<'a> {
    let (method, path) = line.split_once(' ').unwrap();
    let url = Url::parse("http://app.test/").unwrap().join(path).unwrap();
    Request { method, url, headers: Vec::new(), body: Some(body.into()), purpose: Purpose::Data }
}

#[test]
fn endpoints_named_as_reads_pass() {
    for line in [
        "POST /api/runs/search",
        "POST /rpc/getUsers",
        "POST /index/_search",
        "POST /api/users.list",
        "POST /pkg.Shop/ListOrders",
        "POST /v1/documents:search",
    ] {
        assert!(guard().permits(&request(line, "{}")), "{line}");
        assert!(!Guard { strict: true, ..guard() }.permits(&request(line, "{}")), "{line}");
    }
}

#[test]
fn other_writes_are_blocked() {
    for line in [
        "POST /cart",
        "PUT /search",
        "DELETE /api/getUsers",
        "POST /rpc/getOrCreateUser",
        "POST /rpc/findAndModify",
        "POST /saved/search",
        "POST /search/save",
        "POST /saved-search",
        "POST /todo/list",
        "POST /query",
        "POST /messages/read",
        "POST /search?_method=DELETE",
        "GET /posts/1?_method=delete",
        "GET /graphql?query=mutation{wipe}",
    ] {
        assert!(!guard().permits(&request(line, "{}")), "{line}");
    }
}

#[test]
fn graphql_passes_only_as_a_query() {
    let passes = |path: &str, body: &str| guard().permits(&request(&format!("POST {path}"), body));
    assert!(passes("/gql", r#"{"query":"{ users { id } }","variables":{}}"#));
    assert!(passes("/gql", r#"[{"query":"query A { mutation }"},{"query":"{b}"}]"#));
    assert!(passes("/gql", r#"{"query":"query A {a} mutation B {b}","operationName":"A"}"#));
    assert!(passes("/gql", "{ users { id } }"));
    for body in [
        r#"{"query":"mutation { wipe }"}"#,
        r##"{"query":"# query\nmutation { wipe }"}"##,
        r#"{"query":"query A {a} mutation B {b}","operationName":"B"}"#,
        r#"{"query":"query A {a} mutation B {b}"}"#,
        r#"[{"query":"{a}"},{"query":"mutation {b}"}]"#,
        r#"{"query":"{a}","title":"Saved for later"}"#,
    ] {
        assert!(!passes("/gql", body) && !passes("/search", body), "{body}");
    }
    assert!(!passes("/gql", r#"{"extensions":{"persistedQuery":{"sha256Hash":"ab"}}}"#));
    assert!(!passes("/gql", &"{a".repeat(100_000)));
}

#[test]
fn an_unreadable_body_is_denied() {
    assert!(!guard().permits(&Request { body: None, ..request("POST /search", "") }));
}

#[test]
fn a_pattern_allows_its_method_and_place_only() {
    let guard = Guard { allowed: vec!["post /api/views/*".parse().unwrap()], ..guard() };
    assert!(guard.permits(&request("POST /api/views/7?x=1", "")));
    for line in ["PUT /api/views/7", "POST /api/other", "POST http://else.test/api/views/7"] {
        assert!(!guard.permits(&request(line, "")), "{line}");
    }
    assert!("POST".parse::<RequestPattern>().is_err());
}

#[test]
fn a_sign_in_covers_its_submit_and_nothing_after() {
    let mut first_due = true;
    let mut passes = |line, body| guard().is_sign_in(&request(line, body), "p&ss", &mut first_due);
    assert!(!passes("POST http://stats.test/collect", ""));
    assert!(passes("POST /", "hash=1f"));
    assert!(passes("POST /enter", "pw=p%26ss"));
    assert!(passes("POST /oauth/token", ""));
    assert!(!passes("POST /settings/user", "{}"));
}

#[test]
fn headers_go_to_the_site_alone() {
    let guard = Guard { headers: vec![("X-Key".into(), "k".into())], ..guard() };
    let count = |url| guard.headers_for(&Url::parse(url).unwrap()).len();
    assert_eq!(
        [count("https://www.app.test/a"), count("http://app.test:81/"), count("http://cdn.test/")],
        [1, 0, 0]
    );
}

proptest! {
    #[test]
    fn no_body_lets_another_method_through(body in ".{0,60}", method in "PUT|PATCH|DELETE") {
        let line = format!("{method} /search");
        prop_assert!(!guard().permits(&request(&line, &body)));
    }
}
