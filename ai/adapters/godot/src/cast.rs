//! The runtime, and which node is which of its actors. A world and its agents share this, and no
//! script runs while it is borrowed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use godot::prelude::*;
use stakeout_ai::brain::{CallId, Catalog};
use stakeout_ai::{ActorId, ActorType, Name, Patrol, Pose, Runtime, Settings, Value};

use crate::agent::StakeoutAgent;
use crate::call::StakeoutCall;
use crate::files::{Part, Sources};
use crate::level::Scenery;
use crate::space::{Body, Space};
use crate::{Result, complain};

pub(crate) type Shared = Rc<RefCell<Cast>>;

/// A script's word that has to wait until somebody has joined, and the node to blame if it is wrong.
type Input = (Gd<Node>, Box<dyn Fn(&mut Cast) -> Result>);

pub(crate) struct Cast {
    pub(crate) runtime: Runtime,
    pub(crate) space: Space,
    pub(crate) scenery: Scenery,
    pub(crate) members: BTreeMap<ActorId, Member>,
    /// By body, and by agent.
    pub(crate) actors: HashMap<InstanceId, ActorId>,
    pub(crate) calls: BTreeMap<CallId, Gd<StakeoutCall>>,
    /// Those that join in the next tick. Until then a script may still put them where they start.
    pub(crate) waiting: Vec<Gd<StakeoutAgent>>,
    /// Whether a tick has been prepared, and so the space and the level are known.
    pub(crate) has_begun: bool,
    inputs: Vec<Input>,
    keys: Keys,
    pub(crate) catalog: Catalog,
    /// By path. After a mistake, a file stays as it last was without one.
    files: BTreeMap<String, (Sources, Option<Part>)>,
}

/// The names that are taken, and for each name the last number that a namesake was given.
#[derive(Default)]
struct Keys {
    taken: BTreeSet<String>,
    numbers: BTreeMap<String, u32>,
}

impl Keys {
    fn free(&mut self, name: String) -> String {
        let (mut key, number) = (name.clone(), self.numbers.entry(name.clone()).or_insert(1));
        while self.taken.contains(&key) {
            *number += 1;
            key = format!("{name}_{number}");
        }
        key
    }
}

pub(crate) struct Member {
    pub(crate) agent: Gd<StakeoutAgent>,
    pub(crate) body: Body,
    pub(crate) key: String,
    pub(crate) kind: ActorType,
}

/// The world gives it its own runtime before anybody joins.
impl Default for Cast {
    fn default() -> Self {
        let (runtime, catalog) = (Runtime::new(Settings::default()), Catalog::default());
        let (space, scenery, members, actors, calls) = Default::default();
        let (waiting, has_begun, inputs, keys, files) = Default::default();
        Self {
            runtime,
            space,
            scenery,
            members,
            actors,
            calls,
            waiting,
            has_begun,
            inputs,
            keys,
            catalog,
            files,
        }
    }
}

impl Cast {
    pub(crate) fn is_empty(&self) -> bool {
        self.members.is_empty() && self.waiting.is_empty()
    }

    /// Takes an input now. If that fails while it may be too early, it is tried again in the next tick.
    pub(crate) fn input(&mut self, from: Gd<Node>, input: impl Fn(&mut Self) -> Result + 'static) {
        let is_early = !self.has_begun || !self.waiting.is_empty();
        match self.has_begun && self.inputs.is_empty() {
            true => match input(self) {
                Err(_) if is_early => self.inputs.push((from, Box::new(input))),
                result => _ = complain(&from, result),
            },
            false => self.inputs.push((from, Box::new(input))),
        }
    }

    /// The actor of a body or an agent.
    pub(crate) fn actor(&self, node: InstanceId) -> Result<ActorId> {
        self.actors.get(&node).copied().ok_or_else(|| {
            let name = Gd::<Node>::try_from_instance_id(node).map(|node| node.get_name());
            format!(
                "{} is no actor: it needs a StakeoutAgent",
                name.unwrap_or("a freed node".into())
            )
            .into()
        })
    }

    /// The body of an actor, or null.
    pub(crate) fn body(&self, actor: impl Into<Option<ActorId>>) -> Variant {
        let member = actor.into().and_then(|actor| self.members.get(&actor));
        member.map_or(Variant::nil(), |member| member.body.node().to_variant())
    }

    pub(crate) fn write(&self, value: Value) -> Variant {
        match value {
            Value::Actor(actor) => self.body(actor),
            Value::Time(ticks) => (ticks * self.runtime.rate().seconds(1)).to_variant(),
            _ => self.space.write_value(value),
        }
    }

