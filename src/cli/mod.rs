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
    plot,
    report::Tally,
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
        Command::Run { settings, paths, shard, threads } => {
            let data = disk::read_all(&paths.inputs()?)?;
            let experiment = Experiment::new(&settings, &data)?;
            let folder = paths.folder()?;
            let units = shard.unwrap_or(Part::WHOLE).units(experiment.study.units());
            let tally = threads::run_units(&*experiment.study, units, threads)?;
            let Some(part) = shard else { return finish(&experiment, &tally, folder) };
            let file = json_file(part.file_name(), &Shard::new(&experiment, &data, part, tally));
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
        Command::Merge { shards, paths } => {
            let data = disk::read_all(&paths.inputs()?)?;
            let files = disk::expand(&shards, shards::is_file_name)?;
            let (experiment, tally) = shards::merge(files.iter().map(|path| disk::read(path)), &data)?;
            finish(&experiment, &tally, paths.folder()?)
        }
    }
}

/// Neither a full disk nor a closed pipe keeps the report from its other destination.
fn finish(experiment: &Experiment, tally: &Tally, folder: Option<Folder>) -> Result<()> {
    let report = experiment.report(tally, true)?;
    let json = json_file("report.json".into(), &report);
    let saved = folder.map_or(Ok(()), |folder| {
        for (name, rows) in &report.tables {
            folder.write(&File::new(format!("{name}.csv"), table::to_csv(rows)))?;
        }
        for figure in study::figures(&report)? {
            folder.write(&File::new(format!("{}.svg", figure.id), plot::standalone_svg(&figure)))?;
        }
        for file in experiment.study.files() {
            folder.write(&file?)?;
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
