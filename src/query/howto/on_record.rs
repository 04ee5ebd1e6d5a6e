//! Answering for the record that a question names, and not for the sample that the crawl saw.

use url::Url;

use super::answer::{ActionKind, Answer};
use super::choice::CLEARLY_WORSE;
use super::mention::{Mention, MentionKind, MentionReader};
use super::{HowTo, HowToParams, HowToStatus};
use crate::advice::Advise;
use crate::lexicon::Intent;
use crate::model::{Action, RecordType};
use crate::page::mask_volatile;
use crate::query::records::{
    Naming, RecordChoice, RecordError, RecordFault, RecordSet, has_phrase,
};
use crate::query::terms::lexicon_for;
use crate::query::with_row;
use crate::store::{Graph, StoreError};

/// How many kinds of record are searched for a name that a goal has.
const KINDS: usize = 4;

/// Ranks a question as it is written.
pub type Rank<'r> = &'r dyn Fn(&HowToParams) -> Result<HowTo, StoreError>;

/// The answers to a question, each with what the question says about its record.
pub fn answers(graph: &Graph, params: &HowToParams, rank: Rank<'_>) -> Result<HowTo, StoreError> {
    let goal = params.goal.as_deref().unwrap_or_default();
    let lexicon = lexicon_for(graph, goal)?;
    let reader = MentionReader { goal, lexicon: &lexicon };
    let mut found =
        rank(&HowToParams { all: params.all || params.on.is_some(), ..params.clone() })?;
    let is_ruled_out = found.taught && found.status == HowToStatus::NoMatch;
    if is_ruled_out || matches!(found.status, HowToStatus::InvalidArgs | HowToStatus::UnknownAction)
    {
        return Ok(found);
    }
    let mut miss = (found.status != HowToStatus::Ok && !params.live).then(|| found.clone());
    let mut named = None;
    if let Some((mention, noun)) = mention(graph, &reader, &found)? {
        let unsaid = noun.as_ref().filter(|noun| !reader.says_noun(&mention.replaced_by(""), noun));
        let rest = mention.replaced_by(unsaid.map_or("", String::as_str));
        let mut shorter =
            rank(&HowToParams { goal: Some(rest.clone()), all: true, ..params.clone() })?;
        let fits = |answer: &Answer| {
            // The name of a stored model does not name a run.
            let is_other_kind = |kind: &RecordType| {
                mention.kind == MentionKind::Stored
                    && noun.as_ref().is_some_and(|noun| *noun != kind.noun)
            };
            answer
                .record_type()
                .is_some_and(|kind| is_about(&reader, &mention, kind) && !is_other_kind(kind))
        };
        // "Add a book called Dune" adds a book, and nothing to a book.
        let margin = if reader.enters_values() { 0.0 } else { CLEARLY_WORSE };
        // A link that has every word of the goal is that record's own. Without the record's name,
        // "read the logging guide" would only ask for some page.
        let is_own_link = mention.kind == MentionKind::Stored
            && found
                .results
                .first()
                .is_some_and(|own| own.action_kind == ActionKind::Page && own.missing.is_empty());
        // What was taught for the goal without its record overrules the ranking of the whole goal.
        if !found.taught {
            let taught = shorter.results.first().and_then(|answer| answer.action_id.as_ref());
            let is_overruled = |answer: &Answer| {
                (shorter.is_in_doubt && taught.is_none())
                    || (shorter.taught && answer.action_id.as_ref() != taught)
                    || answer.action_id.as_ref().is_some_and(|id| shorter.excluded.contains(id))
            };
            if found.results.first().is_some_and(is_overruled) {
                found.doubt();
                miss = (!params.live).then(|| found.clone());
            }
        }
        let is_settled = found.taught || (is_own_link && !found.results.is_empty());
        if !is_settled && keep_fitting(&mut shorter.results, margin, fits) {
            // The whole goal may have found the route to that very record.
            let action = shorter.results[0].action_id.clone();
            if let Some(own) =
                found.results.first().filter(|own| action.is_some() && own.action_id == action)
            {
                let (button, missing) =
                    (shorter.results[0].button.clone(), shorter.results[0].missing.clone());
                shorter.results[0] = Answer { button, missing, ..own.clone() };
            }
            found = HowTo { goal: found.goal, match_pattern: found.match_pattern, ..shorter };
            named = Some((mention, rest));
        } else if found.results.first().is_some_and(fits) {
            found.results.retain(fits);
            let words = lexicon.words(&mention.text);
            found
                .results
                .iter_mut()
                .for_each(|one| one.missing.retain(|word| !words.contains(word)));
            named = Some((mention, rest));
        }
    }
    let on = params.on.as_ref().filter(|on| !on.trim().is_empty());
    if on.is_some() {
        keep_fitting(&mut found.results, CLEARLY_WORSE, |answer| answer.record_type().is_some());
    }
    found.results.truncate(if params.all { usize::MAX } else { 1 });

    let rest = MentionReader { goal: named.as_ref().map_or(goal, |(_, rest)| rest), ..reader };
    let mention = named.as_ref().map(|(mention, _)| mention);
    for answer in &mut found.results {
        let mut unexplained = unexplained(&rest, answer, on.is_some());
        // The argument names the record, and the goal must not name another.
        let named = mention.map(|mention| mention.text.trim_start_matches('#').to_owned());
        unexplained.extend(named.filter(|_| on.is_some()));
        if mention.is_some() && answer.action.as_ref().is_some_and(|action| action.writes) {
            unexplained.extend(second_name(graph, &rest, answer)?);
        }
        let follows_noun = |mention| {
            answer.record_type().is_some_and(|kind| reader.follows_noun(mention, &kind.noun))
        };
        answer.naming = Naming {
            target: on.or(mention.map(|mention| &mention.text)).or(params.on.as_ref()).cloned(),
            is_argument: on.is_some(),
            may_be_value: on.is_none()
                && mention.is_some_and(|it| !follows_noun(it) && reader.follows_stop_word(it)),
            goal: goal.to_owned(),
            start: params.start.clone(),
            start_is_unknown: answer.naming.start_is_unknown,
            unexplained,
        };
    }
    // Without a browser, the route to a sample is no answer to a goal that names another record.
    if let (Some(mut miss), Some(best), None) = (miss, found.results.first(), on)
        && let Some(error) = best.choose_record(graph)?.0.and_then(|choice| choice.not_stored())
    {
        miss.warnings.push(format!("{}; perform looks in the live list", error.cause));
        return Ok(miss);
    }
    show_records(graph, found)
}

