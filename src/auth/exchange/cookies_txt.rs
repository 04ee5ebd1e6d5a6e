//! Netscape's cookies.txt, as curl, wget, Python and browser extensions write it.

use crate::browser::Cookie;

/// Marks the line of an HttpOnly cookie, which is no comment.
const HTTP_ONLY: &str = "#HttpOnly_";

/// The cookies in a file's text. An error names the line, and quotes nothing from it.
pub(super) fn parse(text: &str) -> Result<Vec<Cookie>, String> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let lines = lines.filter(|(_, line)| {
        !line.is_empty() && (!line.starts_with('#') || line.starts_with(HTTP_ONLY))
    });
    lines.map(|(number, line)| cookie(line).map_err(|why| format!("line {number} {why}"))).collect()
}

fn cookie(line: &str) -> Result<Cookie, &'static str> {
    let http_only = line.starts_with(HTTP_ONLY);
    let line = line.trim_start_matches(HTTP_ONLY);
    // Copying from a terminal turns tabs into spaces.
    let fields: Vec<_> = if line.contains('\t') {
        line.split('\t').map(str::trim).collect()
    } else {
        line.split_whitespace().collect()
    };
    let (&[domain, subdomains, path, secure, expires, name], value) =
        match fields.split_first_chunk() {
            Some((first, [])) => (first, ""),
            Some((first, [value])) => (first, *value),
            _ => return Err("is not the seven tab-separated fields of a cookie"),
        };
    let expires = if expires.is_empty() { Some(0.0) } else { expires.parse::<f64>().ok() };
    let expires = expires.filter(|time| time.is_finite());
    let expires = expires.ok_or("has an expiry that is not a number of seconds")?;
    // wget adds the port, which cookies ignore.
    let host = domain.rsplit_once(':').filter(|(host, _)| !host.contains(':'));
    let host = host.map_or(domain, |(host, _)| host).trim_start_matches('.').to_ascii_lowercase();
    let is_address = host.parse::<std::net::IpAddr>().is_ok();
    let is_shared = (flag(subdomains)? || domain.starts_with('.')) && !is_address;
    Ok(Cookie {
        name: name.to_owned(),
        value: value.to_owned(),
        domain: if is_shared { format!(".{host}") } else { host },
        path: path.to_owned(),
        expires: if expires > 0.0 { expires } else { -1.0 },
        http_only,
        secure: flag(secure)?,
        ..Cookie::default()
    })
}

fn flag(text: &str) -> Result<bool, &'static str> {
    text.to_ascii_lowercase().parse().map_err(|_| "has a flag that is neither TRUE nor FALSE")
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn the_spellings_of_a_file_give_the_same_cookies() {
        let file = "# Netscape HTTP Cookie File\n\n#HttpOnly_.shop.test\tTRUE\t/\tTRUE\t0\tsid\tk=1\nshop.test\tFALSE\t/a\tFALSE\t4102444800\tempty\t\n";
        let cookies = parse(file).unwrap();
        let read = cookies.iter().map(|it| {
            (&*it.domain, &*it.path, &*it.name, &*it.value, it.expires, it.http_only, it.secure)
        });
        assert_eq!(
            read.collect::<Vec<_>>(),
            [
                (".shop.test", "/", "sid", "k=1", -1.0, true, true),
                ("shop.test", "/a", "empty", "", 4102444800.0, false, false)
            ]
        );
        for (from, to) in [
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("\t", "    "),
            ("TRUE", "true"),
            ("\t0\t", "\t\t"),
            ("shop.test", "Shop.test:8000"),
        ] {
            assert!(parse(&file.replace(from, to)).unwrap() == cookies, "{to:?}");
        }
    }
}
