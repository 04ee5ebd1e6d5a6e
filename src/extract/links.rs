//! Judging a link by its label and URL, without following it.

use url::Url;

use super::SiteScope;
use crate::lexicon::{Convention, Cue, Phrase, is_chapter, is_html_path, link_risk, url_risk};
use crate::model::{Address, Collection, Control, ControlKind, Skip, Target};

const FILE_TYPES: &[&str] = &[
    "7z", "apk", "atom", "avi", "bin", "bundle", "bz2", "csv", "deb", "dmg", "doc", "docx", "eml",
    "epub", "exe", "gif", "gz", "ics", "iso", "jar", "jpeg", "jpg", "json", "jsonl", "mov", "mp3",
    "mp4", "msi", "odp", "ods", "odt", "parquet", "pdf", "png", "ppt", "pptx", "rar", "rpm", "rss",
    "rtf", "sqlite", "svg", "tab", "tar", "tgz", "tsv", "txt", "vcf", "wav", "webm", "webp", "whl",
    "xls", "xlsx", "xml", "xz", "yaml", "yml", "zip", "zst",
];

/// Path segments under which a file name is a page about the file, and not the file itself.
const VIEWERS: &[&str] = &["browse", "edit", "history", "preview", "view", "wiki"];

const FORMAT_PARAMETERS: &[&str] = &["_format", "export", "fmt", "format", "output"];

/// Parts of the names of CSRF token parameters, which only writes need.
const CSRF_NAMES: &[&str] = &["csrf", "nonce", "xsrf"];

const LANGUAGE_PARAMETERS: &[&str] = &["hl", "lang", "language", "lng", "locale", "setlang"];

/// Sets a link's kind, target and any reason to leave it alone. `warned` is what its icon and
/// attributes say.
pub fn judge_link(link: &mut Control, warned: Option<Skip>, scope: &SiteScope) {
    let Some(mut url) = link.href.as_deref().and_then(|href| Url::parse(href).ok()) else { return };
    if !matches!(url.scheme(), "http" | "https") {
        if matches!(url.scheme(), "blob" | "data") {
            (link.kind, link.href) = (ControlKind::Download, None);
        }
        link.outcome.skipped =
            Some(if link.href.is_none() { Skip::Download } else { Skip::External });
        return;
    }
    let carries_token = remove_secrets(&mut url, &scope.home);
    link.href = Some(url.to_string());
    let label = Phrase::new(&link.name);
    let is_page = is_html_path(url.path());
    let names_record = url[url::Position::BeforePath..].contains(|c: char| c.is_ascii_digit());
    // "Add to calendar" fetches a file.
    let is_text = (is_page && link.inline) || (label.adds_to_list() && is_file(&url));
    let worded = url_risk(&url).or(link_risk(&link.name, &url).filter(|_| !is_text));
    let risk = worded.filter(|risk| !(is_chapter(&url) && *risk == Skip::Write)).or(warned);
    let says_download = label.commands(Cue::Download)
        && !link.navigation
        && !is_page
        && url.fragment().is_none()
        && scope.is_site(&url);
    if link.kind == ControlKind::Download
        || (link.kind == ControlKind::Link && risk.is_none() && (is_file(&url) || says_download))
    {
        (link.kind, link.outcome.skipped) = (ControlKind::Download, Some(Skip::Download));
        return;
    }
    let acts = carries_token
        || (label.is(Cue::WeakWrite)
            && names_record
            && !link.navigation
            && !label.is(Cue::Close)
            && !is_page);
    // Many apps keep the language that was last asked for, and the rest of the crawl would get it.
    let switches = label.names_language() && url.query().is_some()
        || switches_language(&url, &scope.home, &label);
    link.outcome.target = Some(Target::Address(scope.address(&url)));
    link.outcome.skipped = risk
        .filter(|risk| *risk != Skip::Disabled)
        .or(acts.then_some(Skip::Write))
        .or(risk)
        .or(switches.then_some(Skip::Folded))
        .or_else(|| scope.refusal(&url));
}

fn switches_language(url: &Url, home: &Url, label: &Phrase) -> bool {
    let is_code = label.words().all(|word| word.len() <= 3);
    url.query_pairs().any(|(name, value)| {
        let named = is_code
            && label.words().next().is_some_and(|word| value.to_lowercase().starts_with(word));
        LANGUAGE_PARAMETERS.contains(&&*name)
            && named
            && !home.query_pairs().any(|own| own == (name.clone(), value.clone()))
    })
}

