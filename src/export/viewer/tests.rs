//! The exported page in a real browser.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::browser::{Browser, Input, Key, Launch, Point, Window, launch};
use crate::export::Format;
use crate::model::{Control, ControlKind, Skip, State, TemplateId};
use crate::store::samples::{button, form, in_memory, link, page, skipped, strings, visit};

const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--";

/// A shop of 40 books, each with a form, and a menu that every page has.
fn shop() -> Vec<State> {
    let with_menu = |path: &str, title: &str, mut controls: Vec<Control>| {
        controls.extend([link("Home", "/"), link("Books", "/books"), link("Help", "/help")]);
        page(path, &format!("{title} | Shop"), controls)
    };
    let list = (0..40).map(|at| link(&format!("Book {at}"), &format!("/books/{at}")));
    let book = |at| State {
        template: Some(TemplateId("book".into())),
        forms: vec![form(&["Title", &format!("Price of {at}")])],
        ..with_menu(
            &format!("/books/{at}"),
            &format!("Book {at} | Edit book"),
            vec![skipped(link("Delete", &format!("/books/{at}/delete")), Skip::Destructive)],
        )
    };
    let download = Control { kind: ControlKind::Download, ..button("Catalogue") };
    let odd = State {
        url: "javascript:alert(1)".into(),
        forms: vec![form(&[MARKUP])],
        ..page("/odd", MARKUP, Vec::new())
    };
    let pages = [
        with_menu("/", "Home", vec![download]),
        with_menu("/books", "Books", list.collect()),
        with_menu("/help", "Help", Vec::new()),
        odd,
    ];
    pages.into_iter().chain((0..40).map(book)).collect()
}

struct Page(Box<dyn Window>);

impl Page {
    async fn open(states: Vec<State>) -> (Arc<dyn Browser>, Self) {
        let mut file = tempfile::NamedTempFile::with_suffix(".html").unwrap();
        Format::Html.write(&in_memory(states.into_iter().map(visit)), &mut file).unwrap().unwrap();
        let browser = launch(&Launch::default()).await.unwrap();
        let watch = "globalThis.faults = []; for (const type of ['error', 'securitypolicyviolation']) addEventListener(type, event => faults.push(event.message ?? event.blockedURI), true);";
        let page = Self(browser.open(watch).await.unwrap());
        page.0.navigate(&format!("file://{}", file.path().display()), None).await.unwrap();
        let loaded = "new Promise(done => document.readyState === 'complete' ? done() : addEventListener('load', () => done()))";
        page.0.evaluate(loaded).await.unwrap();
        (browser, page)
    }

    async fn get(&self, expression: &str) -> Value {
        let cy = "const cy = document.querySelector('.drawing')._cyreg.cy;";
        self.0.evaluate(&format!("{{ {cy} {expression} }}")).await.unwrap()
    }

    async fn texts(&self, selector: &str) -> Value {
        self.get(&format!("[...document.querySelectorAll('{selector}')].map(it => it.textContent)"))
            .await
    }

    async fn labels(&self, selector: &str) -> Value {
        self.get(&format!("cy.nodes('{selector}').map(node => node.data('label')).sort()")).await
    }

    /// Clicks in the middle of the box that a script gives, once the drawing is at rest.
    async fn click(&self, area: &str) {
        let rest = "new Promise(done => { const poll = () => cy.animated() ? setTimeout(poll, 20) : done(); poll(); })";
        let middle = "({ x: box.x + box.width / 2, y: box.y + box.height / 2 })";
        let point = self.get(&format!("{rest}.then(() => {area}).then(box => {middle})")).await;
        self.0.input(Input::Click(serde_json::from_value::<Point>(point).unwrap())).await.unwrap();
    }

    async fn click_text(&self, text: &str) {
        let all = "[...document.querySelectorAll('label, button')]";
        self.click(&format!(
            "{all}.find(it => it.textContent === '{text}').getBoundingClientRect()"
        ))
        .await;
    }

    async fn search(&self, query: &str) {
        self.get("document.querySelector('[type=search]').select()").await;
        self.0.input(Input::Type(query)).await.unwrap();
        self.0.input(Input::Press(Key::Enter)).await.unwrap();
    }
}

#[tokio::test]
async fn a_person_can_explore_the_page_and_its_texts_stay_text() {
    let (browser, page) = Page::open(shop()).await;
    assert_eq!(page.labels(".group").await, json!(["Delete ×40", "Edit book ×40"]));
    assert_eq!(page.labels(".download").await, json!(["Catalogue"]));
    assert_eq!(page.get("cy.edges('.link').length").await, 0);
    page.click_text("Site-wide navigation").await;
    assert_ne!(page.get("cy.edges('.link').length").await, 0);

    let books = "cy.nodes('[label = \"Books\"]').renderedPosition()";
    let drawing = "document.querySelector('.drawing').getBoundingClientRect()";
    page.click(&format!("new DOMRect({drawing}.x + {books}.x, {drawing}.y + {books}.y)")).await;
    assert_eq!(page.texts("h2").await, json!(["Books"]));

    page.search("price of 17").await;
    assert_eq!(page.texts(".route li").await, json!(["Go to /", "Click Books", "Click Book 17"]));
    assert_eq!(page.texts(".fields .name").await, json!(["Title", "Price of 17"]));
    assert_eq!(page.labels(".on-route").await, json!(["Books", "Edit book ×40", "Home"]));
    assert_eq!(page.get("location.hash").await, "#at=%2Fbooks%2F17&navigation=1");
    page.click_text("Group look-alikes").await;
    assert_eq!(page.labels(".chosen").await, json!(["Book 17"]));

    page.search("onerror").await;
    assert_eq!(page.texts("h2, .fields .name").await, json!([MARKUP, MARKUP]));
    assert_eq!(page.texts("img, .panel a").await, json!([]));
    assert_eq!(page.get("faults").await, json!([]));
    browser.close().await;
}

#[tokio::test]
async fn a_manual_of_one_template_is_drawn_by_its_sections() {
    let chapter = |path: &str, links: &[String]| State {
        template: Some(TemplateId("chapter".into())),
        ..page(path, &path.replace('/', " "), links.iter().map(|to| link(to, to)).collect())
    };
    let parts = ["guide", "reference", "faq"];
    let indexes = parts.map(|part| format!("/{part}/index"));
    let leaves = parts.map(|part| (0..5).map(|at| format!("/{part}/page{at}")).collect::<Vec<_>>());
    let mut states = vec![chapter("/", &strings(&["/contents"])), chapter("/contents", &indexes)];
    states.extend(indexes.iter().zip(&leaves).map(|(index, leaves)| chapter(index, leaves)));
    states.extend(leaves.iter().flatten().map(|leaf| chapter(leaf, &[])));
    let (browser, page) = Page::open(states).await;
    page.click_text("Unfold all").await;
    assert_eq!(page.labels(".group").await, json!(["faq/… ×5", "guide/… ×5", "reference/… ×5"]));
    browser.close().await;
}
