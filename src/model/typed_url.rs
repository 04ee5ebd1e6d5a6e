//! URLs as people type and paste them.

use std::net::Ipv6Addr;

use url::Url;

use super::SiteKey;

/// Reads a web URL as a person types it. With no scheme, a local host or port 80 gets `http` and
/// any other `https`. A username or password is refused. The error says what is wrong.
pub fn parse_typed_url(typed: &str) -> Result<Url, String> {
    parse_url_with_login(typed).and_then(refuse_login)
}

/// Like `parse_typed_url`, for the few URLs that may hold a username and password.
pub fn parse_url_with_login(typed: &str) -> Result<Url, String> {
    let typed = unwrapped(typed);
    let parsed = match typed.split_once("://") {
        Some((scheme, _)) if !scheme.contains(['/', '?', '#']) => Url::parse(typed),
        _ if typed.parse::<Ipv6Addr>().is_ok() => with_scheme(&format!("[{typed}]")),
        _ => with_scheme(check_host(typed)?),
    };
    let mut url = parsed.map_err(|error| error.to_string())?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(format!("its scheme is {}, not http or https", url.scheme()));
    }
    if let Some(name) = url.domain().map(|name| name.trim_end_matches('.').to_owned()) {
        url.set_host(Some(&name)).map_err(|error| error.to_string())?;
    }
    match url.domain() {
        Some("http" | "https") => Err("a scheme stands where its host should".to_owned()),
        Some(name) if name.starts_with('.') => Err("it does not begin with a host".to_owned()),
        _ => Ok(url),
    }
}

/// Refuses a URL with a username or password, which would be stored and shown with it.
pub fn refuse_login(url: Url) -> Result<Url, String> {
    if url.username().is_empty() && url.password().is_none() {
        return Ok(url);
    }
    Err("it holds a username or password, which belong in a login config or a header".to_owned())
}

/// What was typed for a host or URL, valid or not, with `***` for any username and password.
pub fn hide_login(typed: &str) -> String {
    let (scheme, rest) = typed.split_at(typed.find("://").map_or(0, |at| at + 3));
    let Some((login, place)) = rest.rsplit_once('@') else { return typed.to_owned() };
    // A password may hold a slash, so only a host and port before one make the `@` part of a path.
    let is_host = |head: &str| {
        let port = head.rsplit(']').next().and_then(|end| end.split_once(':'));
        !head.contains('@') && port.is_none_or(|(_, port)| port.parse::<u16>().is_ok())
    };
    let in_path = login.split_once(['/', '?', '#']).is_some_and(|(head, _)| is_host(head));
    if in_path || (scheme.is_empty() && !login.contains(':')) {
        return typed.to_owned();
    }
    format!("{scheme}***@{place}")
}

/// A URL or a part of one as it is sent, and as an address bar shows it. People type either.
pub fn spellings(url: &str) -> [String; 2] {
    // An escaped delimiter is data: `?next=%2Fadmin` is not the page `/admin`.
    let is_delimiter = |hex| u8::from_str_radix(hex, 16).is_ok_and(|c| b"#%&+/:;=?@".contains(&c));
    let mut kept = url.to_owned();
    for (at, _) in url.rmatch_indices('%') {
        if url.get(at + 1..at + 3).is_some_and(is_delimiter) {
            kept.insert_str(at + 1, "25");
        }
    }
    [url.to_owned(), percent_encoding::percent_decode_str(&kept).decode_utf8_lossy().into_owned()]
}

/// Whether a URL holds a text that a person typed.
pub fn url_contains(url: &str, typed: &str) -> bool {
    spellings(url).iter().any(|url| url.contains(typed))
}

/// A text less the spaces, invisible marks, brackets and quotes that were copied with it.
fn unwrapped(typed: &str) -> &str {
    let is_blank = |c: char| {
        c.is_whitespace()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    let typed = typed.trim_matches(is_blank);
    let pairs = [('<', '>'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('`', '`')];
    let inner = pairs.iter().find_map(|&(open, end)| typed.strip_prefix(open)?.strip_suffix(end));
    inner.map_or(typed, |inner| inner.trim_matches(is_blank))
}

/// Refuses a text with no scheme whose start the parser would wrongly take for a host.
fn check_host(typed: &str) -> Result<&str, &'static str> {
    let place = typed.strip_prefix("//").unwrap_or(typed);
    let host = place.split(['/', '\\', ':', '?', '#']).next().unwrap_or_default();
    if host.starts_with('.') || host.bytes().all(|byte| byte.is_ascii_digit()) {
        Err("it does not begin with a host")
    } else if ["http", "https"].iter().any(|scheme| host.eq_ignore_ascii_case(scheme)) {
        Err("its scheme is not followed by ://")
    } else {
        Ok(place)
    }
}

fn with_scheme(place: &str) -> Result<Url, url::ParseError> {
    let secure = Url::parse(&format!("https://{place}"))?;
    if SiteKey::is_local(&secure) || secure.port() == Some(80) {
        return Url::parse(&format!("http://{place}"));
    }
    Ok(secure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_urls_get_a_scheme() {
        for (typed, url) in [
            (" localhost:8000/a ", "http://localhost:8000/a"),
            ("LOCALHOST.:8000/", "http://localhost:8000/"),
            ("shop.example../a", "https://shop.example/a"),
            ("0.0.0.0:8000", "http://0.0.0.0:8000/"),
            ("[::1]:8000", "http://[::1]:8000/"),
            ("::1", "http://[::1]/"),
            ("Bücher.example", "https://xn--bcher-kva.example/"),
            ("//shop.example:80", "http://shop.example/"),
            ("\u{200e}<HTTPS://Shop.Example./@ada>", "https://shop.example/@ada"),
        ] {
            assert_eq!(parse_typed_url(typed).map(String::from).as_deref(), Ok(url));
        }
    }

    #[test]
    fn what_could_not_be_named_again_is_no_host() {
        for typed in
            ["http://http://shop.example", "https:/shop.example", "http://.example", "http://.."]
        {
            assert!(parse_typed_url(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn an_escaped_delimiter_is_not_the_delimiter() {
        let url = "http://h/men%C3%BC%20neu?next=%2Fadmin%2f";
        assert!(url_contains(url, "/menü neu?next=%2Fadmin%2f"));
        assert!(!url_contains(url, "/admin") && !url_contains(url, "admin/"));
    }

    #[test]
    fn only_a_login_is_hidden() {
        for (typed, shown) in [
            ("http://ada:p@s/s#@h:1/a", "http://***@h:1/a"),
            ("https://token@h", "https://***@h"),
            ("ada:pass@h", "***@h"),
            ("ada@h", "ada@h"),
            ("http://[::1]:80/@ada", "http://[::1]:80/@ada"),
            ("h:80?to=a@b", "h:80?to=a@b"),
        ] {
            assert_eq!(hide_login(typed), shown);
        }
    }
}
