//! Puts numbers, points and users' text into the words of traces and reports.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};
use std::io;

use stakeout_ai::Vec3;
use stakeout_ai::words::is_active;
pub(crate) use stakeout_ai::words::path_text;

/// The text on one line, with nothing in it that a terminal, a log or an XML parser would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_active) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.trim_end_matches(['\r', '\n']).chars() {
        match character {
            '\n' | '\t' => safe.push(' '),
            _ if is_active(character) => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe.into()
}

/// The cause of a failure to read or write, in the same words on every system where it can be.
pub(crate) fn io_cause(error: &io::Error) -> String {
    match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::NotFound, Some(_)) => "there is no such file or folder".to_owned(),
        _ => error.to_string(),
    }
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: impl TryInto<u8> + Display + Copy, noun: &str) -> String {
    format!("{count} {noun}{}", if matches!(count.try_into(), Ok(1)) { "" } else { "s" })
}

/// A number to so many places, as `{:.2}` writes it. That takes a thousand instructions or more, and
/// a trace is mostly such numbers.
pub(crate) struct Fixed<const PLACES: usize>(pub(crate) f64);

impl<const PLACES: usize> Display for Fixed<PLACES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scaled = self.0.abs() * f64::from(10_u32.pow(PLACES as u32));
        let mut rest = (scaled + 0.5) as u32;
        // The product is rounded, so near a tie only the exact way can tell which side it is on.
        let is_clear = scaled < 1e9 && (scaled - f64::from(rest)).abs() < 0.499;
        if !is_clear {
            return f.pad(&format!("{:.PLACES$}", self.0));
        }
        let (mut text, mut written) = ([0; 12], 0);
        while rest > 0 || written < PLACES + 2 {
            written += 1;
            text[text.len() - written] = if written == PLACES + 1 {
                b'.'
            } else {
                let digit = (rest % 10) as u8;
                rest /= 10;
                b'0' + digit
            };
        }
        if self.0.is_sign_negative() {
            written += 1;
            text[text.len() - written] = b'-';
        }
        f.pad(str::from_utf8(&text[text.len() - written..]).map_err(|_| fmt::Error)?)
    }
}

/// A length to the centimetre, and never `-0.00`.
pub(crate) struct Metres(pub(crate) f64);

impl Display for Metres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Fixed::<2>(if self.0.abs() < 0.005 { 0.0 } else { self.0 }))
    }
}

/// `(x, z)` to the centimetre, or `(x, y, z)` off the floor.
pub(crate) struct Point(pub(crate) Vec3);

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0.to_f64();
        write!(f, "({}, ", Metres(x))?;
        if y.abs() >= 0.005 {
            write!(f, "{}, ", Metres(y))?;
        }
        Metres(z).fmt(f)?;
        f.write_char(')')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_breaks_become_plain_text() {
        assert_eq!(printable("a\u{1b}[2Jb\n::error::c\n"), "a\\u{1b}[2Jb ::error::c");
        assert_eq!(printable("\u{202e}x\r\u{9b}"), "\\u{202e}x\\r\\u{9b}");
        assert_eq!(printable("gardien-é <&>"), "gardien-é <&>");
    }

    proptest::proptest! {
        #[test]
        fn fixed_places_are_those_of_the_standard_library(any: f64, whole: i32, shift in 0..24) {
            let whole = f64::from(whole >> shift);
            for number in [any, whole, whole / 8.0, whole / 200.0, whole / 2000.0, whole / 60.0] {
                assert_eq!(Fixed::<2>(number).to_string(), format!("{number:.2}"));
                assert_eq!(format!("{:>8}", Fixed::<3>(number)), format!("{number:>8.3}"));
            }
        }
    }

    #[test]
    fn a_point_shows_its_height_only_off_the_floor_and_no_negative_zero() {
        assert_eq!(Point(Vec3::xz(-0.001, 2.5)).to_string(), "(0.00, 2.50)");
        assert_eq!(Point(Vec3::new(-1.0, 1.5, 0.126)).to_string(), "(-1.00, 1.50, 0.13)");
    }
}
