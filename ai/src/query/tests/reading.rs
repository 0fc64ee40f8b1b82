use super::*;
use crate::yaml::{NoFiles, Reader};

/// Each diagnostic's line, column and message, for an asker that can locate only `flag`.
fn diagnostics(text: &str) -> Vec<String> {
    let mut reader = Reader::new(&NoFiles);
    let root = reader.parse("test.query.yaml".as_ref(), text.into()).unwrap();
    let query = read(&mut reader, &root, &Parts::default(), Some(&["flag".into()]));
    assert_eq!(query.is_none(), reader.errors() > 0);
    let found = reader.finish();
    found.iter().map(|it| format!("{}:{} {}", it.line(), it.column(), it.message())).collect()
}

#[test]
fn a_query_needs_a_generator_and_a_score() {
    assert_eq!(
        diagnostics("generate: []\ntests: navigable"),
        [
            "1:1 this query has no generator, so it has no points",
            "2:1 no test of this query has a `score`, so no point can be best"
        ]
    );
    assert!(Query::new([Generator::here()], [Test::navigable()]).is_err());
}

#[test]
fn every_mistake_is_reported_in_its_place() {
    let text = "\
generate:
  - grit: {extent: 2}
  - grid: {spacing: 0, around: flog}
  - donut: {inner: 3, outer: 2}
  - points
tests:
  - test: danger
  - {test: navigable, to: target}
  - {test: distance, keep: [5, 1]}
  - {test: angle, score: {range: [1, 1], curve: up, weight: 2}}
";
    let found = diagnostics(text);
    let places: Vec<_> = found.iter().filter_map(|line| line.split(' ').next()).collect();
    let expected = [
        "2:5", "3:11", "3:21", "3:32", "4:12", "5:5", "7:11", "8:23", "9:28", "10:34", "10:49",
        "10:61",
    ];
    assert_eq!(places, expected, "{found:#?}");
}

#[test]
fn check_warns_of_a_coarser_generator_and_a_costly_test_ahead_of_a_filter() {
    let text = "\
generate: [here, grid: {extent: 32}]
tests:
  - {test: path_cost, score: {range: [0, 9]}}
  - line_of_sight
  - {test: distance, score: {range: [0, 9]}}
";
    assert_eq!(
        diagnostics(text),
        [
            "1:18 this `grid` would take the query past 4,096 points, so it is made coarser",
            "3:5 the costly test `path_cost` runs ahead of the cheaper filter `line_of_sight`"
        ]
    );
}

#[test]
fn parameters_curves_and_any_spelling_are_read() {
    let text = "\
params: {far: 4}
Generate: {Points: [1, 0]}
tests: {Test: Path-Cost, to: SELF, score: {range: [0, $far], curve: {points: [1, 0, 1]}}}";
    let query = Query::from_yaml("test.query.yaml", text, &Parts::default()).unwrap();
    assert_eq!(explain(&query, &Knows::default()).answer().best.unwrap().score, 0.5);
}

#[test]
fn a_fingerprint_follows_the_meaning_and_not_the_spelling() {
    let [plain, spelt_out, wider] = ["extent: 2", "Spacing: 1, extent: 2.0", "extent: 3"]
        .map(|settings| query(&format!("grid: {{{settings}}}"), ANY).fingerprint());
    assert!(plain == spelt_out && plain != wider);
}
