//! The text of a file, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A file's path and its text, with every line ended by a line feed alone.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A source with the text that [`decode`] gave.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// The path, as it was reached.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds a byte, from 1, and the byte at which that line starts.
    fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1])
    }
}

/// A stretch of a file. It prints as `file:line:column`.
#[derive(Clone)]
pub struct Place {
    source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Place {
    /// Those bytes of the source, narrowed to what it holds.
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        let end = source.text.floor_char_boundary(bytes.end.min(u32::MAX as usize));
        let start = source.text.floor_char_boundary(bytes.start.min(end));
        Self { source: Arc::clone(source), start: start as u32, end: end as u32 }
    }

    /// The start of a file whose text is not at hand.
    pub fn in_file(path: impl Into<PathBuf>) -> Self {
        Self::new(&Source::new(path, ""), 0..0)
    }

    /// The file and its text.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The bytes of the source's text.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// What is written there.
    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.source.line_of(self.start as usize).0
    }

    /// The character of that line at which it starts, from 1.
    pub fn column(&self) -> usize {
        let start = self.start as usize;
        self.source.text[self.source.line_of(start).1..start].chars().count() + 1
    }

    /// From the start of this place to the end of a later one in the same file.
    #[must_use]
    pub fn through(&self, last: &Self) -> Self {
        let same_file = Arc::ptr_eq(&self.source, &last.source);
        Self { end: if same_file { self.end.max(last.end) } else { self.end }, ..self.clone() }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range() && self.path() == other.path()
    }
}

impl AsRef<Self> for Place {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path().display(), self.line(), self.column())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The one way from a file's bytes to text: UTF-8, or UTF-16 with a byte-order mark.
pub struct Decoder(encoding_rs::Decoder);

impl Default for Decoder {
    fn default() -> Self {
        Self(encoding_rs::UTF_8.new_decoder())
    }
}

impl Decoder {
    /// The text of the next bytes, and whether any were no text. Those become U+FFFD.
    pub fn decode(&mut self, bytes: &[u8], are_last: bool) -> (String, bool) {
        let room = self.0.max_utf8_buffer_length(bytes.len()).expect("the bytes fit in memory");
        let mut text = String::with_capacity(room);
        let (_, _, is_damaged) = self.0.decode_to_string(bytes, &mut text, are_last);
        text.shrink_to_fit();
        (text, is_damaged)
    }
}

/// A whole file as text, with no byte-order mark and no carriage return. The error holds what
/// comes before the first thing that is no text, as a zero byte is not.
pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let (text, is_damaged) = Decoder::default().decode(&bytes, true);
    let text = plain(text);
    match text.find(|it| it == '\0' || is_damaged && it == char::REPLACEMENT_CHARACTER) {
        Some(fault) => Err(text[..fault].to_owned()),
        None => Ok(text),
    }
}

fn plain(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
