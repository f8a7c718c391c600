//! The folder of results. A file that the lab did not write is never replaced, and the folder holds one run, whole.
//!
//! A hidden ledger lists the files of the last run with their checksums. One that no longer matches has been edited,
//! and is the user's from then on.

use super::{Watcher, disk::Input};
use crate::{
    error::{Error, Result},
    formats::{File, PlannedFile, is_hidden, table},
    plot,
    report::Report,
    study::{self, Experiment},
};
use std::{
    borrow::Borrow,
    collections::BTreeSet,
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    thread,
};

const LEDGER: &str = ".entlab-written";

/// Where a run's files wait until all are there.
const STAGE: &str = ".entlab-run";

/// It is put in place last and taken away first, so where it stands, the whole run does.
pub const REPORT: &str = "report.json";

/// Output past this is announced before it is made.
const LARGE_OUTPUT_BYTES: f64 = 1e9;

/// Each takes an open file and a thread.
const SYNCED_TOGETHER: usize = 32;

/// Each file's name and checksum.
type Ledger = BTreeSet<(String, u32)>;

pub struct Folder {
    path: PathBuf,
    /// Neither replaced nor removed, even if the lab wrote them.
    inputs: BTreeSet<PathBuf>,
}

pub fn json_file(name: &str, content: &impl serde::Serialize) -> File {
    File::new(name, serde_json::to_string(content).expect("results are plain data") + "\n")
}

