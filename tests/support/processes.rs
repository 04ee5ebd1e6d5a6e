//! The processes of this machine.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

#[derive(Debug)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    pub command: String,
}

impl Process {
    pub fn kill(&self) {
        let _ = kill_process(Pid::from_raw(self.id).unwrap(), Signal::KILL); // It may have ended.
    }
}

/// Every process that has not ended.
pub fn processes() -> Vec<Process> {
    let listing = Command::new("ps").args(["-Awwo", "pid=,ppid=,pgid=,stat=,args="]).output();
    let read = |line: &str| {
        let mut words = line.split_whitespace();
        let mut number = || words.next()?.parse().ok();
        let (id, parent, group) = (number()?, number()?, number()?);
        let is_dead = words.next()?.starts_with('Z');
        (!is_dead).then(|| Process { id, parent, group, command: Vec::from_iter(words).join(" ") })
    };
    String::from_utf8_lossy(&listing.unwrap().stdout).lines().filter_map(read).collect()
}
