//! One run of a game, and the answers that are kept of it.

use std::fmt;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use stakeout_ai::yaml::Place;
use stakeout_ai::{Name, Tick};
use tempfile::SpooledTempFile;

use super::answer::{Answer, Fields, parse};
use super::cast::Cast;
use super::lexicon::{Declared, Lexicon, MOST_STRANGERS};
use super::lines::{Lines, shown};
use super::process::{Handle, Process};
use super::source::{Feed, Reported};
use super::{locked, request};
use crate::driver::{Driver, Fault, Source};
use crate::scenario::{Game, Scenario};
use crate::text::io_cause;

/// The bytes of answers that stay in memory. The rest go to a file with no name.
const IN_MEMORY: usize = 1 << 20;
/// How often a game that is being waited for is looked in on.
const POLL: Duration = Duration::from_millis(25);
/// How long an exit and the end of the output may be apart. A child may hold the pipe open.
const LAG: Duration = Duration::from_millis(500);
const STACK_BYTES: usize = 16 << 20;

/// What a game answered, up to any fault.
pub(crate) struct Take {
    reel: Reel,
    fault: Option<Fault>,
}

struct Reel {
    declared: Option<Declared>,
    /// One line for each tick.
    tape: Mutex<SpooledTempFile>,
    strangers: Vec<Name>,
    /// When the line that has no answer yet was sent.
    asked: Option<Instant>,
}

impl Default for Reel {
    fn default() -> Self {
        let tape = Mutex::new(SpooledTempFile::new(IN_MEMORY));
        Self { declared: None, tape, strangers: Vec::new(), asked: None }
    }
}

impl Reel {
    fn step(&self) -> &'static str {
        if self.declared.is_some() { "this tick" } else { "the first line" }
    }
}

impl Take {
    pub(super) fn unstarted(fault: Fault) -> Self {
        Self { reel: Reel::default(), fault: Some(fault) }
    }

    /// With a place for a fault that has none.
    pub(super) fn at(mut self, place: &Place) -> Self {
        self.fault.iter_mut().for_each(|fault| _ = fault.place.get_or_insert(place.clone()));
        self
    }

    /// The actors that the scenario does not name, in the order in which they came.
    pub(super) fn strangers(&self) -> &[Name] {
        &self.reel.strangers
    }

    /// Runs the scenario in the game, and gives the process back if it can be reset.
    ///
    /// A second thread talks to the game and blocks on its pipes, so that a tick has no hand-over
    /// in it. This one keeps the time, and can give up even where killing frees no pipe.
    pub(super) fn record(
        scenario: &Scenario,
        game: &Game,
        process: Process,
    ) -> (Self, Option<Process>) {
        let (handle, reel) = (Arc::clone(process.handle()), Arc::new(Mutex::new(Reel::default())));
        handle.forget_output();
        let (sender, receiver) = mpsc::channel();
        let (mut own, own_game, shared) = (scenario.clone(), game.clone(), Arc::clone(&reel));
        let talk = move || {
            let mut link = Link { process, reel: shared, line: Vec::new() };
            let result = link.run(&mut own, &own_game);
            let _ = sender.send((result, link.process));
        };
        let talker = thread::Builder::new().stack_size(STACK_BYTES).spawn(talk);
        let (result, process) = loop {
            match receiver.recv_timeout(POLL) {
                Ok((result, process)) => break (result, Some(process)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => match talker.map(|it| it.join()) {
                    Ok(Err(panic)) => std::panic::resume_unwind(panic),
                    _ => break (Err(Fault::new("can't start a thread for the game")), None),
                },
            }
            if let Some(fault) = overdue(&locked(&reel), &handle, game.timeout) {
                break (Err(fault), None);
            }
        };
        let reel = std::mem::take(&mut *locked(&reel));
        let fault = result.err().map(|fault| {
            handle.kill();
            if fault.place.is_some() { fault } else { fault.noting(handle.notes()) }
        });
        let can_reset = fault.is_none() && reel.declared.as_ref().is_some_and(|it| it.can_reset);
        (Self { reel, fault }, process.filter(|_| can_reset))
    }

    pub(crate) fn launch<'s>(
        &'s self,
        scenario: &'s Scenario,
    ) -> Result<Box<dyn Source + 's>, Fault> {
        let declared = self.reel.declared.clone().ok_or_else(|| self.end())?;
        let lines = Lines::new(BufReader::new(Head { tape: &self.reel.tape, at: 0 }));
        let feed =
            Playback { take: self, lines, lexicon: Lexicon::new(scenario, declared.clone(), 0) };
        Ok(Box::new(Reported { cast: Cast::new(scenario, declared, 0)?, feed }))
    }

    fn end(&self) -> Fault {
        self.fault.clone().unwrap_or_else(|| Fault::new("the game's run ended before this"))
    }
}

