//! Reading the values of flags.

use std::time::Duration;

use url::Url;

use crate::extract::UrlPattern;
use crate::model::parse_url_with_login;

/// Longer than any crawl, and short enough to add to a clock.
pub const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// Accepts a username and password, which a WebDriver's URL may hold. A site's URL that has them
/// is refused when the browser is set up.
pub fn web_url(text: &str) -> Result<Url, String> {
    parse_url_with_login(text)
        .map_err(|cause| format!("{cause}; give a URL such as https://example.com/"))
}

/// The same, kept as text, for an argument that tool callers also send.
pub fn web_url_text(text: &str) -> Result<String, String> {
    web_url(text).map(String::from)
}

pub fn at_least_one(text: &str) -> Result<usize, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|count| *count > 0)
        .ok_or_else(|| "give a whole number, 1 or more".to_owned())
}

/// Seconds, or a time with its unit.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text.trim()).ok());
    duration
        .map(|duration| duration.min(LONGEST))
        .ok_or_else(|| "give seconds, such as 0.5, or a time such as 10m".to_owned())
}

/// Checks a URL pattern, and keeps it as text so that it can be handed to a job.
pub fn url_pattern(text: &str) -> Result<String, String> {
    text.parse::<UrlPattern>().map(|_| text.to_owned())
}

pub fn share(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "give a share from 0 to 1".to_owned())
}

pub fn header(text: &str) -> Result<(String, String), String> {
    let is_name = |name: &str| {
        !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    match text.split_once(':').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if is_name(name) && !value.contains(char::is_control) => {
            Ok((name.to_owned(), value.to_owned()))
        }
        _ => Err("give a name and a value on one line, such as 'X-Team: docs'".to_owned()),
    }
}

pub fn proxy(text: &str) -> Result<Url, String> {
    let url =
        if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
    match url {
        Ok(url) if !url.username().is_empty() => {
            Err("a proxy that needs a password is not supported; put a local proxy before it"
                .to_owned())
        }
        Ok(url)
            if url.has_host() && matches!(url.scheme(), "http" | "https" | "socks4" | "socks5") =>
        {
            Ok(url)
        }
        _ => {
            Err("give a proxy such as http://127.0.0.1:3128 or socks5://127.0.0.1:1080".to_owned())
        }
    }
}
