//! What is written is what is read.

use oxigraph::io::RdfFormat;
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;

use crate::model::*;
use crate::store::Graph;
use crate::store::samples::*;
use crate::store::vocab::PACKED;

/// Short texts from the characters that RDF, SPARQL and the list literals treat specially.
fn text() -> impl Strategy<Value = String> + Clone {
    "[a0 :%\"'<>{}\\\\\n\r\t␛neé日\0]{0,4}"
}

fn any_link() -> impl Strategy<Value = Link> {
    (text(), text()).prop_map(|(text, href)| Link { text, href })
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    vec(text(), 0..3)
}

prop_compose! {
    fn any_control()(
        (role, tag, name, css) in (text(), text(), text(), text()),
        (hint, href, accept, test_id, note) in (of(text()), of(text()), of(text()), of(text()), of(text())),
        (context, sends) in (texts(), texts()),
        [unnamed, navigation, inline, hover, predicted, wrote] in any::<[bool; 6]>(),
        kind in prop_oneof![Just(ControlKind::Link), Just(ControlKind::Download)],
        (skipped, gesture, times) in (of(Just(Skip::SignOut)), of(Just(crate::model::Gesture::RightClick)), of(1..9_u16)),
        target in of(prop_oneof![
            text().prop_map(|id| Target::State(StateId(id))),
            text().prop_map(|path| Target::Address(address(&format!("/{path}")))),
        ]),
    ) -> Control {
        let (locator, outcome) = (Locator { test_id, css }, Outcome { target, predicted, skipped, sends, note, wrote });
        Control { kind, role, tag, name, unnamed, hint, context, navigation, inline, hover, gesture, times, href, accept, locator, outcome }
    }
}

prop_compose! {
    fn any_field()(
        (label, kind, placeholder) in (text(), text(), text()),
        (name, value, accept, selector) in (of(text()), of(text()), of(text()), of(text())),
        required in any::<bool>(),
        options in of(texts()),
        (pattern, min, max) in (of(text()), of(text()), of(text())),
        (min_length, max_length, multiple) in any::<(Option<u32>, Option<u32>, bool)>(),
    ) -> Field {
        let constraints = Constraints { pattern, min, max, min_length, max_length, multiple };
        Field { label, kind, name, required, options, value, accept, selector, placeholder, constraints }
    }
}

prop_compose! {
    fn any_form()(
        (title, submit_buttons, submit_selector, method) in (text(), texts(), of(text()), of(text())),
        (is_dialog, secondary) in any::<(bool, bool)>(),
        target in of(text()),
        fields in vec(any_field(), 0..3),
    ) -> Form {
        Form { title, is_dialog, secondary, fields, submit_buttons, submit_selector, method, target }
    }
}

prop_compose! {
    fn any_collection()(
        (kind, title, columns, count) in (text(), text(), texts(), 0..99_usize),
        (shape, secondary) in (text(), any::<bool>()),
        items in vec((text(), texts(), of(0..3_u32), vec(any_link(), 0..3)), 0..12),
    ) -> Collection {
        let items = items.into_iter().map(|(text, cells, level, links)| Item { text, cells, level, links }).collect();
        Collection { kind, title, columns, count, items, shape, secondary }
    }
}

