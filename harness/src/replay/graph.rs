//! A brain, laid out as boxes and arrows.
//!
//! States and machines are boxes, and so are the tasks of a tree. A state lists its tasks inside its box.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use serde::Serialize;
use stakeout_ai::brain::{self, PartKind};
use stakeout_ai::{Brain, Name};

use super::film::At;
use crate::run::guarded;
use crate::text::path_text;

/// Pixels, as `page/brain.js` draws them.
const LETTER: f64 = 7.3;
const LINE: f64 = 18.0;
/// The layout is made this much larger and then shrunk, since its own margins are wide and fixed.
const LARGER: f64 = 3.0;
/// The most letters of a label.
const LONGEST: usize = 30;
/// With more arrows or boxes the layout is slow, and nobody could read it. The page then lists the parts.
const MOST: usize = 200;

#[derive(Serialize)]
pub(super) struct Graph {
    parts: Vec<Part>,
    boxes: Vec<Box>,
    arrows: Vec<Link>,
}

#[derive(Serialize)]
struct Part {
    /// `state`, `transition`, or the kind of task.
    kind: Name,
    name: Option<Name>,
    label: String,
    parent: Option<usize>,
    condition: Option<String>,
    at: Option<At>,
}

#[derive(Default, Serialize)]
struct Box {
    /// Its west, north, width and height.
    frame: [i32; 4],
    /// Each part in it, and how far that stands in.
    lines: Vec<(usize, usize)>,
}

#[derive(Default, Serialize)]
struct Link {
    /// The parts whose boxes it joins.
    ends: [usize; 2],
    /// The transition, if it is one.
    part: Option<usize>,
    label: String,
    /// The middle of its label.
    middle: Option<[i32; 2]>,
    /// In SVG's notation.
    path: String,
    is_reversed: bool,
}

