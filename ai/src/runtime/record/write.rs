//! Puts the parts of a recorded scenario together.

use std::collections::{BTreeMap, BTreeSet};

use super::Recording;
use super::cast::Cast;
use super::entry::{Mark, RecordedStep, Setting};
use super::recorder::{Recorder, Stretch};
use super::script::Script;
use super::stage::Stage;
use super::text::{Map, block, list, names, quoted};
use super::world;
use crate::brain::executor::Squads;
use crate::brain::words_of;
use crate::perception::Attitude;
use crate::writer::Yaml;
use crate::{Error, Name, Settings};

pub(super) fn scenario(
    recorder: &Recorder,
    (settings, squads): (&Settings, &Squads),
    stage: &Stage<'_>,
) -> Result<Recording, Error> {
    let stretch = recorder.stretch().ok_or(Error::Invalid {
        what: "a recording",
        must_be: "a tick long or more, in a buffer with room for every actor and fact",
    })?;
    let cast = Cast::new(&stretch);
    let mut script = Script::new(&cast, stage);
    for (tick, entry) in &stretch.entries {
        script.add(tick - stretch.first, entry);
    }
    let gaps = gaps(&stretch, &cast, &script, stage);
    let includes = stage.types.iter().map(|(path, _)| Map::of("types_of", quoted(path)));
    let expect = block(list(expectations(&stretch, &cast, stage)));
    let file = Map::default()
        .maybe("name", stage.name.map(quoted))
        .with("duration", format!("{} ticks", stretch.last - stretch.first))
        .with("rate", settings.rate.hertz())
        .with("seed", settings.seed)
        .maybe("include", (!stage.types.is_empty()).then(|| list(includes)))
        .maybe("teams", teams(&stretch, &script.attitudes).filled())
        .maybe("world", world::write(stage.ground))
        .maybe("squads", block(other_squads(squads, &cast, stage)))
        .maybe("actors", block(cast.write(stage)?))
        .maybe("tasks", block(stand_ins(&cast, stage)))
        .maybe("script", block(script.write()))
        .with("expect", expect.unwrap_or("golden".into()));
    let notes: String =
        gaps.iter().map(|gap| format!("# This may not replay exactly: {gap}.\n")).collect();
    Ok(Recording { scenario: format!("{notes}{}", Yaml::from(file)), gaps })
}

/// Those that no type brings, as when the game made them itself.
fn other_squads(squads: &Squads, cast: &Cast<'_>, stage: &Stage<'_>) -> Map {
    let brought =
        || stage.types.iter().flat_map(|(_, types)| types.values()).flat_map(|it| &it.squad);
    let others = squads.definitions().filter(|squad| brought().all(|it| it.name != squad.name));
    others.fold(Map::default(), |all, squad| {
        let facts =
            squad.facts.iter().fold(Map::default(), |map, &(fact, first)| {
                match words_of(fact, &squad.words).collect::<Vec<_>>() {
                    words if words.is_empty() => map.with(fact, cast.value(first, stage.ground)),
                    words => map.with(fact, Map::of("one_of", list(words))),
                }
            });
        let tokens =
            squad.tokens.iter().fold(Map::default(), |map, &(name, count)| map.with(name, count));
        all.with(
            squad.name,
            Map::default().maybe("facts", facts.filled()).maybe("tokens", tokens.filled()),
        )
    })
}

fn gaps(
    stretch: &Stretch<'_>,
    cast: &Cast<'_>,
    script: &Script<'_>,
    stage: &Stage<'_>,
) -> Vec<String> {
    let mut gaps = Vec::new();
    if !stretch.is_whole {
        gaps.push(format!(
            "the buffer had wrapped, so it starts at tick {} of play, with each agent at home \
             where it stood, its brain afresh and its memory empty",
            stretch.first
        ));
    }
    let mut brains = cast.members().filter_map(|member| member.life.kind.brain.as_ref());
    if stage.ground.level().is_none() && brains.any(|brain| brain.needs_routes()) {
        gaps.push("a brain plans routes, and the stage has no level".into());
    }
    let reports = |(_, entry): &&(_, RecordedStep)| {
        matches!(entry, RecordedStep::Decided(_, Mark::Reported(_)))
    };
    if stage.own_tasks.is_empty() && stretch.entries.iter().any(reports) {
        gaps.push(
            "a game task reported its states, and the stage names no task as the game's own".into(),
        );
    }
    gaps.extend(script.gaps.iter().map(|gap| (*gap).to_owned()));
    gaps
}

