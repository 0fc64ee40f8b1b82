//! How a new key or value is spelled.

use super::Written;
use super::text::{BREAKS, SPACES, Text};
use super::tree::{self, Kind, Node, Style};

impl Written {
    pub(super) fn spelled(&self, in_flow: bool) -> Result<String, String> {
        match self {
            Self::Text(text) => Ok(scalar(text, in_flow)),
            Self::Yaml(yaml) => Ok(respelled(&one_value(yaml)?, in_flow)
                .unwrap_or_else(|| yaml.trim_matches(SPACES).to_owned())),
        }
    }
}

pub(super) fn one_value(yaml: &str) -> Result<Node, String> {
    let yaml = yaml.trim_matches(SPACES);
    let is_one = |node: &Node| {
        let is_line = !yaml.is_empty() && !yaml.contains(BREAKS);
        is_line && node.style != Style::Block && node.span == (0..yaml.len())
    };
    match tree::parse(Text(yaml)).map(|it| it.root).ok().filter(is_one) {
        Some(node) if node.nodes().iter().all(|it| it.anchor.is_none()) => Ok(node),
        Some(_) => Err("A new value cannot hold an anchor.".to_owned()),
        None => {
            Err("The value must be one line of YAML, such as `3`, `[a, b]` or `{a: 1}`.".into())
        }
    }
}

/// A plain scalar in quotes, if it would break between brackets.
pub(super) fn respelled(node: &Node, in_flow: bool) -> Option<String> {
    let is_bare = node.kind == Kind::Scalar && node.style == Style::Bare;
    (in_flow && is_bare && breaks_flow(&node.text)).then(|| quoted(&node.text))
}

pub(super) fn scalar(text: &str, in_flow: bool) -> String {
    let needs_quotes = tree::is_null(text)
        || matches!(text, "-" | "<<")
        || text.starts_with(|first| " ?:,[]{}#&*!|>'\"%@`".contains(first))
        || ["- ", "---", "..."].iter().any(|it| text.starts_with(it))
        || text.ends_with([' ', ':'])
        || [": ", " #"].iter().any(|it| text.contains(it))
        || text.contains(is_hidden)
        || (in_flow && breaks_flow(text));
    if needs_quotes { quoted(text) } else { text.to_owned() }
}

fn breaks_flow(plain: &str) -> bool {
    plain.contains([',', '[', ']', '{', '}'])
        || plain.starts_with(['?', ':'])
        || plain.ends_with(" -")
        || plain.contains(":?")
}

fn is_hidden(it: char) -> bool {
    it.is_control()
        || (it.is_whitespace() && it != ' ')
        || matches!(it, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|it| match it {
        '"' | '\\' => format!("\\{it}"),
        '\n' => "\\n".to_owned(),
        _ if is_hidden(it) => format!("\\u{:04x}", u32::from(it)),
        _ => it.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
