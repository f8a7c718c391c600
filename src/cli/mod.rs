//! Arguments in, a report on stdout, and a refusal on stderr with status 2.

mod disk;
mod help;
mod out;
mod shards;
mod threads;

use clap::{Args, Parser, Subcommand};
use disk::Input;
use entlab::{
    error::{Error, ErrorKind, Result},
    formats::{File, PlannedFile, layout, table},
    limits::Memory,
    plot,
    report::Report,
    study::{self, Experiment, export},
};
use out::Folder;
use shards::{Part, Shard};
use std::{io::Write, num::NonZeroUsize, path::PathBuf};

/// Output past this is announced before the run.
const LARGE_OUTPUT_BYTES: f64 = 1e9;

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
    /// Write the circuits of an entropy study to a zip, as Stim and OpenQASM, with a manifest for study=decode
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
    fn inputs(&self) -> Result<Vec<Input>> {
        disk::expand(&self.data, |path| {
            let is_results = path.is_dir() && out::holds_only_a_run(path);
            if is_results {
                eprintln!(
                    "entlab: {} holds only the results of a run, and was not read. Name it in --data to read it.",
                    path.display()
                );
            }
            !is_results
        })
    }

    /// Refuses now what would otherwise fail after the run.
    fn folder(&self, experiment: &Experiment, inputs: &[Input]) -> Result<Option<Folder>> {
        let Some(out) = &self.out else { return Ok(None) };
        experiment.files().try_for_each(|file| experiment.require_room_for(&file))?;
        let folder = Folder::create(out, inputs)?;
        folder.require_room(experiment.files().map(|file| file.name).chain([out::REPORT.into()]))?;
        let bytes: f64 = experiment.files().map(|file| file.bytes).sum();
        if bytes > LARGE_OUTPUT_BYTES {
            eprintln!("entlab: this run will write about {:.1} GB to {}.", bytes / 1e9, out.display());
        }
        Ok(Some(folder))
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
            let inputs = paths.inputs()?;
            let data = disk::read_all(&inputs)?;
            let experiment = Experiment::new(&settings, &data, limits.memory())?;
            let run = |part: Part| threads::run_units(&experiment, part.units(experiment.units()), threads);
            let Some(part) = shard else {
                let folder = paths.folder(&experiment, &inputs)?;
                return finish(&experiment, experiment.report(&*run(Part::WHOLE)?, true)?, folder);
            };
            let folder = paths.out.map(|out| Folder::create(&out, &inputs)).transpose()?;
            let planned = Shard::new(&experiment, &data, part, &*experiment.tally());
            let require_free =
                |folder: &Folder| folder.require_replaceable(&part.file_name(), |old| planned.objection(old));
            folder.iter().try_for_each(require_free)?;
            let file = json_file(part.file_name(), &Shard::new(&experiment, &data, part, &*run(part)?));
            let saved =
                folder.map_or(Ok(()), |folder| require_free(&folder).and_then(|()| folder.write(&file)));
            print(&file).and(saved)
        }
        Command::Export { settings, out } => {
            let (mut archive, mut folder) = (export::ensemble(&settings)?, out.as_path());
            if let Some(parent) =
                out.parent().filter(|_| out.extension().is_some_and(|zip| zip.eq_ignore_ascii_case("zip")))
            {
                (archive.name, folder) = (disk::name_of(&out), parent);
            }
            let folder = Folder::create(folder, &[])?;
            let objection = |old: &File| {
                (!layout::is_export(old)).then(|| "is not an ensemble as entlab exports it".into())
            };
            folder.require_replaceable(&archive.name, objection)?;
            folder.write(&archive)
        }
        Command::Merge { shards, paths, limits } => {
            let inputs = paths.inputs()?;
            let data = disk::read_all(&inputs)?;
            let files = disk::expand(&shards, |path| shards::is_file_name(&disk::name_of(path)))?;
            let (experiment, report) = shards::merge(files.iter().map(disk::read), &data, limits.memory())?;
            finish(&experiment, report, paths.folder(&experiment, &inputs)?)
        }
    }
}

/// Neither a full disk nor a closed pipe keeps the report from its other destination.
fn finish(experiment: &Experiment, report: Report, folder: Option<Folder>) -> Result<()> {
    let json = json_file(out::REPORT.into(), &report);
    let saved = folder.map_or(Ok(()), |folder| {
        let figures = study::figures(&report)?
            .into_iter()
            .map(|figure| File::new(format!("{}.svg", figure.id), plot::standalone_svg(&figure)));
        let tables = report
            .tables
            .into_iter()
            .map(|(name, rows)| File::new(format!("{name}.csv"), table::to_csv(&rows)));
        folder.write_run(
            [json.clone()]
                .into_iter()
                .chain(figures)
                .chain(tables)
                .chain(experiment.files().map(PlannedFile::make)),
        )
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
