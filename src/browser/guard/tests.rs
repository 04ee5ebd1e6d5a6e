use proptest::prelude::*;

use super::*;
use crate::browser::Phase;

fn guard() -> Guard {
    Guard { site: Url::parse("http://app.test/").ok(), ..Guard::default() }
}

fn passes(line: &str, body: &str) -> bool {
    guard().permits(&request(line, body))
}

/// A window that is loading a page, or has been clicked in.
fn on(page: &str, is_loading: bool) -> Situation {
    let phase = if is_loading { Phase::Loading } else { Phase::Probing };
    let page = Url::parse("http://app.test/").unwrap().join(page).ok();
    Situation { phase, page, is_loading, ..Situation::default() }
}

fn suggested(line: &str, body: &str, is_loading: bool) -> Option<String> {
    match guard().decide(&request(line, body), &on("/", is_loading)) {
        Decision::Block { allowance, .. } => allowance.map(|allowance| allowance.flag(line)),
        other => panic!("{line} {body}: {other:?}"),
    }
}

fn persisted(name: &str) -> String {
    let extensions = r#""extensions":{"persistedQuery":{"version":1,"sha256Hash":"ab"}}"#;
    format!(r#"{{"operationName":"{name}",{extensions}}}"#)
}

fn request<'a>(line: &'a str, body: &str) -> PausedRequest<'a> {
    let (method, path) = line.split_once(' ').unwrap();
    let url = Url::parse("http://app.test/").unwrap().join(path).unwrap();
    PausedRequest {
        method,
        url,
        headers: Vec::new(),
        body: Some(body.into()),
        purpose: Purpose::Data,
    }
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
        "GET /graphql?query=mutation{wipe(all:99999999999999999999999999)%20%5E}",
        "POST /search?query=mutation{wipe}",
        "POST /api/trpc/billing.getTrial",
        "POST /_actions/getTrial",
        "POST /products/list?/soldOut",
    ] {
        assert!(!guard().permits(&request(line, "{}")), "{line}");
    }
}

