//! Reads golden traces however they were saved.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::Path;

use stakeout_ai::Rate;
use stakeout_ai::yaml::{Decoder, grouped};

use super::diff::{Difference, Sides};
use super::format::{CASE, FORMAT_NAME, HEADER, Trace};
use super::meaning::unworded;
use crate::files::{Origin, broken_link, not_ordinary};
use crate::scenario::Matters;
use crate::text::printable;

/// The lines of each side that are kept from the first difference on.
const WINDOW: usize = 250_000;
/// Bytes. No run writes a line as long, so a file that has one is no trace.
const LONGEST_LINE: usize = 32 << 20;
const CONFLICT: &str = "<<<<<<<";
const NOT_TEXT: &str = "is not UTF-8 text, nor UTF-16 with a byte-order mark";

/// A golden trace, read one case at a time.
pub(crate) struct Golden {
    file: BufReader<File>,
    decoder: Decoder,
    /// The latest piece of the file, and how many of its bytes have gone into lines.
    text: String,
    used: usize,
    /// The first line that has not been taken, and its number.
    next: Option<String>,
    number: usize,
}

impl Golden {
    /// The trace at `path`, if there is a file. A file that is no trace of this version is an
    /// error of the kind `InvalidData`.
    pub(crate) fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut golden = match Self::open_any(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
                return Ok(None);
            }
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(broken_link()),
            opened => opened?,
        };
        let cause = match golden.take()? {
            Some(first) if is_same_line(&first, HEADER) => return Ok(Some(golden)),
            Some(first) if first.starts_with(CONFLICT) => "it holds a merge conflict".to_owned(),
            Some(first) if first.starts_with(FORMAT_NAME) => {
                format!("its format is `{first}`, and this release reads `{HEADER}`")
            }
            Some(first) if first.contains('\0') => format!("it {NOT_TEXT}"),
            Some(first) if first.starts_with("version https://git-lfs") => {
                "it is only a Git LFS pointer, which `git lfs pull` fills in".to_owned()
            }
            Some(_) => format!("it does not start with `{HEADER}`"),
            None => "it is empty".to_owned(),
        };
        Err(io::Error::new(ErrorKind::InvalidData, cause))
    }

    fn open_any(path: &Path) -> io::Result<Self> {
        if !fs::metadata(path)?.is_file() {
            return Err(not_ordinary());
        }
        let (file, decoder) = (BufReader::new(File::open(path)?), Decoder::default());
        let mut golden =
            Self { file, decoder, text: String::new(), used: 0, next: None, number: 0 };
        golden.take()?;
        Ok(golden)
    }

    /// Whether the file reads the same as a whole trace, first line included.
    pub(crate) fn is_same(path: &Path, trace: &mut Trace) -> bool {
        let (Ok(mut file), Ok(text)) = (Self::open_any(path), trace.read()) else { return false };
        let is_next = |new: io::Result<String>| matches!((file.take(), new), (Ok(Some(old)), Ok(new)) if is_same_line(&old, &new));
        text.lines().all(is_next) && file.next.is_none()
    }

    /// Takes a line. Blank lines, and the spaces that an editor may leave at an end, don't count.
    fn take(&mut self) -> io::Result<Option<String>> {
        let taken = self.next.take();
        while self.next.is_none()
            && let Some(mut line) = self.line()?
        {
            self.number += 1;
            line.truncate(line.trim_end().len());
            line.drain(..line.len() - line.trim_start_matches('\u{feff}').len());
            self.next = Some(line).filter(|line| !line.is_empty());
        }
        Ok(taken)
    }

    /// The text that has been read and not used, which is empty only at the end of the file.
    fn rest(&mut self) -> io::Result<&str> {
        while self.used == self.text.len()
            && let bytes @ [_, ..] = self.file.fill_buf()?
        {
            let length = bytes.len();
            (self.text, self.used) = (self.decoder.decode(bytes, false).0, 0);
            self.file.consume(length);
        }
        Ok(&self.text[self.used..])
    }

    /// The text up to the next LF, CRLF or CR.
    fn line(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        while line.len() <= LONGEST_LINE {
            let rest = self.rest()?;
            if rest.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(rest.len());
            let ending = rest[length..].chars().next();
            line += &rest[..length];
            self.used += length + usize::from(ending.is_some());
            if ending == Some('\r') && self.rest()?.starts_with('\n') {
                self.used += 1;
            }
            if ending.is_some() {
                return Ok(Some(line));
            }
        }
        Err(io::Error::new(ErrorKind::InvalidData, "it has a line of over 32 MiB"))
    }

    /// The events of the case with this label, or with none, of the only run.
    pub(crate) fn case(mut self, label: Option<&str>) -> impl Iterator<Item = String> + use<> {
        let heading = label.map(|label| format!("{CASE}{}", printable(label).trim_end()));
        let mut lines = std::iter::from_fn(move || self.take().ok()?);
        if let Some(heading) = heading {
            lines.find(|line| *line == heading);
        }
        lines.take_while(|line| !line.starts_with(CASE))
    }

    /// Compares the next case with a run's trace. The last run answers for all that is left.
    pub(crate) fn compare(
        &mut self,
        run: &mut Trace,
        last: bool,
        (rate, matters): (Rate, &Matters),
    ) -> io::Result<Option<Difference>> {
        let top_speed = run.top_speed;
        let (mut lines, mut opened) = (run.read()?.lines(), false);
        let mut take_old = |golden: &mut Self| {
            let ends = opened && !last && golden.next.as_ref().is_some_and(|n| n.starts_with(CASE));
            opened = true;
            if ends { Ok(None) } else { golden.take() }
        };
        let (line, old, new) = loop {
            let line = self.number;
            match (take_old(self)?, lines.next().transpose()?) {
                (None, None) => return Ok(None),
                (Some(old), Some(new))
                    if is_same_line(&old, &new) || is_same_line(unworded(&old), unworded(&new)) => {
                }
                (old, new) => break (line, old, new),
            }
        };
        let (mut old, mut numbers) = (Vec::from_iter(old), vec![line, self.number]);
        while let Some(more) = take_old(self)? {
            if old.len() < WINDOW {
                old.push(more);
                numbers.push(self.number);
            }
        }
        let new =
            new.map(Ok).into_iter().chain(lines).take(WINDOW).collect::<io::Result<Vec<_>>>()?;
        let is_damaged = |it: &String| {
            it.starts_with(CONFLICT)
                || it.contains(char::REPLACEMENT_CHARACTER) && !new.contains(it)
        };
        if let Some(at) = old.iter().position(is_damaged) {
            let words = if old[at].starts_with(CONFLICT) {
                "it holds a merge conflict".into()
            } else {
                format!("this line {NOT_TEXT}")
            };
            return Ok(Some(Difference::of_form(numbers[at], words)));
        }
        let difference =
            Sides { old: (&old, &numbers), new: &new, rate, matters, top_speed }.difference();
        if old.len().max(new.len()) == WINDOW
            && difference.as_ref().is_none_or(|it| it.shift.behaviours.is_empty())
        {
            let words = format!(
                "over {} lines follow this difference, too many to tell drift from change",
                grouped(WINDOW as u64)
            );
            return Ok(Some(Difference::of_form(line, words)));
        }
        Ok(difference)
    }
}

