//! A site's states with their labels, tags and pins, and finding one by what a person would type.

use std::collections::{BTreeMap, HashMap, HashSet};

use url::Url;

use super::StateError;
use super::pins::{Pins, read_pins};
use crate::lexicon::fold;
use crate::model::{Control, Provenance, SiteKey, State, StateId, StateKind, cut_to, variant_name};
use crate::query::{Description, state_at_url};
use crate::store::{Graph, Home, Parts};

/// States that hold less of a description than this are left out.
const LEAST_COVERAGE: f64 = 0.3;

/// All of a site's states, to search by name.
pub struct StateIndex {
    pub site: SiteKey,
    pub graph: Graph,
    /// The states, with their forms.
    pub states: BTreeMap<StateId, State>,
    pub pins: Pins,
    recorders: HashMap<StateId, Provenance>,
}

/// What a person would call a state.
pub fn label_of(state: &State) -> String {
    // A title mostly names the page and then the site.
    let own = [" | ", " - ", " – ", " — ", " · "]
        .iter()
        .fold(state.title.as_str(), |title, mark| title.split(mark).next().unwrap_or(title));
    let kind = match state.kind {
        StateKind::Page => "",
        StateKind::Dialog => " dialog",
        StateKind::Menu => " menu",
        StateKind::Tab => " tab",
        StateKind::Panel => " panel",
    };
    let is_title = |heading: &&String| fold(&state.title).contains(&fold(heading));
    let heading = state
        .headings
        .iter()
        .rfind(|heading| is_title(heading) && fold(heading).contains(&fold(own)));
    // A title with no such parts may be the app's, on every page alike.
    let is_bare = own == state.title && state.kind == StateKind::Page;
    let name = heading.or(state.headings.first().filter(|_| is_bare)).map_or(own, String::as_str);
    let name = [name, state.headings.first().map_or("", String::as_str), state.name()]
        .into_iter()
        .find(|name| !name.trim().is_empty());
    cut_to(name.unwrap_or_default(), 80) + kind
}

impl StateIndex {
    /// Opens the site of `host`, else that of `state` if it is a URL, else the `shown` one, else the only one.
    pub fn open(
        home: &Home,
        host: Option<&str>,
        state: Option<&str>,
        shown: Option<SiteKey>,
    ) -> Result<Self, StateError> {
        let sites = home.sites()?;
        let named =
            host.or(
                state.filter(|state| state.starts_with("http://") || state.starts_with("https://"))
            );
        let site = match (named, shown.filter(|site| sites.contains(site)), &sites[..]) {
            (Some(host), ..) => home.find(host)?,
            (None, Some(site), _) => site,
            (None, None, [only]) => only.clone(),
            (None, None, []) => return Err(StateError::NoSite),
            _ => {
                let hosts = sites.iter().map(SiteKey::to_string).collect();
                return Err(StateError::SeveralSites { hosts });
            }
        };
        let graph = home.open_site(&site)?;
        let states = graph.states(&graph.state_ids()?, Parts::FORMS)?;
        let records =
            home.recorded(&site)?.into_iter().filter(|record| record.by.outlasts_crawls());
        let recorders = records
            .flat_map(|record| {
                record.change.states.into_iter().map(move |state| (state.id, record.by))
            })
            .collect();
        let pins = read_pins(home, &site)?;
        Ok(Self { site, graph, states, pins, recorders })
    }

    pub fn pin_name(&self, id: &StateId) -> Option<&String> {
        self.pins.get(id)?.name.as_ref()
    }

    /// A state's tags: its kind, what it holds, who recorded it, and the user's own.
    pub fn tags(&self, state: &State) -> Vec<String> {
        let fields = || state.main_form().into_iter().flat_map(|form| &form.fields);
        let (pin, recorder) = (self.pins.get(&state.id), self.recorders.get(&state.id));
        let tags = [
            ("start", self.graph.root() == Some(&state.id)),
            ("form", state.main_form().is_some()),
            ("password", fields().any(|field| field.kind == "password")),
            ("upload", fields().any(|field| field.kind == "file")),
            ("error", state.error.is_some() || state.status.is_some()),
            ("by-agent", recorder == Some(&Provenance::Agent)),
            ("by-person", recorder == Some(&Provenance::Person)),
            ("pinned", pin.is_some()),
        ];
        let kind = variant_name(state.kind);
        let derived = tags.into_iter().filter(|(_, holds)| *holds).map(|(tag, _)| tag.to_owned());
        std::iter::once(kind)
            .chain(derived)
            .chain(pin.into_iter().flat_map(|pin| pin.tags.clone()))
            .collect()
    }

    /// The states that fit a description, the best first.
    pub fn search(&self, query: &str) -> Vec<(f64, &State)> {
        // A state is scored as a link to it, under each of its names.
        let links = |state| {
            let (names, context) = ([label_of(state), state.label.clone()], self.tags(state));
            let names = names.into_iter().chain(self.pin_name(&state.id).cloned());
            names.map(move |name| {
                (Control { name, context: context.clone(), ..Control::default() }, state)
            })
        };
        let links: Vec<_> = self.states.values().flat_map(links).collect();
        let opening: Vec<_> = links.iter().map(|(link, state)| (link, Some(*state))).collect();
        let rated = Description::new(query).rate(&State::default(), &opening);
        let related = rated
            .iter()
            .zip(&links)
            .filter(|(it, _)| it.is_related && it.coverage >= LEAST_COVERAGE);
        let mut found: Vec<_> =
            related.map(|(relevance, link)| (relevance.score, link.1)).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.url.len().cmp(&b.1.url.len())));
        let mut listed = HashSet::new();
        found.retain(|(_, state)| listed.insert(&state.id));
        found
    }

    /// The state with an id, a pin's name, a URL, a path, a label or the start of an id. With
    /// `fuzzy`, the best fit will do.
    pub fn resolve(&self, typed: &str, fuzzy: bool) -> Result<&State, StateError> {
        let pinned =
            self.pins.keys().find(|id| self.pin_name(id).is_some_and(|name| name == typed));
        let root = self.graph.root().and_then(|root| Url::parse(&self.states.get(root)?.url).ok());
        let url =
            if typed.starts_with('/') { root.and_then(|root| root.join(typed).ok()) } else { None };
        let at_url = state_at_url(&self.graph, url.as_ref().map_or(typed, Url::as_str))?;
        let ids = [Some(&StateId(typed.to_owned())), pinned, at_url.as_ref()]
            .map(|id| id.and_then(|id| self.states.get(id)));
        if let Some(state) = ids.into_iter().flatten().next() {
            return Ok(state);
        }
        let is_meant = |state: &&State| {
            fold(&label_of(state)) == fold(typed)
                || (typed.len() >= 4 && state.id.0.starts_with(typed))
        };
        let meant: Vec<_> = self.states.values().filter(is_meant).collect();
        if let [only] = meant[..] {
            return Ok(only);
        }
        let near: Vec<_> = self.search(typed).into_iter().map(|(_, state)| state).collect();
        let line = |state: &&State| format!("{} {:?} at {}", state.id, label_of(state), state.url);
        let listed = |states: &[&State]| states.iter().take(5).map(line).collect();
        let name = typed.to_owned();
        match near.first() {
            Some(best) if fuzzy => Ok(best),
            _ if meant.is_empty() => Err(StateError::NotFound { name, nearest: listed(&near) }),
            _ => Err(StateError::Ambiguous { name, count: meant.len(), first: listed(&meant) }),
        }
    }
}
