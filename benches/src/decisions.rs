//! A crowd of trees: a `priority` of four branches, each kept while its flag is set and each a
//! sequence of two waits.

use std::error::Error;

use stakeout_ai::brain::{Decision, Role, Task};
use stakeout_ai::geometry::Walls;
use stakeout_ai::{ActorId, ActorType, Brain, EventKind, Name, Pose, Runtime, Settings, Time};

use crate::Dice;

/// The branches of the tree, and so the flags of an agent.
pub const BRANCHES: usize = 4;
/// Agents that are this many apart have the same waits.
const KINDS: usize = 6;

/// The ticks that an agent's wait lasts. Branch k has waits 2k and 2k + 1.
pub fn length(agent: usize, wait: usize) -> u64 {
    3 + ((agent + wait) % KINDS) as u64
}

/// An agent, and the wait that it started.
pub type Start = (u32, u8);

/// Every agent's flags, of which a hundredth as many as there are agents flip in each tick.
#[derive(Debug)]
pub struct Flags {
    dice: Dice,
    /// By agent, a bit for each branch.
    pub of: Vec<u8>,
    /// The agent and the branch of each flag that has just flipped.
    pub flipped: Vec<(usize, usize)>,
}

impl Flags {
    /// Random flags, the same in every run.
    pub fn new(agents: usize) -> Self {
        let mut dice = Dice::new(5);
        let of = (0..agents).map(|_| dice.bits() as u8 % (1 << BRANCHES)).collect();
        Self { dice, of, flipped: Vec::new() }
    }

    /// Makes one tick's flips.
    pub fn flip(&mut self) {
        self.flipped.clear();
        for _ in 0..self.of.len() / 100 {
            let [agent, branch] = [self.of.len(), BRANCHES].map(|n| self.dice.bits() as usize % n);
            self.of[agent] ^= 1 << branch;
            self.flipped.push((agent, branch));
        }
    }
}

/// The trees in a runtime, as a game has them.
#[derive(Debug)]
pub struct Forest {
    runtime: Runtime,
    walls: Walls,
    agents: Vec<ActorId>,
    facts: [Name; BRANCHES],
}

impl Forest {
    /// One agent for each set of flags.
    pub fn new(flags: &Flags) -> Result<Self, Box<dyn Error>> {
        let facts = ["first", "second", "third", "fourth"].map(Name::new);
        let kinds = (0..KINDS).map(|kind| Ok(ActorType::default().with_brain(tree(kind, facts)?)));
        let kinds = kinds.collect::<Result<Vec<_>, Box<dyn Error>>>()?;
        let (mut runtime, mut agents) = (Runtime::new(Settings::default()), Vec::new());
        for (index, bits) in flags.of.iter().enumerate() {
            let agent =
                runtime.spawn(&index.to_string(), &kinds[index % KINDS], Pose::default())?;
            for (branch, fact) in facts.into_iter().enumerate() {
                runtime.set_fact(agent, fact, bits >> branch & 1 == 1)?;
            }
            agents.push(agent);
        }
        Ok(Self { runtime, walls: Walls::default(), agents, facts })
    }

    /// Hands over the flags that flipped, and ticks.
    pub fn tick(&mut self, flags: &Flags) -> Result<(), stakeout_ai::Error> {
        for &(agent, branch) in &flags.flipped {
            let flag = flags.of[agent] >> branch & 1 == 1;
            self.runtime.set_fact(self.agents[agent], self.facts[branch], flag)?;
        }
        self.runtime.tick(1, &mut self.walls);
        Ok(())
    }

    /// The waits that started in the last tick.
    pub fn starts(&self) -> impl Iterator<Item = Start> {
        self.runtime.events().iter().filter_map(|event| match event.kind {
            EventKind::Decision(Decision::Started(task)) if task.role == Role::Leaf => {
                // After the root come a sequence and its two waits, for each branch.
                let part = task.part?.index() - 1;
                Some((event.actor.slot() as u32, (part / 3 * 2 + part % 3 - 1) as u8))
            }
            _ => None,
        })
    }

    /// The bytes that the executor keeps for one agent.
    pub fn bytes(&self) -> Result<usize, stakeout_ai::Error> {
        Ok(self.runtime.agent(self.agents[0])?.executor_bytes())
    }
}

fn tree(kind: usize, facts: [Name; BRANCHES]) -> Result<Brain, stakeout_ai::brain::BrainError> {
    let branches = facts.iter().enumerate().map(|(branch, fact)| {
        let waits = [0, 1].map(|step| Task::wait(Time::ticks(length(kind, 2 * branch + step))));
        Task::sequence(waits).only_while(fact.as_str())
    });
    let brain = Brain::builder(Task::priority(branches));
    facts.iter().fold(brain, |brain, fact| brain.fact(fact.as_str(), false)).build()
}
