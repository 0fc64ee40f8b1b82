//! The game's callbacks, as the runtime's host.

use std::ffi::{c_char, c_void};

use stakeout_ai::brain::{Call, CallId, Reply};
use stakeout_ai::geometry::{Channel, Hit, Ray, Rays, WallId, Walls};
use stakeout_ai::{Host, Name, Vec3};

use crate::edge::{Fault, Result, StakeoutStatus, maybe_name, name, word};
use crate::values::{StakeoutActor, StakeoutValue, StakeoutVec3, handle, id};
use crate::world::{StakeoutWorld, with};

/// A bit for what a wall blocks, or a ray carries: sight.
pub const STAKEOUT_CHANNEL_SIGHT: u32 = 1;
/// A bit for what a wall blocks, or a ray carries: noises.
pub const STAKEOUT_CHANNEL_SOUND: u32 = 2;
/// A bit for what a wall blocks, or a ray carries: bodies and routes.
pub const STAKEOUT_CHANNEL_MOVEMENT: u32 = 4;

pub(crate) fn bit(channel: Channel) -> u32 {
    match channel {
        Channel::Sight => STAKEOUT_CHANNEL_SIGHT,
        Channel::Sound => STAKEOUT_CHANNEL_SOUND,
        _ => STAKEOUT_CHANNEL_MOVEMENT,
    }
}

/// A reply: the task is done.
pub const STAKEOUT_REPLY_DONE: u32 = 0;
/// A reply: it has failed, for the reason that the callback has set.
pub const STAKEOUT_REPLY_FAILED: u32 = 1;
/// A reply: the brain is to wait for `stakeout_answer()`.
pub const STAKEOUT_REPLY_LATER: u32 = 2;
/// A reply: it goes on, and the callback is to come again at each of the agent's decisions.
pub const STAKEOUT_REPLY_RUNNING: u32 = 3;

/// A straight line that walls may block. In a scenario no actor's body does, unless its type says so.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutRay {
    /// Where it starts.
    pub from: StakeoutVec3,
    /// Where it ends.
    pub to: StakeoutVec3,
    /// Who asks, or 0. Its body must block nothing.
    pub observer: StakeoutActor,
    /// Whom it is about, or 0. Its body must block nothing.
    pub target: StakeoutActor,
    /// The tags of walls that it passes through.
    pub ignore: *const *const c_char,
    /// How many.
    pub ignore_count: usize,
    /// One of `STAKEOUT_CHANNEL_*`.
    pub channel: u32,
}

/// One call of a game task. It may be kept in a save game, and holds again after the restore.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StakeoutCallId {
    /// The agent that made it.
    pub actor: StakeoutActor,
    /// Tells it from that agent's other calls.
    pub serial: u64,
}

/// An argument of a call.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutArgument {
    /// The parameter's name.
    pub name: *const c_char,
    /// What it is in this tick.
    pub value: StakeoutValue,
}

/// A call of a game task, by a brain or by a route at a link or a door.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutCall {
    /// What `stakeout_answer()` takes.
    pub id: StakeoutCallId,
    /// The task's name.
    pub task: *const c_char,
    /// Those that were given.
    pub arguments: *const StakeoutArgument,
    /// How many.
    pub argument_count: usize,
    /// False once it has replied `STAKEOUT_REPLY_RUNNING`.
    pub is_new: bool,
}

/// What a game does in a tick. Any field may be NULL.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct StakeoutHost {
    /// Is passed to each callback.
    pub user: *mut c_void,
    /// Returns whether anything blocks the ray, and if so sets `hit` to the first point that does.
    /// With none, the level's walls answer.
    pub cast: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            ray: *const StakeoutRay,
            hit: *mut StakeoutVec3,
        ) -> bool,
    >,
    /// Carries out a task, and returns one of `STAKEOUT_REPLY_*`. To fail, it sets `reason` to a word
    /// that is still there when it has returned. With none, every call waits for `stakeout_answer()`.
    pub run: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            call: *const StakeoutCall,
            reason: *mut *const c_char,
        ) -> u32,
    >,
    /// Is told that a call which had not ended is no longer wanted.
    pub cancel:
        Option<unsafe extern "C" fn(user: *mut c_void, call: StakeoutCallId, task: *const c_char)>,
}

impl From<CallId> for StakeoutCallId {
    fn from(call: CallId) -> Self {
        Self { actor: handle(call.actor()), serial: call.serial() }
    }
}

