//! Parts of a brain that can never take effect.

use super::Compiler;
use crate::brain::author;
use crate::brain::definition::{Machine, StateBody};
use crate::{Rate, Time};

impl Compiler<'_> {
    pub(super) fn warn_of_dead_parts(&mut self, written: &author::Machine, machine: &Machine) {
        let reached = reachable(machine);
        for (_, state) in written.states.iter().enumerate().filter(|(at, _)| reached >> at & 1 == 0)
        {
            let message = format!("nothing leads to the state `{}`", state.name);
            self.warn(state.origin, message, "add a transition or an edge to it, or remove it");
        }
        for (later, transition) in written.transitions.iter().enumerate() {
            if let Some(earlier) = hidden_by(written, machine, later) {
                let (to, other) = (transition.to.name, written.transitions[earlier].to.name);
                let message = format!(
                    "this transition to `{to}` is never taken: the earlier one to `{other}` matches first"
                );
                self.warn(transition.origin, message, "put the narrower transition first");
            }
        }
    }
}

/// A bit for each state that the start leads to.
fn reachable(machine: &Machine) -> u64 {
    let mut reached = 1_u64 << machine.start;
    let mut open = vec![machine.start];
    while let Some(from) = open.pop() {
        let state = &machine.states[from];
        if matches!(state.body, StateBody::Final { .. }) {
            continue;
        }
        let transitions = machine.transitions.iter().filter(|it| it.from >> from & 1 == 1);
        for to in transitions.map(|it| it.to).chain(state.done).chain(state.failed) {
            if reached >> to & 1 == 0 {
                reached |= 1 << to;
                open.push(to);
            }
        }
    }
    reached
}

/// The earlier transition that leaves this one no state to match in, with those before it.
fn hidden_by(written: &author::Machine, machine: &Machine, later: usize) -> Option<usize> {
    let transition = &machine.transitions[later];
    let after = |index: usize| written.transitions[index].after.unwrap_or_default();
    let mut open = transition.from & u64::MAX >> (64 - machine.states.len());
    (0..later).find(|&index| {
        let earlier = &machine.transitions[index];
        if earlier.cooldown.is_none()
            && is_no_longer(after(index), after(later))
            && transition.when.implies(&earlier.when)
        {
            open &= !earlier.from;
        }
        open == 0
    })
}

/// Whether the first time is no longer than the second, at the slowest rate and at the fastest.
fn is_no_longer(first: Time, second: Time) -> bool {
    let mut rates = [1, 1000].into_iter().filter_map(|hertz| Rate::new(hertz).ok());
    rates.all(|rate| first.to_ticks(rate) <= second.to_ticks(rate))
}
