//! What a candidate's words and verb say about a goal. Features and rules both read this.

use super::candidate::Candidate;
use super::goal::ParsedGoal;
use super::texts::{Hit, Location, Texts, narrows};
use super::verb::{Serves, VerbFit, own_verb, verb_fit};
use crate::lexicon::{Intent, plain_name};
use crate::query::terms::{Fit, Term, weighted};

/// The share of a goal's weight that a candidate must hold, for its words alone to make it an answer.
const ENOUGH_WORDS: f64 = 0.66;

/// The share that is enough if the candidate serves the verb and is named for its object.
const ENOUGH_WITH_OBJECT: f64 = 0.5;

/// The English prefixes that reverse a verb.
const UNDOING: [&str; 3] = ["un", "dis", "de"];

pub struct Evidence<'e> {
    pub goal: &'e ParsedGoal,
    pub candidate: &'e Candidate<'e>,
    pub texts: &'e Texts<'e>,
    /// For each term of the goal, its best occurrence.
    pub hits: Vec<Option<Hit<'e>>>,
    /// The words of the control's name.
    pub name: Vec<String>,
    /// The intent of the verb in that name.
    pub named: Option<Intent>,
    /// Whether the name begins with the whole goal, or the goal ends with a long name.
    pub is_quoted: bool,
    /// Whether the name says no more than a verb, as "Add" does.
    pub is_bare_name: bool,
    /// The share of the name that the goal accounts for.
    pub name_precision: f64,
    pub verb: VerbFit,
}

impl<'e> Evidence<'e> {
    pub fn of(goal: &'e ParsedGoal, candidate: &'e Candidate<'e>, texts: &'e Texts<'e>) -> Self {
        let name = candidate.control.map(|control| goal.lexicon.words(plain_name(&control.name)));
        let name = name.unwrap_or_default();
        let is_quoted =
            name.starts_with(&goal.words) || (name.len() > 2 && goal.words.ends_with(&name));
        let named = own_verb(goal, &name).map(|verb| verb.intent);
        let names_action = goal.action.is_some_and(|at| goal.terms[at].best(&name).is_some());
        let verb = if names_action || (is_quoted && goal.intent == Some(Intent::View)) {
            VerbFit::QUOTED
        } else {
            verb_fit(goal, candidate, named)
        };
        let is_bare_name = texts.subject(&name).iter().all(|word| goal.lexicon.is_filler(word));
        let (hits, name_precision) = (texts.hits(), texts.precision(Location::Name));
        Self {
            goal,
            candidate,
            texts,
            hits,
            name,
            named,
            is_quoted,
            is_bare_name,
            name_precision,
            verb,
        }
    }

    /// The goal's terms that are no fillers, each with its position.
    pub fn telling(&self) -> impl Iterator<Item = (usize, &'e Term)> + use<'e> {
        self.goal.terms.iter().enumerate().filter(|(_, term)| !term.filler)
    }

    /// Whether the candidate has anything in common with the goal.
    pub fn is_related(&self) -> bool {
        if self.goal.is_bare() {
            self.verb.serves > Serves::No
        } else if self.telling().next().is_some() {
            self.telling().any(|(at, _)| self.hits[at].is_some())
        } else {
            self.hits.iter().any(Option::is_some)
        }
    }

    /// The share of the goal's weight that the candidate holds.
    pub fn coverage(&self) -> f64 {
        if self.goal.is_bare() {
            return 1.0;
        }
        weighted(&self.goal.terms, |at, term| {
            // A missing filler word neither helps nor harms the candidate.
            self.hits[at].as_ref().map_or(if term.filler { ENOUGH_WORDS } else { 0.0 }, Hit::credit)
        })
    }

    /// Whether the candidate is about the goal, and does not only stand near its words.
    pub fn is_about_goal(&self) -> bool {
        if self.goal.is_bare() {
            return self.verb.serves >= Serves::Likely || self.goal.intent == Some(Intent::Search);
        }
        let states_verb = self.verb.serves == Serves::Surely;
        !self.creates_other()
            && self.texts.is_about_goal(self.is_bare_name, self.named.is_some(), states_verb)
    }

    /// "New release" makes a release, whatever its page is called.
    fn creates_other(&self) -> bool {
        self.named == Some(Intent::Create)
            && self.goal.intent == self.named
            && !self.is_bare_name
            && self.name_precision == 0.0
            && self.texts.precision(Location::Hint) == 0.0
    }

    /// Whether the texts that name the candidate have the whole object of the goal's verb.
    pub fn is_named_for_object(&self) -> bool {
        let object = &self.goal.object;
        !object.is_empty() && object.iter().all(|&at| self.texts.names(&self.goal.terms[at]))
    }

    /// Whether its words alone can make the candidate an answer.
    pub fn has_enough_words(&self) -> bool {
        let goal = self.goal;
        // The page "Bikes" is named for the object of "clean a bike", and says nothing of the rest.
        let is_synonym =
            |at: &usize| self.hits[*at].as_ref().is_some_and(|hit| hit.fit == Fit::Synonym);
        let acts = goal.intent.is_some_and(|intent| intent != Intent::View);
        let serves = goal.action.is_some_and(|at| goal.terms[at].sense.action)
            || (acts && self.verb.serves == Serves::Surely)
            || goal.object.iter().all(is_synonym);
        let enough =
            if serves && self.is_named_for_object() { ENOUGH_WITH_OBJECT } else { ENOUGH_WORDS };
        self.is_about_goal() && self.coverage() >= enough && self.lacking().next().is_none()
    }

    /// Whether the candidate says just what the goal says, so that nothing can fit better.
    pub fn is_exact(&self) -> bool {
        let is_plain = |hit: &Hit<'_>| {
            hit.fit <= Fit::Inflected && hit.distance <= Location::Context.describe().0
        };
        // In "keep the site out of search results" the verb is a noun, and the fillers say the most.
        let goal = self.goal;
        let is_plain_goal =
            goal.intent.is_none() || goal.leads_with_verb() || !goal.lexicon.is_english();
        is_plain_goal
            && self.hits.iter().filter(|hit| hit.is_none()).count() <= 1
            && self.verb.serves == Serves::Surely
            && (self.is_bare_name || self.name_precision == 1.0)
            && !self.has_unasked_scope()
            && self.telling().all(|(at, _)| self.hits[at].as_ref().is_some_and(is_plain))
    }

