//! A validated query.

use std::sync::Arc;

use super::generator::Pattern;
use super::{Anchor, Generator, Test, layout};
use crate::{Error, Name};

/// The most generators, and the most tests. It leaves each generator at least 64 points.
pub(super) const MAX_PARTS: usize = 64;

/// Generators, and the tests that their points meet in order. A clone shares the definition.
#[derive(Clone, Debug)]
pub struct Query(Arc<Definition>);

#[derive(Debug)]
struct Definition {
    generators: Vec<Generator>,
    tests: Vec<Test>,
    /// Those that must be looked up, once each.
    anchors: Vec<Anchor>,
}

/// Something in a valid query that its author may not have meant. It holds indices of parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Advice {
    /// A generator would pass [`Query::MAX_POINTS`], so it is made coarser.
    #[non_exhaustive]
    Coarser {
        /// The generator.
        generator: usize,
        /// The points that there is room for.
        room: usize,
    },
    /// A costly test is run on points that a cheaper one then rejects.
    #[non_exhaustive]
    CostlyFirst {
        /// The costly test.
        costly: usize,
        /// The first cheaper filter after it.
        cheap: usize,
    },
}

impl Query {
    /// The most points that one run generates.
    pub const MAX_POINTS: usize = 4096;

    /// The query of from 1 to 64 generators and as many tests, at least one of which scores.
    pub fn new(
        generators: impl IntoIterator<Item = Generator>,
        tests: impl IntoIterator<Item = Test>,
    ) -> Result<Self, Error> {
        let (generators, tests) = (Vec::from_iter(generators), Vec::from_iter(tests));
        let invalid = |must_be| Err(Error::Invalid { what: "a query", must_be });
        if generators.is_empty() {
            return invalid("given a generator");
        }
        if tests.iter().all(|test| test.factor.is_none()) {
            return invalid("given a test with a `score`");
        }
        if generators.len().max(tests.len()) > MAX_PARTS {
            return invalid("given at most 64 generators and 64 tests");
        }
        let mut anchors = Vec::new();
        let written = generators.iter().flat_map(Generator::anchors);
        for anchor in written.chain(tests.iter().map(|test| test.to)) {
            match anchor {
                Anchor::Agent => {}
                Anchor::Point(point) => _ = point.finite("a query's point")?,
                _ if anchors.contains(&anchor) => {}
                _ if anchors.len() == Query::MAX_POINTS => {
                    return invalid("given at most 4,096 names");
                }
                _ => anchors.push(anchor),
            }
        }
        Ok(Self(Arc::new(Definition { generators, tests, anchors })))
    }

    /// Its generators, in order.
    pub fn generators(&self) -> &[Generator] {
        &self.0.generators
    }

    /// Its tests, in order.
    pub fn tests(&self) -> &[Test] {
        &self.0.tests
    }

    /// The names that an asker must be able to locate, once each.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.anchors().iter().filter_map(|anchor| match anchor {
            Anchor::Named(name) => Some(*name),
            _ => None,
        })
    }

    /// Whether it asks anything of the [`Ground`](super::Ground).
    pub fn needs_routes(&self) -> bool {
        self.tests().iter().any(Test::needs_routes)
    }

    /// What may be wrong with it, though it is valid.
    pub fn advice(&self) -> Vec<Advice> {
        let wanted = self.generators().iter().map(|generator| generator.wanted().unwrap_or(0));
        let room = layout::share(wanted.clone()) as usize;
        let coarser = wanted.enumerate().filter(|&(_, points)| points > room as u64);
        let tests = self.tests();
        let costly_first = tests.iter().enumerate().filter_map(|(costly, test)| {
            let is_cheaper = |later: &Test| later.filter().is_some() && later.cost() < test.cost();
            let cheap = (costly..tests.len()).find(|&later| is_cheaper(&tests[later]))?;
            Some(Advice::CostlyFirst { costly, cheap })
        });
        let coarser = coarser.map(|(generator, _)| Advice::Coarser { generator, room });
        coarser.chain(costly_first).collect()
    }

    /// A hash of what was written, by which a snapshot knows the query.
    pub(crate) fn fingerprint(&self) -> u64 {
        let written = crate::base::fingerprinted(&(self.generators(), self.tests()));
        xxhash_rust::xxh3::xxh3_64(&written)
    }

    pub(super) fn anchors(&self) -> &[Anchor] {
        &self.0.anchors
    }

    pub(super) fn reads_known(&self) -> bool {
        self.generators().iter().any(|generator| matches!(generator.0, Pattern::Known))
    }
}
