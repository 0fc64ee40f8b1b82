//! Chooses scenario files by name, path and tag.

use std::path::Path;

use crate::text::path_text;

/// A file is chosen when it has any of the texts and any of the tags, in any letter case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    texts: Vec<String>,
    tags: Vec<String>,
}

impl Filter {
    pub(crate) fn new(texts: &[String], tags: &[String]) -> Self {
        let lower = |all: &[String]| all.iter().map(|text| text.to_lowercase()).collect();
        Self { texts: lower(texts), tags: lower(tags) }
    }

    pub(super) fn chooses(&self, path: &Path, name: &str, tags: &[String]) -> bool {
        let named = |text: &String| {
            name.to_lowercase().contains(text)
                || path_text(path).to_lowercase().contains(&text.replace('\\', "/"))
        };
        (self.texts.is_empty() || self.texts.iter().any(named))
            && (self.tags.is_empty()
                || tags.iter().any(|tag| self.tags.contains(&tag.to_lowercase())))
    }
}
