//! Calls of the game's own tasks.

use super::Compiler;
use super::vocabulary::Words;
use crate::Name;
use crate::brain::GameTask;
use crate::brain::author::{GameCall, Reference, Text};
use crate::brain::condition::Expression;
use crate::brain::definition::Invocation;
use crate::expression::Type;
use crate::words::is_name;

impl Compiler<'_> {
    pub(super) fn invocation(&mut self, call: &GameCall) -> Option<Box<Invocation>> {
        let catalog = self.catalog;
        let names: Vec<_> = catalog.tasks.iter().map(GameTask::name).collect();
        let on_trust = GameTask::new(call.task.name.as_str()).with_any_parameters();
        let task = if catalog.any_task && !names.contains(&call.task.name) {
            &on_trust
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
        Some(Box::new(Invocation { task: task.name, needs: task.needs.clone(), arguments, index }))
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
        let mut words = Words::new(&mut self.definition, text);
        (is_name(word) && Expression::compile(&text.source, text, &mut words, kind).is_err())
            .then(|| Text { source: format!("'{word}'"), ..text.clone() })
    }
}
