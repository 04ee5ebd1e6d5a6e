//! Work that outlives the call that began it: a `pwg job` process with a folder of its own,
//! or a call that a server goes on with in the background.
//!
//! The process's stdout is a locked file. The lock goes when the process does, however it ends,
//! so a job is never judged by a process id that may have been given to another.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Access, Context, Failure, ProgressHandle, Status};
use crate::disk;
use crate::model::{CrawlReport, Profile, SiteKey, Stop};
use crate::store::Home;

/// The hidden command that runs a job. It reads a [`JobInput`] on stdin and prints the result.
pub const JOB_COMMAND: &str = "job";

const RECORD: &str = "job.json";
const OUTPUT: &str = "output.json";
const LOG: &str = "stderr.log";

/// Creating this file asks a server to stop a background call.
const STOP: &str = "stop";

/// The hint that comes with the status `running`.
pub const POLL_HINT: &str = "Call job_status with this job until it has ended.";

const POLL: Duration = Duration::from_millis(50);

/// How many jobs are remembered.
const KEPT: usize = 50;

/// The longest that a call waits. The reference UTCP client gives up after 120 s.
const LONGEST_WAIT: Duration = Duration::from_secs(100);

/// How long a call waits for a job that it started, unless its caller says or listens.
const USUAL_WAIT_SECONDS: u64 = 30;

#[derive(Serialize, Deserialize)]
struct JobRecord {
    /// None for a background call, whose process is the server.
    process: Option<u32>,
    site: SiteKey,
    #[serde(default)]
    profile: Profile,
}

/// What a job's process is to do, with the profile and the permissions of the call that began it.
/// It goes on stdin, where no other process can read it, because arguments can be secrets.
#[derive(Serialize, Deserialize)]
pub struct JobInput {
    pub tool: String,
    pub args: Value,
    #[serde(default)]
    profile: Profile,
    access: Access,
    #[serde(default)]
    allow_writes: bool,
    #[serde(default)]
    logins: Vec<PathBuf>,
}

impl JobInput {
    /// The context of the call that began the job. A signal stops the work.
    pub fn context(&self) -> Result<Context, Failure> {
        if !self.access.is_trusted() {
            crate::advice::address_tool_callers();
        }
        Ok(Context {
            home: Home::locate()?.with_profile(self.profile.clone()),
            access: self.access.clone(),
            allow_writes: self.allow_writes,
            logins: self.logins.clone(),
            progress: ProgressHandle::default().stopping_on_signal(),
        })
    }
}

/// A job, running or ended.
pub struct Job {
    /// Later jobs have greater ids.
    pub id: String,
    folder: PathBuf,
    record: JobRecord,
}

/// The jobs of one data folder.
pub struct Jobs(PathBuf);

impl Jobs {
    pub fn new(home: &Path) -> Self {
        Self(home.join("jobs"))
    }

    /// Does a tool's work in a process that is detached from the caller's pipes and process group.
    pub fn start(
        &self,
        tool: &str,
        args: &impl Serialize,
        site: SiteKey,
        context: &Context,
    ) -> Result<Job, Failure> {
        let input = JobInput {
            tool: tool.to_owned(),
            args: serde_json::json!(args),
            profile: context.home.profile().clone(),
            access: context.access.clone(),
            allow_writes: context.allow_writes,
            logins: context.logins.clone(),
        };
        self.forget_old();
        let id = disk::new_name('j');
        let folder = self.0.join(&id);
        match launch(&folder, site, &input) {
            Ok(record) => Ok(Job { id, folder, record }),
            Err(cause) => Err(Failure::file("start a job in", &folder, &cause)),
        }
    }

    /// Makes a job of a call that this process is running. The job ends when the returned file,
    /// which takes its output, is closed.
    pub fn adopt(&self) -> Result<(Job, File), Failure> {
        self.forget_old();
        let id = disk::new_name('j');
        let folder = self.0.join(&id);
        let record =
            JobRecord { process: None, site: SiteKey::default(), profile: Profile::default() };
        let create = || {
            let output = create_output(&folder)?;
            fs::write(folder.join(RECORD), serde_json::to_vec(&record)?)?;
            Ok(output)
        };
        let output = create().map_err(|cause| Failure::file("start a job in", &folder, &cause))?;
        Ok((Job { id, folder, record }, output))
    }

    /// The job with this id, or the latest.
    pub fn find(&self, id: Option<&str>) -> Result<Job, Failure> {
        self.newest_first().find(|job| id.is_none_or(|id| job.id == id)).ok_or_else(|| {
            let message =
                id.map_or("no job has been started".into(), |id| format!("no job is called {id}"));
            Failure::new(Status::UnknownJob, message).hint("Pass the job that crawl returned.")
        })
    }

    /// The crawls that have not ended, newest first. A job with no site is no crawl.
    pub fn running_crawls(&self) -> impl Iterator<Item = Job> {
        self.newest_first().filter(|job| *job.site() != SiteKey::default() && job.is_running())
    }

    fn newest_first(&self) -> impl Iterator<Item = Job> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
        folders.sort();
        folders.into_iter().rev().filter_map(|folder| {
            let record = serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?;
            Some(Job { id: folder.file_name()?.to_str()?.to_owned(), folder, record })
        })
    }

    fn forget_old(&self) {
        for job in self.newest_first().skip(KEPT - 1).filter(|job| !job.is_running()) {
            let _ = fs::remove_dir_all(job.folder); // The next start tries again.
        }
    }
}

