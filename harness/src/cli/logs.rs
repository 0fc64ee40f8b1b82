//! `--log`

use std::path::PathBuf;
use std::sync::Arc;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::Refusal;
use super::suite::pool;
use crate::game::Log;
use crate::text::path_text;

#[derive(clap::Args)]
pub(super) struct Logs {
    /// Judge these logs of play, each as a case, and run no game
    #[arg(long = "log", value_name = "FILE", num_args = 1..)]
    pub(super) files: Vec<PathBuf>,
}

impl Logs {
    pub(super) fn open(&self) -> Result<Vec<Arc<Log>>, Refusal> {
        let open = |path: &PathBuf| Arc::new(Log::open(path));
        let is_yaml =
            |path: &&PathBuf| path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        if let Some(rules) = self.files.iter().find(is_yaml) {
            return Err(format!("`{}` is no log; put it before `--log`", path_text(rules)).into());
        }
        match &self.files[..] {
            [] | [_] => Ok(self.files.iter().map(open).collect()),
            files => Ok(pool(None)?.install(|| files.par_iter().map(open).collect())),
        }
    }
}
