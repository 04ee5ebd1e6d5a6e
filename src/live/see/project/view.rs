//! Answering for the `code` view.

use serde_json::{Value, json};

use super::folder::Project;
use super::matching::{Confidence, Match, is_same_text};
use crate::live::see::sources::{CodeQuery, definition_at};
use crate::live::see::{Inspected, Viewer};
use crate::live::{Fault, LiveError, Target};
use crate::model::{count, cut_to};
use crate::secrets::Redactor;

/// How many lines of a definition are shown, and how many characters of each.
const SHOWN_LINES: usize = 20;
const LONGEST_LINE: usize = 200;

/// How many places are shown for a name, and for one handler or component.
const PLACES_OF_NAME: usize = 20;
const PLACES_OF_FUNCTION: usize = 3;

/// How many of the components around an element are shown.
const COMPONENTS: usize = 2;

const LONGEST_NAME: usize = 100;

/// What was looked for, and a place that may define it.
type Found<'a> = Vec<(String, Match<'a>)>;

impl Viewer<'_> {
    pub(in crate::live::see) async fn project_code(
        &self,
        CodeQuery { project: folder, query, target, portion }: CodeQuery,
    ) -> Result<Inspected, LiveError> {
        if query.is_some() == (target.ways() > 0) {
            return Err(Fault::Usage
                .because("either an element or a name must be given")
                .hint("Give a ref, a text, a selector or a point, or else the name of a symbol."));
        }
        let is_part = |c: char| c.is_alphanumeric() || "_$-".contains(c);
        let is_name =
            |it: &&String| (1..=LONGEST_NAME).contains(&it.len()) && it.chars().all(is_part);
        if let Some(name) = query.as_ref().filter(|name| !is_name(name)) {
            return Err(Fault::Usage
                .because(format!("\"{}\" is not the name of a symbol", cut_to(name, LONGEST_NAME)))
                .hint("Give one word, such as OrderForm."));
        }
        let project = tokio::task::spawn_blocking(move || Project::read(&folder)).await;
        let project = project.map_err(|error| Fault::Io.because(error))??;
        if project.is_cut {
            self.notes.push("The folder is too large to read whole; name a smaller one.");
        }
        if project.unread > 0 {
            let files = count(project.unread, "file");
            self.notes.push(format!("{files} could not be read, or had more than 1 MB."));
        }
        let found = match &query {
            Some(name) => self.named_code(&project, name).await?,
            None => self.element_code(&project, &target).await?,
        };
        if found.is_empty() {
            self.notes.push("Nothing in the project matches.");
        }
        let redactor = self.strict_redactor().await?;
        let items = found.iter().map(|(what, found)| describe(what, found, &redactor));
        Ok(self.paged(json!({ "searched": project.files.len() }), items, portion))
    }

    async fn named_code<'p>(
        &self,
        project: &'p Project,
        name: &str,
    ) -> Result<Found<'p>, LiveError> {
        let mut matches = project.symbol(name);
        if let [only] = &mut matches[..]
            && only.confidence == Confidence::Likely
        {
            let mut files = self.scripts(|_, _| true).await?;
            let originals = self.originals(&files).await;
            files.extend(originals);
            let mut texts = files.iter().filter_map(|file| file.text.as_deref().ok());
            if texts.any(|text| is_same_text(text, &only.file.text)) {
                only.confidence = Confidence::Certain;
                only.why = "it is the only definition, and the page has this very file";
            }
        }
        Ok(self.first_of(name, matches, PLACES_OF_NAME))
    }

    async fn element_code<'p>(
        &self,
        project: &'p Project,
        target: &Target,
    ) -> Result<Found<'p>, LiveError> {
        let click = self.click_code(self.locate(target).await?.element).await?;
        let (mut found, mut missing) = (Vec::new(), 0);
        for handler in click.handlers.iter().filter(|it| !it.function.is_library()) {
            let what = format!("handler of {} on {}", handler.events.join(", "), handler.on);
            let matches = project.function(&handler.function);
            missing += usize::from(matches.is_empty() && handler.is_own);
            found.extend(self.first_of(&what, matches, PLACES_OF_FUNCTION));
        }
        if missing > 0 {
            let handlers = count(missing, "handler");
            self.notes
                .push(format!("{handlers} of the element could not be found in the project."));
        }
        let components = click.components.iter().filter(|it| !it.function.is_library());
        let components = components.map(|component| (component, project.component(component)));
        for (component, matches) in components.filter(|(_, it)| !it.is_empty()).take(COMPONENTS) {
            let renamed =
                component.function.original.as_ref().and(component.function.name.as_ref());
            let what = format!("component {}", renamed.unwrap_or(&component.name));
            found.extend(self.first_of(&what, matches, PLACES_OF_FUNCTION));
        }
        Ok(found)
    }

    fn first_of<'p>(&self, what: &str, matches: Vec<Match<'p>>, most: usize) -> Found<'p> {
        if matches.len() > most {
            self.notes.push(format!("Only the first {most} places are shown for: {what}."));
        }
        matches.into_iter().take(most).map(|found| (what.to_owned(), found)).collect()
    }
}

fn describe(what: &str, found: &Match<'_>, redactor: &Redactor) -> Value {
    let Match { file, line, confidence, why } = found;
    let text = redactor.code(&file.text);
    // A component can be a whole file, in which no one line begins its definition.
    let is_whole = *line == 1 && text.trim_start().starts_with('<');
    let lines = if is_whole { text.lines().collect() } else { definition_at(&text, *line) };
    let mut code: Vec<_> =
        lines.iter().take(SHOWN_LINES).map(|it| cut_to(it, LONGEST_LINE)).collect();
    if lines.len() > SHOWN_LINES {
        code.push(format!("… {}", count(lines.len() - SHOWN_LINES, "more line")));
    }
    json!({
        "what": cut_to(&redactor.text(what), LONGEST_LINE),
        "file": file.path,
        "line": line,
        "confidence": confidence,
        "why": why,
        "code": code,
    })
}
