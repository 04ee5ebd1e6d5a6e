//! The trained weights of the score and of the gate. `make train` writes `weights.json`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::features::Features;

/// A lead in log-odds beyond this makes an answer no surer. `train/fit.py` has both numbers too.
const LONGEST_LEAD: f64 = 4.0;

/// The least lead of a destructive answer over any other action.
const LEAD_TO_DESTROY: f64 = 0.5;

#[derive(Default, Deserialize)]
struct File {
    words: Weights,
    model: Weights,
}

static FILE: LazyLock<File> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).unwrap_or_default());

/// The weights for one way of ranking.
#[derive(Default, Deserialize)]
pub struct Weights {
    /// By feature. The sum is the log-odds of the candidate against there being no answer.
    score: HashMap<String, f64>,
    /// By feature, and for the log-odds and the leads. The sum is the log-odds that the best candidate is right.
    gate: HashMap<String, f64>,
    /// The least such sum of a sure answer.
    sure: f64,
    sure_if_destructive: f64,
}

/// The log-odds of the candidates that compete with the best.
pub struct Rivals {
    /// The best with another action.
    pub action: Option<f64>,
    /// The best of those that could be an answer, and whose name says something else.
    pub answer: Option<f64>,
}

impl Weights {
    /// The weights for features with the encoder's similarities, or for those without.
    pub fn get(with_similarity: bool) -> &'static Self {
        if with_similarity { &FILE.model } else { &FILE.words }
    }

    pub fn log_odds(&self, features: &Features) -> f64 {
        sum(&self.score, features.iter())
    }

    /// Whether the best candidate is a sure answer.
    pub fn is_sure(&self, features: &Features, rivals: Rivals, is_destructive: bool) -> bool {
        let log_odds = self.log_odds(features);
        let lead =
            |rival: Option<f64>| rival.map_or(LONGEST_LEAD, |it| LONGEST_LEAD.min(log_odds - it));
        let leads = [("lead", lead(rivals.action)), ("lead_over_answers", lead(rivals.answer))];
        let all = features.iter().chain([("log_odds", log_odds)]).chain(leads);
        let least = if is_destructive { self.sure_if_destructive } else { self.sure };
        sum(&self.gate, all) >= least && (!is_destructive || lead(rivals.action) >= LEAD_TO_DESTROY)
    }
}

fn sum(weights: &HashMap<String, f64>, features: impl Iterator<Item = (&'static str, f64)>) -> f64 {
    features.filter_map(|(name, value)| Some(weights.get(name)? * value)).sum()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use regex::Regex;

    use super::*;

    #[test]
    fn the_weights_are_those_of_the_features_in_the_code() {
        let code = [include_str!("features.rs"), include_str!("texts.rs"), include_str!("verb.rs")];
        let named = Regex::new(r#"add\(\s*"(\w+)"|"([a-z]+(?:_[a-z]+)+)""#).unwrap();
        let found = code.iter().flat_map(|code| named.captures_iter(code));
        let names: BTreeSet<_> =
            found.map(|it| it.get(1).or(it.get(2)).unwrap().as_str()).collect();
        let weighed = |with| Weights::get(with).score.keys().map(String::as_str);
        assert_eq!(weighed(true).collect::<BTreeSet<_>>(), names, "run `make train`");
        assert!(weighed(false).all(|name| names.contains(name)));
    }

    #[test]
    fn a_destructive_answer_needs_more_evidence() {
        for weights in [Weights::get(false), Weights::get(true)] {
            // What being destructive adds to the score must not make up for the higher threshold.
            let bonus = weights.score["destructive"] + weights.score["action_writes"];
            let gain = ["log_odds", "lead", "lead_over_answers"].map(|name| weights.gate[name]);
            let gain = bonus.max(0.0) * gain.iter().sum::<f64>();
            assert!(weights.sure_if_destructive > weights.sure + gain);
        }
    }
}
