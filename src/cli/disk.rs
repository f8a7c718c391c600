//! Reads the user's files, and writes ours so that each is whole or absent.

use entlab::{
    error::{Error, Result},
    formats::{File, require_size},
};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::refused(format!("Cannot read {}: {error}.", path.display()))
}

/// The paths, with each folder replaced by those of its visible files that `is_wanted` by name.
pub fn expand(paths: &[PathBuf], is_wanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let first = files.len();
        for entry in fs::read_dir(path).map_err(|error| unreadable(path, error))? {
            let inner = entry.map_err(|error| unreadable(path, error))?.path();
            let name = name_of(&inner);
            if inner.is_file() && !name.starts_with('.') && is_wanted(&name) {
                files.push(inner);
            }
        }
        files[first..].sort();
    }
    Ok(files)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(path: &Path) -> Result<File> {
    Ok(File::new(name_of(path), fs::read(path).map_err(|error| unreadable(path, error))?))
}

/// A study's data. Past the limit, none of it is read.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<File>> {
    require_size(paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len() as f64).sum())?;
    paths.iter().map(|path| read(path)).collect()
}

/// Where output goes.
pub struct Folder {
    path: PathBuf,
    /// Never written over.
    inputs: Vec<PathBuf>,
}

impl Folder {
    /// Tries a write at once, so that a bad path does not cost a long run.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let ready = fs::create_dir_all(path)
            .and_then(|()| tempfile::tempfile_in(path))
            .and_then(|_| path.canonicalize());
        Ok(Self {
            path: ready
                .map_err(|error| Error::refused(format!("Cannot write in {}: {error}.", path.display())))?,
            inputs: inputs.iter().filter_map(|input| input.canonicalize().ok()).collect(),
        })
    }

    /// Writes under a hidden name, and renames when all is on disk.
    pub fn write(&self, file: &File) -> Result<()> {
        let target = self.path.join(&file.name);
        if self.inputs.contains(&target) {
            let message =
                format!("{} is an input, and would be overwritten. Choose another --out.", target.display());
            return Err(Error::refused(message));
        }
        let write = || -> io::Result<()> {
            // Unlike the builder's own files, this one gets the usual permissions.
            let create = |path: &Path| fs::File::create_new(path);
            let mut partial = tempfile::Builder::new().prefix(".entlab-").make_in(&self.path, create)?;
            partial.write_all(&file.bytes)?;
            partial.as_file().sync_data()?;
            partial.persist(&target).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| Error::failed(format!("Cannot write {}: {error}.", target.display())))
    }
}
