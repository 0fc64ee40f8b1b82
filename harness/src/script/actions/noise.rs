use stakeout_ai::perception::Noise;

use super::*;
use crate::trace::made_noise;

pub(super) const NOISE: Word = (key!(noise = KEYS, "Makes a noise."), read);

keys! {
    KEYS("noise", "`noise`") {
        position = POINT, "Where it is made (where `by` is).";
        radius = AMOUNT, "Metres within which it can be heard.";
        name: Name = NAME, "What `heard` calls it.";
        category: Name = NAME, or Name::new("noise"), "Its kind ({}).";
        by = TEXT, "The actor that makes it.";
    }
}

fn read(scope: &Scope<'_>, r: &mut Reader<'_>, node: &Node) -> Option<Action> {
    let fields = KEYS.fields(r, node)?;
    let by = fields.read(r, KEYS.by, |r, node| scope.who(r, node));
    let position = match fields.get(KEYS.position) {
        Some(node) => scope.spot(r, node),
        None if fields.has(KEYS.by) => by.map(Spot::Actor),
        None => fields.missing(r, "`position` or `by`"),
    };
    let radius = fields.require(r, KEYS.radius, |r, node| scope.given(r, node, Reader::length));
    let (category, name) = (KEYS.category.read(r, &fields), KEYS.name.read(r, &fields));
    // Even a faulty noise keeps its name, so that its uses are not errors too.
    let position = position.unwrap_or(Spot::Point(Vec3::ZERO));
    let radius = radius.unwrap_or(Given::Fixed(0.0));
    let abilities = Vec::from_iter(by.map(|by| (Ability::Noise, by)));
    let summary = Summary { noise: Some((name, category)), abilities, ..Summary::at(&[position]) };
    action(summary, move |now| {
        let source = by.and_then(|by| now.written(Spot::Actor(by)).ok());
        let at = now
            .frame()
            .scenario()
            .world
            .grounded(now.written(position)?, source.map_or(0.0, |it| it.y));
        let noise = Noise::new(at, now.number(radius)?, category).with_name(name);
        // A noise at a given point is still made when its source has gone.
        let by = match by.map(|by| now.present(by)).transpose() {
            Err(Skip::Because(_)) => None,
            by => by?,
        };
        now.host.runtime.make_noise(noise.with_source(by))?;
        now.tell(|now| {
            json!({
                "position": point(noise.position),
                "radius": Decimal(noise.radius),
                "name": name,
                "category": (category != KEYS.category.default()).then_some(category),
                "by": by.map(|by| now.name(by)),
            })
        });
        done(Some(Effect::Noise(noise.with_source(by))), move |it| {
            made_noise(&it.doer, &noise).with(by.map(|by| format!("by {}", it.name(by.slot()))))
        })
    })
}
