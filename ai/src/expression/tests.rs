use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{ActorId, Name, Rate, Vec3};

/// A small world whose words each have a fixed value.
struct Toy(Rate);

const GUARD: ActorId = ActorId::new(0, 0);
const PARAMETERS: [(&str, &str); 8] = [
    ("n", "1 + 1"),
    ("k", "6"),
    ("wait", "5 ticks"),
    ("spot", "[3, 4]"),
    ("who", "guard"),
    ("mode", "hide"),
    ("sure", "yes"),
    ("loop", "$loop"),
];

impl Vocabulary for Toy {
    type Term = Value;

    fn word(&mut self, path: &mut Path<'_>) -> Result<Option<Subexpression<Value>>, Problem> {
        let (value, kind) = match path.step().word.as_str() {
            "guard" | "gardien-é" | "रक्षक" | "2nd" | "7" | "p[0]" | "no" | "not" | "hide" => {
                (GUARD.into(), Type::Actor)
            }
            "time" => (Value::ticks(6), Type::Time),
            "tick" => (6.into(), Type::Ticks),
            "missing" => (Value::None, Type::Number),
            "tenth" => (0.1_f32.into(), Type::Number),
            _ => return Ok(None),
        };
        Ok(Some(Subexpression::term(value, kind, Vec::new())))
    }

    fn member(
        &mut self,
        _: &Subexpression<Value>,
        path: &mut Path<'_>,
    ) -> Result<Option<Subexpression<Value>>, Problem> {
        let value = match path.step().key().as_str() {
            "state" => Name::new("hide").into(),
            "target" => Value::Actor(GUARD),
            _ => return Ok(None),
        };
        Ok(Some(Subexpression::term(value, value.kind(), Vec::new())))
    }

    fn known(&self, of: Option<&Subexpression<Value>>) -> Vec<String> {
        let words = if of.is_some() { ["state", "target"] } else { ["guard", "tick"] };
        words.map(String::from).into()
    }

    fn names(&self, _: &Subexpression<Value>) -> Option<Vec<Name>> {
        Some(vec!["hide".into(), "seek".into()])
    }
}

impl Context<Value> for Toy {
    fn rate(&self) -> Rate {
        self.0
    }

    fn read(&self, term: &Value, _: &[Subexpression<Value>]) -> Value {
        *term
    }

    fn position(&self, _: ActorId) -> Option<Vec3> {
        Some(Vec3::xz(3.0, 4.0))
    }
}

fn compile(text: &str) -> Result<Expression<Value>, Problem> {
    Expression::compile(text, &PARAMETERS, &mut Toy(Rate::default()), Type::Flag)
}

#[track_caller]
fn check(expected: bool, texts: &[&str]) {
    for text in texts {
        let expression = compile(text).unwrap_or_else(|problem| panic!("{text}: {problem}"));
        let mut value = None;
        let counted = allocation_counter::measure(|| {
            value = Some(expression.holds(&Toy(Rate::default())));
        });
        assert_eq!((value, counted.count_total), (Some(expected), 0), "{text}");
    }
}

#[test]
fn operators_bind_as_in_arithmetic() {
    check(true, &["1 + 2 * 3 == 7", "(1 + 2) * 3 == 9", "8 - 2 - 1 == 5", "8 / 2 / 2 == 2"]);
    check(true, &["true or true and false", "not 1 > 2", "NOT False AND True", "2 * -3 == -6"]);
    check(true, &["abs(1 - 3) == 2", ".5 + 1e-1 == 0.6", "1. == 1", "not .5 > 1"]);
    check(false, &["not true and false", "not (true or false)"]);
}

#[test]
fn a_time_is_the_first_tick_at_or_after_it() {
    check(true, &["time == 0.1s", "time == 100 MS", "time == 6 ticks", "time == 0.09s"]);
    check(true, &["time == 0.1", "0.09 == time", "time + 0.2 == 0.3s", "time - 1s < 0"]);
    check(true, &["tick == 6", "tick == 0.1s", "tick + 1 == 7 ticks", "3 * time == 0.3"]);
    check(true, &["time == tenth", "time ~= 8 ticks +- 2 ticks", "time / 2 ticks == 3"]);
    check(false, &["time < 0.1s", "time >= 0.101s", "time ~= 9 ticks +- 2 ticks"]);
    assert!(compile("time == 0.2s").unwrap().holds(&Toy(Rate::new(30).unwrap())));
}

#[test]
fn numbers_are_equal_as_far_as_positions_are_kept() {
    check(true, &["tenth == 0.1", "tenth <= 0.1", "0.1 + 0.2 == 0.3", "16777217 > 16777216"]);
    check(true, &["1.1 ~= 1 +- 0.1", "1.001 ~= 1", "guard ~= [0, 0] +- 5"]);
    check(false, &["1.0011 ~= 1", "guard ~= [0, 0] +- 4.99", "1e9 ~= 1e9 + 1"]);
}

