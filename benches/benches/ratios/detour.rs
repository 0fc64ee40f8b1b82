//! Builds `detour.cpp` against Debian's `librecast-dev`, and talks to it.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use stakeout_benches::meshes::Mesh;

/// The running program, which holds one mesh.
pub(crate) struct Detour {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Detour {
    pub(crate) fn start(mesh: &Mesh) -> Result<Self, Box<dyn Error>> {
        let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/detour");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/ratios/detour.cpp");
        let mut compiler = Command::new("c++");
        compiler.args(["-O2", source, "-o", program, "-lDetour", "-lDetourCrowd"]);
        if !compiler.status().is_ok_and(|status| status.success()) {
            return Err("this row needs a C++ compiler and Debian's librecast-dev".into());
        }
        let mut child =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or("Detour has no pipes")?;
        let Mesh { corners, triangles, journeys } = mesh;
        writeln!(input, "{} {} {}", corners.len(), triangles.len(), journeys.len())?;
        corners.iter().try_for_each(|[x, z]| writeln!(input, "{x} {z}"))?;
        // Its corners go round the other way.
        for ([a, b, c], beyond) in triangles.iter().zip(mesh.neighbours()) {
            let [ab, bc, ca] = beyond.map(|it| it.unwrap_or(0xffff));
            writeln!(input, "{a} {c} {b} {ca} {bc} {ab}")?;
        }
        for [[x, z], [to_x, to_z]] in journeys.iter().map(|it| it.ends) {
            writeln!(input, "{x} {z} {to_x} {to_z}")?;
        }
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    /// The CPU time that a command's work took, and the numbers of its answer.
    pub(crate) fn ask(&mut self, command: &str) -> Result<(Duration, Vec<f64>), Box<dyn Error>> {
        let mut line = String::new();
        writeln!(self.input, "{command}")?;
        self.output.read_line(&mut line)?;
        let mut numbers = line.split_whitespace().map(str::parse::<f64>);
        let seconds = numbers.next().ok_or("Detour gave no answer")??;
        Ok((Duration::from_secs_f64(seconds), numbers.collect::<Result<_, _>>()?))
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        // It has ended already if either fails.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
