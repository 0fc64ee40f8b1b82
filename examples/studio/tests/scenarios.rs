//! Each file under `scenarios` is a test.

fn main() -> std::process::ExitCode {
    stakeout::test("scenarios", crypt::registry())
}
