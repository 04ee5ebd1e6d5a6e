//! The terminal's side of the operator's operations: reading a secret, and printing each result.

use std::io::{self, IsTerminal};

use super::Ui;
use super::show::{Reading, Shown, document};
use super::text::columns;
use crate::auth::Transferred;
use crate::model::{count, first_few};
use crate::text_file;
use crate::tools::operator::cache::{CacheResult, Cleared, Listed};
use crate::tools::operator::export::{self, Destination};
use crate::tools::operator::import::Imported;
use crate::tools::operator::login::SignedIn;
use crate::tools::operator::model::ModelStatus;
use crate::tools::operator::secret;
use crate::tools::{Context, Exit, Failure};

pub fn signed_in(SignedIn { session_path, imported, exported }: &SignedIn) -> Shown {
    let later = format!("Crawls of this site will use the session in {}", session_path.display());
    let mut lines = Vec::new();
    if let Some(taken) = imported {
        lines.extend(transferred("Imported", taken));
        lines.push(format!("pwg has not checked that this signs you in. {later}"));
    } else if let Some(written) = exported {
        lines.extend(transferred("Exported", written));
        lines.push("The file gives access to the account, so keep it private.".to_owned());
    } else {
        lines.push(format!("Signed in. {later}"));
    }
    if imported.iter().chain(exported).any(|it| it.has_refresh_token) {
        lines.push("It has a refresh token. If the app rotates that, only one copy of this session can be used.".to_owned());
    }
    Ok(Reading::answer(lines))
}

fn transferred(verb: &str, what: &Transferred) -> Vec<String> {
    let names = first_few(&what.cookies, 5);
    let parts = [
        (what.cookies.len(), format!("{} ({names})", count(what.cookies.len(), "cookie"))),
        (what.local_storage, count(what.local_storage, "local storage item")),
        (what.indexed_db, count(what.indexed_db, "IndexedDB record")),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| part.0 > 0).map(|part| part.1).collect();
    let all = if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") };
    let left_out = what.left_out.iter().map(|part| format!("Left out: {part}."));
    std::iter::once(format!("{verb} {all}.")).chain(left_out).collect()
}

pub fn imported(imported: &Imported) -> Shown {
    let Imported { host, snapshot, states, edges, forms, ignored_statements: ignored, .. } =
        imported;
    let mut reading = document(&format!(
        "Imported {host} as snapshot {snapshot} (states: {states}, edges: {edges}, forms: {forms})"
    ));
    if *ignored > 0 {
        reading
            .warnings
            .push(format!("statements left out because pwg has no place for them: {ignored}"));
    }
    Ok(reading)
}

pub fn model(status: &ModelStatus) -> Shown {
    let ModelStatus::Ok { folder, multilingual, sites } = status else {
        return Ok(document(
            "No model is in use, so goals match by words. Run `pwg model install`.",
        ));
    };
    let languages = if *multilingual { "many languages" } else { "English" };
    let mut lines = vec![format!("The model in {folder} is in use, for {languages}.")];
    lines.extend(sites.iter().map(|site| match site.vectors {
        Some(count) => format!("  {}: {count} vectors", site.host),
        None => format!("  {}: will be encoded by the first goal that needs it", site.host),
    }));
    Ok(Reading::answer(lines))
}

pub fn export(args: export::Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    if args.is_for_stdout() {
        let (format, graph) = (args.format()?, args.open(context)?);
        return ui.document(|out| Ok(format.write(&graph, out)?)).map(|()| Exit::Success);
    }
    let export = export::run(args, context)?;
    match &export.destination {
        _ if ui.is_json() => ui.json(&export)?,
        Destination::File { output_path, .. } => ui.notice(format_args!("Wrote {output_path}")),
        Destination::Neo4j { exported: done, uri } => ui.line(format_args!(
            "{} has {} and {} in {uri}: {} written and {} removed in {:.1} s.",
            done.site,
            count(done.nodes, "node"),
            count(done.relationships, "relationship"),
            done.written,
            done.removed,
            done.seconds
        ))?,
    }
    Ok(Exit::Success)
}

