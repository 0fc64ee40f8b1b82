//! Follows each page of the manual from top to bottom, in a project of its own.
//!
//! | Block | What is done with it |
//! |---|---|
//! | `yaml` | It is a scenario, and must pass. |
//! | `yaml` that starts `# NAME.yaml` | It is saved under that name, and must be valid. |
//! | `xml` that starts `<!-- NAME -->` | It is saved under that name. |
//! | `json` that starts `// NAME` | It is saved under that name. |
//! | `diff` that starts `--- PATH` | It is applied to that file. |
//! | `console` | Each `$ stakeout …` is run, and must print what follows it. |
//! | `sh` | Each `stakeout …` is run, and whatever another line names must exist. |
//! | a workflow | Each step that runs `stakeout` is run. |
//!
//! `rust` blocks are doc tests of the Bevy adapter and of the example studio.
//!
//! `INSTA_UPDATE=always` rewrites the `console` blocks, as it does snapshots.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::Project;

fn pages() -> Vec<PathBuf> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    docs.chain([top.join("README.md")]).collect()
}

/// The language of each fenced block, and where its text is.
fn blocks(page: &str) -> Vec<(&str, Range<usize>)> {
    let (mut blocks, mut open, mut offset) = (Vec::new(), None, 0);
    for line in page.split_inclusive('\n') {
        if let Some(language) = line.strip_prefix("```") {
            match open.take() {
                Some((language, start)) => blocks.push((language, start..offset)),
                None => open = Some((language.trim(), offset + line.len())),
            }
        }
        offset += line.len();
    }
    blocks
}

fn file_named(block: &str) -> Option<&str> {
    let name = block.lines().next()?.strip_prefix("# ")?.trim();
    (!name.contains(' ') && (name.ends_with(".yaml") || name.ends_with(".yml"))).then_some(name)
}

fn apply(project: &Project, diff: &str) {
    let Some((path, hunk)) = diff.strip_prefix("--- ").and_then(|rest| rest.split_once('\n'))
    else {
        return;
    };
    let without = |sign| -> String {
        hunk.split_inclusive('\n')
            .filter(|line| !line.starts_with(sign))
            .map(|line| &line[1..])
            .collect()
    };
    project.edit(path, &without('+'), &without('-'));
}

/// The block as it would read if its commands were typed now.
fn transcript(project: &Project, block: &str) -> String {
    let mut typed = String::new();
    for line in block.lines().filter(|line| line.starts_with("$ ")) {
        let ran = project.run(line.strip_prefix("$ stakeout ").expect("only stakeout can be run"));
        typed += &format!("{line}\n{}{}", ran.stdout, ran.stderr);
    }
    // A digest holds only within one release, so a page shows none.
    let shown = |line: &str| match line.split_once(r#""digest": ""#) {
        Some((indent, _)) => format!("{indent}\"digest\": \"…\",\n"),
        None => format!("{}\n", line.trim_end()),
    };
    typed.lines().map(shown).collect()
}

/// Follows the page, and says what went wrong and how many examples there were.
fn follow(path: &Path) -> (Vec<String>, usize) {
    let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (project, mut faults) = (Project::new(&[]), Vec::new());
    let (mut commands, mut stale) = (Vec::new(), Vec::new());
    for (language, range) in blocks(&page) {
        let (block, line) = (&page[range.clone()], page[..range.start].lines().count());
        match (language, file_named(block)) {
            ("yaml", Some(name)) => {
                project.write(name, block);
                // A workflow is YAML, but none of ours.
                commands.extend((!name.starts_with(".github/")).then(|| format!("check {name}")));
            }
            ("yaml", None) => {
                project.write(&format!("line-{line}.yaml"), block);
                commands.push(format!("run --no-golden line-{line}.yaml"));
            }
            ("xml", _) => project.write(block.split(' ').nth(1).unwrap(), block),
            ("json", _) if block.starts_with("// ") => {
                project.write(block[3..].lines().next().unwrap(), block);
            }
            ("diff", _) => apply(&project, block),
            ("console", _) => stale.push((transcript(&project, block), range, line)),
            _ => {}
        }
    }
    let examples = commands.len() + stale.len();
    let failed = commands.iter().map(|command| project.run(command)).filter(|ran| ran.status != 0);
    faults.extend(failed.map(|ran| format!("{}:\n{}{}", path.display(), ran.stdout, ran.stderr)));
    stale.retain(|(now, range, _)| *now != page[range.clone()]);
    if !stale.is_empty() && std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        let mut page = page.clone();
        stale.drain(..).rev().for_each(|(now, range, _)| page.replace_range(range, &now));
        fs::write(path, page).unwrap();
    }
    faults.extend(
        stale.iter().map(|(now, _, line)| format!("{}:{line} now prints:\n{now}", path.display())),
    );
    (faults, examples)
}

#[test]
fn every_example_does_what_its_page_says() {
    let (faults, examples): (Vec<_>, Vec<_>) = pages().iter().map(|page| follow(page)).unzip();
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
    assert!(examples.iter().sum::<usize>() >= 10, "the blocks were not found");
}

