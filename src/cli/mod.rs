//! Arguments in, a report on stdout, and a refusal on stderr with status 2.

mod disk;
mod help;
mod shards;
mod threads;

use clap::{Args, Parser, Subcommand};
use disk::Folder;
use entlab::{
    error::{Error, ErrorKind, Result},
    formats::{File, table},
    limits::Memory,
    plot,
    report::Report,
    study::{self, Experiment, export},
};
use shards::{Part, Shard};
use std::{io::Write, num::NonZeroUsize, path::PathBuf};

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a study on all cores, and print its report as JSON
    #[command(after_help = help::studies())]
    Run {
        /// A settings string, such as 'study=entropy&L=32&T=10&p=0.1,0.3', or a whole link
        settings: String,
        #[command(flatten)]
        paths: Paths,
        #[command(flatten)]
        limits: Limits,
        /// Run part K of N, with K from 1, and give a shard for `entlab merge` in place of the report
        #[arg(long, value_name = "K/N")]
        shard: Option<Part>,
        /// How many threads to use [default: all cores]
        #[arg(long, value_name = "N")]
        threads: Option<NonZeroUsize>,
    },
    /// Write the circuits of an entropy study to a zip, as Stim and OpenQASM 3, with a manifest for study=decode
    Export {
        /// Its settings, such as 'study=entropy&L=8&T=8&p=0.2&circuits=50', or a whole link
        settings: String,
        /// The archive to write, or a folder for ensemble.zip
        #[arg(long, value_name = "FILE.zip")]
        out: PathBuf,
    },
    /// Merge the shards of one run, and print its report as JSON
    Merge {
        /// Shard files, or the folder that `run --shard K/N --out` wrote them to
        #[arg(required = true, value_name = "SHARD")]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        paths: Paths,
        #[command(flatten)]
        limits: Limits,
    },
}

#[derive(Args)]
struct Paths {
    /// Files for the study to read, or a folder of them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    data: Vec<PathBuf>,
    /// Also write the report, each table as CSV, each figure as SVG and the study's own files to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Args)]
struct Limits {
    /// The most memory that the run may hold on all its threads, such as 16GB or 500MB [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = read_memory)]
    memory: Option<Memory>,
}

impl Limits {
    fn memory(&self) -> Memory {
        self.memory.unwrap_or(Memory::DEFAULT)
    }
}

/// A bare number is in gigabytes.
fn read_memory(text: &str) -> std::result::Result<Memory, parse_size::Error> {
    Ok(Memory(parse_size::Config::new().with_default_factor(1_000_000_000).parse_size(text)? as f64))
}

impl Paths {
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        disk::expand(&self.data, entlab::formats::is_data)
    }

    fn folder(&self) -> Result<Option<Folder>> {
        self.out.as_ref().map(|out| Folder::create(out, &self.inputs()?)).transpose()
    }
}

pub fn main() {
    if let Err(error) = execute(Arguments::parse().command) {
        eprintln!("entlab: {error}");
        std::process::exit(if error.kind == ErrorKind::Failed { 1 } else { 2 });
    }
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run { settings, paths, limits, shard, threads } => {
            let data = disk::read_all(&paths.inputs()?)?;
            let experiment = Experiment::new(&settings, &data, limits.memory())?;
            if paths.out.is_some() && shard.is_none() {
                experiment.files().try_for_each(|file| experiment.require_room_for(&file))?;
            }
            let folder = paths.folder()?;
            let units = shard.unwrap_or(Part::WHOLE).units(experiment.units());
            let tally = threads::run_units(&experiment, units, threads)?;
            let Some(part) = shard else {
                return finish(&experiment, experiment.report(&*tally, true)?, folder);
            };
            let file = json_file(part.file_name(), &Shard::new(&experiment, &data, part, &*tally));
            let saved = folder.map_or(Ok(()), |folder| folder.write(&file));
            print(&file).and(saved)
        }
        Command::Export { settings, out } => {
            let (mut archive, mut folder) = (export::ensemble(&settings)?, out.as_path());
            if let Some(parent) =
                out.parent().filter(|_| out.extension().is_some_and(|zip| zip.eq_ignore_ascii_case("zip")))
            {
                (archive.name, folder) = (disk::name_of(&out), parent);
            }
            Folder::create(folder, &[])?.write(&archive)
        }
        Command::Merge { shards, paths, limits } => {
            let data = disk::read_all(&paths.inputs()?)?;
            let files = disk::expand(&shards, shards::is_file_name)?;
            let (experiment, report) =
                shards::merge(files.iter().map(|path| disk::read(path)), &data, limits.memory())?;
            finish(&experiment, report, paths.folder()?)
        }
    }
}

/// Neither a full disk nor a closed pipe keeps the report from its other destination.
fn finish(experiment: &Experiment, report: Report, folder: Option<Folder>) -> Result<()> {
    let json = json_file("report.json".into(), &report);
    let saved = folder.map_or(Ok(()), |folder| {
        for (name, rows) in &report.tables {
            folder.write(&File::new(format!("{name}.csv"), table::to_csv(rows)))?;
        }
        for figure in study::figures(&report)? {
            folder.write(&File::new(format!("{}.svg", figure.id), plot::standalone_svg(&figure)))?;
        }
        drop(report);
        for file in experiment.files() {
            folder.write(&file.make())?;
        }
        // Last, so that its presence says that the rest is there.
        folder.write(&json)
    });
    print(&json).and(saved)
}

fn json_file(name: String, content: &impl serde::Serialize) -> File {
    File::new(name, serde_json::to_string(content).expect("results are plain data") + "\n")
}

fn print(file: &File) -> Result<()> {
    std::io::stdout()
        .write_all(&file.bytes)
        .map_err(|error| Error::failed(format!("Cannot print the result: {error}.")))
}
