//! Expressions, kept as text until the facts that they may name are all known.

use super::Reading;
use crate::Name;
use crate::brain::author::{Reference, Text};
use crate::brain::compile::SQUAD;
use crate::expression::mentioned;
use crate::yaml::{Node, Reader};

impl Reading<'_> {
    /// One expression. A list is a point.
    pub(in crate::brain) fn text(&mut self, r: &mut Reader<'_>, node: &Node) -> Option<Text> {
        let node = r.resolve(node);
        if node.is_map() || node.is_null() || node.is_invalid() {
            return r.expected(&node, "an expression");
        }
        let source = node.to_string();
        let used = mentioned(&source, |name| r.params().get(name).map(Node::to_string));
        let known: Option<Vec<_>> =
            used.into_iter().map(|(name, text)| Some((name, text?))).collect();
        // One may be misspelt, and the suggestion needs the rest.
        let parameters = known.unwrap_or_else(|| {
            r.params().iter().map(|(name, value)| (name.to_owned(), value.to_string())).collect()
        });
        let bytes = source.len() + parameters.iter().map(|(_, text)| text.len()).sum::<usize>();
        if !r.spend(&node, bytes) {
            return None;
        }
        // A file may be shipped, so only a scenario's own text can name a scenario's place.
        let own = (!self.in_file || self.came_from_outside(&node)).then_some(source.as_str());
        let texts = own.into_iter().chain(parameters.iter().map(|(_, value)| value.as_str()));
        let places = texts.flat_map(words).filter_map(|word| Some((word.into(), r.place(word)?)));
        let places = places.collect();
        Some(Text { source, parameters, places, origin: self.origin(&node) })
    }

    /// A map from names to expressions.
    pub(in crate::brain) fn named_texts(
        &mut self,
        r: &mut Reader<'_>,
        node: &Node,
    ) -> Option<Vec<(Reference, Text)>> {
        self.texts(r, node, Reader::name)
    }

    /// A map from facts, which may be the squad's, to expressions.
    pub(in crate::brain) fn changes(
        &mut self,
        r: &mut Reader<'_>,
        node: &Node,
    ) -> Option<Vec<(Reference, Text)>> {
        self.texts(r, node, variable)
    }

    /// A fact, which may be the squad's.
    pub(in crate::brain) fn variable(
        &mut self,
        r: &mut Reader<'_>,
        node: &Node,
    ) -> Option<Reference> {
        Some(Reference { name: variable(r, node)?, origin: self.origin(node) })
    }

    fn texts<'f>(
        &mut self,
        r: &mut Reader<'f>,
        node: &Node,
        name: fn(&mut Reader<'f>, &Node) -> Option<Name>,
    ) -> Option<Vec<(Reference, Text)>> {
        let errors = r.errors();
        let texts = r.entries(node)?.into_iter().filter_map(|mut entry| {
            let name = name(r, &entry.key)?;
            entry.value = r.resolve(&entry.value).labelled(name.as_str());
            let name = Reference { name, origin: self.origin(&entry.key) };
            let none = entry.value.is_null().then(|| "none".into());
            Some((name, none.or_else(|| self.text(r, &entry.value))?))
        });
        let texts = texts.collect();
        (r.errors() == errors).then_some(texts)
    }

    /// Whether the node is a parameter's value that was written in another file.
    fn came_from_outside(&self, node: &Node) -> bool {
        self.origins.last().is_none_or(|near| near.place().path() != node.place().path())
    }

    /// A condition, or a list of conditions that must all hold.
    pub(in crate::brain) fn condition(
        &mut self,
        r: &mut Reader<'_>,
        node: &Node,
    ) -> Option<Vec<Text>> {
        let texts = r.each(node, |r, item| self.text(r, item))?;
        if texts.is_empty() { r.expected(node, "a condition") } else { Some(texts) }
    }
}

fn variable(r: &mut Reader<'_>, node: &Node) -> Option<Name> {
    node.text().filter(|text| text.starts_with(SQUAD)).map(Name::new).or_else(|| r.name(node))
}

/// Every stretch of the text that could be the name of a place: `gate`, `p[0]`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_break = |c: char| c.is_whitespace() || "().,<>=!~+*/".contains(c);
    text.split(is_break).filter(|word| !word.is_empty())
}