fn checksum(path: &Path) -> io::Result<u32> {
    let (mut file, mut hasher, mut buffer) =
        (fs::File::open(path)?, crc32fast::Hasher::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// A disk confirms many files in the time of one, if they wait for it together.
fn sync_together(files: &[fs::File]) -> io::Result<()> {
    thread::scope(|scope| {
        let waiting =
            files.iter().map(|file| thread::Builder::new().spawn_scoped(scope, || file.sync_data()));
        let waiting: Vec<_> = waiting.collect::<io::Result<_>>()?;
        waiting.into_iter().try_for_each(|thread| thread.join().expect("syncing cannot panic"))
    })
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::failed(format!("Cannot write {}: {error}.", path.display()))
}

impl Folder {
    /// Tries a write at once, so that a bad path does not cost a long run.
    pub fn create(path: &Path, inputs: &[Input]) -> Result<Self> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let ready = fs::create_dir_all(path)
            .and_then(|()| tempfile::tempfile_in(path))
            .and_then(|_| path.canonicalize());
        Ok(Self {
            path: ready
                .map_err(|error| Error::refused(format!("Cannot write in {}: {error}.", path.display())))?,
            inputs: inputs.iter().filter_map(|input| input.path.canonicalize().ok()).collect(),
        })
    }

    fn refuse(&self, name: &str, cause: &str) -> Error {
        let path = self.path.join(name);
        Error::refused(format!(
            "{} {cause}, and would be replaced. Move it, or choose another folder.",
            path.display()
        ))
    }

    /// `objection` is given the file of that name, if there is one, and says why it must stay.
    pub fn require_replaceable(&self, name: &str, objection: impl Fn(&File) -> Option<String>) -> Result<()> {
        let path = self.path.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        let cause = fs::read(&path)
            .map_or_else(|_| Some("cannot be read".into()), |bytes| objection(&File::new(name, bytes)));
        cause.map_or(Ok(()), |cause| Err(self.refuse(name, &cause)))
    }

    /// A file that stands alone. It is written under a hidden name, and renamed when all is on disk.
    pub fn write(&self, file: &File) -> Result<()> {
        let target = self.path.join(&file.name);
        let write = || -> io::Result<()> {
            // Unlike the builder's own files, this one gets the usual permissions.
            let create = |path: &Path| fs::File::create_new(path);
            let mut partial = tempfile::Builder::new().prefix(".entlab-").make_in(&self.path, create)?;
            partial.write_all(&file.bytes)?;
            partial.as_file().sync_data()?;
            partial.persist(&target).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(unwritable(&target))
    }

    /// The files of earlier runs that are still as the lab wrote them.
    fn own_files(&self) -> Ledger {
        let listed: Ledger = fs::read(self.path.join(LEDGER))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        let is_intact = |(name, sum): &(String, u32)| {
            let path = self.path.join(name);
            path.parent() == Some(&self.path)
                && path.symlink_metadata().is_ok_and(|about| about.is_file())
                && checksum(&path).ok() == Some(*sum)
        };
        listed.into_iter().filter(is_intact).collect()
    }

    fn require_free(&self, own: &Ledger, name: &str) -> Result<()> {
        let path = self.path.join(name);
        let is_own = own.range((name.to_owned(), 0)..=(name.to_owned(), u32::MAX)).next().is_some();
        match () {
            () if self.inputs.contains(&path) => Err(self.refuse(name, "is an input")),
            () if path.symlink_metadata().is_ok() && !is_own => {
                Err(self.refuse(name, "is not as this entlab wrote it"))
            }
            () => Ok(()),
        }
    }

    /// Refuses now what would otherwise fail after the run, as far as its files are known by then.
    pub fn for_run(
        path: &Path,
        inputs: &[Input],
        experiment: &Experiment,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        experiment.files().try_for_each(|file| experiment.require_room_for(&file))?;
        let folder = Self::create(path, inputs)?;
        let own = folder.own_files();
        let mut names = experiment.files().map(|file| file.name).chain([REPORT.into()]);
        names.try_for_each(|name| folder.require_free(&own, &name))?;
        let bytes: f64 = experiment.files().map(|file| file.bytes).sum();
        if bytes > LARGE_OUTPUT_BYTES {
            watcher.warn(format!("This run will write about {:.1} GB to {}.", bytes / 1e9, path.display()));
        }
        Ok(folder)
    }

    /// Writes a report as its `json`, its figures and its tables, and then the study's own files. A report that is
    /// given by value is out of memory before those are made.
    pub fn save(
        &self,
        report: impl Borrow<Report>,
        json: File,
        own_files: impl Iterator<Item = PlannedFile>,
        watcher: &dyn Watcher,
    ) -> Result<()> {
        let figures = study::figures(report.borrow())?
            .into_iter()
            .map(|figure| File::new(format!("{}.svg", figure.id), plot::standalone_svg(&figure)));
        let names: Vec<String> = report.borrow().tables.keys().cloned().collect();
        let tables = (names.into_iter())
            .map(move |name| File::new(format!("{name}.csv"), table::to_csv(report.borrow().table(&name))));
        let files = [json].into_iter().chain(figures).chain(tables).chain(own_files.map(PlannedFile::make));
        self.write_run(files.map(|file| watcher.require_wanted().map(|()| file)))
    }

    /// Replaces the folder's run with these files. Until all are written, the earlier run stays as it is.
    fn write_run(&self, files: impl Iterator<Item = Result<File>>) -> Result<()> {
        let (stage, failed) = (self.path.join(STAGE), unwritable(&self.path));
        // Two runs take turns. Some network file systems have no locks, and go without.
        let turn = fs::File::open(&self.path).ok();
        turn.iter().for_each(|folder| _ = folder.lock());
        _ = fs::remove_dir_all(&stage);
        fs::create_dir(&stage).map_err(&failed)?;
        let outcome = self.stage(&stage, files).and_then(|new| self.commit(&stage, &new));
        _ = fs::remove_dir_all(&stage);
        outcome
    }

    fn stage(&self, stage: &Path, files: impl Iterator<Item = Result<File>>) -> Result<Ledger> {
        let (mut ledger, mut unsynced) = (Ledger::new(), Vec::new());
        for file in files {
            let File { name, bytes } = file?;
            let target = self.path.join(&name);
            let mut new = fs::File::create(stage.join(&name)).map_err(unwritable(&target))?;
            new.write_all(&bytes).map_err(unwritable(&target))?;
            ledger.insert((name, crc32fast::hash(&bytes)));
            unsynced.push(new);
            if unsynced.len() == SYNCED_TOGETHER {
                sync_together(&std::mem::take(&mut unsynced)).map_err(unwritable(&self.path))?;
            }
        }
        sync_together(&unsynced).map_err(unwritable(&self.path))?;
        Ok(ledger)
    }

    fn commit(&self, stage: &Path, new: &Ledger) -> Result<()> {
        let old = self.own_files();
        new.iter().try_for_each(|(name, _)| self.require_free(&old, name))?;
        let keep = |ledger: &Ledger| {
            self.write(&File::new(LEDGER, serde_json::to_vec(ledger).expect("a ledger is plain data")))
        };
        // With both runs in the ledger, the next one can clear up after a kill at any point below.
        keep(&(&old | new))?;
        let is_report = |(name, _): &&(String, u32)| name == REPORT;
        let stale = old.iter().filter(is_report).chain(old.iter().filter(|entry| !is_report(entry)));
        for path in stale.map(|(name, _)| self.path.join(name)).filter(|path| !self.inputs.contains(path)) {
            fs::remove_file(&path).map_err(unwritable(&path))?;
        }
        for (name, _) in new.iter().filter(|entry| !is_report(entry)).chain(new.iter().filter(is_report)) {
            let path = self.path.join(name);
            fs::rename(stage.join(name), &path).map_err(unwritable(&path))?;
        }
        keep(new)
    }
}

/// Whether this is a folder with a run of the lab's and nothing else.
pub(super) fn holds_only_a_run(path: &Path) -> bool {
    let own = Folder { path: path.into(), inputs: BTreeSet::new() }.own_files().len();
    let is_visible = |entry: &fs::DirEntry| !is_hidden(&entry.file_name().to_string_lossy());
    own > 0 && path.read_dir().is_ok_and(|entries| entries.flatten().filter(is_visible).count() == own)
}
