//! Regression tests for game AI.

#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod report;
mod run;
mod scenario;
mod simulation;
mod suite;
mod text;
mod trace;
