//! What a file's name says it is, and where a scenario's golden trace stands.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use super::find::is_ours_in_json;

/// The folder that is meant when no path is given, and that `golden` stands beside.
pub(crate) const DEFAULT_FOLDER: &str = "scenarios";
pub(super) const GOLDEN_FOLDER: &str = "golden";
pub(super) const TRACE_EXTENSION: &str = "trace";
const YAML_EXTENSIONS: [&str; 2] = ["yaml", "yml"];
/// Those of a scenario that may have a golden trace.
pub(super) const TRACED_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// What a YAML file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    Scenario,
    Brain,
    Query,
    Part,
    /// A scenario that only judges logs.
    Rules,
}

impl FileRole {
    pub(crate) fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        [(".brain.", Self::Brain), (".query.", Self::Query), (".part.", Self::Part)]
            .into_iter()
            .find_map(|(mark, kind)| name.contains(mark).then_some(kind))
            .or(name
                .rsplit('.')
                .nth(1)
                .filter(|it| *it == "rules" && name.contains(".rules."))
                .map(|_| Self::Rules))
            .unwrap_or(Self::Scenario)
    }
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    has_extension(path, &YAML_EXTENSIONS)
}

/// Whether the name is one by which a search for orphans knows a scenario.
pub(crate) fn may_have_trace(path: &Path) -> bool {
    has_extension(path, &TRACED_EXTENSIONS) && FileRole::of(path) == FileRole::Scenario
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|found| known.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// The path from the root, with no `.` or `..`. Links keep their names, except before a `..`.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            if resolved.is_symlink() {
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

/// The folder under `golden` that mirrors `folder`, if a folder named `scenarios` encloses it.
pub(super) fn golden_folder(folder: &Path) -> Option<PathBuf> {
    let mirror = |folder: &Path| {
        let suite = folder.ancestors().find(|above| is_named(above, DEFAULT_FOLDER))?;
        Some(suite.with_file_name(GOLDEN_FOLDER).join(folder.strip_prefix(suite).ok()?))
    };
    // A link may be named `scenarios` itself, or lead into a folder of that name.
    let folder = absolute(folder);
    mirror(&folder).or_else(|| mirror(&folder.canonicalize().ok()?)).map(near_here)
}

/// The folder that is meant when no path is given: `scenarios`, or from inside that, this one.
pub(crate) fn default_folder() -> &'static OsStr {
    let is_inside = || absolute(Path::new(".")).ancestors().any(|it| is_named(it, DEFAULT_FOLDER));
    OsStr::new(if !Path::new(DEFAULT_FOLDER).exists() && is_inside() {
        "."
    } else {
        DEFAULT_FOLDER
    })
}

/// Where the scenarios that use a brain, a query or a part are looked for: in the nearest folder
/// named `scenarios` that it is in or beside, and in the one here; or else here, and beside it.
pub(crate) fn suites_round(file: &Path) -> Vec<PathBuf> {
    let (file, here) = (absolute(file), PathBuf::from(default_folder()));
    let nearest = file.ancestors().map(|above| above.join(DEFAULT_FOLDER)).find(|it| it.is_dir());
    let mut suites: Vec<_> =
        [here].into_iter().chain(nearest.map(near_here)).filter(|it| it.is_dir()).collect();
    let beside = file.parent().map(|it| near_here(it.to_owned())).filter(|it| it.is_dir());
    suites.extend(suites.is_empty().then(|| ".".into()).into_iter().chain(beside));
    suites
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name() == Some(OsStr::new(name))
}

/// Where the scenario's golden trace stands, whether or not there is one.
pub(crate) fn golden_path(scenario: &Path) -> PathBuf {
    let beside = scenario.with_extension(TRACE_EXTENSION);
    match (scenario.parent().and_then(golden_folder), beside.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => beside,
    }
}

/// The file that a scenario's trace is, by whatever links it is reached.
pub(crate) fn real_golden_path(scenario: &Path) -> PathBuf {
    let path = absolute(&golden_path(scenario));
    let real = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    // Joining nothing leaves a slash at the end.
    path.ancestors().find_map(real).map_or_else(|| path.clone(), |it| it.components().collect())
}

/// Another scenario that has the same trace: its name differs only in its extension, or it stands
/// beside that trace, or a link leads from this one's trace to its own.
pub(crate) fn rival(scenario: &Path) -> Option<PathBuf> {
    let trace = real_golden_path(scenario);
    let mirrored =
        trace.ancestors().filter(|above| is_named(above, GOLDEN_FOLDER)).filter_map(|golden| {
            Some(golden.with_file_name(DEFAULT_FOLDER).join(trace.strip_prefix(golden).ok()?))
        });
    let own = absolute(scenario);
    let mut places = vec![own.with_extension(TRACE_EXTENSION), trace.clone()];
    places.extend(mirrored);
    places.sort();
    places.dedup();
    let spellings = ["yaml", "yml", "json", "YAML", "YML", "JSON", "Yaml", "Yml"];
    let others = places.iter().flat_map(|place| spellings.map(|it| place.with_extension(it)));
    // Where letter case is ignored, two of these are one file.
    others
        .filter(|other| {
            *other != own
                && other.is_file()
                && !same_file::is_same_file(other, scenario).unwrap_or(false)
        })
        .find(|other| {
            (is_yaml(other) || is_ours_in_json(other)) && real_golden_path(other) == trace
        })
        .map(near_here)
}

/// The shorter way to name a path that is under the current folder.
fn near_here(path: PathBuf) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).map(Path::to_owned).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn golden_stands_beside_the_nearest_folder_named_scenarios() {
        for (scenario, trace) in [
            ("/game/scenarios/a/b.yaml", "/game/golden/a/b.trace"),
            ("/game/scenarios/dlc/scenarios/v1.2.YML", "/game/scenarios/dlc/golden/v1.2.trace"),
            ("/game/scenarios/../tests/b.yaml", "/game/tests/b.trace"),
            ("/game/tests/b.yaml", "/game/tests/b.trace"),
        ] {
            assert_eq!(absolute(&golden_path(Path::new(scenario))), absolute(Path::new(trace)));
        }
    }

    #[test]
    fn a_name_tells_the_kind_in_any_letter_case() {
        let kinds =
            ["a.Brain.YAML", "a.query.yml", "a.part.yaml", "brain.yaml", "a.brain.d/b.yaml"];
        assert_eq!(
            kinds.map(|name| FileRole::of(Path::new(name))),
            [
                FileRole::Brain,
                FileRole::Query,
                FileRole::Part,
                FileRole::Scenario,
                FileRole::Scenario
            ]
        );
    }
}
