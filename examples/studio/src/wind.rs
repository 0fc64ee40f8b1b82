//! A test for queries: where the wind carries a scent.

use stakeout::ai::Vec3;
use stakeout::ai::query::{Measure, Question};

/// Reads the metres that a point lies downwind of the test's `to`.
pub(crate) struct Downwind;

impl Measure for Downwind {
    /// The way that the wind blows, in degrees from east toward south.
    fn parameters(&self) -> &[(&'static str, f64)] {
        &[("wind", 0.0)]
    }

    fn read(&self, question: &Question<'_>, point: Vec3) -> Option<f64> {
        let (wind, way) = (Vec3::EAST.turned(question.arguments[0]), point - question.anchor.point);
        Some(f64::from(wind.x * way.x + wind.z * way.z))
    }
}