/// The part of a goal that may name a record, and the noun of the stored record that it names.
fn mention(
    graph: &Graph,
    reader: &MentionReader<'_>,
    found: &HowTo,
) -> Result<Option<(Mention, Option<String>)>, StoreError> {
    if reader.goal.trim().is_empty() {
        return Ok(None);
    }
    let actions = graph.actions()?;
    let explicit = reader.explicit();
    let site = Url::parse(&graph.report().start).ok();
    match explicit {
        Some(url) if url.kind == MentionKind::Url => {
            let noun = site.and_then(|site| noun_at(actions, &site.join(&url.text).ok()?, &site));
            return Ok(Some((url, noun)));
        }
        Some(id) if id.kind == MentionKind::Id => return Ok(Some((id, None))),
        _ => {}
    }
    let mut nouns: Vec<_> = actions.iter().flat_map(|it| &it.record).map(|it| &*it.noun).collect();
    nouns.sort_unstable();
    nouns.dedup();
    nouns.retain(|noun| reader.says_noun(reader.goal, noun));
    let written = explicit.or_else(|| reader.after_noun(&nouns));

    let near = found.results.iter().take(1).chain(found.low_confidence.iter().flatten());
    let by_noun = actions.iter().filter(|it| it.record.iter().any(|it| nouns.contains(&&*it.noun)));
    let (mut kinds, mut stored, mut is_part) =
        (Vec::<&RecordType>::new(), None::<(Mention, _)>, false);
    for action in near.filter_map(|answer| answer.record_action.as_deref()).chain(by_noun) {
        let Some(kind) = &action.record else { continue };
        let is_known = kinds.iter().any(|own| (&own.noun, &own.lists) == (&kind.noun, &kind.lists));
        if is_known || kinds.len() == KINDS {
            continue;
        }
        kinds.push(kind);
        let general = general_words(reader, action, kind);
        if written.is_none() && !reader.may_name_record(&general) {
            continue;
        }
        let Some(set) = RecordSet::load(graph, action)? else { continue };
        is_part |=
            written.iter().any(|it| set.stored.iter().any(|own| own.fit(&it.text).is_some()));
        let length = stored.as_ref().map_or(0, |(own, _)| own.text.len());
        if let Some(own) = reader.stored(&set, &general).filter(|own| own.text.len() > length) {
            stored = Some((own, Some(kind.noun.clone())));
        }
    }
    let Some(mut written) = written else { return Ok(stored) };
    // In "export the book CSV", the answer has the word.
    let is_explained = found.results.first().is_some_and(|answer| {
        reader.lexicon.words(&written.text).iter().all(|word| !answer.missing.contains(word))
    });
    Ok(match (written.kind, stored) {
        (MentionKind::Id, _) => Some((written, None)),
        (MentionKind::Quoted, Some((own, noun))) if has_phrase(&own.text, &written.text) => {
            written.kind = own.kind;
            Some((written, noun))
        }
        (MentionKind::Quoted, Some(stored)) if !has_phrase(&written.text, &stored.0.text) => {
            let names = nouns.iter().any(|noun| reader.follows_noun(&written, noun));
            Some(if names && !reader.enters_values() { (written, None) } else { stored })
        }
        (MentionKind::Quoted, _) => Some((written, None)),
        (_, Some(stored))
            if reader.enters_values() && !has_phrase(&written.text, &stored.0.text) =>
        {
            Some(stored)
        }
        (_, Some(stored)) if has_phrase(&stored.0.text, &written.text) => Some(stored),
        (_, Some(stored))
            if has_phrase(&written.text, &stored.0.text)
                && !reader.is_part_of(&stored.0, &written) =>
        {
            Some(stored)
        }
        (MentionKind::Capitalised, stored) if is_explained && !is_part => stored,
        _ => Some((written, None)),
    })
}

