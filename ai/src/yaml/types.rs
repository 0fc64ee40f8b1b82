//! The types that a declared key can have: how a value is written, and what reads it.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::keys::Map;
use super::{Node, Reader, listed};
use crate::{Name, Time, Vec3};

/// How a value is written.
#[derive(Clone, Debug)]
pub enum Schema {
    /// One that the schema knows by this name, such as `number`.
    BuiltIn(&'static str),
    /// This word.
    Keyword(&'static str),
    /// A list, or one item alone.
    List(Box<Self>),
    /// A list.
    Row(Box<Self>),
    /// A map whose keys are the user's.
    Named(Box<Self>),
    /// A map with fixed keys.
    Map(Map),
    /// Any of these.
    Either(Vec<Self>),
    /// One that the schema defines once, under this name.
    Alias(&'static str, fn() -> Self),
}

/// Reads a value, or reports why it can't.
pub type Read<T> = fn(&mut Reader<'_>, &Node) -> Option<T>;

/// A schema and its reader.
pub struct Typed<F>(pub Schema, pub F);

/// A [`Typed`] that can be a constant.
pub type Type<T> = Typed<Read<T>>;

/// A function that reads a value.
pub trait Reads<T>: Fn(&mut Reader<'_>, &Node) -> Option<T> {}
impl<T, F: Fn(&mut Reader<'_>, &Node) -> Option<T>> Reads<T> for F {}

impl<F> Typed<F> {
    /// Reads a value of this type.
    pub fn read<T>(&self, r: &mut Reader<'_>, node: &Node) -> Option<T>
    where
        F: Reads<T>,
    {
        self.1(r, node)
    }
}

impl<F> From<Typed<F>> for Schema {
    fn from(typed: Typed<F>) -> Self {
        typed.0
    }
}

/// A schema, a type or a map.
pub trait IntoSchema: Into<Schema> {
    /// This or the other.
    fn or(self, other: impl IntoSchema) -> Schema {
        Schema::Either(vec![self.into(), other.into()])
    }

    /// This schema, read by a function.
    fn by<T, F: Fn(&mut Reader<'_>, &Node) -> Option<T>>(self, read: F) -> Typed<F> {
        Typed(self.into(), read)
    }
}

impl<S: Into<Schema>> IntoSchema for S {}

pub const ANY: Schema = Schema::BuiltIn("any");
/// A map with no keys.
pub const NOTHING: Schema = Schema::BuiltIn("nothing");
pub const WHOLE: Schema = Schema::BuiltIn("whole");
pub const EXPRESSION: Schema = Schema::BuiltIn("expression");
pub const CONDITION: Schema = Schema::Alias("condition", || list(EXPRESSION));
/// What a fact can hold.
pub const VALUE: Schema = Schema::Alias("value", || FLAG.or(NUMBER).or(POINT));
pub const DIRECTION: Schema = Schema::Alias("direction", || {
    Schema::Either(["north", "south", "east", "west"].map(Schema::Keyword).into()).or(POINT)
});
pub const TEXT: Type<String> = Typed(Schema::BuiltIn("text"), |r, node| r.text(node));
pub const NAME: Type<Name> = Typed(Schema::BuiltIn("text"), |r, node| r.name(node));
pub const FLAG: Type<bool> = Typed(Schema::BuiltIn("flag"), |r, node| r.flag(node));
pub const TIME: Type<Time> = Typed(Schema::BuiltIn("time"), |r, node| r.time(node));
pub const NUMBER: Type<f64> = number(|r, node| r.number(node));
pub const SIGNED: Type<f32> = number(|r, node| Some(r.number(node)? as f32));
pub const LENGTH: Type<f32> = number(|r, node| r.length(node));
pub const POSITIVE: Type<f32> = number(|r, node| r.positive(node));
pub const COORDINATE: Type<f32> = number(|r, node| r.coordinate(node));
pub const FRACTION: Type<f64> = number(|r, node| r.number_in(node, 0.0..=1.0));
pub const DEGREES: Type<f64> = number(|r, node| r.number_in(node, 0.0..=360.0));
pub const POINT: Type<Vec3> =
    Typed(Schema::Alias("point", || row(NUMBER).or(TEXT)), |r, node| r.point(node));
pub const POINTS: Type<Vec<Vec3>> =
    Typed(Schema::Alias("points", || list(POINT)), |r, node| r.points(node));

/// A number with a reader of its own.
pub const fn number<T>(read: Read<T>) -> Type<T> {
    Typed(Schema::BuiltIn("number"), read)
}

/// A whole number within the range.
pub fn whole<T>(range: RangeInclusive<T>) -> Typed<impl Reads<T>>
where
    T: TryFrom<i128> + PartialOrd + ToString + Copy,
{
    WHOLE.by(move |r, node| r.whole(node, range.clone()))
}

/// One of these words, read as what stands beside it.
pub fn keywords<T: Clone>(choices: &'static [(&str, T)]) -> Typed<impl Reads<T>> {
    let words = choices.iter().map(|(word, _)| Schema::Keyword(word));
    Schema::Either(words.collect()).by(|r, node| r.keyword(node, choices))
}

/// A [`list`] that is read item by item.
pub fn each<T>(Typed(schema, read): Typed<impl Reads<T>>) -> Typed<impl Reads<Vec<T>>> {
    list(schema).by(move |r, node| r.each(node, |r, item| read(r, item)))
}

/// A list, or one item alone.
pub fn list(item: impl IntoSchema) -> Schema {
    Schema::List(Box::new(item.into()))
}

/// A list, for which one item can't stand.
pub fn row(item: impl IntoSchema) -> Schema {
    Schema::Row(Box::new(item.into()))
}

/// A map from the user's names to these.
pub fn named(value: impl IntoSchema) -> Schema {
    Schema::Named(Box::new(value.into()))
}

/// A default, as a key's help shows it. A number, a flag or a keyword needs no method of its own.
pub trait Shown: Debug {
    /// The text.
    fn shown(&self) -> String {
        format!("{self:?}").trim_end_matches(".0").to_lowercase()
    }
}

impl Shown for bool {}
impl Shown for u8 {}
impl Shown for i32 {}
impl Shown for u32 {}
impl Shown for u64 {}
impl Shown for usize {}
impl Shown for f32 {}
impl Shown for f64 {}
impl Shown for crate::geometry::Channel {}

impl Shown for Time {
    fn shown(&self) -> String {
        if *self == Self::ZERO { "0".into() } else { self.to_string() }
    }
}

impl Shown for Vec3 {
    fn shown(&self) -> String {
        format!("`[{}, {}]`", self.x, self.z)
    }
}

impl Shown for Name {
    fn shown(&self) -> String {
        format!("`{self}`")
    }
}

impl<T: Shown> Shown for Vec<T> {
    fn shown(&self) -> String {
        let words: Vec<_> = self.iter().map(T::shown).collect();
        listed(words.iter().map(String::as_str), "and").replace('`', "")
    }
}
