//! Arguments in, a report on stdout, and a refusal on stderr with status 2.

mod shards;
mod terminal;

use clap::{Args, CommandFactory, Parser, Subcommand};
use entlab::{
    error::{Error, ErrorKind, Result},
    formats::{File, layout},
    limits::Memory,
    native::{
        disk::{self, Input},
        help,
        out::{self, Folder, json_file},
        read_memory, threads,
    },
    report::Report,
    study::{Experiment, export},
};
use shards::{Part, Shard};
use std::{io::Write, num::NonZeroUsize, path::PathBuf};
use terminal::Terminal;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a study on all cores, and print its report as JSON
    #[command(disable_help_flag = true, after_help = studies(), override_usage = "entlab run [OPTIONS] <SETTINGS>")]
    Run {
        /// A settings string, such as 'study=entropy&L=32&T=10&p=0.1,0.3', or a whole link
        #[arg(required_unless_present = "help")]
        settings: Option<String>,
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
        /// Print help; with a study, the meaning of each of its settings
        #[arg(short, long)]
        help: bool,
    },
    /// Write the circuits of an entropy study, or the design of a rehearsal, to a zip, as Stim and OpenQASM, with a manifest for study=decode
    Export {
        /// Its settings, such as 'study=entropy&L=8&T=8&p=0.2&circuits=50', or a whole link
        settings: String,
        /// The archive to write, or a folder for ensemble.zip or design.zip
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

impl Paths {
    fn inputs(&self) -> Result<Vec<Input>> {
        disk::inputs(&self.data, &Terminal::default())
    }

    fn folder(&self, experiment: &Experiment, inputs: &[Input]) -> Result<Option<Folder>> {
        let open = |out: &PathBuf| Folder::for_run(out, inputs, experiment, &Terminal::default());
        self.out.as_ref().map(open).transpose()
    }
}

fn studies() -> String {
    format!(
        "Studies:\n{}\nFor the meaning, range and default of each setting, name a study: entlab run study=entropy --help",
        help::studies()
    )
}

fn help_of_run() -> String {
    let mut arguments = Arguments::command();
    arguments.find_subcommand_mut("run").expect("run is a command").render_help().to_string()
}

pub fn main() {
    if let Err(error) = execute(Arguments::parse().command) {
        eprintln!("entlab: {error}");
        std::process::exit(if error.kind == ErrorKind::Failed { 1 } else { 2 });
    }
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run { settings: None, .. } => print(help_of_run().as_bytes()),
        Command::Run { settings: Some(settings), help: true, .. } => {
            print(help::study(&settings)?.as_bytes())
        }
        Command::Run { settings: Some(settings), paths, limits, shard, threads, help: false } => {
            let inputs = paths.inputs()?;
            let data = disk::read_all(&inputs)?;
            let experiment = Experiment::new(&settings, &data, limits.memory())?;
            let run = |part: Part| {
                threads::run_units(&experiment, part.units(experiment.units()), threads, &Terminal::default())
            };
            let Some(part) = shard else {
                let folder = paths.folder(&experiment, &inputs)?;
                return finish(&experiment, experiment.report(&*run(Part::WHOLE)?, true)?, folder);
            };
            let folder = paths.out.map(|out| Folder::create(&out, &inputs)).transpose()?;
            let planned = Shard::new(&experiment, &data, part, &*experiment.tally());
            let require_free =
                |folder: &Folder| folder.require_replaceable(&part.file_name(), |old| planned.objection(old));
            folder.iter().try_for_each(require_free)?;
            let file = json_file(&part.file_name(), &Shard::new(&experiment, &data, part, &*run(part)?));
            let saved =
                folder.map_or(Ok(()), |folder| require_free(&folder).and_then(|()| folder.write(&file)));
            print(&file.bytes).and(saved)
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
            let files = disk::expand(&shards, &|path| shards::is_file_name(&disk::name_of(path)))?;
            let (experiment, report) = shards::merge(files.iter().map(disk::read), &data, limits.memory())?;
            finish(&experiment, report, paths.folder(&experiment, &inputs)?)
        }
    }
}

/// Neither a full disk nor a closed pipe keeps the report from its other destination.
fn finish(experiment: &Experiment, report: Report, folder: Option<Folder>) -> Result<()> {
    let json = json_file(out::REPORT, &report);
    let saved = folder
        .map_or(Ok(()), |folder| folder.save(report, json.clone(), experiment.files(), &Terminal::default()));
    print(&json.bytes).and(saved)
}

fn print(bytes: &[u8]) -> Result<()> {
    std::io::stdout()
        .write_all(bytes)
        .map_err(|error| Error::failed(format!("Cannot print the result: {error}.")))
}
