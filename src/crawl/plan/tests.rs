use serde_json::json;
use url::Url;

use super::*;
use crate::extract::extract_state;

/// What a URL gives: a page with this text and these links, or a reason to leave it.
type Page = Result<(String, Vec<(String, String)>), Skip>;

/// A finished crawl of a site that is a function of the path and query.
struct Planned {
    planner: Planner,
    visited: Vec<String>,
    change: Change,
}

fn plan(max_depth: usize, site: impl Fn(&str) -> Page) -> Planned {
    let home = Url::parse("http://h/").unwrap();
    let mut settings = Settings::new(home.clone());
    settings.reach.max_depth = max_depth;
    let mut planner = Planner::new(
        &settings,
        Seeds {
            home,
            listed: Vec::new(),
            settings: 0,
            revision: Seeds::REVISION,
            breadth_first: false,
        },
    );
    let (mut visited, mut change) = (Vec::new(), Change::default());
    while let Some(Job::Visit(visit)) = planner.next(&mut change) {
        let path = visit.url.trim_start_matches("http://h");
        let finding = site(path).map_or_else(Finding::Left, |(text, links)| {
            let link = |(to, name)| json!({"kind": "link", "name": name, "href": format!("http://h{to}")});
            let controls: Vec<_> = links.into_iter().map(link).collect();
            let seen = json!({"url": visit.url, "title": text, "blocks": [{"text": text}], "controls": controls});
            let extracted = extract_state(serde_json::from_value(seen).unwrap(), &planner.scope);
            Finding::Page { extracted: Box::new(extracted), needless: false }
        });
        visited.push(path.to_owned());
        assert!(visited.len() < 100, "the crawl does not end: {visited:?}");
        planner.apply(finding, &mut change);
    }
    Planned { planner, visited, change }
}

fn page(text: &str, links: &[(&str, &str)]) -> Page {
    Ok((text.into(), links.iter().map(|&(to, name)| (to.into(), name.into())).collect()))
}

fn studio(path: &str) -> Page {
    match path {
        "/" => page("Studio", &[("/kilns", "Kilns"), ("/glazes", "Glazes"), ("/logout", "Leave")]),
        "/help" => page("Help", &[]),
        other => page(other, &[("/", "Home"), ("/help", "Help")]),
    }
}

#[test]
fn each_page_is_visited_once_and_a_sign_out_link_never() {
    let planned = plan(9, studio);
    assert_eq!(planned.visited, ["/", "/kilns", "/glazes", "/help"]);
    assert_eq!(planned.change.states.len(), 4);
    assert_eq!(planned.planner.cut(), None);
}

#[test]
fn a_depth_limit_is_reported_as_a_cut() {
    let planned = plan(1, studio);
    assert_eq!(planned.visited, ["/", "/kilns", "/glazes"]);
    assert_eq!(planned.planner.cut(), Some(Stop::MaxDepth(1)));
}

#[test]
fn an_endless_calendar_is_sampled_and_the_crawl_is_complete() {
    let planned = plan(1000, |path| {
        let year: u32 = path.strip_prefix("/?year=").map_or(2000, |year| year.parse().unwrap());
        page(&format!("Firings in {year}"), &[(&format!("/?year={}", year + 1), "Next")])
    });
    assert!((2..=6).contains(&planned.visited.len()), "{:?}", planned.visited);
    assert_eq!(planned.planner.cut(), None);
}

#[test]
fn once_a_link_was_an_action_the_rest_of_its_family_is_left_alone() {
    let planned = plan(9, |path| match path {
        "/" => page("Pots", &[("/pots/1/shine", "Shine"), ("/pots/2/shine", "Shine")]),
        _ => Err(Skip::Action),
    });
    assert_eq!(planned.visited, ["/", "/pots/1/shine"]);
    let reasons: Vec<_> = planned.change.unvisited.iter().map(|(_, reason)| *reason).collect();
    assert_eq!(reasons, [Skip::Action; 2]);
}
