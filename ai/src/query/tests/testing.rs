use super::*;

fn reading(test: &str, point: &str) -> Option<f64> {
    let query = query(&format!("points: [{point}]"), &format!("{test}, {ANY}"));
    explain(&query, &Knows::of(0.0, 4.0)).points()[0].readings[0].value
}

fn best(query: &Query, mind: &Knows) -> Option<Vec3> {
    query.run(AGENT, mind, &mut pillar(), &Streets).best.map(|best| best.point)
}

#[test]
fn each_test_reads_what_it_says() {
    for (test, point, expected) in [
        ("navigable", "[-11, 0]", Some(0.0)),
        ("distance", "[3, 4]", Some(5.0)),
        ("{test: distance, to: target}", "[3, 4]", Some(3.0)),
        ("{test: distance, to: noise}", "[3, 4]", None),
        ("line_of_sight", "[8, 0]", Some(0.0)),
        ("{test: line_of_sight, eye: 2.5}", "[8, 0]", Some(1.0)),
        ("path_cost", "[3, 4]", Some(7.0)),
        ("path_cost", "[-11, 0]", None),
        ("angle", "[-1, -1]", Some(135.0)),
        ("angle", "[0, 0]", Some(0.0)),
        ("{test: angle, to: target}", "[1, 1]", Some(45.0)),
        ("clearance", "[-8, 0]", Some(2.0)),
    ] {
        assert_eq!(reading(test, point), expected, "{test} at {point}");
    }
}

#[test]
fn rounding_neither_breaks_a_tie_nor_pushes_a_point_past_its_bound() {
    let ring = "ring: {around: [30.1, 7.7], radius: 5, count: 360}";
    let test = "{test: distance, to: [30.1, 7.7], keep: [5, 5], score: {range: [0, 10]}}";
    let answer = explain(&query(ring, test), &Knows::default()).answer();
    assert_eq!((answer.kept, answer.best.unwrap().point), (360, Vec3::xz(35.1, 7.7)));
}

#[test]
fn products_that_are_equal_on_paper_tie() {
    let parts = Parts::default()
        .with_test("x", |_: &Question<'_>, point: Vec3| Some(point.x.into()))
        .with_test("z", |_: &Question<'_>, point: Vec3| Some(point.z.into()));
    let tests = "{test: x, score: {range: [0, 10]}}, {test: z, score: {range: [0, 10]}}";
    for points in [[[1.0, 9.0], [3.0, 3.0]], [[3.0, 3.0], [1.0, 9.0]]] {
        let query = query_with(&parts, &format!("points: {points:?}"), tests);
        let report = explain(&query, &Knows::default());
        assert_eq!(report.answer().best.unwrap().point, points[0].into());
        assert_eq!(floor_points(report.ranking()), points);
    }
}

#[test]
fn a_point_that_scores_zero_is_never_best() {
    let query = query("here", "{test: distance, score: {}}");
    assert_eq!(best(&query, &Knows::default()), None);
}

#[test]
fn the_games_test_rejects_what_it_cannot_read() {
    let parts = Parts::default()
        .with_test("root", |_: &Question<'_>, point: Vec3| Some(f64::from(point.x).sqrt()));
    let tests = "{test: root, score: {range: [0, 10], curve: falling}}";
    let query = query_with(&parts, "points: [[-1, 0], [9, 0], [4, 0]]", tests);
    let answer = explain(&query, &Knows::default()).answer();
    assert_eq!((answer.kept, answer.best.unwrap().point), (2, Vec3::xz(4.0, 0.0)));
}

#[test]
fn a_report_says_which_test_rejected_what_and_names_the_runners_up() {
    let query = query(
        "points: [[-12, 0], [9, 0], [0, 9], [2, 0], [1, 0], here_be_nothing]",
        "navigable,
         {test: distance, to: target, keep: {at_least: 3}},
         {test: line_of_sight, to: target, keep: false},
         {test: path_cost, score: {range: [0, 10], curve: falling}}",
    );
    assert_eq!(
        explain(&query, &Knows::of(10.0, 0.0)).to_string(),
        "5 points generated, 2 kept\n\
         navigable rejected 1 of 5\n\
         distance to target (keep at least 3) rejected 1 of 4\n\
         line_of_sight to target (keep false) rejected 1 of 3\n\
         path_cost rejected 0 of 2\n\
         best (1.00, 0.00) scores 0.900: path_cost 1.00 gives 0.900\n\
         then (2.00, 0.00) scores 0.800: path_cost 2.00 gives 0.800"
    );
    let blind = explain(&query, &Knows::default()).to_string();
    assert!(blind.contains("rejected 4 of 4 (4 with no reading)\nline_of_sight"), "{blind}");
}
