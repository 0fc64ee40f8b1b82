//! Commands for hints, which do what they say when they are pasted into a shell.

use std::path::Path;

use crate::text::{path_text, printable};

/// `stakeout`, then these words, then each path as one argument.
pub(crate) fn command(words: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let arguments = paths.into_iter().map(|path| format!(" {}", argument(path.as_ref())));
    format!("stakeout {words}{}", String::from_iter(arguments))
}

fn argument(path: &Path) -> String {
    let text = path_text(path);
    // No quotes keep it from being taken for a flag.
    let start = if text.starts_with('-') { "./" } else { "" };
    // A report drops a joiner, and fish reads a backslash between single quotes.
    let shows =
        path.to_str().is_some() && printable(&text) == text && !text.contains(['\u{200d}', '\\']);
    if text.chars().all(|it| it.is_alphanumeric() || "_-./".contains(it)) {
        format!("{start}{text}")
    } else if cfg!(windows) {
        for_windows(&format!("{start}{text}"))
    } else if shows {
        format!("'{start}{}'", text.replace('\'', r"'\''"))
    } else {
        let escaped = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"_-./".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("\\{byte:03o}"),
        };
        let bytes = path.as_os_str().as_encoded_bytes().iter().map(escaped);
        format!("\"$(printf '{start}{}')\"", String::from_iter(bytes))
    }
}

/// Both `cmd` and PowerShell take double quotes, between which PowerShell acts on a few characters.
fn for_windows(text: &str) -> String {
    let escape = |it: char| "$`“”„".contains(it).then_some('`').into_iter().chain([it]);
    format!("\"{}\"", String::from_iter(text.chars().flat_map(escape)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_expands_nothing() {
        assert_eq!(for_windows("a b&c.yaml"), r#""a b&c.yaml""#);
        assert_eq!(for_windows("$(x)`.yaml"), r#""`$(x)``.yaml""#);
    }
}
