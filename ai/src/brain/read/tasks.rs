//! A task's kind, its modifiers, and the tasks inside it.

use super::machine::{self, MACHINE};
use super::{BRAIN, RENAMED, Reading, Word, word};
use crate::brain::Task;
use crate::brain::author::{DEFAULT_INERTIA, Modifiers, Scoring, Targeting, TaskKind, Utility};
use crate::brain::compile::{MAX_TASKS, TOO_MANY_TASKS};
use crate::brain::tasks::WORDS as LEAVES;
use crate::scoring::{self, SHAPING};
use crate::yaml::keys::*;
use crate::yaml::{Fields, MAX_DEPTH, Node, Reader, quoted, same_word, suggest};
use crate::{Name, Time};

/// The time and memory that a task takes, in values read.
const TASK_COST: usize = 32;

pub(super) const ANY_TASK: Schema = Schema::Alias("any_task", || {
    let bare = LEAVES.iter().filter(|word| word.bare.is_some());
    Schema::Either(bare.map(|word| Schema::Keyword(word.as_ref().name)).collect()).or(TEXT).or(TASK)
});
const SCORE: Schema = Schema::Alias("score", || NUMBER.or(list(FACTOR)));

/// The tasks that hold others, but for a machine.
const COMPOSITES: &[Word] = &[
    word(
        key!(r#use = TEXT.or(BRAIN), "Runs another brain: a file, or one written in place."),
        |it, r, node| it.used(r, node).map(Task::subtree),
    ),
    word(
        key!(sequence = list(ANY_TASK), "Runs these in order, until one fails."),
        |it, r, node| Some(Task::sequence(it.children(r, node))),
    ),
    word(
        key!(fallback = list(ANY_TASK), "Runs these in order, until one is done."),
        |it, r, node| Some(Task::fallback(it.children(r, node))),
    ),
    word(
        key!(priority = list(ANY_TASK), "As `fallback`, but an earlier one takes over when it can start." => SwapTasks),
        |it, r, node| Some(Task::priority(it.children(r, node))),
    ),
    word(
        key!(all = list(ANY_TASK), "Runs these together, until all are done or one fails."),
        |it, r, node| Some(Task::all(it.children(r, node))),
    ),
    word(
        key!(race = list(ANY_TASK), "Runs these together, until the first ends."),
        |it, r, node| Some(Task::race(it.children(r, node))),
    ),
    word(key!(random = list(ANY_TASK), "Runs one of these, by `weight`."), |it, r, node| {
        Some(Task::random(it.children(r, node)))
    }),
    word(
        key!(utility = row(ANY_TASK).or(UTILITY), "Runs the one with the highest `score`."),
        |it, r, node| it.utility(r, node).map(Task::from),
    ),
    word(
        key!(plan = PLAN, "Runs the cheapest sequence of actions that meets a goal."),
        |it, r, node| {
            let fields = PLAN.fields(r, node)?;
            let goal = fields.require(r, PLAN.goal, |r, node| it.condition(r, node));
            let actions = fields.require(r, PLAN.actions, |r, node| Some(it.children(r, node)));
            Some(TaskKind::Plan(goal?, actions?).into())
        },
    ),
];

keys! {
    pub TASK("task", "a task") {
        ..LEAVES;
        ..COMPOSITES;
        ..MACHINE;
        name: Name = NAME, "What expectations and traces call it.";
        ..RENAMED;
        when = CONDITION, "Tested at its start.";
        r#while = CONDITION, "Tested in every tick. False cancels it.";
        cooldown: Time = TIME, "How long after it ends it can't start.";
        holding = TEXT, "The token of its squad that it needs to start, and keeps until it ends." => Drop;
        repeat: Option<u32> = Schema::Keyword("forever").or(WHOLE).by(passes), "Runs it this many times, or until it fails." => Double;
        retry: u32 = whole(1..=u32::MAX), "How many tries it gets in all." => Double;
        invert: bool = FLAG, or false, "Swaps done and failed ({}).";
        optional: bool = FLAG, or false, "Counts a failure as done ({}).";
        timeout: Time = TIME, "Fails it with `timeout` after this long.";
        weight: f64 = NUMBER, "Its chance under `random` (1).";
        score = SCORE, "Its score under `utility`.";
        requires = CONDITION, "What must hold while it runs, under `plan`.";
        gives = named(EXPRESSION), "The facts that it sets when it is done, under `plan`." => DropEach;
        cost = EXPRESSION, "Its cost under `plan` (1)." => Double;
    }
    PLAN("plan", "a plan") {
        goal = CONDITION, "What the plan is to bring about.";
        actions = list(ANY_TASK), "The tasks to choose from, each with what it `gives`.";
    }
    UTILITY("utility", "a utility set") {
        options = list(ANY_TASK), "The tasks, each with a `score`.";
        inertia: f64 = NUMBER, or DEFAULT_INERTIA, "Added to the running one's score ({}).";
        every: Time = TIME, "The time between scorings (every tick).";
    }
    pub(super) TARGETING("targeting", "`targeting`") {
        when = CONDITION, "Which hostile tracks count. Each stands as `target` in turn.";
        score = SCORE, "The best above 0 wins.";
        inertia: f64 = NUMBER, or DEFAULT_INERTIA, "Added to the current target's score ({}).";
        every: Time = TIME, "The time between choices (every tick).";
    }
    FACTOR("factor", "a factor") {
        of = EXPRESSION, "The reading. A flag reads 0 or 1.";
        ..SHAPING;
    }
}

/// The word for each kind of task.
pub fn task_kinds() -> Vec<&'static str> {
    let words = LEAVES.iter().chain(COMPOSITES).map(|word| word.as_ref().name);
    words.chain([MACHINE.states.name]).collect()
}

