//! Acting on the record that is meant, with the button that is meant, or not at all.

use serde_json::json;

use super::desk::{CLOSED, Desk, LINKED, MERGED, MISWIRED, PROTECTED};
use crate::crawl::harness::{crawl, hits, page};
use crate::support::{Reply, Sandbox, Server};

const CLOSE: &str = "--action=close_ticket";
const DELETE: &str = "--action=delete_ticket";

fn closing(id: u32) -> String {
    format!("POST /tickets/{id}/comments text=&do=close")
}

#[test]
fn a_record_that_was_never_crawled_is_named_by_its_url_its_id_or_its_text() {
    let desk = Desk::crawled();
    Desk::add(&desk.tickets, &["Roof leaks", "Tap drips", "The boiler hums"]);
    let url = format!("--on={}", desk.server.url("/tickets/4"));
    let done = desk.writes(&[CLOSE, &url], &closing(4));
    assert_eq!(done["action_id"], "close_ticket");
    assert_eq!(done["record"]["url"], desk.server.url("/tickets/4"));
    desk.writes(&[CLOSE, "--on=tap drips"], &closing(5));
    let by_part = desk.writes(&[CLOSE, "--on=boiler"], &closing(6));
    assert!(by_part["warnings"][0].as_str().unwrap().contains("“The boiler hums”"), "{by_part:#}");
    Desk::add(&desk.tickets, &[CLOSED, &format!("{CLOSED} again")]);
    desk.writes(&[CLOSE, "--on", CLOSED], &closing(7));
    desk.writes(&[CLOSE, "--on=Door sticks"], &closing(2));
    desk.writes(&[CLOSE, "--start=/tickets/5"], &closing(5));
    // The button is renamed as the comment is typed.
    let done = desk.writes(
        &[CLOSE, "--on=#6", "--set=comment=Done"],
        "POST /tickets/6/comments text=Done&do=close",
    );
    assert_eq!(done["repaired"], false);
    desk.writes(
        &["rename a ticket", "--on=4", "--set=new_subject=Dry"],
        "POST /tickets/4/subject subject=Dry",
    );
}

#[test]
fn a_record_that_its_list_shows_in_a_pane_is_acted_on_at_its_own_page() {
    const NOTES: [&str; 3] = ["Glaze recipes", "Kiln repairs", "Clay orders"];
    let server = Server::new(|request| {
        let row = |(id, name)| format!("<tr><td><a href=/notes/{id}>{name}</a><td>Draft");
        let rows: String = (1..).zip(NOTES).map(row).collect();
        let in_pane = "event.preventDefault(); pane.src = event.target.href";
        let Some(id) = request.path.strip_prefix("/notes/") else {
            let list = format!("<table onclick='{in_pane}'><tr><th>Note<th>State{rows}</table>");
            return (request.path == "/")
                .then(|| page("Notes", list + "<iframe id=pane></iframe>"));
        };
        if id.ends_with(".zip") {
            return Some(Reply::new(200, "application/zip", id));
        }
        let name = NOTES.get(id.parse::<usize>().ok()? - 1)?;
        Some(page(name, format!("<a download href=/notes/{id}/files.zip>Download files</a>")))
    });
    let sandbox = Sandbox::new();
    crawl(&sandbox, &server.url("/"), &[]);
    for (id, name) in (1..).zip(NOTES) {
        let on = format!("--on={name}");
        sandbox.run(&["perform", "download files", &on, "--render-ms=500"]).success();
        assert_eq!(hits(&server, &format!("/notes/{id}/files.zip")), 1, "{name}");
    }
}

#[test]
fn a_goal_names_its_record() {
    let desk = Desk::crawled();
    Desk::add(&desk.tickets, &["Delete the old releases"]);
    desk.writes(&["close ticket #4"], &closing(4));
    desk.writes(&["close ticket 3"], &closing(3));
    desk.writes(&["close the ticket “Delete the old releases”"], &closing(4));
    desk.writes(&["close the ticket door sticks again"], &closing(3));
    desk.writes(&[&format!("close {}", desk.server.url("/tickets/2"))], &closing(2));
    for goal in [
        "close ticket #77",
        "close the ticket Window rattles",
        "close the ticket Lamp flickers Upstairs",
        "close the ticket lamp flickers upstairs",
        "close the ticket Lamp flickers and Door sticks",
    ] {
        let (done, writes) = desk.perform(&[goal, "--allow-submit"]);
        assert!(writes.is_empty() && done["status"] != "ok", "{goal}: {done:#}");
    }
    desk.refuses(&["close ticket #2", "--on=3"], "unknown_record");
}

