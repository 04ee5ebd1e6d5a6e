//! What a site holds, and where.

use super::{Reading, Shown, paragraphs, route};
use crate::cli::text::{clip, columns};
use crate::model::count;
use crate::query::{
    ContentList, ContentListAcrossHosts, Found, FoundAcrossHosts, ListedView, View,
};

pub fn found(found: &Found) -> Shown {
    let reading = matches(&found.query, &found.views, found.total_matches, found.shown);
    Ok(reading.warning_of(&found.warnings))
}

pub fn found_across_hosts(found: &FoundAcrossHosts) -> Shown {
    let errors = found.per_host.iter().filter_map(|search| {
        Some(format!("{} was not searched: {}", search.host, search.error.as_ref()?))
    });
    let reading = matches(&found.query, &found.views, found.total_matches, found.shown);
    Ok(reading.warning_of(&errors.chain(found.warnings.clone()).collect::<Vec<_>>()))
}

fn matches(asked: &str, views: &[View], total: usize, shown: usize) -> Reading {
    if total == 0 {
        return Reading::no_answer(vec![format!("Nothing that the crawl saw holds \"{asked}\".")]);
    }
    let rest = (shown < total).then(|| {
        vec![format!("Showing {shown} of {}. Raise --limit for more.", count(total, "item"))]
    });
    let views = views.iter().filter(|view| !view.items.is_empty());
    Reading::answer(paragraphs(views.map(view).chain(rest)))
}

fn view(view: &View) -> Vec<String> {
    let distance = view.distance_clicks.map_or("no known route".to_owned(), |n| count(n, "click"));
    let fit = if view.exact { "" } else { ", not the exact text" };
    let mut lines = vec![format!("{} ({distance}{fit})  {}", view.view_label, view.view_url)];
    lines.extend(route(view.steps.as_deref().unwrap_or_default()));
    lines.extend(view.items.iter().map(|item| format!("   > {}", item.text)));
    lines
}

pub fn collections(list: &ContentList) -> Shown {
    let lines = if list.views.is_empty() {
        vec!["The crawl saw no tables or lists.".to_owned()]
    } else {
        listing(&list.views)
    };
    Ok(Reading::answer(lines).warning_of(&list.warnings))
}

pub fn collections_across_hosts(lists: &ContentListAcrossHosts) -> Shown {
    let errors = lists.hosts.iter().filter_map(|content| {
        Some(format!("{} was left out: {}", content.host, content.error.as_ref()?))
    });
    let lines = listing(lists.hosts.iter().flat_map(|host| &host.views));
    let reading = if lines.is_empty() {
        Reading::no_answer(vec!["No crawl has seen a table or a list.".to_owned()])
    } else {
        Reading::answer(lines)
    };
    Ok(reading.warning_of(&errors.chain(lists.warnings.clone()).collect::<Vec<_>>()))
}

fn listing<'v>(views: impl IntoIterator<Item = &'v ListedView>) -> Vec<String> {
    paragraphs(views.into_iter().map(|view| {
        let rows = view.collections.iter().map(|one| {
            [format!("  {}", count(one.count, "item")), one.kind.clone(), clip(&one.sample, 70)]
        });
        let mut lines = vec![format!("{}  {}", view.view_label, view.view_url)];
        lines.extend(columns(&rows.collect::<Vec<_>>()));
        lines
    }))
}
