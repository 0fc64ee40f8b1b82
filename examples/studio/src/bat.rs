//! A whole brain: the game's own state machine, which was there before Stakeout.

use serde::{Deserialize, Serialize};
use stakeout::ai::brain::{Call, GameTask, Reply, TaskCode};
use stakeout::ai::navigation::{Goal, Status};
use stakeout::ai::{Error, Name, Vec3};

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Mood {
    Roost,
    Swoop,
    Retreat,
}

/// One bat's state. It is kept with its call, and so is in every save.
#[derive(Serialize, Deserialize)]
struct Bat {
    perch: Vec3,
    mood: Mood,
}

pub(crate) fn task() -> GameTask {
    GameTask::new("bat").keeps(64)
}

/// A bat swoops once at where it senses its target, and flies back to its perch.
pub(crate) struct Bats {
    moods: [Name; 3],
    lost: Name,
}

impl Bats {
    pub(crate) fn new() -> Self {
        Self { moods: ["roost", "swoop", "retreat"].map(Name::new), lost: "lost".into() }
    }

    fn go_on(&self, call: &mut Call<'_>, bat: &Bat) -> Reply {
        call.report_state(self.moods[bat.mood as usize]);
        call.keep(bat).map_or(Reply::Failed(self.lost), |()| Reply::Running)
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
        self.go_on(call, &Bat { perch: call.pose().position(), mood: Mood::Roost })
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        let Some(mut bat) = call.kept::<Bat>() else { return self.start(call) };
        bat.think(call).map_or(Reply::Failed(self.lost), |()| self.go_on(call, &bat))
    }
}
