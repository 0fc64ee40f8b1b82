//! Syntax to parts: what each word means.

use super::syntax::Form;
use super::{Op, Path, Problem, Span, Step, Subexpression, Syntax, Type, Value, operators};
use crate::Name;

/// The words that an expression may use, beyond `true`, `false`, `none`, `abs` and `.x`, `.y`, `.z`.
/// It is asked first, so its words shadow those.
pub trait Vocabulary: Sized {
    /// One of its words, resolved.
    type Term;

    /// What the step that starts a path means, or `None` if the word is unknown. Match users'
    /// names against [`Step::word`] first, and then built-in words against [`Step::key`].
    fn word(&mut self, path: &mut Path<'_>) -> Result<Option<Subexpression<Self::Term>>, Problem>;

    /// What the step after a dot means, or `None` if `of` has no such member.
    fn member(
        &mut self,
        of: &Subexpression<Self::Term>,
        path: &mut Path<'_>,
    ) -> Result<Option<Subexpression<Self::Term>>, Problem>;

    /// The words that could start a path, or that could follow `of`, for suggestions.
    fn known(&self, of: Option<&Subexpression<Self::Term>>) -> Vec<String>;

    /// What a bare word means only where it is compared with `other`, if anything.
    fn beside(&mut self, _other: &Subexpression<Self::Term>, _word: &str) -> Option<Value> {
        None
    }

    /// Every name that a part of [`Type::Name`] can be, or `None` if it can be any.
    fn names(&self, _of: &Subexpression<Self::Term>) -> Option<Vec<Name>> {
        None
    }
}

pub(super) type Checked<V> = Result<Subexpression<<V as Vocabulary>::Term>, Problem>;

impl Syntax {
    /// Resolves its words, and checks that its type fits `wanted`.
    pub fn check<V: Vocabulary>(&self, vocabulary: &mut V, wanted: Type) -> Checked<V> {
        if matches!(wanted, Type::Actor | Type::Point)
            && let Some(named) = self.as_named(vocabulary)
        {
            return expect(named, wanted);
        }
        expect(self.resolve(vocabulary)?, wanted)
    }

    /// What a numeral or a quoted text names, since an actor may be called `7`.
    pub(super) fn as_named<V: Vocabulary>(
        &self,
        vocabulary: &mut V,
    ) -> Option<Subexpression<V::Term>> {
        let word = self.word().filter(|_| !matches!(self.form, Form::Path(..)))?.to_owned();
        let step = Step { word, span: self.span, arguments: None, whole: self.span };
        path(vocabulary, None, &[step], self.span).ok()
    }

    fn resolve<V: Vocabulary>(&self, vocabulary: &mut V) -> Checked<V> {
        let part = |op, kind, operands| Ok(Subexpression { op, operands, kind, span: self.span });
        let mut each = |operands: &[Syntax], wanted| -> Result<Vec<_>, Problem> {
            operands.iter().map(|operand| operand.check(vocabulary, wanted)).collect()
        };
        match &self.form {
            Form::Number(number, _) => Ok(constant((*number).into(), self.span)),
            Form::Time(time, _) => part(Op::Time(*time), Type::Time, Vec::new()),
            Form::Quoted(text) => Ok(constant(Name::new(text).into(), self.span)),
            Form::Point(coordinates) => point(each(coordinates, Type::Number)?, self.span),
            Form::Not(operand) => {
                part(Op::Not, Type::Flag, vec![operand.check(vocabulary, Type::Flag)?])
            }
            Form::And(operands) => part(Op::And, Type::Flag, each(operands, Type::Flag)?),
            Form::Or(operands) => part(Op::Or, Type::Flag, each(operands, Type::Flag)?),
            Form::Negate(operand) => {
                operators::negate(operand.check(vocabulary, Type::Any)?, self.span)
            }
            Form::Arithmetic(signs, operands) => {
                operators::arithmetic(signs, each(operands, Type::Any)?, self.span)
            }
            Form::Compare(comparison, operands) => {
                operators::compare(vocabulary, *comparison, operands, self.span)
            }
            Form::Path(head, steps) => {
                let head = head.as_ref().map(|head| head.resolve(vocabulary)).transpose()?;
                path(vocabulary, head, steps, self.span)
            }
        }
    }
}

pub(super) fn constant<T>(value: Value, span: Span) -> Subexpression<T> {
    Subexpression { span, ..Subexpression::constant(value) }
}

pub(super) fn expect<T>(part: Subexpression<T>, wanted: Type) -> Result<Subexpression<T>, Problem> {
    if part.kind.fits(wanted) {
        return Ok(part);
    }
    let problem = Problem::new(part.span, format!("{wanted} is wanted here, not {}", part.kind));
    Err(match (wanted, part.kind) {
        (Type::Flag, Type::Number | Type::Ticks) => problem.help("compare it, as in `… > 0`"),
        (Type::Flag, Type::Time) => problem.help("compare it, as in `… > 1s`"),
        (Type::Flag, Type::Actor | Type::Point | Type::Name) => {
            problem.help("compare it, as in `… != none`")
        }
        _ => problem,
    })
}

fn point<T>(operands: Vec<Subexpression<T>>, span: Span) -> Result<Subexpression<T>, Problem> {
    if !(2..=3).contains(&operands.len()) {
        return Err(Problem::new(span, "a point is `[x, z]` or `[x, y, z]`"));
    }
    let number = |part: &Subexpression<T>| match part.op {
        Op::Constant(Value::Number(number)) => Some(number),
        _ => None,
    };
    Ok(match operands.iter().map(number).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, z]) => constant(super::evaluate::on_floor(x, z).into(), span),
        _ => Subexpression { op: Op::Point, operands, kind: Type::Point, span },
    })
}

