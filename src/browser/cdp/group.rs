//! Deciding which of a browser's pages are the tabs of a live session.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::context::{Context, Target};
use super::saving::Transfers;
use super::setup::{auto_attach, page_setup};
use super::targets::Targets;
use crate::browser::rpc::Connection;
use crate::browser::{Events, Phase, lock, text};

pub(super) type NewTab = (Arc<Context>, Target, Events);

/// Decides which of a browser's pages are pwg's tabs, and sets them up.
pub(super) struct Group {
    /// Empty in an attached browser, whose own cookies are used.
    pub context_id: String,
    /// Whether a person uses the browser too. Requests from other tabs are then theirs, and pass.
    pub shared: bool,
    /// Whether the browser extension stands for the browser. It reports only the tabs that a person shares.
    pub is_borrowed: bool,
    pub script: String,
    /// Whether a window that a page opens is a mere popup for now, as in a crawl.
    pub holds_popups: AtomicBool,
    /// A page of an attached browser that pwg has opened, and is about to attach to.
    pub expected: Mutex<String>,
    /// Set if the browser saves what its pages download.
    pub transfers: OnceLock<Arc<Transfers>>,
    pub new_tabs: mpsc::UnboundedSender<NewTab>,
}

impl Group {
    /// Adopts a new target as a tab, if it is one of pwg's. It starts in its opener's phase.
    pub fn adopt(
        &self,
        targets: &Targets,
        connection: &Connection,
        info: &Value,
        session: &str,
    ) -> bool {
        let (id, opener) = (text(&info["targetId"]), targets.owner(text(&info["openerId"])));
        let is_own = !self.context_id.is_empty() && info["browserContextId"] == *self.context_id;
        let is_ours = is_own || self.is_borrowed || opener.is_some() || *lock(&self.expected) == id;
        let is_held = opener.is_some() && self.holds_popups.load(Ordering::SeqCst);
        if info["type"] != "page" || !is_ours || is_held || targets.owner(id).is_some() {
            return false;
        }
        let context = targets.follow(id);
        context.script.get_or_init(|| self.script.clone());
        // Service workers belong to no page, and are judged with the newest tab.
        let shared_workers = is_own.then_some(self.context_id.as_str());
        targets.assign([session].into_iter().chain(shared_workers), &context);
        let target = Target { id: id.to_owned(), session: session.to_owned(), is_page: true };
        context.page.send_replace(Some(target.clone()));
        let unasked = if self.shared { Phase::ByHand } else { Phase::Walking };
        context.activity.begin(opener.as_ref().map_or(unasked, |opener| opener.activity.phase()));
        if self.is_borrowed {
            context.activity.document_moved(text(&info["url"]));
        }
        if let Some(opener) = opener {
            opener.activity.announce_navigation(false);
            context.activity.announce_navigation(true);
        }
        let events = Events(context.events.subscribe());
        let bodies = json!({ "maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 2 << 20, "maxPostDataSize": 1 << 16 });
        let more = [
            ("Network.enable", bodies),
            ("Runtime.enable", json!({})),
            ("Runtime.addBinding", json!({ "name": "__pwgTell" })),
            ("Log.enable", json!({})),
            ("Target.setAutoAttach", auto_attach()),
        ];
        let usual = page_setup(&targets.guard, &self.script, !self.shared);
        for (method, params) in
            usual.into_iter().filter(|(method, _)| *method != "Network.enable").chain(more)
        {
            connection.tell(session, method, params);
        }
        let _ = self.new_tabs.send((context, target, events)); // The session may be ending.
        true
    }
}
