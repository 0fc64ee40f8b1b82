//! Interned names.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{PoisonError, RwLock};

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name of a fact, group, team, sense, state, task or noise category.
///
/// It is one word wide, and two are compared without reading their text. Making one takes a lock,
/// and the first of each text is kept until the process ends, so make names at load and keep them.
#[derive(Clone, Copy)]
pub struct Name(&'static Text);

struct Text {
    plain: &'static str,
    /// The same bytes, and a NUL.
    terminated: &'static str,
}

// Nothing can observe the order in which names arrive: they order and hash by their text.
static NAMES: RwLock<BTreeMap<&'static str, Name>> = RwLock::new(BTreeMap::new());

impl Name {
    /// The name with this text. It allocates only the first time that the text is seen.
    pub fn new(text: &str) -> Self {
        if let Some(name) = NAMES.read().unwrap_or_else(PoisonError::into_inner).get(text) {
            return *name;
        }
        let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(name) = names.get(text) {
            return *name;
        }
        let terminated: &'static str = Box::leak(format!("{text}\0").into());
        let plain = &terminated[..text.len()];
        let name = Self(Box::leak(Box::new(Text { plain, terminated })));
        names.insert(plain, name);
        name
    }

    /// The text.
    pub fn as_str(self) -> &'static str {
        self.0.plain
    }

    /// The text with a NUL after it, for C.
    #[doc(hidden)]
    pub fn terminated(self) -> &'static str {
        self.0.terminated
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Interner)
    }
}

/// Reads a name with no copy of its text, so that one which is known allocates nothing.
struct Interner;

impl Visitor<'_> for Interner {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E>(self, text: &str) -> Result<Name, E> {
        Ok(Name::new(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_equal_by_text_and_ordered_by_it() {
        let (late, early) = (Name::new("zebra"), Name::new("aardvark"));
        assert_eq!(late, Name::new(&String::from("zebra")));
        assert_ne!(late, Name::new("Zebra"));
        assert!(early < late);
    }
}
