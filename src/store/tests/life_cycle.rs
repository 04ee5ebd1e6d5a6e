//! Working stores, snapshots, locks and clean-up.

use std::fs;

use crate::model::{Change, SiteKey, State, Stop};
use crate::store::samples::*;
use crate::store::{StoreError, Writer};

fn site_of(pages: usize) -> Vec<State> {
    let path = |at: usize| if at == 0 { "/".to_owned() } else { format!("/{at}") };
    (0..pages).map(|at| page(&path(at), "Page", vec![link("Next", &path(at + 1))])).collect()
}

fn states(sandbox: &Sandbox) -> usize {
    sandbox.home.open(HOST).unwrap().state_ids().unwrap().len()
}

fn resume(sandbox: &Sandbox) -> Result<Writer, StoreError> {
    Writer::begin(&sandbox.home, &Sandbox::site(), true)
}

#[test]
fn a_running_crawl_is_readable_but_does_not_displace_a_finished_one() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.crawling(site_of(2));
    first.publish(&Sandbox::report()).unwrap();
    assert_eq!(states(&sandbox), 2);
    first.finish(&Sandbox::report(), Stop::MaxStates(2)).unwrap();

    let mut second = sandbox.crawling(site_of(3));
    second.publish(&Sandbox::report()).unwrap();
    assert_eq!(states(&sandbox), 2);
    let interrupted = second.finish(&Sandbox::report(), Stop::Interrupted).unwrap();
    assert_eq!((interrupted.report().counts.states, states(&sandbox)), (3, 2));
}

#[test]
fn each_profile_has_its_own_snapshots_and_crawl_lock() {
    let (default, mut admin) = (Sandbox::new(), Sandbox::new());
    admin.home = default.home.clone().with_profile("admin".parse().unwrap());
    let running = default.crawling(site_of(1));
    admin.crawled(site_of(3));
    let error = default.home.open(HOST).unwrap_err().to_string();
    assert!(error.contains("a profile that has it (admin)"), "{error}");
    running.finish(&Sandbox::report(), Stop::Exhausted).unwrap();
    assert_eq!((states(&default), states(&admin)), (1, 3));
    let profiles = default.home.profiles_of(&SiteKey::parse("app.test").unwrap()).unwrap();
    assert_eq!(profiles, [admin.home.profile().clone(), default.home.profile().clone()]);
    admin.home.remove(HOST).unwrap();
    assert_eq!(default.home.all_sites().unwrap(), [default.home.site(&Sandbox::site())]);
}

#[test]
fn a_second_crawl_is_refused_until_the_first_ends() {
    let sandbox = Sandbox::new();
    let first = sandbox.crawling(site_of(1));
    assert!(matches!(
        Writer::begin(&sandbox.home, &Sandbox::site(), false),
        Err(StoreError::Busy(_))
    ));
    assert!(matches!(sandbox.home.remove(HOST), Err(StoreError::Busy(_))));
    drop(first);
    assert!(resume(&sandbox).is_ok());
}

#[test]
fn a_writer_that_never_commits_changes_nothing() {
    let sandbox = Sandbox::new();
    let finished = sandbox.crawling(Vec::new()).finish(&Sandbox::report(), Stop::Exhausted);
    assert!(matches!(finished, Err(StoreError::Empty(_))));
    assert!(!sandbox.home.site_path(&Sandbox::site()).exists());
    assert!(matches!(resume(&sandbox), Err(StoreError::NothingToResume(_))));

    drop(sandbox.crawling(site_of(2)));
    drop(sandbox.crawling(Vec::new()));
    assert_eq!(resume(&sandbox).unwrap().counts().states, 2);
}

