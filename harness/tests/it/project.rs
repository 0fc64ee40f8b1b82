//! A temporary project in which to run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A scenario that passes. The guard first sees the thief in tick 120.
pub(crate) const PASSES: &str = "\
duration: 3s
actors:
  guard: {position: [0, 0], sight: {range: 8}}
  thief: {position: [10, 0]}
script:
  - {at: 0s, move: {actor: thief, to: [7, 0], speed: 1}}
expect:
  - eventually: guard.sees(thief)
";

/// A scenario whose expectation, on line 5, fails.
pub(crate) const FAILS: &str = "\
duration: 1s
actors:
  guard: {position: [0, 0]}
expect:
  - that: guard.x > 1
";

/// A scenario with a misspelt key on line 3.
pub(crate) const INVALID: &str = "\
duration: 1s
actors:
  guard: {position: [0, 0], speeed: 2}
expect:
  - always: guard.exists
";

pub(crate) struct Project(TempDir);

/// How a command ended.
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Project {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Every file under the folder, hidden ones too, by its path from the project.
    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        fn walk(path: &Path, files: &mut Vec<PathBuf>) {
            match fs::read_dir(path) {
                Ok(entries) => entries.for_each(|entry| walk(&entry.unwrap().path(), files)),
                Err(_) => files.extend(path.exists().then(|| path.to_owned())),
            }
        }
        let mut files = Vec::new();
        walk(&self.path(folder), &mut files);
        files.sort();
        let name = |file: &PathBuf| {
            file.strip_prefix(&self.0).unwrap().to_str().unwrap().replace('\\', "/")
        };
        files.iter().map(name).collect()
    }

    /// The binary with these arguments, parted by spaces. Single quotes keep spaces in one.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stakeout"));
        for (index, stretch) in arguments.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(stretch);
            } else {
                command.args(stretch.split_whitespace());
            }
        }
        for variable in ["NO_COLOR", "CLICOLOR_FORCE", "GITHUB_WORKSPACE", "RUST_BACKTRACE"] {
            command.env_remove(variable);
        }
        command.current_dir(&self.0);
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs a script in which `stakeout` is the binary, and which ends at its first failure.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Ran {
        let script = format!("stakeout() {{ \"$STAKEOUT\" \"$@\"; }}\n{script}");
        let mut shell = Command::new("sh");
        shell.args(["-ec", &script]).env("STAKEOUT", env!("CARGO_BIN_EXE_stakeout"));
        Ran::of(shell.env_remove("CLICOLOR_FORCE").current_dir(&self.0))
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().expect("it should end by itself");
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Asserts the exit status, and gives all that was printed.
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> String {
        let output = self.stdout + &self.stderr;
        assert_eq!(self.status, status, "{output}");
        output
    }

    /// Asserts the exit status, and that the output holds the text.
    #[track_caller]
    pub(crate) fn says(self, status: i32, text: &str) {
        let output = self.exits(status);
        assert!(output.contains(text), "{text:?} is not in:\n{output}");
    }
}
