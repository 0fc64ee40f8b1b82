//! Ends what a saved brain was running and the new one is not, and reports every change.

use super::revive::{Kept, Revival};
use crate::Name;
use crate::brain::executor::Reply;
use crate::brain::{Activity, CallId, Decision, Outcome, Role};
use crate::saved::{self, Fate, STATE, Stage, TRANSITION, Thing};

/// What a task, or a transition with a cooldown, goes by.
fn label(part: &saved::Part) -> String {
    match part.name {
        Some(name) => name.to_string(),
        None if part.kind == "call" => part.subject.clone(),
        None if part.kind == TRANSITION => format!("to {}", part.subject),
        None => part.kind.to_string(),
    }
}

impl Revival<'_> {
    /// It goes innermost first, as a cancel does.
    pub(super) fn farewell(&mut self, kept: &Kept) {
        let saved = self.saved;
        let tasks = saved.tasks.iter().map(|task| (task.part, Ok(task)));
        let mut running: Vec<_> =
            tasks.chain(saved.states.iter().map(|it| (it.part, Err(it)))).collect();
        running.sort_by_key(|(part, _)| std::cmp::Reverse(*part));
        for (_, it) in running {
            match it {
                Ok(task) if task.stage == Stage::Due => {}
                Ok(task) => self.end_task(task, kept),
                Err(state) => self.leave(state, kept),
            }
        }
        for &(old, timer) in &saved.cooldowns {
            let new = self.pairing.new_of[old as usize].map(|new| &self.pairing.new.parts[new]);
            let is_kept = new.is_some_and(|part| part.modifiers.contains(&"cooldown".into()));
            if !is_kept && self.times.at(timer.until) > self.times.now {
                (self.note)(
                    Thing::Cooldown,
                    &label(&self.pairing.old.parts[old as usize]),
                    Fate::Dropped,
                );
            }
        }
    }

    fn cancel(&mut self, name: Name, role: Role) {
        self.emit(Decision::Ended(Activity { name, role, part: None }, Outcome::Cancelled));
    }

    /// The name that a part of the old brain has now.
    fn new_name(&self, old: usize) -> Option<Name> {
        self.pairing.new.parts[self.pairing.new_of[old]?].name
    }

    fn end_task(&mut self, task: &saved::Task, kept: &Kept) {
        let (old, outline) = (task.part as usize, &self.pairing.old);
        let part = &outline.parts[old];
        let is_task =
            |it: usize| outline.parts[it].kind != STATE && outline.parts[it].kind != TRANSITION;
        let is_leaf = || !outline.within(old).skip(1).any(is_task);
        let ends_inside = task.stage == Stage::Running && !kept.insides.contains(&old);
        if ends_inside {
            task.call.iter().for_each(|call| self.hang_up(call, part.subject.as_str().into()));
            match part.kind.as_str() {
                "call" => self.cancel(part.subject.as_str().into(), Role::Call),
                _ => self.cancel(part.kind, if is_leaf() { Role::Leaf } else { Role::Composite }),
            }
        }
        let new_name = self.new_name(old).filter(|_| kept.outsides.contains(&old));
        match (part.name, new_name) {
            (Some(name), None) => self.cancel(name, Role::Name),
            (Some(name), Some(now)) if name != now => {
                (self.note)(Thing::Task, name.as_str(), Fate::Renamed(now));
            }
            _ => {}
        }
        let is_cut_short = ends_inside || !kept.outsides.contains(&old);
        if is_cut_short && (part.name.is_some() || (is_leaf() && part.kind != "states")) {
            let runs = |new: usize| kept.due.contains(&new) || kept.outsides.contains(&old);
            let fate = if self.pairing.new_of[old].is_some_and(runs) {
                Fate::Restarted
            } else {
                Fate::Dropped
            };
            (self.note)(Thing::Task, &label(part), fate);
        }
    }

    /// A call that the host has just answered is over for it.
    fn hang_up(&mut self, call: &saved::Call, task: Name) {
        if Reply::from(call.reply).is_an_end() {
            self.services.dropped += 1;
        } else {
            self.cancelled.push((CallId { actor: self.id, serial: call.serial }, task));
        }
        if let Some((state, _)) = call.state {
            let top = !self.saved.states.iter().any(|it| self.pairing.old.is_top(it.part as usize));
            self.emit(Decision::Left { state, top });
        }
    }

    fn leave(&mut self, state: &saved::State, kept: &Kept) {
        let old = state.part as usize;
        let Some(name) = self.pairing.old.parts[old].name else { return };
        let idles = self.pairing.old.children[old].is_empty() && !state.is_due;
        if idles && !kept.idlers.contains(&old) {
            self.cancel("idle".into(), Role::Leaf);
        }
        match self.new_name(old).filter(|_| kept.states.contains(&old)) {
            Some(now) if now == name => {}
            Some(now) => (self.note)(Thing::State, name.as_str(), Fate::Renamed(now)),
            None => {
                self.emit(Decision::Left { state: name, top: self.pairing.old.is_top(old) });
                (self.note)(Thing::State, name.as_str(), Fate::Dropped);
            }
        }
    }
}
