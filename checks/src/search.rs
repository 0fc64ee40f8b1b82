//! The incremental search gives the reference's answer by a legal route, however it is sliced and
//! whatever was edited, and never allocates.

use std::collections::BTreeSet;
use std::task::Poll;

use arbitrary::Arbitrary;
use stakeout_ai::navigation::grid::{Cell, Grid, Neighbours, Outcome, Search, reference};

use crate::noise;

/// A grid, and what is done on it.
#[derive(Arbitrary, Debug)]
pub struct Input {
    size: [Side; 2],
    ground: Ground,
    /// Out of 512, the cells that are blocked at random.
    rubble: u8,
    seed: u16,
    four_neighbours: bool,
    landmarks: bool,
    /// A queue so small that it overflows.
    tiny_queue: Option<u8>,
    turns: [Turn; 6],
}

/// Long sides fall on both sides of the longest jump, and of a machine word.
#[derive(Arbitrary, Clone, Copy, Debug)]
enum Side {
    Short(u8),
    Middling(u8),
    Long(u8),
    /// A width at which rows are padded.
    Round,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Ground {
    Ones,
    Uniform(u8),
    /// Squares of one cost each.
    Patches {
        side: u8,
        dearest: u8,
    },
    Speckled {
        dearest: u8,
    },
    /// Wide level ground, and a few squares that are dearer or cheaper.
    Marshes {
        side: u8,
        level: u8,
    },
}

#[derive(Arbitrary, Debug)]
struct Turn {
    /// A box of cells to change first, and their cost.
    edit: Option<([u8; 4], Option<u8>)>,
    ends: [u8; 4],
    slice: u8,
    /// Whether the grid is edited under the search.
    interrupted: bool,
}

impl Input {
    fn grid(&self) -> Grid {
        let [columns, rows] = self.size.map(|side| match side {
            Side::Short(cells) => 1 + u32::from(cells % 6),
            Side::Middling(cells) => 6 + u32::from(cells % 16),
            Side::Round => 256,
            Side::Long(cells) => 54 + u32::from(cells % 80),
        });
        let rows = rows.min(4000 / columns);
        let roll = |column, row, salt| noise([self.seed.into(), column, row, salt]);
        let cost = |Cell { column, row }| {
            let (side, dearest) = match self.ground {
                _ if roll(column, row, 0) % 512
                    < (u32::from(self.rubble) * 3 / 4).saturating_sub(24) =>
                {
                    return 0;
                }
                Ground::Ones => return 1,
                Ground::Uniform(cost) => return cost.max(1),
                Ground::Patches { side, dearest } => (2 + u32::from(side % 12), dearest % 9),
                Ground::Speckled { dearest } => (1, dearest),
                Ground::Marshes { side, level } => {
                    let side = 1 + u32::from(side % 8);
                    if roll(column / side, row / side, 2) % 16 > 0 {
                        return 1 + level % 3;
                    }
                    (side, 8)
                }
            };
            1 + (roll(column / side, row / side, 1) % u32::from(dearest.max(2))) as u8
        };
        let cells =
            (0..rows).flat_map(|row| (0..columns).map(move |column| Cell::new(column, row)));
        let neighbours = if self.four_neighbours { Neighbours::Four } else { Neighbours::Eight };
        let mut grid = Grid::new(columns, rows, neighbours, cells.map(cost).collect()).unwrap();
        if self.landmarks {
            grid.prepare();
        }
        grid
    }
}

/// Panics if the property fails.
pub fn check(input: Input) {
    let mut grid = input.grid();
    let mut search = match input.tiny_queue {
        Some(entries) => Search::with_queue(
            &grid,
            2 + usize::from(entries % 32) + (grid.columns() * grid.rows()) as usize / 64,
        ),
        None => Search::new(&grid),
    };
    let (columns, rows) = (grid.columns(), grid.rows());
    let cell = |column: u8, row: u8| Cell::new(u32::from(column) % columns, u32::from(row) % rows);
    for Turn { edit, ends, slice, interrupted } in input.turns {
        let (start, goal) = (cell(ends[0], ends[1]), cell(ends[2], ends[3]));
        if let Some(([column, row, width, depth], cost)) = edit {
            // A cost of 1 or 0 keeps most grids uniform, as doors do.
            let cost = cost.map_or(0, |cost| if cost < 200 { 1 } else { cost - 199 });
            let across = |down| (0..=width % 24).map(move |it| (column.wrapping_add(it), down));
            let cells = (0..=depth % 3).flat_map(|it| across(row.wrapping_add(it)));
            let changes: Vec<_> = cells.map(|(column, row)| (cell(column, row), cost)).collect();
            if interrupted {
                search.begin(&grid, start, goal).unwrap();
                let _ = search.step(&grid, slice.into());
            }
            crate::without_allocation(|| grid.edit(&changes).unwrap());
            assert_eq!(search.step(&grid, 1), Poll::Ready(Outcome::Stale));
            assert!(search.copy_route(&grid, &mut [Cell::default(); 256]).is_err());
        }
        if let Err(fault) = compare(&mut search, &grid, [start, goal], slice) {
            panic!("{fault}; as a scenario:\n\n{}", scenario(&grid, [start, goal]));
        }
    }
}

fn compare(search: &mut Search, grid: &Grid, ends: [Cell; 2], slice: u8) -> Result<(), String> {
    let (expected, _) = reference(grid, ends[0], ends[1]).unwrap();
    let [whole, sliced] = [u64::MAX, 1 + u64::from(slice % 16)].map(|slice| {
        let (outcome, route) = run(search, grid, ends, slice);
        (outcome, route, search.steps())
    });
    let (outcome, route, steps) = &whole;
    let fault = match expected.cost() {
        _ if *outcome != expected => format!("{outcome:?}, where the reference has {expected:?}"),
        _ if whole != sliced => format!("{whole:?} at once, but {sliced:?} in slices"),
        cost if grid.connects(ends[0], ends[1]) != cost.is_some() => "`connects` is wrong".into(),
        Some(cost) if (walk(grid, ends, route)? - cost).abs() > 1e-7 * cost => {
            format!("{route:?} does not cost {cost}")
        }
        None if *steps > 0 => "a hopeless search should cost nothing".into(),
        _ => return Ok(()),
    };
    Err(fault)
}

/// A scenario that asks for the reference's answer on the grid as it now stands.
fn scenario(grid: &Grid, [start, goal]: [Cell; 2]) -> String {
    // Braille has a character for each cost, and none of them is a letter.
    let mark = |cost: u8| match cost {
        0 => '#',
        1 => '.',
        2..=9 => char::from(b'0' + cost),
        _ => char::from_u32(0x2800 + u32::from(cost)).unwrap(),
    };
    let costs = |row| (0..grid.columns()).map(move |column| grid.cost(Cell::new(column, row)));
    let rows = (0..grid.rows()).map(|row| costs(row).map(mark).collect::<String>());
    let map = rows.collect::<Vec<_>>().join("\n    ");
    let dear: BTreeSet<_> = (0..grid.rows()).flat_map(costs).filter(|&cost| cost > 9).collect();
    let legend: Vec<_> = dear.iter().map(|&it| format!("{}: {{cost: {it}}}", mark(it))).collect();
    let legend = legend.join(", ");
    let neighbours = if grid.neighbours() == Neighbours::Four { 4 } else { 8 };
    let [from, to] = [start, goal].map(|cell| format!("[{}.5, {}.5]", cell.column, cell.row));
    let answer = match reference(grid, start, goal).unwrap().0.cost() {
        Some(cost) => format!("path_cost(start, goal) ~= {cost:.4} +- 0.01"),
        None => "not reachable(start, goal)".to_owned(),
    };
    format!(
        "duration: 0s
world:
  navigation: {{neighbours: {neighbours}, smooth: false}}
  legend: {{{legend}}}
  map: |
    {map}
places: {{start: {from}, goal: {to}}}
invariants:
  - always: {answer}
"
    )
}

fn run(
    search: &mut Search,
    grid: &Grid,
    [start, goal]: [Cell; 2],
    slice: u64,
) -> (Outcome, Vec<Cell>) {
    let mut route = vec![Cell::default(); (grid.columns() * grid.rows()) as usize];
    let (outcome, length) = crate::without_allocation(|| {
        search.begin(grid, start, goal).unwrap();
        loop {
            let before = search.steps();
            let progress = search.step(grid, slice);
            assert!(search.steps() - before <= slice);
            if let Poll::Ready(outcome) = progress {
                break (outcome, search.copy_route(grid, &mut route).map_or(0, <[Cell]>::len));
            }
        }
    });
    route.truncate(length);
    (outcome, route)
}

/// The cost of a route, by the rules as they are written, after checking each step against them.
fn walk(grid: &Grid, [start, goal]: [Cell; 2], route: &[Cell]) -> Result<f64, String> {
    if (route.first(), route.last()) != (Some(&start), Some(&goal)) {
        return Err(format!("{route:?} has the wrong ends"));
    }
    let step = |(from, to): (&Cell, &Cell)| {
        let beside = [Cell::new(from.column, to.row), Cell::new(to.column, from.row), *to];
        let length = match (from.column.abs_diff(to.column), from.row.abs_diff(to.row)) {
            _ if beside.iter().any(|&cell| grid.cost(cell) == 0) => {
                return Err(format!("{from:?} to {to:?} is blocked"));
            }
            (0, 1) | (1, 0) => 1.0,
            (1, 1) if grid.neighbours() == Neighbours::Eight => std::f64::consts::SQRT_2,
            _ => return Err(format!("{from:?} to {to:?} is no step")),
        };
        Ok(length * f64::from(grid.cost(*to)))
    };
    route.iter().zip(&route[1..]).map(step).sum()
}

#[test]
fn a_search_printed_as_a_scenario_holds() {
    crate::drive(20, 200, |input: Input| {
        let (grid, file) = (input.grid(), tempfile::NamedTempFile::new().unwrap());
        let text =
            scenario(&grid, [Cell::new(0, 0), Cell::new(grid.columns() - 1, grid.rows() - 1)]);
        std::fs::write(&file, text + "disturb: noise").unwrap();
        stakeout::FuzzTarget::new(&file, stakeout::Registry::new()).run(&[]);
    });
}

#[test]
fn the_incremental_search_agrees_with_the_reference() {
    crate::drive(200, 200, check);
}
