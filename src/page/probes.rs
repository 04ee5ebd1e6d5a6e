//! Small questions about elements that a selector or a ref names.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{OpenFrame, Ref, Tab};
use crate::browser::BrowserError;

/// In a selector, steps into a frame or a shadow root.
const STEP: &str = " >>> ";

/// What a page's markup says of its paging.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pager {
    /// The controls with `rel=next`.
    pub marked: Vec<Ref>,
    /// The controls in a box that is named as a pager.
    pub inside: Vec<Ref>,
    /// The controls in a box that is disabled.
    pub disabled: Vec<Ref>,
    /// The number of the page that it shows.
    pub page: Option<u32>,
    /// The URL in `<link rel=next>`, as it is written.
    pub link: Option<String>,
}

impl Tab {
    /// The element that a CSS selector finds.
    pub async fn select(&self, selector: &str) -> Result<Option<Ref>, BrowserError> {
        self.call_with_selector("select", selector, &selector).await
    }

    /// The given elements that match a CSS selector, or are inside an element that does.
    pub async fn within(&self, selector: &str, elements: &[Ref]) -> Result<Vec<Ref>, BrowserError> {
        let argument = json!({ "selector": selector, "elements": elements });
        self.call_with_selector("within", selector, &argument).await
    }

    /// Whether a CSS selector finds something that is drawn and is no empty box.
    pub async fn shows(&self, selector: &str) -> Result<bool, BrowserError> {
        self.call_with_selector("shows", selector, &selector).await
    }

    /// The innermost frame from another origin that a selector steps into, and the rest of the selector.
    async fn frame_of_selector<'s>(
        &self,
        selector: &'s str,
    ) -> Result<(Option<OpenFrame>, &'s str), BrowserError> {
        let (mut frame, mut start) = (None, 0);
        if selector.contains(STEP) && !self.open_frames().await.is_empty() {
            for (end, _) in selector.match_indices(STEP) {
                let found: Option<Ref> =
                    self.call_in(frame.as_ref(), "select", &&selector[start..end]).await?;
                if let Some(inner) = found.and_then(|element| self.content_of(element)) {
                    (frame, start) = (Some(inner), end + STEP.len());
                }
            }
        }
        Ok((frame, &selector[start..]))
    }

    /// Calls a page script whose argument is a selector, or has one as `selector`. If it throws, checks
    /// whether the selector is why.
    pub(super) async fn call_with_selector<T: DeserializeOwned>(
        &self,
        name: &str,
        selector: &str,
        argument: &impl Serialize,
    ) -> Result<T, BrowserError> {
        let calling = async {
            let (frame, rest) = self.frame_of_selector(selector).await?;
            let mut argument = json!(argument);
            match argument.get_mut("selector") {
                Some(inner) => *inner = rest.into(),
                None => argument = rest.into(),
            }
            self.call_in(frame.as_ref(), name, &argument).await
        };
        let error = match calling.await {
            Err(error @ BrowserError::Script(_)) => error,
            result => return result,
        };
        match self.call("isSelector", &selector).await {
            Ok(false) => Err(BrowserError::BadSelector(selector.to_owned())),
            _ => Err(error),
        }
    }

    /// The kind of field that an element is. Empty if it is none.
    pub async fn kind_of_field(&self, element: Ref) -> Result<String, BrowserError> {
        self.call("kindOfField", &element).await
    }

    /// What the markup says of these controls' part in paging.
    pub async fn pager(&self, controls: &[Ref]) -> Result<Pager, BrowserError> {
        let merge = |all: &mut Pager, frame: Pager| {
            all.marked.extend(frame.marked);
            all.inside.extend(frame.inside);
            all.disabled.extend(frame.disabled);
            all.page = all.page.or(frame.page);
        };
        self.call_everywhere("readPager", &controls, merge).await
    }
}
