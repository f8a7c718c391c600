//! One run cut into parts for a cluster, and put together again.

use entlab::{
    circuit::Seed,
    error::{Error, Result},
    formats::{File, saved},
    limits::Memory,
    report::{BUILD, Report},
    settings::link,
    study::{AnyTally, Experiment},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, str::FromStr};

const FORMAT: u32 = 2;

/// Far more tasks than a scheduler allows in one array.
const MOST_SHARDS: u64 = 1_000_000;

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Part {
    number: u64,
    count: u64,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let rule = || format!("write K/N, with K from 1 to N and N at most {MOST_SHARDS}, such as 3/16");
        read().filter(Self::is_valid).ok_or_else(rule)
    }
}

impl Part {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.number) && self.count <= MOST_SHARDS
    }

    /// Units are dealt out in rounds. Each round starts one shard later, or a shard could get all the units
    /// of the largest L.
    pub fn units(self, total: u64) -> impl Iterator<Item = u64> + Send {
        let Self { number, count } = self;
        let unit = move |round: u64| round * count + (number - 1 + round) % count;
        let whole_rounds = total / count;
        (0..whole_rounds + u64::from(unit(whole_rounds) < total)).map(unit)
    }

    pub fn file_name(self) -> String {
        format!("shard-{:0width$}-of-{}.json", self.number, self.count, width = self.count.to_string().len())
    }
}

pub fn is_file_name(name: &str) -> bool {
    name.starts_with("shard-") && name.ends_with(".json")
}

#[derive(Serialize, Deserialize)]
pub struct Shard {
    format: u32,
    build: String,
    link: String,
    shard: Part,
    /// A fingerprint of the data files, if the study read any.
    data: Option<String>,
    /// As JSON, which only its own experiment can read.
    tally: String,
}

impl Shard {
    pub fn new(experiment: &Experiment, data: &[File], shard: Part, tally: &dyn AnyTally) -> Self {
        let (build, link) = (BUILD.to_owned(), experiment.link());
        Self { format: FORMAT, build, link, shard, data: fingerprint(data), tally: tally.to_json() }
    }

    /// Why this shard must not replace a file.
    pub fn objection(&self, old: &File) -> Option<String> {
        match saved::open::<Self>(old, "a shard", FORMAT) {
            Ok(old) => {
                old.difference(self).map(|difference| format!("is a shard of another run ({difference})"))
            }
            Err(_) => Some("is not a shard as this entlab writes it".into()),
        }
    }

    /// What sets it apart from a shard of the same run.
    fn difference(&self, other: &Self) -> Option<String> {
        let pairs = |shard: &Self| link::read(&shard.link).unwrap_or_default();
        if self.link != other.link {
            let found = pairs(self).into_iter().zip(pairs(other)).find(|(ours, theirs)| ours != theirs);
            let named = |((name, ours), (_, theirs))| format!("{name}={ours} against {name}={theirs}");
            Some(found.map_or("their settings differ".into(), named))
        } else if self.shard.count != other.shard.count {
            Some(format!("one of {} shards against one of {}", self.shard.count, other.shard.count))
        } else {
            (self.data != other.data).then(|| "they read different data".into())
        }
    }
}

/// Tells data files apart by name and content, in any order. It guards against slips, not forgery.
fn fingerprint(data: &[File]) -> Option<String> {
    let of_file = |file: &File| {
        file.bytes.iter().fold(Seed(0).named(&file.name), |sum, &byte| sum.child(byte.into())).0
    };
    data.iter().map(of_file).reduce(u64::wrapping_add).map(|sum| format!("{sum:016x}"))
}

fn open(file: Result<File>) -> Result<(String, Shard)> {
    let file = file?;
    let (shard, name) = (saved::open::<Shard>(&file, "a shard", FORMAT)?, file.name);
    let Part { number, count } = shard.shard;
    if !shard.shard.is_valid() {
        return Err(Error::refused(format!("{name} is damaged: it says it is shard {number} of {count}.")));
    }
    if shard.build != BUILD {
        let build = shard.build;
        let message =
            format!("{name} is from build {build} of entlab, and this is {BUILD}. Merge it with that build.");
        return Err(Error::refused(message));
    }
    Ok((name, shard))
}

/// The experiment of a complete set of shards, and its report.
pub fn merge(
    files: impl Iterator<Item = Result<File>>,
    data: &[File],
    memory: Memory,
) -> Result<(Experiment, Report)> {
    let mut shards = files.map(open);
    let none = || Err(Error::refused("There is no shard to merge: no file is named shard-K-of-N.json."));
    let (first_name, first) = shards.next().unwrap_or_else(none)?;
    if first.data != fingerprint(data) {
        return Err(Error::refused("Give merge the same --data files that the shards read."));
    }
    let (experiment, count) = (Experiment::new(&first.link, data, memory)?, first.shard.count);
    let (mut tally, mut seen) =
        (experiment.tally(), BTreeMap::from([(first.shard.number, first_name.clone())]));
    tally.add_json(&first.tally)?;
    for shard in shards {
        let (name, shard) = shard?;
        if let Some(difference) = first.difference(&shard) {
            return Err(Error::refused(format!("{first_name} and {name} are mismatched: {difference}.")));
        }
        let number = shard.shard.number;
        if let Some(earlier) = seen.insert(number, name.clone()) {
            return Err(Error::refused(format!(
                "Shard {number} of {count} is repeated: in {earlier} and in {name}."
            )));
        }
        tally.add_json(&shard.tally)?;
    }
    let missing: Vec<u64> = (1..=count).filter(|number| !seen.contains_key(number)).collect();
    if !missing.is_empty() {
        let (noun, verb) = if missing.len() == 1 { ("Shard", "is") } else { ("Shards", "are") };
        return Err(Error::refused(format!("{noun} {} of {count} {verb} missing.", ranges(&missing))));
    }
    let report = experiment.report(&*tally, true)?;
    drop(tally);
    Ok((experiment, report))
}

/// As Slurm's `--array` takes them: `2,5-7`.
fn ranges(ascending: &[u64]) -> String {
    let runs = ascending.chunk_by(|left, right| left + 1 == *right).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_every_unit_once_and_evenly() {
        for (total, count) in (0..40).flat_map(|total| (1..12).map(move |count| (total, count))) {
            let shares: Vec<Vec<u64>> =
                (1..=count).map(|number| Part { number, count }.units(total).collect()).collect();
            assert!(shares.iter().all(|share| share.len() as u64 <= total.div_ceil(count)));
            let mut units = shares.concat();
            units.sort_unstable();
            assert_eq!(units, (0..total).collect::<Vec<_>>());
        }
    }
}
