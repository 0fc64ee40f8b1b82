use super::*;
use crate::brain::compile::Words;
use crate::brain::executor::CallState;
use crate::brain::{Call, CallId, GameTask, Reply};
use crate::words::is_name;

#[cfg(feature = "yaml")]
keys! {
    KEYS("call", "`call`") {
        task = TEXT, "The game's task.";
        with = named(EXPRESSION), "Its arguments.";
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(call = TEXT.or(KEYS), "Runs a task of the game's own."), |reading, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let task = fields.require(r, KEYS.task, |r, it| reading.reference(r, it));
        let with = fields.get(KEYS.with).map_or(Some(Vec::new()), |it| reading.named_texts(r, it));
        Some(Task::call(GameCall { task: task?, arguments: with? }))
    });

impl Task {
    /// Calls one of the game's own tasks.
    pub fn call(call: impl Into<GameCall>) -> Self {
        let call = call.into();
        let name = call.task.name;
        leaf("call", move |compiler, _| compiler.invocation(&call)).calling(name)
    }
}

/// The game task that [`Task::call`] calls, and its arguments. A task's name converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct GameCall {
    task: Reference,
    arguments: Vec<(Reference, Text)>,
}

impl GameCall {
    /// A call of the game task with this name.
    pub fn new(task: &str) -> Self {
        Self { task: task.into(), arguments: Vec::new() }
    }

    /// Gives a parameter the value of an expression.
    pub fn with(mut self, parameter: &str, value: &str) -> Self {
        self.arguments.push((parameter.into(), value.into()));
        self
    }
}

impl From<&str> for GameCall {
    fn from(task: &str) -> Self {
        Self::new(task)
    }
}

impl Compiler<'_> {
    fn invocation(&mut self, call: &GameCall) -> Option<Invocation> {
        let catalog = self.catalog;
        let names: Vec<_> = catalog.tasks.iter().map(GameTask::name).collect();
        let on_trust = GameTask::new(call.task.name.as_str()).with_any_parameters();
        let task = if catalog.any_task && !names.contains(&call.task.name) {
            &on_trust
        } else if names.is_empty() {
            let message = format!("there is no game task called `{}`", call.task.name);
            let help = "give it a stand-in under a scenario's `tasks`, or register it in the game";
            self.error(call.task.origin, message).help = Some(help.to_owned());
            return None;
        } else {
            &catalog.tasks[self.find(call.task, "game task", &names)?]
        };
        self.note((task.name, &task.needs));
        if task.keeps > 0 {
            self.note(task.keeps);
        }
        let is_given = |name| call.arguments.iter().any(|(given, _)| given.name == name);
        for missing in task.parameters.iter().filter(|it| it.required && !is_given(it.name)) {
            let kind = Type::from(missing.kind);
            let message = format!("`{}` needs `{}`, {kind}", task.name, missing.name);
            self.error(call.task.origin, message).help = Some("give it under `with`".to_owned());
        }
        let arguments = call.arguments.iter();
        let arguments: Vec<_> =
            arguments.filter_map(|(name, text)| self.argument(task, *name, text)).collect();
        let definition = &mut self.definition;
        definition.most_arguments = definition.most_arguments.max(arguments.len());
        definition.calls.push(task.keeps);
        let index = definition.calls.len() - 1;
        Some(Invocation { task: task.name, needs: task.needs.clone(), arguments, index })
    }

    fn argument(
        &mut self,
        task: &GameTask,
        given: Reference,
        text: &Text,
    ) -> Option<(Name, Type, Expression)> {
        self.note(given.name);
        let names: Vec<_> = task.parameters.iter().map(|parameter| parameter.name).collect();
        let kind = if task.any_parameters && !names.contains(&given.name) {
            Type::Any
        } else {
            let what = format!("parameter of `{}`", task.name);
            task.parameters[self.find(given, &what, &names)?].kind.into()
        };
        let word = matches!(kind, Type::Name | Type::Any).then(|| self.bare_word(text, kind));
        Some((given.name, kind, self.expression(word.flatten().as_ref().unwrap_or(text), kind)?))
    }

    /// A single word that means nothing else stands for itself: `with: {clip: wave}`.
    fn bare_word(&mut self, text: &Text, kind: Type) -> Option<Text> {
        let parameter = text.source.strip_prefix('$');
        let value = text.parameters.iter().find(|(name, _)| Some(name.as_str()) == parameter);
        let word = value.map_or(&text.source, |(_, value)| value);
        let mut words = Words::new(&mut self.definition, self.catalog, text);
        let is_free = match Expression::compile(&text.source, text, &mut words, kind) {
            Ok(meaning) => meaning.root().as_term() == Some(&crate::brain::Term::Suspect),
            Err(_) => true,
        };
        (is_name(word) && is_free).then(|| Text { source: format!("'{word}'"), ..text.clone() })
    }
}

