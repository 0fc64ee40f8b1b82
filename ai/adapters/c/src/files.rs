//! The game's tasks, and the types and brains that it loads.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::io;
use std::path::Path;

use stakeout_ai::brain::{Catalog, GameTask, ParameterType, Squad};
use stakeout_ai::words::suggest;
use stakeout_ai::yaml::{Files, MAX_FILE_BYTES};
use stakeout_ai::{ActorType, Brain, Name};

use crate::edge::{Fault, Result, StakeoutStatus, choice, each, many, name, names, one, text};
use crate::world::{StakeoutWorld, with};

/// A parameter of a game task.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutParameter {
    /// What brains call it.
    pub name: *const c_char,
    /// One of `STAKEOUT_VALUE_*`, but not `NONE`.
    pub kind: u32,
    /// Whether a call may leave it out.
    pub optional: bool,
}

/// A task that the game carries out when a brain reaches `call: NAME`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutTask {
    /// What brains call it.
    pub name: *const c_char,
    /// What it takes.
    pub parameters: *const StakeoutParameter,
    /// How many.
    pub parameter_count: usize,
    /// The capabilities that an agent must have for it.
    pub needs: *const *const c_char,
    /// How many.
    pub need_count: usize,
}

/// A YAML file, and the way to those that it names.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StakeoutFile {
    /// Names it in messages, and is the start of the paths that it names.
    pub path: *const c_char,
    /// Its bytes.
    pub bytes: *const u8,
    /// How many.
    pub length: usize,
    /// Gives the bytes of another file, or returns false if there is none. They must last until it is
    /// next called, or the load returns. It may be NULL for a file that names no other.
    pub read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            path: *const c_char,
            bytes: *mut *const u8,
            length: *mut usize,
        ) -> bool,
    >,
    /// Is passed to `read`, and may be NULL.
    pub user: *mut c_void,
}

/// All that has been declared and loaded. Of two files that have a type, the later counts.
#[derive(Default)]
pub(crate) struct Library {
    catalog: Catalog,
    pub(crate) types: Vec<(String, BTreeMap<String, ActorType>)>,
    pub(crate) brains: BTreeMap<Name, (String, Brain)>,
}

impl Library {
    pub(crate) fn kind(&self, name: Name) -> Result<ActorType> {
        let found = self.types.iter().rev().find_map(|(_, types)| types.get(name.as_str()));
        found.cloned().ok_or_else(|| {
            let known = self.types.iter().flat_map(|(_, types)| types.keys());
            unknown("type", name, known.map(String::as_str))
        })
    }

    pub(crate) fn brain(&self, name: Name) -> Result<Brain> {
        let found = self.brains.get(&name).map(|(_, brain)| brain.clone());
        found.ok_or_else(|| unknown("brain", name, self.brains.keys().map(|it| it.as_str())))
    }
}

fn unknown<'a>(what: &str, name: Name, known: impl Iterator<Item = &'a str>) -> Fault {
    let hint = suggest(name.as_str(), known).map_or(String::new(), |hint| format!(" ({hint})"));
    Fault::invalid(format!("no {what} called `{name}` has been loaded{hint}"))
}

/// Only `StakeoutFile::open` makes one, so its callback keeps the header's rules.
struct Others<'a>(&'a StakeoutFile);

impl StakeoutFile {
    unsafe fn open<'a>(file: *const Self) -> Result<(&'a str, &'a [u8], Others<'a>)> {
        unsafe {
            let file = one(file, "file")?;
            let bytes = many(file.bytes, file.length, "file.bytes")?;
            Ok((text(file.path, "file.path")?, within_limit(bytes), Others(file)))
        }
    }
}

/// Enough of a file for the reader to refuse it, if it is too large.
fn within_limit(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(MAX_FILE_BYTES + 1)]
}

impl Files for Others<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let read = self.0.read.ok_or(io::Error::other("`file.read` is NULL"))?;
        let path = CString::new(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))?;
        let (mut bytes, mut length) = (std::ptr::null(), 0);
        if !unsafe { read(self.0.user, path.as_ptr(), &mut bytes, &mut length) } {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes = unsafe { many(bytes, length, "bytes") };
        Ok(within_limit(bytes.map_err(|fault| io::Error::other(fault.1))?).to_vec())
    }
}

/// Tells of one of the game's tasks. A file that calls any other is refused, so do this first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_declare_task(
    world: StakeoutWorld,
    task: *const StakeoutTask,
) -> StakeoutStatus {
    use ParameterType::{Actor, Flag, Name, Number, Point};
    const KINDS: [Option<ParameterType>; 6] =
        [None, Some(Flag), Some(Number), Some(Point), Some(Actor), Some(Name)];
    with(world, |world| unsafe {
        let task = one(task, "task")?;
        let mut made = GameTask::new(text(task.name, "task.name")?);
        let parameters = each((task.parameters, task.parameter_count), "parameters", |it| {
            let kind =
                choice(it.kind, &KINDS, "kind")?.ok_or(Fault::invalid("`kind` is not set"))?;
            Ok((text(it.name, "name")?, kind, it.optional))
        })?;
        for (name, kind, optional) in parameters {
            let add = if optional { GameTask::optional_parameter } else { GameTask::parameter };
            made = add(made, name, kind);
        }
        let needs = names(task.needs, task.need_count, "task.needs")?;
        made = needs.iter().fold(made, |made, need| made.needs(need.as_str()));
        world.library.catalog = std::mem::take(&mut world.library.catalog).task(made);
        Ok(())
    })
}

/// Reads the `types` and `squads` of a file that scenarios include. A mistake is reported with its
/// file, line and column.
///
/// Loading a file again patches the living actors whose types have changed. They keep their handles,
/// states and memories as far as they can, and `stakeout_get_report()` lists the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_load_types(
    world: StakeoutWorld,
    file: *const StakeoutFile,
) -> StakeoutStatus {
    with(world, |world| {
        let (path, bytes, others) = unsafe { StakeoutFile::open(file) }?;
        let library = &mut world.library;
        let types = ActorType::all_from_yaml(path, bytes, &others, &library.catalog)?;
        for squad in Squad::all_from_yaml(path, bytes, &others)? {
            world.runtime.add_squad(&squad)?;
            library.catalog = std::mem::take(&mut library.catalog).squad(squad);
        }
        library.types.retain(|(other, _)| other != path);
        library.types.push((path.to_owned(), types));
        world.patch();
        Ok(())
    })
}

/// Reads a brain file, for a `StakeoutRole` to name. Loading it again patches its agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stakeout_load_brain(
    world: StakeoutWorld,
    brain: *const c_char,
    file: *const StakeoutFile,
) -> StakeoutStatus {
    with(world, |world| {
        let (name, (path, bytes, others)) =
            unsafe { (name(brain, "brain")?, StakeoutFile::open(file)?) };
        let brain = Brain::from_yaml(path, bytes, &others, &world.library.catalog)?;
        world.library.brains.insert(name, (path.to_owned(), brain));
        world.patch();
        Ok(())
    })
}