fn path<V: Vocabulary>(
    vocabulary: &mut V,
    mut of: Option<Subexpression<V::Term>>,
    steps: &[Step],
    whole: Span,
) -> Checked<V> {
    let mut path = Path { steps, at: 0, called: false };
    loop {
        let found = match &of {
            None => vocabulary.word(&mut path)?,
            Some(of) => vocabulary.member(of, &mut path)?,
        };
        let mut part = match found {
            Some(part) => part,
            None => built_in(vocabulary, of, &mut path)?,
        };
        let step = path.step();
        if !path.called {
            step.take(0, 0, &step.word)?;
        }
        part.span = Span { start: whole.start, end: step.whole.end };
        if path.at + 1 == steps.len() {
            return Ok(part);
        }
        (of, path.at, path.called) = (Some(part), path.at + 1, false);
    }
}

fn built_in<V: Vocabulary>(
    vocabulary: &mut V,
    of: Option<Subexpression<V::Term>>,
    path: &mut Path<'_>,
) -> Checked<V> {
    let step = path.step();
    let part = |op, kind, operand| {
        Ok(Subexpression { op, operands: vec![operand], kind, span: step.span })
    };
    match (of, step.key().as_str()) {
        (None, "true" | "yes" | "on") => Ok(Subexpression::constant(true.into())),
        (None, "false" | "no" | "off") => Ok(Subexpression::constant(false.into())),
        (None, "none") => Ok(Subexpression::constant(Value::None)),
        (None, "abs") => {
            let operand = path.arguments(1, 1, "abs(n)")?[0].check(vocabulary, Type::Number)?;
            part(Op::Abs, operand.kind, operand)
        }
        (Some(of), axis @ ("x" | "y" | "z")) if of.kind.fits(Type::Point) => {
            part(Op::Coordinate(usize::from(axis.as_bytes()[0] - b'x')), Type::Number, of)
        }
        (of, _) => Err(unknown(vocabulary, of.as_ref(), step)),
    }
}

fn unknown<V: Vocabulary>(
    vocabulary: &V,
    of: Option<&Subexpression<V::Term>>,
    step: &Step,
) -> Problem {
    let word = &step.word;
    let (message, common): (_, &[&str]) = match of {
        None if step.is_call() => (format!("there is no function called `{word}`"), &["abs"]),
        None => (format!("nothing is called `{word}`"), &["true", "false", "none"]),
        Some(of) if of.kind.fits(Type::Point) => {
            (format!("{} has no `{word}`", of.kind), &["x", "y", "z"])
        }
        Some(of) => (format!("{} has no `{word}`", of.kind), &[]),
    };
    let mut known = vocabulary.known(of);
    known.extend(common.iter().map(|word| (*word).to_owned()));
    let problem = Problem::new(step.span, message);
    let is_value = |text: &str| known.iter().any(|it| it == text) || text.parse::<f64>().is_ok();
    match word.split_once('-') {
        Some((first, _)) if is_value(first) => problem.help("minus needs a space on each side"),
        _ => problem.suggest(word, known),
    }
}
