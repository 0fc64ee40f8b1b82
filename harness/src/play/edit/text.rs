//! Lines and gaps of a text. Offsets count bytes, and a wrong one gives nothing, not a panic.

use std::ops::Range;

pub(super) const BLANKS: [char; 2] = [' ', '\t'];
pub(super) const BREAKS: [char; 2] = ['\r', '\n'];
pub(super) const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

/// A range of the old text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

pub(super) fn put(at: usize, new: impl Into<String>) -> Splice {
    (at..at, new.into())
}

pub(super) fn delete(range: Range<usize>) -> Splice {
    (range, String::new())
}

#[derive(Clone, Copy)]
pub(super) struct Text<'a>(pub(super) &'a str);

impl<'a> Text<'a> {
    pub(super) fn after_bom(whole: &'a str) -> (&'static str, Self) {
        whole.strip_prefix('\u{feff}').map_or(("", Self(whole)), |rest| ("\u{feff}", Self(rest)))
    }

    pub(super) fn get(self, range: Range<usize>) -> &'a str {
        self.0.get(range).unwrap_or_default()
    }

    pub(super) fn from(self, at: usize) -> &'a str {
        self.get(at..self.0.len())
    }

    pub(super) fn newline(self) -> &'static str {
        if self.from(self.line_end(0)).starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    pub(super) fn line_start(self, at: usize) -> usize {
        self.get(0..at).rfind(BREAKS).map_or(0, |found| found + 1)
    }

    /// Before the line break.
    pub(super) fn line_end(self, at: usize) -> usize {
        self.from(at).find(BREAKS).map_or(self.0.len(), |found| at + found)
    }

    pub(super) fn next_line(self, at: usize) -> usize {
        let end = self.line_end(at);
        self.0.len().min(end + 1 + usize::from(self.from(end).starts_with("\r\n")))
    }

    /// The end of the line above.
    pub(super) fn line_above(self, at: usize) -> usize {
        let start = self.line_start(at);
        start.saturating_sub(1 + usize::from(self.get(0..start).ends_with("\r\n")))
    }

    /// The lines that `range` touches and one line break, so a missing final one stays missing.
    pub(super) fn lines(self, range: Range<usize>) -> Range<usize> {
        match self.line_end(range.end) {
            end if end == self.0.len() => self.line_above(range.start)..end,
            end => self.line_start(range.start)..self.next_line(end),
        }
    }

    /// As many spaces as there are characters before `at` on its line.
    pub(super) fn indent(self, at: usize) -> String {
        " ".repeat(self.get(self.line_start(at)..at).chars().count())
    }

    pub(super) fn starts_line(self, at: usize) -> bool {
        let before = self.before_blanks(at);
        before == 0 || self.get(0..before).ends_with(BREAKS)
    }

    pub(super) fn before_blanks(self, at: usize) -> usize {
        self.get(0..at).trim_end_matches(BLANKS).len()
    }

    pub(super) fn after_spaces(self, at: usize) -> usize {
        self.0.len() - self.from(at).trim_start_matches(SPACES).len()
    }

    /// The next thing that is neither space nor comment. `at` must be between tokens.
    pub(super) fn token(self, at: usize) -> usize {
        let mut at = self.after_spaces(at);
        while self.from(at).starts_with('#') {
            at = self.after_spaces(self.line_end(at));
        }
        at
    }

    /// The place of `mark`, if it is the next token.
    pub(super) fn mark(self, at: usize, mark: char) -> Option<usize> {
        Some(self.token(at)).filter(|&found| self.from(found).starts_with(mark))
    }

    /// The start of the comment lines directly above `at`, of those that start after `floor`.
    pub(super) fn comments_above(self, at: usize, floor: usize) -> usize {
        let mut top = self.line_start(at);
        loop {
            let above = self.line_start(self.line_above(top));
            if above < floor || !self.get(above..top).trim_start_matches(BLANKS).starts_with('#') {
                return top;
            }
            top = above;
        }
    }

    pub(super) fn spliced(self, mut splices: Vec<Splice>) -> String {
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut out, mut at) = (String::new(), 0);
        for (range, new) in &splices {
            out.extend([self.get(at..range.start), new]);
            at = range.end;
        }
        out + self.from(at)
    }
}
