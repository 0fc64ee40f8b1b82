//! Generators, as they are written.

use serde::Serialize;

use super::parts::{Custom, Generate};
use super::{Anchor, layout};
use crate::Error;

/// Past this many halvings, two rays of a fan differ by less than an `f32` can tell.
pub(super) const MAX_DEPTH: u32 = 32;

/// A source of points. Where its centre is nowhere, as a target may be, it centres on the agent.
#[derive(Clone, Debug, Serialize)]
pub struct Generator(pub(super) Pattern);

#[derive(Clone, Debug, Serialize)]
pub(super) enum Pattern {
    Here,
    Grid { around: Anchor, extent: f64, spacing: f64 },
    Ring { around: Anchor, radius: f64, count: u32 },
    Donut { around: Anchor, inner: f64, outer: f64, rings: u32, count: u32 },
    Cone { fan: Fan, spacing: f64 },
    Points(Vec<Anchor>),
    Known,
    Posts { fan: Fan, steps: u32, depth: u32, eye: f32 },
    Custom { custom: Custom<dyn Generate>, around: Anchor },
}

/// A sector of the floor. By default it opens from the agent, the way that the agent faces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fan {
    pub(super) from: Anchor,
    pub(super) toward: Option<Anchor>,
    pub(super) degrees: f64,
    pub(super) range: f64,
}

impl Fan {
    /// A sector `degrees` wide in all, from 0 to 360, that reaches `range` metres.
    pub fn new(degrees: f64, range: f64) -> Result<Self, Error> {
        if !(0.0..=360.0).contains(&degrees) {
            return Err(Error::Invalid { what: "`fan`", must_be: "from 0 to 360 degrees" });
        }
        Ok(Self { from: Anchor::Agent, toward: None, degrees, range: positive(range, "`range`")? })
    }

    /// Puts its tip here.
    #[must_use]
    pub fn from(self, from: impl Into<Anchor>) -> Self {
        Self { from: from.into(), ..self }
    }

    /// Aims its middle here, or along the agent's facing if that is nowhere or at the tip.
    #[must_use]
    pub fn toward(self, toward: impl Into<Anchor>) -> Self {
        Self { toward: Some(toward.into()), ..self }
    }
}

impl Generator {
    /// The agent's own position.
    pub fn here() -> Self {
        Self(Pattern::Here)
    }

    /// A square from `-extent` to `extent` on both axes, row by row from the north-west.
    pub fn grid(around: impl Into<Anchor>, extent: f64, spacing: f64) -> Result<Self, Error> {
        let (extent, spacing) = (length(extent, "`extent`")?, positive(spacing, "`spacing`")?);
        Ok(Self(Pattern::Grid { around: around.into(), extent, spacing }))
    }

    /// `count` points evenly round a circle, from the east and toward the south.
    pub fn ring(around: impl Into<Anchor>, radius: f64, count: u32) -> Result<Self, Error> {
        let (radius, count) = (length(radius, "`radius`")?, some(count, "`count`")?);
        Ok(Self(Pattern::Ring { around: around.into(), radius, count }))
    }

    /// `rings` rings of `count` points each, evenly from the `inner` radius out to the `outer`.
    pub fn donut(
        around: impl Into<Anchor>,
        inner: f64,
        outer: f64,
        rings: u32,
        count: u32,
    ) -> Result<Self, Error> {
        let (inner, outer) = (length(inner, "`inner`")?, length(outer, "`outer`")?);
        if outer < inner {
            return Err(Error::Invalid { what: "`outer`", must_be: "at least `inner`" });
        }
        let (rings, count) = (some(rings, "`rings`")?, some(count, "`count`")?);
        Ok(Self(Pattern::Donut { around: around.into(), inner, outer, rings, count }))
    }

    /// Arcs across the fan, the nearest first and each from left to right. Arcs, and the points
    /// on one, are at most `spacing` apart. The fan's middle, edges and far end all have points.
    pub fn cone(fan: Fan, spacing: f64) -> Result<Self, Error> {
        Ok(Self(Pattern::Cone { fan, spacing: positive(spacing, "`spacing`")? }))
    }

