//! The `stakeout` command.

fn main() -> std::process::ExitCode {
    stakeout::main(stakeout::Registry::new())
}
