//! From the folder above: `cargo fuzz run -s none bat -- -use_value_profile=1 -max_len=128`

#![no_main]

use std::sync::LazyLock;

use stakeout::FuzzTarget;

static BAT: LazyLock<FuzzTarget> =
    LazyLock::new(|| FuzzTarget::new("scenarios/bat.yaml", crypt::registry()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| BAT.run(bytes));
