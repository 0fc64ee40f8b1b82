//! The project's own suite: each file of `scenarios/` is a test, held to its golden trace.

fn main() -> std::process::ExitCode {
    stakeout::test("../scenarios", stakeout::Registry::new())
}