/// A scenario may name only the teams that someone is in.
fn teams(stretch: &Stretch<'_>, attitudes: &BTreeMap<(Name, Name), Attitude>) -> Map {
    let joined = stretch.entries.iter().filter_map(|(_, entry)| match entry {
        RecordedStep::Spawn(life, _) => life.kind.profile.team,
        RecordedStep::Set(_, Setting::Team(team)) => *team,
        _ => None,
    });
    let known: BTreeSet<_> = joined.collect();
    let kinds = [
        ("friendly", Attitude::Friendly),
        ("neutral", Attitude::Neutral),
        ("hostile", Attitude::Hostile),
    ];
    kinds.into_iter().fold(Map::default(), |map, (key, kind)| {
        let pairs = attitudes
            .iter()
            .filter(|((a, b), it)| **it == kind && known.contains(a) && known.contains(b));
        let pairs: Vec<_> = pairs.map(|((a, b), _)| names(&[*a, *b])).collect();
        map.maybe(key, (!pairs.is_empty()).then(|| list(pairs)))
    })
}

/// Each leaves its answers to the script.
fn stand_ins(cast: &Cast<'_>, stage: &Stage<'_>) -> Map {
    let brains = cast.members().filter_map(|member| member.life.kind.brain.as_ref());
    let tasks: BTreeMap<_, _> = brains.flat_map(|brain| brain.needs()).collect();
    let line = |(task, needs): (Name, &[Name])| {
        let needs = (!needs.is_empty()).then(|| names(needs));
        (task, Map::of("takes", "never").maybe("needs", needs))
    };
    tasks.into_iter().filter(|(task, _)| !stage.own_tasks.contains(task)).map(line).collect()
}

/// A whole recording expects each decision in its tick. One that starts part-way expects only
/// that each agent enters the same states in the same order, among any others.
fn expectations(stretch: &Stretch<'_>, cast: &Cast<'_>, stage: &Stage<'_>) -> Vec<Map> {
    let (mut states, mut timed) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (tick, entry) in &stretch.entries {
        let &RecordedStep::Decided(id, mark) = entry else { continue };
        let Some(member) = cast.get(id) else { continue };
        let sensed = |verb, who, sense| Some(format!("{verb}({}, {sense})", cast.get(who)?.name));
        let event = match mark {
            Mark::Entered { state, top } => {
                states.entry(&member.name).or_default().extend(top.then_some(state));
                Some(format!("entered({state})"))
            }
            Mark::Reported(state) => {
                (!stage.own_tasks.is_empty()).then(|| format!("entered({state})"))
            }
            Mark::Started(task) => Some(format!("started({task})")),
            Mark::Noticed(who, sense) => sensed("noticed", who, sense),
            Mark::Lost(who, sense) => sensed("lost", who, sense),
        };
        let that = event.map(|event| quoted(&format!("{}.{event}", member.name)));
        timed.extend(that.map(|that| Map::of("that", that).with("at", format!("{tick} ticks"))));
    }
    let line = |(actor, states): (&String, Vec<Name>)| match stretch.is_whole {
        true => Map::of("states", Map::of(actor, names(&states))),
        false => {
            let entered = states.iter().map(|state| quoted(&format!("{actor}.entered({state})")));
            Map::of("in_order", list(entered))
        }
    };
    let sequences = states.into_iter().filter(|(_, states)| !states.is_empty()).map(line);
    sequences.chain(timed.into_iter().filter(|_| stretch.is_whole)).collect()
}
