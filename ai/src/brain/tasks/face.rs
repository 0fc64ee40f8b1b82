use super::*;
use crate::brain::executor::Gaze;

/// Degrees off a point within which an agent faces it.
const FACING: f64 = 0.01;

#[cfg(feature = "yaml")]
keys! {
    KEYS("face_task", "`face`") {
        toward = EXPRESSION, "The point.";
        keep: bool = FLAG, or false, "Whether to go on facing it, and never be done ({}).";
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word =
    word(key!(face = EXPRESSION.or(KEYS), "Turns until it faces a point."), |reading, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let keep = KEYS.keep.read(r, &fields);
        Some(face(fields.require(r, KEYS.toward, |r, it| reading.text(r, it))?, keep))
    });

impl Task {
    /// Turns toward a point, and is done once it faces it.
    pub fn face(toward: &str) -> Self {
        face(toward.into(), false)
    }

    /// Goes on facing a point. It is never done.
    pub fn keep_facing(toward: &str) -> Self {
        face(toward.into(), true)
    }
}

fn face(toward: Text, keep: bool) -> Task {
    leaf("face", move |compiler, _| {
        compiler.note(keep);
        let compass = compass(compiler, &toward);
        let toward = compiler.expression(compass.as_ref().unwrap_or(&toward), Type::Point)?;
        Some(Face { toward, keep })
    })
}

/// A point far off that way, if the text is a point of the compass and names nothing else.
fn compass(compiler: &Compiler<'_>, text: &Text) -> Option<Text> {
    let is_fact = compiler.definition.facts.iter().any(|(name, _)| *name == text.source.as_str());
    let offset = match text.source.to_ascii_lowercase().as_str() {
        _ if is_fact || !text.places.is_empty() => return None,
        "north" => "[0, -1000]",
        "east" => "[1000, 0]",
        "south" => "[0, 1000]",
        "west" => "[-1000, 0]",
        _ => return None,
    };
    Some(Text { source: format!("self + {offset}"), ..text.clone() })
}

#[derive(Debug)]
struct Face {
    toward: Expression,
    keep: bool,
}

impl Leaf for Face {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, id: NodeId, (): &mut (), fresh: bool) -> Status {
        let Some(point) = it.point(&self.toward) else { return it.fail(Reason::NoPoint) };
        if !self.keep {
            it.scope.alarm.watch(WakeOn::POSE);
            let pose = it.scope.agent.pose;
            let heading = pose.position().heading_to(point);
            if heading.is_none_or(|heading| pose.facing().turn_to(heading).abs() <= FACING) {
                return Status::Done;
            }
        }
        it.scope.aim(id, Gaze::Toward(point), fresh);
        Status::Running
    }

    fn is_able(&self, knowledge: &Knowledge<'_>) -> bool {
        self.toward.root().point(knowledge).is_some()
    }

    fn revive(&self, _: &mut Reviving<'_, '_>) -> Result<Option<()>, Error> {
        Ok(Some(()))
    }
}
