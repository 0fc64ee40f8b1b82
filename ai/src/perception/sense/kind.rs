//! A sense of the game's own, as files name it.

use std::fmt;
use std::sync::Arc;

use crate::perception::Sensor;
use crate::{Error, Name};

type Build = dyn Fn(&[f64]) -> Result<Sensor, Error> + Send + Sync;

/// A sense that an actor type may name under `senses`, with the numbers that a file may set.
///
/// ```
/// use stakeout_ai::perception::{SenseKind, Sensor, Sight};
///
/// // senses: {radar: {range: 40, beam: 15}}
/// let radar = SenseKind::new("radar", &[("beam", 30.0)], |values| {
///     Ok(Sensor::new("radar", Sight::new(values[0] as f32)?))
/// });
/// ```
#[derive(Clone)]
pub struct SenseKind {
    name: Name,
    parameters: Vec<(&'static str, f64)>,
    build: Arc<Build>,
}

impl SenseKind {
    /// `build` gets a value for each of `parameters`, which are names with defaults. The keys that
    /// every sense has, such as `range`, are then applied to the sensor that it makes.
    pub fn new(
        name: &str,
        parameters: &[(&'static str, f64)],
        build: impl Fn(&[f64]) -> Result<Sensor, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), parameters: parameters.to_vec(), build: Arc::new(build) }
    }

    /// What files call it.
    pub fn name(&self) -> Name {
        self.name
    }

    /// Each parameter's name and default.
    #[doc(hidden)]
    pub fn parameters(&self) -> &[(&'static str, f64)] {
        &self.parameters
    }

    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    pub(crate) fn build(&self, values: &[f64]) -> Result<Sensor, Error> {
        Ok((self.build)(values)?.with(|sensor| sensor.name = self.name))
    }
}

impl fmt::Debug for SenseKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SenseKind").field(&self.name).field(&self.parameters).finish()
    }
}
