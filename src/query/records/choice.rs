//! From what a user said to the record that is meant, as far as the graph can tell.

use url::Url;

use super::{Fit, Record, RecordError, RecordFault, RecordSet, has_phrase, is_number};
use crate::model::{
    Action, Control, Item, PartValue, State, StateId, Step, UrlTemplate, Variables, hide_login,
    parse_url_with_login,
};
use crate::store::{Graph, Parts, StoreError};

/// What a question says about its record.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// A URL, a path, an id or a text.
    pub target: Option<String>,
    /// Whether `target` is the argument `on`, and not a part of the goal.
    pub is_argument: bool,
    /// Whether the goal may mean `target` as a value, as in "change the sequel to Dune".
    pub may_be_value: bool,
    pub goal: String,
    pub start: Option<String>,
    pub start_is_unknown: bool,
    /// Numbers and words of the goal that nothing explains, and that may name another record.
    pub unexplained: Vec<String>,
}

/// How a record was named.
#[derive(Clone, Debug)]
pub enum Wanted {
    Values(Variables),
    Text(String),
}

/// Where a stored route, which leads to a sample, reaches the record's page.
#[derive(Clone, Debug)]
pub struct RecordRoute {
    /// How many clicks lead to the sample's page. Loading the record's page replaces them.
    pub clicks: usize,
    /// That page of the sample.
    pub sample: Record,
    /// The sample's values for the variables of the action's pattern.
    pub values: Variables,
    /// The position in the route of the click that is made in the record's row.
    pub row_click: Option<usize>,
}

/// The record for an answer whose action takes one.
#[derive(Clone, Debug)]
pub struct RecordChoice {
    pub set: RecordSet,
    pub route: RecordRoute,
    /// None if no record was named.
    pub wanted: Option<Wanted>,
    /// The one stored record that fits, or the one that a URL or an id gives.
    pub record: Option<Record>,
    /// For an action in a row, the list that the start names.
    pub list: Option<Url>,
    /// Whether the start names a record or a list, so that it need not be in the graph.
    pub start_fits: bool,
}

impl RecordChoice {
    /// The choice for a route and the state that it opens. None if the action takes no record, or
    /// the route never comes to a page of the action's pattern.
    pub fn unnamed(
        graph: &Graph,
        action: &Action,
        route: &[Step],
        end: Option<&StateId>,
    ) -> Result<Option<Self>, StoreError> {
        let Some(set) = RecordSet::load(graph, action)? else { return Ok(None) };
        let ids: Vec<_> = route.iter().map(|step| &step.state).chain(end).collect();
        let parts = Parts { content: set.kind.in_row, ..Parts::HEAD };
        let states = graph.states(ids.iter().copied(), parts)?;
        let states: Vec<_> = ids.iter().filter_map(|id| states.get(id)).collect();
        Ok(RecordRoute::of(&set, route, &states).map(|route| Self {
            set,
            route,
            wanted: None,
            record: None,
            list: None,
            start_fits: false,
        }))
    }

    /// Reads which record is meant. `actions` are all of the site's.
    pub fn name(&mut self, naming: &Naming, actions: &[Action]) -> Result<(), RecordError> {
        let start = naming.start.as_deref().and_then(|start| as_url(start, &self.set.site));
        let at_start = start.as_ref().and_then(|start| self.values_of_page(start, actions));
        if self.set.kind.in_row {
            self.list = start.and_then(|start| self.set.list_page(start.as_str()));
        }
        self.start_fits = at_start.is_some() || self.list.is_some();
        self.wanted = match naming.target.as_deref().map(str::trim).filter(|on| !on.is_empty()) {
            Some(target) => Some(self.read(target, naming, at_start.as_ref())?),
            None => at_start.map(Wanted::Values),
        };
        let noun = &self.set.kind.noun;
        self.record = match &self.wanted {
            None => None,
            Some(Wanted::Values(values)) => Some(self.set.with(values).ok_or_else(|| {
                self.error(RecordFault::Unknown, format!("no {noun} can have that id"))
            })?),
            Some(Wanted::Text(text)) => match self.stored_for(text) {
                (found, Some(Fit::Whole)) if found.len() > 1 => {
                    let cause = format!("more than one {noun} is called “{text}”");
                    return Err(RecordError::new(RecordFault::Ambiguous, cause, found));
                }
                (found, _) => found.first().filter(|_| found.len() == 1).copied().cloned(),
            },
        };
        Ok(())
    }

    /// The stored records that a text names best, and how well.
    pub fn stored_for(&self, text: &str) -> (Vec<&Record>, Option<Fit>) {
        let (mut found, fit) = Record::best(&self.set.stored, text);
        found.retain(|record| self.list.is_none() || record.page == self.list);
        let fit = fit.filter(|_| !found.is_empty());
        (found, fit)
    }

