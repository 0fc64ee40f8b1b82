//! Grid maps with journeys across them: Moving AI's benchmark files, or maps of the same kinds.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::task::Poll;

use stakeout_ai::navigation::grid::{Cell, Grid, Neighbours, Search};

use crate::Dice;

/// The maps that the search ratios are taken on.
const BENCHMARK: [&str; 5] =
    ["brc202d", "Paris_1_512", "maze512-8-0", "32room_000", "random512-10-0"];
const JOURNEYS: usize = 200;
const SIDE: u32 = 512;

/// A map, and routes to find on it.
#[derive(Clone, Debug)]
pub struct Map {
    /// What reports call it.
    pub name: String,
    /// Cells from west to east.
    pub columns: u32,
    /// Row by row: 0 where it is blocked.
    pub costs: Vec<u8>,
    /// The routes.
    pub journeys: Vec<Journey>,
}

/// One route to find.
#[derive(Clone, Debug)]
pub struct Journey {
    /// Where it starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// Its shortest length as it was published, and the error that the printed digits allow.
    pub published: Option<(f64, f64)>,
}

impl Map {
    /// The five benchmark maps from the folder in `STAKEOUT_MAPS`, or three made here.
    pub fn benchmark() -> Result<Vec<Self>, Box<dyn Error>> {
        let Some(folder) = std::env::var_os("STAKEOUT_MAPS") else {
            return Ok(vec![Self::rooms(), Self::maze(), Self::rubble()]);
        };
        let read = |name| Self::read(&Path::new(&folder).join(format!("{name}.map.scen")));
        BENCHMARK.iter().map(|name| Ok(read(name)?.sampled(JOURNEYS))).collect()
    }

    /// The last of those, whose obstacles are scattered at random.
    pub fn scattered() -> Result<Self, Box<dyn Error>> {
        Ok(Self::benchmark()?.pop().ok_or("there are no maps")?)
    }

