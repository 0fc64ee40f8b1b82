//! A log of play. It is read once to learn who is in it and how long it lasts, and again for each
//! run. Neither keeps more than a line or so.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use stakeout_ai::words::grouped;
use stakeout_ai::{Name, Rate, Tick, Vec3};

use super::answer::{Answer, Fields, Text, parse};
use super::cast::Cast;
use super::lexicon::{Declared, Lexicon, Report, name};
use super::lines::{Lines, shown};
use super::source::{Feed, Reported};
use crate::driver::{Fault, Source};
use crate::scenario::{MAX_ACTORS, Scenario};
use crate::text::{io_cause, path_text};

/// The ticks by which a time may pass one and still be in it, as 0.016667 passes 1/60.
const ROUNDING: f64 = 1e-4;
/// Lines of one time are taken as one, up to this many actors.
const MOST_AT_ONCE: usize = 10_000;
const BUFFER: usize = 64 << 10;

type Input = Lines<Box<dyn BufRead>>;

#[derive(Debug, Default)]
pub(crate) struct Log {
    pub(crate) path: PathBuf,
    /// What is read in the place of that file.
    bytes: Option<Arc<[u8]>>,
    declared: Option<Declared>,
    /// Each with its groups, in the order in which they come.
    pub(crate) actors: Vec<(Name, BTreeSet<Name>)>,
    /// The number and the time of the last good line. A game may still be writing after it.
    last: Option<(u64, f64)>,
    /// The time of its first line.
    first: Option<f64>,
    /// The number of a last line that stops short.
    pub(crate) cut: Option<u64>,
    /// What is wrong after the last good line.
    fault: Option<Fault>,
}

/// What the first reading takes of an actor.
#[derive(Deserialize)]
#[serde(expecting = "an actor's fields")]
struct Member<'a> {
    #[serde(borrow)]
    groups: Option<Vec<Text<'a>>>,
}

impl Log {
    pub(crate) fn open(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }.scanned()
    }

    pub(crate) fn of_bytes(path: &Path, bytes: &[u8]) -> Self {
        Self { path: path.to_owned(), bytes: Some(bytes.into()), ..Self::default() }.scanned()
    }

    fn scanned(mut self) -> Self {
        self.fault = self.scan().err();
        self
    }

    /// Its last tick.
    pub(crate) fn duration(&self, rate: Rate) -> Tick {
        self.last.map_or(0, |(_, time)| tick_of(time, rate))
    }

    /// The first tick that has a line.
    pub(crate) fn start(&self, rate: Rate) -> Tick {
        tick_of(self.first.unwrap_or_default(), rate)
    }

    fn lines(&self) -> Result<Input, Fault> {
        let file = || -> io::Result<Box<dyn Read>> {
            // Asked before opening, since opening a pipe waits for a writer.
            match fs::metadata(&self.path)?.is_file() {
                true => Ok(Box::new(File::open(&self.path)?)),
                false => Err(io::Error::other("it is not an ordinary file")),
            }
        };
        let bytes = match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            None => file().map_err(|error| self.fault(&io_cause(&error)))?,
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes);
        Ok(Lines::new(Box::new(BufReader::with_capacity(BUFFER, text))))
    }

    fn fault(&self, cause: &str) -> Fault {
        Fault::new(format!("can't read the log `{}`: {cause}", path_text(&self.path)))
    }

    fn fault_in(&self, lines: &Input, cause: &str) -> Fault {
        let starts_again = self.declared.is_some() && Declared::read(&lines.line).is_ok();
        let cause = if starts_again {
            "another log starts here; give each a file of its own"
        } else {
            cause
        };
        self.fault(&format!("line {}: {cause}", lines.number))
            .noting([format!("the line is: {}", shown(&lines.line))])
    }

    fn next(&self, lines: &mut Input) -> Result<bool, Fault> {
        lines.next_object(|_| {}).map_err(|error| self.fault_in(lines, &io_cause(&error)))
    }

    fn scan(&mut self) -> Result<(), Fault> {
        let (mut lines, mut known) = (self.lines()?, HashMap::new());
        if !self.next(&mut lines)? {
            return Err(self.fault("no line of it begins with `{`"));
        }
        self.declared = Some(Declared::read(&lines.line).map_err(|it| self.fault_in(&lines, &it))?);
        while self.next(&mut lines)? {
            let flaw = match parse(&lines.line) {
                Ok(answer) => {
                    let time = self.enrol(answer, &mut known);
                    self.last =
                        Some((lines.number, time.map_err(|it| self.fault_in(&lines, &it))?));
                    continue;
                }
                Err(flaw) => flaw,
            };
            let (fault, number) = (self.fault_in(&lines, &flaw.cause), lines.number);
            if !flaw.is_cut || self.next(&mut lines)? {
                return Err(fault);
            }
            self.cut = Some(number);
        }
        self.last.map(drop).ok_or_else(|| self.fault("it has no line with a `time`"))
    }

    /// Notes who is in a line, and gives its time.
    fn enrol(
        &mut self,
        answer: Answer<'_, Member<'_>>,
        known: &mut HashMap<&'static str, usize>,
    ) -> Result<f64, String> {
        let time = match (answer.time, self.last.map_or(0.0, |(_, time)| time)) {
            (Some(time), before) if time >= before => time,
            (Some(time), before) => {
                return Err(format!("`time` goes back from {before} to {time}"));
            }
            _ => return Err("it has no `time`".to_owned()),
        };
        self.first.get_or_insert(time);
        for (Text(text), member) in answer.actors.0 {
            let index = known.get(&*text).copied().unwrap_or(self.actors.len());
            if index == MAX_ACTORS {
                return Err(format!("there are over {} actors", grouped(MAX_ACTORS)));
            } else if index == self.actors.len() {
                let name = name(&text)?;
                known.insert(name.as_str(), index);
                self.actors.push((name, BTreeSet::new()));
            }
            for group in member.and_then(|member| member.groups).unwrap_or_default() {
                self.actors[index].1.insert(name(&group.0)?);
            }
        }
        Ok(time)
    }

    pub(crate) fn launch<'s>(
        &'s self,
        scenario: &'s Scenario,
    ) -> Result<Box<dyn Source + 's>, Fault> {
        let (Some(declared), Some(_)) = (&self.declared, self.last) else {
            return Err(self.fault.clone().expect("a log with no frame has a fault"));
        };
        let (mut lines, lexicon) = (self.lines()?, Lexicon::new(scenario, declared.clone(), 0));
        self.next(&mut lines)?;
        let (rate, legs, since) = (scenario.rate, Vec::new(), 0.0);
        let mut feed =
            Reading { log: self, lines, lexicon, rate, next: None, after: None, since, legs };
        feed.after = feed.read()?;
        feed.look_ahead()?;
        Ok(Box::new(Reported { cast: Cast::new(scenario, declared.clone(), 0)?, feed }))
    }
}

