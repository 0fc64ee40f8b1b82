use super::*;

pub(super) const STIMULUS: Word =
    (key!(stimulus = KEYS, "Hands an actor a percept, such as damage."), read);

keys! {
    KEYS("stimulus", "`stimulus`") {
        sense = TEXT, "The sense that receives it.";
        to = TEXT, "The actor that senses it.";
        by = TEXT, "The actor that is sensed.";
        position = POINT, "Where that actor is sensed to be (where it is).";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let [to, by] = [KEYS.to, KEYS.by].map(|key| scope.actor(r, &fields, key));
    let position = fields.read(r, KEYS.position, |r, node| scope.spot(r, node));
    let sense = fields.require(r, KEYS.sense, |r, node| {
        let senses = |kind: &ActorType| kind.profile.sensors.iter().map(|it| it.name).collect();
        scope.owned_name(r, node, to?, "sense", senses)
    })?;
    let (to, by, position) = (to?, by?, position.unwrap_or(Spot::Actor(by?)));
    let abilities = vec![(Ability::Stimulus(sense), to)];
    action(Summary { abilities, ..Summary::at(&[position]) }.needing(&[to, by]), move |now| {
        let (to, by, at) = (now.present(to)?, now.present(by)?, now.point(position)?);
        now.host.runtime.stimulate(to, sense, by, at)?;
        now.tell(|now| {
            json!({"sense": sense, "to": now.name(to), "by": now.name(by), "position": point(at)})
        });
        done(Some(Effect::Stimulus { to: to.slot(), by: by.slot() }), move |it| {
            let by = format!("by {}", it.name(by.slot()));
            it.did_to(format!("gave {sense} to"), to).at(at).with(by)
        })
    })
}