    pub(crate) fn read(&self, value: &Variant) -> Result<Value> {
        Ok(match value.get_type() {
            VariantType::NIL => Value::None,
            VariantType::BOOL => Value::Flag(value.to()),
            VariantType::INT => Value::Number(value.to::<i64>() as f64),
            VariantType::FLOAT => Value::Number(value.to()),
            VariantType::STRING | VariantType::STRING_NAME => {
                Value::Name(Name::new(&value.to_string()))
            }
            VariantType::OBJECT => match value.try_to::<Gd<Object>>() {
                Ok(node) => Value::Actor(self.actor(node.instance_id())?),
                Err(_) => Value::None,
            },
            _ => Value::Point(self.space.read(value)?),
        })
    }

    /// Reads again each file that has changed, and has its agents take their new types.
    pub(crate) fn reload(&mut self, world: &Gd<Node>) {
        let changed = self.files.iter().filter(|(_, (sources, _))| sources.have_changed());
        for path in Vec::from_iter(changed.map(|(path, _)| path.clone())) {
            if complain(world, self.load(&path)) {
                for member in self.members.values_mut() {
                    member.agent.bind_mut().is_changed = true;
                }
                self.waiting.iter_mut().for_each(|agent| agent.bind_mut().is_changed = true);
            }
        }
    }

    fn load(&mut self, path: &str) -> Result {
        let (sources, kept) = self.files.entry(path.to_owned()).or_default();
        let part = sources.load(path, &self.catalog).map_err(|cause| {
            let is_task = cause.to_string().contains("no game task");
            format!(
                "{cause}{}",
                if is_task { "\nList each under the world's `tasks`." } else { "" }
            )
        })?;
        part.squads.iter().try_for_each(|squad| self.runtime.add_squad(squad))?;
        *kept = Some(part);
        Ok(())
    }

    /// The type that an agent's settings come to.
    pub(crate) fn kind(&mut self, agent: &StakeoutAgent) -> Result<ActorType> {
        let path = agent.types_file.to_string();
        let mut kind = match (path.is_empty(), agent.actor_type.is_empty()) {
            (true, true) => ActorType::default(),
            (true, false) => return Err("it has an `actor_type`, but no `types_file`".into()),
            (false, true) => return Err("it has a `types_file`, so choose its `actor_type`".into()),
            (false, false) => {
                if !self.files.contains_key(&path) {
                    self.load(&path)?;
                }
                let part = self.files[&path].1.as_ref().ok_or(format!("`{path}` has a mistake"))?;
                part.kind(&agent.actor_type.to_string())?.clone()
            }
        };
        if agent.wanted_likeness().is_some_and(|wanted| wanted != kind.likeness()) {
            let why = "its type is not what the scenario gives it. The game has other files, `params` \
                       or `needs` for its `tasks`, or the extension is of another release";
            return Err(why.into());
        }
        let posts = agent.patrol_points().into_iter().map(|point| self.space.read(&point));
        let posts = posts.collect::<Result<Vec<_>>>()?;
        if !posts.is_empty() {
            kind.patrol = Patrol::Points(posts);
        }
        Ok(kind)
    }

    /// Tells the runtime all that has changed in the scene.
    pub(crate) fn prepare(&mut self, world: &Gd<Node>) {
        let agents = self.members.values().map(|it| &it.agent).chain(&self.waiting);
        for mut agent in Vec::from_iter(agents.filter(|it| !it.is_inside_tree()).cloned()) {
            agent.bind_mut().detach();
            self.leave(agent.instance_id());
        }
        for mut agent in std::mem::take(&mut self.waiting) {
            // One that has a mistake tries again when its settings or its files change.
            let is_due = std::mem::take(&mut agent.bind_mut().is_changed);
            if !is_due || !complain(&agent.clone().upcast(), self.join(&agent)) {
                self.waiting.push(agent);
            }
        }
        if !self.has_begun && self.members.is_empty() {
            return;
        }
        self.has_begun = true;
        for actor in Vec::from_iter(self.members.keys().copied()) {
            let agent = self.members[&actor].agent.clone();
            complain(&agent.clone().upcast(), self.follow(actor, agent));
        }
        complain(world, self.scenery.follow(world, self.space, &mut self.runtime));
        for (from, input) in std::mem::take(&mut self.inputs) {
            if from.is_instance_valid() {
                complain(&from, input(self));
            }
        }
    }

