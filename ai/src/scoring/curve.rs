//! Response curves.

use serde::Serialize;

use crate::Error;
use crate::geometry::maths;

/// Shapes a number from 0 to 1 into another from 0 to 1. The default is [`RISING`](Self::RISING).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Curve(Form);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
enum Form {
    #[default]
    Rising,
    Falling,
    Power(f64),
    Logistic {
        steepness: f64,
        middle: f64,
    },
    Bell {
        middle: f64,
        width: f64,
    },
    Step(f64),
    Points(Box<[[f64; 2]]>),
}

impl Curve {
    /// `x`.
    pub const RISING: Self = Self(Form::Rising);
    /// `1 - x`.
    pub const FALLING: Self = Self(Form::Falling);

    /// `x` to a `power` above 0. Above 1 it starts slowly, and below 1 quickly.
    pub fn power(power: f64) -> Result<Self, Error> {
        Ok(Self(Form::Power(positive(power, "a curve's power")?)))
    }

    /// An S that passes one half at `middle`. It falls if `steepness` is negative.
    pub fn logistic(steepness: f64, middle: f64) -> Result<Self, Error> {
        let steepness = finite(steepness, "a curve's steepness")?;
        Ok(Self(Form::Logistic { steepness, middle: fraction(middle, "a curve's middle")? }))
    }

    /// A Gaussian bump that is 1 at `middle`, and `width` across where it is one half.
    pub fn bell(middle: f64, width: f64) -> Result<Self, Error> {
        let middle = fraction(middle, "a curve's middle")?;
        Ok(Self(Form::Bell { middle, width: positive(width, "a curve's width")? }))
    }

    /// 0 below `at`, and 1 from there on.
    pub fn step(at: f64) -> Result<Self, Error> {
        Ok(Self(Form::Step(fraction(at, "a curve's step")?)))
    }

    /// Straight lines through two or more `[x, y]` points in order of `x`, and level beyond the
    /// ends. Where two share an `x`, the curve jumps there to the later.
    pub fn points(points: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, Error> {
        let points: Box<[[f64; 2]]> = points.into_iter().collect();
        for &coordinate in points.as_flattened() {
            fraction(coordinate, "each number of a curve's points")?;
        }
        let invalid = |must_be| Err(Error::Invalid { what: "a curve's points", must_be });
        if points.len() < 2 {
            return invalid("two or more");
        }
        if !points.is_sorted_by_key(|[x, _]| *x) {
            return invalid("in order of x");
        }
        Ok(Self(Form::Points(points)))
    }

    /// Its height at `x`, which is first clamped. At NaN it is 0.
    #[inline]
    pub fn at(&self, x: f64) -> f64 {
        if x.is_nan() {
            return 0.0;
        }
        let x = x.clamp(0.0, 1.0) + 0.0;
        match self.0 {
            Form::Rising => x,
            Form::Falling => 1.0 - x,
            Form::Power(power) => maths::pow(x, power),
            Form::Logistic { steepness, middle } => {
                1.0 / (1.0 + maths::exp(steepness * (middle - x)))
            }
            Form::Bell { middle, width } => {
                let half_widths = 2.0 * (x - middle) / width;
                maths::pow(0.5, half_widths * half_widths)
            }
            Form::Step(at) => f64::from(reaches(x, at)),
            Form::Points(ref points) => between(points, x),
        }
    }
}

/// Whether x is at a place where a curve may jump, or past it. Rounding does not decide that.
fn reaches(x: f64, place: f64) -> bool {
    x >= place * (1.0 - 1e-6)
}

fn between(points: &[[f64; 2]], x: f64) -> f64 {
    let (before, after) = points.split_at(points.partition_point(|point| reaches(x, point[0])));
    match (before.last(), after.first()) {
        (Some([x0, y0]), Some([x1, y1])) => {
            (y0 + (y1 - y0) * ((x - x0).max(0.0) / (x1 - x0))).clamp(0.0, 1.0) + 0.0
        }
        (end, start) => end.or(start).map_or(0.0, |[_, y]| y + 0.0),
    }
}

pub(super) fn finite(value: f64, what: &'static str) -> Result<f64, Error> {
    if value.is_finite() { Ok(value + 0.0) } else { Err(Error::NotFinite { what }) }
}

pub(super) fn fraction(value: f64, what: &'static str) -> Result<f64, Error> {
    let value = finite(value, what)?;
    let invalid = Error::Invalid { what, must_be: "from 0 to 1" };
    (0.0..=1.0).contains(&value).then_some(value).ok_or(invalid)
}

fn positive(value: f64, what: &'static str) -> Result<f64, Error> {
    let value = finite(value, what)?;
    (value > 0.0).then_some(value).ok_or(Error::Invalid { what, must_be: "above 0" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heights(curve: Result<Curve, Error>) -> [f64; 5] {
        let curve = curve.unwrap();
        [-3.0, 0.25, 0.5, 0.75, f64::INFINITY].map(|x| curve.at(x))
    }

    #[test]
    fn each_curve_has_its_shape() {
        assert_eq!(heights(Ok(Curve::RISING)), [0.0, 0.25, 0.5, 0.75, 1.0]);
        assert_eq!(heights(Ok(Curve::FALLING)), [1.0, 0.75, 0.5, 0.25, 0.0]);
        assert_eq!(heights(Curve::power(2.0)), [0.0, 0.0625, 0.25, 0.5625, 1.0]);
        assert_eq!(heights(Curve::bell(0.5, 0.5)), [0.0625, 0.5, 1.0, 0.5, 0.0625]);
        assert_eq!(heights(Curve::step(0.5)), [0.0, 0.0, 1.0, 1.0, 1.0]);
        assert_eq!(heights(Curve::logistic(1e300, 0.5)), [0.0, 0.0, 0.5, 1.0, 1.0]);
        assert_eq!(heights(Curve::logistic(-1e300, 0.5)), [1.0, 1.0, 0.5, 0.0, 0.0]);
    }

    #[test]
    fn points_are_joined_level_at_the_ends_and_may_jump() {
        let points = [[0.125, 0.25], [0.375, 0.75], [0.5, 0.75], [0.5, 0.0], [1.0, 1.0]];
        assert_eq!(heights(Curve::points(points)), [0.25, 0.5, 0.0, 0.5, 1.0]);
    }

    #[test]
    fn a_reading_that_is_typed_on_a_jump_is_past_it() {
        for curve in [Curve::step(0.1), Curve::points([[0.1, 0.0], [0.1, 1.0]])] {
            let (curve, rounded) = (curve.unwrap(), f64::from(0.7_f32) / 7.0);
            assert_eq!([0.0999, rounded, 0.3 / 3.0].map(|x| curve.at(x)), [0.0, 1.0, 1.0]);
        }
    }

    #[test]
    fn a_curve_that_could_leave_its_square_is_refused() {
        for curve in [
            Curve::power(0.0),
            Curve::power(f64::NAN),
            Curve::bell(0.5, 0.0),
            Curve::logistic(f64::INFINITY, 0.5),
            Curve::step(50.0),
            Curve::points([[0.0, 0.0]]),
            Curve::points([[0.0, 0.0], [1.0, 2.0]]),
            Curve::points([[1.0, 0.0], [0.0, 1.0]]),
        ] {
            assert!(curve.is_err(), "{curve:?}");
        }
    }
}
