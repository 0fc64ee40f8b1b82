//! An expression as it was written, before its words mean anything.

use super::{Arithmetic, Comparison, Problem, Span};
use crate::{Name, Time};

/// A parsed stretch of text, such as an argument of a call.
#[derive(Clone, Debug)]
pub struct Syntax {
    pub(super) form: Form,
    pub(super) span: Span,
}

/// A chain of one operator is flat, so only brackets make a tree deep.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Number(f64, String),
    Time(Time, String),
    Quoted(String),
    Point(Vec<Syntax>),
    /// Steps joined by dots, from nothing or from a bracketed value.
    Path(Option<Box<Syntax>>, Vec<Step>),
    Not(Box<Syntax>),
    Negate(Box<Syntax>),
    And(Vec<Syntax>),
    Or(Vec<Syntax>),
    Arithmetic(Vec<Arithmetic>, Vec<Syntax>),
    Compare(Comparison, Vec<Syntax>),
}

impl Syntax {
    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Its text, if it could be a name and nothing more: `hide`, `p[0]`, `7`.
    pub fn word(&self) -> Option<&str> {
        match &self.form {
            Form::Number(_, text) | Form::Time(_, text) | Form::Quoted(text) => Some(text),
            Form::Path(None, steps) => match steps.as_slice() {
                [step] if step.arguments.is_none() => Some(&step.word),
                _ => None,
            },
            _ => None,
        }
    }

    /// Reads it as the name of `what`, such as "a state".
    pub fn name(&self, what: &str) -> Result<Name, Problem> {
        let problem = || Problem::new(self.span, format!("the name of {what} is wanted here"));
        self.word().map(Name::new).ok_or_else(problem)
    }
}

/// One word of a path, with its arguments: the `sees(player)` of `guard.sees(player)`.
#[derive(Clone, Debug)]
pub struct Step {
    /// As written, with its index if it has one: `p[0]`. Users' names are matched against this.
    pub word: String,
    /// Where the word stands.
    pub span: Span,
    /// What stands between its brackets, if it has any.
    pub arguments: Option<Vec<Syntax>>,
    /// Where the word and its arguments stand.
    pub(super) whole: Span,
}

impl Step {
    /// The word in lower case with `_` for `-`. Built-in words are matched against this.
    pub fn key(&self) -> String {
        self.word.to_ascii_lowercase().replace('-', "_")
    }

    /// Whether brackets follow the word.
    pub fn is_call(&self) -> bool {
        self.arguments.is_some()
    }

    /// Its arguments, of which there must be from `least` to `most`, as `usage` shows.
    pub fn take(&self, least: usize, most: usize, usage: &str) -> Result<&[Syntax], Problem> {
        let arguments = self.arguments.as_deref().unwrap_or_default();
        if (least..=most).contains(&arguments.len()) {
            return Ok(arguments);
        }
        let wanted = match (least, most) {
            (0, 0) => "no arguments".to_owned(),
            (1, 1) => "1 argument".to_owned(),
            _ if least == most => format!("{least} arguments"),
            _ => format!("{least} or {most} arguments"),
        };
        let message = format!("`{}` takes {wanted}, but has {}", self.word, arguments.len());
        Err(Problem::new(self.whole, message).help(format!("write `{usage}`")))
    }
}

/// A place in a run of steps joined by dots.
#[derive(Debug)]
pub struct Path<'a> {
    pub(super) steps: &'a [Step],
    pub(super) at: usize,
    /// Whether the vocabulary has asked for the current step's arguments.
    pub(super) called: bool,
}

impl<'a> Path<'a> {
    /// The step to resolve.
    pub fn step(&self) -> &'a Step {
        &self.steps[self.at]
    }

    /// The current step's arguments, of which there must be from `least` to `most`, as `usage`
    /// shows. Arguments that nobody asks for are an error.
    pub fn arguments(
        &mut self,
        least: usize,
        most: usize,
        usage: &str,
    ) -> Result<&'a [Syntax], Problem> {
        self.called = true;
        self.step().take(least, most, usage)
    }

    /// Moves to the next step, for a word that means nothing alone, as `usage` shows:
    /// `facts.NAME`.
    pub fn advance(&mut self, usage: &str) -> Result<&'a Step, Problem> {
        let step = self.step();
        step.take(0, 0, usage)?;
        if self.at + 1 == self.steps.len() {
            let message = format!("`{}` is not a value by itself", step.word);
            return Err(Problem::new(step.span, message).help(format!("write `{usage}`")));
        }
        self.at += 1;
        Ok(self.step())
    }
}