/// Creates a job's folder, and its locked output file.
fn create_output(folder: &Path) -> io::Result<File> {
    disk::create_private(folder)?;
    let output = File::create_new(folder.join(OUTPUT))?;
    output.lock()?;
    Ok(output)
}

fn launch(folder: &Path, site: SiteKey, input: &JobInput) -> io::Result<JobRecord> {
    let output = create_output(folder)?;
    let mut stdin = tempfile::tempfile_in(folder)?;
    stdin.write_all(&serde_json::to_vec(input)?)?;
    stdin.rewind()?;
    let mut child = Command::new(std::env::current_exe()?)
        .arg(JOB_COMMAND)
        .env(crate::logging::FILE_VARIABLE, folder.join("pwg.log"))
        .stdin(stdin)
        .stdout(output)
        .stderr(File::create(folder.join(LOG))?)
        .process_group(0)
        .spawn()?;
    let record = JobRecord { process: Some(child.id()), site, profile: input.profile.clone() };
    let saved = fs::write(folder.join(RECORD), serde_json::to_vec(&record)?);
    if saved.is_err() {
        child.kill()?; // Nobody could find it to stop it.
    }
    // A caller that lives on, as a server does, must not collect zombies.
    std::thread::spawn(move || child.wait());
    saved.map(|()| record)
}

impl Job {
    /// The site that it works on.
    pub fn site(&self) -> &SiteKey {
        &self.record.site
    }

    pub fn profile(&self) -> &Profile {
        &self.record.profile
    }

    fn is_running(&self) -> bool {
        File::open(self.folder.join(OUTPUT))
            .is_ok_and(|output| matches!(output.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Asks the job to save its results and end.
    pub fn stop(&self) {
        let Some(process) = self.record.process else {
            let _ = File::create(self.folder.join(STOP)); // If this fails, it is still `running`.
            return;
        };
        let process = i32::try_from(process).ok().and_then(Pid::from_raw);
        if let Some(process) = process
            && self.is_running()
        {
            let _ = kill_process(process, Signal::TERM); // It may have just ended by itself.
        }
    }

    /// Resolves when someone has asked a background call to stop.
    pub async fn until_stop_requested(&self) {
        while !self.folder.join(STOP).exists() {
            tokio::time::sleep(POLL).await;
        }
    }

    /// What its crawl has published while running, if anything.
    pub fn progress(&self, context: &Context) -> Result<Option<CrawlReport>, Failure> {
        let home = context.home.clone().with_profile(self.record.profile.clone());
        let report = home.open_unfinished(self.site())?.map(|graph| graph.report().clone());
        // Until this crawl publishes, the snapshot can be that of one that was stopped.
        Ok(report.filter(|report| report.stop() == Some(Stop::InProgress)))
    }

    /// Waits for a job that this call started: for `seconds` if given, else to the end if the caller
    /// listens, but never past the caller's deadline. Cancelling the call stops the job.
    pub fn attend(
        &self,
        seconds: Option<u64>,
        context: &Context,
    ) -> Result<Option<Value>, Failure> {
        let progress = &context.progress;
        let seconds = seconds.or((!progress.is_attended()).then_some(USUAL_WAIT_SECONDS));
        let limit = seconds.map_or(u64::MAX, |seconds| seconds.min(LONGEST_WAIT.as_secs()));
        for _ in 0..limit {
            // A job with no site is no crawl.
            if progress.is_attended() && *self.site() != SiteKey::default() {
                let report = self.progress(context).ok().flatten();
                let (states, visits) =
                    report.as_ref().map_or((0, 0), |it| (it.counts.states, it.visits));
                progress.report(
                    format!("[{states} states / {visits} visits] {}", self.site()),
                    &report,
                );
            }
            let next = Instant::now() + progress.limit(Duration::from_secs(1));
            while Instant::now() < next && self.is_running() {
                if progress.stop.is_cancelled() {
                    self.stop();
                    return self.wait(LONGEST_WAIT.as_secs(), progress);
                }
                std::thread::sleep(POLL);
            }
            if !self.is_running() || progress.limit(POLL).is_zero() {
                break;
            }
        }
        self.wait(0, progress)
    }

    /// What it printed, or `None` if it is still running after `seconds` or at the caller's deadline.
    pub fn wait(&self, seconds: u64, progress: &ProgressHandle) -> Result<Option<Value>, Failure> {
        let deadline =
            Instant::now() + progress.limit(Duration::from_secs(seconds).min(LONGEST_WAIT));
        while self.is_running() {
            if Instant::now() >= deadline {
                return Ok(None);
            }
            std::thread::sleep(POLL);
        }
        let printed = fs::read(self.folder.join(OUTPUT)).unwrap_or_default();
        serde_json::from_slice(&printed).map(Some).map_err(|_| {
            let log = self.folder.join(LOG);
            let hint = match self.record.process {
                Some(_) => format!("Start it again with resume set. Its log is {}.", log.display()),
                None => "Its server has ended. If the call could write, check the site before you repeat it.".to_owned(),
            };
            Failure::new(Status::Failed, "the job ended without a result, as when it is killed")
                .hint(hint)
                .with("job", self.id.as_str())
        })
    }
}
