//! Parts a bake's walkable cells into regions that have no holes.
//!
//! `rerecast` has only watershed regions, which may surround a pillar, and it then covers the pillar
//! over. A region here has one run of cells in each of its rows.

use rerecast::{CompactHeightfield, RegionId};

const WEST: u8 = 0;
const NORTH: u8 = 3;

/// The cells of one row that are joined.
#[derive(Clone, Copy, Default)]
struct Run {
    /// The region to its north, and whether it touches any other there.
    north: u16,
    is_torn: bool,
    region: u16,
}

/// No region crosses a line between squares of `side` cells. There is none if there are too many.
pub(super) fn assign(field: &mut CompactHeightfield, side: u16) -> Option<()> {
    let mut run_of = vec![0; field.spans.len()];
    // For each region, the last run that touched it and how many in that row did.
    let mut touches = vec![(usize::MAX, 0)];
    let (mut runs, mut row) = (Vec::<Run>::new(), Vec::new());
    for z in 0..field.height {
        let first = runs.len();
        for (x, span) in
            (0..field.width).flat_map(|x| field.cell_at(x, z).index_range().map(move |it| (x, it)))
        {
            let beside = |way: u8, along: u16| {
                let other =
                    field.con_indices(x.into(), z.into(), way, field.spans[span].con(way)?).2;
                (field.areas[other] == field.areas[span] && !along.is_multiple_of(side))
                    .then_some(other)
            };
            if !field.areas[span].is_walkable() {
                continue;
            }
            let run = beside(WEST, x).map_or(runs.len(), |west| run_of[west]);
            runs.resize(runs.len().max(run + 1), Run::default());
            run_of[span] = run;
            row.push(span);
            if let Some(north) = beside(NORTH, z).map(|north| runs[run_of[north]].region) {
                runs[run].is_torn |= runs[run].north != 0 && runs[run].north != north;
                runs[run].north = north;
                let (last, count) = touches[usize::from(north)];
                let before = if (first..runs.len()).contains(&last) { count } else { 0 };
                touches[usize::from(north)] = (run, before + u32::from(last != run));
            }
        }
        for run in &mut runs[first..] {
            run.region = run.north;
            if run.north == 0 || run.is_torn || touches[usize::from(run.north)].1 > 1 {
                run.region = u16::try_from(touches.len())
                    .ok()
                    .filter(|&it| it < RegionId::BORDER_REGION.bits())?;
                touches.push((usize::MAX, 0));
            }
        }
        row.drain(..).for_each(|span| field.spans[span].region = runs[run_of[span]].region.into());
    }
    field.max_region = (touches.len() as u16).into();
    Some(())
}
