//! The named numbers by which a candidate is scored. `weights.json` has a weight for each, so after a
//! change here, run `make train` as `docs/training.md` says.

use serde::{Serialize, Serializer};

use super::evidence::Evidence;
use super::texts::Location;
use super::verb::{Serves, stated};
use crate::lexicon::Intent;
use crate::model::{ActionType, ControlKind, Skip, State};
use crate::query::terms::{Fit, Term, weighted};

/// Clicks beyond this many make a candidate no less likely.
const FARTHEST: usize = 6;

/// A candidate's features, most of them from 0 to 1. One that is left out is 0.
#[derive(Clone, Debug, Default)]
pub struct Features(Vec<(&'static str, f64)>);

/// How similar a candidate's texts are to a goal, from 0 for an average text of the site to 1.
#[derive(Clone, Debug, Default)]
pub struct Similarity {
    /// The text that is most similar.
    pub text: String,
    /// The control's name or tooltip.
    pub name: f64,
    /// The name after that of its section or page.
    pub placed_name: f64,
    /// The title of the page that the control is on.
    pub page: f64,
    /// The titles of what it opens, and the buttons of the forms there.
    pub title: f64,
    pub heading: f64,
    /// The most similar field, and the mean of the three most similar.
    pub field: f64,
    pub fields: f64,
    /// For each term of the goal, its highest similarity to the name, to a title or to that text.
    pub terms: Vec<f64>,
}

impl Features {
    pub fn of(evidence: &Evidence<'_>, similarity: Option<&Similarity>) -> Self {
        let mut features = Self::default();
        features.add_goal(evidence);
        features.add_words(evidence);
        features.add_roles(evidence);
        features.add_verb(evidence);
        features.add_control(evidence);
        similarity.inspect(|similarity| features.add_similarity(evidence, similarity));
        features
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.iter().copied()
    }

    fn add(&mut self, name: &'static str, value: impl Into<f64>) {
        let value = value.into();
        match self.0.iter_mut().find(|(own, _)| *own == name) {
            Some((_, sum)) => *sum += value,
            None if value != 0.0 => self.0.push((name, value)),
            None => {}
        }
    }

    /// These are the same for all candidates. They say how likely any answer is.
    fn add_goal(&mut self, evidence: &Evidence<'_>) {
        let goal = evidence.goal;
        self.add("bias", 1.0);
        self.add("goal_length", (evidence.telling().count() as f64).ln_1p() / 2.0);
        self.add("goal_not_on_site", weighted(&goal.terms, |_, term| f64::from(term.is_absent())));
        self.add("goal_leads_with_verb", goal.leads_with_verb());
        self.add("goal_is_verb_and_filler", goal.is_bare() && !goal.terms.is_empty());
        self.add("goal_is_verb_alone", goal.terms.is_empty());
    }

    fn add_words(&mut self, evidence: &Evidence<'_>) {
        let Evidence { goal, texts, hits, .. } = evidence;
        let total: f64 = goal.terms.iter().map(|term| term.weight).sum();
        for (term, hit) in goal.terms.iter().zip(hits) {
            let Some(hit) = hit else { continue };
            let share = term.weight / total;
            self.add(hit.location.describe().1, share);
            // The weights are fitted to English, where few words are inflected or joined.
            let fit = match hit.fit {
                Fit::Inflected | Fit::Part if !goal.lexicon.is_english() => Fit::Exact,
                fit => fit,
            };
            self.add("words_inflected", share * f64::from(fit == Fit::Inflected));
            self.add("words_misspelt", share * f64::from(matches!(fit, Fit::Part | Fit::Typo)));
            self.add("words_by_synonym", share * f64::from(hit.fit == Fit::Synonym));
            self.add(
                "words_by_loose_synonym",
                share * f64::from(hit.fit == Fit::Synonym && !term.sense.is_usually(hit.word)),
            );
            self.add("words_by_meaning", share * f64::from(hit.fit == Fit::Near));
        }
        let closeness = if goal.is_bare() { 1.0 } else { texts.value() };
        // Of a long question, most words are on no page. Those that are tell the candidates apart.
        let on_site = weighted(&goal.terms, |_, term| f64::from(!term.is_absent()));
        let is_about = evidence.is_about_goal();
        self.add("closeness", closeness);
        self.add("closeness_of_site_words", texts.value() / on_site.max(f64::EPSILON));
        self.add("closeness_if_about", closeness * f64::from(is_about));
        self.add("coverage", evidence.coverage());
        self.add("about_goal", is_about);
        self.add("enough_words", evidence.has_enough_words());
        self.add("all_words", evidence.telling().all(|(at, _)| hits[at].is_some()));
        self.add("exact", evidence.is_exact());
        self.add("title_has_words", texts.share_at(Location::Title));
        self.add("url_has_words", texts.share_at(Location::Url));
        self.add("fields_have_words", texts.share_at(Location::Field));

        let clicks = evidence.candidate.clicks.unwrap_or(0).clamp(1, FARTHEST);
        let detour = (clicks - 1) as f64 / 2.0;
        self.add("clicks", detour);
        self.add("clicks_if_close", detour * closeness);
    }

    /// How much else the candidate's texts say, and whether they use the goal's words in the same roles.
    fn add_roles(&mut self, evidence: &Evidence<'_>) {
        let Evidence { goal, texts, hits, name, is_bare_name, name_precision, .. } = evidence;
        let of_title = texts.precision(Location::Title).max(texts.precision(Location::Form));
        let of_field = texts.precision(Location::Field);
        let edits = matches!(goal.intent, None | Some(Intent::Edit));
        self.add("name_precision", *name_precision);
        self.add("title_precision", of_title);
        self.add("field_precision", of_field * f64::from(edits));
        self.add(
            "context_precision",
            texts.precision(Location::Context) * f64::from(*is_bare_name),
        );
        self.add("best_precision", name_precision.max(of_title).max(f64::from(*is_bare_name)));
        self.add("bare_name", *is_bare_name);
        self.add("name_says_other", !is_bare_name && *name_precision == 0.0);
        self.add("name_length", (name.len() as f64).ln_1p() / 2.0);
        self.add("name_quoted", evidence.is_quoted);
        self.add("named_for_object", evidence.is_named_for_object());
        self.add("object_as_modifier", evidence.has_object_as_modifier());
        self.add("unasked_scope", evidence.has_unasked_scope());
        self.add("lacks_a_name", evidence.lacks_a_name());

        let in_name = |at: &usize| !goal.terms[*at].filler && goal.terms[*at].best(name).is_some();
        // "The crew of Tern" is not the link "Tern".
        let names_owner = !goal.object.is_empty()
            && goal.action.is_none()
            && !goal.object.iter().any(in_name)
            && (0..hits.len()).any(|at| in_name(&at) && !goal.requires(at));
        self.add("named_for_owner", names_owner);
        // In "create a boat class" the head noun is "class", and a field called "Class" creates none.
        let head = goal.object.last().filter(|_| goal.lexicon.is_english()).map(|&at| &hits[at]);
        self.add(
            "creates_only_field",
            evidence.has_object_as_part() && goal.intent == Some(Intent::Create),
        );
        self.add("lacks_object", head.is_some_and(Option::is_none));
    }

    fn add_verb(&mut self, evidence: &Evidence<'_>) {
        let Evidence { goal, candidate, verb, name, named, .. } = evidence;
        self.add(verb.feature, 1.0);
        self.add("serves_verb_surely", verb.serves == Serves::Surely);
        self.add("refuses_leading_verb", verb.serves == Serves::No && goal.leads_with_verb());
        // For the goal "open repairs", the page "Repairs" is better than the control "Open repairs".
        let has_same_verb = match goal.intent {
            Some(Intent::View) => named.is_none(),
            _ => !goal.verb.is_empty() && name.starts_with(&goal.verb),
        };
        self.add("same_verb", has_same_verb);
        let says_goal = |text: &String| {
            let words = goal.lexicon.words(text);
            (goal.intent.is_none() || stated(goal, text) == goal.intent)
                && evidence.telling().next().is_some()
                && evidence.telling().all(|(_, term)| term.best(&words).is_some())
        };
        let forms =
            candidate.opens.iter().flat_map(|state| &state.forms).filter(|form| !form.secondary);
        self.add("button_says_goal", forms.flat_map(|form| &form.submit_buttons).any(says_goal));
        for term in evidence.lacking() {
            let is_known = term.sense.action || term.sense.format;
            self.add(if is_known { "lacks_action_or_format" } else { "lacks_unknown_verb" }, 1.0);
        }
        let kind = candidate.action.map(|action| action.kind);
        let fits_kind = matches!(
            (goal.intent, kind),
            (Some(Intent::Create), Some(ActionType::Create))
                | (Some(Intent::Edit), Some(ActionType::Edit))
                | (Some(Intent::Delete), Some(ActionType::Delete))
                | (Some(Intent::Download), Some(ActionType::Download))
                | (Some(Intent::Upload), Some(ActionType::Upload))
                | (Some(Intent::Search), Some(ActionType::Search))
                | (Some(Intent::View), Some(ActionType::List | ActionType::View))
        );
        self.add("action_of_verbs_kind", fits_kind);
    }

    /// How likely this kind of control is to be meant, whatever its words.
    fn add_control(&mut self, evidence: &Evidence<'_>) {
        let Evidence { goal, candidate, .. } = evidence;
        let form = candidate.opens.and_then(State::main_form);
        let fills = matches!(goal.intent, Some(Intent::Create | Intent::Edit));
        self.add("opens_form", form.is_some());
        self.add("form_length", form.map_or(0.0, |form| (form.fields.len() as f64).ln_1p() / 3.0));
        self.add("destructive", candidate.is_destructive());
        self.add("secondary_action", candidate.action.is_some_and(|action| action.secondary));
        self.add("action_writes", candidate.action.is_some_and(|action| action.writes));
        self.add("action_takes_record", candidate.action.is_some_and(|it| it.record.is_some()));
        // "Change my password" is about no record that must be chosen.
        let needs_record =
            candidate.action.and_then(|it| it.record.as_ref()).is_some_and(|it| it.required);
        self.add(
            "own_but_needs_record",
            needs_record && goal.words.iter().any(|word| goal.lexicon.is_own(word)),
        );
        let Some(control) = candidate.control else {
            let offers = form.is_some() || goal.intent == Some(Intent::View);
            return self.add(if offers { "start_page" } else { "start_page_offers_nothing" }, 1.0);
        };
        let is_untried = control.outcome.skipped.is_none_or(Skip::is_passable);
        let has_no_effect = candidate.url().is_none() && control.outcome.sends.is_empty();
        let sorts = |term: &Term| term.sense.synonyms.iter().any(|words| *words == ["sort"]);
        self.add("opens_no_form_to_fill", fills && candidate.opens.is_some() && form.is_none());
        self.add("in_running_text", control.inline);
        self.add("in_navigation", control.navigation);
        self.add("name_has_no_letters", !control.name.contains(char::is_alphabetic));
        self.add("name_made_up", control.unnamed);
        self.add("target_unseen", candidate.opens.is_none());
        self.add("effect_unknown", has_no_effect && is_untried);
        self.add("stays_on_page", candidate.opens.is_some_and(|it| it.url == candidate.host.url));
        self.add(
            "sorts_unasked",
            evidence.narrows() == Some("sort") && !goal.terms.iter().any(sorts),
        );
        self.add("filters", evidence.narrows() == Some("filter"));
        self.add("menu", control.kind == ControlKind::Menu);
        self.add("gesture", control.gesture.is_some());
        self.add("disabled", control.outcome.skipped == Some(Skip::Disabled));
        self.add("external", control.outcome.skipped == Some(Skip::External));
        self.add("url_has_query", candidate.url().is_some_and(|url| url.contains('?')));
        self.add("page_has_query", candidate.host.url.contains('?'));
    }

    fn add_similarity(&mut self, evidence: &Evidence<'_>, similarity: &Similarity) {
        let Similarity { name, placed_name, page, title, heading, field, fields, .. } = *similarity;
        let own = name.max(placed_name).max(title);
        let best = own.max(field);
        self.add("similar_name", name);
        self.add("similar_placed_name", name.max(placed_name));
        self.add("similar_page", page);
        self.add("similar_title", title);
        self.add("similar_heading", heading);
        self.add("similar_field", field);
        self.add("similar_fields", fields);
        self.add("similar_name_or_title", own);
        self.add("similar_best", best);
        self.add("similar_best_without_words", best * (1.0 - evidence.coverage()));

        // "Refund a rental" is like "End a rental" only for the word that they share.
        let explained =
            |at: usize| evidence.hits[at].as_ref().map_or(similarity.terms[at], |_| 1.0);
        let lacking = evidence.telling().filter(|(at, _)| evidence.hits[*at].is_none());
        let rest = lacking.map(|(at, _)| similarity.terms[at]).reduce(f64::max);
        self.add("similar_terms", weighted(&evidence.goal.terms, |at, _| explained(at)));
        self.add("similar_missing_term", rest.unwrap_or(0.0));
        let action = evidence.goal.action.filter(|&at| evidence.hits[at].is_none());
        self.add("similar_missing_verb", action.map_or(0.0, explained));
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter().map(|(name, value)| (name, crate::query::rounded(value))))
    }
}