    /// Why the graph alone gives no record for a text, which a live list may still do.
    pub fn not_stored(&self) -> Option<RecordError> {
        let (Some(Wanted::Text(text)), None) = (&self.wanted, &self.record) else { return None };
        let (noun, (found, _)) = (&self.set.kind.noun, self.stored_for(text));
        Some(if found.is_empty() {
            self.error(RecordFault::Unknown, format!("the crawl saw no {noun} with “{text}”"))
        } else {
            let cause = format!("the crawl saw more than one {noun} with “{text}”");
            RecordError::new(RecordFault::Ambiguous, cause, found)
        })
    }

    /// The warning for an answer whose steps cannot lead to the record that was named.
    pub fn sample_warning(&self) -> Option<String> {
        let cause = self.not_stored()?.cause;
        Some(format!("{cause}, so the steps lead to a sample; perform looks in the live list"))
    }

    /// An error whose candidates are the stored records.
    pub fn error(&self, fault: RecordFault, cause: String) -> RecordError {
        RecordError::new(fault, cause, &self.set.stored)
    }

    /// Whether the stored route itself leads to this record.
    pub fn is_sample(&self, record: &Record) -> bool {
        !self.set.kind.in_row && record.values == self.route.values
    }

    /// A URL of the sample, with a record's values in place of the sample's.
    pub fn url_for(&self, record: &Record, url: &str) -> Option<Url> {
        let (site, url) = (&self.set.site, Url::parse(url).ok()?);
        let page = self.set.pattern.captures(record.page.as_ref()?, site)?;
        let mut template = UrlTemplate::of(&url, site);
        let mut parts = template.parts.iter_mut();
        for name in self.set.pattern.variables() {
            let sample = self.route.values.get(name)?;
            parts.find(|part| part.literal() == Some(sample))?.value =
                PartValue::Variable(name.to_owned());
        }
        template.fill(&page, site)
    }

    /// The record's name, if the click at a position of the route is made in its row.
    pub fn row_at<'r>(&self, record: &'r Record, at: usize) -> Option<&'r str> {
        record.name().filter(|_| self.route.row_click == Some(at))
    }

    /// The control at a position of the route as a record's page would have it, for a person to read.
    pub fn control_for(&self, record: &Record, at: usize, sample: &Control) -> Control {
        let in_row = self.route.row_click == Some(at);
        let mut control = sample.clone();
        control.context = self.row_at(record, at).map(str::to_owned).into_iter().collect();
        control.href = sample.href.as_ref().and_then(|url| Some(self.url_for(record, url)?.into()));
        let lead = sample.context.first().filter(|_| in_row).map(String::as_str);
        control.name = match self.row_at(record, at).filter(|_| sample.stands_for_row()) {
            Some(row) => row.to_owned(),
            None => self.name_for(record, &sample.name, lead),
        };
        control
    }

    /// A name from the sample's page, with the record's name or id in place of the sample's. `lead`
    /// is how the sample's row begins.
    pub fn name_for(&self, record: &Record, name: &str, lead: Option<&str>) -> String {
        let sample = &self.route.sample;
        let id = |record| self.set.id_of(record).map(String::as_str);
        let pairs = [lead.or(sample.name()).zip(record.name()), id(sample).zip(id(record))];
        let mut pairs = pairs.into_iter().flatten();
        let found = pairs.find(|(old, _)| name != *old && has_phrase(name, old));
        found.map_or(name.to_owned(), |(old, new)| name.replace(old, new))
    }

    /// The record of any page of one, such as its settings.
    fn values_of_page(&self, url: &Url, actions: &[Action]) -> Option<Variables> {
        let set = &self.set;
        let same_records = |other: &&Action| {
            other.record.as_ref().is_some_and(|kind| {
                !kind.in_row && kind.pattern.is_some() && kind.pattern == set.kind.pattern
            })
        };
        set.values_at(url).or_else(|| {
            let mut others = actions.iter().filter(same_records);
            let values = others.find_map(|other| other.pattern.captures(url, &set.site))?;
            set.values_at(&set.kind.pattern.as_ref()?.fill(&values, &set.site)?)
        })
    }

    fn read(
        &self,
        target: &str,
        naming: &Naming,
        at_start: Option<&Variables>,
    ) -> Result<Wanted, RecordError> {
        let (set, noun) = (&self.set, &self.set.kind.noun);
        if let Some(url) = as_url(target, &set.site) {
            return set.values_at(&url).map(Wanted::Values).ok_or_else(|| {
                let pattern = set.kind.pattern.as_ref().unwrap_or(&set.pattern);
                let (target, site) = (hide_login(target), set.site.origin().ascii_serialization());
                let cause = if set.variables().next().is_some() {
                    format!("{target} is no {noun}, whose URL is like {site}{pattern}")
                } else {
                    format!("{target} names no {noun}, which is a row and has no URL")
                };
                self.error(RecordFault::Unknown, cause)
            });
        }
        let id = target.strip_prefix('#').unwrap_or(target);
        if !is_number(id) || !set.numbers_are_ids() {
            return Ok(Wanted::Text(target.to_owned()));
        }
        let said = format!("{} {}", naming.goal, naming.start.as_deref().unwrap_or_default());
        let mut found = self.with_id(id, at_start, &said);
        // A book may be called "1984".
        let called = set.stored.iter().filter(|record| record.fit(target) == Some(Fit::Whole));
        found.extend(
            called.filter(|record| set.id_of(record).is_some_and(|own| own != id)).cloned(),
        );
        match &found[..] {
            [one] => Ok(Wanted::Values(one.values.clone())),
            _ => {
                let cause = format!("“{target}” can mean more than one {noun}");
                Err(RecordError::new(RecordFault::Ambiguous, cause, &found))
            }
        }
    }

    /// The records with an id: one for each known owner, unless the start or what was `said` names
    /// the owner.
    fn with_id(&self, id: &str, at_start: Option<&Variables>, said: &str) -> Vec<Record> {
        let set = &self.set;
        let own = set.variables().next_back().unwrap_or_default();
        let stored = set.stored.iter().chain([&self.route.sample]).map(|record| &record.values);
        let known: Vec<_> = at_start.map_or_else(|| stored.collect(), |values| vec![values]);
        let mut all: Vec<Variables> =
            known.into_iter().filter(|it| !it.is_empty()).cloned().collect();
        for values in &mut all {
            values.insert(own.to_owned(), id.to_owned());
        }
        all.sort();
        all.dedup();
        let is_said =
            |value: &&String| said.split([' ', '/']).any(|word| word.eq_ignore_ascii_case(value));
        let named = |values: &Variables| {
            values.values().filter(|value| *value != id).filter(is_said).count()
        };
        let most = all.iter().map(named).max();
        all.retain(|values| Some(named(values)) == most);
        all.iter().filter_map(|values| set.with(values)).collect()
    }
}

