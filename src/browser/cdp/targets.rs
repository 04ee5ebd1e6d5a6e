//! Which window each page, frame and worker belongs to, and what they report.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use serde_json::{Value, json};

use super::context::{Context, Target};
use super::group::Group;
use super::saving::Transfers;
use super::setup::{auto_attach, frame_setup, network_settings};
use super::{handshakes, intercept, text};
use crate::browser::guard::ISOLATE_SOCKETS;
use crate::browser::rpc::{Connection, Listener, Notification};
use crate::browser::{Guard, Phase, lock};

/// Listens to one browser, and passes each event to the window that it belongs to.
pub struct Targets {
    pub(super) guard: Guard,
    /// The context that owns each browser context, session, target, frame or download, by id.
    owners: Mutex<HashMap<String, Arc<Context>>>,
    /// Set if each page is a tab of its own, and not its opener's popup.
    pub(super) group: OnceLock<Arc<Group>>,
    /// The connection, for answers that must wait.
    pub(super) connection: OnceLock<Weak<Connection>>,
}

impl Targets {
    pub fn new(guard: Guard) -> Self {
        Self {
            guard,
            owners: Mutex::default(),
            group: OnceLock::new(),
            connection: OnceLock::new(),
        }
    }

    /// Starts to follow a browser context.
    pub(super) fn follow(&self, id: &str) -> Arc<Context> {
        let context = Arc::new(Context::new(self.guard.clone()));
        lock(&self.owners).insert(id.to_owned(), context.clone());
        context
    }

    pub(super) fn forget(&self, context: &Arc<Context>) {
        lock(&self.owners).retain(|_, owner| !Arc::ptr_eq(owner, context));
    }

    pub(super) fn assign<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a str>,
        context: &Arc<Context>,
    ) {
        lock(&self.owners).extend(ids.into_iter().map(|id| (id.to_owned(), context.clone())));
    }

    pub(super) fn owner(&self, id: &str) -> Option<Arc<Context>> {
        lock(&self.owners).get(id).cloned()
    }

    pub(super) fn is_borrowed(&self) -> bool {
        self.group.get().is_some_and(|group| group.is_borrowed)
    }

    /// Guards a new target, then lets it run.
    fn attached(&self, connection: &Connection, parent: &str, params: &Value) {
        let (info, session) = (&params["targetInfo"], text(&params["sessionId"]));
        let tell = |method, params| connection.tell(session, method, params);
        let is_tab =
            self.group.get().is_some_and(|group| group.adopt(self, connection, info, session));
        let related = [parent, text(&info["openerId"]), text(&info["browserContextId"])];
        let owner = related.into_iter().find_map(|id| self.owner(id));
        if let Some(context) = owner
            && !is_tab
        {
            let (id, kind) = (text(&info["targetId"]), text(&info["type"]));
            self.assign([session, id], &context);
            let target =
                Target { id: id.to_owned(), session: session.to_owned(), is_page: kind == "page" };
            if target.is_page && context.page.borrow().is_none() {
                context.page.send_replace(Some(target));
            } else {
                let held = target.is_page || context.sockets_held.load(Ordering::SeqCst);
                if let Some(mut script) = self.guard.socket_script(held) {
                    if context.activity.is_isolated() {
                        script += ISOLATE_SOCKETS;
                    }
                    if kind.ends_with("worker") {
                        tell("Runtime.evaluate", json!({ "expression": script }));
                    } else {
                        tell("Page.enable", json!({}));
                        let script = json!({ "source": script, "runImmediately": true });
                        tell("Page.addScriptToEvaluateOnNewDocument", script);
                    }
                }
                if let Some(script) = context.script.get()
                    && kind == "iframe"
                    && !self.guard.is_off()
                {
                    let unattended = !self.group.get().is_some_and(|group| group.shared);
                    frame_setup(script, unattended)
                        .into_iter()
                        .for_each(|(method, params)| tell(method, params));
                }
                let turns = handshakes::script(&self.guard);
                if kind == "worker" && !turns.is_empty() {
                    tell("Runtime.evaluate", json!({ "expression": turns }));
                }
                tell("Network.enable", network_settings());
                if target.is_page && matches!(context.activity.phase(), Phase::Probing) {
                    tell("Network.setBypassServiceWorker", json!({ "bypass": true }));
                }
                lock(&context.others).insert(session.to_owned(), target);
            }
            tell("Target.setAutoAttach", auto_attach());
        }
        tell("Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn detached(&self, event: &Notification<'_>) {
        let session = text(&event.params["sessionId"]);
        let Some(context) = lock(&self.owners).remove(session) else { return };
        match lock(&context.others).remove(session) {
            // A worker's script is requested under the id of the worker.
            Some(target) => context.activity.request_ended(&target.id),
            None if context.page.borrow().as_ref().is_some_and(|page| page.session == session) => {
                context.publish(event);
                context.activity.note_crash();
                if self.is_borrowed() {
                    self.forget(&context); // The person may share the tab again.
                }
            }
            None => {}
        }
    }

    /// Passes a download's event to the session's transfers, and cancels the download if they say so.
    fn follow_transfer(
        &self,
        connection: &Connection,
        params: &Value,
        note: fn(&Transfers, &Value) -> bool,
    ) {
        if let Some(group) = self.group.get()
            && group.transfers.get().is_some_and(|transfers| note(transfers, params))
        {
            let download = json!({ "guid": params["guid"], "browserContextId": group.context_id });
            connection.tell("", "Browser.cancelDownload", download);
        }
    }

    fn page_event(
        &self,
        connection: &Connection,
        context: &Arc<Context>,
        event: &Notification<'_>,
    ) {
        let (activity, params) = (&context.activity, event.params);
        let frame = text(&params["frameId"]);
        match event.method {
            "Page.frameAttached" => {
                drop(lock(&self.owners).insert(frame.to_owned(), context.clone()))
            }
            "Page.frameDetached" if params["reason"] == "remove" => {
                drop(lock(&self.owners).remove(frame))
            }
            "Page.frameNavigated" if context.is_main(text(&params["frame"]["id"])) => {
                context.sockets_held.store(false, Ordering::SeqCst);
                lock(&context.inner_frames).clear();
                let request = text(&params["frame"]["loaderId"]);
                if let Some(responses) = &mut *lock(&context.responses) {
                    responses.document_replaced(request);
                }
                activity.document_replaced(request);
            }
            // The extension blocks it, since it cannot guard a new tab or another site.
            "Page.windowOpen"
                if self.is_borrowed()
                    && !matches!(activity.phase(), Phase::ByHand | Phase::Writing) =>
            {
                activity.note(|it| it.navigations.push(text(&params["url"]).to_owned()));
            }
            "Page.frameRequestedNavigation" | "Page.windowOpen" => {
                activity.announce_navigation(text(&params["url"]).starts_with("http"));
            }
            "Page.navigatedWithinDocument" => {
                if context.is_main(frame) {
                    activity.document_moved(text(&params["url"]));
                }
                // A step through a tab's history was announced, and has needed no request.
                if self.group.get().is_some() {
                    activity.announce_navigation(false);
                }
            }
            "Network.webSocketFrameSent" => {
                activity.socket_sent(text(&params["response"]["payloadData"]))
            }
            "Page.fileChooserOpened" => activity.note(|effects| effects.file_chooser = true),
            "Page.javascriptDialogOpening" if !matches!(activity.phase(), Phase::ByHand) => {
                // A confirmation may guard a deletion, so accept it only in a requested write.
                let leaving = params["type"] == "beforeunload";
                connection.tell(
                    event.session,
                    "Page.handleJavaScriptDialog",
                    json!({ "accept": leaving || activity.is_writing() }),
                );
                if !leaving {
                    activity
                        .note(|effects| effects.dialogs.push(text(&params["message"]).to_owned()));
                }
            }
            "Inspector.targetCrashed" if !lock(&context.others).contains_key(event.session) => {
                activity.note_crash()
            }
            _ => {}
        }
    }
}

