//! `perform` on Django's admin.

use serde_json::json;

use crate::support::Django;

#[test]
fn a_book_is_added_with_leave_to_submit_and_not_without() {
    let django = Django::new();
    let _server = django.serve_and_crawl();
    let sandbox = &django.sandbox;
    let books = || {
        let query = "select price, in_stock, cover from shop_book where title = 'Dune & Co'";
        sandbox
            .finish(sandbox.program("sqlite3").args(["site/run/shop.db", query]))
            .success()
            .stdout
    };
    let form = sandbox.run(&["howto", "add a book", "--json"]).json()["results"][0]["form"].take();
    let publisher =
        format!("--set=Publisher={}", form["fields"][1]["options"][0].as_str().unwrap());
    sandbox.write("cover.txt", "sand");
    let perform = |flags: &[&str]| {
        let book = [
            "perform",
            "add a book",
            "--json",
            "--set=Title=Dune & Co",
            &publisher,
            "--set=In stock=no",
        ];
        sandbox.run(&[&book, flags].concat()).json()
    };
    assert_eq!(perform(&["--set=Price=9.5"])["arrived"], true);
    let refused = perform(&["--set=Price=123456789", "--allow-submit"]);
    assert_eq!(refused["validation_errors"][1]["field"], "Price", "{refused:#}");
    assert_eq!((&refused["submitted"], books().as_str()), (&json!(false), ""));

    let added = perform(&["--set=Price=9.5", "--file=cover.txt", "--allow-submit"]);
    assert!(added["messages"][0].as_str().unwrap().contains("was added successfully"), "{added:#}");
    assert_eq!((&added["submitted"], books().trim()), (&json!(true), "9.5|0|run/covers/cover.txt"));

    sandbox.run(&["ask", "--start", &django.start, "delete the book Dune & Co"]).success();
    let delete = |flags: &[&str]| {
        sandbox
            .run(
                &[&["perform", "delete the book Dune & Co", "--json", "--allow-submit"], flags]
                    .concat(),
            )
            .json()
    };
    let asked = delete(&[]);
    assert!(asked["error"].as_str().unwrap().contains("it offers “Yes, I’m sure”"), "{asked:#}");
    assert_eq!(
        (&delete(&["--button=Yes, I'm sure"])["submitted"], books().as_str()),
        (&json!(true), "")
    );
}
