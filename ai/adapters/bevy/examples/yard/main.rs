//! A guard in a real, headless `App`, with its rays cast in Rapier. It has the brain and the types
//! that `scenarios/yard.yaml` tests.
//!
//! `cargo run -p stakeout-bevy --example yard` prints what the guard does. Add `-- FILE`, with a
//! new file in this crate's `scenarios`, to have the play recorded there.

mod game;

use std::fs::File;
use std::io::Write;

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use stakeout_bevy::{Ai, StakeoutSystems, Transitioned};

fn main() -> Result {
    let mut app = game::app()?;
    app.add_systems(FixedUpdate, narrate.after(StakeoutSystems::Report));
    game::play(&mut app, 25.0);
    if let Some(file) = std::env::args_os().nth(1) {
        let text = game::recording(app.world(), "../assets/cast.part.yaml")?.scenario;
        File::create_new(file)?.write_all(text.as_bytes())?;
    }
    Ok(())
}

fn narrate(mut transitions: MessageReader<Transitioned>, ai: Res<Ai>) {
    let seconds = ai.runtime().rate().seconds(ai.runtime().now());
    for Transitioned { to, .. } in transitions.read() {
        println!("{seconds:6.2} s  {to}");
    }
}
