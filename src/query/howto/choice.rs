//! Choosing among scored candidates: whether the best is a sure answer, and which to list.

use std::collections::{HashMap, HashSet};

use crate::query::rank::{Candidate, Judgement, Rivals, Weights};

/// An answer whose log-odds are lower than another's by this much is clearly worse.
pub const CLEARLY_WORSE: f64 = 1.5;

pub type Judged<'p> = (Candidate<'p>, Judgement);

/// Decides which candidates for a goal are answers.
pub struct Gate {
    pub weights: &'static Weights,
    /// Whether an answer must hold enough of the goal's words.
    pub needs_words: bool,
    /// Whether each candidate that serves the goal is as right as another, so that none is a rival.
    pub takes_any: bool,
}

impl Gate {
    /// Marks the answers among the candidates that a route leads to, and among those that none does.
    pub fn mark(&self, all: &mut [Judged<'_>]) {
        all.sort_by(best_first);
        self.mark_among(all, |candidate| candidate.clicks.is_some());
        self.mark_among(all, |_| true);
    }

    /// If the best candidate that no rule refuses is sure, so are those of the same action, and the
    /// others that have the words and score nearly as well.
    fn mark_among(&self, all: &mut [Judged<'_>], counts: fn(&Candidate<'_>) -> bool) {
        let may_answer =
            |found: &Judgement| !found.is_refused && (found.has_enough_words || !self.needs_words);
        let counted = all.iter().filter(|(candidate, _)| counts(candidate));
        let Some((best, found)) = counted.clone().find(|(_, found)| may_answer(found)) else {
            return;
        };
        let action = best.action_key();
        let mut others =
            counted.filter(|(other, _)| !self.takes_any && other.action_key() != action);
        // One command on two records may count as two actions. A bare "Add" can add anything.
        let differs = |other: &Candidate<'_>| {
            found.is_bare_name || other.label().to_lowercase() != best.label().to_lowercase()
        };
        let answer = others.clone().find(|(other, found)| may_answer(found) && differs(other));
        let rivals = Rivals {
            action: others.next().map(|it| it.1.log_odds),
            answer: answer.map(|it| it.1.log_odds),
        };
        if !self.weights.is_sure(&found.features, rivals, best.is_destructive()) {
            return;
        }
        let score = found.score;
        let (is_reachable, highest, destroys) =
            (best.clicks.is_some(), found.log_odds, best.is_destructive());
        for (candidate, found) in all.iter_mut().filter(|it| it.0.clicks.is_some() == is_reachable)
        {
            let is_same = candidate.action_key() == action
                && (found.has_enough_words || highest - found.log_odds < CLEARLY_WORSE);
            let is_good = found.has_enough_words
                && highest - found.log_odds < 2.0 * CLEARLY_WORSE
                && (destroys || !candidate.is_destructive());
            found.confident |= may_answer(found) && (is_same || is_good);
            // Equal answers come by their routes, and then in the page's order.
            if self.takes_any && found.confident {
                (found.log_odds, found.score) = (highest, score);
            }
        }
    }
}

fn best_first((a, x): &Judged<'_>, (b, y): &Judged<'_>) -> std::cmp::Ordering {
    y.log_odds.total_cmp(&x.log_odds).then_with(|| a.order().cmp(&b.order()))
}

/// Splits ranked answers by whether a route to them passes and avoids the waypoints. An answer that
/// is clearly worse than a blocked one is dropped, so that waypoints never change what is done.
pub fn allowed_and_blocked(all: Vec<Judged<'_>>) -> (Vec<Judged<'_>>, Vec<Judged<'_>>) {
    let (mut allowed, blocked): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(candidate, _)| candidate.cost.is_some());
    let best_blocked = blocked.first().map_or(f64::MIN, |(_, found)| found.log_odds);
    allowed.retain(|(_, found)| best_blocked - found.log_odds < CLEARLY_WORSE);
    (allowed, blocked)
}

/// For each destination, the candidate with the best route.
pub struct BestWays<'p>(HashMap<String, Judged<'p>>);

impl<'p> BestWays<'p> {
    pub fn among(all: &[Judged<'p>]) -> Self {
        let mut near: Vec<_> = all.iter().filter(|one| one.0.clicks.is_some()).collect();
        near.sort_by(|(a, x), (b, y)| {
            b.route_rank().cmp(&a.route_rank()).then(x.log_odds.total_cmp(&y.log_odds))
        });
        Self(near.into_iter().map(|one| (one.0.destination(), one.clone())).collect())
    }

    /// Orders by relevance and then distance, and keeps the nearest candidate for each destination.
    pub fn ranked(&self, mut all: Vec<Judged<'p>>) -> Vec<Judged<'p>> {
        all.sort_by(best_first);
        let mut destinations = HashSet::new();
        all.retain(|(candidate, _)| destinations.insert(candidate.destination()));
        all.iter_mut().for_each(|one| self.reroute(one));
        all
    }

    /// Replaces a candidate by a better way to its destination, if there is one.
    pub fn reroute(&self, (candidate, judgement): &mut Judged<'p>) {
        let Some((way, own)) = self.0.get(&candidate.destination()) else { return };
        // A button acts on its page, so a page that the goal names is not given up for a steadier.
        let does_same =
            candidate.url().is_some() || way.clicks < candidate.clicks || own.why == judgement.why;
        if does_same && way.route_rank() < candidate.route_rank() {
            if own.confident {
                judgement.why.clone_from(&own.why);
            } else if way.label() != candidate.label() {
                let other = if way.clicks < candidate.clicks { "a longer" } else { "another" };
                let label = candidate.label();
                judgement.why.push(format!("this is said of “{label}”, {other} way there"));
            }
            *candidate = *way;
        }
    }
}

/// Adds the controls whose names match a pattern and that lead where one of the ranked answers does,
/// so that no matching name is left out.
pub fn add_other_names<'p>(ranked: &mut Vec<Judged<'p>>, mut matching: Vec<Judged<'p>>) {
    let key = |(candidate, _): &Judged<'p>| (candidate.destination(), candidate.label());
    let mut listed: HashSet<_> = ranked.iter().map(key).collect();
    matching.sort_by(best_first);
    matching
        .retain(|one| one.0.cost.is_some() && one.1.button.is_none() && listed.insert(key(one)));
    ranked.extend(matching);
}
