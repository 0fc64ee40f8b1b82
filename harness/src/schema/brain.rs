//! The keys of a brain, for the schema and the mutants.

use stakeout_ai::query::ANY_QUERY;
use stakeout_ai::scoring::SHAPING;
use stakeout_ai::yaml::keys::*;

const FIRST_VALUE: Schema = Schema::Alias("first_value", first_value);
const ANY_TASK: Schema = Schema::Alias("any_task", || {
    Schema::Keyword("idle").or(Schema::Keyword("patrol")).or(TEXT).or(TASK)
});
const SCORE: Schema = Schema::Alias("score", || NUMBER.or(list(FACTOR)));

pub(super) fn first_value() -> Schema {
    FLAG.or(NUMBER).or(POINT).or(FACT)
}

keys! {
    pub(crate) BRAIN("brain", "") {
        params = named(ANY), "Each parameter's default. An actor may give others.";
        facts = named(FIRST_VALUE), "The game's own flags, numbers and points, with their first values.";
        queries = named(ANY_QUERY), "Named queries, as paths or written in place.";
        targeting = TARGETING, "Replaces the default choice of a target.";
        r#do = ANY_TASK, "The brain's one task, if it is no machine.";
        ..MACHINE;
    }
    FACT("fact", "") {
        value = VALUE, "Its first value.";
        was = list(TEXT), "The names that it had before, by which an older save knows it.";
    }
    MACHINE("machine", "") {
        states = named(STATE), "A machine's states, by name.";
        start = TEXT, "The state that it starts in (the first).";
        transitions = list(TRANSITION), "Tried in order in each tick. The first that matches wins.";
    }
    pub(crate) STATE("state", "") {
        r#do = ANY_TASK, "The state's task (`idle`).";
        ..MACHINE;
        done = TEXT, "The state to go to when the task is done." => DropEdge;
        failed = TEXT, "The state to go to when the task fails." => DropEdge;
        r#final = Schema::Keyword("done").or(Schema::Keyword("failed")), "Ends the machine with this result.";
        was = list(TEXT), "The names that it had before, by which an older save knows it.";
    }
    pub(crate) TRANSITION("transition", "") {
        name = TEXT, "What traces call it.";
        from = list(TEXT), "The states that it leaves (any).";
        to = TEXT, "The state that it enters. In that state it holds, and later transitions are not tried.";
        when = CONDITION, "What must hold.";
        after = TIME, "How old the state must be.";
        cooldown = TIME, "How long after firing it can't fire again.";
        restart = FLAG, "Whether it fires in its own `to` state too (false)." => DropFlag;
    }
    TARGETING("targeting", "") {
        when = CONDITION, "Which hostile tracks count. Each stands as `target` in turn.";
        score = SCORE, "The best above 0 wins.";
        inertia = NUMBER, "Added to the current target's score (0.1).";
        every = TIME, "The time between choices (every tick).";
    }
    pub(crate) TASK("task", "") {
        idle = ANY, "Runs for ever.";
        wait = TIME, "Is done after this long.";
        move_to = EXPRESSION.or(TRAVEL), "Plans a route to a point and follows it.";
        chase = EXPRESSION.or(TRAVEL), "Follows a point as it moves, and is never done.";
        patrol = ANY, "Visits the agent's patrol points in a loop.";
        follow = POINTS.or(FOLLOW), "Travels along straight lines between points.";
        look_around = TIME, "Turns one full circle in this time.";
        face = EXPRESSION.or(FACE_TASK), "Turns until it faces a point.";
        wander = NUMBER.or(WANDER), "Goes to a random reachable point.";
        flee = EXPRESSION.or(FLEE), "Goes to a reachable point far from another.";
        check = CONDITION, "Is done or fails at once.";
        set = named(EXPRESSION), "Sets facts.";
        add = named(EXPRESSION), "Adds to facts.";
        noise = NUMBER.or(NOISE_TASK), "Makes a noise, which is heard in the next tick.";
        forget = TEXT, "`target`, to drop its track.";
        query = QUERY_TASK, "Puts the best point of a query in a fact.";
        call = TEXT.or(CALL), "Runs a task of the game's own.";
        r#use = TEXT.or(BRAIN), "Runs another brain: a file, or one written in place.";
        sequence = list(ANY_TASK), "Runs these in order, until one fails.";
        fallback = list(ANY_TASK), "Runs these in order, until one is done.";
        priority = list(ANY_TASK), "As `fallback`, but an earlier one takes over when it can start." => SwapTasks;
        all = list(ANY_TASK), "Runs these together, until all are done or one fails.";
        race = list(ANY_TASK), "Runs these together, until the first ends.";
        random = list(ANY_TASK), "Runs one of these, by `weight`.";
        utility = row(ANY_TASK).or(UTILITY), "Runs the one with the highest `score`.";
        ..MACHINE;
        name = TEXT, "What expectations and traces call it.";
        was = list(TEXT), "The names that it had before, by which an older save knows it.";
        when = CONDITION, "Tested at its start.";
        r#while = CONDITION, "Tested in every tick. False cancels it.";
        cooldown = TIME, "How long after it ends it can't start.";
        repeat = Schema::Keyword("forever").or(WHOLE), "Runs it this many times, or until it fails." => Double;
        retry = WHOLE, "How many tries it gets in all." => Double;
        invert = FLAG, "Swaps done and failed.";
        optional = FLAG, "Counts a failure as done.";
        timeout = TIME, "Fails it with `timeout` after this long.";
        weight = NUMBER, "Its chance under `random` (1).";
        score = SCORE, "Its score under `utility`.";
    }
    TRAVEL("travel", "") {
        to = EXPRESSION, "The point.";
        within = NUMBER, "Metres from it that count as there (0.01; for `chase`, 1)." => Double;
        across = FLAG, "Whether `within` may be met across a wall that blocks movement (false).";
        speed = NUMBER, "Metres a second (the agent's own)." => Double;
        nearest = FLAG, "Whether to settle for the closest reachable point (false).";
    }
    FOLLOW("follow", "") {
        points = POINTS, "The points, in order.";
        speed = NUMBER, "Metres a second (the agent's own)." => Double;
    }
    FACE_TASK("face_task", "") {
        toward = EXPRESSION, "The point.";
        keep = FLAG, "Whether to go on facing it, and never be done (false).";
    }
    WANDER("wander", "") {
        radius = NUMBER, "How far away the point may be, in metres." => Double;
        around = EXPRESSION, "The middle of the area.";
    }
    FLEE("flee", "") {
        from = EXPRESSION, "The point to get away from.";
        distance = NUMBER, "Metres." => Double;
    }
    NOISE_TASK("noise_task", "") {
        radius = NUMBER, "Metres within which it can be heard." => Double;
        category = TEXT, "Its kind (`noise`).";
    }
    QUERY_TASK("query_task", "") {
        run = TEXT, "The name of the query.";
        into = TEXT, "The fact that gets the best point.";
        every = TIME, "Keeps running it, this often.";
    }
    CALL("call", "") {
        task = TEXT, "The game's task.";
        with = named(EXPRESSION), "Its arguments.";
    }
    UTILITY("utility", "") {
        options = list(ANY_TASK), "The tasks, each with a `score`.";
        inertia = NUMBER, "Added to the running one's score (0.1).";
        every = TIME, "The time between scorings (every tick).";
    }
    FACTOR("factor", "") {
        of = EXPRESSION, "The reading. A flag reads 0 or 1.";
        ..SHAPING;
    }
}