/// The first tick at or after a time.
fn tick_of(seconds: f64, rate: Rate) -> Tick {
    (seconds * f64::from(rate.hertz()) - ROUNDING).ceil() as Tick
}

struct Reading<'s> {
    log: &'s Log,
    lines: Input,
    lexicon: Lexicon<'s>,
    rate: Rate,
    /// All the lines of the next time, and the line after them.
    next: Option<(f64, Report)>,
    after: Option<(f64, Report)>,
    /// The time of the last line that has been applied.
    since: f64,
    /// Each actor that moves between that line and the next, from where and to where.
    legs: Vec<(usize, Vec3, Vec3)>,
}

impl Reading<'_> {
    fn read(&mut self) -> Result<Option<(f64, Report)>, Fault> {
        let Self { log, lines, lexicon, .. } = self;
        if log.last.is_none_or(|(last, _)| lines.number >= last) {
            return Ok(None);
        } else if !log.next(lines)? {
            return Err(log.fault("it has become shorter since it was opened"));
        }
        let answer = parse::<Answer<'_, Fields<'_>>>(&lines.line).map_err(|it| it.cause);
        let timed = answer.and_then(|it| Ok((it.time.unwrap_or_default(), lexicon.resolve(it)?)));
        timed.map(Some).map_err(|cause| log.fault_in(lines, &cause))
    }

    /// A game may write a line for each actor, all with one time.
    fn look_ahead(&mut self) -> Result<(), Fault> {
        self.next = self.after.take();
        while self.next.is_some() {
            let (Some((time, mut more)), Some((first, all))) = (self.read()?, &mut self.next)
            else {
                break;
            };
            if time != *first
                || all.updates.len() + all.deeds.len() + all.doors.len() > MOST_AT_ONCE
            {
                self.after = Some((time, more));
                break;
            }
            all.updates.append(&mut more.updates);
            all.deeds.append(&mut more.deeds);
            all.doors.append(&mut more.doors);
        }
        Ok(())
    }
}

impl Feed for Reading<'_> {
    fn advance(&mut self, cast: &mut Cast<'_>, now: Tick) -> Result<(), Fault> {
        while let Some((time, report)) = self.next.take_if(|it| tick_of(it.0, self.rate) <= now) {
            cast.apply(report)?;
            self.since = time;
            self.look_ahead()?;
        }
        let Some((until, report)) = &self.next else {
            return self.log.fault.clone().map_or(Ok(()), Err);
        };
        if cast.reports.is_fresh {
            self.legs.clear();
            self.legs.extend(report.updates.iter().filter_map(|(actor, update)| {
                let from =
                    cast.stage.bodies[*actor].as_ref().filter(|_| cast.is_located(*actor))?;
                Some((*actor, from.position(), update.as_ref()?.position?))
            }));
        }
        let gone = self.rate.seconds(now) - self.since;
        if gone * f64::from(self.rate.hertz()) > ROUNDING {
            let part = gone / (until - self.since);
            for (actor, from, to) in &self.legs {
                let (from, to) = (from.to_f64(), to.to_f64());
                let point = [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * part);
                cast.put(*actor, Some(Vec3::from_f64(point)), None)?;
            }
        }
        Ok(())
    }
}