    fn join(&mut self, agent: &Gd<StakeoutAgent>) -> Result {
        let node = agent.get_parent().ok_or("it has no parent")?;
        let space = Space::of(&node)?;
        if (self.has_begun || !self.members.is_empty()) && space != self.space {
            return Err("one world can't have both 2D and 3D actors".into());
        } else if self.actors.contains_key(&node.instance_id()) {
            return Err("its parent has another StakeoutAgent".into());
        }
        self.space = space;
        let (kind, body) = (self.kind(&agent.bind())?, Body::new(node.clone(), space));
        let key = self.keys.free(agent.bind().name_for(&node));
        let actor = self.runtime.spawn(&key, &kind, agent.bind().pose(&body, space)?)?;
        agent.clone().bind_mut().actor_name = key.as_str().into();
        self.enrol(actor, Member { agent: agent.clone(), body, key, kind });
        for (fact, value) in agent.bind().facts.iter_shared() {
            let (node, own) = (agent.clone().upcast(), agent.instance_id());
            self.inputs
                .push((node, Box::new(move |cast| cast.set_fact(own, &fact.to_string(), &value))));
        }
        Ok(())
    }

    pub(crate) fn set_fact(&mut self, node: InstanceId, fact: &str, value: &Variant) -> Result {
        let (actor, value) = (self.actor(node)?, self.read(value)?);
        Ok(self
            .runtime
            .set_fact(actor, fact, value)
            .map_err(|cause| format!("`{fact}`: {cause}"))?)
    }

    fn enrol(&mut self, actor: ActorId, member: Member) {
        self.actors.insert(member.agent.instance_id(), actor);
        self.actors.insert(member.body.id(), actor);
        self.keys.taken.insert(member.key.clone());
        self.members.insert(actor, member);
    }

    pub(crate) fn leave(&mut self, agent: InstanceId) {
        self.waiting.retain(|other| other.instance_id_unchecked() != agent);
        self.inputs.retain(|(from, _)| from.instance_id_unchecked() != agent);
        let Some(actor) = self.actors.remove(&agent) else { return };
        if let Some(member) = self.members.remove(&actor) {
            self.actors.remove(&member.body.id());
            self.keys.taken.remove(&member.key);
        }
        // It fails only for a handle that is stale.
        _ = self.runtime.despawn(actor);
    }

    fn follow(&mut self, actor: ActorId, mut agent: Gd<StakeoutAgent>) -> Result {
        let mut agent = agent.bind_mut();
        let pose = agent.pose(&self.members[&actor].body, self.space)?;
        match std::mem::take(&mut agent.has_jumped) {
            true => self.runtime.teleport(actor, pose)?,
            false => self.runtime.set_pose(actor, pose)?,
        }
        if std::mem::take(&mut agent.is_changed) {
            let kind = self.kind(&agent)?;
            if let Some(member) = self.members.get_mut(&actor).filter(|it| it.kind != kind) {
                self.runtime.set_type(actor, &kind)?;
                member.kind = kind;
                self.tell_changes();
            }
        }
        Ok(())
    }

    /// Only a tick does this. A save from a pause menu would otherwise stop every brain.
    pub(crate) fn follow_pauses(&mut self) {
        for (&actor, Member { agent, .. }) in &self.members {
            _ = self.runtime.set_enabled(actor, agent.bind().enabled && agent.can_process());
        }
    }

    fn tell_changes(&self) {
        self.runtime.restore_report().changes.iter().for_each(|it| godot_print!("Stakeout: {it}"));
    }

    /// Gives each agent what it now wants.
    pub(crate) fn steer(&mut self) {
        for (&actor, Member { agent, body, .. }) in &mut self.members {
            let motion = self.runtime.motion(actor).unwrap_or_default();
            agent.bind_mut().take(motion, body, self.space);
        }
    }

    /// Goes back to a save. An agent that it lacks starts afresh.
    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Result {
        let kinds =
            BTreeMap::from_iter(self.members.values().map(|it| (it.key.as_str(), &it.kind)));
        self.runtime.restore(bytes, |key| kinds.get(key).copied())?;
        self.tell_changes();
        let members = std::mem::take(&mut self.members).into_values();
        let mut by_key = BTreeMap::from_iter(members.map(|member| (member.key.clone(), member)));
        (self.actors, self.keys) = Default::default();
        for actor in Vec::from_iter(self.runtime.actors()) {
            let saved = self.runtime.agent(actor)?;
            let (pose, is_enabled): (Pose, _) = (saved.pose(), saved.is_enabled());
            let Some(mut member) = by_key.remove(saved.key()) else {
                self.runtime.despawn(actor)?;
                continue;
            };
            member.body.place(self.space, pose.position());
            let is_running = member.agent.can_process() || member.agent.get_tree().is_paused();
            let mut agent = member.agent.bind_mut();
            agent.face(pose.facing(), &mut member.body, self.space);
            agent.enabled = is_enabled || (agent.enabled && !is_running);
            drop(agent);
            self.enrol(actor, member);
        }
        for Member { mut agent, .. } in by_key.into_values() {
            agent.bind_mut().is_changed = true;
            self.waiting.push(agent);
        }
        self.steer();
        Ok(())
    }
}
