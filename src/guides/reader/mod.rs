//! Following an article's instructions in a browser as its reader would: by the names that they give,
//! with no other route and no URL in place of a click. It never writes.

mod ending;
mod finding;

use url::Url;

use self::ending::{find_form, form_changes, has_signs};
use self::finding::{find_control, find_record};
use super::instructions::{FormStep, Instructions, Step, general_name};
use super::markdown::plain_sentence;
use crate::auth::is_login_page;
use crate::browser::{BrowserError, Phase, explain};
use crate::crawl::AuthenticatedBrowser;
use crate::model::{CrawlReport, Field, SiteKey};
use crate::page::{ObservedControl, Tab};
use crate::replay::{Checked, ReplayError, WalkOptions, Walker, check_status};
use crate::store::{Draft, Graph};

/// Why instructions could not be followed.
pub struct Stuck {
    /// The position of the step that failed. None if the start or the form did.
    pub step: Option<usize>,
    pub reason: String,
}

pub struct Reader<'b> {
    browser: &'b AuthenticatedBrowser,
    tab: Tab,
    site: Url,
    /// An empty graph of the site, since a reader knows no routes.
    graph: Graph,
}

type Pictures = Vec<Vec<u8>>;

impl<'b> Reader<'b> {
    pub async fn new(browser: &'b AuthenticatedBrowser, site: Url) -> Result<Self, ReplayError> {
        let report = CrawlReport { start: site.to_string(), ..CrawlReport::default() };
        let graph = Draft::new(&SiteKey::of(&site))?.graph(&report)?;
        Ok(Self { browser, tab: browser.tab().await?, site, graph })
    }

    /// Gives a picture of each step, and one of the end unless the last step's shows that. The form's
    /// fields become those that the app shows now.
    pub async fn illustrate(
        &mut self,
        instructions: &mut Instructions,
    ) -> Result<Result<Pictures, Stuck>, ReplayError> {
        let mut pictures = Vec::new();
        let followed = self.follow(instructions, Some(&mut pictures)).await?;
        Ok(followed.map(|()| pictures))
    }

    /// Says whether the steps work, and the form is as they describe it.
    pub async fn check(
        &mut self,
        written: &Instructions,
    ) -> Result<Result<(), Stuck>, ReplayError> {
        let mut now = written.clone();
        let followed = self.follow(&mut now, None).await?;
        let forms = written.form.iter().zip(&now.form);
        let changes: Vec<_> = forms.flat_map(|(old, new)| form_changes(old, new)).collect();
        let stuck = || Stuck {
            step: None,
            reason: format!("its form has changed: {}", changes.join("; ")),
        };
        Ok(followed.and_then(|()| if changes.is_empty() { Ok(()) } else { Err(stuck()) }))
    }

    /// Waits for a token refresh that may be running, whose result would be lost with the browser.
    pub async fn finish(&self) {
        self.tab.hold_refreshes().await;
    }

    /// A page that hangs or crashes fails only its own article.
    async fn follow(
        &mut self,
        instructions: &mut Instructions,
        pictures: Option<&mut Pictures>,
    ) -> Result<Result<(), Stuck>, ReplayError> {
        if !self.tab.is_responsive() || self.tab.activity().has_crashed() {
            self.tab = self.browser.tab().await?;
        } else if self.tab.may_hold_write().await {
            self.tab.move_to(self.browser.tab().await?).await?;
        }
        self.tab.retire_document();
        let walker = Walker::new(&mut self.tab, &self.graph, WalkOptions::default())?;
        let path = if self.site.path() == "/" { &instructions.start } else { self.site.as_str() };
        let start = self.site.join(path).ok().filter(|it| it.origin() == self.site.origin());
        let mut walk = Walk { walker, pictures };
        let followed = walk.all(start.ok_or(ReplayError::NoStart)?, instructions).await;
        let followed =
            followed.unwrap_or_else(|error| Err(Stuck { step: None, reason: explain(&error) }));
        let redactor = &self.tab.redactor;
        Ok(followed.map_err(|stuck| Stuck { reason: redactor.text(&stuck.reason), ..stuck }))
    }
}

/// One walk through one article.
struct Walk<'w> {
    walker: Walker<'w>,
    pictures: Option<&'w mut Pictures>,
}

