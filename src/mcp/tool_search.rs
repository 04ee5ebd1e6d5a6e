//! Finding tools by the words of their names and descriptions.

use crate::lexicon::Lexicon;
use crate::tools::Tool;

/// Words after this many are not searched for.
const MOST_WORDS: usize = 20;

/// The tools that have any of the words, the best first. A word counts for more in a tool's name or
/// summary than in its details, and for more the fewer tools have it.
pub fn search(tools: Vec<&'static Tool>, text: &str) -> Vec<&'static Tool> {
    let lexicon = Lexicon::new(&["en".to_owned()], "");
    let parts = |tool: &&Tool| {
        [(tool.name, 4.0), (tool.summary(), 3.0), (tool.details(), 1.0)]
            .map(|(text, weight)| (lexicon.words(text), weight))
    };
    let described: Vec<_> = tools.iter().map(parts).collect();
    let mut ranked: Vec<_> = tools.into_iter().map(|tool| (tool, 0.0)).collect();
    for word in lexicon.words(text).iter().filter(|word| !lexicon.is_stop(word)).take(MOST_WORDS) {
        let weigh = |parts: &[(Vec<String>, f64); 3]| {
            let is_same = |own: &String| own == word || lexicon.same_stem(own, word);
            parts.iter().find(|(words, _)| words.iter().any(is_same)).map_or(0.0, |part| part.1)
        };
        let weights: Vec<_> = described.iter().map(weigh).collect();
        let holders = weights.iter().filter(|&&weight| weight > 0.0).count().max(1);
        let rarity = (1.0 + weights.len() as f64 / holders as f64).ln();
        for ((_, score), weight) in ranked.iter_mut().zip(weights) {
            *score += weight * rarity;
        }
    }
    ranked.retain(|(_, score)| *score > 0.0);
    ranked.sort_by(|a, b| f64::total_cmp(&b.1, &a.1));
    ranked.into_iter().map(|(tool, _)| tool).collect()
}
