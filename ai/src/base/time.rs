//! Time in whole ticks, and the exact spans that are turned into them.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Error;

/// A tick's number, counted from 0, or a number of ticks.
pub type Tick = u64;

/// Ticks a second, from 1 to 1,000. The default is 60.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Rate(u32);

impl Default for Rate {
    fn default() -> Self {
        Self(60)
    }
}

impl Rate {
    /// The rate of that many ticks a second.
    pub fn new(hertz: u32) -> Result<Self, Error> {
        match hertz {
            1..=1000 => Ok(Self(hertz)),
            _ => Err(Error::Invalid { what: "the rate", must_be: "from 1 to 1,000" }),
        }
    }

    /// Ticks a second.
    pub const fn hertz(self) -> u32 {
        self.0
    }

    /// How long that many ticks last.
    #[inline]
    pub fn seconds(self, ticks: Tick) -> f64 {
        ticks as f64 / f64::from(self.0)
    }
}

impl TryFrom<u32> for Rate {
    type Error = Error;

    fn try_from(hertz: u32) -> Result<Self, Error> {
        Self::new(hertz)
    }
}

impl From<Rate> for u32 {
    fn from(rate: Rate) -> Self {
        rate.0
    }
}

const DIGITS: u32 = 18;
const ATTOS_A_SECOND: u128 = 10_u128.pow(DIGITS);

/// A span of time as it was written: in seconds, in ticks, or the sum of both. It is exact, so
/// `0.1s` is six ticks at 60 Hz and never seven.
///
/// ```
/// use stakeout_ai::{Rate, Time};
///
/// let time: Time = "0.1s".parse()?;
/// assert_eq!(time, Time::millis(100));
/// assert_eq!(time.to_ticks(Rate::new(60)?), 6);
/// assert_eq!(time.to_ticks(Rate::new(144)?), 15);
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Time {
    seconds: u64,
    attos: u64,
    ticks: Tick,
}

impl Time {
    /// No time at all.
    pub const ZERO: Self = Self::ticks(0);

    /// That many ticks, whatever the rate.
    pub const fn ticks(ticks: Tick) -> Self {
        Self { seconds: 0, attos: 0, ticks }
    }

    /// That many seconds.
    pub const fn secs(seconds: u64) -> Self {
        Self { seconds, attos: 0, ticks: 0 }
    }

    /// That many milliseconds.
    pub const fn millis(millis: u64) -> Self {
        Self { seconds: millis / 1000, attos: millis % 1000 * 10_u64.pow(DIGITS - 3), ticks: 0 }
    }

    /// The seconds that the number shows when printed: `0.1` is exactly a tenth.
    pub fn from_secs_f64(seconds: f64) -> Result<Self, Error> {
        if !seconds.is_finite() {
            return Err(Error::NotFinite { what: "the time" });
        }
        (seconds + 0.0).to_string().parse()
    }

    /// The first tick at or after this time. It saturates instead of wrapping.
    #[inline]
    pub fn to_ticks(self, rate: Rate) -> Tick {
        let hertz = u64::from(rate.0);
        let part = match self.attos {
            0 => 0,
            attos => (u128::from(attos) * u128::from(hertz)).div_ceil(ATTOS_A_SECOND) as u64,
        };
        self.seconds.saturating_mul(hertz).saturating_add(part).saturating_add(self.ticks)
    }

    /// Seconds, with each tick taken to be one of the default rate.
    pub(crate) fn seconds(self) -> f64 {
        self.total_attos() as f64 / 1e18 + Rate::default().seconds(self.ticks)
    }

    fn from_attos(attos: u128, ticks: Tick) -> Self {
        let seconds = (attos / ATTOS_A_SECOND).try_into().unwrap_or(u64::MAX);
        Self { seconds, attos: (attos % ATTOS_A_SECOND) as u64, ticks }
    }

    fn total_attos(self) -> u128 {
        u128::from(self.seconds) * ATTOS_A_SECOND + u128::from(self.attos)
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let ticks = self.ticks.saturating_add(other.ticks);
        Self::from_attos(self.total_attos() + other.total_attos(), ticks)
    }
}

/// Reads `1.5s`, `250ms`, `90 ticks` or a bare number of seconds, in any letter case.
impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = |must_be| Error::Invalid { what: "a time", must_be };
        let malformed = invalid("written like `1.5s`, `250ms` or `90 ticks`");
        let text = text.trim();
        let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let unit = text[number.len()..].to_ascii_lowercase();
        let number = number.trim_end();
        if number.starts_with('-') {
            return Err(invalid("zero or more"));
        }
        let attos = |shift| scaled(number, shift).ok_or(malformed);
        match unit.as_str() {
            "" | "s" | "sec" | "secs" | "second" | "seconds" => {
                Ok(Self::from_attos(attos(DIGITS)?, 0))
            }
            "ms" => Ok(Self::from_attos(attos(DIGITS - 3)?, 0)),
            "tick" | "ticks" => match Self::from_attos(attos(DIGITS)?, 0) {
                Self { seconds: ticks, attos: 0, .. } => Ok(Self::ticks(ticks)),
                _ => Err(invalid("a whole number of ticks")),
            },
            _ => Err(malformed),
        }
    }
}

