//! Scrolling and dragging.

use super::target::point;
use crate::browser::{Input, Phase, Point};
use crate::live::see::Viewport;
use crate::live::session::Session;
use crate::live::{Fault, LiveError, Target};

impl Session {
    pub(super) async fn scroll(
        &mut self,
        target: &Target,
        down: Option<i32>,
        across: Option<i32>,
    ) -> Result<(), LiveError> {
        let tab = &self.page.tab;
        let at: Point = if target.ways() > 0 {
            self.reach(target).await?.middle()
        } else {
            tab.call("wheelPoint", &()).await?
        };
        tab.call::<()>("beginAction", &()).await?;
        let viewport = self.page.viewport().await?;
        let screen = (target.ways() == 0 && across.is_none()).then_some(viewport.height * 9 / 10);
        if let (down @ Some(_), across) | (down, across @ Some(_)) = (down.or(screen), across) {
            tab.input(Input::Wheel { at, across: across.unwrap_or(0), down: down.unwrap_or(0) })
                .await?;
        }
        self.page.settle().await?;
        let Viewport { y, height, page_height, .. } = self.page.viewport().await?;
        if page_height > height {
            self.notes
                .push(format!("The viewport shows pixels {y} to {} of {page_height}.", y + height));
        }
        Ok(())
    }

    pub(super) async fn drag(
        &mut self,
        from: &Target,
        to: String,
        phase: &Phase,
    ) -> Result<(), LiveError> {
        let to = match (point(&to), to.parse::<u32>()) {
            (Some(_), _) => Target { at: Some(to), ..Target::default() },
            (_, Ok(_)) => Target { element: Some(to), ..Target::default() },
            _ => Target { text: Some(to), ..Target::default() },
        };
        let (source, goal) = (self.locate(from).await?, self.locate(&to).await?);
        // Let go where it began, a drag is a click.
        if !matches!(phase, Phase::Writing) {
            self.refuse_risky_link(&source)?;
        }
        // Aiming at one may scroll the other away.
        self.aim(&to, &goal, false).await?;
        let start = self.aim(from, &source, false).await?;
        let end = self.aim(&to, &goal, false).await?;
        let again = self.aim(from, &source, false).await?;
        if (again.x - start.x).abs() + (again.y - start.y).abs() > 1.0 {
            return Err(Fault::Unusable
                .because("the two elements are not in view together")
                .hint("Drag in several steps, to points."));
        }
        Ok(self.page.tab.input(Input::Drag { from: start, to: end }).await?)
    }
}