#[test]
fn a_resumed_crawl_gives_the_graph_of_an_unbroken_one() {
    let (broken, whole) = (Sandbox::new(), Sandbox::new());
    let mut writer = broken.crawling(site_of(4)[..2].to_vec());
    writer.publish(&Sandbox::report()).unwrap();
    let counts = writer.counts();
    drop(writer);
    let journal = broken.home.site_path(&Sandbox::site()).join("working/journal");
    fs::write(&journal, fs::read_to_string(&journal).unwrap() + "\"never committed").unwrap();

    let mut writer = resume(&broken).unwrap();
    assert_eq!(writer.counts(), counts);
    site_of(4).into_iter().skip(2).for_each(|state| writer.commit(&visit(state)).unwrap());
    let mut entries = Vec::new();
    writer.replay_journal(|entry| entries.push(entry.to_owned())).unwrap();
    assert_eq!(entries, ["visited\n/", "visited\n/1", "visited\n/2", "visited\n/3"]);

    let graphs =
        [writer.finish(&Sandbox::report(), Stop::Exhausted).unwrap(), whole.crawled(site_of(4))];
    let [resumed, unbroken] = graphs.map(|graph| {
        let quads = graph.store.iter().map(|quad| quad.unwrap().to_string());
        let segmented = |quad: &String| quad.contains(":index:");
        quads.filter(|quad| !segmented(quad)).collect::<std::collections::BTreeSet<_>>()
    });
    assert_eq!(resumed, unbroken);
    assert!(matches!(resume(&broken), Err(StoreError::NothingToResume(_))));
}

#[test]
fn history_is_bounded_but_spares_a_snapshot_that_is_being_read() {
    let sandbox = Sandbox::new();
    let oldest = sandbox.crawled(site_of(1));
    (2..=4).for_each(|pages| drop(sandbox.crawled(site_of(pages))));
    let numbers =
        || sandbox.home.history(HOST).unwrap().iter().map(|one| one.number).collect::<Vec<_>>();
    assert_eq!(numbers(), [4, 3, 1]);
    assert_eq!(oldest.state_ids().unwrap().len(), 1);
    drop(oldest);
    sandbox.crawled(site_of(5));
    assert_eq!(numbers(), [5, 4]);
    assert_eq!(sandbox.home.open_snapshot(HOST, "4").unwrap().state_ids().unwrap().len(), 4);
    assert!(matches!(
        sandbox.home.open_snapshot(HOST, "../x"),
        Err(StoreError::UnknownSnapshot { .. })
    ));
}

#[test]
fn a_failed_publish_leaves_the_last_snapshot_readable() {
    let sandbox = Sandbox::new();
    sandbox.crawled(site_of(1));
    let writer = sandbox.crawling(site_of(2));
    let store = sandbox.home.site_path(&Sandbox::site()).join("working/store");
    fs::rename(&store, store.with_file_name("moved")).unwrap();
    assert!(writer.finish(&Sandbox::report(), Stop::Interrupted).is_err());
    let dir = sandbox.home.site_dir(&Sandbox::site());
    assert!(dir.publish_new(|_| Err(StoreError::Database("the disk is full".into()))).is_err());
    assert_eq!((states(&sandbox), dir.snapshots().unwrap().len()), (1, 1));
}

#[test]
fn a_bare_host_names_its_only_site() {
    let sandbox = Sandbox::new();
    sandbox.crawled(site_of(1));
    assert_eq!(sandbox.home.find("APP.test").unwrap(), Sandbox::site());
    assert!(matches!(sandbox.home.find("app.test:9"), Err(StoreError::UnknownHost { .. })));
    assert!(matches!(sandbox.home.find("../app.test"), Err(StoreError::InvalidHost { .. })));

    let mut other =
        Writer::begin(&sandbox.home, &SiteKey::parse("app.test:9").unwrap(), false).unwrap();
    other.commit(&Change { states: site_of(1), ..Change::default() }).unwrap();
    other.finish(&Sandbox::report(), Stop::Exhausted).unwrap();
    assert!(matches!(sandbox.home.find("app.test"), Err(StoreError::AmbiguousHost { .. })));
    sandbox.home.remove("app.test:9").unwrap();
    assert_eq!(sandbox.home.sites().unwrap(), [Sandbox::site()]);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.crawled(site_of(1));
    fs::write(sandbox.home.site_path(&Sandbox::site()).join("format"), "2\n").unwrap();
    assert!(sandbox.home.open(HOST).unwrap_err().to_string().contains("store format 2"));
    assert!(matches!(resume(&sandbox), Err(StoreError::NewerFormat { found: 2, .. })));
}