/// The arrays that callbacks are given.
#[derive(Default)]
pub(crate) struct Scratch {
    ignore: Vec<*const c_char>,
    arguments: Vec<StakeoutArgument>,
}

pub(crate) struct Game<'a> {
    host: StakeoutHost,
    walls: &'a Walls,
    scratch: &'a mut Scratch,
    /// The first mistake that a callback made.
    pub(crate) fault: Option<Fault>,
}

impl<'a> Game<'a> {
    /// The host's callbacks must keep the header's rules.
    pub(crate) unsafe fn new(
        host: StakeoutHost,
        walls: &'a Walls,
        scratch: &'a mut Scratch,
    ) -> Self {
        Self { host, walls, scratch, fault: None }
    }

    fn run(&mut self, call: &Call<'_>, is_new: bool) -> Reply {
        let Some(run) = self.host.run else { return Reply::Later };
        let arguments = &mut self.scratch.arguments;
        arguments.clear();
        arguments.extend(call.arguments().iter().map(|&(name, value)| StakeoutArgument {
            name: word(name),
            value: StakeoutValue::new(value, call.rate()),
        }));
        let told = StakeoutCall {
            id: call.id().into(),
            task: word(call.task()),
            arguments: arguments.as_ptr(),
            argument_count: arguments.len(),
            is_new,
        };
        let mut reason = std::ptr::null();
        let reply: Result<_> = match unsafe { run(self.host.user, &told, &mut reason) } {
            STAKEOUT_REPLY_DONE => Ok(Reply::Done),
            STAKEOUT_REPLY_FAILED => unsafe { name(reason, "reason") }.map(Reply::Failed),
            STAKEOUT_REPLY_LATER => Ok(Reply::Later),
            STAKEOUT_REPLY_RUNNING => Ok(Reply::Running),
            other => Err(Fault::invalid(format!("{other} is no reply"))),
        };
        reply.unwrap_or_else(|Fault(status, why)| {
            let why = format!("the tick has run, but `run` of `{}` failed: {why}", call.task());
            self.fault.get_or_insert(Fault(status, why));
            Reply::Failed("bad_reply".into())
        })
    }
}

impl Rays for Game<'_> {
    fn cast(&mut self, ray: &Ray<'_>) -> Option<Hit> {
        let Some(cast) = self.host.cast else { return self.walls.cast(ray) };
        let ignore = &mut self.scratch.ignore;
        ignore.clear();
        ignore.extend(ray.ignore.iter().map(|&tag| word(tag)));
        let told = StakeoutRay {
            from: ray.from.into(),
            to: ray.to.into(),
            observer: handle(ray.observer),
            target: handle(ray.target),
            ignore: ignore.as_ptr(),
            ignore_count: ignore.len(),
            channel: bit(ray.channel),
        };
        let mut hit = told.to;
        let is_blocked = unsafe { cast(self.host.user, &told, &mut hit) };
        let at = Some(Vec3::from(hit)).filter(|at| at.is_finite()).unwrap_or(ray.to);
        is_blocked.then_some(Hit::new(WallId::new(u32::MAX), at))
    }

    #[inline]
    fn is_blocked(&mut self, ray: &Ray<'_>) -> bool {
        match self.host.cast {
            Some(_) => self.cast(ray).is_some(),
            None => self.walls.is_blocked(ray),
        }
    }
}

impl Host for Game<'_> {
    fn start(&mut self, call: &mut Call<'_>) -> Reply {
        self.run(call, true)
    }

    fn step(&mut self, call: &mut Call<'_>) -> Reply {
        self.run(call, false)
    }

    fn cancel(&mut self, call: CallId, task: Name) {
        if let Some(cancel) = self.host.cancel {
            unsafe { cancel(self.host.user, call.into(), word(task)) };
        }
    }
}

/// Ends a call: done if `reason` is NULL, or else failed for that reason. An answer to a call that has
/// been cancelled is dropped, and is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_answer(
    world: StakeoutWorld,
    call: StakeoutCallId,
    reason: *const c_char,
) -> StakeoutStatus {
    with(world, |world| {
        let result = unsafe { maybe_name(reason, "reason") }?.map_or(Ok(()), Err);
        world.runtime.answer(CallId::new(id(call.actor), call.serial), result);
        Ok(())
    })
}
