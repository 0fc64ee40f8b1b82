//! The example's scenarios, run with no engine.

fn main() -> std::process::ExitCode {
    stakeout::test("scenarios", stakeout::Registry::new())
}
