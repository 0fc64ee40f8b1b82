//! Chooses scenario files by name, path and tag.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use stakeout_ai::yaml::quoted;

use crate::text::path_text;

/// A file is chosen when it has any of the texts and any of the tags, in any letter case.
#[derive(Debug, Default)]
pub(crate) struct Filter {
    texts: Vec<Word>,
    tags: Vec<Word>,
}

#[derive(Debug)]
struct Word {
    typed: String,
    lower: String,
    /// Whether a file that was asked about has had it.
    is_met: AtomicBool,
}

impl Filter {
    pub(crate) fn new(texts: &[String], tags: &[String]) -> Self {
        let word = |typed: &String| Word {
            typed: typed.clone(),
            lower: typed.to_lowercase(),
            is_met: false.into(),
        };
        Self { texts: texts.iter().map(word).collect(), tags: tags.iter().map(word).collect() }
    }

    pub(super) fn chooses(&self, path: &Path, name: &str, tags: &[String]) -> bool {
        let is_named = meets(&self.texts, |text| {
            name.to_lowercase().contains(text)
                || path_text(path).to_lowercase().contains(&text.replace('\\', "/"))
        });
        let is_tagged = meets(&self.tags, |tag| tags.iter().any(|it| it.to_lowercase() == tag));
        is_named && is_tagged
    }

    /// The first flag that no file has met so far, with its value.
    pub(crate) fn unmet(&self) -> Option<String> {
        let texts = self.texts.iter().map(|word| ("--filter", word));
        let mut words = texts.chain(self.tags.iter().map(|word| ("--tag", word)));
        let (flag, word) = words.find(|(_, word)| !word.is_met.load(Ordering::Relaxed))?;
        Some(quoted(&format!("{flag} {}", word.typed)))
    }
}

/// Whether there are no words, or one passes the test. Each that does is marked.
fn meets(words: &[Word], test: impl Fn(&str) -> bool) -> bool {
    let met = words.iter().filter(|word| test(&word.lower));
    met.map(|word| word.is_met.store(true, Ordering::Relaxed)).count() > 0 || words.is_empty()
}
