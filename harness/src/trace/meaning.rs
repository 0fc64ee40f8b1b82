//! Parts a line of a trace into what happened, and when and where.

use super::format::TraceLine;
use crate::scenario::Topic;

/// One event of a trace.
#[derive(Debug)]
pub(super) struct Event<'a> {
    pub(super) text: &'a str,
    /// Its place among the lines that are compared.
    pub(super) index: usize,
    pub(super) line: TraceLine<'a>,
    pub(super) seconds: f64,
    pub(super) actor: &'a str,
    pub(super) topic: Topic,
    /// All that it says but for times, places and what follows from them.
    pub(super) what: String,
    points: Vec<[f64; 3]>,
    /// That of a route.
    length: f64,
}

/// A transition's own words are the brain's text, which can change while nothing else does.
pub(super) fn unworded(line: &str) -> &str {
    let Some(TraceLine { gist, details, .. }) = TraceLine::parse(line) else { return line };
    let is_own =
        |it: &&str| it.starts_with("when ") || it.starts_with("after ") || it.starts_with("by ");
    match Some(details).filter(is_own).filter(|_| topic(gist) == Topic::States) {
        Some(details) => &line[..line.len() - details.len() - 2],
        None => line,
    }
}

fn topic(gist: &str) -> Topic {
    let mut words = gist.split_whitespace();
    let (doer, verb) = (words.next(), words.next().unwrap_or_default());
    match (verb, words.next().unwrap_or_default()) {
        _ if doer == Some("script") && verb != "made" => Topic::Script,
        ("began", "in") | ("went", "from") | ("restarted" | "chose", _) => Topic::States,
        ("called" | "did", _) => Topic::Calls,
        ("ran", "the") => Topic::Queries,
        ("started" | "finished" | "cancelled" | "failed" | "ran", _) => Topic::Tasks,
        ("noticed" | "lost" | "forgot" | "heard" | "targeted", _) => Topic::Senses,
        ("made", "a" | "the") => Topic::Noises,
        ("planned" | "arrived" | "could" | "took" | "stopped" | "opened", _) => Topic::Routes,
        ("ended", _) => Topic::Positions,
        _ => Topic::Script,
    }
}

/// The text with `…` for each point, and the points.
fn without_points(text: &str) -> (String, Vec<[f64; 3]>) {
    let mut pieces = text.split('(');
    let (mut rest, mut points) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
    for piece in pieces {
        let (inside, after) = piece.split_once(')').unwrap_or_default();
        let numbers: Option<Vec<f64>> =
            inside.split(',').map(|it| it.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, z]) => points.push([x, 0.0, z]),
            Some(&[x, y, z]) => points.push([x, y, z]),
            _ => {
                rest.extend(["(", piece]);
                continue;
            }
        }
        rest.extend(["…", after]);
    }
    (rest, points)
}

impl<'a> Event<'a> {
    pub(super) fn parse(index: usize, text: &'a str) -> Option<Self> {
        let line = TraceLine::parse(unworded(text))?;
        let (TraceLine { gist, details, .. }, topic) = (line, topic(line.gist));
        let (masked, mut points) = without_points(&format!("{gist}: {details}"));
        let length = details.split_once(" m from ").and_then(|(it, _)| it.parse().ok());
        let what = match topic {
            Topic::States if details.starts_with("score ") => gist,
            Topic::Queries if details.starts_with("best ") => gist,
            Topic::Queries => masked.split(", ").next().unwrap_or(gist),
            Topic::Routes if length.is_some() => gist,
            Topic::Positions => {
                points.truncate(1);
                gist
            }
            _ => masked.trim_end_matches(": "),
        };
        let what = what.split_whitespace().collect::<Vec<_>>().join(" ");
        let (actor, seconds) = (gist.split_whitespace().next()?, line.seconds.parse().ok()?);
        Some(Self {
            text,
            index,
            line,
            seconds,
            actor,
            topic,
            what,
            points,
            length: length.unwrap_or(0.0),
        })
    }

    /// How often a chaser plans again follows from where its quarry is.
    pub(super) fn is_incidental(&self) -> bool {
        self.topic == Topic::Routes && self.line.details.ends_with("as its goal moved")
    }

    /// The metres by which the same event has moved.
    pub(super) fn distance(&self, other: &Self) -> f64 {
        let apart = |(a, b): (&[f64; 3], &[f64; 3])| {
            (0..3).map(|it| (a[it] - b[it]) * (a[it] - b[it])).sum::<f64>().sqrt()
        };
        let (own, others) = (&self.points, &other.points);
        let ends = own.first().zip(others.first()).into_iter().chain(own.last().zip(others.last()));
        let all = own.iter().zip(others).filter(|_| own.len() == others.len());
        ends.chain(all).map(apart).fold((self.length - other.length).abs(), f64::max)
    }
}
