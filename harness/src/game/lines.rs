//! Parts a game's output into its answers and its own log, in bounded memory.

use std::io::{self, BufRead, Read};

use crate::text::printable;

const LONGEST_LINE: usize = 16 << 20;
/// The bytes that are kept of a line which is no answer.
const HEAD: u64 = 4096;
/// The characters of a line that a message repeats.
const SHOWN: usize = 300;

pub(super) struct Lines<R> {
    input: R,
    /// The latest, with no line end.
    pub(super) line: Vec<u8>,
    /// Its number, from 1.
    pub(super) number: u64,
    /// Whether it had a line end.
    is_whole: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, line: Vec::new(), number: 0, is_whole: true }
    }

    /// Moves to the next line that begins with `{`, if there is one, and shows `other` those before it.
    pub(super) fn next_object(&mut self, mut other: impl FnMut(&[u8])) -> io::Result<bool> {
        while self.next_head()? {
            if !self.line.starts_with(b"{") {
                other(&self.line);
                self.skip_rest()?;
                continue;
            }
            if !self.is_whole {
                self.read((LONGEST_LINE + 2 - self.line.len()) as u64)?;
            }
            // A crash may leave zeros after what was written.
            while self.line.pop_if(|byte| b"\r\n\0".contains(byte)).is_some() {}
            if self.line.len() > LONGEST_LINE {
                let limit = LONGEST_LINE >> 20;
                return Err(io::Error::other(format!("the line is over the limit of {limit} MiB")));
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Shows `each` the start of every line that is left.
    pub(super) fn skim(mut self, mut each: impl FnMut(&[u8])) -> io::Result<()> {
        while self.next_head()? {
            each(&self.line);
            self.skip_rest()?;
        }
        Ok(())
    }

    fn next_head(&mut self) -> io::Result<bool> {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        self.line.clear();
        let is_there = self.read(HEAD)? > 0;
        self.number += u64::from(is_there);
        if self.line.starts_with(BYTE_ORDER_MARK) {
            self.line.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(is_there)
    }

    fn read(&mut self, most: u64) -> io::Result<usize> {
        let count = self.input.by_ref().take(most).read_until(b'\n', &mut self.line)?;
        self.is_whole = self.line.ends_with(b"\n");
        Ok(count)
    }

    fn skip_rest(&mut self) -> io::Result<()> {
        if self.is_whole { Ok(()) } else { self.input.skip_until(b'\n').map(drop) }
    }
}

/// The start of a line, fit for a message.
pub(super) fn shown(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line[..line.len().min(4 * SHOWN + 4)].trim_ascii_end());
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(&text).into_owned(),
    }
}
