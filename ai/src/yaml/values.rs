//! Numbers, flags, times, names and points.

use std::ops::RangeInclusive;

use super::{Node, Reader, grouped, is_name, same_word, suggest};
use crate::{Error, Name, Time, Vec3};

/// How far from zero a coordinate may be. An `f32` resolves a millimetre out to here.
pub const MAX_COORDINATE: f64 = 8192.0;

impl Node {
    /// The number that a scalar spells, in quotes or not. It may be infinite or NaN.
    pub fn to_number(&self) -> Option<f64> {
        let text = self.text()?.trim();
        match text.trim_start_matches(['+', '-']) {
            ".inf" | ".Inf" | ".INF" => Some(f64::INFINITY),
            ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
            // Rust reads `inf` and `nan`, which YAML leaves free to be names.
            digits if digits.starts_with(char::is_alphabetic) => None,
            _ => text.parse().ok().or_else(|| Some(self.to_whole()? as f64)),
        }
    }

    fn to_whole(&self) -> Option<u64> {
        let text = self.text()?.trim();
        match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None if text.starts_with('_') => None,
            None => text.parse().or_else(|_| text.replace('_', "").parse()).ok(),
        }
    }

    /// The flag that a scalar spells.
    pub fn to_flag(&self) -> Option<bool> {
        let any = |words: [&str; 3]| words.iter().any(|word| self.is(word));
        (any(["true", "yes", "on"]).then_some(true))
            .or(any(["false", "no", "off"]).then_some(false))
    }
}

