//! Loads a file again once a file that it names has been mended.
//!
//! Bevy learns which files an asset needs only from a load that succeeds. So after one that fails,
//! those files are loaded as bare bytes, which Bevy does watch.

use std::collections::HashMap;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

/// How one load of a file ended.
pub(crate) struct Attempt {
    pub(crate) file: AssetPath<'static>,
    /// If it failed: each file that it named, with the bytes that it found there.
    pub(crate) suspects: Vec<(AssetPath<'static>, Option<Vec<u8>>)>,
}

#[derive(Asset, TypePath)]
pub(crate) struct Bytes(Vec<u8>);

#[derive(TypePath)]
pub(crate) struct BytesLoader;

impl AssetLoader for BytesLoader {
    type Asset = Bytes;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        file: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<Bytes> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).await?;
        Ok(Bytes(bytes))
    }
}

/// A file, and the bytes that it had when a load failed.
type Suspect = (Handle<Bytes>, Option<Vec<u8>>);

struct Mender {
    attempts: Receiver<Attempt>,
    broken: HashMap<AssetPath<'static>, Vec<Suspect>>,
}

impl Mender {
    fn run(&mut self, server: &AssetServer, files: &Assets<Bytes>) {
        for Attempt { file, suspects } in self.attempts.try_iter() {
            if suspects.is_empty() || !server.watching_for_changes() {
                self.broken.remove(&file);
            } else {
                let watched = suspects.into_iter().map(|(path, was)| (server.load(path), was));
                self.broken.insert(file, watched.collect());
            }
        }
        let differs =
            |(file, was): &Suspect| files.get(file).is_some_and(|now| Some(&now.0) != was.as_ref());
        for (file, _) in self.broken.extract_if(|_, suspects| suspects.iter().any(differs)) {
            server.reload(file);
        }
    }
}

/// Where loaders tell of their attempts, and the system that acts on them.
pub(crate) fn mender() -> (Sender<Attempt>, impl System<In = (), Out = ()>) {
    let (sender, attempts) = mpsc::channel();
    // A system must be `Sync`, and a receiver is not.
    let mut mender = std::sync::Mutex::new(Mender { attempts, broken: HashMap::new() });
    let run = move |server: Res<AssetServer>, files: Res<Assets<Bytes>>| {
        mender.get_mut().into_iter().for_each(|mender| mender.run(&server, &files));
    };
    (sender, IntoSystem::into_system(run))
}
