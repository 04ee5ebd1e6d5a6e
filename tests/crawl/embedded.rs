//! Content that is not in a page's own DOM: frames from other origins, declared shadow roots, and
//! what is drawn from IndexedDB.

use serde_json::Value;

use super::harness::{browsers, crawl, hits, link, other_origin, page};
use crate::support::{Reply, Sandbox, Server};

/// An app whose form is in a frame from another site, far down its page.
struct Portal {
    site: Server,
    partner: Server,
}

impl Portal {
    fn new() -> Self {
        let partner = Server::new(|request| {
            match request.path.as_str() {
            "/booking" => Some(page(
                "New booking",
                "<p>Berths are limited</p><p style='color: red'>Door code Sentinel-5521</p>
                <button onclick='tariff.hidden = false; fetch(`/seen`, {method: `POST`})' aria-expanded=false>Tariff</button>
                <div id=tariff hidden><h2>Prices</h2><p>Nine a night</p></div><a href=/b/7>Delete booking</a>
                <form method=post action=/book><label>Boat name <input name=boat></label>
                <label>Pier <select name=pier><option>North<option>South</select></label><button>Save</button></form>",
            )),
            "/book" if request.body.contains("Wreck") => Some(Reply::new(500, "text/html", "<p>Oops</p>")),
            "/book" => Some(page("Booked", "")),
            _ => None,
        }
        });
        let frame = format!(
            "<iframe id=desk src='{}/booking' width=700 height=500></iframe>",
            other_origin(&partner)
        );
        let site = Server::new(move |request| match request.path.as_str() {
            "/" => Some(page("Harbour", link("/bookings/new", "Add booking"))),
            "/bookings/new" => {
                Some(page("Bookings", format!("<div style='height: 1500px'></div>{frame}")))
            }
            _ => None,
        });
        Self { site, partner }
    }

    fn bookings(&self) -> Vec<String> {
        self.partner
            .requests()
            .into_iter()
            .filter(|it| it.path == "/book")
            .map(|it| it.body)
            .collect()
    }
}

#[test]
fn a_frame_that_is_out_of_scope_is_counted_and_not_read() {
    let (sandbox, portal) = (Sandbox::new(), Portal::new());
    let crawl = crawl(&sandbox, &portal.site.url("/"), &[]);
    assert!(!crawl.holds("Berths are limited"));
    assert_eq!(crawl.report["skipped"]["frame"], 1, "{}", crawl.report);
    assert!(crawl.warns(&[&other_origin(&portal.partner), "--cross-host"]), "{}", crawl.report);
}

/// The full browser gives such a frame a process of its own, and the headless shell does not.
#[test]
fn a_frame_that_is_in_scope_is_crawled_and_its_form_is_replayed() {
    for browser in browsers() {
        let (sandbox, portal) = (Sandbox::new(), Portal::new());
        let crawl =
            crawl(&sandbox, &portal.site.url("/"), &["--cross-host", "--browser", &browser]);
        for text in ["Berths are limited", "Nine a night"] {
            assert_eq!(
                crawl.view_with(text)["view_url"],
                portal.site.url("/bookings/new"),
                "{browser}: {text}"
            );
        }
        assert_eq!(crawl.report["skipped"]["frame"], Value::Null, "{}", crawl.report);
        assert_eq!(portal.partner.writes(), [""; 0]);

        let perform = |boat: &str| {
            let boat = format!("--set=Boat name={boat}");
            let task =
                ["perform", "--goal", "add booking", &boat, "--set=Pier=South", "--allow-submit"];
            sandbox.run(&[&task[..], &["--json", "--browser", &browser]].concat()).json()
        };
        let done = perform("Petrel");
        assert_eq!(done["submitted"], true, "{browser}: {done:#}");
        assert_eq!(portal.bookings(), ["boat=Petrel&pier=South"]);
        let failed = perform("Wreck");
        assert!(
            failed["status"] != "ok" && failed.to_string().contains("500"),
            "{browser}: {failed:#}"
        );
    }
}

#[test]
fn a_session_reads_uses_and_masks_a_frame_from_another_origin() {
    for browser in browsers() {
        let (sandbox, portal) = (Sandbox::new(), Portal::new());
        let run = |line: &str| {
            let words = shlex::split(line).unwrap();
            sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
        };
        let mut add = sandbox.command(&["secret", "set", "code", "--origin", &portal.site.url("")]);
        add.stdin(std::fs::File::open(sandbox.write("code.txt", "Sentinel-5521")).unwrap());
        sandbox.finish(&mut add).success();
        let start =
            format!("session start {} --browser {browser}", portal.site.url("/bookings/new"));
        let [_, look, opened, risky, secret, picture, _, _, typed, sent, _] = [
            start.as_str(),
            "page look",
            "page click --text Tariff",
            "page click --text 'Delete booking'",
            "page type --text 'Boat name' --secret code",
            "page screenshot",
            "session stop",
            &format!("{start} --allow-writes"),
            "page type --selector '#desk >>> input' Petrel",
            "page click --text Save",
            "session stop",
        ]
        .map(run);

        assert!(
            look.stdout.contains("textbox \"Boat name\"") && !look.stdout.contains("Sentinel"),
            "{look}"
        );
        assert!(opened.stdout.contains("Nine a night"), "{browser}: {opened}");
        assert!(risky.code != 0 && hits(&portal.partner, "/b/7") == 0, "{risky}");
        assert!(secret.code != 0 && secret.stderr.contains("localhost"), "{secret}");
        assert_eq!(portal.bookings(), ["boat=Petrel&pier=North"], "{browser}: {typed}{sent}");
        assert_eq!(portal.partner.writes(), ["POST /book"]);

        picture.success();
        let picture = image::open(sandbox.path("screenshot.png")).unwrap().into_rgb8();
        let count =
            |test: fn([u8; 3]) -> bool| picture.pixels().filter(|pixel| test(pixel.0)).count();
        assert_eq!(
            count(|[red, green, blue]| red == 255 && green < 100 && green == blue),
            0,
            "{browser}"
        );
        let black = count(|colour| colour == [0; 3]);
        assert!(
            (2000..20_000).contains(&black),
            "{browser}: {black} pixels are black, not one line"
        );
    }
}

#[test]
fn declared_closed_shadow_roots_and_pages_from_a_database_are_read() {
    let server = Server::new(|request| {
        match request.path.as_str() {
        "/" => Some(page(
            "Home",
            "<div><template shadowrootmode=closed><p>Sealed words</p><slot></slot><span><template shadowrootmode=closed>
            <button aria-expanded=false onclick='this.nextSibling.hidden = false'>Stores</button><p hidden><a href=/stock>Stock</a></p>
            </template></span></template>Slotted words</div>",
        )),
        "/stock" => Some(page(
            "Stock",
            "<p id=out></p><script>const opening = indexedDB.open('stock');
            opening.onupgradeneeded = () => opening.result.createObjectStore('rows');
            opening.onsuccess = () => {
                const rows = opening.result.transaction('rows').objectStore('rows'), end = Date.now() + 700;
                const read = () => Date.now() < end ? rows.get(1).onsuccess = read : out.append('Drawn late');
                read();
            }</script>",
        )),
        _ => None,
    }
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    for text in ["Sealed words", "Slotted words", "Drawn late"] {
        assert!(crawl.holds(text), "{text}: {}", crawl.graph);
    }
}