    /// Reads a `.map.scen` file, and the `.map` beside it.
    pub fn read(scenario: &Path) -> Result<Self, Box<dyn Error>> {
        let text =
            |path: &Path| fs::read_to_string(path).map_err(|e| format!("{}: {e}", path.display()));
        let path = scenario.with_extension("");
        let map = text(&path)?;
        let rows: Vec<&str> = map.lines().skip_while(|line| line.trim() != "map").skip(1).collect();
        let costs = rows.iter().flat_map(|row| row.bytes()).map(|it| b".GS".contains(&it).into());
        let mut journeys = Vec::new();
        for (number, line) in (1..).zip(text(scenario)?.lines()).skip(1) {
            if !line.trim().is_empty() {
                let malformed = || format!("{}:{number}: the row is malformed", scenario.display());
                journeys.push(Journey::read(line).ok_or_else(malformed)?);
            }
        }
        let columns = rows.first().map_or(0, |row| row.len() as u32);
        if columns == 0 || rows.iter().any(|row| !row.is_empty() && row.len() != rows[0].len()) {
            return Err(format!("{}: the rows are missing or uneven", path.display()).into());
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, columns, costs: costs.collect(), journeys })
    }

    /// Keeps `count` journeys, evenly spread through the list.
    #[must_use]
    pub fn sampled(self, count: usize) -> Self {
        let (all, count) = (self.journeys.len(), count.min(self.journeys.len()));
        let pick = |index: usize| self.journeys[(2 * index + 1) * all / (2 * count)].clone();
        Self { journeys: (0..count).map(pick).collect(), ..self }
    }

    /// Cells from north to south.
    pub fn rows(&self) -> u32 {
        self.costs.len() as u32 / self.columns
    }

    /// The map as a grid of eight neighbours.
    pub fn grid(&self) -> Result<Grid, stakeout_ai::Error> {
        Grid::new(self.columns, self.rows(), Neighbours::Eight, self.costs.clone())
    }

    /// Lays rolling terrain over it: random values from 0 to 255 on a lattice 24 cells apart,
    /// blended bilinearly and cut into costs of 1, 2, 4 and 8.
    #[must_use]
    pub fn with_terrain(mut self) -> Self {
        const APART: usize = 24;
        let (columns, mut dice) = (self.columns as usize, Dice::new(1));
        let across = columns / APART + 2;
        let lattice = (0..across * (self.rows() as usize / APART + 2)).map(|_| dice.bits() % 256);
        let lattice: Vec<usize> = lattice.map(|value| value as usize).collect();
        for (index, cost) in self.costs.iter_mut().enumerate().filter(|(_, cost)| **cost != 0) {
            let (column, row) = (index % columns, index / columns);
            let blend = |low, high, at| low * (APART - at % APART) + high * (at % APART);
            let corner = row / APART * across + column / APART;
            let [north, south] =
                [corner, corner + across].map(|at| blend(lattice[at], lattice[at + 1], column));
            *cost = match blend(north, south, row) / (APART * APART) {
                ..128 => 1,
                128..160 => 2,
                160..192 => 4,
                _ => 8,
            };
        }
        self
    }

    /// Gives a cost of 4 to the fiftieth of its free cells that is nearest to five random ones.
    #[must_use]
    pub fn with_marsh(mut self) -> Self {
        let (columns, mut dice) = (self.columns as usize, Dice::new(6));
        let mut free: Vec<usize> =
            (0..self.costs.len()).filter(|&it| self.costs[it] != 0).collect();
        let centres = [(); 5].map(|()| free[(dice.bits() % free.len() as u64) as usize]);
        let apart = |a: usize, b: usize| {
            (a % columns).abs_diff(b % columns).pow(2) + (a / columns).abs_diff(b / columns).pow(2)
        };
        free.sort_by_cached_key(|&index| centres.iter().map(|&it| apart(index, it)).min());
        free[..free.len() / 50].iter().for_each(|&index| self.costs[index] = 4);
        self
    }

    /// Rooms 31 cells across, with a doorway in most of their walls.
    pub fn rooms() -> Self {
        let mut dice = Dice::new(2);
        let doors: Vec<u64> = (0..2 * 16 * 16).map(|_| dice.bits() % 40).collect();
        Self::made("rooms", |column, row| {
            let door = |side| doors[(row / 32 * 16 + column / 32) as usize * 2 + side] as u32;
            match (column % 32, row % 32) {
                (0, 0) => false,
                (0, along) => along == door(0),
                (along, 0) => along == door(1),
                _ => true,
            }
        })
    }

    /// A maze of corridors 7 cells wide, with one way between any two places.
    pub fn maze() -> Self {
        const ROOMS: usize = SIDE as usize / 8;
        let (mut dice, mut trail) = (Dice::new(3), vec![0_usize]);
        let mut came_from = vec![None; ROOMS * ROOMS];
        came_from[0] = Some(0);
        while let Some(&room) = trail.last() {
            let sideways = [room.wrapping_sub(1), room + 1].into_iter();
            let sideways = sideways.filter(|next| next / ROOMS == room / ROOMS);
            let ways = sideways.chain([room.wrapping_sub(ROOMS), room + ROOMS]);
            match ways
                .filter(|&next| came_from.get(next) == Some(&None))
                .min_by_key(|_| dice.bits())
            {
                Some(next) => {
                    came_from[next] = Some(room);
                    trail.push(next);
                }
                None => drop(trail.pop()),
            }
        }
        Self::made("maze", |column, row| {
            let room = row as usize / 8 * ROOMS + column as usize / 8;
            let joins =
                |other| came_from[room] == Some(other) || came_from.get(other) == Some(&Some(room));
            match (column % 8, row % 8) {
                (7, 7) => false,
                (7, _) => joins(room + 1),
                (_, 7) => joins(room + ROOMS),
                _ => true,
            }
        })
    }

    /// Open ground with a tenth of its cells blocked at random.
    pub fn rubble() -> Self {
        let mut dice = Dice::new(4);
        Self::made("rubble", |_, _| !dice.bits().is_multiple_of(10))
    }

    fn made(name: &str, mut is_free: impl FnMut(u32, u32) -> bool) -> Self {
        let costs = (0..SIDE * SIDE).map(|index| is_free(index % SIDE, index / SIDE).into());
        let mut map =
            Self { name: name.into(), columns: SIDE, costs: costs.collect(), journeys: Vec::new() };
        let (grid, mut dice) = (map.grid().expect("the size is valid"), Dice::new(5));
        let mut cell = || Cell::new(dice.bits() as u32 % SIDE, dice.bits() as u32 % SIDE);
        let journeys =
            std::iter::repeat_with(|| Journey { start: cell(), goal: cell(), published: None });
        map.journeys =
            journeys.filter(|it| grid.connects(it.start, it.goal)).take(JOURNEYS).collect();
        map
    }
}

impl Journey {
    fn read(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let &[.., start_column, start_row, goal_column, goal_row, printed] = &fields[..] else {
            return None;
        };
        let cell =
            |column: &str, row: &str| Some(Cell::new(column.parse().ok()?, row.parse().ok()?));
        let length: f64 = printed.parse().ok()?;
        // Files give six significant digits, or else two decimals.
        let two_decimals = printed.split_once('.').is_some_and(|(_, digits)| digits.len() == 2);
        let error = f64::max(length * 1e-5 + 1e-4, if two_decimals { 0.0051 } else { 0.0 });
        let (start, goal) = (cell(start_column, start_row)?, cell(goal_column, goal_row)?);
        Some(Self { start, goal, published: Some((length, error)) })
    }
}

/// Finds a route as a game would, in slices of 64 steps, and copies it out. Gives its cost.
pub fn find(
    search: &mut Search,
    grid: &Grid,
    journey: &Journey,
    route: &mut [Cell],
) -> Option<f64> {
    search.begin(grid, journey.start, journey.goal).ok()?;
    loop {
        if let Poll::Ready(outcome) = search.step(grid, 64) {
            std::hint::black_box(search.copy_route(grid, route).ok()?);
            return outcome.cost();
        }
    }
}
