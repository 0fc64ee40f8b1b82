//! The node that makes its parent an actor.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use stakeout_ai::brain::{Part, PartKind};
use stakeout_ai::navigation::Goal;
use stakeout_ai::perception::Track;
use stakeout_ai::{ActorId, ActorType, Motion, Name, Pose, Vec3};

use crate::cast::{Cast, Shared};
use crate::files::Sources;
use crate::space::{Body, Space};
use crate::world::{self, StakeoutWorld};
use crate::{Result, complain};

const GROUP: &str = "stakeout_agents";
/// What comes before a fact's name, as a property.
const FACT: &str = "facts/";
const LIKENESS: &str = "stakeout_likeness";

/// Makes its parent, a 2D or 3D node, an actor of a StakeoutWorld.
///
/// With a type it senses, decides and plans routes, and the parent's script moves by its `velocity`.
/// With none it can only be sensed. Points are a Vector2 in pixels, or a Vector3 in metres.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub(crate) struct StakeoutAgent {
    /// The part that has its type. Scenarios include the same file.
    #[export(file = "*.part.yaml,*.part.yml")]
    #[var(set)]
    pub(crate) types_file: GString,
    /// One of that file's `types`.
    #[export]
    #[var(set)]
    pub(crate) actor_type: GString,
    /// What saves and scenarios call it. If empty, it becomes the parent's name in snake case.
    #[export]
    pub(crate) actor_name: GString,
    /// The points that the task `patrol` visits, or nodes that stand at them. If empty, the type's.
    #[export]
    #[var(set)]
    patrol: VarArray,
    /// First values for its facts, in place of the type's.
    #[export]
    pub(crate) facts: Dictionary<GString, Variant>,
    /// Whether the parent's rotation is its facing: +X in 2D, and -Z in 3D. Turn this off for a sprite
    /// that stays upright, and go by `facing`.
    #[export]
    #[init(val = true)]
    turns_parent: bool,
    /// Whether its senses, brain and movement run. It can be sensed either way.
    #[export]
    #[init(val = true)]
    pub(crate) enabled: bool,
    /// The velocity that it wants, for `move_and_slide()`.
    #[var(get, no_set)]
    velocity: PhantomVar<Variant>,
    /// The way that it faces.
    #[var(get, set)]
    facing: PhantomVar<Variant>,
    motion: Motion,
    #[init(val = Vec3::EAST)]
    ahead: Vec3,
    /// Whether its type must be worked out again.
    pub(crate) is_changed: bool,
    pub(crate) has_jumped: bool,
    cast: Weak<RefCell<Cast>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for StakeoutAgent {
    #[func(gd_self)]
    fn ready(mut this: Gd<Self>) {
        if !Engine::singleton().is_editor_hint() {
            this.add_to_group(GROUP);
            Self::attach(this.clone());
            if this.bind().cast.strong_count() == 0 {
                godot_warn!("Stakeout: {} has no StakeoutWorld yet", this.get_path());
            }
        }
    }

    /// It leaves its world only if it is still out of the tree at the next tick, so that its body can
    /// be given another parent.
    fn exit_tree(&mut self) {
        self.base_mut().request_ready();
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if matches!(what, NodeNotification::UNPARENTED | NodeNotification::PREDELETE)
            && let Some(cast) = self.detach()
        {
            cast.borrow_mut().leave(self.base().instance_id_unchecked());
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "actor_type" && Engine::singleton().is_editor_hint() {
            let Ok(part) = Sources::default().peek(&self.types_file.to_string()) else { return };
            property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
            property.hint_info.hint_string =
                Vec::from_iter(part.types.into_keys()).join(",").as_str().into();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let space = self.base().get_parent().map(|parent| Space::of(&parent).map(drop));
        let problems = space.into_iter().chain([self.peek().map(drop)]).filter_map(Result::err);
        problems.map(|cause| GString::from(&cause.to_string())).collect()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let fact = property.to_string();
        self.fact(fact.strip_prefix(FACT)?)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        property
            .to_string()
            .strip_prefix(FACT)
            .map(|fact| self.set_fact(fact.into(), value))
            .is_some()
    }
}

#[godot_api]
impl StakeoutAgent {
    /// A sense has gained an actor. `who` is that actor's body.
    #[signal]
    fn noticed(who: Option<Gd<Node>>, sense: StringName, at: Variant);
    /// A sense has lost one. `who` is null if it has been freed.
    #[signal]
    fn lost(who: Option<Gd<Node>>, sense: StringName, at: Variant);
    /// It has heard a noise. `who` made it, or is null.
    #[signal]
    fn heard(who: Option<Gd<Node>>, category: StringName, at: Variant);
    /// It is after another actor, or with null after nobody.
    #[signal]
    fn target_changed(who: Option<Gd<Node>>);
    /// Its brain's top machine has entered a state. `from` is empty the first time.
    #[signal]
    fn state_changed(from: StringName, to: StringName);
    /// A machine inside its brain has entered a state.
    #[signal]
    fn inner_state_changed(from: StringName, to: StringName);
    /// Its brain calls one of the game's tasks, and waits until a script ends the call.
    #[signal]
    fn task_called(call: Gd<crate::call::StakeoutCall>);
    /// Its brain no longer wants a call that had not ended.
    #[signal]
    fn task_cancelled(call: Gd<crate::call::StakeoutCall>);
    /// Its brain has made a noise.
    #[signal]
    fn noise_made(category: StringName, at: Variant);
    /// It is where it was going.
    #[signal]
    fn arrived();
    /// It has given up on where it was going, for a reason such as `no_route`.
    #[signal]
    fn route_failed(reason: StringName);
    /// It has taken its time over a door, which a script must now open.
    #[signal]
    fn door_opened(door: Gd<Node>);

    #[func]
    fn set_types_file(&mut self, path: GString) {
        self.types_file = path;
        self.retype();
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn set_actor_type(&mut self, name: GString) {
        self.actor_type = name;
        self.retype();
    }

    #[func]
    fn set_patrol(&mut self, points: VarArray) {
        (self.patrol, self.is_changed) = (points, true);
    }

    #[func]
    fn get_velocity(&self) -> Variant {
        self.space().write(self.motion.velocity)
    }

    #[func]
    fn get_facing(&self) -> Variant {
        let space = self.space();
        let facing = self.ask(|cast, actor| Some(cast.runtime.agent(actor).ok()?.pose().facing()));
        let facing = facing.filter(|_| self.turns_parent && self.motion.facing.is_none());
        space.write(facing.unwrap_or(self.ahead) * (1.0 / space.scale()))
    }

    #[func]
    fn set_facing(&mut self, direction: Variant) {
        let read = || Ok(Pose::new(Vec3::ZERO, self.space().read(&direction)?)?.facing());
        let result = read().and_then(|facing| match self.turns_parent {
            true => Err("`turns_parent` is on, so turn the parent".into()),
            false => Ok(facing),
        });
        complain(&self.node(), result.map(|facing| self.ahead = facing));
    }

    /// Whether it is on a navigation link, so that neither gravity nor walls should hold the body.
    #[func]
    fn is_on_link(&self) -> bool {
        self.motion.is_on_link
    }

    /// Says that the body has been put somewhere else. That is no travel, and it plans its route again.
    #[func]
    fn teleported(&mut self) {
        self.has_jumped = true;
    }

    /// The state of its brain's top machine. It is empty if there is none.
    #[func]
    fn get_state(&self) -> StringName {
        self.ask(|cast, actor| cast.runtime.agent(actor).ok()?.state())
            .map_or("", Name::as_str)
            .into()
    }

    /// All the states that `get_state()` may give.
    #[func]
    fn get_states(&self) -> PackedStringArray {
        let brain = self.kind().brain;
        let parts = brain.iter().flat_map(|brain| brain.parts());
        words(
            parts
                .filter(|part| matches!(part.kind, PartKind::State { top: true, .. }))
                .flat_map(Part::names),
        )
    }

    /// The names of its running tasks, and of its current states below the top.
    #[func]
    fn get_tasks(&self) -> PackedStringArray {
        let names = self.ask(|cast, actor| {
            let agent = cast.runtime.agent(actor).ok()?;
            let parts =
                agent.active_parts().into_iter().filter_map(|part| agent.brain()?.part(part));
            let inner =
                parts.filter(|part| !matches!(part.kind, PartKind::State { top: true, .. }));
            Some(words(inner.flat_map(Part::names)))
        });
        names.unwrap_or_default()
    }

    /// Whether its type has a brain.
    #[func]
    fn has_brain(&self) -> bool {
        self.kind().brain.is_some()
    }

    /// The body of the actor that it is after, or null.
    #[func]
    fn get_target(&self) -> Option<Gd<Node>> {
        self.ask(|cast, actor| {
            cast.body(cast.runtime.perception().of(actor)?.target()?.who()).try_to().ok()
        })
    }

    /// The bodies of the actors that it sees.
    #[func]
    fn get_seen(&self) -> Array<Gd<Node>> {
        self.bodies(Track::is_seen)
    }

    /// The bodies of the actors that it sees or remembers.
    #[func]
    fn get_known(&self) -> Array<Gd<Node>> {
        self.bodies(|_| true)
    }

    /// How near it is to noticing anyone, from 0 to 1.
    #[func]
    fn get_alertness(&self) -> f64 {
        self.ask(|cast, actor| Some(cast.runtime.perception().of(actor)?.alertness()))
            .unwrap_or(0.0)
    }

    /// The point where its route ends, or null if it has none.
    #[func]
    fn get_goal(&self) -> Variant {
        let end = self.ask(|cast, actor| {
            Some(cast.space.write(*cast.runtime.navigation().route(actor)?.last()?))
        });
        end.unwrap_or_default()
    }

    /// The names of its facts.
    #[func]
    fn get_fact_names(&self) -> PackedStringArray {
        let kind = self.kind();
        words(
            kind.brain.iter().flat_map(|brain| brain.facts()).chain(&kind.facts).map(|fact| fact.0),
        )
    }

    /// One of its facts. It is also the property `facts/NAME`.
    #[func]
    fn get_fact(&self, fact: StringName) -> Variant {
        self.fact(&fact.to_string()).unwrap_or_else(|| {
            complain(&self.node(), Err(format!("it has no fact `{fact}`").into()));
            Variant::nil()
        })
    }

    /// Changes a fact that its brain or type declares, to a bool, a number, a word, a point or a body.
    #[func]
    fn set_fact(&mut self, fact: StringName, value: Variant) {
        let own = self.node().instance_id();
        if self.ask(|_, _| Some(())).is_some() {
            self.pass_on(move |cast, _| cast.set_fact(own, &fact.to_string(), &value));
        } else {
            // Instances of one scene may share the dictionary.
            self.facts = self.facts.duplicate_shallow();
            self.facts.set(&GString::from(&fact), &value);
        }
    }

    /// Changes `team`, `groups`, `squad`, `priority`, `speed` or `eye`, as a scenario's `set` does. Those
    /// numbers are in metres.
    #[func]
    fn change(&mut self, setting: StringName, value: Variant) {
        self.pass_on(move |Cast { runtime, .. }, actor| {
            let name = || value.booleanize().then(|| Name::new(&value.to_string()));
            let number =
                || value.try_to_relaxed().map_err(|_| format!("`{setting}` must be a number"));
            Ok(match setting.to_string().as_str() {
                "team" => runtime.set_team(actor, name()),
                "squad" => runtime.set_squad(actor, name()),
                "priority" => runtime.set_priority(actor, number()?),
                "speed" => runtime.set_speed(actor, number()?),
                "eye" => runtime.set_eye(actor, number()?),
                "groups" => {
                    let all = value
                        .try_to_relaxed::<PackedStringArray>()
                        .map_err(|_| "`groups` must be an array")?;
                    runtime.set_groups(
                        actor,
                        &Vec::from_iter(all.as_slice().iter().map(|it| Name::new(&it.to_string()))),
                    )
                }
                _ => return Err(format!("an agent has no setting `{setting}`").into()),
            }?)
        });
    }

    /// Has it sense the body `source` at a point, whatever the range and the walls: damage, or a touch.
    #[func]
    fn stimulate(&mut self, sense: StringName, source: Gd<Node>, at: Variant) {
        let source = source.instance_id();
        self.pass_on(move |cast, actor| {
            let (source, at) = (cast.actor(source)?, cast.space.read(&at)?);
            Ok(cast.runtime.stimulate(actor, &sense.to_string(), source, at)?)
        });
    }

    /// Has it forget the actor with this body.
    #[func]
    fn forget(&mut self, who: Gd<Node>) {
        let who = who.instance_id();
        self.pass_on(move |cast, actor| {
            let who = cast.actor(who)?;
            Ok(cast.runtime.forget(actor, who)?)
        });
    }

    /// Sends it to a point. A movement task of its brain fails with `replaced`.
    #[func]
    fn walk_to(&mut self, point: Variant) {
        self.pass_on(move |cast, actor| {
            Ok(cast.runtime.walk(actor, Goal::new(cast.space.read(&point)?))?)
        });
    }
}

/// Each name once.
fn words(names: impl Iterator<Item = Name>) -> PackedStringArray {
    std::collections::BTreeSet::from_iter(names).iter().map(|name| name.as_str().into()).collect()
}

impl StakeoutAgent {
    fn node(&self) -> Gd<Node> {
        self.base().clone()
    }

    fn retype(&mut self) {
        self.is_changed = true;
        self.base_mut().update_configuration_warnings();
    }

    pub(crate) fn attach_all(tree: &Gd<SceneTree>) {
        let agents = tree.get_nodes_in_group(GROUP);
        agents.iter_shared().filter_map(|it| it.try_cast().ok()).for_each(Self::attach);
    }

    /// Has it wait to join the nearest world, unless it has one.
    fn attach(mut this: Gd<Self>) {
        if this.bind().cast.strong_count() > 0 || !this.is_inside_tree() {
            return;
        }
        this.bind_mut().detach();
        let nearness = |world: &Gd<StakeoutWorld>| {
            let top = world.get_parent().filter(|top| top.is_ancestor_of(&this));
            top.map(|top| top.get_path().get_name_count())
        };
        let worlds = this.get_tree().get_nodes_in_group(world::GROUP);
        let worlds = worlds.iter_shared().filter_map(|it| it.try_cast::<StakeoutWorld>().ok());
        let world = worlds.filter(|it| !it.is_queued_for_deletion()).max_by_key(nearness);
        if let Some(world) = world {
            let cast = world.bind().cast.clone();
            cast.borrow_mut().waiting.push(this.clone());
            let mut agent = this.bind_mut();
            (agent.cast, agent.is_changed) = (Rc::downgrade(&cast), true);
        }
    }

    /// Gives the cast that it was in.
    pub(crate) fn detach(&mut self) -> Option<Shared> {
        self.motion = Motion::default();
        std::mem::take(&mut self.cast).upgrade()
    }

    fn ask<T>(&self, question: impl FnOnce(&Cast, ActorId) -> Option<T>) -> Option<T> {
        let cast = self.cast.upgrade()?;
        let cast = cast.borrow();
        question(&cast, *cast.actors.get(&self.base().instance_id())?)
    }

    fn pass_on(&self, input: impl Fn(&mut Cast, ActorId) -> Result + 'static) {
        let (node, own) = (self.node(), self.node().instance_id());
        match self.cast.upgrade() {
            Some(cast) => cast.borrow_mut().input(node, move |cast| input(cast, cast.actor(own)?)),
            None => _ = complain(&node, Err("it is not yet ready, or has no StakeoutWorld".into())),
        }
    }

    fn space(&self) -> Space {
        let of_parent = || Space::of(&self.base().get_parent()?).ok();
        self.ask(|cast, _| Some(cast.space)).or_else(of_parent).unwrap_or_default()
    }

    fn peek(&self) -> Result<ActorType> {
        if self.types_file.is_empty() && self.actor_type.is_empty() {
            return Ok(ActorType::default());
        }
        let part = Sources::default().peek(&self.types_file.to_string())?;
        part.kind(&self.actor_type.to_string()).cloned()
    }

    /// Its type, even before it has joined. A mistake is reported when it does.
    fn kind(&self) -> ActorType {
        let own = self.ask(|cast, actor| Some(cast.members[&actor].kind.clone()));
        own.filter(|_| !self.is_changed).or_else(|| self.peek().ok()).unwrap_or_default()
    }

    fn fact(&self, fact: &str) -> Option<Variant> {
        let own = self.ask(|cast, actor| {
            Some(cast.runtime.agent(actor).ok()?.fact(fact).map(|it| cast.write(it)))
        });
        own.unwrap_or_else(|| {
            self.facts.get(fact).or_else(|| {
                let kind = self.kind();
                let firsts = kind.brain.iter().flat_map(|brain| brain.facts()).chain(&kind.facts);
                let (_, first) = firsts.rev().find(|(name, _)| *name == fact)?;
                Some(self.space().write_value(*first))
            })
        })
    }

    fn bodies(&self, is_wanted: impl Fn(&Track) -> bool) -> Array<Gd<Node>> {
        let bodies = self.ask(|cast, actor| {
            let tracks =
                cast.runtime.perception().of(actor)?.tracks().iter().filter(|it| is_wanted(it));
            Some(
                tracks
                    .filter_map(|track| Some(cast.members.get(&track.who())?.body.node()))
                    .collect(),
            )
        });
        bodies.unwrap_or_default()
    }

    pub(crate) fn name_for(&self, body: &Gd<Node>) -> String {
        let own = GString::from(&body.get_name());
        // Godot numbers nameless nodes by a counter that differs from run to run.
        let own = if own.begins_with("@") {
            body.get_scene_file_path().get_file().get_basename()
        } else {
            own
        };
        match self.actor_name.is_empty() {
            true if own.is_empty() => "actor".to_owned(),
            true => own.to_snake_case().to_string(),
            false => self.actor_name.to_string(),
        }
    }

    /// What the addon for tests says that its type must be like.
    pub(crate) fn wanted_likeness(&self) -> Option<String> {
        self.base().has_meta(LIKENESS).then(|| self.base().get_meta(LIKENESS).to_string())
    }

    pub(crate) fn patrol_points(&self) -> Vec<Variant> {
        let point = |item: Variant| {
            let node =
                item.try_to::<NodePath>().ok().and_then(|path| self.base().get_node_or_null(&path));
            node.or(item.try_to().ok()).map_or(item, |node: Gd<Node>| node.get("global_position"))
        };
        self.patrol.iter_shared().map(point).collect()
    }

    pub(crate) fn pose(&self, body: &Body, space: Space) -> Result<Pose> {
        let pose = body.pose(space)?;
        // The way through a rotation rounds a facing, and a turn would then never quite end.
        let is_own = !self.turns_parent || pose.facing().distance(self.ahead) < 1e-5;
        Ok(if is_own { Pose::new(pose.position(), self.ahead)? } else { pose })
    }

    pub(crate) fn take(&mut self, motion: Motion, body: &mut Body, space: Space) {
        self.motion = motion;
        motion.facing.into_iter().for_each(|facing| self.face(facing, body, space));
    }

    pub(crate) fn face(&mut self, facing: Vec3, body: &mut Body, space: Space) {
        self.ahead = facing;
        if self.turns_parent {
            body.turn(space, facing);
        }
    }
}
