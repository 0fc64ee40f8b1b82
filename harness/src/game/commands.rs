//! The command that starts a game, which comes from the project and never from a scenario.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use stakeout_ai::words::{quoted, suggest};
use stakeout_ai::yaml::{Files, decode};

use crate::driver::Fault;
use crate::scenario::{Disk, Game};
use crate::suite::absolute;
use crate::text::{io_cause, path_text};

const FILE: &str = "stakeout.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    #[serde(default)]
    games: BTreeMap<String, Vec<String>>,
}

/// A program with its arguments, and the folder to run it in.
#[derive(Clone, PartialEq)]
pub(super) struct Launch {
    words: Vec<OsString>,
    folder: Option<PathBuf>,
}

impl Launch {
    pub(super) fn here(words: &[OsString]) -> Self {
        Self { words: words.to_vec(), folder: None }
    }

    /// The current folder comes first, so that no file which came with a scenario can take the
    /// place of the user's own.
    pub(super) fn find(game: &Game) -> Result<Self, Fault> {
        let name = &game.name;
        let how = format!(
            "put `{name} = [\"PROGRAM\", \"ARGUMENT\"]` under `[games]` in `{FILE}`, \
             or give the command after `--`"
        );
        let starts = [absolute(Path::new(".")), absolute(game.place.path())];
        let mut files = starts.iter().flat_map(|start| start.ancestors()).map(|it| it.join(FILE));
        let Some(file) = files.find(|file| file.exists()) else {
            return Err(Fault::new(format!("the game `{name}` has no command")).with_help(how));
        };
        let games = read(&file)?.games;
        let Some(words @ [program, ..]) = games.get(name).map(Vec::as_slice) else {
            let others = games.keys().map(String::as_str).filter(|other| other != name);
            let cause = format!("`{}` has no command for the game `{name}`", path_text(&file));
            return Err(Fault::new(cause).noting(suggest(name, others)).with_help(how));
        };
        let folder = file.parent().unwrap_or(&file).to_owned();
        let mut words: Vec<OsString> = words.iter().map(Into::into).collect();
        match std::env::var_os("GODOT").filter(|it| program == "godot" && !it.is_empty()) {
            Some(godot) => words[0] = located(godot, &starts[0]),
            None => words[0] = located(program.into(), &folder),
        }
        Ok(Self { words, folder: Some(folder) })
    }

    pub(super) fn is_godot(&self) -> bool {
        self.words[0] == "godot"
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        self.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        command
    }

    pub(super) fn program(&self) -> String {
        format!("`{}`", path_text(self.words[0].as_ref()))
    }
}

/// A bare name is left for `PATH`.
fn located(program: OsString, folder: &Path) -> OsString {
    match Path::new(&program).components().count() {
        0 | 1 => program,
        _ => folder.join(program).into(),
    }
}

fn read(file: &Path) -> Result<Project, Fault> {
    let fault = |cause: String| Fault::new(format!("can't read `{}`: {cause}", path_text(file)));
    let bytes = Disk.read(file).map_err(|error| fault(io_cause(&error)))?;
    let text = decode(bytes).map_err(|_| fault("it is not text".to_owned()))?;
    toml::from_str(&text).map_err(|error| {
        let before = &text[..text.floor_char_boundary(error.span().unwrap_or_default().start)];
        let line = before.matches('\n').count();
        fault(format!("line {}: {}", line + 1, error.message()))
            .noting(text.lines().nth(line).map(|it| format!("the line is {}", quoted(it))))
            .with_help("a command is a list of words, as in `yard = [\"python3\", \"yard.py\"]`")
    })
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        write!(f, "{words:?}")?;
        self.folder.iter().try_for_each(|folder| write!(f, ", in `{}`", path_text(folder)))
    }
}
