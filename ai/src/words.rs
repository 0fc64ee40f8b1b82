//! Comparing words as people type them, and quoting them back.

use std::path::{MAIN_SEPARATOR, Path};

const LONGEST_QUOTE: usize = 60;
const LONGEST_LIST: usize = 50;

/// Whether `typed` is the key or keyword `word`: in any letter case, with `-` for `_`, and with
/// `neighbors` for `neighbours`. Either may be the one that was typed.
pub fn same_word(typed: &str, word: &str) -> bool {
    let fold = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
    let spelling = |a: &str, b: &str| {
        a.eq_ignore_ascii_case("neighbors") && b.eq_ignore_ascii_case("neighbours")
    };
    if typed.len() == word.len() {
        typed.bytes().map(fold).eq(word.bytes().map(fold))
    } else {
        spelling(typed, word) || spelling(word, typed)
    }
}

/// A letter of any script with its marks, a digit or `_`.
pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || unicode_ident::is_xid_continue(character)
}

/// Whether the text is letters of any script, digits, `_` and inner `-`.
pub fn is_name(text: &str) -> bool {
    let is_part = |c: char| c == '-' || is_name_character(c);
    !text.is_empty() && !text.starts_with('-') && !text.ends_with('-') && text.chars().all(is_part)
}

/// The bytes of the name that starts the text.
pub(crate) fn word_length(text: &str) -> usize {
    if !text.starts_with(is_name_character) {
        return 0;
    }
    let end = text.find(|it| !is_name_character(it) && it != '-').unwrap_or(text.len());
    text[..end].trim_end_matches('-').len()
}

/// The known word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    if length > LONGEST_QUOTE {
        return None;
    }
    let allowed = (length / 3).max(usize::from(length > 1));
    known
        .into_iter()
        .filter(|word| word.chars().count().abs_diff(length) <= allowed)
        .map(|word| (strsim::osa_distance(&typed, &word.to_lowercase()), word))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, word)| word)
}

/// The help for an unknown word: the closest known one, or else what there is to choose from.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<_> = known.into_iter().collect();
    match (closest(typed, known.iter().copied()), known.as_slice()) {
        (Some(word), _) => Some(format!("did you mean {}?", quoted(word))),
        (None, []) => None,
        (None, [only]) => Some(format!("there is only {}", quoted(only))),
        (None, _) => Some(format!("choose from {}", listed(known, "or"))),
    }
}

/// The text in backticks, on one line and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let mut out = String::from("`");
    for character in text.chars().take(LONGEST_QUOTE) {
        match character.is_control() {
            true => out.extend(character.escape_default()),
            false => out.push(character),
        }
    }
    out + if text.chars().nth(LONGEST_QUOTE).is_some() { "…`" } else { "`" }
}

/// Control characters, line separators, those that reorder text, and the two that XML forbids.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The path as reports show it, with `/` on every system.
pub fn path_text(path: &Path) -> String {
    path.strip_prefix(".")
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty())
        .unwrap_or(path)
        .to_string_lossy()
        .replace(MAIN_SEPARATOR, "/")
}

/// The words quoted, with commas between them and `last` (*and*, *or*) before the final one.
pub fn listed<'a>(words: impl IntoIterator<Item = &'a str>, last: &str) -> String {
    let mut words = words.into_iter();
    let mut items: Vec<_> = words.by_ref().take(LONGEST_LIST).map(quoted).collect();
    match words.count() {
        0 => {}
        more => items.push(format!("{more} more")),
    }
    match items.pop() {
        Some(end) if !items.is_empty() => format!("{} {last} {end}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let mut at = text.len();
    while at > 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}
