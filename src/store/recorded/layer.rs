//! Writing merged records into the copy of a snapshot or a view.

use oxigraph::model::{NamedNode, Term};

use super::merge::{Merged, Stamp};
use crate::model::{Change, Subgraph};
use crate::store::builder::Builder;
use crate::store::encode::{quad, time, variant};
use crate::store::vocab::{self as v, Name, Node};
use crate::store::{Graph, StoreError};

const STAMP: [Name; 2] = [v::RECORDED_BY, v::RECORDED_AT];

/// Writes and seals the records that were merged with `original`, of which the builder has a copy.
pub fn write(builder: &mut Builder, original: &Graph, merged: Merged) -> Result<(), StoreError> {
    let Merged { graph, state_stamps, control_stamps, .. } = merged;
    let Subgraph { root, states, addresses, unvisited } = graph;
    let (names, store) = (builder.names.clone(), builder.store.clone());
    let root = root.or_else(|| state_stamps.iter().min_by_key(|it| it.1.1).map(|it| it.0.clone()));
    let mut report = original.report().clone();
    if let Some(first) = root.as_ref().and_then(|id| states.get(id))
        && report.start.is_empty()
    {
        report.start.clone_from(&first.url);
    }
    let (addresses, unvisited) = (Vec::from_iter(addresses), Vec::from_iter(unvisited));
    builder.commit(&Change { root, addresses, unvisited, ..Change::default() })?;

    let mut members = Vec::new();
    for (id, state) in states {
        let node = names.node(Node::State, &id.0);
        let parts = [v::CONTROL, v::FORM, v::COLLECTION];
        members.extend(remove_node(builder, &node, &parts, &STAMP)?);
        builder.forget_state(&id);
        let controls = state.controls.iter().map(|control| control.id());
        let controls = controls
            .filter_map(|id| Some((names.node(Node::Control, &id.0), control_stamps.get(&id)?)));
        for (node, stamp) in controls.chain(state_stamps.get(&id).map(|stamp| (node, stamp))) {
            if names.id_if(Node::State, &node).is_some()
                || original.value(v::CRAWL, &node, v::TYPE)?.is_none()
            {
                set_stamp(builder, &node, *stamp)?;
            }
        }
        builder.commit(&Change { states: vec![state], ..Change::default() })?;
    }
    for (property, member) in members {
        let mut holders =
            store.quads_for_pattern(None, Some(property), Some(member.as_ref().into()), None);
        if holders.next().transpose()?.is_none() {
            builder.forget_form(&v::id_of(&member));
            for (_, part) in remove_node(builder, &member, &[v::FIELD, v::ITEM], &[])? {
                remove_node(builder, &part, &[], &[])?;
            }
        }
    }
    builder.add_adjacency()?;
    builder.seal(&report)?;
    Ok(store.flush()?)
}

fn set_stamp(builder: &mut Builder, node: &NamedNode, (by, at): Stamp) -> Result<(), StoreError> {
    for property in STAMP {
        let old = builder.store.quads_for_pattern(Some(node.into()), Some(property), None, None);
        builder.edit.remove(old.collect::<Result<Vec<_>, _>>()?);
    }
    builder.edit.insert([
        quad(v::RECORDED, node, v::RECORDED_BY, variant(by)),
        quad(v::RECORDED, node, v::RECORDED_AT, time(at)),
    ]);
    Ok(())
}

/// Removes a node's quads, except its stored route and the `kept` properties. Returns the nodes that
/// it had under the properties `parts`.
fn remove_node(
    builder: &mut Builder,
    node: &NamedNode,
    parts: &[Name],
    kept: &[Name],
) -> Result<Vec<(Name, NamedNode)>, StoreError> {
    let mut found = Vec::new();
    for fact in builder.store.quads_for_pattern(Some(node.into()), None, None, None) {
        let fact = fact?;
        if let Term::NamedNode(part) = &fact.object {
            let property = parts.iter().find(|&&property| fact.predicate == property);
            found.extend(property.map(|&property| (property, part.clone())));
        }
        let is_route = fact.graph_name == v::DERIVED.into()
            && ![v::PACKED, v::UNSTEADY].contains(&fact.predicate.as_ref());
        builder
            .edit
            .remove((!is_route && !kept.contains(&fact.predicate.as_ref())).then_some(fact));
    }
    Ok(found)
}
