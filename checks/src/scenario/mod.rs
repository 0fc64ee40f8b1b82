//! Whatever is in a scenario and the files that it names, reading it ends with messages or with
//! cases that can run, and it ends the same way however the files were saved.

use std::io;
use std::path::Path;

use arbitrary::Arbitrary;

/// A sound scenario, and then all that it names.
const FILES: [(&str, &str); 8] = [
    ("sample.yaml", include_str!("sample.yaml")),
    ("sample.part.yaml", include_str!("sample.part.yaml")),
    ("sample.brain.yaml", include_str!("sample.brain.yaml")),
    ("sample.query.yaml", include_str!("sample.query.yaml")),
    ("yard.tmx", include_str!("../../../scenarios/levels/yard.tmx")),
    ("yard.tmj", include_str!("../../../scenarios/levels/yard.tmj")),
    ("yard.ldtk", include_str!("../../../scenarios/levels/yard.ldtk")),
    ("yard.map", include_str!("../../../scenarios/levels/yard.map")),
];

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "", "0", "-1", "0.0000001", "1e30", "8192", "4294967296", "18446744073709551615", "nan", ".inf",
    "~", "[]", "{}", "[0, 0]", "[[]]", "none", "it", "self", "with.at", "$hz", "$spot", "$file", "$",
    "*guard", "é", "rats", "east", "\"\\n\"", "\t", "(", ",", "1e99s", "{map: \"#a9a\"}", "corners",
];

/// Changes to the sample files.
#[derive(Debug, Arbitrary)]
pub struct Input {
    first: Edit,
    more: Vec<Edit>,
}

#[derive(Debug, Arbitrary)]
struct Edit {
    file: u8,
    /// Which of its words, counted round.
    word: u16,
    change: Change,
}

#[derive(Debug, Arbitrary)]
enum Change {
    Awkward(u8),
    /// For another word of the same file.
    Swap(u16),
    DropLine,
    Insert(Vec<u8>),
    ReplaceFile(Vec<u8>),
}

impl Edit {
    fn apply(&self, files: &mut [Vec<u8>]) {
        // The scenario has the most to go wrong, so it gets half of the edits.
        let index = usize::from(self.file) % (2 * files.len());
        let text = &mut files[if index < FILES.len() { index } else { 0 }];
        let word = word_at(text, self.word);
        let (range, with) = match &self.change {
            Change::Awkward(index) => (word, AWKWARD[usize::from(*index) % AWKWARD.len()].into()),
            Change::Swap(other) => (word, text[word_at(text, *other)].to_vec()),
            Change::DropLine => {
                let start = text[..word.start].iter().rposition(|&byte| byte == b'\n');
                let length = text[word.end..].iter().take_while(|&&byte| byte != b'\n').count();
                (start.unwrap_or(0)..word.end + length, Vec::new())
            }
            Change::Insert(bytes) => (word.start..word.start, bytes.clone()),
            Change::ReplaceFile(bytes) => (0..text.len(), bytes.clone()),
        };
        text.splice(range, with);
    }
}

fn word_at(text: &[u8], number: u16) -> std::ops::Range<usize> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
    let mut end = 0;
    let runs = text.chunk_by(|a, b| is_word(a) == is_word(b)).filter_map(|run| {
        end += run.len();
        is_word(&run[0]).then_some(end - run.len()..end)
    });
    let words: Vec<_> = runs.collect();
    words.get(usize::from(number) % words.len().max(1)).cloned().unwrap_or(0..0)
}

/// The number of cases, and the messages.
fn read(files: &[Vec<u8>]) -> (usize, String) {
    let store = |path: &Path| {
        let index = FILES.iter().position(|(name, _)| Path::new(name) == path);
        index.map(|index| files[index].clone()).ok_or(io::ErrorKind::NotFound.into())
    };
    let (cases, diagnostics) =
        stakeout::probe(Path::new(FILES[0].0), &store).expect("a valid case runs");
    assert_eq!(cases == 0, diagnostics.has_errors(), "{cases} cases, and: {diagnostics}");
    for diagnostic in diagnostics.iter() {
        assert!(diagnostic.line() > 0 && !diagnostic.message().is_empty(), "{diagnostic}");
    }
    (cases, diagnostics.to_string())
}

/// As UTF-16 with carriage returns, if it is text.
fn saved_otherwise(bytes: &[u8]) -> Vec<u8> {
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.contains('\r') => {
            let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        _ => bytes.to_vec(),
    }
}

/// Panics if reading panics, refuses a file with no message, accepts one that can't start, or
/// depends on the encoding.
pub fn check(input: Input) {
    let mut files = FILES.map(|(_, text)| text.as_bytes().to_vec());
    for edit in [&input.first].into_iter().chain(input.more.iter().take(8)) {
        edit.apply(&mut files);
    }
    assert_eq!(read(&files), read(&files.each_ref().map(|file| saved_otherwise(file))));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_are_sound() {
        assert_eq!(read(&FILES.map(|(_, text)| text.into())), (4, String::new()));
    }

    #[test]
    fn any_text_gives_messages_or_cases_that_start() {
        crate::drive(40, 24, check);
    }
}