impl Walk<'_> {
    async fn all(
        &mut self,
        start: Url,
        instructions: &mut Instructions,
    ) -> Result<Result<(), Stuck>, BrowserError> {
        if let Err(cause) = self.walker.load(start.as_str()).await? {
            return Ok(Err(Stuck {
                step: None,
                reason: format!("step 1, the start page: {cause}"),
            }));
        }
        for (at, step) in instructions.steps.iter().enumerate() {
            if let Err(cause) = self.take(step).await? {
                let login = if is_login_page(&self.walker.seen) {
                    ", and the app asks for a login"
                } else {
                    ""
                };
                // An article's first step is to open the app.
                let reason = format!("step {}, {}: {cause}{login}", at + 2, plain_sentence(step));
                return Ok(Err(Stuck { step: Some(at), reason }));
            }
        }
        let last = instructions.steps.len().checked_sub(1);
        Ok(self.end(instructions).await?.map_err(|reason| Stuck { step: last, reason }))
    }

    async fn take(&mut self, step: &Step) -> Result<Checked, BrowserError> {
        let one = match self.find(step).await? {
            Ok(one) => one,
            Err(cause) => return Ok(Err(cause)),
        };
        if let Some(pictures) = &mut self.pictures {
            // What names a row or a section stands at its other end.
            let is_wide =
                step.under.is_some() || step.record.as_ref().is_some_and(|it| !it.is_itself);
            let tab = &self.walker.tab;
            pictures.push(tab.screenshot_around(&[one.element], Some(one.element), is_wide).await?);
        }
        if step.only_find || (one.selected && one.control.href.is_none()) {
            return Ok(Ok(()));
        }
        self.walker.keep_in_view(&one);
        let used = self.walker.use_control(&one, &step.control, Phase::Walking).await?;
        Ok(used.and_then(|_| check_status(self.walker.tab)))
    }

    async fn find(&mut self, step: &Step) -> Result<Checked<ObservedControl>, BrowserError> {
        let found = self.walker.until(|walker| find_control(step, &walker.seen)).await?;
        let (Ok(one), Some(record)) = (&found, &step.record) else { return Ok(found) };
        // The page's controls have each link once, and maybe not the one in the list.
        let rows = self.walker.tab.rows_with_controls().await?;
        Ok(Ok(find_record(one, record, &self.walker.seen, rows).unwrap_or_else(|| one.clone())))
    }

    /// Checks where the steps have led, and pictures that.
    async fn end(&mut self, instructions: &mut Instructions) -> Result<Checked, BrowserError> {
        if let Some(form) = &mut instructions.form {
            return self.end_at_form(form).await;
        }
        if instructions.steps.last().is_some_and(|last| last.only_find) {
            return Ok(Ok(()));
        }
        let shown =
            self.walker.until(|walker| has_signs(&instructions.signs, &walker.seen)).await?;
        let Walker { tab, seen, .. } = &self.walker;
        if instructions.signs.is_empty() && instructions.steps.iter().all(|it| it.record.is_none())
        {
            instructions
                .signs
                .extend(seen.headings.last().map(|it| tab.redactor.text(&general_name(it))));
        }
        if let Some(pictures) = &mut self.pictures {
            pictures.push(tab.screenshot().await?);
        }
        Ok(shown)
    }

    async fn end_at_form(&mut self, form: &mut FormStep) -> Result<Checked, BrowserError> {
        let mut found = match self.walker.until(|walker| find_form(form, &walker.seen)).await? {
            Ok(found) => found,
            Err(cause) => return Ok(Err(cause)),
        };
        let tab = &self.walker.tab;
        for Field { label, options, .. } in &mut found.fields {
            options
                .iter_mut()
                .flatten()
                .chain([label])
                .for_each(|text| *text = tab.redactor.text(text));
        }
        (form.fields, form.has_own_buttons) = (found.fields, found.has_own_buttons);
        if let Some(pictures) = &mut self.pictures {
            pictures.push(tab.screenshot_around(&found.elements, found.button, false).await?);
            if let Some(button) = found.button
                && !tab.fit_in_view(&found.elements).await?
            {
                pictures.push(tab.screenshot_around(&[button], Some(button), false).await?);
                form.is_long = true;
            }
        }
        Ok(Ok(()))
    }
}
