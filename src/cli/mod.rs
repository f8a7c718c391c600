//! Arguments in, a report on stdout, and a refusal on stderr with status 2.

mod help;
mod threads;

use clap::{Parser, Subcommand};
use entlab::{
    error::{Error, ErrorKind, Result},
    formats::File,
    study::Experiment,
};
use std::{io::Write, path::PathBuf};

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
        /// A file for the study to read; repeat it for several
        #[arg(long, value_name = "FILE", num_args = 1..)]
        data: Vec<PathBuf>,
        /// How many threads to use [default: all cores]
        #[arg(long, value_name = "N")]
        threads: Option<std::num::NonZeroUsize>,
    },
}

pub fn main() {
    if let Err(error) = execute(Arguments::parse().command) {
        eprintln!("entlab: {error}");
        std::process::exit(if error.kind == ErrorKind::Failed { 1 } else { 2 });
    }
}

fn execute(command: Command) -> Result<()> {
    let Command::Run { settings, data, threads } = command;
    let read = |path: &PathBuf| {
        let bytes =
            std::fs::read(path).map_err(|error| Error::refused(format!("{}: {error}.", path.display())))?;
        Ok(File { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes })
    };
    let experiment = Experiment::new(&settings, &data.iter().map(read).collect::<Result<Vec<_>>>()?)?;
    let tally = threads::run_units(&*experiment.study, 0..experiment.study.units(), threads)?;
    let json = serde_json::to_string(&experiment.report(&tally, true)?).expect("a report is plain data");
    writeln!(std::io::stdout(), "{json}")
        .map_err(|error| Error::failed(format!("Cannot print the report: {error}.")))
}