    /// These points, less any that are nowhere.
    pub fn points(points: impl IntoIterator<Item = impl Into<Anchor>>) -> Self {
        Self(Pattern::Points(points.into_iter().map(Into::into).collect()))
    }

    /// The last known position of each actor that the agent remembers, in order of id.
    pub fn known() -> Self {
        Self(Pattern::Known)
    }

    /// The edges of walls, as seen from the fan's tip at a height of `eye`. It casts `steps + 1`
    /// rays from left to right, and `depth` more to close in on each place where a hit and a miss
    /// meet. The points are the last hits, on the walls' faces.
    pub fn posts(fan: Fan, steps: u32, depth: u32, eye: f32) -> Result<Self, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::Invalid { what: "`depth`", must_be: "at most 32" });
        }
        length(eye.into(), "`eye`")?;
        Ok(Self(Pattern::Posts { fan, steps: some(steps, "`steps`")?, depth, eye }))
    }

    pub(super) fn custom(custom: Custom<dyn Generate>, around: Anchor) -> Self {
        Self(Pattern::Custom { custom, around })
    }

    /// Its name in a file.
    pub fn name(&self) -> &'static str {
        match &self.0 {
            Pattern::Here => "here",
            Pattern::Grid { .. } => "grid",
            Pattern::Ring { .. } => "ring",
            Pattern::Donut { .. } => "donut",
            Pattern::Cone { .. } => "cone",
            Pattern::Points(_) => "points",
            Pattern::Known => "known",
            Pattern::Posts { .. } => "posts",
            Pattern::Custom { custom, .. } => custom.name.as_str(),
        }
    }

    pub(super) fn anchors(&self) -> Vec<Anchor> {
        match &self.0 {
            Pattern::Points(points) => points.clone(),
            _ => self.bearings().collect(),
        }
    }

    /// The points that it is laid out by. If one is nowhere, it gives nothing.
    pub(super) fn bearings(&self) -> impl Iterator<Item = Anchor> + use<> {
        let anchors = match &self.0 {
            Pattern::Here | Pattern::Known | Pattern::Points(_) => [None, None],
            Pattern::Grid { around, .. }
            | Pattern::Ring { around, .. }
            | Pattern::Donut { around, .. }
            | Pattern::Custom { around, .. } => [Some(*around), None],
            Pattern::Cone { fan, .. } | Pattern::Posts { fan, .. } => [Some(fan.from), fan.toward],
        };
        anchors.into_iter().flatten()
    }

    /// The most points that it would give with no ceiling, if that is the same in every run.
    pub(super) fn wanted(&self) -> Option<u64> {
        Some(match self.0 {
            Pattern::Here => 1,
            Pattern::Grid { extent, spacing, .. } => {
                layout::grid_side(extent, spacing).saturating_pow(2)
            }
            Pattern::Ring { count, .. } => count.into(),
            Pattern::Donut { rings, count, .. } => u64::from(rings) * u64::from(count),
            Pattern::Cone { fan, spacing } => layout::cone_count(&fan, spacing),
            Pattern::Points(ref points) => points.len() as u64,
            Pattern::Posts { steps, .. } => steps.into(),
            Pattern::Known | Pattern::Custom { .. } => return None,
        })
    }
}

pub(super) fn length(value: f64, what: &'static str) -> Result<f64, Error> {
    if !(value as f32).is_finite() {
        return Err(Error::NotFinite { what });
    }
    (value >= 0.0).then_some(value + 0.0).ok_or(Error::Invalid { what, must_be: "0 or more" })
}

fn positive(value: f64, what: &'static str) -> Result<f64, Error> {
    if value <= 0.0 {
        Err(Error::Invalid { what, must_be: "above 0" })
    } else {
        length(value, what)
    }
}

fn some(count: u32, what: &'static str) -> Result<u32, Error> {
    (count > 0).then_some(count).ok_or(Error::Invalid { what, must_be: "1 or more" })
}
