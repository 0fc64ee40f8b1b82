//! The files that scenarios test, read from the project or from an exported game's pack.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use godot::classes::FileAccess;
use stakeout_ai::ActorType;
use stakeout_ai::brain::{Catalog, Squad};
use stakeout_ai::words::{listed, suggest};
use stakeout_ai::yaml::Files;

use crate::Result;

/// Whether a file is one that an export includes, with all that it names.
pub(crate) fn is_part(path: &str) -> bool {
    path.ends_with(".part.yaml") || path.ends_with(".part.yml")
}

fn bytes(path: &str) -> Option<Vec<u8>> {
    FileAccess::file_exists(path).then(|| FileAccess::get_file_as_bytes(path).to_vec())
}

/// The files that one load asked for, and what it found in each.
#[derive(Default)]
pub(crate) struct Sources {
    /// Such as `res`.
    scheme: String,
    pub(crate) opened: RefCell<BTreeMap<String, Option<Vec<u8>>>>,
}

impl Files for Sources {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path =
            format!("{}://{}", self.scheme, path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        let found = bytes(&path);
        self.opened.borrow_mut().insert(path, found.clone());
        found.ok_or(io::ErrorKind::NotFound.into())
    }
}

/// What a part file has.
#[derive(Default)]
pub(crate) struct Part {
    pub(crate) types: BTreeMap<String, ActorType>,
    pub(crate) squads: Vec<Squad>,
}

impl Sources {
    pub(crate) fn load(&mut self, path: &str, catalog: &Catalog) -> Result<Part> {
        let (scheme, own) = path.split_once("://").unwrap_or(("res", path));
        *self = Self { scheme: scheme.to_owned(), ..Self::default() };
        if !is_part(path) {
            return Err(format!(
                "`{path}` must end in `.part.yaml`, or an export would leave it out"
            )
            .into());
        }
        let text = self.read(own.as_ref()).map_err(|_| format!("there is no file `{path}`"))?;
        let types = ActorType::all_from_yaml(own, &text, self, catalog)?;
        Ok(Part { types, squads: Squad::all_from_yaml(own, &text, self)? })
    }

    /// Reads a file apart from any world, and so takes its game tasks on trust.
    pub(crate) fn peek(&mut self, path: &str) -> Result<Part> {
        self.load(path, &Catalog::default().with_any_task())
    }

    pub(crate) fn have_changed(&self) -> bool {
        self.opened.borrow().iter().any(|(path, was)| bytes(path) != *was)
    }
}

impl Part {
    pub(crate) fn kind(&self, name: &str) -> Result<&ActorType> {
        self.types.get(name).ok_or_else(|| {
            let names = || self.types.keys().map(String::as_str);
            let hint =
                suggest(name, names()).unwrap_or(format!("it has {}", listed(names(), "and")));
            format!("its file has no type called `{name}` ({hint})").into()
        })
    }
}