fn short(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some(_) => text.chars().take(LONGEST - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

impl Part {
    fn new(part: &brain::Part) -> Self {
        let (kind, what) = match &part.kind {
            PartKind::Task { kind, calls: Some(task), .. } => (*kind, format!("call {task}")),
            PartKind::Task { kind, .. } if *kind == "states" => (*kind, "any state".to_owned()),
            PartKind::Task { kind, .. } if *kind == "plan" => {
                (*kind, format!("plan for {}", part.condition.as_deref().unwrap_or_default()))
            }
            PartKind::Task { kind, .. } => {
                (*kind, format!("{kind} {}", part.subject).trim_end().to_owned())
            }
            PartKind::Transition { to, .. } => ("transition".into(), format!("to {to}")),
            _ => ("state".into(), String::new()),
        };
        let label = match part.name {
            Some(name) if what.is_empty() => name.to_string(),
            Some(name) => format!("{name}: {what}"),
            None => what,
        };
        let at = part.place.as_ref().map(|it| (path_text(it.path()), it.line(), it.column()));
        let (parent, condition) = (part.parent.map(|it| it.index()), part.condition.clone());
        Self { kind, name: part.name, label: short(&label), parent, condition, at }
    }
}

impl Graph {
    pub(super) fn new(brain: &Brain) -> Self {
        let all: Vec<_> = brain.part_ids().filter_map(|id| brain.part(id)).collect();
        let parts = all.iter().copied().map(Part::new).collect();
        let mut graph = Self { parts, boxes: Vec::new(), arrows: Vec::new() };
        let homes = graph.fill_boxes();
        graph.add_transitions(&all);
        let is_small = graph.boxes.len().max(graph.arrows.len()) <= MOST;
        if !is_small || guarded(|| graph.lay_out(&homes)).is_err() {
            (graph.boxes, graph.arrows) = Default::default();
        }
        graph
    }

    /// Gives each part's box, and how far it stands in there.
    fn fill_boxes(&mut self) -> Vec<(usize, usize)> {
        let mut homes: Vec<(usize, usize)> = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let outer = part.parent.and_then(|it| homes.get(it).copied());
            let head = |home: usize| self.boxes[home].lines[0].0;
            let is_box = part.kind == "state" || part.kind == "states";
            let home = match outer {
                Some(outer) if part.kind == "transition" => {
                    homes.push(outer);
                    continue;
                }
                Some((home, depth)) if !is_box && self.parts[head(home)].kind == "state" => {
                    (home, depth + 1)
                }
                _ => {
                    let from = outer.filter(|_| part.kind != "state").map(|(home, _)| head(home));
                    let label = part
                        .condition
                        .as_deref()
                        .filter(|_| part.kind != "plan")
                        .map(short)
                        .unwrap_or_default();
                    self.arrows.extend(from.map(|from| Link {
                        ends: [from, index],
                        label,
                        ..Link::default()
                    }));
                    self.boxes.push(Box::default());
                    (self.boxes.len() - 1, 0)
                }
            };
            self.boxes[home.0].lines.push((index, home.1));
            homes.push(home);
        }
        homes
    }

    fn add_transitions(&mut self, all: &[&brain::Part]) {
        let states =
            all.iter().enumerate().filter(|(_, it)| matches!(it.kind, PartKind::State { .. }));
        let states: std::collections::BTreeMap<_, _> = states
            .map(|(index, it)| ((self.parts[index].parent, it.name.map(Name::as_str)), index))
            .collect();
        for (index, part) in all.iter().enumerate() {
            let machine = self.parts[index].parent;
            let state = |name: &Name| states.get(&(machine, Some(name.as_str()))).copied();
            let mut add = |from: Option<usize>, to: &Name, part, label: &str| {
                let link = |ends: (usize, usize)| Link {
                    ends: ends.into(),
                    part,
                    label: short(label),
                    ..Link::default()
                };
                self.arrows.extend(from.zip(state(to)).map(link));
            };
            match &part.kind {
                PartKind::State { done, failed, .. } if done == failed => {
                    done.iter().for_each(|to| add(Some(index), to, None, "ends"));
                }
                PartKind::State { done, failed, .. } => {
                    done.iter().for_each(|to| add(Some(index), to, None, "done"));
                    failed.iter().for_each(|to| add(Some(index), to, None, "failed"));
                }
                PartKind::Transition { from, to, after, .. } => {
                    let label = part.condition.clone().or(after.map(|it| format!("after {it}")));
                    let from = from.iter().map(state).chain(from.is_empty().then_some(machine));
                    from.for_each(|from| {
                        add(from, to, Some(index), label.as_deref().unwrap_or("else"))
                    });
                }
                _ => {}
            }
        }
    }

    fn lay_out(&mut self, homes: &[(usize, usize)]) {
        let is_tree = self.parts.iter().all(|part| part.kind != "state");
        let way = if is_tree { Orientation::LeftToRight } else { Orientation::TopToBottom };
        let mut graph = VisualGraph::new(way);
        let nodes = self.boxes.iter().map(|it| {
            let letters = it
                .lines
                .iter()
                .map(|&(part, depth)| self.parts[part].label.chars().count() + depth);
            let width = LETTER * letters.max().unwrap_or(0) as f64 + 20.0;
            let size = Point::new(width, LINE * it.lines.len() as f64 + 10.0).scale(LARGER);
            let mut element =
                Element::create(ShapeKind::new_box(""), StyleAttr::simple(), way.flip(), size);
            element.pos = layout::core::geometry::Position::new(
                Point::zero(),
                size,
                Point::zero(),
                Point::splat(16.0 * LARGER),
            );
            graph.add_node(element)
        });
        let nodes: Vec<_> = nodes.collect();
        // A label takes a rank of its own, so siblings stay abreast only if all have one or none.
        let labelled: Vec<_> =
            self.arrows.iter().filter(|it| !it.label.is_empty()).map(|it| it.ends[0]).collect();
        for (index, link) in self.arrows.iter().enumerate() {
            // The text stands in for the label: it is as wide, and says whose it is.
            let width =
                link.label.chars().count() + 2 * usize::from(labelled.contains(&link.ends[0]));
            let mut arrow = Arrow::simple(&if width == 0 {
                String::new()
            } else {
                format!("{index:width$}\n ")
            });
            (arrow.look.font_size, arrow.properties) = (20, Some(index.to_string()));
            let [from, to] = link.ends.map(|part| nodes[homes[part].0]);
            graph.add_edge(arrow, from, to);
        }
        // A tree's children stay in their order.
        graph.do_it(false, is_tree, false, self);
        for (it, node) in self.boxes.iter_mut().zip(nodes) {
            let (corner, size) = (graph.pos(node).bbox(false).0, graph.pos(node).size(false));
            it.frame = [corner.x, corner.y, size.x, size.y].map(|it| (it / LARGER).round() as i32);
        }
    }

    fn arrow(&mut self, number: &str) -> Option<&mut Link> {
        self.arrows.get_mut(number.trim().parse::<usize>().ok()?)
    }
}

/// It takes down where the arrows and their labels go.
impl RenderBackend for Graph {
    fn draw_text(&mut self, middle: Point, text: &str, _: &StyleAttr) {
        if let Some(link) = self.arrow(text) {
            link.middle = Some([middle.x, middle.y].map(|it| (it / LARGER).round() as i32));
        }
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (is_reversed, _): (bool, bool),
        _: &StyleAttr,
        number: Option<String>,
        _: &str,
    ) {
        let steps = path.iter().enumerate().map(|(place, (a, b))| {
            let [a, b] = [a, b].map(|it| it.scale(1.0 / LARGER));
            let [first, second] = [["M", "C"], [" ", " "], ["S", " "]][place.min(2)];
            format!("{first}{:.0} {:.0}{second}{:.0} {:.0}", a.x, a.y, b.x, b.y)
        });
        if let Some(link) = self.arrow(&number.unwrap_or_default()) {
            (link.path, link.is_reversed) = (steps.collect(), is_reversed);
        }
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
