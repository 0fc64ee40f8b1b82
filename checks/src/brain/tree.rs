//! Random brains. Every one is valid.

use arbitrary::{Result, Unstructured};
use stakeout_ai::Time;
use stakeout_ai::brain::{GameCall, Machine, State, Targeting, Task, Transition, Travel, Utility};
use stakeout_ai::scoring::Factor;

const CONDITIONS: &[&str] = &[
    "a",
    "b",
    "not a",
    "not b",
    "a and not b",
    "a or b",
    "n > 1",
    "n < 3 and b",
    "sees_target",
    "not sees_target_now",
    "knows_target",
    "heard_noise",
    "not heard_noise",
    "senses(hearing)",
    "knows(sight)",
    "awareness > 0.4",
    "target.age > 0.3s",
    "target.distance < 4",
    "target.facts.n > 1",
    "noise.age < 0.4s",
    "noise != none",
    "foe == none",
    "home.distance > 1",
];
const POINTS: &[&str] =
    &["target", "noise", "home", "spot", "foe", "[2.5, 6.5]", "[6.5, 1.5]", "[4.5, 2.5]"];
pub(super) const READINGS: &[&str] =
    &["a", "b", "n / 4", "awareness", "target.distance / 8", "home.distance / 4"];
const STATES: [&str; 4] = ["one", "two", "three", "four"];

/// The game's tasks. Each is named for how the host replies.
pub(super) const GAME_TASKS: [&str; 4] = ["done", "failed", "later", "running"];

fn time(u: &mut Unstructured<'_>) -> Result<Time> {
    Ok(Time::ticks(u.int_in_range(0..=6)?))
}

pub(super) fn condition(u: &mut Unstructured<'_>) -> Result<&'static str> {
    u.choose(CONDITIONS).copied()
}

/// Applies a change once in so many times.
fn sometimes<T>(
    u: &mut Unstructured<'_>,
    times: u8,
    value: T,
    change: impl FnOnce(T, &mut Unstructured<'_>) -> Result<T>,
) -> Result<T> {
    if u.int_in_range(1..=times)? == times { change(value, u) } else { Ok(value) }
}

pub(super) fn task(u: &mut Unstructured<'_>, depth: u32) -> Result<Task> {
    let is_leaf = depth == 0 || (depth < 3 && u.arbitrary()?);
    let task = if is_leaf { leaf(u)? } else { composite(u, depth - 1)? };
    let task = sometimes(u, 3, task, |it, _| Ok(it.name("named")))?;
    modified(u, task)
}

pub(super) fn modified(u: &mut Unstructured<'_>, mut task: Task) -> Result<Task> {
    task = sometimes(u, 6, task, |it, u| Ok(it.when(condition(u)?)))?;
    task = sometimes(u, 6, task, |it, u| Ok(it.only_while(condition(u)?)))?;
    task = sometimes(u, 8, task, |it, u| Ok(it.cooldown(time(u)?)))?;
    task = sometimes(u, 8, task, |it, u| Ok(it.repeat(u.int_in_range(1..=3)?)))?;
    task = sometimes(u, 16, task, |it, _| Ok(it.repeat_forever()))?;
    task = sometimes(u, 8, task, |it, u| Ok(it.retry(u.int_in_range(1..=3)?)))?;
    task = sometimes(u, 10, task, |it, _| Ok(it.invert()))?;
    task = sometimes(u, 8, task, |it, _| Ok(it.optional()))?;
    sometimes(u, 8, task, |it, u| Ok(it.timeout(time(u)?)))
}

pub(super) fn leaf(u: &mut Unstructured<'_>) -> Result<Task> {
    let point = *u.choose(POINTS)?;
    Ok(match u.int_in_range(0..=24)? {
        0 => Task::idle(),
        1..=4 => Task::wait(time(u)?),
        5 => Task::move_to(point),
        6 => Task::move_to(Travel::to(point).nearest()),
        7 => Task::chase(point),
        8 => Task::patrol(),
        9 => Task::follow([[1.5, 1.5], [2.5, 1.5], [2.5, 2.5]], None),
        10 => Task::look_around(time(u)?),
        11 => Task::face(point),
        12 => Task::keep_facing(point),
        13 => Task::wander(point, 2.0),
        14 => Task::flee(point, 3.0),
        15 => Task::check(condition(u)?),
        16 => Task::set(u.choose(&["a", "b"])?, condition(u)?),
        17 => Task::set(u.choose(&["spot", "foe"])?, point),
        18 => Task::add("n", u.choose(&["1", "-1", "target.distance"])?),
        19 => Task::noise(5.0, "step"),
        20 => Task::forget("target"),
        21 => Task::query("near", "spot", u.arbitrary::<bool>()?.then_some(time(u)?)),
        _ => Task::call(GameCall::new(u.choose(&GAME_TASKS)?).with("at", point)),
    })
}

fn composite(u: &mut Unstructured<'_>, depth: u32) -> Result<Task> {
    let kind = u.int_in_range(0..=9)?;
    let children = (0..u.int_in_range(1..=3)?).map(|_| task(u, depth));
    let children = children.collect::<Result<Vec<_>>>()?;
    Ok(match kind {
        0 => Task::sequence(children),
        1 => Task::fallback(children),
        2 | 3 => Task::priority(children),
        4 => Task::all(children),
        5 => Task::race(children),
        6 => Task::random(children),
        7 => {
            let scored = |it: Task| Ok(it.score(u.choose(READINGS)?, Factor::default()));
            let options = children.into_iter().map(scored).collect::<Result<Vec<_>>>()?;
            sometimes(u, 2, Utility::new(options), |it, u| Ok(it.every(time(u)?)))?.into()
        }
        _ => machine(u, children)?.into(),
    })
}

fn machine(u: &mut Unstructured<'_>, tasks: Vec<Task>) -> Result<Machine> {
    let names = &STATES[..=tasks.len()];
    let mut machine = Machine::default();
    for (name, task) in names.iter().zip(tasks) {
        let mut state = State::new(name).task(task);
        state = sometimes(u, 2, state, |it, u| Ok(it.done(u.choose(names)?)))?;
        state = sometimes(u, 2, state, |it, u| Ok(it.failed(u.choose(names)?)))?;
        machine = machine.state(state);
    }
    let last = u.choose(&[State::new, State::final_done, State::final_failed])?;
    machine = machine.state(last(names[names.len() - 1]));
    for _ in 0..u.int_in_range(0..=4)? {
        let mut it = Transition::to(u.choose(names)?).when(condition(u)?);
        it = sometimes(u, 2, it, |it, u| Ok(it.from(u.choose(names)?)))?;
        it = sometimes(u, 3, it, |it, u| Ok(it.after(time(u)?)))?;
        it = sometimes(u, 3, it, |it, u| Ok(it.cooldown(time(u)?)))?;
        machine = machine.transition(sometimes(u, 4, it, |it, _| Ok(it.restart()))?);
    }
    Ok(machine)
}

pub(super) fn targeting(u: &mut Unstructured<'_>) -> Result<Option<Targeting>> {
    sometimes(u, 4, None, |_, u| {
        let targeting = Targeting::default().score(u.choose(READINGS)?, Factor::default());
        let targeting = sometimes(u, 2, targeting, |it, u| Ok(it.when(condition(u)?)))?;
        sometimes(u, 2, targeting, |it, u| Ok(it.every(time(u)?))).map(Some)
    })
}
