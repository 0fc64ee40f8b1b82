//! A task's kind, its modifiers, and the tasks inside it.

use super::Reading;
use crate::brain::Task;
use crate::brain::author::{Kind, Modifiers, Scoring, Targeting, Utility};
use crate::brain::compile::{MAX_TASKS, TOO_MANY_TASKS};
use crate::scoring;
use crate::yaml::{Fields, MAX_DEPTH, Node, Reader, quoted, same_word, suggest};

const KINDS: usize = 26;
/// The time and memory that a task takes, in values read.
const TASK_COST: usize = 32;

/// The word for each kind of task.
pub const TASK_KINDS: &[&str] = TASK_KEYS.split_at(KINDS).0;

/// The kinds, and then what may stand beside one.
#[rustfmt::skip]
pub(super) const TASK_KEYS: &[&str] = &[
    "idle", "wait", "move_to", "chase", "patrol", "follow", "look_around", "face", "wander", "flee",
    "check", "set", "add", "noise", "forget", "query", "call", "use",
    "sequence", "fallback", "priority", "all", "race", "random", "utility", "states",
    "start", "transitions",
    "name", "was", "when", "while", "cooldown", "repeat", "retry", "invert", "optional", "timeout",
    "weight", "score",
];
pub(super) const UTILITY_KEYS: &[&str] = &["options", "inertia", "every"];
pub(super) const TARGETING_KEYS: &[&str] = &["when", "score", "inertia", "every"];
pub(super) const FACTOR_KEYS: &[&str] = &["of", "range", "curve", "weight"];

