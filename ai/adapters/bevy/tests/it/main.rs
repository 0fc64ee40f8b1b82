//! The plugin in real, headless apps.

mod files;
mod plugin;
mod rig;
mod yard;
