//! The boundary: raw pointers become references here, and faults and panics become a status.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use stakeout_ai::yaml::Diagnostics;
use stakeout_ai::{Error, Name};

/// How a call went.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum StakeoutStatus {
    /// It did its work.
    Ok,
    /// A pointer was NULL.
    Null,
    /// The world has been destroyed or the actor despawned, or it never was.
    Stale,
    /// A text was not UTF-8.
    BadText,
    /// It was called from inside a callback, or another thread is using the world.
    Busy,
    /// A value was out of range, a name was unknown or a capacity was passed.
    Invalid,
    /// A file has a mistake, or a save can't be restored.
    BadFile,
    /// The program was built for another version of the interface.
    Version,
    /// A fault in the library has left the world fit only to be destroyed. Please report it.
    Broken,
}

pub(crate) struct Fault(pub(crate) StakeoutStatus, pub(crate) String);

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    pub(crate) fn invalid(why: impl Into<String>) -> Self {
        Self(StakeoutStatus::Invalid, why.into())
    }

    /// Says which item of an array it is about.
    #[cold]
    pub(crate) fn in_item(self, what: &str, index: usize) -> Self {
        Self(self.0, format!("{what}[{index}]: {}", self.1))
    }

    #[cold]
    fn null(what: &str) -> Self {
        Self(StakeoutStatus::Null, format!("`{what}` is NULL"))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::StaleHandle(_) => StakeoutStatus::Stale,
            Error::Snapshot(_) => StakeoutStatus::BadFile,
            _ => StakeoutStatus::Invalid,
        };
        Self(status, error.to_string())
    }
}

impl From<Diagnostics> for Fault {
    fn from(mistakes: Diagnostics) -> Self {
        Self(StakeoutStatus::BadFile, mistakes.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<Kept> = const { RefCell::new(Kept(String::new())) };
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Why this thread's last failed call failed. It is never NULL, and lasts until the next that fails.
#[unsafe(no_mangle)]
pub extern "C" fn stakeout_message() -> *const c_char {
    // A C++ destructor may call this after the thread's storage has gone.
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a function of the interface.
pub(crate) fn guard(work: impl FnOnce() -> Result) -> StakeoutStatus {
    let result = if IS_INSIDE.replace(true) {
        Err(Fault(StakeoutStatus::Busy, "a callback can't call Stakeout".into()))
    } else {
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let words = panic.downcast_ref::<String>().map(String::as_str);
            let words = words.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Err(Fault(StakeoutStatus::Broken, format!("a fault in Stakeout: {words}")))
        });
        IS_INSIDE.set(false);
        result
    };
    let Err(Fault(status, why)) = result else { return StakeoutStatus::Ok };
    _ = MESSAGE.try_with(|message| message.borrow_mut().set(&why));
    status
}

/// A text that C is given a pointer to.
#[derive(Default)]
pub(crate) struct Kept(String);

impl Kept {
    pub(crate) fn set(&mut self, text: &str) -> *const c_char {
        self.0.clear();
        self.0.extend(text.split('\0').chain(["\0"]));
        self.as_ptr()
    }

    fn as_ptr(&self) -> *const c_char {
        if self.0.is_empty() { c"".as_ptr() } else { self.0.as_ptr().cast() }
    }
}

/// A name for C, or NULL for none.
pub(crate) fn word(name: impl Into<Option<Name>>) -> *const c_char {
    name.into().map_or(std::ptr::null(), |name| name.terminated().as_ptr().cast())
}

// In each of these, `what` is what the header calls the pointer.

pub(crate) unsafe fn one<'a, T>(pointer: *const T, what: &str) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| Fault::null(what))
}

pub(crate) unsafe fn many<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    check_array(first, count, what)?;
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } })
}

pub(crate) unsafe fn out<'a, T>(pointer: *mut T, what: &str) -> Result<&'a mut MaybeUninit<T>> {
    Ok(&mut unsafe { outs(pointer, 1, what) }?[0])
}

pub(crate) unsafe fn outs<'a, T>(
    first: *mut T,
    count: usize,
    what: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    check_array(first, count, what)?;
    Ok(match count {
        0 => &mut [],
        _ => unsafe { std::slice::from_raw_parts_mut(first.cast(), count) },
    })
}

fn check_array<T>(first: *const T, count: usize, what: &str) -> Result {
    if first.is_null() && count > 0 {
        return Err(Fault::null(what));
    }
    // As a negative count is, once C has made a `size_t` of it.
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Fault::invalid(format!("`{what}` can't have {count} items")));
    }
    Ok(())
}

/// Where to tell of an array that the library owns.
pub(crate) struct ArrayOut<'a, T>(&'a mut MaybeUninit<*const T>, &'a mut MaybeUninit<usize>);

impl<T> ArrayOut<'_, T> {
    pub(crate) unsafe fn new(first: *mut *const T, count: *mut usize, what: &str) -> Result<Self> {
        unsafe { Ok(Self(out(first, what)?, out(count, "count")?)) }
    }

    /// Refills `kept`, whose storage is used again.
    pub(crate) fn give(self, kept: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Result {
        kept.clear();
        kept.extend(items);
        self.0.write(kept.as_ptr());
        self.1.write(kept.len());
        Ok(())
    }
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Result<&'a str> {
    unsafe { maybe_text(pointer, what) }?.ok_or_else(|| Fault::null(what))
}

pub(crate) unsafe fn maybe_text<'a>(pointer: *const c_char, what: &str) -> Result<Option<&'a str>> {
    let read = || {
        unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|error| {
            let why = format!("`{what}` is not UTF-8 at byte {}", error.valid_up_to());
            Fault(StakeoutStatus::BadText, why)
        })
    };
    (!pointer.is_null()).then(read).transpose()
}

pub(crate) unsafe fn name(pointer: *const c_char, what: &str) -> Result<Name> {
    unsafe { text(pointer, what) }.map(Name::new)
}

pub(crate) unsafe fn maybe_name(pointer: *const c_char, what: &str) -> Result<Option<Name>> {
    Ok(unsafe { maybe_text(pointer, what) }?.map(Name::new))
}

pub(crate) unsafe fn names(
    first: *const *const c_char,
    count: usize,
    what: &str,
) -> Result<Vec<Name>> {
    unsafe { many(first, count, what)?.iter().map(|&it| name(it, what)).collect() }
}

/// What one of a set of constants stands for. They count from 0.
pub(crate) fn choice<T: Copy>(number: u32, among: &[T], what: &str) -> Result<T> {
    let unknown =
        || Fault::invalid(format!("`{what}` is {number}, which is none of its constants"));
    among.get(number as usize).copied().ok_or_else(unknown)
}

/// Reads each item of an array.
pub(crate) unsafe fn each<'a, T: 'a, U>(
    (first, count): (*const T, usize),
    what: &str,
    read: impl Fn(&'a T) -> Result<U>,
) -> Result<Vec<U>> {
    let items = unsafe { many(first, count, what) }?.iter().enumerate();
    items.map(|(index, item)| read(item).map_err(|it| it.in_item(what, index))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_the_thread_can_go_on() {
        assert_eq!(guard(|| panic!("on {}", "purpose")), StakeoutStatus::Broken);
        let message = unsafe { CStr::from_ptr(stakeout_message()) };
        assert_eq!(message, c"a fault in Stakeout: on purpose");
        assert_eq!(guard(|| Ok(())), StakeoutStatus::Ok);
    }
}