impl Reader<'_> {
    /// Any text.
    pub fn text(&mut self, node: &Node) -> Option<String> {
        let node = self.resolve(node);
        match node.text() {
            Some(text) if !node.is_null() => Some(text.to_owned()),
            _ => self.expected(&node, "text"),
        }
    }

    /// `true`, `yes` or `on`; or `false`, `no` or `off`.
    pub fn flag(&mut self, node: &Node) -> Option<bool> {
        let node = self.resolve(node);
        node.to_flag().or_else(|| self.expected(&node, "`true` or `false`"))
    }

    /// A number that stays finite as an `f32`.
    pub fn number(&mut self, node: &Node) -> Option<f64> {
        self.number_that(node, |_| true, String::new)
    }

    /// A number within the range.
    pub fn number_in(&mut self, node: &Node, range: RangeInclusive<f64>) -> Option<f64> {
        let must_be = || format!("from {} to {}", range.start(), range.end());
        self.number_that(node, |number| range.contains(&number), must_be)
    }

    /// A length, speed or the like: zero or more.
    pub fn length(&mut self, node: &Node) -> Option<f32> {
        self.number_that(node, |number| number >= 0.0, || "zero or more".into()).map(|n| n as f32)
    }

    /// A length, speed or the like: more than zero.
    pub fn positive(&mut self, node: &Node) -> Option<f32> {
        self.number_that(node, |number| number as f32 > 0.0, || "above zero".into())
            .map(|n| n as f32)
    }

    /// One coordinate of a point.
    pub fn coordinate(&mut self, node: &Node) -> Option<f32> {
        let must_be = || "within ±8,192, the limit of a coordinate".into();
        self.number_that(node, |number| number.abs() <= MAX_COORDINATE, must_be).map(|n| n as f32)
    }

    fn number_that(
        &mut self,
        node: &Node,
        holds: impl FnOnce(f64) -> bool,
        must_be: impl FnOnce() -> String,
    ) -> Option<f64> {
        let node = self.resolve(node);
        match node.to_number() {
            None => self.expected(&node, "a number"),
            Some(number) if !(number as f32).is_finite() => self.expected(&node, "a finite number"),
            Some(number) if !holds(number) => self.expected(&node, &must_be()),
            Some(number) => Some(number + 0.0),
        }
    }

    /// A whole number within the range, of the range's type.
    pub fn whole<T>(&mut self, node: &Node, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + ToString + Copy,
    {
        let node = self.resolve(node);
        let exact = |number: &f64| number.fract() == 0.0 && number.abs() < 9e15;
        let number = node.to_whole().map(i128::from);
        let number = number.or_else(|| node.to_number().filter(exact).map(|number| number as i128));
        let number = number.and_then(|number| T::try_from(number).ok());
        number.filter(|number| range.contains(number)).or_else(|| {
            let (least, most) = (grouped(*range.start()), grouped(*range.end()));
            self.expected(&node, &format!("a whole number from {least} to {most}"))
        })
    }

    /// `1.5s`, `250ms`, `90 ticks`, or a number of seconds.
    pub fn time(&mut self, node: &Node) -> Option<Time> {
        let node = self.resolve(node);
        match node.text().map(str::parse) {
            Some(Ok(time)) => Some(time),
            Some(Err(Error::Invalid { must_be, .. })) if !must_be.starts_with("written") => {
                self.expected(&node, must_be)
            }
            _ => self.expected(&node, "a time such as `1.5s`, `250ms` or `90 ticks`"),
        }
    }

    /// A name: letters of any script, digits, `_` and inner `-`.
    pub fn name(&mut self, node: &Node) -> Option<Name> {
        let node = self.resolve(node);
        match node.text() {
            Some(text) if is_name(text) => Some(Name::new(text)),
            _ => self.expected(&node, "a name of letters, digits, `_` and inner `-`"),
        }
    }

    /// A list of names, or one.
    pub fn names(&mut self, node: &Node) -> Option<Vec<Name>> {
        self.each(node, Self::name)
    }

    /// What stands beside the keyword that a node spells.
    pub fn keyword<T: Clone>(&mut self, node: &Node, choices: &[(&str, T)]) -> Option<T> {
        let node = self.resolve(node);
        let typed = node.text().unwrap_or_default();
        if let Some((_, value)) = choices.iter().find(|(word, _)| same_word(typed, word)) {
            return Some(value.clone());
        }
        let words = || choices.iter().map(|(word, _)| *word);
        if typed.is_empty() || node.label().is_empty() {
            return self.expected(&node, &super::listed(words(), "or"));
        }
        let message = format!("`{}` can't be {}", node.label(), node.described());
        self.error(&node, message).fix(suggest(typed, words()));
        None
    }

    /// `[low, high]`: two numbers, the first no greater.
    pub fn range(&mut self, node: &Node) -> Option<[f64; 2]> {
        match self.pair(node, "`[low, high]`", Self::number)? {
            [low, high] if low > high => {
                self.fail(node, format!("{low} is above {high}; put the lower first"))
            }
            range => Some(range),
        }
    }

    /// A list of exactly two values. `must_be` shows its form, as in "`[width, depth]`".
    pub fn pair<T>(
        &mut self,
        node: &Node,
        must_be: &str,
        read: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Option<[T; 2]> {
        let node = self.resolve(node);
        match node.items() {
            Some([_, _]) => self.each(&node, read)?.try_into().ok(),
            _ => self.expected(&node, must_be),
        }
    }

    /// `[x, z]`, `[x, y, z]`, or in a scenario the name of a place.
    pub fn point(&mut self, node: &Node) -> Option<Vec3> {
        let node = self.resolve(node);
        if let Some(point) = node.text().and_then(|name| self.place(name)) {
            return Some(point);
        }
        let is_word = |text: &str| !text.contains([' ', ',']) && node.to_number().is_none();
        if node.text().is_some_and(is_word)
            && !node.is_null()
            && (self.partial || !self.places.is_empty())
        {
            let places = self.places.clone();
            return self.unknown(&node, "place", places.keys().copied());
        }
        if !matches!(node.items(), Some([_, _] | [_, _, _])) {
            return self.expected(&node, "a point, `[x, z]` or `[x, y, z]`");
        }
        match self.each(&node, Self::coordinate)?[..] {
            [x, y, z] => Some(Vec3::new(x, y, z)),
            [x, z] => Some(Vec3::on_floor(x, z)),
            _ => None,
        }
    }

    /// The items of a list of points, where a single point may stand alone.
    pub fn point_nodes(&mut self, node: &Node) -> Vec<Node> {
        let items = self.list(node);
        let is_coordinate = |item: &Node| item.to_number().is_some();
        if items.first().is_some_and(is_coordinate) { vec![self.resolve(node)] } else { items }
    }

    /// A list of points, or one.
    pub fn points(&mut self, node: &Node) -> Option<Vec<Vec3>> {
        let points: Vec<_> = self.point_nodes(node).iter().map(|item| self.point(item)).collect();
        points.into_iter().collect()
    }
}
