//! Prompts that a user picks in their assistant. A file's first line says what it is for.

use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

use crate::tools::{Failure, Service};

struct Recipe {
    name: &'static str,
    file: &'static str,
    /// The tool that must be offered for this prompt to be offered.
    needs: &'static str,
    /// The name and description of each argument.
    arguments: &'static [(&'static str, &'static str)],
}

const HOST: (&str, &str) = ("host", "A crawled site, as graph://hosts lists it.");

const RECIPES: &[Recipe] = &[
    Recipe {
        name: "write_guide",
        file: include_str!("prompts/write_guide.md"),
        needs: "howto",
        arguments: &[HOST, ("goal", "What the reader wants to do.")],
    },
    Recipe {
        name: "review_changes",
        file: include_str!("prompts/review_changes.md"),
        needs: "diff",
        arguments: &[HOST],
    },
    Recipe {
        name: "draft_flow",
        file: include_str!("prompts/draft_flow.md"),
        needs: "propose_flow",
        arguments: &[HOST, ("task", "What the flow should do.")],
    },
];

impl Recipe {
    fn offered(service: &Service) -> impl Iterator<Item = &'static Self> {
        RECIPES.iter().filter(|recipe| service.find(recipe.needs).is_ok())
    }

    /// The description and the text.
    fn parts(&self) -> (&'static str, &'static str) {
        self.file.split_once("\n\n").unwrap_or_default()
    }
}

pub fn list(service: &Service) -> Vec<Prompt> {
    let argument = |(name, about): &(&str, &str)| {
        PromptArgument::new(*name).with_description(*about).with_required(true)
    };
    let prompt = |recipe: &Recipe| {
        let arguments = recipe.arguments.iter().map(argument).collect();
        Prompt::new(recipe.name, Some(recipe.parts().0), Some(arguments))
    };
    Recipe::offered(service).map(prompt).collect()
}

/// The prompt's text, followed by its arguments as JSON strings.
pub fn fill(service: &Service, name: &str, given: &JsonObject) -> Result<GetPromptResult, Failure> {
    let recipe = Recipe::offered(service)
        .find(|recipe| recipe.name == name)
        .ok_or_else(|| Failure::usage(format!("no prompt is called {name}")))?;
    let (description, text) = recipe.parts();
    let mut text = text.to_owned();
    for (argument, _) in recipe.arguments {
        let missing = || Failure::usage(format!("{name} needs the argument {argument}"));
        text += &format!("\n{argument}: {}", given.get(*argument).ok_or_else(missing)?);
    }
    let message = PromptMessage::new_text(Role::User, text);
    Ok(GetPromptResult::new(vec![message]).with_description(description))
}
