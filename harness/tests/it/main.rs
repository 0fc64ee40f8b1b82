//! Tests of the real binary, in temporary projects.

mod assess;
mod commands;
mod expectations;
mod explanations;
mod explore;
mod formats;
mod goldens;
mod limits;
mod manual;
mod oracle;
mod project;
mod recording;
mod sizes;
mod watch;
