//! Builds the runtime's package for an engine, for this machine, with an example that uses it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use clap::{Parser, ValueEnum};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Builds the runtime's package for an engine, with an example that uses it
#[derive(Parser)]
#[command(name = "stakeout-package")]
struct Arguments {
    engine: Engine,
    /// A new or empty folder to put it in
    folder: PathBuf,
    /// Build quickly, for a library that runs slowly
    #[arg(long)]
    debug: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    C,
    Csharp,
    Godot,
}

/// What a package is made of.
struct Recipe {
    library: &'static str,
    /// Its folder in the package.
    library_in: &'static str,
    /// Whether C's static library goes there too.
    is_linked: bool,
    /// Where the licences go, so that they travel with the library.
    licences_in: &'static str,
    /// From the adapters' folder to the package, in order.
    copies: &'static [(&'static str, &'static str)],
}

impl Engine {
    fn recipe(self) -> Recipe {
        match self {
            Self::C => Recipe {
                library: "stakeout-c",
                library_in: "lib",
                is_linked: true,
                licences_in: "",
                copies: &[
                    ("c/include", "include"),
                    ("c/StakeoutConfig.cmake", "lib/cmake/Stakeout/StakeoutConfig.cmake"),
                    ("c/example", "example"),
                    ("cellar", "example"),
                ],
            },
            Self::Csharp => Recipe {
                library: "stakeout-c",
                library_in: "com.stakeout.runtime/Runtime/Plugins",
                is_linked: false,
                licences_in: "com.stakeout.runtime",
                copies: &[
                    ("csharp/package", "com.stakeout.runtime"),
                    ("csharp/library", "library"),
                    ("csharp/example", "example"),
                    ("cellar", "example"),
                ],
            },
            Self::Godot => Recipe {
                library: "stakeout-godot",
                library_in: "addons/stakeout_runtime",
                is_linked: false,
                licences_in: "addons/stakeout_runtime",
                copies: &[
                    ("godot/addon", "addons/stakeout_runtime"),
                    ("../../harness/clients/godot/addons", "addons"),
                    ("godot/example", ""),
                    ("cellar", ""),
                ],
            },
        }
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match package(&arguments) {
        Ok(()) => {
            println!("wrote the package to {}", arguments.folder.display());
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn package(Arguments { engine, folder, debug }: &Arguments) -> Result<()> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none()) {
        return Err(format!("{} is not an empty folder", folder.display()).into());
    }
    let (recipe, adapters) = (engine.recipe(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    for built in build(&adapters, recipe.library, *debug)? {
        let name = built.file_name().unwrap_or_default();
        let is = |ending: &str| built.extension().is_some_and(|it| it == ending);
        if is(env::consts::DLL_EXTENSION) || recipe.is_linked && (is("a") || is("lib")) {
            copy(&built, &folder.join(recipe.library_in).join(name))?;
        }
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&adapters.join("..").join(licence), &folder.join(recipe.licences_in).join(licence))?;
    }
    recipe.copies.iter().try_for_each(|(from, to)| copy(&adapters.join(from), &folder.join(to)))
}

/// The files that Cargo makes of a crate.
fn build(inside: &Path, name: &str, debug: bool) -> Result<Vec<PathBuf>> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--locked", "--message-format=json-render-diagnostics", "--package", name])
        .args((!debug).then_some("--release"))
        .current_dir(inside)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("{name} did not build").into());
    }
    let mut files = Vec::new();
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
        let message = message?;
        if message["target"]["name"] == name.replace('-', "_") {
            let names = message["filenames"].as_array().into_iter().flatten();
            files.extend(names.filter_map(Value::as_str).map(PathBuf::from));
        }
    }
    Ok(files)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    let copied = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(from, to));
    copied.map_err(|cause| format!("can't write {}: {cause}", to.display()))?;
    Ok(())
}
