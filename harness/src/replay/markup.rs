//! Users' text, kept as text in HTML and SVG.

use crate::text::printable;

/// The text, safe between tags and in a quoted attribute.
pub(super) fn escaped(text: impl AsRef<str>) -> String {
    quick_xml::escape::escape(printable(text.as_ref())).into_owned()
}

/// The template with each `{{key}}` filled in. What is filled in is never searched for keys.
pub(super) fn filled(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (key, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        text.extend(values.iter().filter(|(name, _)| *name == key).map(|(_, value)| *value));
        text.push_str(rest);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_neither_markup_nor_a_key() {
        let title = escaped("</title>{{b}}\"\u{1b}");
        let page = filled("<title>{{a}}</title>{{b}}", &[("a", &title), ("b", "!")]);
        assert!(
            page.starts_with("<title>&lt;/title&gt;{{b}}&quot;") && page.ends_with("</title>!")
        );
        assert!(!page.contains('\u{1b}'));
    }
}
