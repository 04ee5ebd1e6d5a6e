//! `pwg cypher`: a person's own query on Neo4j.

use serde_json::Value;

use super::Ui;
use super::explore::{QueryFlags, print_table};
use super::result_format::{Format, print_answer};
use crate::query::{Language, Neo4j, SparqlAnswer};
use crate::tools::catalogue::cypher;
use crate::tools::{Access, Context, Exit, Failure};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    query: QueryFlags,
    /// The server, in place of NEO4J_URI
    #[arg(long, value_name = "URI")]
    neo4j: Option<String>,
    /// The exported site that $site names; named queries cover all without it
    #[arg(long)]
    host: Option<String>,
    /// A parameter of the query: JSON, or else a text (repeats)
    #[arg(long, value_name = "NAME=VALUE", value_parser = parameter)]
    param: Vec<(String, Value)>,
    /// How to print the rows, as for `pwg sparql`: table, json, xml, csv or tsv
    #[arg(long, ignore_case = true, conflicts_with = "json", hide_possible_values = true)]
    format: Option<Format>,
    /// Print JSON, as is done anyway for nodes, paths and other nested values
    #[arg(long)]
    json: bool,
}

fn parameter(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it has no =")?;
    Ok((name.to_owned(), value.parse().unwrap_or_else(|_| value.into())))
}

pub fn run(args: Args, ui: &Ui) -> Result<Exit, Failure> {
    let Some(query) = args.query.read_or_list(Language::Cypher, ui)? else {
        return Ok(Exit::Success);
    };
    let QueryFlags { limit, timeout, .. } = args.query;
    let parameters = Some(args.param.into_iter().collect());
    let asked = cypher::Args { query, host: args.host, parameters, limit, timeout };
    let server = Neo4j::locate(args.neo4j.as_deref())?;
    let answer = cypher::ask(&server, asked, &Context::new(Access::Anywhere)?)?;
    let has_nested = answer.rows.iter().flat_map(|row| row.values()).any(is_nested);
    match args.format {
        None if args.json || has_nested => ui.json(&answer)?,
        None | Some(Format::Table) => print_table(&answer, ui)?,
        format => print_answer(SparqlAnswer::of_rows(answer), format, ui)?,
    }
    Ok(Exit::Success)
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(is_nested))
}
