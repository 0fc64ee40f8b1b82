//! The line of requests, and the answers that wait to be taken.

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::ActorId;
use crate::geometry::WallId;
use crate::navigation::{Failure, Found, Request};

/// Each agent has a place for a route and another for a cost, so that a query never displaces the
/// agent's own request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ticket(pub(super) usize);

impl Ticket {
    pub(crate) fn route(slot: usize) -> Self {
        Self(slot * 2)
    }

    pub(crate) fn cost(slot: usize) -> Self {
        Self(slot * 2 + 1)
    }

    pub(crate) fn slot(self) -> usize {
        self.0 / 2
    }

    pub(crate) fn is_route(self) -> bool {
        self == Self::route(self.slot())
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum Place {
    #[default]
    Empty,
    Queued {
        request: Request,
        before: Option<u32>,
        after: Option<u32>,
    },
    Answered(Result<Found, Failure>),
}

/// A list linked through the places, so that leaving it costs the same from anywhere.
#[derive(Debug, Default, Serialize, Deserialize, Educe)]
#[educe(Clone)]
pub(super) struct Queue {
    pub(super) agents: Vec<Option<ActorId>>,
    pub(super) places: Vec<Place>,
    pub(super) first: Option<u32>,
    last: Option<u32>,
    pub(super) length: usize,
    /// Whether the navigator is working on the first request.
    pub(super) begun: bool,
    /// Whether that request has been run before, and its answer was stale.
    pub(super) again: bool,
    /// Whether it was stale as a wall had closed across it.
    pub(super) was_cut: bool,
    /// The walls that are not as they were when it began, and whether each is open now.
    pub(super) moved: Vec<(WallId, bool)>,
    /// Whether any has opened.
    pub(super) opened: bool,
}

impl Queue {
    pub(super) fn push(&mut self, ticket: Ticket, request: Request) {
        self.places[ticket.0] = Place::Queued { request, before: self.last, after: None };
        self.link(self.last, Some(ticket.0 as u32));
        self.last = Some(ticket.0 as u32);
        self.length += 1;
    }

    pub(super) fn leave(&mut self, ticket: Ticket, left: Place) {
        let was = std::mem::replace(&mut self.places[ticket.0], left);
        if let Place::Queued { before, after, .. } = was {
            self.link(before, after);
            self.length -= 1;
            if before.is_none() {
                (self.begun, self.again, self.was_cut) = (false, false, false);
            }
        }
    }

    fn link(&mut self, earlier: Option<u32>, later: Option<u32>) {
        match earlier.map(|index| &mut self.places[index as usize]) {
            Some(Place::Queued { after, .. }) => *after = later,
            _ => self.first = later,
        }
        match later.map(|index| &mut self.places[index as usize]) {
            Some(Place::Queued { before, .. }) => *before = earlier,
            _ => self.last = earlier,
        }
    }

    /// Whether the links run both ways through exactly the queued places, each of which asks for
    /// what its ticket is for.
    pub(super) fn is_whole(&self, slots: usize) -> bool {
        let (mut previous, mut next) = (None, self.first);
        for _ in 0..self.length {
            match next.and_then(|index| self.places.get(index as usize)) {
                Some(&Place::Queued { before, after, .. }) if before == previous => {
                    (previous, next) = (next, after);
                }
                _ => return false,
            }
        }
        let queued = self.places.iter().filter(|place| matches!(place, Place::Queued { .. }));
        let asks_amiss = |(at, place): (usize, &Place)| match place {
            Place::Queued { request, .. } => request.cost_only == Ticket(at).is_route(),
            _ => false,
        };
        (previous, next, queued.count()) == (self.last, None, self.length)
            && !self.places.iter().enumerate().any(asks_amiss)
            && (self.agents.len(), self.places.len()) == (slots, slots * 2)
    }
}
