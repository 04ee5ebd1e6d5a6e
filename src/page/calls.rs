//! Calling the page scripts: finding the frames from other origins, and sending each call to the right one.
//!
//! Each such frame runs its own copy of the page scripts and has a range of refs of its own, so a
//! ref says which frame its element is in. No page ever gets access to another origin.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::frames::{MOST_FRAMES, Scope, Selection};
use super::{OpenFrame, Ref, SeenFrame, Tab, scripts};
use crate::browser::{BrowserError, Frame, lock};

/// The refs of frames start above those of any top document, in ranges that are used in turn.
const FIRST_FRAME_REF: u32 = 10_000_000;
const FRAME_REFS: u32 = 1_000_000;
const RANGES: u32 = 4000;
static NEXT_RANGE: AtomicU32 = AtomicU32::new(0);

impl Tab {
    /// Makes the frames from other origins whose URLs pass a test a part of their pages.
    pub fn read_frames(&mut self, in_scope: impl Fn(&Url) -> bool + Send + Sync + 'static) {
        self.frames.scope = Some(Box::new(in_scope));
    }

    /// Finds the frames that are read now, each after the frame that holds it.
    pub async fn open_frames(&self) -> Vec<OpenFrame> {
        let Some(scope) = &self.frames.scope else { return Vec::new() };
        // If the page itself cannot be asked, the caller's own call to it will say why.
        let listed = self.call_in(None, "listFrames", &()).await;
        let (mut due, mut open): (VecDeque<SeenFrame>, Vec<_>) =
            (listed.unwrap_or_default(), Vec::new());
        while let Some(seen) = due.pop_front()
            && open.len() < MOST_FRAMES
        {
            let entering =
                tokio::time::timeout(self.timeouts.render, self.enter_frame(&seen, &open, scope));
            if let Ok(Some((frame, inner))) = entering.await {
                open.push(frame);
                due.extend(inner);
            }
        }
        lock(&self.frames.open).clone_from(&open);
        open
    }

    /// Gives a frame and its own frames, if it is in scope and answers.
    async fn enter_frame(
        &self,
        seen: &SeenFrame,
        outer: &[OpenFrame],
        scope: &Scope,
    ) -> Option<(OpenFrame, Vec<SeenFrame>)> {
        if !seen.readable {
            return None;
        }
        let known = lock(&self.frames.open).iter().find(|it| it.element == seen.element).cloned();
        let mut found = None;
        if let Some(known) = &known {
            found = with_url(known.handle.clone()).await;
        }
        let first_ref = match (&found, known) {
            (Some(_), Some(known)) => known.first_ref,
            _ => {
                let holder = self.handle(holder_among(outer, seen.element));
                found = with_url(holder.content_of(&seen.element.expression()).await.ok()?).await;
                FIRST_FRAME_REF + NEXT_RANGE.fetch_add(1, Ordering::Relaxed) % RANGES * FRAME_REFS
            }
        };
        let (handle, url) = found?;
        if !(matches!(url.scheme(), "http" | "https") && scope(&url)) {
            return None;
        }
        let selector = format!("{} >>> ", seen.selector);
        let placement = json!({ "first_ref": first_ref, "selector": selector, "x": seen.corner.x, "y": seen.corner.y });
        let (first_ref, inner): (u32, _) = call(&*handle, "enterFrame", &placement).await.ok()?;
        let frame = OpenFrame { element: seen.element, url, first_ref, handle };
        (first_ref >= FIRST_FRAME_REF).then_some((frame, inner))
    }

    /// The frame from another origin that an element is in, if it is in one.
    pub fn frame_of(&self, element: Ref) -> Option<OpenFrame> {
        holder_among(&lock(&self.frames.open), element).cloned()
    }

    /// The document in a frame element, if it is from another origin and is read.
    pub(super) fn content_of(&self, element: Ref) -> Option<OpenFrame> {
        lock(&self.frames.open).iter().find(|frame| frame.element == element).cloned()
    }

    /// Where scripts run for this frame, or without one for the top document.
    pub(super) fn handle(&self, frame: Option<&OpenFrame>) -> Arc<dyn Frame> {
        frame.map_or_else(|| self.window.top_frame(), |frame| frame.handle.clone())
    }

