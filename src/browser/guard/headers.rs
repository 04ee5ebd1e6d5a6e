//! The user's headers, which only the site gets. A `Cookie` header goes into the browser's cookie
//! jar, where it joins the app's own cookies.

use url::Url;

use super::{ADDED_MARK, Guard, PausedRequest};
use crate::browser::Cookie;

type Header = (String, String);

fn is_cookie(name: &str) -> bool {
    name.eq_ignore_ascii_case("cookie")
}

impl Guard {
    /// The user's headers, if this URL is to get them.
    pub fn headers_for(&self, url: &Url) -> &[Header] {
        let downgraded = self.site.as_ref().is_some_and(|site| site.scheme() == "https")
            && !matches!(url.scheme(), "https" | "wss");
        if self.is_site(url) && !downgraded { &self.headers } else { &[] }
    }

    /// The same, without the cookies, which the browser adds itself.
    pub(in crate::browser) fn added_headers(&self, url: &Url) -> Vec<Header> {
        self.headers_for(url).iter().filter(|(name, _)| !is_cookie(name)).cloned().collect()
    }

    /// Each `name=value` of the user's `Cookie` headers.
    fn cookie_pairs(&self) -> impl Iterator<Item = &str> {
        let lines = self.headers.iter().filter(|(name, _)| is_cookie(name));
        lines.flat_map(|(_, line)| line.split(';')).map(str::trim).filter(|pair| !pair.is_empty())
    }

    /// The cookies of the user's `Cookie` headers, for the site's host with and without `www.`.
    pub fn header_cookies(&self) -> Vec<Cookie> {
        let Some(site) = &self.site else { return Vec::new() };
        let other = site.domain().map(|domain| match domain.strip_prefix("www.") {
            Some(bare) => bare.to_owned(),
            None => format!("www.{domain}"),
        });
        let mut cookies = Vec::new();
        for host in site.host_str().into_iter().chain(other.as_deref()) {
            for pair in self.cookie_pairs() {
                let (name, value) = pair.split_once('=').unwrap_or(("", pair));
                let must_be_secure = name.starts_with("__Secure-") || name.starts_with("__Host-");
                cookies.push(Cookie {
                    name: name.trim().to_owned(),
                    value: value.trim().to_owned(),
                    domain: host.to_owned(),
                    path: "/".to_owned(),
                    expires: -1.0,
                    secure: site.scheme() == "https" || must_be_secure,
                    ..Cookie::default()
                });
            }
        }
        cookies
    }

    /// The headers with which a request is to leave, if they are not its own. `more` are added too.
    pub(in crate::browser) fn outgoing_headers(
        &self,
        request: &PausedRequest<'_>,
        more: Option<Header>,
    ) -> Option<Vec<Header>> {
        if self.headers.is_empty() && more.is_none() {
            return None;
        }
        let is_among = |name: &str, headers: &[Header]| {
            headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
        };
        let added: Vec<_> = self.added_headers(&request.url).into_iter().chain(more).collect();
        let is_marked = request.header(ADDED_MARK).is_some();
        let is_elsewhere = self.headers_for(&request.url).is_empty();
        let own: Vec<Header> =
            request.headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let mut all = own.clone();
        all.retain(|(name, _)| {
            let is_stray = is_marked && !is_cookie(name) && is_among(name, &self.headers);
            !(is_stray || name.eq_ignore_ascii_case(ADDED_MARK) || is_among(name, &added))
        });
        // A cookie jar does not tell a host's ports apart. The header stays even if it is empty,
        // or the browser would fill it in again.
        for (_, line) in all.iter_mut().filter(|(name, _)| is_elsewhere && is_cookie(name)) {
            let kept = line.split("; ").filter(|pair| self.cookie_pairs().all(|own| own != *pair));
            *line = kept.collect::<Vec<_>>().join("; ");
        }
        all.extend(added);
        (all != own).then_some(all)
    }
}
