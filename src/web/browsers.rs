//! Browsers that sign in as a crawl did. They follow the rules of "Show me".

use std::sync::Arc;

use axum::Extension;
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use serde_json::Value;

use super::app_data::TOURS;
use super::reply::streamed;
use crate::tools::{Context, Failure, Service, Status};

/// Whether the operator lets the app open such browsers. A handler takes it as an `Extension`.
#[derive(Clone, Copy)]
pub struct Browsers {
    pub are_allowed: bool,
}

/// The layer around the routes that open, show or use such a browser.
pub async fn only_if_allowed(
    Extension(browsers): Extension<Browsers>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    browsers.require_allowed()?;
    Ok(next.run(request).await)
}

impl Browsers {
    fn require_allowed(self) -> Result<(), Failure> {
        self.are_allowed.then_some(()).ok_or_else(|| {
            Failure::new(Status::Forbidden, "the server may not open a browser")
                .hint("It has `--disable-show`.")
        })
    }

    /// Streams the work's progress and result. It begins when a browser is free.
    pub fn stream(
        self,
        service: Arc<Service>,
        work: impl FnOnce(&Context) -> Result<Value, Failure> + Send + 'static,
    ) -> Result<Response, Failure> {
        self.require_allowed()?;
        Ok(streamed(|progress| async move {
            if TOURS.available_permits() == 0 {
                progress.notice("Waiting for another browser to close");
            }
            let turn = TOURS.acquire().await;
            // The work goes on for a moment after its caller has left, and keeps its turn until then.
            let work = move |context: &Context| {
                let _turn = turn;
                work(context)
            };
            service.attend(progress, work).await
        }))
    }
}
