#![no_main]

use stakeout_checks::plan::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
