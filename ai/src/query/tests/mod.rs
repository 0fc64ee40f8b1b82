mod generating;
mod queueing;
mod reading;
mod testing;

use super::*;
use crate::geometry::{Shape, Wall, Walls};
use crate::{ActorId, Pose, Vec3};

const AGENT: ActorId = ActorId::new(0, 0);
const ENEMY: ActorId = ActorId::new(9, 0);

/// Scores every point alike.
const ANY: &str = "{test: distance, score: {weight: 0}}";

/// An agent at the origin that faces east, and may know of a target.
#[derive(Default)]
struct Knows {
    pose: Pose,
    target: Option<Vec3>,
    known: Vec<(ActorId, Vec3)>,
}

impl Knows {
    fn of(x: f32, z: f32) -> Self {
        Self { target: Some(Vec3::xz(x, z)), ..Self::default() }
    }
}

impl Knowledge for Knows {
    fn pose(&self) -> Pose {
        self.pose
    }

    fn locate(&self, anchor: Anchor) -> Option<Located> {
        match anchor {
            Anchor::Target => {
                self.target.map(|point| Located { actor: Some(ENEMY), ..point.into() })
            }
            Anchor::Named(name) if name == "flag" => Some(Vec3::xz(7.0, 7.0).into()),
            _ => None,
        }
    }

    fn known(&self, visit: &mut dyn FnMut(ActorId, Vec3)) {
        self.known.iter().for_each(|&(actor, point)| visit(actor, point));
    }
}

/// A wall from (4, -1) to (5, 1), two metres high.
fn pillar() -> Walls {
    let mut wall = Wall::new(Shape::rect([4.0, -1.0], [5.0, 1.0]).unwrap());
    wall.height = 2.0;
    Walls::new([wall]).unwrap()
}

/// Ground with a cliff along x = -10, where routes run along the axes.
struct Streets;

impl Ground for Streets {
    fn is_walkable(&self, point: Vec3) -> bool {
        point.x > -10.0
    }

    fn clearance(&self, point: Vec3) -> f64 {
        f64::from(point.x + 10.0).max(0.0)
    }

    fn path_cost(&self, from: Vec3, to: Vec3) -> Option<f64> {
        self.is_walkable(to).then(|| ((to.x - from.x).abs() + (to.z - from.z).abs()).into())
    }
}

fn query_with(parts: &Parts, generate: &str, tests: &str) -> Query {
    let text = format!("generate: [{generate}]\ntests: [{tests}]");
    Query::from_yaml("test.query.yaml", text, parts).unwrap()
}

fn query(generate: &str, tests: &str) -> Query {
    query_with(&Parts::default(), generate, tests)
}

fn explain(query: &Query, mind: &Knows) -> Report {
    query.explain(AGENT, mind, &mut pillar(), &Streets)
}

fn floor_points<'a>(tried: impl IntoIterator<Item = &'a Tried>) -> Vec<[f32; 2]> {
    tried.into_iter().map(|tried| [tried.point.x, tried.point.z]).collect()
}
