//! A runtime in words, by what a game can read of it.

use stakeout_ai::brain::{Decision, Outcome, Role};
use stakeout_ai::perception::PerceptionEvent;
use stakeout_ai::{ActorId, EventKind, Name, Runtime, Value, Vec3, Work};

use super::play::{Play, Run};

/// Those of the market whose next steps wait for no route, which a restore plans again.
const UNHURRIED: [&str; 14] = [
    "waiter", "cart", "looker", "turner", "caller", "drummer", "racer", "chooser", "picker",
    "clerk", "watcher", "mate", "listener", "ghost",
];
const TICKS_AHEAD: u32 = 40;

fn point(at: Vec3) -> String {
    format!("[{}, {}, {}]", at.x, at.y + 0.0, at.z)
}

fn handle(id: ActorId) -> String {
    format!("#{}.{}", id.slot(), id.generation())
}

/// All that is true of it now.
pub(super) fn present(runtime: &Runtime) -> Vec<String> {
    let (totals, level) = (runtime.totals(), runtime.navigation().navigator().unwrap());
    let cost = |from, to| level.path_cost(Vec3::xz(from, 5.5), Vec3::xz(to, 5.5));
    let mut lines = vec![
        format!("tick {}, {:?} steps a tick", runtime.now(), runtime.budget().limit(Work::Steps)),
        format!("{} rays and {} deferred", totals.used(Work::Rays), totals.deferred),
        format!("past the door {:.2?}, over the marsh {:.2?}", cost(6.5, 9.5), cost(9.5, 12.5)),
    ];
    for id in runtime.actors() {
        let (agent, percepts) = (runtime.agent(id).unwrap(), runtime.perception().of(id).unwrap());
        let mut say = |words: String| lines.push(format!("{}: {words}", agent.key()));
        let (at, facing) = (point(agent.pose().position()), point(agent.pose().facing()));
        say(format!("{} at {at} facing {facing}, from {}", handle(id), point(agent.home())));
        say(format!("travelled {}, enabled {}", agent.travelled(), agent.is_enabled()));
        for (fact, value) in agent.facts() {
            say(match value {
                Value::Flag(flag) => format!("{fact} is {flag}"),
                Value::Number(number) => format!("{fact} is {number}"),
                Value::Point(at) => format!("{fact} is {}", point(at)),
                Value::Actor(who) => format!("{fact} is {}", handle(who)),
                _ => format!("{fact} is none"),
            });
        }
        if let Some((state, ticks)) = agent.state().zip(agent.time_in_state()) {
            say(format!("in {state} for {ticks}"));
        }
        agent.last_failure().into_iter().for_each(|it| say(format!("last failed: {}", it.name())));
        agent
            .history()
            .iter()
            .for_each(|(tick, it)| say(format!("entered {} at {tick}", it.state)));
        agent.score("work").into_iter().for_each(|score| say(format!("work scored {score}")));
        for part in agent.active_parts() {
            let names = agent.brain().unwrap().part(part).unwrap().names().map(Name::as_str);
            say(format!("runs {} {}", part.index(), names.collect::<Vec<_>>().join("/")));
        }
        for track in percepts.tracks() {
            let senses = ["sight", "hearing", "shared"].map(Name::new);
            let senses = senses.map(|sense| percepts.knows_by(track.who(), sense));
            let (who, at, tick) = (handle(track.who()), point(track.position()), track.sensed());
            say(format!(
                "knows {who} at {at} from {tick} by {senses:?}, rank {}",
                track.priority()
            ));
            say(format!("sees {who}: {}", track.is_seen()));
        }
        percepts.target().into_iter().for_each(|it| say(format!("targets {}", handle(it.who()))));
        for other in runtime.actors().filter(|other| percepts.awareness(*other) > 0.0) {
            say(format!("is {:.3} aware of {}", percepts.awareness(other), handle(other)));
        }
        if let Some(heard) = percepts.noise() {
            say(format!("heard {} at {}", heard.noise.category, heard.tick));
        }
        if let Some(goal) = runtime.navigation().goal(id) {
            say(format!("heads for {}", point(goal)));
        }
    }
    lines
}

/// What the timers, looks and noises that are under way lead to.
pub(super) fn future(play: &mut Play, run: Run, from: u32) -> Vec<String> {
    let mut lines = Vec::new();
    for tick in (from..from + TICKS_AHEAD).filter(|_| run == Run::Market) {
        play.play(tick);
        for event in play.runtime.events() {
            let key = play.runtime.agent(event.actor).unwrap().key();
            let words = match event.kind {
                EventKind::Decision(Decision::Ended(task, _)) if task.role == Role::Composite => {
                    continue;
                }
                EventKind::Decision(Decision::Ended(task, outcome)) => match outcome {
                    Outcome::Done => format!("{} is done", task.name),
                    Outcome::Failed(reason) => format!("{} fails: {}", task.name, reason.name()),
                    Outcome::Cancelled => format!("{} is cancelled", task.name),
                },
                EventKind::Decision(Decision::Entered(entry)) => format!("enters {}", entry.state),
                EventKind::Perception(PerceptionEvent::Heard { noise, .. }) => {
                    format!("hears {}", noise.category)
                }
                EventKind::Perception(PerceptionEvent::Noticed { sense, .. }) => {
                    format!("notices by {sense}")
                }
                EventKind::Perception(PerceptionEvent::Lost { sense, .. }) => {
                    format!("loses by {sense}")
                }
                EventKind::Perception(PerceptionEvent::Forgot { sense: None, .. })
                    if key != "listener" =>
                {
                    "forgets".to_owned()
                }
                _ => continue,
            };
            lines.extend(UNHURRIED.contains(&key).then(|| format!("{tick}: {key} {words}")));
        }
        lines.extend(
            play.game
                .cancelled
                .drain(..)
                .map(|(_, task)| format!("{tick}: the game cancels {task}")),
        );
    }
    lines
}
