//! The game's own generators and tests.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::scene::Scene;
use super::{Anchor, Generator, Located, Test};
use crate::{ActorId, Error, Name, Pose, Vec3};

/// What one of the game's generators or tests is asked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question<'a> {
    /// Who asks.
    pub agent: ActorId,
    /// Its pose when it asked.
    pub pose: Pose,
    /// A generator's `around`, or a test's `to`.
    pub anchor: Located,
    /// A value for each of the part's parameters, in their order.
    pub arguments: &'a [f64],
}

/// A generator of the game's own. It gives points by number, so that a run can stop after any.
///
/// It is called inside a tick, and should not allocate.
pub trait Generate: Send + Sync {
    /// The names of its numeric parameters, with their defaults.
    fn parameters(&self) -> &[(&'static str, f64)] {
        &[]
    }

    /// How many points it has. If the query has no room for them all, it takes an even sample.
    fn count(&self, question: &Question<'_>) -> usize;

    /// The point with this index, or `None` to leave it out.
    fn point(&self, question: &Question<'_>, index: usize) -> Option<Vec3>;
}

/// A test of the game's own. A closure from a question and a point to a reading is one.
///
/// It is called inside a tick, and should not allocate.
pub trait Measure: Send + Sync {
    /// The names of its numeric parameters, with their defaults.
    fn parameters(&self) -> &[(&'static str, f64)] {
        &[]
    }

    /// Whether it costs as much as a ray or more, so that cheap filters belong ahead of it.
    fn is_costly(&self) -> bool {
        false
    }

    /// The point's reading; a flag reads 0 or 1. `None` and NaN reject the point.
    fn read(&self, question: &Question<'_>, point: Vec3) -> Option<f64>;
}

impl<F: Fn(&Question<'_>, Vec3) -> Option<f64> + Send + Sync> Measure for F {
    fn read(&self, question: &Question<'_>, point: Vec3) -> Option<f64> {
        self(question, point)
    }
}

/// The generators and tests that a game has registered. One that has a built-in's name hides it.
#[derive(Clone, Default)]
#[must_use]
pub struct Parts {
    generators: BTreeMap<Name, Arc<dyn Generate>>,
    tests: BTreeMap<Name, Arc<dyn Measure>>,
}

impl Parts {
    /// Registers a generator, in place of any that had the name.
    pub fn with_generator(mut self, name: &str, generator: impl Generate + 'static) -> Self {
        self.generators.insert(name.into(), Arc::new(generator));
        self
    }

    /// Registers a test, in place of any that had the name.
    pub fn with_test(mut self, name: &str, test: impl Measure + 'static) -> Self {
        self.tests.insert(name.into(), Arc::new(test));
        self
    }

    /// The registered generator, around an anchor, with values for any of its parameters.
    pub fn generator(
        &self,
        name: &str,
        around: impl Into<Anchor>,
        arguments: &[(&str, f64)],
    ) -> Result<Generator, Error> {
        let name = Name::new(name);
        let part = self.generators.get(&name).ok_or(Error::Unknown { what: "generator", name })?;
        let arguments = bind(part.parameters(), arguments)?;
        Ok(Generator::custom(Custom { name, part: part.clone(), arguments }, around.into()))
    }

    /// The registered test, with values for any of its parameters.
    pub fn test(&self, name: &str, arguments: &[(&str, f64)]) -> Result<Test, Error> {
        let name = Name::new(name);
        let part = self.tests.get(&name).ok_or(Error::Unknown { what: "test", name })?;
        let arguments = bind(part.parameters(), arguments)?;
        Ok(Test::custom(Custom { name, part: part.clone(), arguments }))
    }

    /// Each generator's name and parameters, in order of name.
    #[doc(hidden)]
    pub fn generators(&self) -> impl Iterator<Item = (Name, &[(&'static str, f64)])> {
        self.generators.iter().map(|(&name, part)| (name, part.parameters()))
    }

    /// Each test's name and parameters, in order of name.
    #[doc(hidden)]
    pub fn tests(&self) -> impl Iterator<Item = (Name, &[(&'static str, f64)])> {
        self.tests.iter().map(|(&name, part)| (name, part.parameters()))
    }
}

impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parts")
            .field("generators", &self.generators.keys())
            .field("tests", &self.tests.keys())
            .finish()
    }
}

fn bind(parameters: &[(&str, f64)], arguments: &[(&str, f64)]) -> Result<Arc<[f64]>, Error> {
    let mut values: Vec<f64> = parameters.iter().map(|&(_, default)| default).collect();
    for &(name, value) in arguments {
        let Some(index) = parameters.iter().position(|&(known, _)| known == name) else {
            return Err(Error::Unknown { what: "parameter", name: name.into() });
        };
        if !value.is_finite() {
            return Err(Error::NotFinite { what: "an argument" });
        }
        values[index] = value;
    }
    Ok(values.into())
}

/// A registered part with its arguments. A query holds the part itself, so it can't run without.
pub(super) struct Custom<T: ?Sized> {
    pub(super) name: Name,
    pub(super) part: Arc<T>,
    pub(super) arguments: Arc<[f64]>,
}

impl<T: ?Sized> Custom<T> {
    pub(super) fn question(&self, scene: &Scene, anchor: Located) -> Question<'_> {
        Question { agent: scene.agent, pose: scene.pose, anchor, arguments: &self.arguments }
    }
}

impl<T: ?Sized> Clone for Custom<T> {
    fn clone(&self) -> Self {
        Self { name: self.name, part: self.part.clone(), arguments: self.arguments.clone() }
    }
}

impl<T: ?Sized> Serialize for Custom<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.name, &*self.arguments).serialize(serializer)
    }
}

impl<T: ?Sized> fmt::Debug for Custom<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.name, self.arguments)
    }
}
