//! A scenario as a target. A game does the same with its own file and registry.

#![no_main]

use std::sync::LazyLock;

use stakeout::{FuzzTarget, Registry};

const SCENARIO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios/explore/guard.yaml");

static GUARD: LazyLock<FuzzTarget> = LazyLock::new(|| FuzzTarget::new(SCENARIO, Registry::new()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| GUARD.run(bytes));
