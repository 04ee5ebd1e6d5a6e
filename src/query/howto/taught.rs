//! Answering by the phrases that users have taught.

use super::lookup::site_words;
use super::rewording::{Agreement, Wording};
use super::{Answer, CHOICES, HowTo, HowToParams, HowToStatus};
use crate::lexicon::{ButtonRequest, Lexicon};
use crate::model::{Action, ActionType, TaughtPhrase};
use crate::query::embeddings::{encoder_for, spelling};
use crate::query::terms::{Vocabulary, lexicon_for};
use crate::store::{Graph, StoreError};

/// The least cosine at which a word more or less makes no difference.
const SAME_MEANING: f64 = 0.9;

/// The least cosine at which a phrase's action is offered as the first choice.
const LIKE_MEANING: f64 = 0.65;

/// Ranks a question, leaving out some actions.
pub type RankWithout<'r> = &'r dyn Fn(&HowToParams, &[&str]) -> Result<HowTo, StoreError>;

/// A phrase, and how close a goal is to it.
#[derive(Clone, Copy)]
struct Likeness<'g> {
    taught: &'g TaughtPhrase,
    agreement: Option<Agreement>,
    /// 0 unless the encoder was asked.
    cosine: f64,
}

impl Likeness<'_> {
    fn agrees(&self, least: Agreement) -> bool {
        self.agreement >= Some(least)
    }

    /// The more that an action can harm, the closer the goal must be.
    fn is_enough_for(&self, action: Option<&Action>) -> bool {
        let Some(action) = action else { return self.agrees(Agreement::Synonyms) };
        let (deletes, writes) = (action.kind == ActionType::Delete, action.writes);
        // With no record to name, "delete the drafts" may do far more than "delete a draft".
        let may_be_bulk =
            action.record.is_none() && writes && (deletes || action.kind == ActionType::Command);
        match self.agreement {
            Some(Agreement::Verbatim | Agreement::SameWords) => true,
            Some(Agreement::Number) => !may_be_bulk,
            Some(Agreement::Spelling) => !deletes && !may_be_bulk,
            Some(Agreement::Synonyms) => !writes,
            Some(Agreement::OneWordMore) => !writes && self.cosine >= SAME_MEANING,
            None => false,
        }
    }
}

/// The answer that a taught phrase gives, else that of the ranking.
pub fn answers(
    graph: &Graph,
    params: &HowToParams,
    rank: RankWithout<'_>,
) -> Result<HowTo, StoreError> {
    let is_plain_goal = params.pattern.is_none() && params.action_id().is_none();
    let goal = params.goal.as_deref().filter(|_| is_plain_goal && !graph.phrases().is_empty());
    let Some(goal) = goal else { return rank(params, &[]) };
    let (lexicon, words) = (lexicon_for(graph, goal)?, site_words(graph)?);
    let (asked, site) = (Wording::of(&lexicon, goal), Vocabulary::new(&words));
    let compared = graph.phrases().iter().map(|taught| {
        let agreement = asked.agreement(&Wording::of(&lexicon, &taught.phrase), &lexicon, &site);
        Likeness { taught, agreement, cosine: 0.0 }
    });
    let (ruling_out, mut all): (Vec<_>, Vec<_>) =
        compared.partition(|it| it.taught.excluded_action().is_some());
    let ruling_out = ruling_out.iter().filter(|it| it.agrees(Agreement::Spelling));
    let excluded: Vec<_> = ruling_out.filter_map(|it| it.taught.excluded_action()).collect();
    let mut found = rank(params, &excluded)?;
    found.excluded = excluded.iter().map(ToString::to_string).collect();
    // A control that says just what the goal says comes before a phrase that says something like it.
    let is_exact = found.results.first().is_some_and(|best| best.is_exact);
    all.retain(|it| {
        let is_excluded = it.taught.action.as_deref().is_some_and(|id| excluded.contains(&id));
        it.agrees(Agreement::Verbatim)
            || (!is_excluded && (!is_exact || it.agrees(Agreement::Number)))
    });
    let all = closest_first(graph, &lexicon, goal, all);
    let Some(&best) = all.first().filter(|_| found.error.is_none()) else { return Ok(found) };

    let taught = best.taught;
    let action = taught.action.as_deref().map(|id| graph.action(id)).transpose()?.flatten();
    let is_contested =
        all.iter().any(|it| it.agreement == best.agreement && it.taught.action != taught.action);
    if let Some(id) = taught.action.as_ref().filter(|_| action.is_none()) {
        let phrase = &taught.phrase;
        found.warnings.push(format!(
            "“{phrase}” was taught for the action {id}, which is not in the latest crawl"
        ));
    } else if best.is_enough_for(action) && !is_contested {
        if let Some(answered) = answer_by(taught, action, params, &found, rank)? {
            return Ok(answered);
        }
        let (phrase, control) = (&taught.phrase, taught.control.as_deref().unwrap_or_default());
        found.warnings.push(format!(
            "“{phrase}” was taught for “{control}”, which is not in the latest crawl"
        ));
    } else if is_exact {
        return Ok(found);
    }
    found.is_in_doubt = best.agrees(Agreement::Synonyms);
    // The ranking's answer may be the very one that the phrase was taught to replace.
    let is_other = found.results.first().is_some_and(|own| own.action_id != taught.action);
    if is_other && found.is_in_doubt {
        found.doubt();
    }
    if let (HowToStatus::NoMatch, Some(choices), Some(action)) =
        (found.status, &mut found.low_confidence, action)
        && let Some(answer) = rank(&by_id(&action.id, params), &[])?.results.pop()
    {
        let why = vec![format!("the goal is like “{}”, which was taught for it", taught.phrase)];
        let score = choices.first().map_or(best.cosine, |first| first.score);
        choices.retain(|other| other.action_id != answer.action_id);
        choices.insert(0, Answer { confidence: "low".to_owned(), why, score, ..answer });
        choices.truncate(CHOICES);
    }
    Ok(found)
}

