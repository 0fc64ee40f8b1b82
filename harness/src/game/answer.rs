//! A game's lines, as they are written.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use stakeout_ai::Vec3;
use stakeout_ai::words::grouped;

/// Metres from the origin, on any axis.
const FARTHEST: u32 = 1_000_000;

/// Its first line.
#[derive(Deserialize)]
pub(super) struct Greeting {
    pub(super) stakeout: Option<f64>,
    pub(super) states: Option<Vec<String>>,
    pub(super) events: Option<Vec<String>>,
    pub(super) tasks: Option<Vec<String>>,
    #[serde(default)]
    pub(super) reset: bool,
}

/// Any later line. `A` is what is read of an actor.
#[derive(Deserialize)]
#[serde(bound = "A: Deserialize<'de>")]
pub(super) struct Answer<'a, A> {
    /// Some engines write every number with a fraction.
    pub(super) tick: Option<f64>,
    pub(super) time: Option<f64>,
    #[serde(borrow, default)]
    pub(super) actors: Entries<'a, Option<A>>,
    #[serde(borrow)]
    pub(super) events: Option<Vec<Deed<'a>>>,
    #[serde(borrow, default)]
    pub(super) walls: Entries<'a, Door>,
}

/// A field is `None` where it is left out, and holds what a `null` means for it.
#[derive(Deserialize)]
#[serde(expecting = "an actor's fields")]
pub(super) struct Fields<'a> {
    #[serde(default, deserialize_with = "given")]
    pub(super) position: Option<Point>,
    #[serde(default, deserialize_with = "given")]
    pub(super) facing: Option<Point>,
    #[serde(default, deserialize_with = "given")]
    pub(super) goal: Option<Option<Point>>,
    #[serde(borrow, default, deserialize_with = "given")]
    pub(super) state: Option<Option<Text<'a>>>,
    #[serde(borrow, default, deserialize_with = "given")]
    pub(super) target: Option<Option<Text<'a>>>,
    #[serde(borrow, default, deserialize_with = "list")]
    pub(super) tasks: Option<Vec<Text<'a>>>,
    #[serde(borrow, default, deserialize_with = "list")]
    pub(super) sees: Option<Vec<Text<'a>>>,
    #[serde(borrow, default, deserialize_with = "list")]
    pub(super) knows: Option<Vec<Text<'a>>>,
    #[serde(borrow, default)]
    pub(super) facts: Entries<'a, Fact<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an event's `actor` and `name`")]
pub(super) struct Deed<'a> {
    #[serde(borrow)]
    pub(super) actor: Text<'a>,
    #[serde(borrow)]
    pub(super) name: Text<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "a wall's `open`")]
pub(super) struct Door {
    pub(super) open: Option<bool>,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

#[derive(Clone, Copy)]
pub(super) struct Point(pub(super) Vec3);

pub(super) enum Fact<'a> {
    None,
    Flag(bool),
    Number(f64),
    Point(Vec3),
    Text(Cow<'a, str>),
}

/// An object's entries, in their order.
pub(super) struct Entries<'a, T>(pub(super) Vec<(Text<'a>, T)>);

/// Why a line can't be read.
pub(super) struct Flaw {
    pub(super) cause: String,
    /// Whether it is so far good JSON, and only stops short.
    pub(super) is_cut: bool,
}

pub(super) fn parse<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, Flaw> {
    let parsed = match str::from_utf8(line) {
        Ok(text) => serde_json::from_str(text),
        // This way is slower, and finds the place.
        Err(_) => serde_json::from_slice(line),
    };
    parsed.map_err(|error| {
        let mut again = serde_json::Deserializer::from_slice(line);
        let path = serde_path_to_error::deserialize::<_, T>(&mut again).err();
        let path = path.map(|it| it.path().to_string()).unwrap_or_default();
        let place = match path.trim_end_matches(['.', '?']) {
            "" => format!("at column {}", error.column()),
            path => format!("in {}", stakeout_ai::words::quoted(path)),
        };
        let words = error.to_string();
        let words = words.rsplit_once(" at line ").map_or(words.as_str(), |(words, _)| words);
        let kind = if error.is_data() { "" } else { "it is not JSON: " };
        let cause = format!("{place}, {kind}{}", super::lines::shown(words.as_bytes()));
        Flaw { cause, is_cut: error.is_eof() }
    })
}

fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Go writes an empty list as `null`.
fn list<'de: 'a, 'a, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Text<'a>>>, D::Error> {
    Option::deserialize(from).map(|list| Some(list.unwrap_or_default()))
}

impl<T> Default for Entries<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

struct Reads<T>(PhantomData<T>);

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reads::<Self>(PhantomData))
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for Reads<Entries<'a, T>> {
    type Value = Entries<'a, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with names as its keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Entries(entries))
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Entries::default())
    }

    /// Lua and PHP write an empty object as `[]`.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        match items.next_element::<IgnoredAny>()? {
            None => Ok(Entries::default()),
            Some(_) => Err(Error::invalid_type(Unexpected::Seq, &self)),
        }
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Reads::<Self>(PhantomData))
    }
}

impl<'de> Visitor<'de> for Reads<Point> {
    type Value = Point;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`[x, z]` or `[x, y, z]`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Point, A::Error> {
        let (mut numbers, mut count) = ([0.0; 3], 0);
        while let Some(number) = items.next_element::<f64>()? {
            if number.abs() > FARTHEST.into() {
                let limit = grouped(FARTHEST);
                return Err(Error::custom(format!("{number:e} is past the limit of {limit}")));
            }
            numbers[count.min(2)] = number;
            count += 1;
        }
        match (count, numbers) {
            (2, [x, z, _]) => Ok(Point(Vec3::from_f64([x, 0.0, z]))),
            (3, _) => Ok(Point(Vec3::from_f64(numbers))),
            _ => Err(Error::invalid_length(count, &self)),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Fact<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reads::<Self>(PhantomData))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Reads<Fact<'a>> {
    type Value = Fact<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flag, a number, a point, a text or null")
    }

    fn visit_unit<E: Error>(self) -> Result<Fact<'a>, E> {
        Ok(Fact::None)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Fact<'a>, E> {
        Ok(Fact::Flag(flag))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Fact<'a>, E> {
        Ok(Fact::Number(number))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Fact<'a>, E> {
        Ok(Fact::Number(number as f64))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Fact<'a>, E> {
        Ok(Fact::Number(number as f64))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Fact<'a>, E> {
        Ok(Fact::Text(text.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Fact<'a>, E> {
        Ok(Fact::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Fact<'a>, A::Error> {
        Point::deserialize(SeqAccessDeserializer::new(items)).map(|point| Fact::Point(point.0))
    }
}