fn find(name: &str) -> Option<&'static Word> {
    LEAVES.iter().chain(COMPOSITES).find(|word| word.as_ref().name == name)
}

/// `None` is for ever.
fn passes(r: &mut Reader<'_>, node: &Node) -> Option<Option<u32>> {
    match node.to_number() {
        Some(_) => r.whole(node, 1..=u32::MAX).map(Some),
        None if node.is("forever") => Some(None),
        None => r.expected(node, "a number of passes, or `forever`"),
    }
}

impl Reading<'_> {
    /// One that can't be read idles, so that the rest of the brain can still be checked.
    pub(super) fn task(&mut self, r: &mut Reader<'_>, node: &Node) -> Task {
        let node = r.resolve(node);
        let origin = self.origin(&node);
        let (kind, modifiers) = self.nested(r, &node, |this, r| this.parts(r, &node)).unzip();
        let kind = kind.flatten().unwrap_or_else(Task::idle).kind;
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

    fn parts(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<(Option<Task>, Modifiers)> {
        if node.is_list() {
            r.error(node, "a task can't be a list")
                .fix("put the list under `sequence`, or another composite".to_owned());
            return None;
        }
        if !node.is_map() {
            return Some((self.bare(r, node), Modifiers::default()));
        }
        let fields = TASK.fields(r, node)?;
        let modifiers = self.modifiers(r, &fields);
        let kind = fields.one_of(r, &task_kinds());
        Some((kind.and_then(|(kind, value)| self.kind(r, &fields, kind, value)), modifiers))
    }

    fn bare(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Task> {
        let Some(word) = node.text().filter(|_| !node.is_null()) else {
            return r.expected(node, "a task");
        };
        let kinds = task_kinds();
        let kind = kinds.iter().find(|kind| same_word(word, kind));
        if let Some(task) = kind.and_then(|kind| find(kind)?.bare) {
            return Some(task());
        }
        let (message, help) = match kind {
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

    fn kind(&mut self, r: &mut Reader<'_>, task: &Fields, kind: &str, node: &Node) -> Option<Task> {
        let Some(word) = find(kind) else { return self.machine(r, task).map(Task::from) };
        machine::refuse_parts(r, task);
        word.read(self, r, node)
    }

    fn children(&mut self, r: &mut Reader<'_>, node: &Node) -> Vec<Task> {
        r.list(node).iter().map(|child| self.task(r, child)).collect()
    }

    fn modifiers(&mut self, r: &mut Reader<'_>, fields: &Fields) -> Modifiers {
        Modifiers {
            name: TASK.name.read(r, fields),
            was: RENAMED.was.read(r, fields).unwrap_or_default(),
            when: fields.read(r, TASK.when, |r, it| self.condition(r, it)).unwrap_or_default(),
            only_while: fields
                .read(r, TASK.r#while, |r, it| self.condition(r, it))
                .unwrap_or_default(),
            cooldown: TASK.cooldown.read(r, fields),
            repeat: TASK.repeat.read(r, fields),
            retry: TASK.retry.read(r, fields),
            invert: TASK.invert.read(r, fields),
            optional: TASK.optional.read(r, fields),
            timeout: TASK.timeout.read(r, fields),
            weight: TASK.weight.read(r, fields),
            score: fields.get(TASK.score).map(|node| self.scoring(r, node)),
            holding: fields.read(r, TASK.holding, |r, it| self.reference(r, it)),
            requires: fields
                .read(r, TASK.requires, |r, it| self.condition(r, it))
                .unwrap_or_default(),
            gives: fields.read(r, TASK.gives, |r, it| self.changes(r, it)).unwrap_or_default(),
            cost: fields.read(r, TASK.cost, |r, it| self.text(r, it)),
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
            let fields = FACTOR.fields(r, factor)?;
            let of = fields.require(r, FACTOR.of, |r, node| self.text(r, node));
            of.zip(scoring::read::factor(r, &fields))
        });
        if factors.as_ref().is_some_and(Vec::is_empty) {
            r.expected::<()>(node, "a number or a list of factors");
        }
        Scoring::Factors(factors.unwrap_or_default())
    }

    fn utility(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Utility> {
        if !UTILITY.keys().iter().any(|key| node.get(key.name).is_some()) {
            return Some(Utility::new(self.children(r, node)));
        }
        let fields = UTILITY.fields(r, node)?;
        let options = fields.require(r, UTILITY.options, |r, node| Some(self.children(r, node)));
        let inertia = UTILITY.inertia.read(r, &fields);
        let every = UTILITY.every.read(r, &fields).unwrap_or_default();
        Some(Utility::new(options?).every(every).inertia(inertia))
    }

    pub(super) fn targeting(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Targeting> {
        let fields = TARGETING.fields(r, node)?;
        Some(Targeting {
            origin: self.origin(node),
            inertia: TARGETING.inertia.read(r, &fields),
            when: fields.read(r, TARGETING.when, |r, it| self.condition(r, it)).unwrap_or_default(),
            score: fields.get(TARGETING.score).map(|node| self.scoring(r, node)),
            every: TARGETING.every.read(r, &fields).unwrap_or_default(),
        })
    }
}
