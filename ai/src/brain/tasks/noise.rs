use super::*;
use crate::perception::Noise;

#[cfg(feature = "yaml")]
keys! {
    KEYS("noise_task", "`noise`") {
        radius: f32 = LENGTH, "Metres within which it can be heard." => Double;
        category: Name = NAME, or Name::from("noise"), "Its kind ({}).";
    }
}

#[cfg(feature = "yaml")]
pub(super) const WORD: Word = word(
    key!(noise = NUMBER.or(KEYS), "Makes a noise, which is heard in the next tick."),
    |_, r, node| {
        let fields = settings(r, node, &KEYS)?;
        let category = KEYS.category.read(r, &fields);
        Some(Task::noise(KEYS.radius.require(r, &fields)?, category.as_str()))
    },
);

impl Task {
    /// Makes a noise, which is heard in the next tick.
    pub fn noise(radius: f32, category: &str) -> Self {
        let category = Name::from(category);
        leaf("noise", move |compiler, origin| {
            compiler.note(category);
            Some(MakeNoise { radius: compiler.amount(origin, "radius", radius), category })
        })
    }
}

#[derive(Debug)]
pub(in crate::brain) struct MakeNoise {
    radius: f32,
    pub(in crate::brain) category: Name,
}

impl Leaf for MakeNoise {
    type State = ();
    const NEEDS_ROUTES: bool = false;

    fn step(&self, it: &mut Executor<'_>, _: NodeId, (): &mut (), _: bool) -> Status {
        let (at, &Self { radius, category }) = (it.scope.agent.pose.position(), self);
        let noise = Noise::new(at, radius, category).with_source(it.scope.id);
        let made = it.scope.services.perception.make_noise(noise);
        debug_assert!(made.is_ok(), "its radius was checked, and a pose is finite");
        it.scope.emit(Decision::Noise { at, radius, category });
        Status::Done
    }
}
