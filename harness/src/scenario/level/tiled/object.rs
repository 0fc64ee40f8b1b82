//! Tiled's objects, and their shapes.

use stakeout_ai::geometry::maths::sin_cos_degrees;

use super::super::Outline;
use super::super::solid::Properties;
use super::Point;
use super::tileset::size_or;

/// The sides of the polygon that stands for a quarter of an ellipse.
const SIDES_A_QUARTER: u32 = 8;

/// An object as it is written, in pixels. What is empty or 0 comes from its template.
#[derive(Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) properties: Properties,
    pub(super) position: Point,
    pub(super) size: Point,
    /// Degrees clockwise round its position.
    pub(super) rotation: Option<f64>,
    /// The tile that it shows.
    pub(super) gid: u32,
    pub(super) form: Option<Form>,
    pub(super) template: Option<String>,
}

/// What an object is, when it is not a rectangle.
#[derive(Clone)]
pub(super) enum Form {
    Ellipse,
    Capsule,
    Point,
    Text,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

impl Object {
    /// The object with what its template gives. Properties are left with the two, to save copying.
    pub(super) fn over(&self, template: Option<&Self>) -> Self {
        let base = template.unwrap_or(self);
        let text = |own: &str, base: &str| if own.is_empty() { base } else { own }.to_owned();
        Self {
            name: text(&self.name, &base.name),
            class: text(&self.class, &base.class),
            position: self.position,
            size: size_or(self.size, base.size),
            rotation: self.rotation.or(base.rotation),
            gid: if self.gid == 0 { base.gid } else { self.gid },
            form: self.form.as_ref().or(base.form.as_ref()).cloned(),
            ..Self::default()
        }
    }

    /// From its position and before it is rotated, for one that shows no tile.
    pub(super) fn outline(&self) -> Outline {
        let size @ [width, height] = self.size;
        match &self.form {
            Some(Form::Polygon(points)) => Outline::Polygon(points.clone()),
            Some(Form::Polyline(points)) => Outline::Line(points.clone()),
            Some(Form::Point) => Outline::Box([0.0; 2], [0.0; 2]),
            Some(Form::Ellipse) => Outline::Polygon(rounded(size, [width / 2.0, height / 2.0])),
            Some(Form::Capsule) => Outline::Polygon(rounded(size, [width.min(height) / 2.0; 2])),
            None | Some(Form::Text) => Outline::Box([0.0; 2], size),
        }
    }

    /// Whether it is more than a mark, given its [`outline`](Self::outline).
    pub(super) fn can_block(&self, outline: &Outline) -> bool {
        let [min, max] = outline.bounds();
        min != max && !matches!(self.form, Some(Form::Text))
    }

    /// Where a point from its position lies once it is rotated.
    pub(super) fn turning(&self) -> impl Fn(Point) -> Point {
        let ((sin, cos), [left, top]) =
            (sin_cos_degrees(self.rotation.unwrap_or(0.0)), self.position);
        move |[x, y]| [left + x * cos - y * sin, top + x * sin + y * cos]
    }

    /// The same for an outline.
    pub(super) fn placed(&self, outline: &Outline) -> Outline {
        match *outline {
            Outline::Box(a, b) if self.rotation.unwrap_or(0.0) % 90.0 != 0.0 => {
                Outline::Polygon([a, [b[0], a[1]], b, [a[0], b[1]]].map(self.turning()).to_vec())
            }
            _ => outline.moved(self.turning()),
        }
    }
}

/// A rectangle whose corners are quarters of an ellipse with those radii.
fn rounded([width, height]: Point, [across, down]: Point) -> Vec<Point> {
    let (right, bottom) = (width - across, height - down);
    let centres = [[right, bottom], [across, bottom], [across, down], [right, down]];
    let quarter = |(quarter, [x, y]): (u32, Point)| {
        (0..=SIDES_A_QUARTER).map(move |side| {
            let turns = f64::from(quarter) + f64::from(side) / f64::from(SIDES_A_QUARTER);
            let (sin, cos) = sin_cos_degrees(90.0 * turns);
            [x + across * cos, y + down * sin]
        })
    };
    (0..).zip(centres).flat_map(quarter).collect()
}