#[test]
fn nothing_is_sent_unless_the_record_is_sure() {
    let desk = Desk::crawled();
    for flags in [&[CLOSE][..], &[CLOSE, "--on="], &[CLOSE, "--dry-run"], &["close a ticket"]] {
        let refused = desk.refuses(flags, "record_required");
        assert!(refused["candidates"].to_string().contains("Lamp flickers"), "{refused:#}");
    }
    let merged = format!("--on={MERGED}");
    for flag in [
        "--on=/labels",
        "--on=http://localhost:1/tickets/1",
        "--on=77",
        "--on=Window",
        &merged,
        "--start=/gone",
    ] {
        desk.refuses(&[CLOSE, flag], "unknown_record");
    }
    desk.refuses(&["publish a release", "--start=/gone"], "unknown_record");
    desk.refuses(&["publish a release", "--on=1"], "unknown_record");
    let miswired = desk.refuses(&[CLOSE, &format!("--on={MISWIRED}")], "error");
    assert!(miswired["error"].as_str().unwrap().contains("another ticket's"), "{miswired:#}");
    let ambiguous = desk.refuses(&[CLOSE, "--on=door"], "ambiguous_record");
    assert_eq!(ambiguous["candidates"].as_array().unwrap().len(), 2);

    Desk::add(&desk.tickets, &["Lamp flickers"]);
    desk.refuses(&[CLOSE, "--on=Lamp flickers"], "ambiguous_record");
    desk.tickets.lock().unwrap()[2] = "Gate squeaks".to_owned();
    desk.refuses(&[CLOSE, "--on=Door sticks again"], "unknown_record");

    let (walked, _) = desk.perform(&[CLOSE]);
    assert_eq!(walked["arrived"], true, "{walked:#}");
    assert!(walked["warnings"][0].as_str().unwrap().contains("the sample"), "{walked:#}");
    let unknown = desk.refuses(&["--action=close_tickets"], "unknown_action");
    assert_eq!(unknown["candidates"][0], "close_ticket");
}

#[test]
fn a_delete_is_confirmed_only_by_its_one_button() {
    let desk = Desk::crawled();
    desk.writes(&[DELETE, "--on=3"], "POST /tickets/3/delete");
    let choice = desk.refuses(&[DELETE, &format!("--on={LINKED}")], "error");
    assert!(choice["error"].as_str().unwrap().contains("“With its duplicates”"), "{choice:#}");
    desk.refuses(&[DELETE, &format!("--on={PROTECTED}")], "error");
    desk.refuses(&["delete ticket #2"], "error");
    desk.writes(&["delete ticket #2", "--button=Yes, I'm sure"], "POST /tickets/2/delete");
}

#[test]
fn a_control_in_a_row_is_used_in_the_named_row() {
    let desk = Desk::crawled();
    let delete = "--action=delete_label";
    Desk::add(&desk.labels, &["Waiting", "Twin", "Twin"]);
    desk.writes(&[delete, "--on=waiting"], "DELETE /labels/4");
    desk.writes(&[delete, "--on=Urgent"], "DELETE /labels/1");
    desk.writes(&["delete the label Urgent repair", "--button=Yes"], "DELETE /labels/2");
    desk.refuses(&[delete, "--on=Twin"], "ambiguous_record");
    desk.refuses(&[delete, "--on=Never"], "unknown_record");
    desk.refuses(&[delete], "record_required");
}

#[test]
fn every_surface_chooses_the_same_button_and_record() {
    let desk = Desk::crawled();
    let run = |arguments: &[&str]| desk.sandbox.run(arguments).success();
    desk.writes(
        &["publish a release", "--set=release=Two"],
        "POST /releases title=Two&tag=&do=publish",
    );
    let part = desk.refuses(&["publish a release", "--set=title of=x"], "error");
    assert!(part["error"].as_str().unwrap().contains("“Tag title”"), "{part:#}");
    desk.refuses(&["create a release"], "error");
    let (dry, _) = desk.perform(&["publish a release", "--dry-run"]);
    assert_eq!(dry["steps"][2]["line"], "Submit with “Publish release”");
    assert_eq!(dry["action_id"], "publish_release");

    let guide = run(&["howto", CLOSE, "--on=#3", "--emit=markdown"]).stdout;
    assert!(guide.contains("/tickets/3>") && guide.ends_with("Click “Close ticket”\n"), "{guide}");
    let guide = run(&["howto", "create a release", "--emit=markdown"]).stdout;
    assert!(guide.contains("“Publish release”") && !guide.contains("Cancel"), "{guide}");
    let test = run(&["howto", "close ticket #8", "--emit=playwright"]).stdout;
    assert!(test.contains("/tickets/8\");") && test.contains("name: \"Close ticket\""), "{test}");
    let unlisted = desk.sandbox.run(&["howto", CLOSE, "--on=Roof", "--emit=markdown", "--json"]);
    assert_eq!(unlisted.json()["status"], "unknown_record");

    let answer = run(&["howto", "close a ticket", "--json"]).json()["results"][0].take();
    assert_eq!(answer["action_id"], "close_ticket");
    let command = answer["commands"][0].as_str().unwrap();
    assert!(command.contains(" --on=''"), "{command}");
    desk.sandbox.finish(desk.sandbox.program("sh").args(["-ec", command])).success();

    let step = json!({"op": "do", "action": "close_ticket", "on": 3, "submit": true});
    let goto = json!({"name": "go", "steps": [{"op": "goto", "goal": "close ticket #4"}]});
    desk.sandbox.write("go.json", goto.to_string());
    Desk::add(&desk.tickets, &["Roof leaks"]);
    let went = run(&["flow", "run", "go.json", "--host", &desk.server.host()]);
    assert!(went.to_string().contains("/tickets/4"), "{went}");
    let flow = json!({"name": "close", "capabilities": {"allow_submit": true}, "steps": [step]});
    desk.sandbox.write("close.json", flow.to_string());
    run(&["flow", "run", "close.json", "--host", &desk.server.host(), "--allow-submit"]);
    assert_eq!(desk.server.writes().last().unwrap(), "POST /tickets/3/comments");
}
