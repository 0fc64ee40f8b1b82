//! A whole brain: the game's own state machine, which was there before Stakeout.

use stakeout::ai::brain::{Call, CallId, Reply, TaskCode};
use stakeout::ai::navigation::{Goal, Status};
use stakeout::ai::{Error, Name, Vec3};

#[derive(Clone, Copy)]
enum Mood {
    Roost,
    Swoop,
    Retreat,
}

struct Bat {
    call: CallId,
    perch: Vec3,
    mood: Mood,
}

/// A bat swoops once at where it senses its target, and flies back to its perch.
pub(crate) struct Bats {
    bats: Vec<Bat>,
    moods: [Name; 3],
    lost: Name,
}

impl Bats {
    pub(crate) fn new() -> Self {
        let moods = ["roost", "swoop", "retreat"].map(Name::new);
        // With room made now, a tick allocates nothing.
        Self { bats: Vec::with_capacity(64), moods, lost: "lost".into() }
    }
}

impl Bat {
    fn think(&mut self, call: &mut Call<'_>) -> Result<(), Error> {
        let percepts = call.perception().of(call.actor());
        let prey = percepts.and_then(|it| it.target()).filter(|it| it.sensed() == call.now());
        let has_landed = !matches!(call.movement(), Status::Planning | Status::Moving);
        let (mood, goal) = match (self.mood, prey) {
            (Mood::Roost, Some(prey)) => (Mood::Swoop, Some(prey.position())),
            (Mood::Swoop, _) if has_landed => (Mood::Retreat, Some(self.perch)),
            (Mood::Retreat, _) if has_landed => (Mood::Roost, None),
            (mood, _) => (mood, None),
        };
        self.mood = mood;
        goal.map_or(Ok(()), |goal| call.go(Goal::new(goal)).map(drop))
    }
}

impl TaskCode for Bats {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.bats.push(Bat { call: call.id(), perch: call.pose().position(), mood: Mood::Roost });
        call.report_state(self.moods[Mood::Roost as usize]);
        Reply::Running
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        let bat = self.bats.iter_mut().find(|bat| bat.call == call.id());
        if let Some(bat) = bat
            && bat.think(call).is_ok()
        {
            call.report_state(self.moods[bat.mood as usize]);
            return Reply::Running;
        }
        self.cancel(call.id());
        Reply::Failed(self.lost)
    }

    fn cancel(&mut self, call: CallId) {
        self.bats.retain(|bat| bat.call != call);
    }
}
