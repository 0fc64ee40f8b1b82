//! The files that scenarios test, as assets.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use stakeout_ai::brain::Catalog;
use stakeout_ai::yaml::{Diagnostics, Files};
use stakeout_ai::{ActorType, Brain};

use crate::mending::Attempt;

/// The `types` of a `*.part.yaml` file, by name. Where Bevy watches files, it is read again when
/// it or any file that it names changes.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ActorTypes(pub BTreeMap<String, ActorType>);

/// A `*.brain.yaml` file.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct BrainAsset(pub Brain);

#[derive(TypePath)]
pub(crate) struct TypesLoader(pub(crate) Catalog, pub(crate) Sender<Attempt>);

#[derive(TypePath)]
pub(crate) struct BrainLoader(pub(crate) Catalog, pub(crate) Sender<Attempt>);

impl AssetLoader for TypesLoader {
    type Asset = ActorTypes;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        file: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ActorTypes, BevyError> {
        let read = |path: &Path, text: &[u8], files: &dyn Files| {
            ActorType::all_from_yaml(path, text, files, &self.0)
        };
        load(file, context, &self.1, read).await.map(ActorTypes)
    }

    fn extensions(&self) -> &[&str] {
        &["part.yaml", "part.yml"]
    }
}

impl AssetLoader for BrainLoader {
    type Asset = BrainAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        file: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<BrainAsset, BevyError> {
        let read = |path: &Path, text: &[u8], files: &dyn Files| {
            Brain::from_yaml(path, text, files, &self.0)
        };
        load(file, context, &self.1, read).await.map(BrainAsset)
    }

    fn extensions(&self) -> &[&str] {
        &["brain.yaml", "brain.yml"]
    }
}

/// A reader can't wait for a file and Bevy can't give one at once. So the text is read over and
/// over, with the files that it last asked for, until it asks for no new one.
async fn load<T>(
    file: &mut dyn Reader,
    context: &mut LoadContext<'_>,
    attempts: &Sender<Attempt>,
    read: impl Fn(&Path, &[u8], &dyn Files) -> Result<T, Diagnostics>,
) -> Result<T, BevyError> {
    let (own, mut text) = (context.path().clone(), Vec::new());
    file.read_to_end(&mut text).await?;
    let mut fetched = BTreeMap::<PathBuf, Result<Vec<u8>, String>>::new();
    let asset_at =
        |path: PathBuf| AssetPath::from_path_buf(path).with_source(own.source().clone_owned());
    loop {
        let wanted = {
            let wanted = RefCell::new(BTreeSet::new());
            let files = |path: &Path| match fetched.get(path) {
                Some(found) => found.clone().map_err(io::Error::other),
                None => {
                    wanted.borrow_mut().insert(path.to_owned());
                    Err(io::ErrorKind::NotFound.into())
                }
            };
            let value = read(own.path(), &text, &files);
            if wanted.borrow().is_empty() {
                let named = fetched.into_iter().map(|(path, bytes)| (asset_at(path), bytes.ok()));
                let suspects = named.filter(|(path, _)| value.is_err() && !path.is_unapproved());
                // Nobody listens once the app has ended.
                _ = attempts.send(Attempt { file: own.clone(), suspects: suspects.collect() });
                return Ok(value?);
            }
            wanted.into_inner()
        };
        for path in wanted {
            let asset = asset_at(path.clone());
            let bytes = match asset.is_unapproved() {
                true => Err("it is outside the folder of assets".to_owned()),
                false => context.read_asset_bytes(asset).await.map_err(|error| error.to_string()),
            };
            fetched.insert(path, bytes);
        }
    }
}