/// Spaces only line the columns up, so an editor may turn them into tabs.
fn is_same_line(old: &str, new: &str) -> bool {
    old == new || old.split_whitespace().eq(new.split_whitespace())
}

/// Whether the file is a trace that this release may replace or remove, however damaged it is.
pub(crate) fn origin(path: &Path) -> io::Result<Origin> {
    let first = Golden::open_any(path).and_then(|mut file| match file.take()? {
        Some(first) if first.starts_with(CONFLICT) => Ok(file.next.or(Some(first))),
        // All that a copy which was cut short may have kept.
        Some(first) if file.next.is_none() && HEADER.starts_with(&first) => Ok(Some(HEADER.into())),
        first => Ok(first),
    });
    let first = match first {
        Err(error) if error.kind() == ErrorKind::InvalidData => None,
        first => first?,
    };
    Ok(match first.as_deref().map(|first| (first, version(first))) {
        Some((_, Some(found))) if Some(found) <= version(HEADER) => Origin::Ours,
        Some((first, Some(_))) => Origin::Later(first.to_owned()),
        _ => Origin::Foreign,
    })
}

/// The number in a trace's first line.
fn version(line: &str) -> Option<u64> {
    let mut words = line.split_whitespace();
    let is_named = FORMAT_NAME.split_whitespace().all(|word| words.next() == Some(word));
    words.next().filter(|_| is_named)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace_of(lines: &[&str]) -> Trace {
        let mut trace = Trace::new();
        lines.iter().for_each(|line| trace.line(line));
        trace
    }

    fn golden_of(bytes: &[u8]) -> io::Result<Golden> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        Golden::open(file.path()).map(Option::unwrap)
    }

    #[test]
    fn a_trace_reads_the_same_however_it_was_saved() {
        let text = "\u{feff}stakeout trace 1\r\n 0 0.000s  é ended \r\n\r\n";
        let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big, text[3..].trim_end().as_bytes()] {
            let compare = |line| {
                golden_of(bytes).unwrap().compare(
                    &mut trace_of(&[line]),
                    true,
                    (Rate::default(), &Matters::default()),
                )
            };
            assert!(compare(" 0 0.000s  é ended").unwrap().is_none());
            assert!(compare(" 0 0.000s  e ended").unwrap().is_some());
        }
    }

    #[test]
    fn a_character_or_a_line_end_may_lie_across_two_reads() {
        let lines = vec!["é🙂x"; 20_000];
        let text = format!("\u{feff}stakeout trace 1\r\n{}", lines.join("\r\n"));
        // The stray byte is what a tool leaves that ends every file with a line feed.
        let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).chain([b'\n']).collect();
        for bytes in [text.as_bytes(), &wide] {
            let mut golden = golden_of(bytes).unwrap();
            assert!(
                golden
                    .compare(&mut trace_of(&lines), true, (Rate::default(), &Matters::default()))
                    .unwrap()
                    .is_none()
            );
            assert_eq!(golden.number, 20_001);
        }
    }

    #[test]
    fn another_version_is_named_and_not_compared() {
        let error = golden_of(b"stakeout trace 2\n").err().unwrap();
        assert!(error.to_string().contains("`stakeout trace 2`"), "{error}");
    }

    #[test]
    fn each_case_answers_for_its_own_lines_and_the_last_for_the_rest() {
        let mut golden =
            golden_of(b"stakeout trace 1\ncase a\nx\ny\ncase b\nx\ncase c\nx\ncase d\n").unwrap();
        let mut line = |lines, last| {
            golden
                .compare(&mut trace_of(lines), last, (Rate::default(), &Matters::default()))
                .unwrap()
                .map(|difference| difference.line)
        };
        assert_eq!(line(&["case a", "z"], false), Some(3));
        assert_eq!(line(&["case b", "x"], false), None);
        assert_eq!(line(&["case c", "x"], true), Some(9));
    }
}
