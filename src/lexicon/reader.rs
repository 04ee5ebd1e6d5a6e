//! Reading a question and a site's labels in the languages that they are likely to be in.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::language::{Intent, Language, Meaning, Verb, codes};
use super::{is_unspaced, words};

/// The maximum length, in characters, of an unspaced run to split, and of a known word in it.
const LONGEST_RUN: usize = 40;
const LONGEST_KNOWN: usize = 8;

/// A verb found among some words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundVerb {
    pub intent: Intent,
    pub at: Range<usize>,
    /// Whether its words only suggest the intent, as "new" does.
    pub weak: bool,
}

/// What the lexicon knows of a word or phrase.
#[derive(Default)]
pub struct Sense {
    /// Other ways to say it, in any of the languages.
    pub synonyms: Vec<&'static [String]>,
    /// Whether it is something to do that has no [`Intent`], like "merge".
    pub action: bool,
    /// Whether it is a way to show data, like "chart" or "PDF".
    pub format: bool,
    /// Whether it is a file format.
    pub file: bool,
    /// For a word that only questions use, the site's likely words: the first of each synonym line.
    usual: Vec<&'static String>,
}

impl Sense {
    /// Whether only questions use the word in this sense, as "German" stands for a language.
    pub fn is_cue(&self) -> bool {
        !self.usual.is_empty()
    }

    /// Whether a synonym is among the most likely meanings of the word.
    pub fn is_usually(&self, synonym: &str) -> bool {
        !self.is_cue() || self.usual.iter().any(|usual| synonym.starts_with(*usual))
    }
}

/// The words of a few languages. Using all would clash: one's article is another's noun.
pub struct Lexicon {
    languages: Vec<&'static Language>,
    english: bool,
    stop: HashSet<&'static str>,
    particles: HashSet<&'static str>,
    filler: HashSet<&'static str>,
    known: HashSet<&'static str>,
    /// Verbs, keyed by their first word.
    verbs: HashMap<&'static str, Vec<&'static Verb>>,
}

impl Lexicon {
    /// English, the languages that a site declares (as `de` or `pt-BR`), and the question's.
    pub fn new(declared: &[String], question: &str) -> Self {
        let asked = words(question);
        let hits = |language: &Language| {
            let holds = |word: &&String| {
                let unspaced = is_unspaced(word);
                language.words().any(|own| own == *word || (unspaced && word.contains(own)))
            };
            asked.iter().filter(holds).count()
        };
        let declared = declared.iter().filter_map(|tag| tag.split(['-', '_']).next());
        let in_english = declared.clone().next().is_none()
            || declared.clone().any(|code| code.eq_ignore_ascii_case("en"));
        let mut languages = Vec::<&'static Language>::new();
        let mut add = |language: &'static Language| {
            if !languages.iter().any(|&known| std::ptr::eq(known, language)) {
                languages.push(language);
            }
        };
        let likely =
            ["en"].into_iter().chain(declared).filter_map(Language::get).collect::<Vec<_>>();
        let known = likely.iter().map(|language| hits(language)).max().unwrap_or(0);
        likely.into_iter().for_each(&mut add);
        if known * 2 <= asked.len() {
            let all =
                codes().filter_map(Language::get).map(|one| (hits(one), one)).collect::<Vec<_>>();
            let most = all.iter().map(|one| one.0).max().filter(|&most| most > known);
            all.into_iter().filter(|one| Some(one.0) == most).for_each(|one| add(one.1));
        }
        let mut verbs = HashMap::<_, Vec<_>>::new();
        for verb in languages.iter().flat_map(|language| &language.verbs) {
            verbs.entry(verb.words[0].as_str()).or_default().push(verb);
        }
        let known = languages.iter().map(|language| hits(language)).collect::<Vec<_>>();
        let all = |list: fn(&'static Language) -> &'static Vec<String>| {
            languages.iter().copied().flat_map(list).map(String::as_str).collect()
        };
        Self {
            english: in_english && known.iter().max() == known.first(),
            stop: all(|one| &one.stop),
            particles: all(|one| &one.particles),
            filler: all(|one| &one.filler),
            known: languages.iter().flat_map(|one| one.words()).map(String::as_str).collect(),
            verbs,
            languages,
        }
    }