#[test]
fn only_equality_holds_on_what_does_not_exist() {
    check(true, &["missing == none", "missing != 3", "missing + 1 == none", "1 / 0 == none"]);
    check(false, &["missing < 1", "missing >= 1", "missing ~= missing", "missing != none"]);
}

#[test]
fn points_add_scale_and_have_coordinates() {
    check(true, &["guard == [3, 4]", "guard - [1, 1] == [2, 0, 3]", "([1, 2] * 2).z == 4"]);
    check(true, &["[guard.z, guard.x] == [4, 3]", "-[1, 2] / 2 == [-0.5, -1]", "guard.Y == 0"]);
}

#[test]
fn a_name_is_of_any_script_and_shadows_a_built_in() {
    check(true, &["gardien-é.x == 3", "रक्षक.x == 3", "2nd.x == 3", "7.x == 3", "guard == 7"]);
    check(true, &["p[0].x == 3", "p[ 0 ] == guard", "no.x == 3", "not.x == 3", "not off"]);
}

#[test]
fn a_bare_word_takes_its_meaning_from_the_other_side() {
    check(true, &["guard.state == hide", "seek != guard.state", "guard.target == hide"]);
    check(true, &["guard.state == 'hide'", "guard.state != none"]);
}

#[test]
fn a_parameter_stands_for_any_kind_of_value() {
    check(true, &["2 * $n == 4", "time > $wait", "time == $k ticks", "$spot.x == $who.x"]);
    check(true, &["guard.state == $mode", "$sure", "guard == $spot"]);
}

#[test]
fn a_mistake_is_placed_and_explained() {
    for (text, at, said) in [
        ("gaurd.x > 1", "gaurd", "nothing is called `gaurd` (did you mean `guard`?)"),
        ("guard.stat == hide", "stat", "an actor has no `stat` (did you mean `state`?)"),
        ("guard.state == hid", "hid", "can never be `hid` (did you mean `hide`?)"),
        ("tick-1 > 0", "tick-1", "minus needs a space on each side"),
        ("tick = 1", "=", "did you mean `==`?"),
        ("1 < tick < 3", "<", "can't be chained"),
        ("tick", "tick", "a flag is wanted here, not a number"),
        ("guard > 1", "guard > 1", "an actor can't be compared with a number"),
        ("tick < none", "tick < none", "use `==` or `!=`"),
        ("abs(1, 2) > 0", "abs(1, 2)", "takes 1 argument, but has 2"),
        ("tick(1) > 0", "tick(1)", "takes no arguments"),
        ("abs(1", "", "a comma splits an expression"),
        ("time > 1.5 ticks", "1.5 ticks", "a whole number of ticks"),
        ("time > 1.5m", "1.5m", "written like `1.5s`"),
        ("1e999 > 0", "1e999", "not finite"),
        ("$wiat > 0", "$wiat", "did you mean `wait`?"),
        ("$loop", "$loop", "refers to itself"),
        ("1 ~= 1 +- -1", "-1", "zero or more"),
        (" ", "", "empty"),
    ] {
        let problem = compile(text).unwrap_err();
        assert_eq!(&text[problem.span.start..problem.span.end], at, "{text}");
        assert!(problem.to_string().contains(said), "{text}: {problem}");
    }
}

#[test]
fn length_is_free_and_depth_is_limited() {
    check(true, &[&format!("{}0 == 50000", "1 + ".repeat(50_000))]);
    check(true, &[&format!("{}true", "false or ".repeat(50_000))]);
    let nested = |depth| format!("{}true{}", "(true and ".repeat(depth), ")".repeat(depth));
    check(true, &[&nested(64)]);
    let far = format!("guard{} == guard", ".target".repeat(9999));
    for text in [nested(65), "not ".repeat(9999), "- ".repeat(9999), "[".repeat(9999), far] {
        assert!(compile(&text).unwrap_err().message.contains("the limit is 64"));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_at_a_place_inside_it(
        text in r"(guard|time|missing|abs|not|and|none|\$spot|\$|[0-9]|s|e|é|[-+*/.,()\[\]<' ]|==|~=|\+-){0,9}"
    ) {
        let mut toy = Toy(Rate::default());
        match Expression::compile(&text, &PARAMETERS, &mut toy, Type::Any) {
            Ok(read) => {
                let kind = read.evaluate(&toy).kind();
                prop_assert!(kind == Type::None || kind.fits(read.root().kind));
            }
            Err(problem) => prop_assert!(text.get(problem.span.start..problem.span.end).is_some()),
        }
    }
}