    /// Sends the calls that name no element to this element's frame, for a task of several steps.
    pub(super) fn select_frame_of(&self, element: Ref) -> Selection {
        let frame = self.frame_of(element);
        if let Some(frame) = &frame {
            self.activity().note_used_frame(&frame.url);
        }
        let earlier = std::mem::replace(&mut *lock(&self.frames.selected), frame);
        Selection(self.frames.selected.clone(), earlier)
    }

    /// Calls an entry point of the page's scripts. If the argument is a ref, or has one as `ref` or
    /// `within`, the call goes to that element's frame.
    pub async fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        argument: &impl Serialize,
    ) -> Result<T, BrowserError> {
        let argument = json!(argument);
        let named =
            [&argument, &argument["ref"], &argument["within"]].into_iter().find_map(Value::as_u64);
        let frame = match named.and_then(|number| u32::try_from(number).ok()) {
            Some(number) => self.frame_of(Ref(number)),
            None => lock(&self.frames.selected).clone(),
        };
        match self.call_in(frame.as_ref(), name, &argument).await {
            // The top document does not know the ref, and answers as for any element that is gone.
            Err(BrowserError::Replaced) if frame.is_some() && named.is_some() => {
                self.call_in(None, name, &argument).await
            }
            result => result,
        }
    }

    /// Calls an entry point in a frame, or without one in the top document.
    pub async fn call_in<T: DeserializeOwned>(
        &self,
        frame: Option<&OpenFrame>,
        name: &str,
        argument: &impl Serialize,
    ) -> Result<T, BrowserError> {
        self.watched(call(&*self.handle(frame), name, argument)).await
    }

    /// Calls an entry point in each frame that is read, and gives the results of those that answer.
    pub async fn call_in_frames<T: DeserializeOwned>(
        &self,
        name: &str,
        argument: &impl Serialize,
    ) -> Vec<(OpenFrame, T)> {
        let mut results = Vec::new();
        for frame in self.open_frames().await {
            if let Ok(result) = self.call_in(Some(&frame), name, argument).await {
                results.push((frame, result));
            }
        }
        results
    }

    /// Calls an entry point in the top document, and `merge`s the results of its frames into that.
    pub async fn call_everywhere<T: DeserializeOwned>(
        &self,
        name: &str,
        argument: &impl Serialize,
        merge: fn(&mut T, T),
    ) -> Result<T, BrowserError> {
        let mut all = self.call_in(None, name, argument).await?;
        for (_, more) in self.call_in_frames(name, argument).await {
            merge(&mut all, more);
        }
        Ok(all)
    }

    /// Calls an entry point that finds an element, and again in the frame that it finds, if it does.
    pub async fn find_through_frames(
        &self,
        name: &str,
        argument: &impl Serialize,
    ) -> Result<Option<Ref>, BrowserError> {
        let mut found: Option<Ref> = self.call_in(None, name, argument).await?;
        for frame in self.open_frames().await {
            if found == Some(frame.element) {
                found = self.call_in::<Option<Ref>>(Some(&frame), name, argument).await?.or(found);
            }
        }
        Ok(found)
    }

    /// If an element is in a frame from another origin, scrolls it into view and waits for that.
    pub async fn centre_in_frame(&self, element: Ref) -> Result<(), BrowserError> {
        if self.frame_of(element).is_some() {
            self.call::<()>("centre", &element).await?;
            self.open_frames().await; // They have moved.
        }
        Ok(())
    }
}

/// A document with its URL, which no page can fake. There is none once the document is gone.
async fn with_url(handle: Arc<dyn Frame>) -> Option<(Arc<dyn Frame>, Url)> {
    let url = Url::parse(handle.evaluate("location.href").await.ok()?.as_str()?).ok()?;
    Some((handle, url))
}

fn holder_among(frames: &[OpenFrame], Ref(number): Ref) -> Option<&OpenFrame> {
    frames.iter().find(|it| number.checked_sub(it.first_ref).is_some_and(|at| at < FRAME_REFS))
}

async fn call<T: DeserializeOwned>(
    frame: &dyn Frame,
    name: &str,
    argument: &impl Serialize,
) -> Result<T, BrowserError> {
    let answer = frame.evaluate(&scripts::call(name, argument)).await?;
    serde_json::from_str(answer.as_str().unwrap_or_default())
        .map_err(|error| BrowserError::Script(error.to_string()))
}
