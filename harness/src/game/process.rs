//! A game's process, which ends with all that it started, however Stakeout ends it.

use std::collections::VecDeque;
use std::io::{self, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Once, Weak};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::commands::Launch;
use super::lines::{Lines, shown};
use super::locked;
use crate::driver::Fault;
use crate::text::io_cause;

/// The lines of its output that a failure shows.
const TAIL: usize = 12;
/// How long it has to exit once its input is closed.
const GRACE: Duration = Duration::from_secs(2);
/// How long its last words may take to arrive.
const LAST_WORDS: Duration = Duration::from_millis(250);
/// The bytes that an empty pipe takes at once, on any system.
const PIPE: usize = 4096;

static RUNNING: Mutex<Vec<Weak<Handle>>> = Mutex::new(Vec::new());

/// The side that talks to it.
pub(super) struct Process {
    handle: Arc<Handle>,
    /// Its input and output, until it is dropped.
    pipes: Option<(ChildStdin, Lines<BufReader<ChildStdout>>)>,
}

/// The side that watches it, from any thread.
pub(super) struct Handle {
    launch: Launch,
    child: Mutex<Box<dyn ChildWrapper>>,
    is_killed: AtomicBool,
    tail: Mutex<VecDeque<Vec<u8>>>,
    are_errors_read: AtomicBool,
}

impl Process {
    pub(super) fn start(launch: &Launch) -> Result<Self, Fault> {
        static WATCHING: Once = Once::new();
        // A program that has a handler of its own keeps it.
        WATCHING.call_once(|| drop(ctrlc::set_handler(interrupted)));
        let mut command = launch.command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut running = locked(&RUNNING);
        let mut child = command.spawn().map_err(|error| {
            let cause = format!("can't start the game {}: {}", launch.program(), io_cause(&error));
            let help =
                launch.is_godot().then(|| "set the variable `GODOT` to Godot's program".to_owned());
            Fault { help, ..Fault::new(cause).noting([format!("the command is {launch}")]) }
        })?;
        let pipes = child.stdin().take().zip(child.stdout().take());
        let pipes = pipes.map(|(input, output)| (input, Lines::new(BufReader::new(output))));
        let errors = child.stderr().take().expect("it is piped");
        let (is_killed, tail, are_errors_read) = Default::default();
        let (launch, child) = (launch.clone(), Mutex::new(child));
        let handle = Arc::new(Handle { launch, child, is_killed, tail, are_errors_read });
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&handle));
        let listener = Arc::clone(&handle);
        thread::spawn(move || {
            let _ = Lines::new(BufReader::new(errors)).skim(|line| listener.note(line));
            listener.are_errors_read.store(true, SeqCst);
        });
        Ok(Self { handle, pipes })
    }

    pub(super) fn handle(&self) -> &Arc<Handle> {
        &self.handle
    }

    /// Sends a line, and waits for as long as it takes. Says whether an answer came.
    pub(super) fn ask(&mut self, line: &[u8]) -> io::Result<bool> {
        let (input, output) = self.pipes.as_mut().expect("it has not been dropped");
        // A game that can't be written to has gone, which reading shows.
        let mut write = || drop(input.write_all(line));
        let mut read = || output.next_object(|other| self.handle.note(other));
        if line.len() <= PIPE {
            write();
            return read();
        }
        // It may have much to say before it listens.
        thread::scope(|scope| {
            scope.spawn(write);
            read()
        })
    }

    pub(super) fn answer(&self) -> &[u8] {
        self.pipes.as_ref().map_or(&[], |(_, output)| &output.line)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some((input, output)) = self.pipes.take() {
            drop(input);
            thread::spawn(|| output.skim(|_| {}));
        }
        self.handle.status_within(GRACE);
        self.handle.kill();
    }
}

impl Handle {
    /// How it ended, if it has.
    pub(super) fn status(&self) -> Option<ExitStatus> {
        locked(&self.child).try_wait().ok().flatten()
    }

    pub(super) fn status_within(&self, limit: Duration) -> Option<ExitStatus> {
        wait_until(limit, || self.status().is_some());
        self.status()
    }

    /// Only once, since the number of a group that has gone may be given to another.
    pub(super) fn kill(&self) {
        let mut child = locked(&self.child);
        if !self.is_killed.swap(true, SeqCst) {
            let _ = child.kill();
        }
    }

    fn note(&self, line: &[u8]) {
        if !line.trim_ascii().is_empty() {
            let mut tail = locked(&self.tail);
            tail.push_back(line.to_vec());
            if tail.len() > TAIL {
                tail.pop_front();
            }
        }
    }

    pub(super) fn forget_output(&self) {
        locked(&self.tail).clear();
    }

    /// Its command and the end of its output, once it has been killed.
    pub(super) fn notes(&self) -> Vec<String> {
        wait_until(LAST_WORDS, || self.are_errors_read.load(SeqCst));
        let tail = locked(&self.tail);
        let heading = if tail.is_empty() { "it printed nothing else" } else { "its output ends:" };
        let lines = tail.iter().map(|line| format!("  {}", shown(line)));
        let command = format!("the command is {}", self.launch);
        [command, heading.to_owned()].into_iter().chain(lines).collect()
    }

    /// What a game that has gone says was wrong.
    pub(super) fn complaint(&self) -> Option<String> {
        wait_until(LAST_WORDS, || self.are_errors_read.load(SeqCst));
        locked(&self.tail).iter().rev().find_map(|line| line.strip_prefix(b"stakeout: ").map(shown))
    }
}

fn wait_until(limit: Duration, is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < limit {
        thread::sleep((started.elapsed() / 8).max(Duration::from_micros(200)));
    }
}

/// Each game is in a group of its own, which a terminal's Ctrl-C does not reach.
fn interrupted() {
    let running = locked(&RUNNING);
    running.iter().filter_map(Weak::upgrade).for_each(|handle| handle.kill());
    std::process::exit(130);
}
