//! Declaring keys. A key's type, default and help stand once, beside the code that reads it. The
//! reader, the JSON Schema and the mutants all follow from that.
//!
//! ```
//! use stakeout_ai::yaml::{NoFiles, Reader, keys::*};
//!
//! const REACH: f32 = 1.5;
//!
//! keys! {
//!     // The map's name in the schema, and in messages. Keys that are only shared need neither.
//!     SHOVE("shove", "`shove`") {
//!         force: f32 = LENGTH, "Newtons." => Double;
//!         reach: f32 = LENGTH, or REACH, "Metres ({}).";
//!         r#move = EXPRESSION.or(list(POINT)), "Whom to shove.";
//!     }
//! }
//!
//! let read = Reader::load("a.yaml", "force: 2", &NoFiles, |r, node| {
//!     let fields = SHOVE.fields(r, node)?;
//!     assert!(!fields.has(SHOVE.r#move));
//!     Some((SHOVE.force.require(r, &fields)?, SHOVE.reach.read(r, &fields)))
//! });
//! assert_eq!(read.unwrap(), (2.0, 1.5));
//! assert_eq!((SHOVE.reach.help)(), "Metres (1.5).");
//! ```
//!
//! - A key with a Rust type reads itself. `SCHEMA.by(function)` makes a type of your own. A key with
//!   none gives its [`Node`], or is read with context: `fields.read(r, KEY, |r, node| …)`.
//! - The help must show a default, as `{}`. Any expression will do, so a builder that must work
//!   without YAML keeps its constant or its `Default`, and the key names that.
//! - Times are doubled and conditions negated by `mutate`. `=>` names another [`Mutation`].
//! - `..OTHER;` takes in all the keys of another map, or of a list of words.
//! - A *word* is anything that is `AsRef<Declaration>`, such as `(key!(wait = TIME, "Waits."), read)`.
//!   [`Fields::word`] finds the one of a list that is given.

use std::ops::Deref;

pub use super::types::*;
use super::{Fields, Node, Reader};
pub use crate::{key, keys};

/// What the schema and the mutants know of a key.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// As the manual spells it.
    pub name: &'static str,
    /// How its value is written. It is a function so that a map can hold itself.
    pub schema: fn() -> Schema,
    /// What an editor shows.
    pub help: fn() -> String,
    /// How `mutate` spoils it, where its schema does not say.
    pub mutation: Option<Mutation>,
}

/// A mistake that could be made in a brain, a query or a sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// The number is doubled.
    Double,
    /// The last number of the list is doubled.
    DoubleLast,
    /// The key is dropped, if its flag is set.
    DropFlag,
    /// The key is dropped.
    Drop,
    /// Each entry of the map is dropped.
    DropEach,
    /// The key, which leads out of a state, is dropped.
    DropEdge,
    /// Each test of the list is dropped.
    DropTests,
    /// Each task of the list is swapped with the next.
    SwapTasks,
}

impl Declaration {
    /// A number that one of a game's own parts takes.
    pub fn parameter(name: &'static str) -> Self {
        Self { name, ..key!(any = NUMBER, "A setting of one of the game's own parts.") }
    }

