//! The geometric mean.

use serde::{Deserialize, Serialize};

use crate::geometry::maths;

/// The geometric mean of the values of some factors, gathered one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The product is `mantissa` times two to the `exponent`, so it never underflows into a veto.
    mantissa: f64,
    exponent: i64,
    count: u32,
    least: f64,
    most: f64,
}

impl Default for Score {
    fn default() -> Self {
        Self { mantissa: 1.0, exponent: 0, count: 0, least: 1.0, most: 0.0 }
    }
}

/// The product of two numbers no smaller than this is a normal `f64`.
const SMALL: f64 = 1e-150;

impl Score {
    /// Takes in one factor's value, from 0 to 1. NaN counts as 0.
    #[inline]
    pub fn add(&mut self, value: f64) {
        let value = if value > 0.0 { value.min(1.0) } else { 0.0 };
        self.count = self.count.saturating_add(1);
        self.least = self.least.min(value);
        self.most = self.most.max(value);
        let product = self.mantissa * self.scaled(value);
        self.mantissa = self.scaled(product);
    }

    #[inline]
    fn scaled(&mut self, value: f64) -> f64 {
        if value >= SMALL {
            return value;
        }
        let (mantissa, exponent) = libm::frexp(value);
        self.exponent += i64::from(exponent);
        mantissa
    }

    /// Whether a zero has settled it, so that later factors need not be read.
    #[inline]
    pub fn is_vetoed(&self) -> bool {
        self.least == 0.0
    }

    /// The mean: exactly their value if the factors are all alike, and 1 if there are none.
    #[inline]
    pub fn value(&self) -> f64 {
        if self.is_vetoed() || self.least >= self.most {
            return self.least;
        }
        let root = 1.0 / f64::from(self.count);
        let mean = match (self.count, self.exponent) {
            (2, 0) => self.mantissa.sqrt(),
            (_, 0) => maths::pow(self.mantissa, root),
            (_, twos) => maths::pow(self.mantissa, root) * maths::pow(2.0, twos as f64 * root),
        };
        mean.clamp(self.least, self.most)
    }
}

impl FromIterator<f64> for Score {
    #[inline]
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut score = Self::default();
        values.into_iter().for_each(|value| score.add(value));
        score
    }
}

/// Whether a score is higher by more than rounding, so that 0.7 + 0.1 ties with 0.8.
pub(crate) fn beats(score: f64, best: f64) -> bool {
    score > best * (1.0 + 1e-12)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(values: &[f64]) -> f64 {
        values.iter().copied().collect::<Score>().value()
    }

    #[test]
    fn the_number_of_like_factors_does_not_matter() {
        for count in 1..20 {
            assert_eq!(mean(&vec![0.3; count]), 0.3);
        }
    }

    #[test]
    fn it_is_the_root_of_the_product() {
        assert_eq!(mean(&[0.25, 1.0]), 0.5);
        assert!((mean(&[0.9, 0.3, 0.1]) - 0.3).abs() < 1e-15);
    }

    #[test]
    fn a_zero_vetoes_but_small_values_never_do() {
        assert_eq!(mean(&[1.0, 0.0, 1.0]), 0.0);
        assert_eq!(mean(&[1.0, f64::NAN]), 0.0);
        assert!((mean(&[1e-300, 1e-200, 1e-100]) / 1e-200 - 1.0).abs() < 1e-12);
    }
}
