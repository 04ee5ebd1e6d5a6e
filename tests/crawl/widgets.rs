//! Common widgets that could mislead a crawl or use up its budget.

use super::harness::{Crawl, column, crawl, hits, link, page};
use crate::support::{Reply, Sandbox, Server};

/// Crawls a site of one page with this body, whose other pages are forms named for their paths.
fn crawl_page(sandbox: &Sandbox, body: String) -> (Crawl<'_>, Server) {
    let server = Server::new(move |request| {
        Some(match request.path.as_str() {
            "/" => page("Yard", &body),
            path => page(path, "<form method=post><label>Size <input name=size></label></form>"),
        })
    });
    (crawl(sandbox, &server.url("/"), &[]), server)
}

#[test]
fn tools_that_begin_a_row_are_known_by_the_rest_of_it() {
    let row = |(at, name)| {
        format!("<tr><td><a href=/{at}/show>Show</a> <a href=/{at}/edit>Edit</a><td>{name}<td>1987")
    };
    let rows = String::from_iter(["Petrel", "Tern", "Gannet"].iter().enumerate().map(row));
    let sandbox = Sandbox::new();
    let (crawl, server) = crawl_page(&sandbox, format!("<table>{rows}</table>"));
    let answer = crawl.howto("edit Tern");
    assert_eq!(answer["opens_at"], server.url("/1/edit"));
    assert_eq!(answer["context"][0], "Tern");
}

#[test]
fn a_dressed_up_select_is_one_field() {
    let form = "<form method=post><label for=berth>Berth</label>
        <select id=berth style='position:absolute;width:1px;height:1px;border:0;padding:0'>
        <option>North<option>South</select>
        <span><span role=combobox aria-labelledby=chosen><span id=chosen>North</span></span></span>
        <button>Save berth</button></form>";
    let sandbox = Sandbox::new();
    let (crawl, _server) = crawl_page(&sandbox, form.into());
    assert_eq!(column(&crawl.howto("change the berth")["form"]["fields"], "label"), ["Berth"]);
}

#[test]
fn the_dates_of_a_picker_and_languages_named_in_english_are_not_tried() {
    let tool = |name: &str| format!("<button onclick=\"fetch('/tried')\">{name}</button>");
    let days = String::from_iter((1..=31).map(|day| tool(&day.to_string())));
    let languages =
        ["Basque", "Chinese (Taiwan)", "Dutch", "Suomi", "Western Frisian"].map(tool).concat();
    let body = format!(
        "<details><summary>Arrival</summary>{}{days}</details><p>{languages}",
        tool("May 2026")
    );
    let sandbox = Sandbox::new();
    let (crawl, server) = crawl_page(&sandbox, body);
    assert_eq!(crawl.control("May 2026")["skipped"], "folded");
    assert_eq!(hits(&server, "/tried"), 0);
}

#[test]
fn a_tab_is_found_again_in_a_dialog_whose_title_is_new_each_time() {
    let body = "<button onclick='add()'>Add berth</button><dialog><h2></h2>
        <button role=tab onclick='nextElementSibling.hidden = false'>Power</button>
        <form hidden><label>Amperes <input name=amperes></label></form></dialog>
        <script>function add() {
          const id = crypto.randomUUID().replace(/[-\\d]/g, '');
          document.querySelector('h2').textContent = `Berth ${id}`;
          document.querySelector('dialog').showModal();
        }</script>";
    let sandbox = Sandbox::new();
    let (crawl, _server) = crawl_page(&sandbox, body.into());
    assert_eq!(crawl.howto("change the amperes")["trigger_label"], "Power");
}

#[test]
fn a_menu_under_a_transparent_tick_box_is_opened_on_each_record() {
    let server = Server::new(|request| {
        let Some((_, boat)) = request.path.split_once("boat=") else {
            let links = ["Petrel", "Tern"].map(|boat| link(format!("/?boat={boat}"), boat));
            return Some(page("Boats", links.concat()));
        };
        Some(Reply::html(format!(
            "<!doctype html><title>{boat}</title><style>ul {{ display: none }}
            :checked ~ ul {{ display: block }} nav {{ position: relative; width: 6em }}
            input {{ position: absolute; inset: 0; margin: 0; width: 100%; height: 1.2em; opacity: 0 }}
            </style><nav><input type=checkbox><span>More</span>
            <ul><li><a href='/?do=delete&boat={boat}'>Delete</a></ul></nav>
            <main><h1>{boat}</h1><p>{}</main>",
            format!("{boat} lies at the north quay. ").repeat(4)
        )))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    for boat in ["Petrel", "Tern"] {
        let answer = crawl.howto(&format!("delete {boat}"));
        assert_eq!(answer["opens_at"], server.url(&format!("/?do=delete&boat={boat}")));
        assert_eq!(answer["clicks"], 3);
    }
}
