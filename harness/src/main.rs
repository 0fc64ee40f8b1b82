//! The `stakeout` command.

#[global_allocator]
static ALLOCATOR: stakeout::Audited = stakeout::Audited::SYSTEM;

fn main() -> std::process::ExitCode {
    stakeout::main(stakeout::Registry::new())
}
