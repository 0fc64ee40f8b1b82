//! Functions that give the same bits on every CPU, as those of `std` do not.

use std::f64::consts::PI;

pub use libm::{acos, asin, atan2, cos, exp, log, pow, sin};

/// Degrees as radians.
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
