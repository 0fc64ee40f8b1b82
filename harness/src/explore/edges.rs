//! Points at which some rule changes its answer.

use stakeout_ai::Vec3;
use stakeout_ai::geometry::{Bounds, Channel, Shape};
use stakeout_ai::perception::Sight;

use super::behaviour::Moment;
use super::draw::Draw;

/// Tiles looked at in search of a corner.
const TILES_TRIED: usize = 32;

impl Draw<'_> {
    /// A point on or beside an edge, if the scenario has one of the kind that is drawn.
    pub(super) fn edge(&mut self, area: Bounds) -> Option<Vec3> {
        let Moment { actor, pose, tick } = self.moment()?;
        self.occasion = Some(tick);
        let (from, scenario) = (pose.position(), self.scenario);
        let far = [area.min, area.max].map(|corner| from.floor_distance(corner));
        let (far, hair) = (far[0].max(far[1]), self.dice.hair());
        let any_way = Vec3::EAST.turned(self.dice.between(0.0, 360.0));
        let (way, distance) = match self.dice.below(10) {
            // Beside a corner, where a body only just fits.
            0 => {
                let room = [
                    0.0,
                    scenario.actors.get(actor)?.kind.radius,
                    scenario.world.navigation.clearance,
                ];
                let room = *self.dice.pick(&room)? + hair as f32;
                let [x, z] = [(); 2].map(|()| room * (self.dice.below(3) as f32 - 1.0));
                return Some(self.corner()? + Vec3::xz(x, z));
            }
            // On a line that grazes a corner.
            1 | 2 => {
                let corner = self.corner()?;
                let past = corner + from.heading_to(corner)?.turned(90.0) * hair as f32;
                let near = from.floor_distance(corner);
                (from.heading_to(past)?, self.dice.between(near, far.max(near)))
            }
            // At a range.
            3 | 4 => {
                let way = if self.dice.chance(0.3) { pose.facing().with_y(0.0) } else { any_way };
                (way, self.dice.pick(&self.subject.thresholds)? + hair)
            }
            // On the rim of a cone.
            5 => {
                let sensor = self.dice.pick(&scenario.actors.get(actor)?.kind.profile.sensors)?;
                let half = f64::from(sensor.sense_as::<Sight>()?.fov()) / 2.0 + hair;
                let rim = pose.facing().turned(if self.dice.chance(0.5) { half } else { -half });
                (rim, self.dice.between(0.0, sensor.range?.into()))
            }
            // A tie: just as far away as another actor, or on top of it.
            6 => {
                let other = self.dice.pick(&scenario.actors)?.pose.position();
                let [x, _, z] = (other - from).to_f64();
                let [x, z] = *self.dice.pick(&[[x, z], [x, -z], [-x, z], [-x, -z], [z, x]])?;
                return Some(from + Vec3::from_f64([x, 0.0, z]));
            }
            7 => return self.landmark(area),
            // Against the nearest wall, on either side of it.
            _ => {
                let eye = from.with_y(from.y + 1.0);
                let ways = (0..8).map(|it| any_way.turned(f64::from(45 * it)));
                let hits = ways.filter_map(|way| {
                    let to = eye + way * far as f32;
                    let hit = scenario.world.walls.first_hit(eye, to, Channel::Sight, &[])?;
                    Some((way, eye.distance(hit.at)))
                });
                let (way, wall) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
                (way, wall + self.dice.between(-1.0, 1.5))
            }
        };
        Some(from + way * distance as f32)
    }

    /// A place, a corner of a region, or a point on the lines between cells or through their centres.
    fn landmark(&mut self, area: Bounds) -> Option<Vec3> {
        let world = &self.scenario.world;
        match self.dice.below(3) {
            0 => Some(self.dice.pick(&self.scenario.places)?.1),
            1 => {
                let (_, region) = self.dice.pick(&self.scenario.regions)?;
                self.corner_of(region)
            }
            _ => {
                let (offset, half) =
                    (self.anywhere(area) - world.floor.min, world.navigation.cell / 2.0);
                let [x, z] = [offset.x, offset.z].map(|along| (along / half).round() * half);
                Some(world.floor.min + Vec3::xz(x, z))
            }
        }
    }

    fn corner_of(&mut self, shape: &Shape) -> Option<Vec3> {
        self.dice.pick(shape.outline()).copied()
    }

    /// A corner of a wall, or one that a map's tiles make.
    pub(super) fn corner(&mut self) -> Option<Vec3> {
        let walls = &self.scenario.world.walls;
        let Some(tiles) =
            walls.tiles().filter(|_| walls.list().is_empty() || self.dice.chance(0.5))
        else {
            let wall = self.dice.pick(walls.list())?;
            let shape = self.dice.pick(&wall.shapes)?;
            return Some(self.corner_of(shape)?.with_y(wall.base.unwrap_or(0.0)));
        };
        (0..TILES_TRIED).find_map(|_| {
            let [column, row] =
                [tiles.columns(), tiles.rows()].map(|count| self.dice.below(count - 1));
            if column + 1 >= tiles.columns() || row + 1 >= tiles.rows() {
                return None;
            }
            let [a, b, c, d] =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| tiles.is_solid(column + x, row + z));
            let is_straight = (a == b && c == d) || (a == c && b == d);
            (!is_straight).then(|| tiles.tile(column, row).max)
        })
    }
}
