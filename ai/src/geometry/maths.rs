//! Functions that give the same bits on every CPU, as those of `std` do not.

use std::f64::consts::PI;

/// The sine of an angle.
#[inline]
pub fn sin(radians: f64) -> f64 {
    libm::sin(radians)
}

/// The cosine of an angle.
#[inline]
pub fn cos(radians: f64) -> f64 {
    libm::cos(radians)
}

/// The radians, from -π/2 to π/2, that have this sine.
#[inline]
pub fn asin(sine: f64) -> f64 {
    libm::asin(sine)
}

/// The radians, from 0 to π, that have this cosine.
#[inline]
pub fn acos(cosine: f64) -> f64 {
    libm::acos(cosine)
}

/// The radians, from -π to π, from the +x axis to the point `(x, y)`.
#[inline]
pub fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

/// e to the power `x`.
#[inline]
pub fn exp(x: f64) -> f64 {
    libm::exp(x)
}

/// The natural logarithm.
#[inline]
pub fn log(x: f64) -> f64 {
    libm::log(x)
}

/// `x` to a power.
#[inline]
pub fn pow(x: f64, power: f64) -> f64 {
    libm::pow(x, power)
}

/// Degrees as radians.
#[inline]
pub fn radians(degrees: f64) -> f64 {
    degrees * (PI / 180.0)
}

/// Radians as degrees.
pub fn degrees(radians: f64) -> f64 {
    radians * (180.0 / PI)
}

/// The sine and cosine of an angle in degrees, exact at every quarter turn.
pub fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let quarters = libm::round(degrees / 90.0);
    let (sin, cos) = libm::sincos(radians(degrees - quarters * 90.0));
    match (quarters as i64).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, 0.0 - sin),
        2 => (0.0 - sin, -cos),
        _ => (-cos, sin),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_are_exact() {
        let turns = [0.0, 90.0, 180.0, -90.0, 720.0].map(sin_cos_degrees);
        assert_eq!(turns, [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)]);
        assert!((sin_cos_degrees(150.0).0 - 0.5).abs() < 1e-15);
    }
}
