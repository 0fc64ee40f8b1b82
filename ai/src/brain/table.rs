//! Chooses among a `priority`'s children by looking the flags up in a table.
//!
//! Asking each child in turn costs a mispredicted branch or two. Where the children's conditions
//! are only a few flags, every answer is worked out once, when the brain is built.

use super::condition::Condition;
use super::definition::{Node, NodeId, Op};

/// The most children, and the widest span of flags that they may read.
const MOST: usize = u8::BITS as usize;

#[derive(Debug)]
pub(super) struct DecisionTable {
    /// The place of the lowest flag that is read.
    shift: u32,
    verdicts: [Verdict; 1 << MOST],
    /// What to run for each child, once its conditions are known to hold.
    bodies: [NodeId; MOST],
}

/// What one setting of the flags allows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    /// A bit for each child that may start.
    starts: u8,
    /// A bit for each child that may go on, and has none before it that may start.
    stays: u8,
}

/// A child whose start and end depend on nothing but facts that are flags.
struct Branch<'a> {
    to_start: Option<&'a Condition>,
    to_keep: Option<&'a Condition>,
    body: NodeId,
}

impl<'a> Branch<'a> {
    fn new(id: NodeId, nodes: &'a [Node]) -> Option<Self> {
        let Op::Guard(guard) = &nodes[id].op else {
            return surely_starts(id, nodes).then_some(Self {
                to_start: None,
                to_keep: None,
                body: id,
            });
        };
        let is_plain = guard.to_start.only_facts
            && guard.cooldown.is_none()
            && guard.token.is_none()
            && surely_starts(guard.child, nodes);
        // A guard with a name or a claim must run, to see the end.
        let body = if nodes[id].activity.is_some() || guard.ends_claim { id } else { guard.child };
        is_plain.then_some(Self {
            to_start: Some(&guard.to_start),
            to_keep: guard.to_keep.as_ref(),
            body,
        })
    }
}

/// Whether no condition inside the task can leave it with nothing to do.
fn surely_starts(id: NodeId, nodes: &[Node]) -> bool {
    match &nodes[id].op {
        Op::Sequence(children) => {
            children.first().is_some_and(|first| surely_starts(*first, nodes))
        }
        _ => nodes[id].leaf().is_some_and(|leaf| leaf.condition().is_none()),
    }
}

impl DecisionTable {
    /// The table for these children, if they suit one.
    pub(super) fn new(children: &[NodeId], nodes: &[Node]) -> Option<Box<Self>> {
        let branches = children.iter().map(|&child| Branch::new(child, nodes));
        let branches: Vec<_> = branches.collect::<Option<_>>()?;
        let conditions = branches.iter().filter_map(|branch| branch.to_start);
        let read = conditions.fold(0, |read, condition| read | condition.set | condition.clear);
        if read == 0 || read >> read.trailing_zeros() >> MOST != 0 || branches.len() > MOST {
            return None;
        }
        let shift = read.trailing_zeros();
        Some(Box::new(Self {
            shift,
            verdicts: std::array::from_fn(|flags| Verdict::new(&branches, (flags as u64) << shift)),
            bodies: std::array::from_fn(|place| branches.get(place).map_or(0, |it| it.body)),
        }))
    }

    #[inline(always)]
    pub(super) fn verdict(&self, flags: u64) -> Verdict {
        self.verdicts[usize::from((flags >> self.shift) as u8)]
    }

    #[inline(always)]
    pub(super) fn body(&self, place: usize) -> NodeId {
        self.bodies[place]
    }
}

impl Verdict {
    fn new(branches: &[Branch<'_>], flags: u64) -> Self {
        let holds = |condition: Option<&Condition>| condition.is_none_or(|it| it.matches(flags));
        let (mut starts, mut stays) = (0, 0);
        for (place, branch) in branches.iter().enumerate() {
            stays |= u8::from(starts == 0 && holds(branch.to_keep)) << place;
            starts |= u8::from(holds(branch.to_start)) << place;
        }
        Self { starts, stays }
    }

    /// The first child that may start.
    #[inline(always)]
    pub(super) fn first(self) -> Option<usize> {
        (self.starts != 0).then(|| self.starts.trailing_zeros() as usize)
    }

    /// Whether the running child goes on. It is false for any number that is no child's place.
    #[inline(always)]
    pub(super) fn keeps(self, place: u32) -> bool {
        place < MOST as u32 && self.stays >> place & 1 == 1
    }
}