/// The blocks of this language in all the pages.
#[cfg(unix)]
fn all_blocks(wanted: &str) -> Vec<String> {
    let of_page = |page: String| -> Vec<String> {
        let chosen = blocks(&page).into_iter().filter(|(language, _)| *language == wanted);
        chosen.map(|(_, range)| page[range].to_owned()).collect()
    };
    pages().iter().flat_map(|page| of_page(fs::read_to_string(page).unwrap())).collect()
}

#[cfg(unix)]
#[test]
fn the_workflow_tests_and_explores_every_scenario() {
    let blocks = all_blocks("yaml");
    let workflow = blocks.iter().find(|block| block.starts_with("# .github/")).unwrap();
    let steps = workflow.lines().filter_map(|line| line.trim().strip_prefix("run: "));
    let steps: Vec<_> = steps.filter(|step| !step.starts_with("cargo install")).collect();
    let [test, nightly] = steps[..] else { panic!("{steps:?}") };
    let project = crate::explore::suite();
    let in_each_shard = |step: &str| {
        ["1", "2", "3", "4"].map(|shard| {
            let step = step.replace("${{ matrix.shard }}", shard).replace("100000", "30");
            project.shell(&format!("GITHUB_RUN_NUMBER=7\n{step}")).status
        })
    };
    assert_eq!(in_each_shard(test), [1; 4], "no scenario has its trace");
    project.run("bless").exits(0);
    assert_eq!(in_each_shard(test), [0; 4]);
    assert_eq!(in_each_shard(nightly), [1, 1, 0, 1]);
    let findings =
        ["included", "short", "two-words"].map(|it| format!("found/{it}-invariant-1.yaml"));
    assert!(findings.iter().all(|it| project.path(it).exists()), "{:?}", project.files("found"));
}

/// Building and benchmarking take too long, so of those lines only the names are checked.
#[cfg(unix)]
#[test]
fn every_shell_line_runs_or_names_what_exists() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let metadata = cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let metadata: Value = serde_json::from_slice(&metadata.output().unwrap().stdout).unwrap();
    let list = |value: &Value| value.as_array().unwrap().clone();
    let mut known = BTreeSet::new();
    for package in list(&metadata["packages"]) {
        known.insert(format!("-p {}", package["name"]).replace('"', ""));
        let flag = |it: &Value| format!("--{} {}", it["kind"][0], it["name"]).replace('"', "");
        known.extend(list(&package["targets"]).iter().map(flag));
    }
    let project = Project::new(&[("towns/a.yaml", crate::project::PASSES)]);
    project.run("init").exits(0);
    let lines = all_blocks("sh").concat();
    assert!(lines.lines().count() >= 10, "the blocks were not found");
    for line in lines.lines() {
        let words = project.shell(&format!("printf '%s\\n' {line}")).exits(0);
        let words: Vec<_> = words.lines().skip_while(|word| word.contains('=')).collect();
        match words[0] {
            "stakeout" => drop(project.shell(line).exits(0)),
            "cargo" => words.windows(2).for_each(|pair| match pair[0] {
                "-p" | "--bin" | "--bench" | "--example" | "--test" => {
                    assert!(known.contains(&pair.join(" ")), "{line}");
                }
                "--path" => assert!(top.join(pair[1]).join("Cargo.toml").exists(), "{line}"),
                _ => {}
            }),
            script => assert!(top.join(script).is_file(), "{line}"),
        }
    }
}

/// The name by which a link reaches each heading.
fn anchors(page: &str) -> Vec<String> {
    let headings =
        page.lines().filter_map(|line| Some(line.strip_prefix("##")?.split_once(' ')?.1));
    let anchor =
        |heading: &str| heading.to_lowercase().replace(['`', ',', '\''], "").replace(' ', "-");
    headings.map(anchor).collect()
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains([':', ' ', ','])) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor);
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {link}",
                page.display()
            );
        }
    }
}

/// The words and flags of a text.
fn words(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !(letter.is_alphanumeric() || "_-".contains(letter))).collect()
}

fn keys<'a>(schema: &'a Value, found: &mut BTreeSet<&'a str>) {
    let Some(map) = schema.as_object() else {
        return schema.as_array().into_iter().flatten().for_each(|item| keys(item, found));
    };
    let own = map.get("properties").and_then(Value::as_object);
    found.extend(own.into_iter().flat_map(|own| own.keys().map(String::as_str)));
    map.values().for_each(|value| keys(value, found));
}

#[test]
fn every_key_command_and_flag_is_in_the_manual() {
    let manual: String = pages().iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    let code: Vec<_> = manual.split('`').skip(1).step_by(2).collect();
    let (code, project) = (code.join(" "), Project::new(&[]));
    let schema: Value = serde_json::from_str(&project.run("schema").stdout).unwrap();
    let help = project.run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|it| *it != "help")
        .collect();
    let helps: String =
        commands.iter().map(|it| project.run(&format!("{it} --help")).stdout).collect();

    let mut offered = words(&helps);
    offered.retain(|word| word.starts_with("--") && *word != "--help");
    offered.extend(commands);
    keys(&schema, &mut offered);
    assert!(["--shard", "mutate", "lose_range", "steepness"].iter().all(|it| offered.contains(it)));
    assert_eq!(&offered - &words(&code), BTreeSet::new());
}
