//! The state that a game's task keeps with its call, as CBOR in storage that was taken at spawn.

use std::convert::Infallible;

use cbor4ii::core::enc::Write;
use cbor4ii::serde::Serializer;
use serde::Serialize;

use crate::Error;
use crate::base::Bounded;

/// Counts the bytes that it is given, and keeps them if it has a list.
struct Writer<'a> {
    count: usize,
    bytes: Option<&'a mut Bounded<u8>>,
}

impl Write for Writer<'_> {
    type Error = Infallible;

    fn push(&mut self, input: &[u8]) -> Result<(), Infallible> {
        self.count += input.len();
        if let Some(bytes) = &mut self.bytes {
            input.iter().for_each(|byte| _ = bytes.push(*byte));
        }
        Ok(())
    }
}

/// Replaces what the list holds, or fails and changes nothing.
pub(super) fn write(state: &impl Serialize, bytes: &mut Bounded<u8>) -> Result<(), Error> {
    let encode = |bytes| {
        let mut writer = Writer { count: 0, bytes };
        let unwritable =
            Error::Invalid { what: "a call's state", must_be: "possible to serialise" };
        state.serialize(&mut Serializer::new(&mut writer)).map_err(|_| unwritable)?;
        Ok(writer.count)
    };
    if encode(None)? > bytes.capacity() {
        let what = "bytes of a call's state, which `GameTask::keeps` sets";
        return Err(Error::Full { what, capacity: bytes.capacity() });
    }
    bytes.clear();
    encode(Some(bytes)).map(drop)
}
