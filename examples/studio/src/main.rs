//! Every `stakeout` command, with the game's own code in each run.

/// Lets `audit` see allocations.
#[global_allocator]
static ALLOCATOR: stakeout::Audited = stakeout::Audited::SYSTEM;

fn main() -> std::process::ExitCode {
    stakeout::main(crypt::registry())
}
