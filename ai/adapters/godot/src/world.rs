//! The node that runs the AI.

use godot::classes::{Engine, Os};
use godot::prelude::*;
use stakeout_ai::brain::{Catalog, GameTask};
use stakeout_ai::navigation::RouteEvent;
use stakeout_ai::perception::{Attitude, Noise};
use stakeout_ai::{Budget, Clock, Event, EventKind, Rate, Runtime, Settings};

use crate::agent::StakeoutAgent;
use crate::cast::{Cast, Shared};
use crate::draw::Drawing;
use crate::host::{Game, Masks, Physics};
use crate::news::{self, News};
use crate::{Result, complain};

pub(crate) const GROUP: &str = "stakeout_worlds";
/// Before any node that keeps the usual 0, so that bodies move by this frame's decisions.
const PRIORITY: i32 = -100;
/// Physics frames between two looks at the files.
const RELOAD_EVERY: u64 = 30;

/// Runs the senses, brains and routes of the StakeoutAgent nodes under its parent.
///
/// Rays go through Godot's physics, and routes over the scene's navigation meshes. Points and
/// lengths are pixels in 2D, and metres in 3D.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct StakeoutWorld {
    /// The game's tasks, which brains may `call`. Capabilities that one needs follow a colon, as in `shoot: gun`.
    #[export]
    tasks: PackedStringArray,
    /// Draws each agent's cones, route and state.
    #[export]
    debug_draw: bool,
    /// Metres that routes keep from the edge of a tile map's ground. Make it a little more than your bodies' radius.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = 0.35)]
    tile_clearance: f32,
    #[export_group(name = "Physics")]
    /// The collision layers that block sight.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    sight_mask: u32,
    /// The collision layers that muffle noises.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    sound_mask: u32,
    /// The collision layers that block bodies.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    movement_mask: u32,
    #[export_group(name = "Ticks")]
    /// The seed of all of the AI's randomness.
    #[export]
    seed: i64,
    /// Ticks a second. With 0, it is that of physics.
    #[export(range = (0.0, 1000.0))]
    rate: u32,
    /// The most work in a tick, by the keys of a scenario's `budget`, such as `rays`.
    #[export]
    budget: Dictionary<GString, i32>,
    pub(crate) cast: Shared,
    /// There is none until the settings have been read.
    clock: Option<Clock>,
    /// The physics frame from which colliders that are made late, as a tile map's are, are there.
    first_frame: u64,
    drawing: Option<Drawing>,
    base: Base<Node>,
}

#[godot_api]
impl INode for StakeoutWorld {
    fn enter_tree(&mut self) {
        self.base_mut().add_to_group(GROUP);
        if self.base().get_physics_process_priority() == 0 {
            self.base_mut().set_physics_process_priority(PRIORITY);
        }
        self.first_frame = Engine::singleton().get_physics_frames() + 2;
    }

    /// Takes in the agents that came before it, such as a player that goes from level to level.
    #[func(gd_self)]
    fn ready(this: Gd<Self>) {
        StakeoutAgent::attach_all(&this.get_tree());
    }

    /// Those that outlive it look for another world.
    #[func(gd_self)]
    fn exit_tree(mut this: Gd<Self>) {
        this.remove_from_group(GROUP);
        this.request_ready();
        let cast = std::mem::take(&mut this.bind_mut().cast);
        this.bind_mut().clock = None;
        drop(cast);
        StakeoutAgent::attach_all(&this.get_tree());
    }

    // Signals go out with nothing bound, since a listener may call the world or free it.
    #[func(gd_self)]
    fn physics_process(mut this: Gd<Self>, seconds: f64) {
        let news = this.bind_mut().step(seconds);
        news.into_iter().flatten().for_each(News::emit);
    }
}

#[godot_api]
impl StakeoutWorld {
    /// Makes a noise that carries as far as `radius`.
    #[func]
    fn make_noise(
        &mut self,
        position: Variant,
        radius: f32,
        #[opt(default = "noise")] category: StringName,
    ) {
        self.make_noise_by(None, position, radius, category);
    }

