//! What Stakeout adds to a tick of a game with ten actors, and how fast it judges a log of them.
//!
//! The game is this program again, with its answers ready. The peer is a loop that only sends it a
//! line and reads one back.

use std::error::Error;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use stakeout_benches::percentile;

const TICKS: u32 = 60_000;
const ROUNDS: usize = 5;
const FIRST: &str = r#"{"stakeout":1,"states":["patrol","chase"],"events":[]}"#;

const EXPECT: &str = "
expect:
  - {each: guards, whenever: it.noticed(thief), then: it.state == chase, within: 0.5s}
  - never: any(guards, it.sees(thief) and it.state == patrol)
  - always: distance(guards[0], thief) > 0.1
";

const CAST: &str = "
game: bench
actors:
  guards: {count: 9, position: [0, 0], sight: {range: 8}}
  thief: {position: [50, 0]}
script: [{at: 0s, move: {actor: thief, to: [[50, 9], [60, 9]], loop: true}}]";

/// All ten move in every tick, and each guard changes its mind every two seconds.
fn actors(tick: u32) -> String {
    let (along, sees) = (f64::from(tick % 240) * 0.037, tick % 240 >= 120);
    let (state, sees) = if sees { ("chase", r#""thief""#) } else { ("patrol", "") };
    let guards = (0..9).map(|number| {
        format!(
            r#""guards[{number}]":{{"position":[{along:.3},0,{number}],"facing":[0.707,0,-0.707],"state":"{state}","sees":[{sees}]}},"#
        )
    });
    format!(r#""actors":{{{}"thief":{{"position":[50,0,{along:.3}]}}}}"#, String::from_iter(guards))
}

fn game() -> io::Result<()> {
    let (answers, mut out) = (Vec::from_iter((0..240).map(actors)), io::stdout().lock());
    let mut lines = io::stdin().lines();
    lines.next();
    writeln!(out, "{FIRST}")?;
    lines.zip(0..).try_for_each(|(_, tick)| {
        out.write_all(format!("{{\"tick\":{tick},{}}}\n", answers[tick % 240]).as_bytes())
    })
}

fn bare_loop() -> Result<(), Box<dyn Error>> {
    let mut game = Command::new(env::current_exe()?);
    let mut game = game.arg("game").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = game.stdin.take().zip(game.stdout.take()).ok_or("no pipes")?;
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    for _ in 0..TICKS + 2 {
        input.write_all(b"{}\n")?;
        line.clear();
        output.read_until(b'\n', &mut line)?;
    }
    drop(input);
    Ok(game.wait().map(drop)?)
}

fn median(
    mut work: impl FnMut() -> Result<(), Box<dyn Error>>,
) -> Result<Duration, Box<dyn Error>> {
    let time = |_| {
        let started = Instant::now();
        work().map(|()| started.elapsed())
    };
    Ok(percentile(&mut (0..ROUNDS).map(time).collect::<Result<Vec<_>, _>>()?, 50))
}

fn measure() -> Result<(), Box<dyn Error>> {
    let (folder, program) = (tempfile::tempdir()?, env::current_exe()?);
    let lines = (0..=TICKS)
        .map(|tick| format!("{{\"time\":{:.4},{}}}\n", f64::from(tick) / 60.0, actors(tick)));
    let log = format!("{FIRST}\n{}", String::from_iter(lines));
    fs::write(folder.path().join("play.jsonl"), &log)?;
    fs::write(folder.path().join("a.rules.yaml"), EXPECT)?;
    fs::write(folder.path().join("a.yaml"), format!("duration: {TICKS} ticks{CAST}{EXPECT}"))?;
    let run = |words: &[&str]| {
        let ran = Command::new(&program).arg("run").args(words).current_dir(&folder).output()?;
        if ran.status.success() { Ok(()) } else { Err(String::from_utf8(ran.stdout)?.into()) }
    };
    let game = ["a.yaml", "--", program.to_str().ok_or("the path is not text")?, "game"];
    let [bare, whole] = [median(bare_loop)?, median(|| run(&game))?].map(|time| time / TICKS);
    let own = whole.saturating_sub(bare);
    println!(
        "a tick: {whole:.1?}, against {bare:.1?} for the bare loop; Stakeout's share is {own:.1?}"
    );
    let (time, megabytes) =
        (median(|| run(&["a.rules.yaml", "--log", "play.jsonl"]))?, log.len() as f64 / 1e6);
    println!(
        "a log of {megabytes:.0} MB: {time:.2?}, {:.0} MB a second",
        megabytes / time.as_secs_f64()
    );
    Ok(())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    match env::args().nth(1).as_deref() {
        Some("run") => return Ok(stakeout::main(stakeout::Registry::new())),
        Some("game") => game()?,
        _ => measure()?,
    }
    Ok(ExitCode::SUCCESS)
}
