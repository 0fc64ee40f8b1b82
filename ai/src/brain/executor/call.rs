//! The calls of game tasks that an agent has running.

use serde::{Deserialize, Serialize};

use super::{Agent, Reply};
use crate::brain::CallId;
use crate::{Name, Tick};

/// A call that is running.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::brain) struct CallState {
    pub(in crate::brain) serial: u64,
    /// The host's latest word on it.
    pub(in crate::brain) reply: Reply,
    /// The state that the game's task says it is in.
    pub(in crate::brain) reported: Option<Name>,
}

/// The call for the link or the door that a route has come to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RouteCall {
    pub(crate) serial: u64,
    pub(crate) task: Name,
    pub(crate) reply: Reply,
    /// The tick in which that crossing began.
    pub(crate) since: Tick,
}

impl Agent {
    /// Keeps an answer for the brain's next decision, and says whether a call was waiting for it.
    pub(crate) fn answer(&mut self, call: CallId, reply: Reply) -> bool {
        let own = self.calls.iter_mut().flatten().map(|it| (it.serial, &mut it.reply));
        let mut running =
            own.chain(self.route_call.iter_mut().map(|it| (it.serial, &mut it.reply)));
        let waiting = running.find(|(serial, last)| *serial == call.serial && !last.is_an_end());
        waiting.map(|(_, last)| *last = reply).is_some()
    }

    /// Each call that runs, by its place among the brain's, with its serial.
    pub(crate) fn open_calls(&self) -> impl Iterator<Item = (usize, u64)> {
        self.calls
            .iter()
            .enumerate()
            .filter_map(|(index, call)| Some((index, call.as_ref()?.serial)))
    }

    /// Whether one of its game tasks says that it is in this state.
    pub(crate) fn reports(&self, state: Name) -> bool {
        self.calls.iter().flatten().any(|call| call.reported == Some(state))
    }
}
