//! Perception, held to a brute-force oracle and to its own promises.

mod churn;
mod sight;

use arbitrary::Arbitrary;

/// Either kind of trial.
#[derive(Arbitrary, Debug)]
pub struct Input(Trial);

#[derive(Arbitrary, Debug)]
enum Trial {
    Sight(Box<sight::Scene>),
    Churn(Box<churn::Story>),
}

/// Panics if the trial fails.
pub fn check(Input(trial): Input) {
    match trial {
        Trial::Sight(scene) => sight::check(*scene),
        Trial::Churn(story) => churn::check(*story),
    }
}

#[test]
fn indexed_and_scheduled_sight_is_what_brute_force_finds() {
    crate::drive(30, 900, sight::check);
}

#[test]
fn every_promise_holds_while_actors_come_and_go() {
    crate::drive(24, 2400, churn::check);
}

#[test]
fn a_crowd_on_one_spot_is_all_seen_at_one_candidate_a_tick() {
    crate::repeat(include_bytes!("../../found/perception-look-outlasts-memory"), check);
}
