//! A game for the tests: this very test program, started again.
//!
//! | Under `with` | It |
//! |---|---|
//! | `first` | is its first answer, in place of the usual one |
//! | `say` | by tick, is the rest of its answer; or a text, which is the whole line |
//! | `echo` | names a file, to which it adds each line that it is sent |
//! | `range` | has the guard see the thief within so many metres, whatever is between, `late` ticks late |
//! | `run` | is the metres that the guard goes east in each tick |
//! | `fault` | is `exit`, `hang`, `flood`, `chatter`, `long` or `child`, in tick 3 |
//! | `every` | names a file that counts its runs, and how often the `range` works |

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::process::{self, Command};
use std::time::Duration;

use serde_json::{Value, json};

pub(super) const ARGUMENTS: [&str; 4] =
    ["--exact", "games::mock::game", "--ignored", "--nocapture"];

fn append(path: &str, text: &str) -> usize {
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(path)
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    fs::read_to_string(path).unwrap().lines().count()
}

#[test]
#[ignore = "the other tests run it"]
fn game() {
    // The test runner has begun a line.
    println!();
    let (mut with, mut path, mut is_blind) = (Value::Null, Vec::new(), false);
    for line in io::stdin().lines().map(Result::unwrap) {
        let message: Value = serde_json::from_str(&line).unwrap();
        let tick = message["tick"].as_u64();
        if tick.is_none() {
            with = message["with"].clone();
            path = vec![message["actors"]["thief"]["position"].clone()];
            is_blind = with["every"][0].as_str().is_some_and(|file| {
                append(file, "run\n") as u64 % with["every"][1].as_u64().unwrap() != 2
            });
        }
        with["echo"]
            .as_str()
            .inspect(|file| _ = append(file, &format!("{} {line}\n", process::id())));
        let Some(tick) = tick else {
            let usual = json!({"stakeout": 1, "states": ["watch", "chase"], "events": ["shout"]});
            println!("{}", with.get("first").unwrap_or(&usual));
            continue;
        };
        misbehave(with["fault"].as_str().filter(|_| tick == 3));
        let mut answer = with["say"].get(tick.to_string()).cloned().unwrap_or(json!({}));
        if let Some(line) = answer.as_str() {
            println!("{line}");
            continue;
        }
        answer["tick"] = tick.into();
        path.push(
            message["poses"]["thief"].get("position").unwrap_or(path.last().unwrap()).clone(),
        );
        if let Some(range) = with["range"].as_f64() {
            let seen =
                &path[(path.len() - 1).saturating_sub(with["late"].as_u64().unwrap_or(0) as usize)];
            let [x, z] = [0, 2].map(|axis| seen[axis].as_f64().unwrap());
            let sees = !is_blind && x * x + z * z <= range * range;
            answer["actors"]["guard"]["sees"] = json!(Vec::from_iter(sees.then_some("thief")));
        }
        if let Some(step) = with["run"].as_f64() {
            answer["actors"]["guard"]["position"] = json!([step * tick as f64, 0]);
        }
        println!("{answer}");
    }
}

fn misbehave(fault: Option<&str>) {
    let much = "x".repeat(1 << 20);
    match fault {
        Some("exit") => {
            eprintln!("out of cheese\u{1b}[2J");
            process::exit(3);
        }
        Some("complain") => {
            eprintln!("stakeout: the level has no guard\nquitting");
            process::exit(1);
        }
        Some("hang") => std::thread::sleep(Duration::from_secs(600)),
        Some("flood") => (0..40).for_each(|_| {
            println!("{much}");
            eprintln!("{much}");
        }),
        Some("chatter") => loop {
            println!("thinking");
        },
        Some("long") => println!("{{\"padding\": \"{}\"}}", much.repeat(17)),
        Some("child") => {
            let mut child = Command::new("sleep").arg("600").spawn().unwrap();
            append("pids", &format!("{}\n{}\n", process::id(), child.id()));
            child.wait().unwrap();
        }
        _ => {}
    }
}