/// Whether a URL names a file, by its extension or its query.
pub fn is_file(url: &Url) -> bool {
    let path = url.path().to_ascii_lowercase();
    let is_type = |name: &str| FILE_TYPES.contains(&name);
    let by_name = path.rsplit_once('.').is_some_and(|(_, end)| is_type(end));
    let segments = || path.split('/').map(|segment| segment.trim_start_matches('_'));
    let asked = url.query_pairs().any(|(name, value)| {
        (FORMAT_PARAMETERS.contains(&&*name) && is_type(&value.to_ascii_lowercase()))
            || ((matches!(&*name, "download" | "dl") || Convention::DownloadParameter.has(&name))
                && !matches!(&*value, "0" | "false"))
    });
    let is_viewer = |segment| VIEWERS.contains(&segment) || Convention::FileViewer.has(segment);
    asked || (by_name && !segments().any(is_viewer))
}

/// Removes credentials, session ids and CSRF tokens from a URL, and says whether it had a token. A
/// token that is also in the start page's URL stays, as it keeps the user signed in.
pub fn remove_secrets(url: &mut Url, home: &Url) -> bool {
    let _ = (url.set_username(""), url.set_password(None)); // A web URL can always lose these.
    let is_token = |name: &str, value: &str| {
        let lower = name.to_ascii_lowercase();
        let named = CSRF_NAMES
            .iter()
            .copied()
            .chain(Convention::CsrfParameter.words())
            .any(|part| lower.contains(part));
        let plain = matches!(
            lower.as_str(),
            "token" | "_token" | "form_token" | "__requestverificationtoken"
        ) && value.len() >= 6;
        ((named && !value.is_empty()) || plain)
            && !home.query_pairs().any(|own| own.0 == name && own.1 == value)
    };
    let had_token = url.query_pairs().any(|(name, value)| is_token(&name, &value));
    crate::model::drop_parameters(url, |name, value| {
        is_token(name, value) || Address::is_session(name)
    });
    had_token
}

/// A URL after [`remove_secrets`].
pub fn without_secrets(url: &str, home: &Url) -> String {
    let Ok(mut url) = Url::parse(url) else { return url.to_owned() };
    remove_secrets(&mut url, home);
    url.into()
}

/// Applies [`remove_secrets`] to the links of a collection's rows.
pub fn clean_links(list: &mut Collection, home: &Url) {
    for link in list.items.iter_mut().flat_map(|item| &mut item.links) {
        link.href = without_secrets(&link.href, home);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::CrawlScope;

    fn judged(name: &str, path: &str) -> Control {
        let scope =
            SiteScope { home: Url::parse("http://h/").unwrap(), reach: CrawlScope::default() };
        let href = Some(scope.home.join(path).unwrap().to_string());
        let mut link =
            Control { kind: ControlKind::Link, name: name.into(), href, ..Control::default() };
        judge_link(&mut link, None, &scope);
        link
    }

    #[test]
    fn each_link_gets_its_reason() {
        for (name, path, reason) in [
            ("Orders", "/orders", None),
            ("Archive", "/archive", None),
            ("Publish", "/guide/publish.html", None),
            ("Publish", "/posts/hello/publish", Some(Skip::Write)),
            ("Archive", "/mail?id=7&x=1", Some(Skip::Write)),
            ("Prices", "/files/prices.CSV", Some(Skip::Download)),
            ("prices.csv", "/shop/blob/main/prices.csv", None),
            ("Spreadsheet", "/report?format=csv", Some(Skip::Download)),
            ("Download these documents", "/download.html", None),
            ("Tidy", "/x?csrf_token=1f2e", Some(Skip::Write)),
            ("Older", "/x?page_token=1f2e3d4c", None),
            ("Deutsch", "/?lang=de", Some(Skip::Folded)),
            ("Write to us", "mailto:a@example.test", Some(Skip::External)),
            ("Partner", "http://other.test/", Some(Skip::External)),
        ] {
            assert_eq!(judged(name, path).outcome.skipped, reason, "{name} {path}");
        }
    }

    #[test]
    fn tokens_are_not_stored() {
        assert_eq!(
            judged("Tidy", "/x?a=b%20c&_csrf=1f2e&PHPSESSID=9").href.unwrap(),
            "http://h/x?a=b%20c"
        );
    }
}
