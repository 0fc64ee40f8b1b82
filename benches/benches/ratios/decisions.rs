//! 10,000 trees, against `bonsai-bt`.

use std::error::Error;
use std::time::Duration;

use bonsai_bt::Behavior::{self, Action, Select, Sequence, WaitForever, While};
use bonsai_bt::{ActionArgs, BT, Event, Status, UpdateArgs};
use stakeout_benches::decisions::{BRANCHES, Flags, Forest, Start, length};
use stakeout_benches::{cpu_time, percentile};

const AGENTS: usize = 10_000;
const TICKS: u64 = 300;
const ROUNDS: usize = 5;
const MOST_BYTES: usize = 128;

#[derive(Clone, Copy, Debug)]
enum Leaf {
    /// Whether this flag is set.
    Flag(u8),
    /// A wait that is walked to afresh in every tick, so it must know if it is over.
    ReactiveWait(u8),
    /// No branch can run.
    Idle,
    /// Runs while this is the first branch whose flag is set. One past the last is for none.
    Chosen(u8),
    /// A wait whose place the tree keeps.
    Wait(u8),
}

/// The wait under way, and the tick at which it ends.
type Progress = Option<(u8, u64)>;

/// The tree as its documentation would have it: reactive nodes, walked from the top in each tick.
pub(crate) fn reactive() -> Result<f64, Box<dyn Error>> {
    let branch = |k: u8| {
        let leaves = [Leaf::Flag(k), Leaf::ReactiveWait(2 * k), Leaf::ReactiveWait(2 * k + 1)];
        Sequence(leaves.map(Action).into()).memory(false)
    };
    let branches = (0..BRANCHES as u8).map(branch).chain([Action(Leaf::Idle)]);
    ratio(&Select(branches.collect()).memory(false))
}

/// The tree rewritten so that a tick in which nothing changes walks three nodes and copies none.
pub(crate) fn tuned() -> Result<f64, Box<dyn Error>> {
    let chosen = |k: u8, body| While(Box::new(Action(Leaf::Chosen(k))), body);
    let branch = |k: u8| chosen(k, vec![Action(Leaf::Wait(2 * k)), Action(Leaf::Wait(2 * k + 1))]);
    let none = chosen(BRANCHES as u8, vec![WaitForever]);
    ratio(&While(Box::new(WaitForever), (0..BRANCHES as u8).map(branch).chain([none]).collect()))
}

/// The sides take turns at a whole run, and each one's median run counts.
fn ratio(tree: &Behavior<Leaf>) -> Result<f64, Box<dyn Error>> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (our_time, our_starts) = run_ours()?;
        let (their_time, their_starts) = run_theirs(tree);
        if let Some(tick) = our_starts.iter().zip(&their_starts).position(|(a, b)| a != b) {
            return Err(format!("the two sides start different tasks in tick {tick}").into());
        }
        ours.push(our_time);
        theirs.push(their_time);
    }
    let [ours, theirs] = [ours, theirs].map(|mut runs| percentile(&mut runs, 50) / TICKS as u32);
    eprintln!("a tick takes {ours:.1?}, and {theirs:.1?} in bonsai-bt");
    Ok(theirs.as_secs_f64() / ours.as_secs_f64())
}

/// The time that a run took, and the tasks that it started.
type Run = (Duration, Vec<Vec<Start>>);

fn run_ours() -> Result<Run, Box<dyn Error>> {
    let mut flags = Flags::new(AGENTS);
    let mut forest = Forest::new(&flags)?;
    if forest.bytes()? > MOST_BYTES {
        return Err(format!("the executor keeps {} bytes an agent", forest.bytes()?).into());
    }
    let (mut total, mut starts, mut result) = (Duration::ZERO, Vec::new(), Ok(()));
    for _ in 0..TICKS {
        flags.flip();
        total += cpu_time(|| result = forest.tick(&flags));
        result?;
        starts.push(forest.starts().collect());
    }
    Ok((total, starts))
}

fn run_theirs(tree: &Behavior<Leaf>) -> Run {
    let mut flags = Flags::new(AGENTS);
    let mut trees: Vec<BT<Leaf, Progress>> =
        (0..AGENTS).map(|_| BT::new(tree.clone(), None)).collect();
    let (mut total, mut starts) = (Duration::ZERO, Vec::new());
    let (mut started, update) = (Vec::with_capacity(AGENTS), Event::from(UpdateArgs { dt: 1.0 }));
    for now in 0..TICKS {
        flags.flip();
        started.clear();
        total += cpu_time(|| {
            for (agent, (tree, &flags)) in trees.iter_mut().zip(&flags.of).enumerate() {
                let mut step = Step { agent, flags, now, started: &mut started };
                tree.tick(&update, &mut |args: ActionArgs<'_, Event, Leaf>, progress| {
                    (step.leaf(*args.action, progress), args.dt)
                });
            }
        });
        starts.push(started.clone());
    }
    (total, starts)
}

/// One agent in one tick.
struct Step<'a> {
    agent: usize,
    flags: u8,
    now: u64,
    started: &'a mut Vec<Start>,
}

impl Step<'_> {
    #[inline]
    fn leaf(&mut self, leaf: Leaf, progress: &mut Progress) -> Status {
        match leaf {
            Leaf::Flag(branch) if self.flags >> branch & 1 == 1 => Status::Success,
            Leaf::Flag(_) => Status::Failure,
            Leaf::Idle => {
                *progress = None;
                Status::Running
            }
            Leaf::Chosen(branch)
                if (self.flags | 1 << BRANCHES).trailing_zeros() == branch.into() =>
            {
                Status::Running
            }
            Leaf::Chosen(_) => {
                *progress = None;
                Status::Success
            }
            Leaf::ReactiveWait(wait) => match *progress {
                Some((second, _)) if wait % 2 == 0 && second == wait + 1 => Status::Success,
                Some((current, end)) if current == wait && self.now < end => Status::Running,
                Some((current, _)) if current == wait => {
                    *progress = None;
                    if wait % 2 == 0 {
                        self.start(wait + 1, progress);
                        return Status::Success;
                    }
                    Status::Running
                }
                _ => self.start(wait, progress),
            },
            Leaf::Wait(wait) => match *progress {
                None => self.start(wait, progress),
                // A tree that has ended starts again in the next tick.
                Some((_, end)) if self.now < end + u64::from(wait % 2) => Status::Running,
                Some(_) => {
                    *progress = None;
                    Status::Success
                }
            },
        }
    }

    fn start(&mut self, wait: u8, progress: &mut Progress) -> Status {
        *progress = Some((wait, self.now + length(self.agent, wait.into())));
        self.started.push((self.agent as u32, wait));
        Status::Running
    }
}