fn overdue(reel: &Reel, handle: &Handle, timeout: Duration) -> Option<Fault> {
    let (waited, step) = (reel.asked?.elapsed(), reel.step());
    if waited > LAG.min(timeout) && handle.status().is_some() {
        return Some(gone(handle, step));
    }
    (waited > timeout).then(|| {
        let cause = format!("the game did not answer {step} within {} s", timeout.as_secs_f64());
        Fault::new(cause).with_help(
            "an answer begins with `{`, ends with a line end, and must be flushed; \
             a slow game needs a longer `timeout`",
        )
    })
}

fn gone(handle: &Handle, step: &str) -> Fault {
    Fault::new(match handle.status_within(LAG).map(|status| (status.code(), status)) {
        Some((Some(code), _)) => match handle.complaint() {
            Some(complaint) => format!("the game gave up: {complaint}"),
            None => format!("the game exited with status {code} before it answered {step}"),
        },
        Some((None, status)) => format!("the game died ({status}) before it answered {step}"),
        None => format!("the game closed its output before it answered {step}"),
    })
}

/// The talk with a running game.
struct Link {
    process: Process,
    reel: Arc<Mutex<Reel>>,
    /// The latest that was sent.
    line: Vec<u8>,
}

impl Link {
    fn run(&mut self, scenario: &mut Scenario, game: &Game) -> Result<(), Fault> {
        request::first(&mut self.line, scenario, game);
        self.ask()?;
        let declared = Declared::read(self.process.answer()).map_err(|it| self.nonsense(it))?;
        locked(&self.reel).declared = Some(declared.clone());
        scenario.add_strangers(&[Name::new(""); MOST_STRANGERS], &game.place);
        let cast = Cast::new(scenario, declared.clone(), MOST_STRANGERS)?;
        let feed = Live { link: self, lexicon: Lexicon::new(scenario, declared, MOST_STRANGERS) };
        let mut driver = Driver::of(scenario, Box::new(Reported { cast, feed }));
        while driver.step()?.is_some() {}
        Ok(())
    }

    fn ask(&mut self) -> Result<(), Fault> {
        locked(&self.reel).asked = Some(Instant::now());
        let answered = self.process.ask(&self.line);
        locked(&self.reel).asked = None;
        if answered.map_err(|error| self.nonsense(io_cause(&error)))? {
            return Ok(());
        }
        let step = locked(&self.reel).step();
        Err(gone(self.process.handle(), step).noting([self.sent()]))
    }

    fn nonsense(&self, cause: String) -> Fault {
        let step = locked(&self.reel).step();
        Fault::new(format!("the game's answer to {step} makes no sense: {cause}"))
            .noting([self.sent(), format!("it answered: {}", shown(self.process.answer()))])
    }

    fn sent(&self) -> String {
        format!("it was sent: {}", shown(&self.line))
    }
}

struct Live<'a> {
    link: &'a mut Link,
    lexicon: Lexicon<'a>,
}

impl Feed for Live<'_> {
    fn advance(&mut self, cast: &mut Cast<'_>, now: Tick) -> Result<(), Fault> {
        let Self { link, lexicon } = self;
        request::step(&mut link.line, cast);
        link.ask()?;
        let line = link.process.answer();
        apply(line, now, lexicon, cast).map_err(|cause| link.nonsense(cause))?;
        let mut reel = locked(&link.reel);
        reel.strangers.append(&mut lexicon.strangers);
        let mut tape = locked(&reel.tape);
        tape.write_all(line).and_then(|()| tape.write_all(b"\n")).map_err(unkept)
    }
}

fn unkept(error: io::Error) -> Fault {
    Fault::new(format!("can't keep the game's answers in a temporary file: {}", io_cause(&error)))
}

fn apply(
    line: &[u8],
    now: Tick,
    names: &mut Lexicon<'_>,
    cast: &mut Cast<'_>,
) -> Result<(), String> {
    let answer: Answer<'_, Fields<'_>> = parse(line).map_err(|flaw| flaw.cause)?;
    match answer.tick {
        Some(tick) if tick == now as f64 => {}
        Some(tick) => return Err(format!("its `tick` is {tick}, and not {now}")),
        None => {
            return Err("it has no `tick`; a line of the game's own can't begin with `{`".into());
        }
    }
    cast.apply(names.resolve(answer)?).map_err(|error| error.to_string())
}

struct Playback<'s> {
    take: &'s Take,
    lines: Lines<BufReader<Head<'s>>>,
    lexicon: Lexicon<'s>,
}

impl Feed for Playback<'_> {
    fn advance(&mut self, cast: &mut Cast<'_>, now: Tick) -> Result<(), Fault> {
        match self.lines.next_object(|_| {}).map_err(unkept)? {
            true => apply(&self.lines.line, now, &mut self.lexicon, cast).map_err(Fault::new),
            false => Err(self.take.end()),
        }
    }
}

/// One of any number of readers of a tape.
struct Head<'a> {
    tape: &'a Mutex<SpooledTempFile>,
    at: u64,
}

impl Read for Head<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut tape = locked(self.tape);
        tape.seek(SeekFrom::Start(self.at))?;
        tape.read(buffer).inspect(|count| self.at += *count as u64)
    }
}

impl fmt::Debug for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Take").field("fault", &self.fault).finish_non_exhaustive()
    }
}
