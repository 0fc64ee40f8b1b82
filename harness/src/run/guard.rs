//! Keeps a panic in a game's registered code to the scenario that met it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use super::Problem;

thread_local! {
    /// Some while this thread is inside `guarded`; after a panic, it holds where that was.
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// What a panic said, and where in the Rust source.
pub(crate) struct Panic {
    message: String,
    place: String,
}

impl Panic {
    pub(crate) fn problem(self, file: &Path, when: &str) -> Problem {
        let notes = vec![format!("the panic is at {}", self.place)];
        Problem {
            notes,
            ..Problem::of_file(file, format!("code panicked {when}: {}", self.message))
        }
    }
}

/// Does the work, and hands back its panic unprinted. What the work changed must then be dropped.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let outer = PLACE.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let place = PLACE.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Panic { message: text.unwrap_or("(no message)").to_owned(), place }
    })
}

fn install_hook() {
    let earlier = panic::take_hook();
    let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    panic::set_hook(Box::new(move |info| {
        let noted = PLACE.try_with(|place| {
            let at = info.location().map(ToString::to_string).unwrap_or_default();
            place.borrow_mut().as_mut().map(|place| *place = at).is_some()
        });
        if wants_backtrace || noted != Ok(true) {
            earlier(info);
        }
    }));
}
