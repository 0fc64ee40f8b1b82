//! `run --watch`

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::project::{PASSES, Project};

struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(project: &Project) -> Self {
        let mut command = project.command("run --watch");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || lines.into_iter().try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    /// The next report's line for each file.
    fn round(&self) -> Vec<String> {
        let lines =
            std::iter::repeat_with(|| self.1.recv_timeout(Duration::from_secs(60)).unwrap());
        let report = lines.take_while(|line| !line.contains(" passed"));
        report
            .filter(|line| line.get(8..).is_some_and(|rest| rest.starts_with("scenarios/")))
            .collect()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_change_reruns_only_the_scenarios_that_read_the_file() {
    let map = |row| format!("type octile\nheight 1\nwidth 3\nmap\n{row}\n");
    let project = Project::new(&[
        ("brains/a.brain.yaml", "states: {calm: {}}"),
        ("maps/a.map", &map("...")),
        ("scenarios/plain.yaml", PASSES),
        (
            "scenarios/brain.yaml",
            "duration: 1s\nactors: {a: {position: [0, 0], brain: ../brains/a.brain.yaml}}\nexpect: [that: a.state == calm]",
        ),
        (
            "scenarios/map.yaml",
            "duration: 1s\nworld: {map_file: ../maps/a.map}\nexpect:\n  - that: reachable([0.5, 0.5], [2.5, 0.5])",
        ),
    ]);
    // Saved whole, as editors do, so that no round can see half a file.
    let save = |path: &str, text: &str| {
        project.write("draft", text);
        std::fs::rename(project.path("draft"), project.path(path)).unwrap();
    };
    let watch = Watch::start(&project);
    assert_eq!(watch.round().len(), 3);
    save("maps/a.map", &map(".@."));
    assert_eq!(watch.round(), ["FAILED  scenarios/map.yaml"]);
    save("brains/a.brain.yaml", "states: {cross: {}, calm: {}}");
    assert_eq!(watch.round(), ["FAILED  scenarios/brain.yaml"]);
    save("scenarios/new.yaml", PASSES);
    assert_eq!(watch.round(), ["ok      scenarios/new.yaml"]);
}