pub fn cache(result: CacheResult, ui: &Ui) -> Result<Exit, Failure> {
    match result {
        CacheResult::List { folder, sites } if sites.is_empty() => {
            ui.line(format_args!("No sites in {}. Add one with `pwg crawl URL`.", folder.display()))
        }
        CacheResult::List { sites, .. } => ui.lines(table("SITE", &sites)),
        CacheResult::Path(path) => ui.line(path.display()),
        CacheResult::Show(report) => ui.json(&report),
        CacheResult::History { host, snapshots } if snapshots.is_empty() => {
            ui.line(format_args!("No crawl of {host} has finished."))
        }
        CacheResult::History { snapshots, .. } => ui.lines(table("SNAPSHOT", &snapshots)),
        CacheResult::Clear(sites) if sites.is_empty() => ui.line("There are no sites to remove."),
        CacheResult::Clear(sites) => ui.lines(sites.iter().map(|site| match site {
            Cleared::Removed(site) => format!("Removed {site}."),
            Cleared::WouldRemove { site, snapshots, phrases } => {
                let snapshots = count(*snapshots, "finished snapshot");
                let taught = (*phrases > 0).then(|| {
                    format!(
                        " and {} (`pwg teach --export` saves those)",
                        count(*phrases, "taught phrase")
                    )
                });
                let taught = taught.unwrap_or_default();
                format!("Would remove {site}, with {snapshots}{taught}. Add --yes to do it.")
            }
            Cleared::NotStored(site) => format!("{site} is not stored."),
        })),
    }?;
    Ok(Exit::Success)
}

/// A row for each site or snapshot. Profiles have a column unless all are the default one.
fn table(first_heading: &str, listed: &[Listed]) -> Vec<String> {
    let headings = [first_heading, "PROFILE", "STATES", "FORMS", "CRAWL", "START"];
    let mut rows = vec![headings.map(str::to_owned).to_vec()];
    for Listed { name, profile, report } in listed {
        let figures =
            report.as_ref().map_or(["-", "-", "unreadable", "-"].map(str::to_owned), |report| {
                let crawl = match report.stopped.to_string() {
                    _ if report.complete => "complete".to_owned(),
                    stopped if stopped.is_empty() => "-".to_owned(),
                    stopped => stopped,
                };
                let counts = &report.counts;
                [counts.states.to_string(), counts.forms.to_string(), crawl, report.start.clone()]
            });
        rows.push([name.clone(), profile.to_string()].into_iter().chain(figures).collect());
    }
    if listed.iter().all(|it| it.profile.is_default()) {
        rows.iter_mut().for_each(|row| drop(row.remove(1)));
    }
    columns(&rows)
}

pub fn secret(mut args: secret::Args, context: &Context, ui: &Ui) -> Result<Exit, Failure> {
    if let secret::Op::Set { value, .. } = &mut args.op {
        *value = read_value(ui)
            .map_err(|cause| Failure::usage(format!("cannot read the value: {cause}")))?;
    }
    let secret::Registered { secrets, patterns } = secret::run(args, context)?;
    if secrets.is_empty() && patterns.is_empty() {
        ui.notice("No secret is registered, and no pattern is on.");
    }
    ui.lines(secrets.iter().map(|secret| {
        let place = if secret.in_keyring { "keyring" } else { "file" };
        format!("{}  {}  ({place})", secret.name, secret.origin)
    }))?;
    ui.lines(patterns.iter().map(|pattern| format!("Masking {pattern:?}").to_lowercase()))?;
    Ok(Exit::Success)
}

/// The first line of the input, which a terminal does not show as it is typed.
fn read_value(ui: &Ui) -> io::Result<String> {
    let text = if io::stdin().is_terminal() {
        ui.notice("Type the value, then Enter:");
        rpassword::read_password()?
    } else {
        text_file::read_line(io::stdin().lock())?
    };
    Ok(text.split(['\r', '\n']).next().unwrap_or_default().to_owned())
}