    /// The same, made by the actor with this body. Those who hear it come to know that actor, at that point.
    #[func]
    fn make_noise_by(
        &mut self,
        source: Option<Gd<Node>>,
        position: Variant,
        radius: f32,
        #[opt(default = "noise")] category: StringName,
    ) {
        // Or else it would be kept for the first agent that ever comes.
        if self.cast.borrow().is_empty() {
            return;
        }
        let source = source.map(|node| node.instance_id());
        self.pass_on(move |cast| {
            let (at, metres) = (cast.space.read(&position)?, radius / cast.space.scale());
            let source =
                source.filter(|it| it.lookup_validity()).map(|it| cast.actor(it)).transpose()?;
            Ok(cast
                .runtime
                .make_noise(Noise::new(at, metres, &category.to_string()).with_source(source))?)
        });
    }

    /// Sets how two teams regard each other: `hostile`, `neutral` or `friendly`.
    #[func]
    fn set_attitude(&mut self, team: StringName, other: StringName, attitude: StringName) {
        self.pass_on(move |cast| {
            let attitude = match attitude.to_string().as_str() {
                "hostile" => Attitude::Hostile,
                "neutral" => Attitude::Neutral,
                "friendly" => Attitude::Friendly,
                word => return Err(format!("`{word}` is not `hostile`, `neutral` or `friendly`").into()),
            };
            cast.runtime.set_attitude(&team.to_string(), &other.to_string(), attitude);
            Ok(())
        });
    }

    /// Says whether a door that slides or swings is open. From then on its shapes are not asked.
    #[func]
    fn set_door_open(&mut self, door: Gd<Node>, open: bool) {
        self.pass_on(move |cast| match door.is_instance_valid() {
            true => cast.scenery.set_door_open(&door, open),
            false => Ok(()),
        });
    }

    /// Changes one of a squad's facts.
    #[func]
    fn set_squad_fact(&mut self, squad: StringName, fact: StringName, value: Variant) {
        self.pass_on(move |cast| {
            let value = cast.read(&value)?;
            Ok(cast.runtime.set_squad_fact(&squad.to_string(), &fact.to_string(), value)?)
        });
    }

    /// One of a squad's facts, or null if there is no such fact.
    #[func]
    fn get_squad_fact(&self, squad: StringName, fact: StringName) -> Variant {
        let cast = self.cast.borrow();
        let value =
            cast.runtime.squad(&squad.to_string()).and_then(|it| it.fact(&fact.to_string()));
        cast.write(value.unwrap_or_default())
    }

    /// All that the agents know and are doing. Later releases, and patched brains, read it.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let is_ready = complain(&self.node(), self.prepare());
        if is_ready { self.cast.borrow().runtime.snapshot().into() } else { PackedByteArray::new() }
    }

    /// Goes back to a save, and puts each body where it was. Agents are matched by their names, so
    /// add those that the game had spawned first. Returns false, and changes nothing, if it is damaged.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> bool {
        let ended = this.bind_mut().restore(bytes.as_slice());
        complain(&this.upcast(), ended.map(|news| news.into_iter().for_each(News::emit)))
    }
}

fn is_lost(event: &Event) -> bool {
    matches!(event.kind, EventKind::Route(RouteEvent::Failed { .. }))
}

impl StakeoutWorld {
    fn node(&self) -> Gd<Node> {
        self.base().clone()
    }

    /// Tells the runtime what has changed in the scene. The settings are read the first time, which is
    /// after scripts have had their `_ready`.
    fn prepare(&mut self) -> Result {
        if !self.base().is_inside_tree() {
            return Err("it has left the tree, and its agents with it".into());
        }
        if self.clock.is_none() {
            let mut settings = Settings::default().with_seed(self.seed.cast_unsigned());
            complain(&self.node(), self.configure(&mut settings));
            let cast = &mut *self.cast.borrow_mut();
            (cast.runtime, cast.catalog) = (Runtime::new(settings), self.catalog());
            cast.scenery.tile_clearance = self.tile_clearance;
            self.clock = Some(Clock::new(cast.runtime.rate()));
        }
        self.cast.borrow_mut().prepare(&self.node());
        Ok(())
    }

