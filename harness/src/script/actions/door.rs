use super::*;
use crate::scenario::Thing;

pub(super) const OPEN: Word =
    (key!(open = TEXT, "Opens a wall, which then blocks nothing."), read::<true>);
pub(super) const CLOSE: Word = (key!(close = TEXT, "Closes a wall."), read::<false>);

fn read<const OPENS: bool>(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let wall = scope.given(r, node, |r, node| scope.scenario.names.wall(r, node))?;
    action(Summary::default(), move |now| {
        let wall = now.given(wall, "a wall's name", |value| match now.named(value)? {
            Thing::Wall(wall) => Some(wall),
            _ => None,
        })?;
        now.host.walls.set_open(wall, OPENS)?;
        now.host.runtime.set_wall_open(wall, OPENS)?;
        now.tell(|now| json!(crate::trace::wall(now.frame().scenario(), wall)));
        done(Some(Effect::Door { wall, open: OPENS }), move |it| {
            let verb = if OPENS { "opened" } else { "closed" };
            it.did(format!("{verb} {}", crate::trace::wall(it.scenario, wall)))
        })
    })
}
