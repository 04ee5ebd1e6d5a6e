//! Cookies as BiDi writes them.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use crate::browser::{Cookie, text};

const SAME_SITE: [&str; 3] = ["Strict", "Lax", "None"];

pub(super) fn read(cookie: &Value) -> Cookie {
    let same_site =
        SAME_SITE.iter().find(|name| name.eq_ignore_ascii_case(text(&cookie["sameSite"])));
    Cookie {
        name: text(&cookie["name"]).to_owned(),
        value: text(&cookie["value"]["value"]).to_owned(),
        domain: text(&cookie["domain"]).to_owned(),
        path: text(&cookie["path"]).to_owned(),
        expires: cookie["expiry"].as_f64().unwrap_or(-1.0),
        http_only: cookie["httpOnly"] == true,
        secure: cookie["secure"] == true,
        // Firefox reports "none" for a cookie with no SameSite, but refuses "none" without
        // `secure`.
        same_site: same_site
            .filter(|name| **name != "None" || cookie["secure"] == true)
            .map(|&name| name.to_owned()),
        partition_key: None,
    }
}

/// The command that sets a cookie or, if its time has passed, removes it.
pub(super) fn command(cookie: &Cookie) -> (&'static str, Value) {
    let mut fields = json!({ "name": cookie.name, "domain": cookie.domain, "path": cookie.path });
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    if (0.0..now).contains(&cookie.expires) {
        return ("storage.deleteCookies", json!({ "filter": fields }));
    }
    fields["value"] = json!({ "type": "string", "value": cookie.value });
    fields["httpOnly"] = cookie.http_only.into();
    fields["secure"] = cookie.secure.into();
    if let Some(same_site) = &cookie.same_site {
        fields["sameSite"] = same_site.to_lowercase().into();
    }
    if cookie.expires >= 0.0 {
        fields["expiry"] = (cookie.expires as u64).into();
    }
    ("storage.setCookie", json!({ "cookie": fields }))
}
