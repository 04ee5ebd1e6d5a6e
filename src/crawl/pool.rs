//! Workers that run ahead of the planner.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::task::JoinSet;

use super::job::{Finding, Job};
use super::work::{FatalCrawlError, SharedSite, Worker};
use crate::browser::BrowserError;

/// How many findings are kept for jobs whose turn has not come. Older ones are dropped, as the
/// planner has most likely folded their jobs away.
const KEPT: usize = 128;

/// Runs the job that the planner waits for and, on idle workers, those that it is likely to ask for
/// next.
pub(super) struct Pool {
    idle: Vec<Worker>,
    busy: JoinSet<(Worker, Job, Result<Finding, FatalCrawlError>)>,
    running: Vec<Job>,
    ready: VecDeque<(Job, Finding)>,
    /// Documents loaded for jobs that have ended.
    pub page_loads: usize,
}

impl Pool {
    pub fn new(site: &Arc<SharedSite>) -> Self {
        let idle = (0..site.settings.workers.max(1)).map(|_| Worker::new(site.clone())).collect();
        Self {
            idle,
            busy: JoinSet::new(),
            running: Vec::new(),
            ready: VecDeque::new(),
            page_loads: 0,
        }
    }

    /// How many upcoming jobs to ask the planner for, if a worker is idle.
    pub fn lookahead(&self) -> usize {
        let workers = self.idle.len() + self.running.len();
        if self.idle.is_empty() || workers == 1 { 0 } else { (workers * 3).min(KEPT / 2) }
    }

    /// Gives idle workers the first of these jobs that are neither running nor done.
    pub fn start(&mut self, jobs: impl IntoIterator<Item = Job>) {
        for job in jobs {
            if self.running.contains(&job) || self.ready.iter().any(|(done, _)| *done == job) {
                continue;
            }
            let best = self.idle.iter().rposition(|worker| worker.is_ready_for(&job));
            let Some(index) = best.or(self.idle.len().checked_sub(1)) else { return };
            let mut worker = self.idle.remove(index);
            self.running.push(job.clone());
            self.busy.spawn(async move {
                let result = worker.run(&job).await;
                (worker, job, result)
            });
        }
    }

    /// Takes a job's finding, if it is there.
    pub fn take(&mut self, job: &Job) -> Option<Finding> {
        let index = self.ready.iter().position(|(done, _)| done == job)?;
        self.ready.remove(index).map(|(_, finding)| finding)
    }

    /// Ends the running jobs, and waits until their windows have passed on any renewed token.
    pub async fn stop(&mut self) {
        self.busy.shutdown().await;
        self.idle.clear();
    }

    /// Waits until a job ends. It can be cancelled without loss.
    pub async fn wait(&mut self) -> Result<(), FatalCrawlError> {
        let Some(ended) = self.busy.join_next().await else { return Ok(()) };
        let (mut worker, job, result) =
            ended.map_err(|error| BrowserError::Script(error.to_string()))?;
        self.page_loads += worker.take_loads();
        self.idle.push(worker);
        self.running.retain(|running| *running != job);
        self.ready.push_back((job, result?));
        if self.ready.len() > KEPT {
            self.ready.pop_front();
        }
        Ok(())
    }
}
