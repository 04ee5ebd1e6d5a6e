//! Every way in which a site gives a file, and what is no file.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{answer, archive, files, flow_at, run, told};
use crate::support::{Reply, Sandbox, Server};

fn by_click(ids: &[&str]) -> Value {
    ids.iter().map(|id| json!({"op": "download", "selector": format!("#{id}")})).collect()
}

#[test]
fn files_come_by_script_as_blobs_in_popups_and_in_place_of_being_shown() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let ids =
        ["blob", "fetched", "late", "popup", "framed", "inline", "data", "replacing", "shown"];
    let record = run(&sandbox, &flow_at(&site, "/exports.html", by_click(&ids)), &[]);
    assert_eq!(record["status"], "ok", "{record:#}");
    let (names, contents): (Vec<_>, Vec<_>) = files(&record).into_iter().unzip();
    let served = ["fetched.bin", "late.zip", "popup.pdf", "framed.txt", "inline.png"];
    assert_eq!(names[..7], [&["made.csv"], &served[..], &["data.txt"]].concat());
    assert_eq!(
        contents,
        [&["made,here\n"], &served[..], &["written out", "replacing", "shown"]].concat()
    );
}

#[test]
fn an_error_or_a_login_page_is_no_download() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let mut steps =
        by_click(&["missing", "saved-login", "fetched-error", "idle", "posted", "login"]);
    let hrefs = ["/absent.pdf", "/members-only.pdf", "/reports", "file:///absent"];
    steps.as_array_mut().unwrap().extend(hrefs.map(|href| json!({"op": "download", "href": href})));
    let record = run(&sandbox, &flow_at(&site, "/exports.html", steps), &[]);
    assert_eq!(told(&record, "download", "status"), ["error"; 10], "{record:#}");
    insta::assert_snapshot!(
        told(&record, "download", "message").join("\n").replace(&site.host(), "SITE")
    );
    assert_eq!(site.writes(), [""; 0]);
    for folder in ["files", "staging"] {
        assert_eq!(
            sandbox.path("home/artifacts/trial").join(folder).read_dir().unwrap().count(),
            0
        );
    }
}

#[test]
fn a_large_file_comes_whole_from_another_origin_and_the_page_stays() {
    let content: Vec<u8> = (0..=250).collect::<Vec<_>>().repeat(200_000);
    let (size, sha256) = (content.len(), format!("{:x}", Sha256::digest(&content)));
    let store = Server::new(move |_| Some(Reply::new(200, "text/plain", content.clone())));
    let (site, elsewhere) = (archive(), store.url("/large.txt"));
    let steps = json!([{"op": "download", "href": elsewhere}, {"op": "click", "text": "Next"}]);
    let record = run(&Sandbox::new(), &flow_at(&site, "/reports", steps), &[]);
    let file = &record["artifacts"][0];
    assert_eq!((&file["size"], &file["sha256"]), (&json!(size), &json!(sha256)), "{record:#}");
    assert_eq!(told(&record, "click", "url"), [site.url("/reports?page=2")]);
}

#[test]
fn a_name_from_a_site_stays_in_its_folder() {
    let site = Server::new(|request| match request.path.as_str() {
        "/sly" => Some(
            Reply::new(200, "text/plain", "sly")
                .header("Content-Disposition", "inline; filename=\"../../x\""),
        ),
        "/" => Some(
            Reply::html("<a href=/files/a.txt>../../../y./../z</a>")
                .header("Set-Cookie", "session=member"),
        ),
        _ => answer(request),
    });
    let named = json!({"op": "download", "href": "${item.href}", "name": "${item.text}"});
    let steps = json!([{"op": "download", "href": "/sly"}, {"op": "for_each", "match": {}, "body": [named]}]);
    let sandbox = Sandbox::new();
    let record =
        run(&sandbox, &flow_at(&site, "/", steps), &["--artifacts-root=kept", "--scope=mine"]);
    assert_eq!(files(&record), [("x", "sly".into()), ("y._.._z.txt", "a.txt".into())]);
    for file in record["artifacts"].as_array().unwrap() {
        let folder = std::path::Path::new(file["path"].as_str().unwrap()).parent().unwrap();
        assert_eq!(folder, sandbox.path("kept/mine/files").canonicalize().unwrap());
    }
}

#[test]
fn a_control_with_no_url_is_clicked_and_a_form_may_export_when_allowed() {
    let site = archive();
    let each = json!({"op": "download", "href": "${file.href}"});
    let mut document = flow_at(
        &site,
        "/exports.html",
        json!([
            {"op": "for_each", "match": {"kind": "download", "label": "BLOB$"}, "as": "file", "body": [each]},
            {"op": "download", "selector": "#posted"},
        ]),
    );
    document["capabilities"] = json!({"allow_submit": true});
    let sandbox = Sandbox::new();
    let record = run(&sandbox, &document, &["--allow-submit"]);
    assert_eq!(
        files(&record),
        [("made.csv", "made,here\n".into()), ("export.csv", "exported".into())]
    );
    let record = run(&sandbox, &document, &["--allow-submit", "--no-allow-download"]);
    assert_eq!(told(&record, "download", "status"), ["skipped"; 2]);
    assert_eq!(site.writes(), ["POST /export"]);
}

#[test]
fn a_file_may_come_after_a_countdown_and_keeps_the_name_in_its_url() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let record = run(&sandbox, &flow_at(&site, "/exports.html", by_click(&["soon"])), &[]);
    assert_eq!(files(&record), [("soon.csv", "soon.csv".into())], "{record:#}");
}

#[test]
fn firefox_runs_a_flow_but_says_that_it_cannot_download() {
    let site = archive();
    let steps =
        json!([{"op": "download", "href": "/files/a.txt"}, {"op": "click", "text": "Next"}]);
    let record = run(&Sandbox::new(), &flow_at(&site, "/reports", steps), &["--browser=firefox"]);
    assert_eq!(told(&record, "click", "url"), [site.url("/reports?page=2")], "{record:#}");
    assert!(told(&record, "download", "error")[0].contains("only Chromium can save files"));
}
