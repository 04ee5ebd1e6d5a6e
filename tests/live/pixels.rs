//! Text on canvases and in pictures. The libraries of `drawings.html` are the real ones from npm.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::Yard;
use crate::support::{Server, widget_file};

fn texts(found: &Value) -> Vec<&str> {
    found["items"].as_array().unwrap().iter().map(|item| item["text"].as_str().unwrap()).collect()
}

#[test]
fn what_charts_and_diagrams_draw_is_read_found_and_clicked() {
    let yard = Yard::on(Server::new(widget_file)).start("/drawings.html", "--no-remember");
    let all = yard.json("page text");
    for drawn in ["Herring", "June", "Skerry", "Holm", "Petrel", "Gannet", "Sea bed"] {
        assert_eq!(texts(&all).iter().filter(|text| **text == drawn).count(), 1, "{drawn}: {all}");
    }
    assert!(!texts(&all).contains(&"Painted over"), "{all}");

    let found = &yard.json("page find mackerel")["items"][0];
    yard.says(&format!("page click {}", found["ref"]), "+ Legend: Mackerel");
    yard.says("page click --text Holm", "+ Island: Holm");
    yard.says(&format!("page click {}", yard.ref_of("text \"Gannet\"")), "+ Boat: Gannet");

    let map = yard.json("page canvas");
    let [petrel, .., dinghy] = &map["items"].as_array().unwrap()[..] else { panic!("{map}") };
    assert_eq!([&petrel["label"], &petrel["x"]], [&json!("Petrel"), &json!(20.0)]);
    assert!(petrel["ref"].is_number() && dinghy["ref"].is_null(), "{map}");
    let rows = Vec::from_iter(map["facts"]["map"].as_str().unwrap().lines().map(str::trim));
    assert!(rows[0].starts_with("Petrel") && rows.last().unwrap().ends_with("Dinghy"), "{rows:?}");
    yard.says(&format!("page click --at {}", dinghy["near"]), "+ Boat: Dinghy");

    let april = yard.ref_of("text \"April\"");
    yard.says("page click --text 'Next season'", "text \"August\"");
    yard.fails(&format!("page click {april}"), "not_found");
    yard.says("page click --text 'Sea bed'", "+ Depth: 24");

    let words = yard.json("page ocr --selector '#sign'");
    assert_eq!(texts(&words), ["Slipway", "closed", "until", "Monday"]);
    let monday = &words["items"][3];
    assert!(monday["confidence"].as_u64().unwrap() > 80, "{words}");
    let Value::Array(at) = &monday["box"] else { panic!("{words}") };
    let [left, top] = [0, 1].map(|side| at[side].as_i64().unwrap() - 5);
    assert_eq!(texts(&yard.json(&format!("page ocr --rect {left},{top},130,40"))), ["Monday"]);
    yard.says(&format!("page click {}", monday["ref"]), "+ The right of the sign");
    let replayed = yard.json("session replay");
    assert_eq!(replayed["status"], "ok", "{replayed}");
    assert!(yard.fails("page ocr --rect 1,2,3", "invalid_args").contains("LEFT,TOP,WIDTH,HEIGHT"));
    assert!(yard.fails("page ocr --language ../eng", "unusable").contains("has no language"));

    // A secret of several words is in the picture's pixels only, so it cannot be blacked out.
    let origin = yard.site.url("/");
    let mut set = yard.sandbox.command(&["secret", "set", "word", "--origin", &origin]);
    let mut set =
        set.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    writeln!(set.stdin.take().unwrap(), "closed until").unwrap();
    assert!(set.wait().unwrap().success());
    let words = yard.json("page ocr --selector '#sign'");
    assert_eq!(texts(&words), ["Slipway", "[secret:word]", "[secret:word]", "Monday"]);
}

#[test]
fn a_crawl_keeps_canvas_text_and_with_ocr_the_text_of_pictures() {
    let mut yard = Yard::on(Server::new(widget_file));
    let crawl = format!("crawl {} --interaction-depth 0 --quiet", yard.site.url("/drawings.html"));
    yard.ok(&format!("{crawl} --ocr"));
    yard.says("find Skerry", "> Skerry");
    yard.says("find 'slipway closed'", "Slipway closed until Monday");

    yard.sandbox.set_env("PATH", yard.sandbox.path("nowhere"));
    let refused = yard.run(&format!("{crawl} --ocr"));
    assert!(refused.stderr.contains("apt install tesseract-ocr"), "{refused}");
}
