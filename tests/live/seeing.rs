//! The outline, the other views, and pictures.

use serde_json::json;

use super::Yard;
use crate::support::{Reply, Server};

#[test]
fn the_outline_reaches_into_frames_and_shadow_roots() {
    let yard = Yard::new().start("/", "");
    insta::assert_snapshot!(yard.transcript(&[
        "page look",
        "page look --controls --urls",
        "page click --text 'Read the vane'",
        "page click --text 'Ring the bell'",
        "page hover --text Help",
        "page click --text Edit",
        "page click --selector '#hulls button'",
        "page click --text Launch",
        "page press Escape",
        "page click --text 'Haul out'",
        "page click 4000",
    ]));
    let layout = yard.ok("page look --layout");
    let row = layout.lines().find(|line| line.contains("Petrel") && line.contains("7 m"));
    assert!(row.is_some_and(|row| row.ends_with("Edit]")), "{layout}");
}

#[test]
fn a_long_page_is_folded_and_says_how_to_get_the_rest() {
    let rows: String =
        (1..=2000).map(|n| format!("<tr><td>Plank {n}<td><button>Cut</button>")).collect();
    let page = format!(
        "<title>Store</title><p>{}<table>{rows}</table><button>Last</button>",
        "oak ".repeat(900)
    );
    let yard = Yard::on(Server::new(move |_| Some(Reply::html(page.clone())))).start("/", "");
    let look = yard.json("page look");
    let outline = look["outline"].as_str().unwrap();
    assert!(outline.len() <= 16_000 && outline.ends_with("button \"Last\"]"), "{outline}");
    assert_eq!(look["cut"].as_array().unwrap().len(), 2, "{look:#}");
    let list = outline.split_once("1900 more rows within ").unwrap().1.lines().next().unwrap();

    let (mut from, mut planks) = (0, Vec::new());
    while planks.len() < 2000 {
        let part = yard.json(&format!("page look --within {list} --from {from} --max-bytes 40000"));
        let lines = Vec::from_iter(part["outline"].as_str().unwrap().lines().map(str::to_owned));
        assert!(!lines.is_empty());
        from += lines.len();
        planks.extend(lines.iter().map(|line| line.split(" |").next().unwrap().to_owned()));
    }
    assert_eq!(planks, Vec::from_iter((1..=2000).map(|n| format!("Plank {n}"))));
}

#[test]
fn the_other_views_tell_what_lies_behind_the_page() {
    let yard = Yard::new().start("/order.html", "");
    let found = yard.json("page find 'place the ordr'");
    assert_eq!(found["items"][0]["name"], "Place order");
    let inputs = found["items"][0]["inputs"].to_string();
    assert!(
        inputs.contains(r#"textbox \"Customer\" required"#) && inputs.contains("Varnish"),
        "{inputs}"
    );

    let heading = &yard.json("page text 'new order'")["items"][0];
    let element = yard.json(&format!("page element {} --property color", heading["ref"]));
    assert_eq!(element["facts"]["box"][0], heading["box"][0]);
    assert_eq!(element["facts"]["styles"], json!({"color": "rgb(0, 0, 128)"}));
    let rules = Vec::from_iter(
        element["items"].as_array().unwrap().iter().map(|rule| (&rule["sets"], &rule["source"])),
    );
    let sheet = |line| json!(format!("{}:{line}", yard.site.url("/style.css")));
    assert_eq!(rules, [(&json!("color: navy"), &sheet(3)), (&json!("color: green"), &sheet(2))]);
    yard.says("page tree", "heading \"New order\" level=1");

    yard.ok("page open /bench.html");
    let changed = yard.json("page click --text 'Count stock'");
    assert_eq!(changed["requests"], json!(["GET /stock.json 200", "GET /missing 404"]));
    assert_eq!(changed["errors"], json!(["Uncaught (in promise) Error: No nails"]));
    yard.says("page console", r#"log  stock {"planks":"12"}"#);
    let failed = yard.json("page network missing --errors");
    assert_eq!(failed["items"].as_array().unwrap().len(), 1, "{failed:#}");
    let number = &yard.json("page network stock.json")["items"][0]["number"];
    assert_eq!(
        yard.json(&format!("page network --request {number}"))["facts"]["response_body"],
        r#"{"planks":12}"#
    );
    assert_eq!(
        yard.json("page storage")["items"],
        json!([{"area": "local", "name": "view", "value": "list"}])
    );
    let vitals = &yard.json("page vitals")["facts"];
    assert!(vitals["lcp_ms"].as_u64() >= vitals["ttfb_ms"].as_u64().or(Some(1)), "{vitals}");
}

#[test]
fn the_console_keeps_only_its_latest_messages() {
    let page = "<title>Chatter</title><script>for (let n = 1; n <= 700; n++) console.log('line ' + n)</script>";
    let yard = Yard::on(Server::new(move |_| Some(Reply::html(page)))).start("/", "");
    let all = yard.json("page console --max-bytes 1000000");
    assert_eq!(
        (all["items"].as_array().unwrap().len(), &all["items"][499]["text"]),
        (500, &json!("line 700"))
    );
    let few = yard.ok("page console --max-bytes 500");
    assert!(few.contains("line 700") && few.contains("earlier; ask from"), "{few}");
}

#[test]
fn marks_in_a_picture_are_refs() {
    let yard = Yard::new().start("/bench.html", "");
    let size = |line: &str| {
        let path =
            yard.json(&format!("page screenshot {line}"))["path"].as_str().unwrap().to_owned();
        image::image_dimensions(yard.sandbox.path(&path)).unwrap()
    };
    assert_eq!((size(""), size("--selector '#vice' -o vice.png")), ((1366, 900), (122, 62)));
    assert!(size("--full").1 > 3000 && size("--packed").1 < 100);
    let marks = yard.ok("page screenshot --marks");
    assert!(!marks.contains("Far end"), "{marks}");
    let plane = marks
        .lines()
        .find_map(|line| line.strip_prefix('[')?.strip_suffix(" button \"Plane\"]"))
        .unwrap();
    yard.says(&format!("page click {plane} --double"), "+ Double, trusted");
}
