//! An expression that is asked of a scenario from outside.

use stakeout_ai::expression::Type;
use stakeout_ai::yaml::{Diagnostics, NoFiles, Node, Place, Reader, Source};

use super::{Condition, Names, expression};
use crate::scenario::Scenario;

/// Reads the expression, and gives the scenario with what that needs.
pub(crate) fn question(
    scenario: &Scenario,
    text: &str,
) -> Result<(Scenario, Condition), Diagnostics> {
    let text = text.replace(['\r', '\n'], " ");
    let node =
        Node::scalar(Place::new(&Source::new("expression", text.as_str()), 0..text.len()), &text);
    let (mut reader, names) = (Reader::new(&NoFiles), Names::new(scenario));
    let read = |reader: &mut Reader<'_>| expression(reader, &node, &names, None, Type::Any);
    let condition =
        reader.with_params(scenario.params.clone(), read).ok_or_else(|| reader.finish())?;
    let mut scenario = scenario.clone();
    names.add_to(&mut scenario, node.place());
    Ok((scenario, condition))
}