#[derive(Debug)]
pub(in crate::brain) struct Invocation {
    pub(in crate::brain) task: Name,
    pub(in crate::brain) needs: Vec<Name>,
    pub(in crate::brain) arguments: Vec<(Name, Type, Expression)>,
    /// Its place among the brain's calls.
    pub(in crate::brain) index: usize,
}

impl Leaf for Invocation {
    /// A call's state is on the agent, where the game's answer can find it between decisions.
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, (): &mut (), fresh: bool) -> Status {
        if fresh {
            if !Leaf::is_able(self, &it.scope.knowledge()) {
                return it.fail(Reason::NotCapable);
            }
            self.dial(it);
        }
        let Some(state) = it.scope.agent.calls[self.index] else { return Status::Running };
        let mut reply = state.reply;
        if reply == Reply::Running {
            self.read_arguments(it);
            let call = CallId { actor: it.scope.id, serial: state.serial };
            let call = &mut Call::new(it.scope.reborrow(), call, id, self);
            reply = if fresh { it.host.start(call) } else { it.host.step(call) };
            it.scope.agent.calls[self.index].iter_mut().for_each(|it| it.reply = reply);
        }
        match reply {
            Reply::Done => return Status::Done,
            Reply::Failed(reason) => return it.fail(Reason::Game(reason)),
            Reply::Later => it.scope.alarm.watch(WakeOn::ANSWER),
            Reply::Running => it.scope.alarm.stay_awake(),
        }
        Status::Running
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        self.needs.iter().all(|need| knowledge.agent.can.contains(need))
    }

    fn end(&self, it: &mut Executor<'_>, _: NodeId, is_cancelled: bool) {
        let Some(call) = it.scope.agent.calls[self.index].take() else { return };
        if is_cancelled && call.reply.is_an_end() {
            // The host has just answered, so the call is over for it.
            it.scope.services.dropped += 1;
        } else if is_cancelled {
            it.host.cancel(CallId { actor: it.scope.id, serial: call.serial }, self.task);
        }
        if let Some(state) = call.reported {
            let top = !it.scope.program.definition().has_top_machine;
            it.scope.emit(Decision::Left { state, top });
            it.scope.agent.state.take_if(|(current, _)| top && *current == state);
        }
    }

    fn describe(&self, (): (), it: &Describer<'_>, _: NodeId, saved: &mut saved::Task) {
        // The tick in which a state was reported is kept only for the agent's own.
        let since = |state| it.agent.state.filter(|it| it.0 == state).map_or(0, |it| it.1);
        saved.call = it.agent.calls[self.index].map(|call| saved::Call {
            serial: call.serial,
            reply: call.reply.into(),
            state: call.reported.map(|state| (state, since(state))),
            kept: it.agent.kept[self.index].to_vec(),
        });
    }

    fn revive(&self, it: &mut Reviving<'_, '_>) -> Result<Option<()>, Error> {
        let Some(call) = &it.saved.call else { return Ok(None) };
        let (agent, times) = (&mut *it.revival.agent, it.revival.times);
        let (serial, reported) = (call.serial, call.state.map(|(state, _)| state));
        agent.calls[self.index] = Some(CallState { serial, reply: call.reply.into(), reported });
        let kept = &mut agent.kept[self.index];
        kept.grow_to(call.kept.len());
        call.kept.iter().for_each(|byte| _ = kept.push(*byte));
        if !it.program.definition().has_top_machine {
            let state = call.state.map(|(state, since)| (state, times.past(since)));
            agent.state = state.into_iter().chain(agent.state).max_by_key(|it| it.1);
        }
        Ok(Some(()))
    }
}

impl Invocation {
    fn dial(&self, it: &mut Executor<'_>) {
        let agent = &mut *it.scope.agent;
        let serial = agent.calls_made;
        agent.calls_made = serial.wrapping_add(1);
        agent.kept[self.index].clear();
        agent.calls[self.index] = Some(CallState { serial, reply: Reply::Running, reported: None });
        let call = CallId { actor: it.scope.id, serial };
        it.scope.emit(Decision::Called { task: self.task, call });
    }

    fn read_arguments(&self, it: &mut Executor<'_>) {
        it.scope.services.arguments.clear();
        for (name, kind, expression) in &self.arguments {
            let knowledge = it.scope.knowledge();
            let value = match (kind, expression.evaluate(&knowledge)) {
                (Type::Point, value) => Value::from(knowledge.point_of(value)),
                (_, time @ Value::Time(_)) => time.to_number(it.scope.services.rate).into(),
                (_, value) => value,
            };
            let had_room = it.scope.services.arguments.push((*name, value));
            debug_assert!(had_room, "room was made when the brain was added");
        }
    }
}
