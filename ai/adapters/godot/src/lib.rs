//! Stakeout's runtime as a Godot extension. The comments on its classes are Godot's built-in help.

#![expect(unreachable_pub, reason = "the macros of `godot` make public items")]

mod agent;
mod call;
mod cast;
mod draw;
mod export;
mod files;
mod host;
mod level;
mod news;
mod space;
mod world;

use godot::prelude::*;

/// A mistake of the game's, in words.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Reports a mistake. The addon for tests knows these by their first word, and stops the run.
fn complain(node: &Gd<Node>, result: Result) -> bool {
    let Err(cause) = result else { return true };
    let place = if node.is_inside_tree() {
        node.get_path().to_string()
    } else {
        node.get_name().to_string()
    };
    godot_error!("Stakeout: {place}: {cause}");
    false
}

struct Extension;

// SAFETY: The extension has no unsafe code of its own.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}