    fn step(&mut self, seconds: f64) -> Option<Vec<News>> {
        let frame = Engine::singleton().get_physics_frames();
        if frame < self.first_frame {
            return None;
        }
        if frame.is_multiple_of(RELOAD_EVERY) && Os::singleton().is_debug_build() {
            self.cast.borrow_mut().reload(&self.node());
        }
        self.prepare().ok()?;
        let ticks = self.clock.as_mut()?.advance(seconds).ok().filter(|&ticks| ticks > 0)?;
        let news = self.tick(ticks);
        self.draw(&self.cast.clone().borrow());
        news
    }

    /// Gives the news that the calls which were open have ended.
    fn restore(&mut self, bytes: &[u8]) -> Result<Vec<News>> {
        self.prepare()?;
        let cast = &mut *self.cast.borrow_mut();
        let owners = Vec::from_iter(cast.calls.keys().map(|&id| cast.caller(id)));
        cast.restore(bytes)?;
        let ended = std::mem::take(&mut cast.calls).into_values().zip(owners);
        Ok(ended.filter_map(|(call, agent)| News::cancelled(call, agent)).collect())
    }

    fn configure(&self, settings: &mut Settings) -> Result {
        let physics = Engine::singleton().get_physics_ticks_per_second().unsigned_abs();
        let rate = Rate::new(if self.rate == 0 { physics } else { self.rate })?;
        *settings = settings.clone().with_rate(rate);
        let mut budget = Budget::default();
        for (key, limit) in self.budget.iter_shared() {
            let limit =
                u32::try_from(limit).map_err(|_| format!("the budget of `{key}` is below 0"))?;
            budget = budget.with_key(&key.to_string(), limit)?;
        }
        *settings = settings.clone().with_budget(budget);
        Ok(())
    }

    fn catalog(&self) -> Catalog {
        self.tasks.as_slice().iter().map(GString::to_string).fold(
            Catalog::default(),
            |catalog, entry| {
                let mut words = entry.split([':', ',', ' ']).filter(|word| !word.is_empty());
                let Some(name) = words.next() else { return catalog };
                catalog.task(words.fold(GameTask::new(name).with_any_parameters(), GameTask::needs))
            },
        )
    }

    fn pass_on(&mut self, input: impl Fn(&mut Cast) -> Result + 'static) {
        self.cast.borrow_mut().input(self.node(), input);
    }

    fn tick(&self, ticks: u32) -> Option<Vec<News>> {
        let (node, mut cast) = (self.node(), self.cast.borrow_mut());
        cast.follow_pauses();
        let Cast { runtime, space, actors, calls, .. } = &mut *cast;
        let masks =
            Masks { sight: self.sight_mask, sound: self.sound_mask, movement: self.movement_mask };
        let physics = Physics::of(&node, *space)?;
        let mut game = Game { physics, space: *space, masks, actors, calls, requests: Vec::new() };
        runtime.tick(ticks, &mut game);
        let requests = game.requests;
        if runtime.navigation().navigator().is_none() && runtime.events().iter().any(is_lost) {
            complain(&node, cast.scenery.lack_ground());
        }
        cast.steer();
        drop(cast);
        Some(news::gather(&self.cast, requests))
    }

    fn draw(&mut self, cast: &Cast) {
        if !self.debug_draw {
            self.drawing.take().into_iter().for_each(Drawing::erase);
        } else if cast.has_begun {
            let mut drawing = self
                .drawing
                .take()
                .unwrap_or_else(|| Drawing::new(&mut self.base_mut(), cast.space));
            drawing.show(cast);
            self.drawing = Some(drawing);
        }
    }
}
