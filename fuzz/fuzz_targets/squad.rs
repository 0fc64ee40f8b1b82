#![no_main]

use stakeout_checks::squad::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
