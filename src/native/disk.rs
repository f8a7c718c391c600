//! Finds and reads the user's files.

use super::{Watcher, out};
use crate::{
    error::{Error, Result},
    formats::{File, is_hidden, require_size},
};
use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

pub struct Input {
    pub path: PathBuf,
    /// With the folders below the one given.
    pub name: String,
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::refused(format!("Cannot read {}: {error}.", path.display()))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The paths, with each folder replaced by the visible files in and below it that `is_wanted` by name.
pub fn expand(paths: &[PathBuf], is_wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<Input>> {
    // In L8/data.dat and L16/data.dat, only the folders tell the files apart.
    let folder_of = |path: &Path| {
        if path.is_dir() {
            path.canonicalize().ok()
        } else {
            Some(path.canonicalize().ok()?.parent()?.into())
        }
    };
    let (mut inputs, mut folders, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for path in paths {
        match path.is_dir() {
            true => walk(path, "", is_wanted, &mut seen, &mut inputs)?,
            false => inputs.push(Input { path: path.clone(), name: name_of(path) }),
        }
        folders.resize(inputs.len(), folder_of(path).map_or(String::new(), |folder| name_of(&folder)));
    }
    if inputs.iter().map(|input| &input.name).collect::<BTreeSet<_>>().len() < inputs.len() {
        inputs
            .iter_mut()
            .zip(folders)
            .for_each(|(input, folder)| input.name = format!("{folder}/{}", input.name));
    }
    Ok(inputs)
}

/// The files of a study's data, without the subfolders that hold the lab's own results.
pub fn inputs(paths: &[PathBuf], watcher: &dyn Watcher) -> Result<Vec<Input>> {
    expand(paths, &|path| {
        let is_results = path.is_dir() && out::holds_only_a_run(path);
        if is_results {
            watcher.warn(format!(
                "{} holds only the results of a run, and was not read. To read it, give it as data by name.",
                path.display()
            ));
        }
        !is_results
    })
}

/// `seen` holds the folders so far, since links can make a loop of them.
fn walk(
    folder: &Path,
    prefix: &str,
    is_wanted: &dyn Fn(&Path) -> bool,
    seen: &mut BTreeSet<PathBuf>,
    inputs: &mut Vec<Input>,
) -> Result<()> {
    if !seen.insert(folder.canonicalize().map_err(|error| unreadable(folder, error))?) {
        return Ok(());
    }
    let entries = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<BTreeSet<_>>>());
    for path in entries.map_err(|error| unreadable(folder, error))? {
        let name = format!("{prefix}{}", name_of(&path));
        if is_hidden(&name) || !is_wanted(&path) {
            continue;
        } else if path.is_dir() {
            walk(&path, &format!("{name}/"), is_wanted, seen, inputs)?;
        } else if path.is_file() {
            inputs.push(Input { path, name });
        }
    }
    Ok(())
}

pub fn read(Input { path, name }: &Input) -> Result<File> {
    Ok(File::new(name, fs::read(path).map_err(|error| unreadable(path, error))?))
}

/// A study's data. Past the limit, none of it is read.
pub fn read_all(inputs: &[Input]) -> Result<Vec<File>> {
    require_size(
        inputs.iter().filter_map(|input| input.path.metadata().ok()).map(|file| file.len() as f64).sum(),
    )?;
    inputs.iter().map(read).collect()
}
