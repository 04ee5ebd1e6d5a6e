//! What `pwg flow` and the flow tools share: choosing a graph, and running a flow to its end.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::settings::VisitFlags;
use super::{Context, Exit, Failure, Source, Status};
use crate::flow::{
    self, Capabilities, Event, Flow, FlowError, Invalid, RunRecord, Scope, SettingsFor, Setup,
};
use crate::store::Graph;

impl From<Invalid> for Failure {
    fn from(Invalid { path, error }: Invalid) -> Self {
        Self::new(Status::Invalid, error).with("path", path)
    }
}

impl From<FlowError> for Failure {
    fn from(error: FlowError) -> Self {
        match error {
            FlowError::Invalid(invalid) => invalid.into(),
            FlowError::BadName(_) => Self::new(Status::InvalidScope, error)
                .hint("Use only letters, digits and . _ -.")
                .exit(Exit::Usage),
            FlowError::NameTaken(_) => {
                Self::new(Status::NameTaken, error).hint("Choose another name.")
            }
            FlowError::Changed => Self::new(Status::Conflict, error).hint("Load it again."),
            FlowError::Store(error) => error.into(),
            FlowError::Unknown { .. } => Self::new(Status::NotFound, error),
            FlowError::Io { path, cause } => Self::file("use", &path, &cause),
        }
    }
}

/// The graph that was named, else that of the flow's host if it has goals and was crawled.
pub fn graph_for(
    flow: &Flow,
    source: &Source,
    context: &Context,
) -> Result<Option<Graph>, Failure> {
    if source.host.is_some() || source.graph.is_some() || source.snapshot.is_some() {
        return context.open(source).map(Some).map_err(|failure| match failure.status {
            Status::InvalidHost | Status::NoCacheForHost | Status::AmbiguousHost => {
                failure.exit(Exit::Usage)
            }
            _ => failure,
        });
    }
    let host = if flow.has_goals() { flow.host.as_ref() } else { None };
    let site = host.and_then(|host| context.home.find(host).ok());
    Ok(site.map(|site| context.home.open_site(&site)).transpose()?)
}

/// A run that has been asked for.
pub struct FlowRequest {
    pub document: Value,
    pub source: Source,
    pub inputs: Map<String, Value>,
    pub granted: Capabilities,
    /// The id to keep the run under, if not that of the flow's name.
    pub id: Option<Scope>,
    pub scope: Option<String>,
    pub artifacts_root: Option<PathBuf>,
    pub dry_run: bool,
}

impl FlowRequest {
    /// Finds what would keep the run from beginning.
    pub fn check(&self, context: &Context) -> Result<(), Failure> {
        let flow = Flow::read(&self.document)?;
        graph_for(&flow, &self.source, context)?;
        self.scope.as_deref().map(Scope::parse).transpose()?;
        Ok(flow.check_inputs(&self.inputs, &|file| admit(file, context))?)
    }

    /// Runs the flow. It sends only files that the context's caller may name.
    pub fn run(
        self,
        visit: &VisitFlags,
        context: &Context,
        mut listener: impl FnMut(&Event),
    ) -> Result<RunRecord, Failure> {
        let Self { document, source, inputs, granted, id, scope, artifacts_root, dry_run } = self;
        let flow = Flow::read(&document)?;
        let graph = graph_for(&flow, &source, context)?;
        let admit = |file: &Path| admit(file, context);
        let aim: SettingsFor<'_> = Box::new(|start| visit.settings(start).map_err(|it| it.message));
        let (home, graph, admit, aim) = (&context.home, graph.as_ref(), &admit, Some(aim));
        let setup =
            Setup { home, graph, inputs, granted, id, scope, artifacts_root, dry_run, admit, aim };
        let progress = &context.progress;
        Ok(progress.block_on(flow::run(&flow, setup, &progress.stop, &mut listener))??)
    }
}

fn admit(file: &Path, context: &Context) -> Result<PathBuf, String> {
    context.access.admit(&file.to_owned().into()).map_err(|failure| failure.message)
}
