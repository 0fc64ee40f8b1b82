//! Tests of the real binary, in temporary projects.

mod commands;
mod formats;
mod goldens;
mod manual;
mod project;
mod watch;
