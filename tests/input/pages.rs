//! Sites in older encodings, and sites that are written from right to left.

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1252};
use percent_encoding::percent_decode_str;
use serde_json::json;

use crate::crawl::harness::{column, crawl, hits};
use crate::support::{Reply, Sandbox, Server};

/// A small site's words.
#[derive(Clone, Copy)]
struct Words {
    /// The link to its form, the form's field and its button, and what is typed there.
    add: &'static str,
    field: &'static str,
    save: &'static str,
    value: &'static str,
    /// What a link, a second link, a form's button and the sitemap each ask for in a query.
    shelves: [&'static str; 4],
    /// A path that robots.txt forbids.
    private: &'static str,
}

/// A site that knows only one encoding, which it names in a header or else in each page.
fn legacy_site(encoding: &'static Encoding, by_header: bool, words: Words) -> Server {
    let Words { add, field, save, shelves: [first, second, third, listed], private, .. } = words;
    Server::new(move |request| {
        let charset = encoding.name();
        let reply = |kind: &str, text: String| {
            let named = by_header || kind != "text/html";
            let kind = if named { format!("{kind}; charset={charset}") } else { kind.to_owned() };
            Some(Reply::new(200, &kind, encoding.encode(&text).0))
        };
        let declared = |markup: String| if by_header { String::new() } else { markup };
        let page = |title: &str, body: String| {
            let meta = declared(format!("<meta charset={charset}>"));
            reply(
                "text/html",
                format!("<!doctype html>{meta}<title>{title}</title><h1>{title}</h1>{body}"),
            )
        };
        let value_in = |pair: &str| {
            let bytes = Vec::from_iter(percent_decode_str(pair.split_once('=')?.1));
            Some(encoding.decode(&bytes).0.replace('+', " "))
        };
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        match &*percent_decode_str(path).decode_utf8().ok()? {
            "/robots.txt" => reply("text/plain", format!("User-agent: *\nDisallow: /{private}\n")),
            "/sitemap.xml" => {
                let head = declared(format!("<?xml version='1.0' encoding='{charset}'?>"));
                reply("application/xml", format!("{head}<urlset><url><loc>/shelf?name={listed}</loc></url></urlset>"))
            }
            "/" => page("Home", format!(
                "<p><a href='/{add}'>{add}</a><p><a href='/{private}'>{private}</a>
                 <p><a href='/shelf?name={first}'>{first}</a><p><a href='/shelf?name={second}'>{second}</a>
                 <form action=/shelf><button name=name value='{third}'>{third}</button></form>"
            )),
            "/shelf" => {
                let name = value_in(query).filter(|name| words.shelves.contains(&name.as_str()))?;
                page(&name, format!("<p>Shelf of {name}"))
            }
            "/saved" => page("Saved", format!("<p role=status>Saved {}", value_in(&request.body)?)),
            path if path[1..] == *add => page(add, format!(
                "<form method=post action=/saved><label>{field} <input name=title></label><button>{save}</button></form>"
            )),
            _ => None,
        }
    })
}

fn crawl_ask_and_fill(encoding: &'static Encoding, words: Words, sent: &str) {
    for by_header in [true, false] {
        let (sandbox, site) = (Sandbox::new(), legacy_site(encoding, by_header, words));
        let crawl = crawl(&sandbox, &site.url("/"), &[]);
        let mut titles = column(&crawl.graph["states"], "title");
        let mut wanted = [&["Home", words.add][..], &words.shelves].concat();
        titles.sort();
        wanted.sort();
        assert_eq!(titles, wanted, "{}", crawl.report);
        assert_eq!(crawl.report["warnings"], json!([]));
        assert_eq!(crawl.report["skipped"]["robots"], 1, "{}", crawl.report);

        let found = sandbox.run(&["find", words.shelves[1]]).success();
        assert!(found.stdout.contains(&format!("Shelf of {}", words.shelves[1])), "{found}");
        let answer = sandbox.run(&["howto", words.add]).success();
        assert!([words.field, words.save].iter().all(|it| answer.stdout.contains(it)), "{answer}");
        let set = format!("--set={}={}", words.field, words.value);
        sandbox.run(&["perform", words.add, &set, "--allow-submit"]).success();
        let posted = site.requests().into_iter().find(|request| request.method == "POST");
        assert_eq!(posted.unwrap().body, sent);
    }
}

#[test]
fn a_site_in_shift_jis_is_crawled_asked_and_filled_in() {
    // The second byte of 表 and of ソ is a backslash.
    let shelves = ["表計算", "ソフト", "文房具", "在庫品"];
    let (add, field, save) = ("商品を追加", "商品名", "保存");
    let words = Words { add, field, save, value: "表示", shelves, private: "非公開" };
    crawl_ask_and_fill(SHIFT_JIS, words, "title=%95%5C%8E%A6");
}

#[test]
fn a_site_in_windows_1252_is_crawled_asked_and_filled_in() {
    // The first two differ only in a byte that is not UTF-8.
    let shelves = ["Pâle", "Pôle", "Œufs", "Crème"];
    let (add, field, save) = ("Créer un gâteau", "Libellé", "Enregistrer");
    let words = Words { add, field, save, value: "5 € l’an", shelves, private: "privé" };
    crawl_ask_and_fill(WINDOWS_1252, words, "title=5+%80+l%92an");
}

#[test]
fn direction_marks_and_vowel_signs_do_not_hide_words() {
    let site = Server::new(|request| {
        let body = match request.path.as_str() {
            "/" => "<h1>المكتبة</h1><p><a href=/new>&rlm;إِضَافَة &#x2068;كتاب&#x2069;&rlm;</a>
                    <p><a href=/shelf>&#x202b;מַדָּף&#x202c;</a><p><a href=/leave>&rlm;تَسْجِيل الخـروج</a>",
            "/new" => "<h1>كتاب جديد</h1><form method=post action=/saved>
                       <label>&rlm;العنوان *:&rlm; <input name=title></label>
                       <label>الرف <select name=shelf><option>أدب<option value=2>&#x2067;تاريخ&#x2069;</select></label>
                       <button>&rlm;حفظ</button></form>",
            "/shelf" => "<h1>מדף</h1><p>הַסֵּפֶר &lrm;&#x2066;Dune 2&#x2069;&lrm; נמצא כאן",
            "/saved" => "<h1>تم</h1>",
            _ => return None,
        };
        Some(Reply::html(format!(
            "<!doctype html><html dir=rtl lang=ar><title>مكتبة</title>{body}"
        )))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &site.url("/"), &[]);
    assert_eq!(hits(&site, "/leave"), 0, "it signs out");
    let field = &crawl.howto("اضافة كتاب")["form"]["fields"][0];
    assert_eq!((&field["label"], &field["required"]), (&json!("العنوان"), &json!(true)));
    assert_eq!(crawl.control("إِضَافَة كتاب")["opens_at"], site.url("/new"));
    assert_eq!(crawl.view_with("הספר Dune 2 נמצא")["view_url"], site.url("/shelf"));
    for (command, shown) in [(["howto", "إضافة كتاب"], "إِضَافَة كتاب"), (["find", "הספר"], "“מַדָּף”")]
    {
        let output = sandbox.run(&command).success();
        assert!(output.stdout.contains(shown) && !output.stdout.contains('\u{fffd}'), "{output}");
    }
    let sets = ["--set=العنوان=ألف", "--set=الرف=تاريخ"];
    sandbox.run(&[&["perform", "إضافة كتاب", "--allow-submit"][..], &sets].concat()).success();
    let posted = site.requests().into_iter().find(|request| request.method == "POST");
    assert_eq!(posted.unwrap().body, "title=%D8%A3%D9%84%D9%81&shelf=2");
}
