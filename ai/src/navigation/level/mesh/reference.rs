//! What a route should cost, by Dijkstra's method with no looks, landmarks or slices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::obstacles::Leg;
use super::search::Context;
use super::surface::Spot;

pub(super) fn cost(Context { chart, moment, request }: Context<'_>) -> Option<f64> {
    let (start, goal) = chart.ends(request, moment);
    let (start, goal, graph) = (start.ok()?, goal.ok()?, &chart.graph);
    let straight = |from: Spot, to: Spot, is_free| {
        chart
            .surface()
            .joins(from, to)
            .then(|| chart.cost(Leg { from, to: to.at, is_free }, moment, request))?
    };
    let firsts = (0..).zip(&graph.nodes).filter(|(_, node)| node.suits_end(start.spot.at));
    let firsts = firsts.filter_map(|(number, node)| {
        Some((number, straight(start.spot, node.spot, [true, false])?))
    });
    let mut open: BinaryHeap<_> =
        firsts.map(|(node, cost)| Reverse((cost.to_bits(), node))).collect();
    let mut is_settled = vec![false; graph.nodes.len()];
    let mut best = straight(start.spot, goal.spot, [true; 2]).unwrap_or(f64::INFINITY);
    while let Some(Reverse((bits, number))) = open.pop().filter(|it| f64::from_bits(it.0.0) < best)
    {
        if std::mem::replace(&mut is_settled[number as usize], true) {
            continue;
        }
        let (node, so_far) = (&graph.nodes[number as usize], f64::from_bits(bits));
        let last = node
            .suits_end(goal.spot.at)
            .then(|| straight(node.spot, goal.spot, [false, true]))
            .flatten();
        best = last.map_or(best, |last| best.min(so_far + last));
        let edges = graph.edges_from(number).filter(|&it| !is_settled[graph.edges[it].to as usize]);
        let walks = edges.filter_map(|it| {
            Some((graph.edges[it].to, chart.edge_cost(number, it, moment, request)?))
        });
        open.extend(
            walks
                .chain(chart.jump(number, request))
                .map(|(to, cost)| Reverse(((so_far + cost).to_bits(), to))),
        );
    }
    best.is_finite().then(|| start.lead() + best + goal.lead())
}
