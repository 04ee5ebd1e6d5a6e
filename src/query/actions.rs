//! `list_actions`: what an app can do, in a list that an agent can read at once.

use schemars::JsonSchema;
use serde::Serialize;

use super::terms::lexicon_for;
use crate::lexicon::Lexicon;
use crate::model::{Action, ActionType, Input};
use crate::store::{Graph, StoreError};

/// The most bytes of a page of the list, as JSON on one line.
pub const DEFAULT_LIST_BYTES: usize = 16_000;

/// The most options of an input that are listed.
const OPTIONS_LISTED: usize = 12;

/// Which actions to list.
#[derive(Default)]
pub struct ActionFilter {
    /// Any of these kinds, or every kind if there is none.
    pub kinds: Vec<ActionType>,
    /// Any of these areas, or every area if there is none.
    pub areas: Vec<String>,
    /// Words that must all be in the action's id, name, area or inputs.
    pub words: Option<String>,
    /// Whether secondary actions are listed too.
    pub all: bool,
}

/// A page of the list of a site's actions.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ActionList {
    /// `ok`, or `no_match` if no action fits.
    pub status: &'static str,
    /// The site's key.
    pub host: String,
    /// How many actions fit, on all pages.
    pub total: usize,
    /// The number of this page, from 1.
    pub page: usize,
    /// The number of pages.
    pub pages: usize,
    /// The actions, grouped by area.
    pub actions: Vec<ListedAction>,
    /// How to get what was left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<String>,
    /// What to know about the list, such as that the crawl was cut short.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One action.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedAction {
    /// What to pass as `action` to howto, perform and emit.
    pub id: String,
    pub name: String,
    pub kind: ActionType,
    /// The part of the app that it belongs to.
    pub area: String,
    /// The kind of record that it acts on, which `on` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    #[serde(flatten)]
    pub details: Option<Details>,
}

/// What is listed of an action only if the whole list then fits on one page.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Details {
    /// The pattern of its page's URL.
    pub url: String,
    /// Whether it changes the site, or may.
    pub writes: bool,
    /// The request that it sends, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<ListedInput>,
}

/// A field that an action takes a value for.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedInput {
    /// Its key in the `values` of perform.
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// What can be chosen in it, if there are few.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<String>>,
}

impl ActionFilter {
    /// The actions of a graph that pass, in the graph's order.
    pub fn apply<'g>(&self, graph: &'g Graph) -> Result<Vec<&'g Action>, StoreError> {
        let asked = self.words.as_deref().unwrap_or_default();
        let lexicon = lexicon_for(graph, asked)?;
        let mut words = lexicon.words(asked);
        if !words.iter().all(|word| lexicon.is_stop(word)) {
            words.retain(|word| !lexicon.is_stop(word));
        }
        let is_in = |area: &String, action: &Action| {
            let area = crate::lexicon::fold(area.trim());
            action.area == area || action.area.split('/').any(|folder| folder == area)
        };
        let passes = |action: &&Action| {
            (self.all || !action.secondary)
                && (self.kinds.is_empty() || self.kinds.contains(&action.kind))
                && (self.areas.is_empty() || self.areas.iter().any(|area| is_in(area, action)))
                && has_words(action, &words, &lexicon)
        };
        Ok(graph.actions()?.iter().filter(passes).collect())
    }
}

fn has_words(action: &Action, words: &[String], lexicon: &Lexicon) -> bool {
    if words.is_empty() {
        return true;
    }
    let kind = crate::model::variant_name(action.kind);
    let labels = action.inputs.iter().map(|input| &input.field.label);
    let texts = [&action.id, &action.name, &action.area, &kind].into_iter().chain(labels);
    let own: Vec<_> = texts.flat_map(|text| lexicon.words(text)).collect();
    words.iter().all(|word| own.iter().any(|own| lexicon.same_stem(own, word)))
}

/// One page of the actions that pass a filter. It takes at most `max_bytes`, unless one action alone
/// takes more.
pub fn list_actions(
    graph: &Graph,
    filter: &ActionFilter,
    page: usize,
    max_bytes: usize,
) -> Result<ActionList, StoreError> {
    let actions = filter.apply(graph)?;
    let mut list = ActionList {
        status: if actions.is_empty() { "no_match" } else { "ok" },
        host: graph.site_key(),
        total: actions.len(),
        page,
        pages: 1,
        actions: actions.iter().map(|action| listed(action, true)).collect(),
        more: None,
        warnings: graph.warnings().to_vec(),
    };
    if let Some(stopped) = graph.report().cut() {
        list.warnings
            .push(format!("the crawl is incomplete ({stopped}), so actions may be missing"));
    }
    if actions.is_empty() {
        list.more = Some(what_there_is(graph, filter)?);
    }
    if size(&list) <= max_bytes && page == 1 {
        return Ok(list);
    }
    let advice = "For inputs and URLs, narrow the list by area, kind or words.";
    let next_page = |page: usize| format!("For the next actions, ask for page {page}. {advice}");
    (list.actions, list.more) = (Vec::new(), Some(next_page(usize::from(u16::MAX))));
    // The numbers of the pages are not known yet, and get a few bytes to grow by.
    let room = max_bytes.saturating_sub(size(&list) + 8);
    let mut pages = paginate(actions.iter().map(|action| listed(action, false)), room);
    list.pages = pages.len().max(1);
    list.more = Some(if page < list.pages { next_page(page + 1) } else { advice.to_owned() });
    if let Some(actions) = page.checked_sub(1).and_then(|index| pages.get_mut(index)) {
        list.actions = std::mem::take(actions);
    }
    Ok(list)
}

/// What to try when no action passes a filter.
fn what_there_is(graph: &Graph, filter: &ActionFilter) -> Result<String, StoreError> {
    let with_secondary = ActionFilter {
        all: true,
        kinds: filter.kinds.clone(),
        areas: filter.areas.clone(),
        words: filter.words.clone(),
    };
    let hidden = with_secondary.apply(graph)?.len();
    if hidden > 0 {
        return Ok(format!("Only secondary actions fit ({hidden}). Ask for all to list them."));
    }
    let mut areas: Vec<_> = graph.actions()?.iter().map(|action| &action.area).collect();
    areas.dedup();
    Ok(format!("The areas are: {}.", crate::model::first_few(&areas, 60)))
}

fn paginate(actions: impl Iterator<Item = ListedAction>, room: usize) -> Vec<Vec<ListedAction>> {
    let (mut pages, mut used) = (Vec::<Vec<_>>::new(), 0);
    for action in actions {
        let bytes = size(&action) + 1;
        match pages.last_mut() {
            Some(page) if used + bytes <= room => page.push(action),
            _ => {
                pages.push(vec![action]);
                used = 0;
            }
        }
        used += bytes;
    }
    pages
}

fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

fn listed(action: &Action, with_details: bool) -> ListedAction {
    let input = |Input { name, field }: &Input| ListedInput {
        name: name.clone(),
        kind: field.kind.clone(),
        required: field.required,
        options: field.options.clone().filter(|all| (1..=OPTIONS_LISTED).contains(&all.len())),
    };
    ListedAction {
        id: action.id.clone(),
        name: action.name.clone(),
        kind: action.kind,
        area: action.area.clone(),
        on: action.record.as_ref().map(|record| record.noun.clone()),
        details: with_details.then(|| Details {
            url: action.pattern.to_string(),
            writes: action.writes,
            request: action.request.clone(),
            inputs: action.inputs.iter().map(input).collect(),
        }),
    }
}
