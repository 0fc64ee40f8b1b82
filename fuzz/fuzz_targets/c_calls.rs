//! The C interface, called in any order.

#![no_main]

#[path = "../../ai/adapters/c/tests/it/any_order.rs"]
mod any_order;
#[expect(dead_code, reason = "the library's own tests use the rest")]
#[path = "../../ai/adapters/c/tests/it/rig.rs"]
mod rig;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    any_order::check(bytes);
});
