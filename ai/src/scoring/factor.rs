//! From a reading to its part in a score.

use serde::Serialize;

use super::Curve;
use super::curve::{finite, fraction};
use crate::Error;

/// Turns a reading into a value from 0 to 1. The default leaves one from 0 to 1 as it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Factor {
    low: f64,
    high: f64,
    curve: Curve,
    pub(super) weight: f64,
}

impl Default for Factor {
    fn default() -> Self {
        Self { low: 0.0, high: 1.0, curve: Curve::RISING, weight: 1.0 }
    }
}

impl Factor {
    /// The readings that stand for 0 and 1 (0, 1). They must differ, and `low` may be the greater.
    /// A reading beyond one counts as that one.
    pub fn range(self, low: f64, high: f64) -> Result<Self, Error> {
        if finite(high - low, "a factor's range")? == 0.0 {
            let must_be = "two different numbers";
            return Err(Error::Invalid { what: "a factor's range", must_be });
        }
        Ok(Self { low, high, ..self })
    }

    /// The curve that shapes the reading once it is in range (rising).
    #[must_use]
    pub fn curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// How far the factor can lower a score, from 0 to 1 (1). Only at 1 can it veto.
    pub fn weight(self, weight: f64) -> Result<Self, Error> {
        Ok(Self { weight: fraction(weight, "a factor's weight")?, ..self })
    }

    /// Its value for `reading`. NaN stands for a reading that does not exist, and gives the least
    /// that the weight allows, whatever the curve.
    #[inline]
    pub fn value(&self, reading: f64) -> f64 {
        let shaped = self.curve.at((reading - self.low) / (self.high - self.low));
        // In this order a weight of 1 leaves every bit of the curve's value.
        (1.0 - self.weight) + self.weight * shaped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_is_mapped_clamped_and_weighted() {
        let factor = Factor::default().range(10.0, 30.0).unwrap().weight(0.5).unwrap();
        assert_eq!([0.0, 15.0, 99.0].map(|reading| factor.value(reading)), [0.5, 0.625, 1.0]);
        assert_eq!(Factor::default().range(30.0, 10.0).unwrap().value(15.0), 0.75);
    }

    #[test]
    fn the_default_keeps_every_bit() {
        for reading in [0.1, 0.3, 1e-20] {
            assert_eq!(Factor::default().value(reading), reading);
        }
    }

    #[test]
    fn a_missing_reading_never_scores_well() {
        assert_eq!(Factor::default().curve(Curve::FALLING).value(f64::NAN), 0.0);
    }

    #[test]
    fn an_empty_range_and_a_weight_past_one_are_refused() {
        assert!(Factor::default().range(2.0, 2.0).is_err());
        assert!(Factor::default().range(0.0, f64::INFINITY).is_err());
        assert!(Factor::default().weight(1.5).is_err());
    }
}
