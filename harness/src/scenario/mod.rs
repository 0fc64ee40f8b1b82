//! From files to validated scenarios.

mod level;