    /// The words of a text. A run of Japanese or Chinese is cut around the known words in it.
    pub fn words(&self, text: &str) -> Vec<String> {
        let mut found = Vec::new();
        words(text).iter().for_each(|word| self.cut(word, &mut found));
        found
    }

    fn cut(&self, word: &str, found: &mut Vec<String>) {
        let whole = !is_unspaced(word) || self.knows(word) || word.chars().count() > LONGEST_RUN;
        match if whole { None } else { self.known_part(word) } {
            Some(part) => {
                self.cut(&word[..part.start], found);
                found.push(word[part.clone()].to_owned());
                self.cut(&word[part.end..], found);
            }
            None => found.extend((!word.is_empty()).then(|| word.to_owned())),
        }
    }

    /// The longest known word or particle in a run that leaves no stray character beside it. In a
    /// language with particles, a verb's object may be one character.
    fn known_part(&self, run: &str) -> Option<Range<usize>> {
        let edges = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect::<Vec<_>>();
        let is_long = |part: &str| part.chars().nth(1).is_some();
        let stands = |rest: &str| {
            rest.is_empty() || is_long(rest) || self.particles.contains(rest) || self.knows(rest)
        };
        let lengths = (1..=LONGEST_KNOWN).rev();
        let mut parts = lengths.flat_map(|n| edges.windows(n + 1).map(move |at| at[0]..at[n]));
        parts.find(|part| {
            let word = &run[part.clone()];
            let takes_object =
                !self.particles.is_empty() && is_long(word) && self.verbs.contains_key(word);
            (self.particles.contains(word) || (is_long(word) && self.knows(word)))
                && stands(&run[..part.start])
                && (takes_object || stands(&run[part.end..]))
        })
    }

    /// Whether a word only holds a sentence together. In Japanese, that is any run of hiragana.
    pub fn is_stop(&self, word: &str) -> bool {
        let is_hiragana = word.starts_with(|c| ('\u{3041}'..='\u{309f}').contains(&c));
        is_hiragana || self.stop.contains(word) || self.particles.contains(word)
    }

    /// Whether a word says little, like "page" or "file".
    pub fn is_filler(&self, word: &str) -> bool {
        self.filler.contains(word)
            || word.strip_suffix('s').is_some_and(|one| self.filler.contains(one))
    }

    /// Whether a phrase means the same without this word.
    pub fn says_nothing(&self, word: &str) -> bool {
        self.english && self.languages.iter().flat_map(|one| &one.slight).any(|own| own == word)
    }

