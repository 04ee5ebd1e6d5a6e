//! The catalogue for a server, whose calls run concurrently and may be cancelled at any time.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::jobs::POLL_HINT;
use super::{Context, Failure, Group, ProgressHandle, Status, Tool, all_tools, find_tool};

/// How many calls may wait on a browser or a job at once.
const LONG_CALLS: u32 = 16;

/// How long cancelled work is given to save its results.
const GRACE: Duration = Duration::from_secs(20);

/// The tools that an operator offers, and the context that they run in.
pub struct Service {
    context: Context,
    groups: Vec<Group>,
    /// Each query opens a store, so a bound on them is a bound on memory.
    queries: Arc<Semaphore>,
    long_calls: Arc<Semaphore>,
    closing: CancellationToken,
}

impl Service {
    pub fn new(mut context: Context, groups: Vec<Group>) -> Self {
        context.home = context.home.keeping_graphs_open();
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        Self {
            context,
            groups,
            queries: Arc::new(Semaphore::new((2 * cores).clamp(4, 16))),
            long_calls: Arc::new(Semaphore::new(LONG_CALLS as usize)),
            closing: CancellationToken::new(),
        }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The offered tools, in the catalogue's order.
    pub fn tools(&self) -> impl Iterator<Item = &'static Tool> {
        all_tools().iter().filter(|tool| tool.is_in(&self.groups))
    }

    /// The tool of this name, if it is offered.
    pub fn find(&self, name: &str) -> Result<&'static Tool, Failure> {
        let Some(tool) = find_tool(name) else {
            let names: Vec<_> = self.tools().map(|tool| tool.name).collect();
            return Err(Failure::new(Status::UnknownTool, format!("no tool is called {name}"))
                .hint(format!("The tools are: {}.", names.join(", "))));
        };
        if tool.is_in(&self.groups) { Ok(tool) } else { self.require(tool.group).map(|()| tool) }
    }

    /// Fails unless the operator offers a group.
    pub fn require(&self, group: Group) -> Result<(), Failure> {
        if self.groups.contains(&group) {
            return Ok(());
        }
        Err(Failure::new(Status::Forbidden, format!("the {group} tools are turned off"))
            .hint(format!("The operator can add {group} to --tools.")))
    }

    /// Calls a tool. Dropping the future stops it.
    pub async fn call(
        &self,
        tool: &'static Tool,
        arguments: Value,
        progress: ProgressHandle,
    ) -> Result<Value, Failure> {
        // Stopping must not wait behind the work that it is to end.
        let is_quick = tool.group == Group::Query || tool.name == "job_stop";
        let turns = if is_quick { &self.queries } else { &self.long_calls };
        self.run(turns, progress, move |context| tool.call(arguments, context)).await
    }

    /// Goes on with an unfinished call as a job, and gives the answer that says so. `stop` is the
    /// token of the call's [`ProgressHandle`].
    pub fn move_to_background(
        &self,
        call: impl Future<Output = Result<Value, Failure>> + Send + 'static,
        stop: CancellationToken,
    ) -> Result<Value, Failure> {
        let (job, mut output) = self.context.jobs().adopt()?;
        let running = json!({"status": "running", "job": job.id, "hint": POLL_HINT});
        tokio::spawn(async move {
            let mut call = std::pin::pin!(call);
            let ended = tokio::select! {
                ended = &mut call => ended,
                () = job.until_stop_requested() => {
                    stop.cancel();
                    call.await
                }
            };
            let printed = ended.map_or_else(|it| it.to_json(), |it| json!({"result": it}));
            // If this fails, job_status says that the job left no result.
            let _ = output.write_all(printed.to_string().as_bytes());
        });
        Ok(running)
    }

    /// Does other work on the stored data.
    pub async fn query<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Context) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        self.run(&self.queries, ProgressHandle::default(), work).await
    }

    /// Does other work that takes long.
    pub async fn attend<T: Send + 'static>(
        &self,
        progress: ProgressHandle,
        work: impl FnOnce(&Context) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        self.run(&self.long_calls, progress, work).await
    }

    async fn run<T: Send + 'static>(
        &self,
        turns: &Arc<Semaphore>,
        mut progress: ProgressHandle,
        work: impl FnOnce(&Context) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let broken = |cause: &dyn std::fmt::Display| Failure::new(Status::InternalError, cause);
        let turn = turns.clone().acquire_owned().await.map_err(|cause| broken(&cause))?;
        let caller_stop = std::mem::replace(&mut progress.stop, self.closing.child_token());
        let stop_on_drop = progress.stop.clone().drop_guard();
        let mut context = self.context.clone();
        context.progress = progress;
        let mut done = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&context)
        });
        let ended = tokio::select! {
            ended = &mut done => ended,
            () = caller_stop.cancelled() => {
                drop(stop_on_drop);
                done.await
            }
        };
        ended.map_err(|cause| broken(&cause))?
    }

    /// Stops all work, and waits for browsers and jobs to end.
    pub async fn close(&self) {
        self.closing.cancel();
        // Past the grace, a browser's watchdog ends it with this process.
        let _ = tokio::time::timeout(GRACE, self.long_calls.acquire_many(LONG_CALLS)).await;
    }
}