prop_compose! {
    fn any_state()(
        (id, url, label, title) in (text(), text(), text(), text()),
        (within, template, language, error) in (of(text()), of(text()), of(text()), of(text())),
        (headings, text, sends, notes) in (texts(), texts(), texts(), texts()),
        (script_errors, failed_requests) in (texts(), texts()),
        kind in prop_oneof![Just(StateKind::Page), Just(StateKind::Dialog)],
        status in of(400..600_u16),
        controls in vec(any_control(), 0..4),
        forms in vec(any_form(), 0..3),
        collections in vec(any_collection(), 0..3),
    ) -> State {
        let (id, within, template) = (StateId(id), within.map(StateId), template.map(TemplateId));
        let controls = [&controls[..], &controls[..controls.len() / 2]].concat();
        State {
            id, kind, url, label, title, within, template, language, headings, text, controls, forms,
            collections, status, error, script_errors, failed_requests, sends, notes,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn states_come_back_as_they_went_in(mut states in vec(any_state(), 1..4)) {
        states.sort_by(|a, b| a.id.cmp(&b.id));
        states.dedup_by(|a, b| a.id == b.id);
        let graph = in_memory([Change { states: states.clone(), ..Change::default() }]);
        prop_assert_eq!(&graph.contents().unwrap().states, &states);
        // Earlier releases packed nothing.
        for packed in Vec::from_iter(graph.store.quads_for_pattern(None, Some(PACKED), None, None)) {
            graph.store.remove(&packed.unwrap()).unwrap();
        }
        prop_assert_eq!(graph.contents().unwrap().states, states);
    }

    #[test]
    fn an_rdf_file_loses_nothing(
        states in vec(any_state(), 1..3),
        extension in prop_oneof!["ttl", "nq", "jsonld"],
    ) {
        let (root, shown) = (Some(states[0].id.clone()), (address("/a"), states[0].id.clone()));
        let (addresses, unvisited) = (vec![shown], vec![(address("/b"), Skip::Budget)]);
        let graph = in_memory([Change { root, states, addresses, unvisited, ..Change::default() }]);
        let mut file = tempfile::NamedTempFile::with_suffix(format!(".{extension}")).unwrap();
        graph.write_rdf(RdfFormat::from_extension(&extension).unwrap(), &mut file).unwrap().unwrap();
        let [before, after] = [graph, Graph::from_file(file.path()).unwrap()].map(|graph| {
            // The order within a word's postings is that of the crawl.
            let facts = graph.store.iter().map(|quad| quad.unwrap().to_string());
            std::collections::BTreeSet::from_iter(facts.filter(|fact| !fact.contains(":index:") && !fact.contains(":wiring>")))
        });
        prop_assert_eq!(before, after);
    }

    #[test]
    fn probing_a_control_gives_the_facts_of_having_known(
        mut state in any_state(),
        after in any_control(),
        shared: bool,
    ) {
        prop_assume!(!state.controls.is_empty());
        let other = page("/other", "", if shared { state.controls.clone() } else { Vec::new() });
        let stored = |state: &State| Change { states: vec![state.clone(), other.clone()], ..Change::default() };
        let first = stored(&state);
        let before = std::mem::replace(&mut state.controls[0], after.clone());
        let probed = vec![Probed { state: state.id.clone(), before, after }];
        let graphs = [in_memory([first, Change { probed, ..Change::default() }]), in_memory([stored(&state)])];
        let [probed, known] = graphs.map(|graph| {
            let facts = graph.store.iter().map(|quad| quad.unwrap().to_string());
            // An address stays known when no control points at it any more.
            let kept = |fact: &String| !fact.contains(":index:") && !fact.split(' ').next().unwrap().contains(":address:");
            facts.filter(kept).collect::<std::collections::BTreeSet<_>>()
        });
        prop_assert_eq!(probed, known);
    }
}

#[test]
fn the_store_and_a_subgraph_agree_on_the_changes_of_a_crawl() {
    let (state, before, after) = (StateId("/".into()), button("Open"), link("Open", "/a"));
    let changes = [
        visit(page("/", "Home", vec![before.clone(), link("B", "/b")])),
        Change { probed: vec![Probed { state, before, after }], ..Change::default() },
        Change { root: Some(StateId("/a".into())), ..visit(page("/a", "A", Vec::new())) },
        Change { addresses: vec![(address("/b"), StateId("/".into()))], ..Change::default() },
        Change { addresses: vec![(address("/b"), StateId("/a".into()))], ..Change::default() },
    ];
    let stored = in_memory(changes.clone()).contents().unwrap();
    let mut merged = Subgraph::default();
    for change in changes {
        merged.apply(change);
    }
    assert_eq!(stored.root, merged.root);
    assert_eq!(stored.addresses, Vec::from_iter(merged.addresses));
    assert_eq!(stored.states, Vec::from_iter(merged.states.into_values()));
}

#[test]
fn a_visit_overrides_the_reason_for_leaving_an_address() {
    let left =
        |path| Change { unvisited: vec![(address(path), Skip::Budget)], ..Change::default() };
    let root = page("/", "Home", vec![link("A", "/a"), link("B", "/b")]);
    let graph = in_memory([
        visit(root),
        left("/a"),
        left("/b"),
        visit(page("/a", "A", Vec::new())),
        left("/a"),
    ]);
    assert_eq!(graph.contents().unwrap().unvisited, [(address("/b"), Skip::Budget)]);
    let id = link("A", "/a").id();
    assert_eq!(graph.controls([&id]).unwrap()[&id].leads_to, Some(StateId("/a".into())));
}
