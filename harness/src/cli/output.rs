//! Standard output and standard error, as every command writes to them.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::AnsiColor;

use crate::text::printable;

/// Standard output. It keeps colour only for a terminal that wants it, and goes quiet when its
/// reader does, so that a command still ends with its true status.
pub(super) struct Output {
    stream: anstream::Stdout,
    closed: bool,
    /// The first failure other than a closed pipe.
    error: Option<io::Error>,
}

impl Output {
    pub(super) fn new() -> Self {
        Self { stream: anstream::stdout(), closed: false, error: None }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.closed
    }

    /// Whether all that a reader wanted was written.
    pub(super) fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.error.map_or(Ok(()), Err)
    }

    fn attempt(&mut self, write: impl FnOnce(&mut anstream::Stdout) -> io::Result<()>) {
        if !self.closed
            && let Err(error) = write(&mut self.stream)
        {
            self.closed = true;
            self.error = Some(error).filter(|error| error.kind() != ErrorKind::BrokenPipe);
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub(super) fn remark(text: impl Display) {
    let _ = write!(anstream::stderr(), "{text}");
}

pub(super) fn print_error(message: impl Display) {
    let style = AnsiColor::BrightRed.on_default().bold();
    remark(format_args!("{style}error{style:#}: {}\n", printable(&message.to_string())));
}