    /// The goal's action and formats, as far as the candidate lacks them.
    pub fn lacking(&self) -> impl Iterator<Item = &'e Term> {
        let is_held = |at: usize, term: &Term| {
            if self.goal.action == Some(at) {
                self.texts.names(term) && !self.only_lists(term)
            } else {
                self.hits[at].is_some()
            }
        };
        let required = self.telling().filter(|(at, _)| self.goal.requires(*at));
        required.filter(move |(at, term)| !is_held(*at, term)).map(|(_, term)| term)
    }

    /// Whether a link has the word of a command only to sort or filter by it: the column "Email" emails
    /// nobody, and the filter "Shipped" ships nothing.
    fn only_lists(&self, action: &Term) -> bool {
        let Some(does) = self.narrows().filter(|does| action.fit(does).is_none()) else {
            return false;
        };
        let is_state = action.best(&self.name).is_some_and(|(fit, _)| fit == Fit::Inflected);
        let lexicon = &self.goal.lexicon;
        lexicon.is_command(lexicon.without_opening(&self.goal.words))
            && (does == "sort" || is_state)
    }

    /// "sort" or "filter", if that is all that the control does.
    pub fn narrows(&self) -> Option<&'static str> {
        narrows(self.candidate.control?, &self.candidate.host.url)
    }

    /// Whether the name has the goal's object only to describe another noun: "Remove user
    /// permissions" removes no user. This needs the word order of English.
    pub fn has_object_as_modifier(&self) -> bool {
        let (goal, lexicon) = (self.goal, &self.goal.lexicon);
        let head = goal.object.last().filter(|_| lexicon.is_english());
        let Some(head) = head.map(|&at| &goal.terms[at]) else { return false };
        let is_role =
            |word: &str| self.candidate.control.is_some_and(|control| control.role == word);
        let is_other_noun = |word: &str| {
            word.chars().all(char::is_alphabetic)
                && !lexicon.is_adverb(word)
                && !(lexicon.is_stop(word) || is_role(word) || self.texts.is_asked(word))
        };
        // A record's name may follow its noun, as in "Delete user ada".
        let is_record = |word: &String| {
            let row = self.candidate.control.and_then(|control| control.context.first());
            let takes_record = self.candidate.action.is_some_and(|action| action.record.is_some());
            let row = row.map(|row| lexicon.words(row)).unwrap_or_default();
            row.iter().take(if takes_record { usize::MAX } else { 1 }).any(|own| own == word)
        };
        // The "s" of "user's" is a word of its own.
        let name = Vec::from_iter(self.name.iter().filter(|word| *word != "s"));
        name.windows(2).any(|pair| {
            head.fit(pair[0]).is_some() && is_other_noun(pair[1]) && !is_record(pair[1])
        })
    }

    /// Whether the name has a word like "all" or "from" that the goal lacks.
    pub fn has_unasked_scope(&self) -> bool {
        self.name
            .iter()
            .any(|word| self.goal.lexicon.is_scope(word) && !self.goal.words.contains(word))
    }

    /// Whether the goal's object is only a field or a heading of what the candidate opens.
    pub fn has_object_as_part(&self) -> bool {
        let head = self.goal.object.last().filter(|_| self.goal.lexicon.is_english());
        let hit = head.and_then(|&at| self.hits[at].as_ref());
        hit.is_some_and(|hit| {
            matches!(hit.location, Location::Field | Location::Aside | Location::Heading)
        })
    }

    /// Whether the name undoes what the goal says, or the reverse, as "unblock" does "block".
    pub fn is_opposite(&self) -> bool {
        let (words, lexicon) = (&self.goal.words, &self.goal.lexicon);
        let undoes = |some: &[String], others: &[String]| {
            let own =
                some.iter().filter(|word| !others.iter().any(|it| lexicon.same_stem(it, word)));
            let mut undone =
                own.filter_map(|word| UNDOING.iter().find_map(|prefix| word.strip_prefix(prefix)));
            let has = |words: &[String], word| words.iter().any(|it| lexicon.same_stem(it, word));
            undone.any(|word| word.len() > 2 && has(others, word) && !has(some, word))
        };
        let acts = self.goal.intent != Some(Intent::View);
        acts && lexicon.is_english() && (undoes(words, &self.name) || undoes(&self.name, words))
    }

    /// Whether the goal writes a name that the candidate lacks.
    pub fn lacks_a_name(&self) -> bool {
        self.telling().any(|(at, term)| self.hits[at].is_none() && self.goal.writes_as_name(term))
    }
}
