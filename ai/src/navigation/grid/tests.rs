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

/// For each cell with a route to the goal: what the landmarks say that it costs, and what it does.
fn bounds_and_costs(grid: &Grid, goal: Cell) -> Vec<(f64, f64)> {
    let bound = grid.landmarks().unwrap().toward(grid.index(goal).unwrap());
    let both = |index| {
        let cost = reference(grid, grid.cell(index), goal).unwrap().0.cost()?;
        Some((bound.at(index) as f64 / STRAIGHT as f64, cost))
    };
    (0..grid.costs.len()).filter_map(both).collect()
}

#[test]
fn landmarks_never_overstate_a_cost() {
    for neighbours in [Neighbours::Four, Neighbours::Eight] {
        let (mut grid, _) = drawn("S9.2#7. 3#9.#.9 .82.45# 9.#6.9G .7.19#2", neighbours);
        grid.prepare();
        for goal in (0..grid.costs.len()).map(|index| grid.cell(index)) {
            let pairs = bounds_and_costs(&grid, goal);
            assert!(pairs.iter().all(|(bound, cost)| bound <= cost), "{goal:?}: {pairs:?}");
        }
    }
}

#[test]
fn landmarks_know_the_cost_to_a_far_end_of_the_largest_region() {
    let corridor = ".#S.9.2. #######5 3..8.4.. .####### 7.6..2.G";
    let hall = "S2222 22222 22222 22222 2222G";
    for picture in [corridor, hall] {
        let (mut grid, ends) = drawn(picture, Neighbours::Eight);
        grid.edit(&ends.map(|end| (end, 2))).unwrap();
        grid.prepare();
        let pairs = bounds_and_costs(&grid, ends[1]);
        assert!(pairs.iter().all(|(bound, cost)| (bound - cost).abs() < 0.1), "{pairs:?}");
    }
}

#[test]
fn fronts_never_overstate_a_cost_on_open_ground() {
    // The long diagonal is clear, so the last landmarks are fronts.
    let picture = "S..#.3. ...3.#. #.....# .#....2 #.2.... ..#.... .#..#.G";
    let (mut grid, _) = drawn(picture, Neighbours::Eight);
    grid.prepare();
    for goal in (0..grid.costs.len()).map(|index| grid.cell(index)) {
        let pairs = bounds_and_costs(&grid, goal);
        assert!(pairs.iter().all(|(bound, cost)| bound <= cost), "{goal:?}: {pairs:?}");
    }
}

#[test]
fn landmarks_are_set_aside_only_while_a_cell_is_cheaper_than_they_know() {
    let (mut grid, _) = drawn("S5G", Neighbours::Eight);
    grid.prepare();
    for (cost, usable) in [(9, true), (4, false), (5, true), (1, false), (0, true)] {
        grid.edit(&[(Cell::new(1, 0), cost)]).unwrap();
        assert_eq!(grid.landmarks().is_some(), usable, "at cost {cost}");
    }
}

#[test]
fn a_jump_stops_at_the_rim_of_other_ground_and_nowhere_else() {
    let costs = (0..150).map(|index| if (20..30).contains(&(index % 50)) { 4 } else { 1 });
    let grid = Grid::new(50, 3, Neighbours::Eight, costs.collect()).unwrap();
    let mut search = Search::new(&grid);
    let outcome = finish(&mut search, &grid, [Cell::new(0, 1), Cell::new(49, 1)], u64::MAX);
    assert_eq!(outcome.cost(), Some(39.0 + 4.0 * 10.0));
    let back = |cell: &Cell| search.link(&grid, *cell).map(|(way, run)| way.after(*cell, run));
    let links = std::iter::successors(Some(Cell::new(49, 1)), back).map(|cell| cell.column);
    assert_eq!(links.collect::<Vec<_>>(), [49, 30, 29, 20, 19, 0]);
}

#[test]
fn an_edited_grid_has_the_exits_of_one_that_was_made_so() {
    let (mut grid, _) = drawn(&format!("S{0} .{0} G{0}", ".".repeat(69)), Neighbours::Eight);
    for (column, row, cost) in [(65, 0, 0), (3, 2, 5), (65, 0, 1), (40, 1, 0), (3, 2, 1)] {
        grid.edit(&[(Cell::new(column, row), cost)]).unwrap();
        let made = Grid::new(70, 3, Neighbours::Eight, grid.costs.clone()).unwrap();
        assert_eq!(grid.exits, made.exits, "after [{column}, {row}] came to cost {cost}");
    }
}

#[test]
fn open_ground_is_crossed_by_the_longest_jumps() {
    let grid = Grid::new(200, 3, Neighbours::Eight, vec![1; 600]).unwrap();
    let mut search = Search::new(&grid);
    finish(&mut search, &grid, [Cell::new(0, 1), Cell::new(199, 1)], u64::MAX);
    // Each jump is an expansion and a link, and one more step finds that nothing better waits.
    assert_eq!(search.steps(), 2 * 199_u64.div_ceil(jumps::LONGEST as u64) + 1);
}

#[test]
fn looking_for_the_cells_that_a_full_queue_lost_is_charged_as_steps() {
    let grid = Grid::new(64, 64, Neighbours::Four, vec![1; 64 * 64]).unwrap();
    let mut search = Search::with_queue(&grid, 1);
    let outcome = finish(&mut search, &grid, [Cell::new(0, 0), Cell::new(2, 0)], 1);
    assert_eq!(outcome.cost(), Some(2.0));
    assert!(search.steps() > 64, "a step looks at 64 cells, and took {}", search.steps());
}

#[test]
fn the_more_alike_the_cells_the_fewer_ways_on_are_tried() {
    // Going east through the middle: straight on, then both diagonals too, then both sides too.
    for (beside, ways) in [(2, 1), (4, 3), (5, 5)] {
        let costs = vec![2, beside, 2, 2, 2, 2, 2, 2, 2];
        let grid = Grid::new(3, 3, Neighbours::Eight, costs).unwrap();
        assert_eq!(grid.exits[4].onward(0).count_ones(), ways, "beside a cost of {beside}");
    }
}

#[test]
fn the_queue_gives_the_lowest_bucket_first_as_its_ring_goes_round() {
    let mut queue = queue::Queue::new(3);
    queue.scale(16, 0);
    queue.push(9, 0);
    queue.restart(1000);
    // The ring spans 4,096 buckets of 16, so these rounds take it round three times.
    for base in (1000..200_000).step_by(16_000) {
        let pushed = [(1, base + 16_000), (2, base + 31), (3, base + 16), (4, base)];
        assert_eq!(pushed.map(|(cell, at)| queue.push(cell, at)), [true, true, true, false]);
        let popped = [Some((3, base + 16)), Some((2, base + 16)), Some((1, base + 16_000)), None];
        assert_eq!([(); 4].map(|()| queue.pop()), popped);
    }
}

#[test]
fn an_estimate_beyond_the_ring_comes_after_those_within_it() {
    let mut queue = queue::Queue::new(2);
    queue.push(1, 3000);
    queue.push(2, 1_000_000);
    assert_eq!([(); 2].map(|()| queue.pop().unwrap().0), [1, 2]);
}