impl Listener for Targets {
    fn event(&self, connection: &Connection, event: Notification<'_>) {
        let params = event.params;
        // A borrowed tab has frames from before pwg came, but its requests name its session.
        let frame_owner =
            || self.owner(text(&params["frameId"])).or_else(|| self.owner(event.session));
        if event.method == "Fetch.requestPaused"
            && let Some(socket) = handshakes::turn_of(params)
            && let Some(connection) = self.connection.get().and_then(Weak::upgrade)
        {
            let request = params["requestId"].clone();
            return handshakes::answer(connection, frame_owner(), socket, request);
        }
        match event.method {
            "Fetch.requestPaused" => match frame_owner() {
                None if self.group.get().is_some_and(|group| group.shared) => {
                    connection.tell(
                        "",
                        "Fetch.continueRequest",
                        json!({ "requestId": params["requestId"] }),
                    );
                }
                owner => intercept::answer(connection, &self.guard, owner.as_deref(), params),
            },
            "Fetch.authRequired" => intercept::answer_challenge(
                connection,
                &self.guard,
                frame_owner().as_deref(),
                params,
            ),
            "Target.attachedToTarget" => self.attached(connection, event.session, params),
            "Target.detachedFromTarget" => self.detached(&event),
            "Browser.downloadProgress" => {
                self.follow_transfer(connection, params, Transfers::progress);
                let guid = text(&params["guid"]);
                self.owner(guid).inspect(|context| context.publish(&event));
                if params["state"] != "inProgress" {
                    lock(&self.owners).remove(guid);
                }
            }
            "Browser.downloadWillBegin" => {
                // A file that a watcher waits for is the watcher's.
                if frame_owner().is_none_or(|context| context.download.borrow().is_none()) {
                    self.follow_transfer(connection, params, Transfers::begin);
                }
                if let Some(context) = frame_owner() {
                    lock(&self.owners).insert(text(&params["guid"]).to_owned(), context.clone());
                    context.publish(&event);
                    context
                        .activity
                        .note(|effects| effects.downloads.push(text(&params["url"]).to_owned()));
                    context.activity.announce_navigation(false);
                }
            }
            _ => {
                if let Some(context) = self.owner(event.session) {
                    self.page_event(connection, &context, &event);
                    context.publish(&event);
                }
            }
        }
    }
}
