//! The reader of a game's lines. Any bytes give a trace or a message, and a sound log gives the states
//! that were written in it, even if it is cut anywhere.

use arbitrary::Arbitrary;
use serde_json::{Value, json};

const FIRST: &str = r#"{"stakeout":1,"states":["s0","s1","s2"],"events":["shout"]}"#;

const RULES: &str = "
duration: 20s
rate: 10
world: {walls: {door: {min: [2, -1], max: [3, 1]}}}
actors: {a0: {sight: {range: 50}}}
allow: [flapping, stuck, in_wall, x_ray]
expect: [always: true]";

/// A log.
#[derive(Arbitrary, Debug)]
pub struct Input {
    lines: Vec<Line>,
    /// Where it is cut.
    length: Option<u16>,
    /// Bytes that are written over its own, each at its place.
    damage: Vec<(u16, u8)>,
}

#[derive(Arbitrary, Debug)]
struct Line {
    /// In hundredths of a second.
    gap: u8,
    actor: u8,
    change: Change,
}

#[derive(Arbitrary, Debug)]
enum Change {
    Gone,
    State(u8),
    Position(i8, i8),
    Sees(bool),
    Knows(bool),
    Target,
    Tasks(Vec<bool>),
    Fact(String),
    Shout,
    Door(bool),
}

impl Line {
    /// Each line brings `a0` back, so that there is somebody to see.
    fn json(&self, hundredths: u32) -> Value {
        let (name, others) =
            (format!("a{}", self.actor % 3), |any: bool| Vec::from_iter(any.then_some("a0")));
        let mut line = json!({"time": f64::from(hundredths) / 100.0, "actors": {"a0": {}}});
        line["actors"][&name] = match &self.change {
            Change::Gone => Value::Null,
            Change::State(state) => json!({"state": format!("s{}", state % 3)}),
            Change::Position(x, z) => json!({"position": [x, z]}),
            Change::Sees(any) => json!({"sees": others(*any)}),
            Change::Knows(any) => json!({"knows": others(*any)}),
            Change::Target => json!({"target": "a0"}),
            Change::Tasks(tasks) => {
                json!({"tasks": Vec::from_iter(tasks.iter().map(bool::to_string))})
            }
            Change::Fact(text) => {
                json!({"facts": {"word": text.chars().take(64).collect::<String>()}})
            }
            Change::Shout | Change::Door(_) => json!({}),
        };
        match self.change {
            Change::Shout => line["events"] = json!([{"actor": name, "name": "shout"}]),
            Change::Door(open) => line["walls"] = json!({"door": {"open": open}}),
            _ => {}
        }
        line
    }
}

/// Panics if the reader does, or if a sound log is misread.
pub fn check(Input { lines, length, damage }: Input) {
    let length = length.map_or(usize::MAX, usize::from);
    let (mut log, mut now) = (format!("{FIRST}\n{{\"time\":0}}\n"), 0);
    let (start, mut states, mut expected) = (log.len(), [None; 3], Vec::new());
    for line in &lines {
        now += u32::from(line.gap) + 1;
        log += &line.json(now).to_string();
        let actor = usize::from(line.actor % 3);
        match line.change {
            _ if now > 2000 || log.len() - start > length => {}
            Change::Gone => states[actor] = None,
            Change::State(state) if states[actor].replace(state % 3) != Some(state % 3) => {
                expected.push(format!("{} a{actor} s{}", now.div_ceil(10), state % 3));
            }
            _ => {}
        }
        log.push('\n');
    }
    let mut log = log.into_bytes();
    log.truncate(start.saturating_add(length));
    let trace = stakeout::probe_log(RULES, &log).unwrap_or_else(|report| panic!("{report}"));
    let entries =
        trace.lines().filter(|it| it.contains(" began in ") || it.contains(" went from "));
    let entered = entries.map(|line| {
        let words: Vec<_> = line.split_whitespace().collect();
        format!("{} {} {}", words[0], words[2], words[words.len() - 1])
    });
    assert_eq!(entered.collect::<Vec<_>>(), expected);

    for (at, byte) in damage {
        let at = usize::from(at) % log.len();
        log[at] = byte;
    }
    let report = stakeout::probe_log(&RULES.replace("allow:", "tags:"), &log).err();
    assert!(!report.as_ref().is_some_and(|it| it.contains("code panicked")), "{report:?}");
}

#[test]
fn a_log_is_read_as_it_was_written() {
    crate::drive(300, 300, check);
}
