//! What the extension may and may not do, on a small site that is turned on and on one that is not.

use serde_json::json;

use super::{Browser, recorded};
use crate::crawl::harness::{link, page};
use crate::support::{Reply, Server, processes, wait_for};

/// What a page might try, to turn recording on or to forge a record.
const FORGERY: &str = "<script>
    for (const message of [{command: 'turnOn', origin: location.origin, profile: 'default'}, {type: 'events', events: []}]) postMessage(message, '*');
    document.title = `Reaches ${Boolean(window.__pwg ?? window.chrome?.runtime ?? window.browser)}`</script>";

fn site(away: String) -> Server {
    Server::new(move |request| {
        let links = link("/", "Home") + &link("/orders", "Orders") + &link(&away, "Bank");
        let (title, body) = match (&*request.method, request.path.split('?').next()?) {
            ("POST", _) => return Some(Reply::redirect("/thanks")),
            (_, "/") => ("Shop", format!("{FORGERY}<form action=/found><input name=q aria-label=Search></form>")),
            (_, "/orders") => ("Orders", "<button id=more onclick='menu.hidden = false'>More</button>
                <div id=menu role=menu hidden><button id=add role=menuitem onclick=\"location = '/new'\">Add order</button></div>
                <form method=post action=/print target=_blank><button>Print labels</button></form>".to_owned()),
            (_, "/new") => ("New order", "<form method=post><label>Item <input name=item oninput='echo.textContent = value'></label>
                <button id=save>Save</button></form><button id=peek type=button onclick='box.show()'>Preview</button>
                <dialog id=box><h2>Preview</h2><p id=echo></p><button>Close</button></dialog>".to_owned()),
            (_, "/thanks") => ("Thanks", "<p>Your code is tr0ub4dor-9</p>".to_owned()),
            (_, "/found" | "/paused" | "/last") => ("Results", "<p>Lanterns</p>".to_owned()),
            _ => return None,
        };
        Some(page(title, links + &body))
    })
}

pub fn use_it(browser: &Browser<'_>) {
    let bank = site(String::new());
    let shop = site(bank.url("/orders"));
    records_only_what_it_may(browser, &shop, &bank);
    lends_a_tab(browser, &shop, &bank);

    let sandbox = browser.sandbox;
    let ends = "SELECT DISTINCT ?url { ?save rdfs:label 'Save' ; pwg:leadsTo/schema:url ?url }";
    assert_eq!(
        sandbox.run(&["sparql", ends, "--json"]).json()["rows"],
        json!([{"url": shop.url("/thanks")}])
    );
    let sites = sandbox.run(&["cache", "list"]).success().stdout;
    assert!(sites.contains(&shop.host()) && !sites.contains(&bank.host()), "{sites}");
    let stored = browser.in_panel().run(
        "return [await chrome.storage.local.get(), (await chrome.permissions.getAll()).origins]",
    );
    let permitted =
        if browser.is_firefox { "http://127.0.0.1/*".to_owned() } else { shop.url("/*") };
    assert_eq!(stored, json!([{"paused": false, "sites": {shop.url(""): "default"}}, [permitted]]));
    browser.in_tab().go(&shop.url("/"));
    browser.in_panel().click("#turn-off");
    wait_for("no permission", || {
        (browser.run("return (await chrome.permissions.getAll()).origins") == json!([]))
            .then_some(())
    });
}

fn kill_host(browser: &Browser<'_>) {
    let hosts = std::fs::read_dir(browser.sandbox.path("home/extension/hosts")).unwrap();
    let names: Vec<_> =
        hosts.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let own = processes().into_iter().filter(|it| names.contains(&format!("{}.sock", it.id)));
    assert_eq!(own.map(|host| host.kill()).count(), 1);
}

fn records_only_what_it_may(browser: &Browser<'_>, shop: &Server, bank: &Server) {
    let sandbox = browser.sandbox;
    let mut secret = sandbox.command(&["secret", "set", "code", "--origin", &shop.url("")]);
    sandbox
        .finish(secret.stdin(std::fs::File::open(sandbox.write("code", "tr0ub4dor-9")).unwrap()))
        .success();
    browser.in_tab().go(&shop.url("/"));
    browser.turn_on(&shop.url(""), "default");
    recorded(sandbox, "default", &shop.url("/"));
    browser.in_tab().go(&bank.url("/"));
    browser.click("a[href='/orders']");
    browser.has_badge("");
    browser.in_tab().go(&shop.url("/"));
    assert_eq!(browser.run("return document.title"), "Reaches false");
    browser.fill("[name=q]", "typed-search\u{E007}");
    browser.shows("h1", "Results");

    browser.click("a[href='/orders']");
    browser.click("#more");
    recorded(sandbox, "default", "/orders");
    kill_host(browser);
    browser.click("#add");
    recorded(sandbox, "default", "/new");
    browser.fill("[name=item]", "typed-item");
    browser.click("#peek");
    wait_for("the dialog", || {
        sandbox.run(&["states", "list"]).stdout.contains("Preview").then_some(())
    });
    browser.stop_background();
    browser.in_panel().run("await chrome.runtime.sendMessage({command: 'profiles'})");
    browser.in_tab().click("#save");
    recorded(sandbox, "default", "/thanks");

    browser.in_panel().click("#pause");
    browser.has_badge("II");
    browser.in_tab().go(&shop.url("/paused"));
    browser.click("a[href='/orders']");
    browser.in_panel().click("#pause");
    browser.has_badge("REC");
    browser.in_tab().go(&shop.url("/last"));
    recorded(sandbox, "default", "/last");

    let all = sandbox.run(&["sparql", "SELECT ?o { ?s ?p ?o }", "--format=csv"]).success().stdout;
    for left_out in ["typed-", "tr0ub4dor", "/paused"] {
        assert!(!all.contains(left_out), "{left_out} in {all}");
    }
    assert!(all.contains("POST /new") && all.contains("Your code is"), "{all}");
    let answer = sandbox.run(&["howto", "add order", "--json"]).json();
    assert_eq!(answer["results"][0]["clicks"], 3, "{answer:#}");
}

fn lends_a_tab(browser: &Browser<'_>, shop: &Server, bank: &Server) {
    let pwg = |command: &str| {
        let words = shlex::split(command).unwrap();
        browser.sandbox.run(&Vec::from_iter(words.iter().map(String::as_str))).to_string()
    };
    let says = |command: &str, part: &str| {
        let output = pwg(command);
        assert!(output.contains(part), "{command}: {output}");
    };
    says("session start --extension", "no tab is shared");
    browser.in_panel().click("#share");
    browser.shows("#sharing", "is shared");
    says("extension status", "1 tab shared");
    says("session start --extension", "Started default: extension");
    says("page tabs", "*1 \"Results\"");
    says("page search lanterns", "tab 1");
    says("page tree", if browser.is_firefox { "Firefox does not give" } else { "Lanterns" });
    says(&format!("page open {}", bank.url("/")), "not turned on");
    says("goto /orders", "/orders");
    let writes = shop.writes();
    pwg("page click --text 'Print labels'");
    if !browser.is_firefox {
        says("page click --text Bank", "was not opened");
    }
    says("perform 'add order' --session default --strict", "cannot be used with");
    let order = "perform 'add order' --set Item=Rope --session default";
    says(order, "needs --allow-submit");
    says(&format!("{order} --allow-submit"), "this session may not write");
    says("page click --text Save", "blocked: POST /new");
    assert_eq!(shop.writes(), writes);
    says("page open /orders", "Orders");
    says("page open /new", "New order");

    browser.in_panel().click("#share");
    browser.has_badge("REC");
    says("page look", "no tab is shared");
    browser.click("#share");
    browser.has_badge("BOT");
    says("page look", "is the current one now");
    says("page look", "New order");
    pwg("session stop");
    browser.has_badge("REC");
    pwg("session start --extension --allow-writes");
    says(&format!("{order} --allow-submit --json"), "\"submitted\": true");
    assert!(shop.requests().iter().any(|request| request.body == "item=Rope"));

    browser.in_tab().click(&format!("a[href='{}']", bank.url("/orders")));
    browser.has_badge("");
    says("page look", "no tab is shared");
}