/// The decimal number times ten to the `shift`, rounded up and saturating.
fn scaled(number: &str, shift: u32) -> Option<u128> {
    let number = number.strip_prefix('+').unwrap_or(number);
    let (mantissa, exponent) = match number.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (number, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut places = whole.len() as i64 + i64::from(exponent) + i64::from(shift);
    let (mut value, mut inexact) = (0_u128, false);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = digit.to_digit(10)?;
        if places > 0 {
            value = value.saturating_mul(10).saturating_add(digit.into());
        } else {
            inexact |= digit != 0;
        }
        places -= 1;
    }
    let value = value.saturating_mul(10_u128.saturating_pow(places.max(0) as u32));
    // Past this a time saturates anyway, and a whole multiple keeps `1e99 ticks` whole.
    Some(value.saturating_add(inexact.into()).min(u128::from(u64::MAX) * ATTOS_A_SECOND))
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_seconds = self.total_attos() > 0 || self.ticks == 0;
        if has_seconds {
            let fraction = format!(".{:018}", self.attos);
            write!(f, "{}{}s", self.seconds, fraction.trim_end_matches('0').trim_end_matches('.'))?;
        }
        match (self.ticks, has_seconds) {
            (0, _) => Ok(()),
            (ticks, true) => write!(f, " + {ticks} ticks"),
            (ticks, false) => write!(f, "{ticks} ticks"),
        }
    }
}

/// Turns frame times into whole ticks, and carries the rest to the next frame.
///
/// ```
/// use stakeout_ai::{Clock, Rate};
///
/// let mut clock = Clock::new(Rate::new(50)?);
/// assert_eq!(clock.advance(0.03)?, 1);
/// assert_eq!(clock.advance(0.03)?, 2);
/// # Ok::<(), stakeout_ai::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    rate: Rate,
    /// Billionths of a tick. Whole numbers keep the sum from drifting.
    carried: u64,
}

impl Clock {
    /// A clock with nothing carried.
    pub fn new(rate: Rate) -> Self {
        Self { rate, carried: 0 }
    }

    /// The ticks that a frame of `seconds`, from 0 to 60, completes.
    pub fn advance(&mut self, seconds: f64) -> Result<u32, Error> {
        const PARTS: u64 = 1_000_000_000;
        if !seconds.is_finite() {
            return Err(Error::NotFinite { what: "the frame time" });
        }
        if !(0.0..=60.0).contains(&seconds) {
            return Err(Error::Invalid { what: "the frame time", must_be: "from 0 to 60 s" });
        }
        let parts = libm::round(seconds * f64::from(self.rate.0) * PARTS as f64) as u64;
        let total = self.carried.saturating_add(parts);
        self.carried = total % PARTS;
        Ok((total / PARTS) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(text: &str, hertz: u32) -> Tick {
        text.parse::<Time>().unwrap().to_ticks(Rate::new(hertz).unwrap())
    }

    #[test]
    fn a_time_is_the_first_tick_at_or_after_it() {
        for (text, hertz, expected) in [
            ("0.1s", 60, 6),
            ("0.35 S", 60, 21),
            ("1.1", 100, 110),
            ("0.101s", 60, 7),
            ("250ms", 30, 8),
            ("1e-3s", 1000, 1),
            ("1e-30", 1, 1),
            (".5s", 7, 4),
            ("90 Ticks", 7, 90),
            ("1e99s", 60, u64::MAX),
            ("1e99 ticks", 60, u64::MAX),
        ] {
            assert_eq!(ticks(text, hertz), expected, "{text}");
        }
    }

    #[test]
    fn what_is_no_time_is_refused() {
        for text in ["", "s", ".", "-1s", "1.5 ticks", "1 hour", "1,5s", "nan", "1e", "1.2.3"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_time_prints_as_it_reads() {
        for text in ["0s", "10s", "1.25s", "90 ticks"] {
            assert_eq!(text.parse::<Time>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_clock_does_not_drift_and_ignores_a_bad_frame() {
        let mut clock = Clock::new(Rate::new(50).unwrap());
        assert!(clock.advance(f64::NAN).is_err() && clock.advance(60.1).is_err());
        assert_eq!((0..2000).map(|_| clock.advance(0.001).unwrap()).sum::<u32>(), 100);
    }
}
