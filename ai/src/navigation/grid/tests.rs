use std::f64::consts::SQRT_2;
use std::task::Poll;

use super::*;
use crate::Error;

/// A grid drawn with `#` for blocked cells and digits for costs, and the cells marked `S` and `G`.
fn drawn(picture: &str, neighbours: Neighbours) -> (Grid, [Cell; 2]) {
    let rows: Vec<&str> = picture.split_whitespace().collect();
    let cost = |mark: char| if mark == '#' { 0 } else { mark.to_digit(10).unwrap_or(1) as u8 };
    let costs = rows.concat().chars().map(cost).collect();
    let grid = Grid::new(rows[0].len() as u32, rows.len() as u32, neighbours, costs).unwrap();
    let ends = ['S', 'G'].map(|mark| grid.cell(rows.concat().find(mark).unwrap()));
    (grid, ends)
}

fn finish(search: &mut Search, grid: &Grid, [start, goal]: [Cell; 2], slice: u64) -> Outcome {
    search.begin(grid, start, goal).unwrap();
    loop {
        if let Poll::Ready(outcome) = search.step(grid, slice) {
            return outcome;
        }
    }
}

/// Runs the reference, and the incremental search at several slice sizes, with landmarks and without.
#[track_caller]
fn check_cost(picture: &str, neighbours: Neighbours, expected: Option<f64>) {
    let (mut grid, ends) = drawn(picture, neighbours);
    let (outcome, _) = reference(&grid, ends[0], ends[1]).unwrap();
    let rounded = |cost: f64| (cost * 1e6).round();
    assert_eq!(outcome.cost().map(rounded), expected.map(rounded));
    for slice in [1, 3, u64::MAX] {
        assert_eq!(finish(&mut Search::new(&grid), &grid, ends, slice), outcome);
        grid.prepare();
    }
}

#[test]
fn a_diagonal_step_needs_both_cells_beside_it() {
    check_cost("S. .G", Neighbours::Eight, Some(SQRT_2));
    check_cost("S# .G", Neighbours::Eight, Some(2.0));
    check_cost("S# #G", Neighbours::Eight, None);
    check_cost("S. .G", Neighbours::Four, Some(2.0));
}

#[test]
fn a_step_costs_the_cell_that_it_enters() {
    check_cost("S93G", Neighbours::Eight, Some(13.0));
    check_cost("S9G 929", Neighbours::Eight, Some(3.0 * SQRT_2));
}

#[test]
fn blocked_ends_and_a_route_of_no_steps_are_told_apart() {
    let (grid, [free, _]) = drawn("S#G", Neighbours::Eight);
    let (mut search, wall) = (Search::new(&grid), Cell::new(1, 0));
    assert_eq!(finish(&mut search, &grid, [wall, wall], 1), Outcome::StartBlocked);
    assert_eq!(finish(&mut search, &grid, [free, wall], 1), Outcome::GoalBlocked);
    assert_eq!(finish(&mut search, &grid, [free, free], 1), Outcome::Found { cost: 0.0 });
    assert_eq!(search.copy_route(&grid, &mut [wall; 3]), Ok(&[free][..]));
}

#[test]
fn refusals_leave_the_search_the_grid_and_the_buffer_alone() {
    let (mut grid, ends) = drawn("S..G", Neighbours::Eight);
    let (mut search, off) = (Search::new(&grid), Cell::new(4, 0));
    search.begin(&grid, ends[0], ends[1]).unwrap();
    assert!(search.begin(&grid, ends[0], off).is_err());
    assert!(search.begin(&drawn("S...G", Neighbours::Eight).0, ends[0], ends[1]).is_err());
    assert!(grid.edit(&[(ends[1], 0), (off, 0)]).is_err());
    assert_eq!(search.step(&grid, 9), Poll::Ready(Outcome::Found { cost: 3.0 }));
    let mut short = [off; 3];
    assert!(matches!(search.copy_route(&grid, &mut short), Err(Error::Full { .. })));
    assert_eq!(short, [off; 3]);
}

#[test]
fn a_finished_search_is_stale_on_another_grid_and_after_an_edit() {
    let [(mut grid, ends), (twin, _)] = [(); 2].map(|()| drawn("S.G", Neighbours::Eight));
    let mut search = Search::new(&grid);
    finish(&mut search, &grid, ends, 9);
    assert_eq!(search.step(&twin, 1), Poll::Ready(Outcome::Stale));
    grid.edit(&[(ends[0], 2)]).unwrap();
    assert_eq!(search.step(&grid, 1), Poll::Ready(Outcome::Stale));
}

#[test]
fn what_a_search_left_behind_is_gone_when_its_stamp_comes_round() {
    let (grid, [start, goal]) = drawn("S2222G#..", Neighbours::Four);
    let mut search = Search::new(&grid);
    for between in expand::STAMPS - 2..=expand::STAMPS + 1 {
        finish(&mut search, &grid, [Cell::new(3, 0), goal], 9);
        for _ in 0..between {
            finish(&mut search, &grid, [Cell::new(7, 0); 2], 9);
        }
        assert_eq!(finish(&mut search, &grid, [start, goal], 9).cost(), Some(9.0));
    }
}

#[test]
fn a_cell_that_opens_after_the_landmarks_were_measured_is_used() {
    let (mut grid, ends) = drawn("......... .#######. .###S#G.. ......###", Neighbours::Four);
    grid.prepare();
    grid.edit(&[(Cell::new(5, 2), 3)]).unwrap();
    assert_eq!(finish(&mut Search::new(&grid), &grid, ends, 9).cost(), Some(4.0));
}

#[test]
fn a_grid_and_its_search_take_under_32_bytes_a_cell() {
    const SIDE: u32 = 256;
    let counted = allocation_counter::measure(|| {
        let costs = (0..SIDE * SIDE).map(|index| (index % 7) as u8).collect();
        let grid = Grid::new(SIDE, SIDE, Neighbours::Eight, costs).unwrap();
        assert!(grid.landmarks().is_some());
        drop(Search::new(&grid));
    });
    assert!(counted.bytes_max <= u64::from(32 * SIDE * SIDE), "{}", counted.bytes_max);
}