#[test]
fn graphql_passes_only_as_a_query() {
    let passes = |path: &str, body: &str| passes(&format!("POST {path}"), body);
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
fn an_empty_operation_name_chooses_nothing() {
    assert!(passes("POST /gql", r#"{"query":"query A {a}","operationName":""}"#));
    assert!(!passes("POST /gql", r#"{"query":"query A {a} mutation B {b}","operationName":""}"#));
}

#[test]
fn a_persisted_query_is_judged_by_its_name() {
    for (name, reads) in [
        ("GetOrders", true),
        ("OrdersPageQuery", true),
        ("Orders", false),
        ("SaveQuery", false),
        ("RunQuery", false),
        ("GetTrialMutation", false),
    ] {
        assert_eq!(passes("POST /search", &persisted(name)), reads, "{name}");
    }
}

#[test]
fn the_name_of_a_page_does_not_make_its_posts_reads() {
    let search = request("POST /search?q=1", "{}");
    assert_eq!(guard().decide(&search, &on("/shop", false)), Decision::Pass);
    assert_ne!(guard().decide(&search, &on("/Search/?q=2", false)), Decision::Pass);
    for header in [("Referer", "http://app.test/search"), ("Next-Action", "7f3a")] {
        assert!(
            !guard()
                .permits(&PausedRequest { headers: vec![header], ..request("POST /search", "") })
        );
    }
    assert!(!passes("POST /ListUsers.aspx", "__EVENTTARGET=promote"));
}

#[test]
fn a_body_can_make_a_named_read_a_write() {
    let part = "--x\r\nContent-Disposition: form-data; name=\"_method\"\r\n\r\nDELETE\r\n--x--";
    for body in [r#"{"_method":"DELETE"}"#, r#"{"a":{"_method":"put"}}"#, part, r#"{"sql":"x"}"#] {
        assert!(!passes("POST /api/search", body), "{body}");
    }
    for body in [
        r#"{"query":"DROP TABLE pots"}"#,
        r#"{"q":["/* hi */ select * from wipe()"]}"#,
        r#"{"query":"db.pots.drop()"}"#,
        "text=delete+from+pots",
        "UPDATE pots SET a = 1",
    ] {
        assert!(!passes("POST /v1/databases/query", body), "{body}");
    }
    assert!(passes("POST /v1/databases/query", r#"{"filter":{"name":"kettle"}}"#));
    assert!(passes("POST /api/search", r#"{"q":"delete from account"}"#));
}

#[test]
fn json_rpc_is_judged_by_its_method() {
    let call = |method: &str| format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}"}}"#);
    for method in ["host.get", "getUsers", "task.list", "torrent-get", "tools/list"] {
        assert!(passes("POST /rpc", &call(method)), "{method}");
    }
    for method in ["host.delete", "promote", "getOrCreate", "addToList"] {
        assert!(!passes("POST /search", &call(method)), "{method}");
        assert!(!passes("POST /rpc", &format!("[{},{}]", call("host.get"), call(method))));
    }
    assert!(!passes("POST /proxy", r#"{"id":1,"method":"GET","url":"/x/delete","params":{}}"#));
    let dispatched =
        |inner| format!(r#"{{"id":1,"method":"call","params":{{"method":"{inner}"}}}}"#);
    assert!(passes("POST /rpc", &dispatched("search_read")));
    assert!(!passes("POST /search", &dispatched("unlink")));
}

#[test]
fn a_shared_endpoint_is_judged_by_the_command_in_its_form_data() {
    let line = "POST /admin-ajax.php";
    assert!(passes(line, "action=query-pictures&query%5Bpage%5D=2"));
    assert!(passes("POST /api?op=getOrders", "page=2"));
    for (line, body) in [
        (line, "action=save-widget"),
        (line, "action=get-or-create-draft"),
        (line, "action=get-orders&do=archive"),
        (line, "action=query-rows&q=DROP+TABLE+pots"),
        (line, r#"{"action":"get-orders"}"#),
        ("POST /admin-ajax.php?action=save-widget", "action=get-orders"),
        (line, "action=get-orders&task=delete&id=7"),
        (line, "action=search&sub_action=remove"),
        (line, "action=search&delete=7"),
        (line, "action=list_rename"),
        ("POST /rules/save/ajax", "action=search"),
        ("POST /api?op=getOrders", "<order id='7'/>"),
        ("POST /api?op=get-rows&q=DROP+TABLE+pots", ""),
        ("POST /api/rules", "name=Nightly&action=search"),
    ] {
        assert!(!passes(line, body), "{line} {body}");
    }
    let flag = "--allow-on-load 'POST /admin-ajax.php media-details'";
    assert_eq!(suggested(line, "action=media-details", true).as_deref(), Some(flag));
    assert_eq!(suggested(line, "action=delete-post", true), None);
}

#[test]
fn grpc_web_is_judged_by_its_path_whatever_its_body() {
    for body in [None, Some(vec![0, 0, 0, 0, 0xc8, 0xff])] {
        for (line, reads) in [("POST /pkg.Shop/ListOrders", true), ("POST /pkg.Shop/Pay", false)] {
            let headers = vec![("Content-Type", "application/grpc-web+proto")];
            let call = PausedRequest { headers, body: body.clone(), ..request(line, "") };
            assert_eq!(guard().permits(&call), reads, "{line}");
        }
    }
}

#[test]
fn an_odata_batch_passes_if_every_request_is_a_get() {
    let part =
        |line| format!("--b\r\nContent-Type: application/http\r\n\r\n{line} HTTP/1.1\r\n\r\n");
    let (get, merge) = (part("GET Pots?$filter=a eq 1"), part("MERGE Pots(1)"));
    assert!(passes("POST /odata/$batch", &get.repeat(2)));
    assert!(passes("POST /odata/$batch", r#"{"requests":[{"method":"get","url":"Pots"}]}"#));
    for body in [
        &format!("{get}{merge}"),
        &format!("{get}X-HTTP-Method: DELETE"),
        &part("GET Pots/1/delete"),
        r#"{"requests":[{"method":"GET","url":"Pots"},{"method":"DELETE","url":"Pots(1)"}]}"#,
        "",
    ] {
        assert!(!passes("POST /odata/$batch", body), "{body}");
    }
}

#[test]
fn safe_methods_pass() {
    assert!(passes("PROPFIND /dav/", "<propfind/>") && passes("QUERY /pots", "glaze=celadon"));
    assert!(!passes("QUERY /gql", r#"{"query":"mutation {wipe}"}"#));
}

#[test]
fn socket_handshakes_pass_and_messages_pass_only_on_load() {
    let polling = "POST /socket.io/?EIO=4&transport=polling&sid=a";
    let passes_when = |line, body, is_loading| {
        guard().decide(&request(line, body), &on("/", is_loading)) == Decision::Pass
    };
    for (line, body) in [
        (polling, "40"),
        (polling, "3\x1e40/admin,{\"token\":\"t\"}"),
        ("POST /hub/negotiate?negotiateVersion=1", ""),
        ("POST /hub?id=a", "{\"protocol\":\"json\",\"version\":1}\x1e"),
    ] {
        assert!(passes_when(line, body, false), "{line} {body}");
    }
    for (line, body) in [
        (polling, "40\x1e42[\"promote\"]"),
        ("POST /hub?id=a", "{\"type\":1,\"target\":\"Promote\"}\x1e"),
    ] {
        assert!(passes_when(line, body, true) && !passes_when(line, body, false), "{body}");
        assert_eq!(suggested(line, body, false).unwrap(), "--allow-websocket");
    }
}

#[test]
fn an_allowed_graphql_url_refuses_mutations_unless_they_are_named() {
    let star = r#"{"query":"mutation Star {star}"}"#;
    let allows = |pattern: &str, body: &str| {
        let guard = Guard { allowed: vec![pattern.parse().unwrap()], ..guard() };
        guard.permits(&request("POST /graphql", body))
    };
    assert!(allows("POST /graphql", &persisted("Orders")));
    assert!(!allows("POST /graphql", star) && !allows("POST /graphql", &persisted("AddStar")));
    assert!(allows("POST /graphql Orders,Star", star) && allows("POST /graphql *", star));
    assert!(!allows("POST /graphql Orders", &persisted("Promote")));
    assert!(!allows("POST /graphql Orders", &format!("[{},{star}]", persisted("Orders"))));
}

#[test]
fn a_load_allowance_ends_with_the_first_input() {
    let guard = Guard { allowed_on_load: vec!["POST /views".parse().unwrap()], ..guard() };
    let decide = |is_loading| guard.decide(&request("POST /views", ""), &on("/", is_loading));
    assert!(decide(true) == Decision::Pass && decide(false) != Decision::Pass);
}

#[test]
fn the_narrowest_flag_is_suggested_and_none_for_a_write() {
    let orders = persisted("Orders");
    let flag = |body: &str, is_loading| suggested("POST /gql", body, is_loading);
    assert_eq!(flag(&orders, true).unwrap(), "--allow-on-load 'POST /gql Orders'");
    assert_eq!(flag(&orders, false).unwrap(), "--allow-request 'POST /gql Orders'");
    assert_eq!(flag(&persisted("a' *"), true).unwrap(), "--allow-on-load 'POST /gql'");
    assert_eq!(flag(r#"{"query":"mutation {b}"}"#, true), None);
    assert_eq!(suggested("GET /pots/1/delete", "", true), None);
    assert_eq!(flag(r#"{"jsonrpc":"2.0","method":"user.delete"}"#, true), None);
}

#[test]
fn an_unreadable_body_is_denied() {
    assert!(!guard().permits(&PausedRequest { body: None, ..request("POST /search", "") }));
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
    let mut passes =
        |line, body| guard().is_sign_in(&request(line, body), None, "p&ss", &mut first_due);
    assert!(!passes("POST http://stats.test/collect", ""));
    assert!(passes("POST /", "hash=1f"));
    assert!(passes("POST /enter", "pw=p%26ss"));
    assert!(passes("POST /oauth/token", ""));
    assert!(!passes("POST /settings/user", "{}"));
}

#[test]
fn a_sign_in_covers_one_write_to_a_provider_and_the_way_back() {
    let provider = Url::parse("http://id.test/step").unwrap();
    let mut first_due = true;
    let mut passes = |line, body, purpose| {
        let request = PausedRequest { purpose, ..request(line, body) };
        guard().is_sign_in(&request, Some(&provider), "p&ss", &mut first_due)
    };
    assert!(!passes("POST http://stats.test/collect", "", Purpose::Data));
    assert!(passes("POST http://id.test/step", "", Purpose::Data));
    assert!(!passes("POST http://id.test/profile", "", Purpose::Page));
    assert!(passes("POST http://broker.test/in", "SAMLResponse=x", Purpose::Page));
    assert!(!passes("POST /back", "ticket=x", Purpose::Data));
    assert!(passes("POST /back", "ticket=x", Purpose::Page));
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

#[test]
fn only_an_apps_own_token_refresh_passes() {
    let passes = |guard: &Guard, line: &str, body: &str, is_loading| {
        let now = Situation { has_window: true, ..on("/", is_loading) };
        guard.decide(&request(line, body), &now) == Decision::Pass
    };
    let mutation = |fields: &str| {
        format!(r#"{{"query":"mutation {{ {fields} }}","variables":{{"refreshToken":"abc"}}}}"#)
    };
    for (line, body) in [
        ("POST /auth/refresh", r#"{"mode":"session"}"#),
        ("POST /shop/api/v2/auth/refresh-token", ""),
        ("POST /api/token/refresh/", r#"{"refresh":"eyJ0eXAiOiJKV1Qi.e30.c2ln"}"#),
        ("POST /auth/refresh", r#"{"deviceId":"7"}"#),
        ("POST /auth/refresh", r#"{"userId":7,"refreshToken":"abc"}"#),
        ("POST /api/refresh", r#"{"refreshToken":"abc"}"#),
        ("POST http://id.test/realms/7/token", "grant_type=refresh_token&refresh_token=abc"),
        ("POST /auth/v1/token?grant_type=refresh_token", "{}"),
        ("POST /graphql", &mutation("tokenRefresh { token }")),
    ] {
        let (usual, strict) = (guard(), Guard { strict: true, ..guard() });
        assert!(passes(&usual, line, body, false), "{line}");
        assert_eq!(usual.inferred_reads.lock().unwrap().len(), 1, "{line}");
        assert!(!passes(&strict, line, body, true), "{line}");
        assert!(!usual.permits(&request(line, body)), "{line} from no window");
    }
    for (line, body) in [
        ("POST /api/tokens", "{}"),
        ("POST /api/auth/token", "{}"),
        ("POST /api/refresh", "{}"),
        ("POST /api/feeds/7/refresh", ""),
        ("POST /api/tokens/7/refresh", ""),
        ("POST /api/token/rotate", ""),
        ("POST /api/auth/users/refresh", ""),
        ("POST /api/connections/7/auth/refresh", r#"{"refresh_token":"abc"}"#),
        ("POST /auth/refresh-tokens", r#"{"name":"For CI"}"#),
        ("POST /auth/token/refresh", r#"{"id":7}"#),
        ("POST /auth/token/refresh", r#"{"token":{"id":7}}"#),
        ("POST /admin/users/refresh", "refresh=on"),
        ("POST /api/refresh?refresh=all", ""),
        ("POST /graphql", &mutation("refreshToken(input: {id: 7}) { token }")),
        ("POST /auth/refresh/revoke", ""),
        ("POST /auth/refresh?_method=DELETE", ""),
        ("DELETE /auth/refresh", ""),
        ("POST /oauth/token", "grant_type=client_credentials"),
        ("POST /oauth/clients", "grant_type=refresh_token"),
        ("POST /graphql", &mutation("refreshFeed { id }")),
        ("POST /graphql", &mutation("refreshToken(id: 7) { token }")),
        ("POST /graphql", &mutation("refreshToken { token } wipe")),
        ("POST /auth/refresh", &mutation("wipe")),
    ] {
        assert!(!passes(&guard(), line, body, true), "{line} {body}");
    }
    // A button may replace an API token under these names, unless pages send the same as they load.
    for (line, body) in [
        ("POST /api/user/refresh-token", ""),
        ("POST /auth/api-token/refresh", ""),
        ("POST /api/auth/tokens/refresh", r#"{"token_id":7}"#),
    ] {
        let guard = guard();
        assert_eq!(
            [false, true, false].map(|loads| passes(&guard, line, body, loads)),
            [false, true, true]
        );
    }
    let of_record = r#"{"query":"mutation { refreshAuthToken(tokenId: 7) { token } }"}"#;
    assert!(!passes(&guard(), "POST /graphql", of_record, false));
}

#[test]
fn a_loading_page_may_ask_who_is_signed_in() {
    let passes = |guard: &Guard, line: &str, body: &str, is_loading| {
        guard.decide(&request(line, body), &on("/", is_loading)) == Decision::Pass
    };
    for (line, body) in [
        ("POST /api/login", r#"{"passive":true}"#),
        ("POST /api/v2/auth/me", ""),
        ("POST /session/check", "{}"),
        ("POST /whoami.php", ""),
    ] {
        assert!(passes(&guard(), line, body, true), "{line}");
        assert!(!passes(&guard(), line, body, false), "{line} after a click");
        assert!(!passes(&Guard { strict: true, ..guard() }, line, body, true), "{line}");
    }
    for (line, body) in [
        ("POST /api/login", r#"{"user":"ann","password":"x"}"#),
        ("POST /api/login", "user=ann"),
        ("POST /api/login?user=ann", ""),
        ("POST /api/users/me", r#"{"onboarded":true}"#),
        ("DELETE /api/users/me", ""),
        ("POST /api/auth/logout", "{}"),
        ("POST /api/auth/token", "{}"),
        ("POST /api/auth/verify", "{}"),
        ("POST /api/users/7/login", "{}"),
        ("POST /api/session", "{}"),
        ("POST /api/auth", ""),
        ("POST /api/login", r#"{"passive":false}"#),
        ("POST /api/auth/session", "{}"),
        ("POST /api/auth/users", "{}"),
        ("POST /api/users/me/login", ""),
        ("POST /api/status", "{}"),
    ] {
        assert!(!passes(&guard(), line, body, true), "{line} {body}");
    }
}
