//! An expression whose names and types have been checked.

use std::sync::Arc;

use super::{Context, Parameters, Problem, Span, Type, Value, Vocabulary, parse};
use crate::Time;

/// A checked expression over the terms `T` of some vocabulary, with its text. A clone shares both.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression<T> {
    text: Arc<str>,
    root: Arc<Subexpression<T>>,
}

impl<T> Expression<T> {
    /// Reads `text`, which must give a value that fits `wanted`.
    pub fn compile(
        text: &str,
        parameters: &dyn Parameters,
        vocabulary: &mut impl Vocabulary<Term = T>,
        wanted: Type,
    ) -> Result<Self, Problem> {
        let mut root = parse::parse(text, parameters)?.check(vocabulary, wanted)?;
        root.shrink();
        Ok(Self { text: text.into(), root: Arc::new(root) })
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of one of its parts.
    pub fn text_of(&self, part: &Subexpression<T>) -> &str {
        self.text.get(part.span.start..part.span.end).unwrap_or_default()
    }

    /// The whole of it, as a part.
    #[inline]
    pub fn root(&self) -> &Subexpression<T> {
        &self.root
    }

    /// Its value now.
    #[inline]
    pub fn evaluate(&self, context: &impl Context<T>) -> Value {
        self.root.evaluate(context)
    }

    /// Whether it is true now.
    #[inline]
    pub fn holds(&self, context: &impl Context<T>) -> bool {
        self.root.holds(context)
    }
}

/// An operator or a term, with its operands.
#[derive(Clone, Debug, PartialEq)]
pub struct Subexpression<T> {
    /// What it does.
    pub op: Op<T>,
    /// What it does it to.
    pub operands: Vec<Subexpression<T>>,
    /// The type of its value.
    pub kind: Type,
    /// Where it stands in the text.
    pub span: Span,
}

impl<T> Subexpression<T> {
    /// A term of the vocabulary. The checker gives it its span.
    pub fn term(term: T, kind: Type, operands: Vec<Self>) -> Self {
        Self { op: Op::Term(term), operands, kind, span: Span::default() }
    }

    /// A value that is known at load. The checker gives it its span.
    pub fn constant(value: Value) -> Self {
        let op = Op::Constant(value);
        Self { op, operands: Vec::new(), kind: value.kind(), span: Span::default() }
    }

    /// Gives back the spare room in its lists, which is over half of what it takes as it is built.
    fn shrink(&mut self) {
        self.operands.shrink_to_fit();
        self.operands.iter_mut().for_each(Self::shrink);
    }

    /// Its term, if it is one.
    pub fn as_term(&self) -> Option<&T> {
        match &self.op {
            Op::Term(term) => Some(term),
            _ => None,
        }
    }

    /// Whether it is a point written as `[x, y, z]`, even with a height of zero.
    pub fn has_height(&self) -> bool {
        matches!(self.op, Op::Point) && self.operands.len() == 3
    }

    /// Visits itself and every part inside it, outermost first and from left to right.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.walk(visit));
    }

    /// Whether it, or any part inside it, is a term that passes `test`.
    pub fn has_term(&self, test: &impl Fn(&T) -> bool) -> bool {
        self.as_term().is_some_and(test) || self.operands.iter().any(|part| part.has_term(test))
    }

    /// Whether the two mean the same, however they were spaced and bracketed.
    pub fn means_the_same(&self, other: &Self) -> bool
    where
        T: PartialEq,
    {
        self.op == other.op
            && self.operands.len() == other.operands.len()
            && self.operands.iter().zip(&other.operands).all(|(a, b)| a.means_the_same(b))
    }
}

/// What a [`Subexpression`] does.
#[derive(Clone, Debug, PartialEq)]
pub enum Op<T> {
    /// A value that is known at load.
    Constant(Value),
    /// A time as written. The rate turns it into ticks.
    Time(Time),
    /// A word of the vocabulary, which the context reads.
    Term(T),
    /// Holds when its one operand does not.
    Not,
    /// Holds when all its operands do.
    And,
    /// Holds when any operand does.
    Or,
    /// Compares two operands. [`Comparison::Near`] may have a third, its tolerance.
    Compare(Comparison),
    /// Joins its operands from left to right, with one operator between each two.
    Arithmetic(Vec<Arithmetic>),
    /// Its operand, with the other sign.
    Negate,
    /// Its operand, with no sign.
    Abs,
    /// The point with its two or three operands as coordinates.
    Point,
    /// Coordinate 0, 1 or 2 of its operand.
    Coordinate(usize),
    /// The time that its operand, a number of ticks, lasts.
    Ticks,
}

/// An operator that compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
    /// `~=`
    Near,
}

impl Comparison {
    pub(super) const SYMBOLS: [(&str, Self); 7] = [
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
        ("~=", Self::Near),
    ];

    /// Whether it is `==` or `!=`, the only ones that say anything about `none`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

/// An operator of arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
}