impl RecordRoute {
    /// `states` are those that the route shows, in order.
    fn of(set: &RecordSet, route: &[Step], states: &[&State]) -> Option<Self> {
        let values = |state: &State| set.pattern.captures(&Url::parse(&state.url).ok()?, &set.site);
        let page =
            states.iter().rposition(|state| state.within.is_none() && values(state).is_some());
        let clicks = page.or_else(|| states.iter().position(|state| values(state).is_some()))?;
        let values = values(states[clicks])?;
        let rows =
            || states[clicks..].iter().flat_map(|it| &it.collections).flat_map(|it| &it.items);
        let row_of = |step: &Step| {
            let lead = step.control.context.first()?.trim_end_matches('…');
            rows().find(|row| has_phrase(&row.line(), lead))
        };
        let (sample, row_click) = if set.kind.in_row {
            let rest = || route.iter().enumerate().skip(clicks);
            let found = rest().find_map(|(at, step)| {
                let loose = || Item { text: step.control.name.clone(), ..Item::default() };
                let row =
                    row_of(step).cloned().or_else(|| step.control.stands_for_row().then(loose));
                Some((at, row?))
            });
            let page = set.list_page(&states[clicks].url)?;
            let sample = set.row(
                found.as_ref().map_or(&Item::default(), |(_, row)| row),
                &page,
                route.iter().map(|step| &step.control),
            );
            (sample, found.map(|(at, _)| at).or(rest().next().map(|(at, _)| at)))
        } else {
            (set.with(&values)?, None)
        };
        Some(Self { clicks, sample, values, row_click })
    }
}

/// The URL that a text is, if it is written as one or as a path.
fn as_url(text: &str, site: &Url) -> Option<Url> {
    let text = text.trim();
    if ["/", "#/", "#!"].iter().any(|start| text.starts_with(start)) {
        return site.join(text).ok();
    }
    let has_host = site.host_str().and_then(|host| text.strip_prefix(host));
    let is_url =
        ["http://", "https://"].iter().any(|scheme| text.to_lowercase().starts_with(scheme))
            || has_host.is_some_and(|rest| rest.starts_with([':', '/']));
    is_url.then(|| parse_url_with_login(text).ok())?
}
