//! Crawls a site, then asks it how to do something and where some text is.
//!
//! ```sh
//! cargo run --example crawl_and_ask -- http://127.0.0.1:8000/ "add a member" "wheelbarrow"
//! ```
#![expect(clippy::print_stdout, reason = "an example shows its results")]

use std::error::Error;

use pwg::{Crawl, DataFolder};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [start, goal, text] = arguments.as_slice() else {
        return Err("give a URL, a goal and a text to find".into());
    };

    let graph = DataFolder::locate()?.crawl(&Crawl::new(start)?.max_states(100))?;
    println!("{} states", graph.report().counts.states);

    // Text from a page is printed with `{:?}`, so that it cannot act on the terminal.
    match graph.howto(goal)?.results.first() {
        None => println!("Nothing does that."),
        Some(answer) => {
            println!("Steps: {:?}", answer.steps);
            for field in answer.form.iter().flat_map(|form| &form.fields) {
                println!("Field: {:?}", field.label);
            }
        }
    }
    for view in graph.find(text)?.views {
        println!("Found at {:?}", view.view_url);
    }
    Ok(())
}
