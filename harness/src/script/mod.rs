//! The script: when its entries are due.

mod schedule;

pub(crate) use schedule::Schedule;