    /// All that a part takes, given with their defaults.
    pub fn parameters(all: &[(&'static str, f64)]) -> Vec<Self> {
        all.iter().map(|(name, _)| Self::parameter(name)).collect()
    }
}

/// A key's name from a Rust identifier, which for a keyword has `r#` in front.
pub const fn unraw(identifier: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = identifier.as_bytes() { identifier.split_at(2).1 } else { identifier }
}

/// A declared key, and how to read it.
pub struct Key<const HAS_DEFAULT: bool = false, T = Node> {
    declaration: Declaration,
    read: Read<T>,
    default: Option<fn() -> T>,
}

impl Key {
    /// A key that gives its node.
    pub const fn new(declaration: Declaration) -> Self {
        Self { declaration, read: |_, node| Some(node.clone()), default: None }
    }

    /// The key, with its value read by this function.
    pub const fn typed<T>(self, read: Read<T>) -> Key<false, T> {
        Key { declaration: self.declaration, read, default: None }
    }
}

impl<T> Key<false, T> {
    /// The key, with a default.
    pub const fn or(self, default: fn() -> T) -> Key<true, T> {
        Key { declaration: self.declaration, read: self.read, default: Some(default) }
    }

    /// Its value, if it is given and good.
    pub fn read(&self, r: &mut Reader<'_>, fields: &Fields) -> Option<T> {
        fields.read(r, self, self.read)
    }

    /// Its value. It is an error to leave it out.
    pub fn require(&self, r: &mut Reader<'_>, fields: &Fields) -> Option<T> {
        fields.require(r, self, self.read)
    }
}

impl<T> Key<true, T> {
    /// Its value, or its default if it is left out or has been reported.
    pub fn read(&self, r: &mut Reader<'_>, fields: &Fields) -> T {
        fields.read(r, self, self.read).unwrap_or_else(|| self.default())
    }

    /// What it is when it is left out.
    pub fn default(&self) -> T {
        self.default.expect("only `or` makes such a key")()
    }
}

impl<const HAS_DEFAULT: bool, T> Key<HAS_DEFAULT, T> {
    /// Changes a setting only if the key is given, for a map that is laid over other settings.
    pub fn set(&self, r: &mut Reader<'_>, fields: &Fields, setting: &mut T) {
        fields.set(r, self, self.read, setting);
    }
}

impl<const HAS_DEFAULT: bool, T> Clone for Key<HAS_DEFAULT, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<const HAS_DEFAULT: bool, T> Copy for Key<HAS_DEFAULT, T> {}

impl<const HAS_DEFAULT: bool, T> Deref for Key<HAS_DEFAULT, T> {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.declaration
    }
}

impl<const HAS_DEFAULT: bool, T> AsRef<Declaration> for Key<HAS_DEFAULT, T> {
    fn as_ref(&self) -> &Declaration {
        self
    }
}

impl AsRef<Self> for Declaration {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<T> AsRef<Declaration> for (Declaration, T) {
    fn as_ref(&self) -> &Declaration {
        &self.0
    }
}

/// What [`Fields`] looks a value up by.
pub trait KeyName {
    /// As the manual spells it.
    fn key_name(&self) -> &str;
}

impl<K: AsRef<Declaration>> KeyName for K {
    fn key_name(&self) -> &str {
        self.as_ref().name
    }
}

impl KeyName for &str {
    fn key_name(&self) -> &str {
        self
    }
}

/// A map with fixed keys.
#[derive(Clone, Copy, Debug)]
pub struct Map {
    /// Its name in the schema, which no other map or alias has.
    pub schema_name: &'static str,
    /// Its name in messages, as in "a wall".
    pub what: &'static str,
    /// Its keys, in the order in which messages list them.
    pub declare: fn() -> &'static [Declaration],
}

impl Map {
    /// Checks that the node is a map with no keys but these. No value at all is an empty map.
    pub fn fields(&self, r: &mut Reader<'_>, node: &Node) -> Option<Fields> {
        r.declared(node, self.what, (self.declare)())
    }

    /// As [`fields`](Self::fields), by which a map is the type of a key.
    pub fn read(&self, r: &mut Reader<'_>, node: &Node) -> Option<Fields> {
        self.fields(r, node)
    }

    /// The same map under another name in messages.
    #[must_use]
    pub fn called(&self, what: &'static str) -> Self {
        Self { what, ..*self }
    }
}

/// A map, or a list of words.
pub trait Keys {
    /// Its keys, in order.
    fn keys(&self) -> Vec<Declaration>;
}

impl Keys for Map {
    fn keys(&self) -> Vec<Declaration> {
        (self.declare)().to_vec()
    }
}

impl<W: AsRef<Declaration>> Keys for [W] {
    fn keys(&self) -> Vec<Declaration> {
        self.iter().map(|word| *word.as_ref()).collect()
    }
}

/// The [`Declaration`] of a word.
#[doc(hidden)]
#[macro_export]
macro_rules! key {
    ($name:ident = $type:expr, $(or $default:expr,)? $help:literal $(=> $mutation:ident)?) => {
        $crate::yaml::keys::Declaration {
            name: unraw(stringify!($name)),
            schema: || $type.into(),
            help: || format!($help $(, $default.shown())?),
            mutation: [$(Some(Mutation::$mutation),)? None][0],
        }
    };
}

/// Declares maps. Each is a constant that has a [`Key`] field for each key, and derefs to its [`Map`].
#[doc(hidden)]
#[macro_export]
macro_rules! keys {
    ($($vis:vis $map:ident $(($schema_name:literal, $what:literal))? {$(
        $(..$($others:ident)::+)?
        $($name:ident $(: $value:ty)? = $type:expr, $(or $default:expr,)? $help:literal $(=> $mutation:ident)?)?;
    )*})*) => {$(
        #[allow(non_camel_case_types, missing_docs, clippy::upper_case_acronyms)]
        $vis struct $map {$($(
            $vis $name: Key<{ !stringify!($($default)?).is_empty() } $(, $value)?>,
        )?)*}

        #[allow(missing_docs)]
        $vis const $map: $map = $map {$($(
            $name: Key::new(key!($name = $type, $(or $default,)? $help $(=> $mutation)?))
                $(.typed::<$value>(|r, node| $type.read(r, node)))?
                $(.or(|| $default))?,
        )?)*};

        impl std::ops::Deref for $map {
            type Target = $crate::yaml::keys::Map;

            fn deref(&self) -> &Self::Target {
                &$crate::yaml::keys::Map {
                    schema_name: concat!($($schema_name)?),
                    what: concat!($($what)?),
                    declare: || {
                        static DECLARED: std::sync::OnceLock<Vec<$crate::yaml::keys::Declaration>> = std::sync::OnceLock::new();
                        DECLARED.get_or_init(|| <[&[_]]>::concat(&[$($(&$($others)::+.keys())? $(&[*$map.$name])?),*]))
                    },
                }
            }
        }

        impl From<$map> for Schema {
            fn from(map: $map) -> Self {
                Self::Map(*map)
            }
        }
    )*};
}