/// The words that say what an action does, and so name none of its records.
fn general_words(reader: &MentionReader<'_>, action: &Action, kind: &RecordType) -> Vec<String> {
    reader.lexicon.words(&format!("{} {} {}", action.id, action.area, kind.noun))
}

/// The name of a stored record in what is left of a goal, as in "delete Dune and Emma".
fn second_name(
    graph: &Graph,
    rest: &MentionReader<'_>,
    answer: &Answer,
) -> Result<Option<String>, StoreError> {
    let Some(action) = &answer.record_action else { return Ok(None) };
    let Some(set) = RecordSet::load(graph, action)? else { return Ok(None) };
    Ok(rest.stored(&set, &general_words(rest, action, &set.kind)).map(|name| name.text))
}

/// What the records are called whose page is at a URL.
fn noun_at(actions: &[Action], url: &Url, site: &Url) -> Option<String> {
    let mut kinds = actions.iter().flat_map(|action| &action.record);
    let fits = |kind: &&RecordType| kind.pattern.iter().any(|it| it.captures(url, site).is_some());
    kinds.find(fits).map(|kind| kind.noun.clone())
}

/// Whether a mention names a record of this kind. In "add the issue to milestone #2" it is no issue.
fn is_about(reader: &MentionReader<'_>, mention: &Mention, kind: &RecordType) -> bool {
    let follows_noun = reader.follows_noun(mention, &kind.noun);
    match mention.kind {
        MentionKind::Stored => true,
        MentionKind::Url => {
            follows_noun || reader.follows_verb(mention) || reader.follows_stop_word(mention)
        }
        MentionKind::Id if mention.text.starts_with('#') => {
            let adds_to =
                reader.intent() == Some(Intent::Create) && reader.follows_stop_word(mention);
            follows_noun || reader.follows_verb(mention) || adds_to
        }
        MentionKind::Quoted => {
            follows_noun || (reader.follows_verb(mention) && !reader.enters_values())
        }
        MentionKind::Id | MentionKind::Marked | MentionKind::Capitalised => follows_noun,
    }
}

/// Keeps the answers that fit, if the best of them is within this margin of the best log-odds. Says if it has.
fn keep_fitting(answers: &mut Vec<Answer>, margin: f64, fits: impl Fn(&Answer) -> bool) -> bool {
    let least = answers.first().map_or(0.0, |best| best.log_odds - margin);
    let is_good = answers.iter().find(|one| fits(one)).is_some_and(|one| one.log_odds >= least);
    if is_good {
        answers.retain(fits);
    }
    is_good
}

/// The numbers and words of a goal that may name a record which the answer is not about.
fn unexplained(reader: &MentionReader<'_>, answer: &Answer, is_named: bool) -> Vec<String> {
    let takes_record = answer.record_type().is_some();
    let mut texts: Vec<&str> = vec![];
    if let Some(form) = &answer.form {
        texts.extend(form.fields.iter().map(|field| &*field.label));
        texts.extend(form.submit_buttons.iter().map(String::as_str));
    }
    let path = |url: &str| Url::parse(url).map(|url| url[url::Position::BeforePath..].to_owned());
    let url = path(answer.opens_at.as_ref().unwrap_or(&answer.state_url)).unwrap_or_default();
    if !takes_record {
        texts.extend([&answer.trigger_label, &url].map(String::as_str));
        texts.extend(answer.context.first().map(String::as_str));
    }
    let mut words = reader.ids();
    words.retain(|id| texts.iter().all(|text| !has_phrase(&mask_volatile(text), id)));
    let may_name = |word: &&String| {
        let is_name = reader.is_name(word) && !reader.enters_values();
        !is_named && (takes_record || is_name) && !word.chars().all(|c| c.is_ascii_digit())
    };
    words.extend(answer.missing.iter().filter(may_name).cloned());
    words
}