/// The phrases that a goal agrees with or is similar to.
fn closest_first<'g>(
    graph: &Graph,
    lexicon: &Lexicon,
    goal: &str,
    mut all: Vec<Likeness<'g>>,
) -> Vec<Likeness<'g>> {
    let phrases = Vec::from_iter(all.iter().map(|it| spelling(&it.taught.phrase)));
    // A model that cannot be used has given its warning in the ranking.
    if !(all.is_empty() || all.iter().any(|it| it.agrees(Agreement::Synonyms)))
        && let Ok(Some(encoder)) = encoder_for(graph, lexicon)
        && let Ok(cosines) = encoder.compare(&spelling(goal), &phrases)
    {
        all.iter_mut().zip(cosines).for_each(|(one, cosine)| one.cosine = cosine);
    }
    all.retain(|it| it.agreement.is_some() || it.cosine >= LIKE_MEANING);
    all.sort_by(|a, b| b.agreement.cmp(&a.agreement).then(b.cosine.total_cmp(&a.cosine)));
    all
}

/// What a phrase says in place of what the ranking found. None if it was taught for a link that is gone.
fn answer_by(
    taught: &TaughtPhrase,
    action: Option<&Action>,
    params: &HowToParams,
    found: &HowTo,
    rank: RankWithout<'_>,
) -> Result<Option<HowTo>, StoreError> {
    let phrase = &taught.phrase;
    let Some(action) = action else {
        return Ok(Some(HowTo {
            status: HowToStatus::NoMatch,
            results: Vec::new(),
            candidates: Vec::new(),
            low_confidence: Some(Vec::new()),
            hint: Some(format!("It was taught that nothing on this site does “{phrase}”.")),
            taught: true,
            ..found.clone()
        }));
    };
    // An action has only a sample. The ranking's answer, or the control that was picked when the
    // phrase was taught, may be one record or filter.
    let is_meant = |it: &Answer| {
        it.action_id == taught.action
            && taught.control.as_ref().is_none_or(|name| *name == it.trigger_label)
    };
    let choices = found.low_confidence.iter().flatten().filter(|_| taught.control.is_some());
    let mut meant = found.results.iter().chain(choices).find(|it| is_meant(it)).cloned();
    if let (None, Some(name)) = (&meant, &taught.control) {
        let pattern = Some(format!("^{}$", regex::escape(name)));
        let by_name = HowToParams { goal: None, pattern, all: true, ..params.clone() };
        meant = rank(&by_name, &[])?.results.into_iter().find(is_meant);
    }
    let mut by_id = rank(&by_id(&action.id, params), &[])?;
    if let Some(sample) = by_id.results.pop() {
        if meant.is_none() && !is_meant(&sample) && action.returns_data() {
            return Ok(None);
        }
        let name = params.button.clone().or(sample.button.name.clone());
        by_id.results.push(Answer {
            is_by_id: false,
            button: ButtonRequest { name, goal: None },
            why: vec![format!("“{phrase}” was taught for this action")],
            confidence: sample.confidence.clone(),
            score: sample.score,
            missing: Vec::new(),
            ..meant.unwrap_or(sample)
        });
    }
    let (goal, match_pattern) = (found.goal.clone(), found.match_pattern.clone());
    Ok(Some(HowTo { goal, match_pattern, taught: true, ..by_id }))
}

fn by_id(id: &str, params: &HowToParams) -> HowToParams {
    HowToParams { goal: None, action: Some(id.to_owned()), ..params.clone() }
}
