//! The parts of titles and labels that say what a page or a control is about.

use std::collections::{BTreeMap, BTreeSet};

use super::Convention;

/// The parts of a title, which often also names the site.
pub fn title_parts(title: &str) -> Vec<&str> {
    let parts = title.split(['|', '·', '—', '–', '•', '»', '｜']);
    parts.flat_map(|part| part.split(" - ")).map(str::trim).collect()
}

/// The parts that name the site and not a page: those that more than half of these titles of its
/// pages have, and at least two different titles.
pub fn site_names<'t>(titles: impl IntoIterator<Item = &'t str>) -> Vec<String> {
    let titles: BTreeSet<_> = titles.into_iter().filter(|title| !title.is_empty()).collect();
    let mut counts = BTreeMap::<&str, usize>::new();
    for title in &titles {
        for part in title_parts(title).into_iter().collect::<BTreeSet<_>>() {
            *counts.entry(part).or_default() += 1;
        }
    }
    counts.retain(|part, count| !part.is_empty() && *count >= 2 && 2 * *count > titles.len());
    counts.into_keys().map(str::to_owned).collect()
}

/// A name without the method and path that API documentation puts before it.
pub fn plain_name(name: &str) -> &str {
    let parts: Vec<_> = name.splitn(3, ' ').collect();
    let is_method = |word| Convention::MethodBeforeName.has(word);
    match parts[..] {
        [method, path, rest] if is_method(method) && path.starts_with('/') => rest,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_the_site_is_what_most_titles_share() {
        let titles = ["Loans · Harbour", "Home · Harbour", "Tern - Loans · Harbour", "Sign in"];
        assert_eq!(site_names(titles), ["Harbour"]);
        assert!(site_names(["Loans", "Loans"]).is_empty());
    }
}