/// Makes each answer's steps lead to its record. If the argument `on` names none for the best
/// answer, the result is that error.
fn show_records(graph: &Graph, mut found: HowTo) -> Result<HowTo, StoreError> {
    let mut kept = Vec::new();
    for mut answer in std::mem::take(&mut found.results) {
        let is_first = kept.is_empty();
        if answer.naming.target.is_none() && answer.naming.start.is_none() {
            kept.push(answer);
            continue;
        }
        match answer.choose_record(graph)? {
            (_, Some(error)) if answer.naming.is_argument && is_first => {
                return Ok(refusal(error, found));
            }
            (_, Some(_)) if answer.naming.is_argument => continue,
            (Some(choice), None) => {
                answer.names_record = choice.wanted.is_some();
                if is_first && choice.start_fits && answer.naming.start_is_unknown {
                    found.warnings.retain(|warning| !warning.contains(" is not in the graph, so "));
                }
                found.warnings.extend(choice.sample_warning().filter(|_| is_first));
                answer.lead_to(&choice);
            }
            (_, error) => {
                found.warnings.extend(error.filter(|_| is_first).map(|it| it.to_string()))
            }
        }
        kept.push(answer);
    }
    Ok(HowTo { results: kept, ..found })
}

fn refusal(error: RecordError, found: HowTo) -> HowTo {
    let status = match error.fault {
        RecordFault::Ambiguous => HowToStatus::AmbiguousRecord,
        RecordFault::Required | RecordFault::Unknown => HowToStatus::UnknownRecord,
    };
    let (fault, message) = (Some(error.advice()), Some(error.to_string()));
    HowTo { status, candidates: error.candidates, error: message, fault, ..found }
}

impl Answer {
    pub(crate) fn record_type(&self) -> Option<&RecordType> {
        self.record_action.as_ref()?.record.as_ref()
    }

    /// The choice of a record if the action takes one, and what is wrong with the one that was named.
    pub(crate) fn choose_record(
        &self,
        graph: &Graph,
    ) -> Result<(Option<RecordChoice>, Option<RecordError>), StoreError> {
        let opens = matches!(self.action_kind, ActionKind::Form | ActionKind::Page);
        let end = self.ends.as_ref().filter(|_| opens || self.route.is_empty());
        let choice = match &self.record_action {
            Some(action) => RecordChoice::unnamed(graph, action, &self.route, end)?,
            None => None,
        };
        let Some(mut choice) = choice else {
            // The link to a page that was not crawled leads to its own record, and to no sample.
            let only_reads = self.record_action.as_ref().is_some_and(|action| !action.writes);
            if self.action_kind == ActionKind::Page
                && only_reads
                && !self.naming.is_argument
                && self.missing.is_empty()
            {
                return Ok((None, None));
            }
            let name = self.action_id.as_ref().unwrap_or(&self.trigger_label);
            let target = self.naming.target.as_ref().filter(|target| !target.trim().is_empty());
            let cause = match (target, self.record_type()) {
                (_, Some(kind)) if kind.required || target.is_some() => {
                    format!(
                        "“{name}” cannot be carried out on a chosen {} by this route; give its action's id",
                        kind.noun
                    )
                }
                (Some(_), _) => format!("“{name}” takes no record, as far as the crawl saw"),
                (None, _) => return Ok((None, None)),
            };
            return Ok((None, Some(RecordError::new(RecordFault::Unknown, cause, []))));
        };
        let error = choice.name(&self.naming, graph.actions()?).err();
        Ok((Some(choice), error))
    }

    /// Rewrites the steps to begin at the record's page, unless they lead there already.
    fn lead_to(&mut self, choice: &RecordChoice) {
        let Some(record) = &choice.record else { return };
        let Some(page) =
            record.page.as_ref().filter(|_| self.naming.is_argument || !choice.is_sample(record))
        else {
            return;
        };
        let rest = self.route.iter().enumerate().skip(choice.route.clicks);
        let controls: Vec<_> =
            rest.map(|(at, step)| choice.control_for(record, at, &step.control)).collect();
        self.describe(page.as_str(), &controls);
        for (at, step) in (choice.route.clicks..).zip(self.steps.iter_mut().skip(1)) {
            *step = with_row(std::mem::take(step), choice.row_at(record, at));
        }
        let moved = |url: &Option<String>| Some(choice.url_for(record, url.as_ref()?)?.to_string());
        let is_row = choice.set.kind.in_row;
        self.opens_at = if controls.is_empty() {
            Some(page.to_string())
        } else {
            moved(&self.opens_at).filter(|_| !is_row)
        };
        self.download_url = moved(&self.download_url).filter(|_| !is_row);
        self.state_url = page.to_string();
        self.context = controls.last().map(|last| last.context.clone()).unwrap_or_default();
        self.sends.clear();
        let named = record.name().filter(|_| controls.is_empty()).map(str::to_owned);
        let label = controls.last().map(|last| last.name.clone()).or(named);
        self.trigger_label = label.unwrap_or_else(|| page.to_string());
    }
}