    /// The words of a question after an opening such as "how do I".
    pub fn without_opening<'w>(&self, words: &'w [String]) -> &'w [String] {
        let mut openings = self.languages.iter().flat_map(|language| &language.openings);
        openings.find_map(|opening| words.strip_prefix(opening.as_slice())).unwrap_or(words)
    }

    /// Whether a word says which things a command is for, as "all" and "from" do. Only English is known.
    pub fn is_scope(&self, word: &str) -> bool {
        self.english && self.is_stop(word) && self.turns_meaning(word) && !self.is_article(word)
    }

    /// Whether a word says that a thing is the user's own, as "my" does.
    pub fn is_own(&self, word: &str) -> bool {
        self.languages.iter().flat_map(|one| &one.own).any(|own| own == word)
    }

    /// Whether a word says only when or how something is done, as "now" and "permanently" do.
    pub fn is_adverb(&self, word: &str) -> bool {
        word.ends_with("ly")
            || self.languages.iter().flat_map(|one| &one.adverbs).any(|own| own == word)
    }

    /// Whether a word can turn a phrase's meaning round, as "off" and "not" do. Outside English any may.
    pub fn turns_meaning(&self, word: &str) -> bool {
        !self.english || self.languages.iter().flat_map(|one| &one.contrasts).any(|own| own == word)
    }

    /// Whether a word is in the lexicon, and so is no typo.
    pub fn knows(&self, word: &str) -> bool {
        self.known.contains(word)
    }

    /// Whether one of the languages writes compounds as one word.
    pub fn has_compounds(&self) -> bool {
        self.languages.iter().any(|language| language.compounds)
    }

    /// The first verb in `words`. A weak verb is chosen only if there is no other.
    pub fn verb(&self, words: &[String]) -> Option<FoundVerb> {
        let at = |start: usize| {
            let fitting = self.verbs.get(words[start].as_str())?.iter();
            let fitting = fitting.filter(|verb| words[start..].starts_with(&verb.words));
            let Verb { words, intent, weak } = fitting.max_by_key(|verb| verb.words.len())?;
            Some(FoundVerb { intent: *intent, at: start..start + words.len(), weak: *weak })
        };
        (0..words.len()).filter_map(at).min_by_key(|verb| verb.weak)
    }

    /// The intent of a word like "adding", whose plain form is a verb.
    pub fn inflected_verb(&self, word: &str) -> Option<Intent> {
        let verbs = self.languages.iter().flat_map(|language| &language.verbs);
        let mut single = verbs.filter(|verb| verb.words.len() == 1 && !verb.weak);
        single.find(|verb| self.same_stem(word, &verb.words[0])).map(|verb| verb.intent)
    }

    /// The words by which a control that serves an intent can be found.
    pub fn verb_words(&self, intent: Intent) -> Vec<&'static str> {
        let verbs = self.languages.iter().flat_map(|language| &language.verbs);
        let words = verbs.filter(|verb| verb.intent == intent).flat_map(|verb| &verb.words);
        words.map(String::as_str).filter(|word| !self.is_stop(word)).collect()
    }

    /// Whether two words are inflections of the same word.
    pub fn same_stem(&self, a: &str, b: &str) -> bool {
        if a == b || a.len().min(b.len()) < 3 || a.as_bytes()[..2] != b.as_bytes()[..2] {
            return a == b;
        }
        let mut stemmers = self.languages.iter().filter_map(|language| language.stemmer);
        self.differ_in_number(a, b) || stemmers.any(|stemmer| stemmer.stem(a) == stemmer.stem(b))
    }

    /// Whether one of two words is the plural of the other.
    pub fn differ_in_number(&self, a: &str, b: &str) -> bool {
        let mut endings = self.languages.iter().flat_map(|language| &language.plurals);
        endings.any(|(end, single)| {
            let is_plural = |many: &str, one: &str| {
                many.strip_suffix(end).is_some_and(|base| one.strip_suffix(single) == Some(base))
            };
            is_plural(a, b) || is_plural(b, a)
        })
    }

    /// Whether two verbs mean just the same, as "add" and "create" do.
    pub fn are_interchangeable(&self, a: &str, b: &str) -> bool {
        let has = |verbs: &Vec<String>, verb| verbs.iter().any(|own| own == verb);
        self.languages
            .iter()
            .any(|one| has(&one.interchangeable, a) && has(&one.interchangeable, b))
    }

    /// Whether the site and the question are in English, as far as can be told.
    pub fn is_english(&self) -> bool {
        self.english
    }

    /// How many words at the start announce a value to enter, as "called" does.
    pub fn value_mark(&self, words: &[String]) -> Option<usize> {
        let mut marks = self.languages.iter().flat_map(|language| &language.value);
        marks.find(|mark| words.starts_with(mark)).map(Vec::len)
    }

    /// Whether the second of some words is an article, so that the first must be a verb.
    pub fn is_command(&self, words: &[String]) -> bool {
        words.len() > 2 && self.is_article(&words[1])
    }

    /// Whether a word is an article, or stands where one does, as "this" and "my" do.
    pub fn is_article(&self, word: &str) -> bool {
        self.languages.iter().flat_map(|language| &language.articles).any(|own| own == word)
    }

    /// The word that names the kind of a question's answer, as in "which weekday".
    pub fn asked_kind<'w>(&self, words: &'w [String]) -> Option<&'w String> {
        let marks = self.languages.iter().flat_map(|language| &language.question);
        let after = |mark: &Vec<String>| {
            words.windows(mark.len() + 1).take(2).find(|own| own.starts_with(mark))?.last()
        };
        marks.filter_map(after).find(|word| !self.is_stop(word))
    }

    fn meanings(&self) -> impl Iterator<Item = &'static Meaning> {
        self.languages.iter().flat_map(|&language| &language.meanings)
    }

    /// Whether some words begin with a phrase, whose last word may be inflected.
    fn begins_with(&self, words: &[String], phrase: &[String]) -> bool {
        let Some((last, first)) = phrase.split_last() else { return false };
        words.starts_with(first)
            && words.get(first.len()).is_some_and(|own| self.same_stem(own, last))
    }

    /// The length of the longest known phrase of several words that some words begin with.
    pub fn phrase_length(&self, words: &[String]) -> Option<usize> {
        let phrases = self.meanings().map(|meaning| &meaning.words).filter(|own| own.len() > 1);
        phrases.filter(|own| self.begins_with(words, own)).map(Vec::len).max()
    }

    /// What a word or phrase means. A word that is listed is not taken for an inflection of another.
    pub fn sense(&self, phrase: &[String]) -> Sense {
        let fits = |own: &&Meaning| {
            own.words.len() == phrase.len() && self.begins_with(phrase, &own.words)
        };
        let mut found = self.meanings().filter(fits).collect::<Vec<_>>();
        if found.iter().any(|own| own.words == phrase) {
            found.retain(|own| own.words == phrase);
        }
        let alike = |own: &&Meaning| !own.cue && found.iter().any(|one| one.name == own.name);
        let among = |names: fn(&Language) -> &[&str], cues: bool| {
            let mut names = self.languages.iter().flat_map(|language| names(language));
            names.any(|name| found.iter().any(|one| one.name == *name && (cues || !one.cue)))
        };
        let is_cue = found.iter().all(|own| own.cue);
        let usual = self.meanings().filter(|own| is_cue && own.first && alike(own));
        Sense {
            usual: usual.flat_map(|own| &own.words).collect(),
            synonyms: self.meanings().filter(alike).map(|own| own.words.as_slice()).collect(),
            action: among(|language| &language.actions, true),
            format: among(|language| &language.formats, false),
            file: among(|language| &language.files, false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intent(text: &str) -> Option<Intent> {
        let lexicon = Lexicon::new(&[], text);
        lexicon.verb(&lexicon.words(text)).map(|verb| verb.intent)
    }

    #[test]
    fn the_verb_is_found_in_each_language() {
        for text in [
            "remove a user",
            "borrar un usuario",
            "Benutzer löschen",
            "supprimer un compte",
            "excluir um usuário",
            "注文削除の方法",
            "come elimino un utente?",
            "een gebruiker verwijderen",
            "как удалить пользователя",
            "怎么把一个用户删除",
        ] {
            assert_eq!(intent(text), Some(Intent::Delete), "{text}");
        }
    }

    #[test]
    fn the_longest_phrase_wins_and_a_hint_yields() {
        assert_eq!(intent("set up a team"), Some(Intent::Create));
        assert_eq!(intent("new team"), Some(Intent::Create));
        assert_eq!(intent("Find a new job"), Some(Intent::View));
    }

    #[test]
    fn a_run_is_cut_around_known_words_and_particles() {
        let cut =
            |language: &str, text| Lexicon::new(&[language.into()], text).words(text).join(" ");
        assert_eq!(cut("zh-Hans", "如何把我的泊位导出为表格"), "如何 把 我 的 泊位 导出 为 表格");
        assert_eq!(cut("zh", "添加新闻"), "添加 新闻");
        assert_eq!(cut("zh", "查看所有组"), "查看 所有 组");
        assert_eq!(cut("zh", "删除船"), "删除 船");
        assert_eq!(cut("ja", "開発計画情報台帳"), "開発計画 情報 台帳");
    }

    #[test]
    fn plurals_share_a_stem() {
        let lexicon = Lexicon::new(&["pt-BR".into(), "de".into()], "");
        for (a, b) in
            [("categories", "category"), ("configuracoes", "configuracao"), ("bucher", "buch")]
        {
            assert!(lexicon.same_stem(a, b), "{a}");
        }
        assert!(!lexicon.same_stem("report", "repository"));
    }
}
