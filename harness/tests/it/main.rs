//! Tests of the real binary, in temporary projects.

mod assess;
mod commands;
mod entries;
mod executor;
mod expectations;
mod explanations;
mod explore;
mod files;
mod formats;
mod games;
mod goldens;
mod levels;
mod limits;
mod logs;
mod manual;
mod memory;
mod oracle;
mod paths;
mod project;
mod recording;
mod saved;
mod sizes;
mod untested;
mod verdicts;
mod watch;