impl Reading<'_> {
    /// One that can't be read idles, so that the rest of the brain can still be checked.
    pub(super) fn task(&mut self, r: &mut Reader<'_>, node: &Node) -> Task {
        let node = r.resolve(node);
        let origin = self.origin(&node);
        let (kind, modifiers) = self.nested(r, &node, |this, r| this.parts(r, &node)).unzip();
        let kind = kind.flatten().unwrap_or(Kind::Idle);
        Task { kind, modifiers: modifiers.unwrap_or_default(), origin }
    }

    /// Reads one level deeper. Each file's size and nesting are bounded, but not those of files
    /// together.
    pub(super) fn nested<'f, T>(
        &mut self,
        r: &mut Reader<'f>,
        node: &Node,
        read: impl FnOnce(&mut Self, &mut Reader<'f>) -> Option<T>,
    ) -> Option<T> {
        if self.depth == MAX_DEPTH {
            let levels = MAX_DEPTH + 1;
            let message = format!("tasks are nested {levels} levels deep here");
            return r.fail(node, format!("{message}; the limit is {MAX_DEPTH}"));
        }
        self.tasks += 1;
        if self.tasks == MAX_TASKS + 1 {
            return r.fail(node, TOO_MANY_TASKS);
        }
        if self.tasks > MAX_TASKS || !r.spend(node, TASK_COST) {
            return None;
        }
        self.depth += 1;
        let value = read(self, r);
        self.depth -= 1;
        value
    }

    fn parts(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<(Option<Kind>, Modifiers)> {
        if node.is_list() {
            r.error(node, "a task can't be a list")
                .fix("put the list under `sequence`, or another composite".to_owned());
            return None;
        }
        if !node.is_map() {
            return Some((self.bare(r, node), Modifiers::default()));
        }
        let fields = r.fields(node, "a task", TASK_KEYS)?;
        let modifiers = self.modifiers(r, &fields);
        let kind = fields.one_of(r, &TASK_KEYS[..KINDS]);
        Some((kind.and_then(|(kind, value)| self.kind(r, &fields, kind, value)), modifiers))
    }

    fn bare(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Kind> {
        let Some(word) = node.text().filter(|_| !node.is_null()) else {
            return r.expected(node, "a task");
        };
        let kinds = &TASK_KEYS[..KINDS];
        let (message, help) = match kinds.iter().find(|kind| same_word(word, kind)) {
            Some(&"idle") => return Some(Kind::Idle),
            Some(&"patrol") => return Some(Kind::Patrol),
            Some(kind) => (format!("`{kind}` needs a value"), Some(format!("write `{kind}: …`"))),
            None if self.catalog.tasks.iter().any(|task| task.name == word) => {
                (format!("`{word}` is a game task"), Some(format!("write `call: {word}`")))
            }
            None => {
                let message = format!("there is no task called {}", quoted(word));
                (message, suggest(word, kinds.iter().copied()))
            }
        };
        r.error(node, message).fix(help);
        None
    }

    fn kind(&mut self, r: &mut Reader<'_>, task: &Fields, kind: &str, node: &Node) -> Option<Kind> {
        if kind != "states" {
            task.refuse(r, &["start", "transitions"], "needs `states` beside it");
        }
        Some(match kind {
            "sequence" => Kind::Sequence(self.children(r, node)),
            "fallback" => Kind::Fallback(self.children(r, node)),
            "priority" => Kind::Priority(self.children(r, node)),
            "all" => Kind::All(self.children(r, node)),
            "race" => Kind::Race(self.children(r, node)),
            "random" => Kind::Random(self.children(r, node)),
            "utility" => Kind::Utility(self.utility(r, node)?),
            "states" => Kind::Machine(self.machine(r, task)?),
            "use" => Kind::Use(Box::new(self.used(r, node)?)),
            _ => self.leaf(r, kind, node)?,
        })
    }

    fn children(&mut self, r: &mut Reader<'_>, node: &Node) -> Vec<Task> {
        r.list(node).iter().map(|child| self.task(r, child)).collect()
    }

    fn modifiers(&mut self, r: &mut Reader<'_>, fields: &Fields) -> Modifiers {
        let count = |r: &mut Reader<'_>, node: &Node| r.whole(node, 1..=u32::MAX);
        let passes = |r: &mut Reader<'_>, node: &Node| match node.to_number() {
            Some(_) => count(r, node).map(Some),
            None if node.is("forever") => Some(None),
            None => r.expected(node, "a number of passes, or `forever`"),
        };
        Modifiers {
            name: fields.read(r, "name", Reader::name),
            was: fields.read(r, "was", Reader::names).unwrap_or_default(),
            when: fields.read(r, "when", |r, it| self.condition(r, it)).unwrap_or_default(),
            only_while: fields.read(r, "while", |r, it| self.condition(r, it)).unwrap_or_default(),
            cooldown: fields.read(r, "cooldown", Reader::time),
            repeat: fields.read(r, "repeat", passes),
            retry: fields.read(r, "retry", count),
            invert: fields.read(r, "invert", Reader::flag).unwrap_or(false),
            optional: fields.read(r, "optional", Reader::flag).unwrap_or(false),
            timeout: fields.read(r, "timeout", Reader::time),
            weight: fields.read(r, "weight", Reader::number),
            score: fields.get("score").map(|node| self.scoring(r, node)),
        }
    }

    fn scoring(&mut self, r: &mut Reader<'_>, node: &Node) -> Scoring {
        if node.to_number().is_some() {
            return Scoring::Constant(r.number(node).unwrap_or_default());
        }
        let factors = r.each(node, |r, factor| {
            if !factor.is_map() {
                return Some((self.text(r, factor)?, scoring::Factor::default()));
            }
            let fields = r.fields(factor, "a factor", FACTOR_KEYS)?;
            let of = fields.require(r, "of", |r, node| self.text(r, node));
            of.zip(scoring::read::factor(r, &fields))
        });
        if factors.as_ref().is_some_and(Vec::is_empty) {
            r.expected::<()>(node, "a number or a list of factors");
        }
        Scoring::Factors(factors.unwrap_or_default())
    }

    fn utility(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Utility> {
        if !UTILITY_KEYS.iter().any(|key| node.get(key).is_some()) {
            return Some(Utility::new(self.children(r, node)));
        }
        let fields = r.fields(node, "a utility set", UTILITY_KEYS)?;
        let options = fields.require(r, "options", |r, node| Some(self.children(r, node)));
        let inertia = fields.read(r, "inertia", Reader::number);
        let every = fields.read(r, "every", Reader::time).unwrap_or_default();
        let utility = Utility::new(options?).every(every);
        Some(Utility { inertia: inertia.unwrap_or(utility.inertia), ..utility })
    }

    pub(super) fn targeting(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Targeting> {
        let fields = r.fields(node, "`targeting`", TARGETING_KEYS)?;
        let origin = self.origin(node);
        let inertia = fields.read(r, "inertia", Reader::number);
        Some(Targeting {
            when: fields.read(r, "when", |r, it| self.condition(r, it)).unwrap_or_default(),
            score: fields.get("score").map(|node| self.scoring(r, node)),
            inertia: inertia.unwrap_or(Targeting::default().inertia),
            every: fields.read(r, "every", Reader::time).unwrap_or_default(),
            origin,
        })
    }
}
