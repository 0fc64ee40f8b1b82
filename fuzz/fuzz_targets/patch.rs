#![no_main]

use stakeout_checks::brain::patch::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
