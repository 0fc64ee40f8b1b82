//! `best(…)`: a query, asked at once on an actor's behalf.

use stakeout_ai::expression::Context;
use stakeout_ai::navigation::Navigation;
use stakeout_ai::query::{Anchor, Knowledge, Located, Query, Report};
use stakeout_ai::{ActorId, Name, Pose, Value, Vec3};

use super::Scene;
use crate::body::ActorBody;
use crate::scenario::Thing;
use crate::scenario::expect::Subexpression;

pub(super) struct Asker<'a> {
    scene: Scene<'a>,
    query: &'a Query,
    body: &'a ActorBody,
    ground: &'a Navigation,
    target: Option<Located>,
}

impl<'a> Asker<'a> {
    /// A target that is named is where it really is. Otherwise it is the actor's own, where the
    /// actor last knew it to be.
    pub(super) fn new(scene: Scene<'a>, name: Name, actors: &[Subexpression]) -> Option<Self> {
        let (scenario, actor) = (scene.scenario(), scene.actor(&actors[0])?);
        let shared = scenario.queries.iter().map(|(name, query)| (*name, query));
        let own = scene.frame.brain(actor).into_iter().flat_map(|brain| brain.queries());
        let (_, query) = shared.chain(own).find(|(known, _)| *known == name)?;
        let target = match actors.get(1) {
            Some(named) => scene.actor(named).and_then(|target| live(scene, target)),
            None => (scene.frame.percepts(actor)?.target()).map(|track| {
                let mut known = Located::actor_at(track.who(), track.position());
                known.facing = scene
                    .body(track.who().slot())
                    .filter(|_| track.is_seen())
                    .map(|it| it.pose.facing());
                known
            }),
        };
        Some(Self { scene, query, body: scene.body(actor)?, ground: scene.navigation()?, target })
    }

    pub(super) fn best(&self) -> Option<Vec3> {
        Some(
            self.query
                .run(self.body.id, self, &mut self.scene.frame.rays(), self.ground)
                .best?
                .point,
        )
    }

    pub(super) fn report(&self) -> Report {
        self.query.explain(self.body.id, self, &mut self.scene.frame.rays(), self.ground)
    }

    /// A fact of the actor's, or else one of the scenario's actors or places.
    fn named(&self, name: Name) -> Option<Located> {
        let (scene, actor) = (self.scene, self.body.id.slot());
        match (scene.frame.fact(actor, name), scene.scenario().names.get(name.as_str())) {
            (Some(Value::Point(point)), _) => Some(point.into()),
            (Some(Value::Actor(who)), _) => {
                Some(Located::actor_at(who, scene.frame.percepts(actor)?.track(who)?.position()))
            }
            (_, Some(Thing::Actor(other))) => live(scene, other),
            (_, Some(Thing::Place(place))) => {
                let (scenario, near) = (scene.scenario(), self.body.position().y);
                Some(scenario.world.grounded(scenario.places[place].1, near).into())
            }
            _ => None,
        }
    }
}

fn live(scene: Scene<'_>, actor: usize) -> Option<Located> {
    let id = scene.id(actor)?;
    let mut located = Located::actor_at(id, scene.position(id)?);
    located.facing = Some(scene.body(actor)?.pose.facing());
    Some(located)
}

impl Knowledge for Asker<'_> {
    fn pose(&self) -> Pose {
        self.body.pose
    }

    fn locate(&self, anchor: Anchor) -> Option<Located> {
        let actor = self.body.id.slot();
        match anchor {
            Anchor::Target => self.target,
            Anchor::Noise => Some(self.scene.frame.percepts(actor)?.noise()?.noise.position.into()),
            Anchor::Home => Some(self.scene.scenario().actors[actor].pose.position().into()),
            Anchor::Named(name) => self.named(name),
            _ => None,
        }
    }

    fn known(&self, visit: &mut dyn FnMut(ActorId, Vec3)) {
        let percepts = self.scene.frame.percepts(self.body.id.slot());
        for track in percepts.iter().flat_map(|percepts| percepts.tracks()) {
            visit(track.who(), track.position());
        }
    }
}
