//! Sorts the user's files into circuits, and settles each one's axis and ensemble.

use super::{
    Answers, Block, Context, Ensemble, Label, Rows,
    arrangement::Arrangement,
    arrays::{self, Bundle},
    contradiction,
    copies::without_copies,
    known::Known,
    names::Name,
};
use crate::{
    circuit::{Generator, Place},
    error::{Error, Result},
    formats::{
        File, Intake, archive,
        intake::{Attempt, Unread, listed, npy},
        layout::{self, Description, Spot},
        text::plural,
    },
    report::Row,
    row,
    shots::{Axis, Shots},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// One circuit's shots along one axis.
pub struct Set {
    pub axis: Axis,
    pub shots: f64,
    pub(super) file: String,
    pub(super) rows: Rows,
    /// For each bit of a row, its index in the record; nothing for the label.
    pub(super) measurements: Vec<Option<usize>>,
    /// Whether the rows were read from right to left. Nothing if the file fixes their order.
    pub(super) is_reversed: Option<bool>,
    /// Whether the file marks its label.
    pub(super) has_label: bool,
}

impl Set {
    /// What its rows take.
    pub fn bytes(&self) -> f64 {
        self.rows.bytes()
    }

    /// Whether the record's bits stand in the order of measurement.
    pub(super) fn is_in_order(&self) -> bool {
        self.measurements.iter().flatten().is_sorted()
    }

    /// Shuffles, and gives so many shots to train on and so many others to hold out.
    pub fn split(&self, counts: [usize; 2], places: &Arc<[Place]>, rng: &mut Generator) -> [Shots; 2] {
        let order = self.rows.shuffled(rng);
        [&order[..counts[0]], &order[order.len() - counts[1]..]]
            .map(|rows| self.rows.to_shots(rows, self.axis, places.clone(), &self.measurements))
    }
}

/// All the shots of one circuit.
pub struct Recording {
    pub name: String,
    /// By axis.
    pub sets: Vec<Set>,
    /// By step, then site. If the files name no places, the record is one step with a site for each bit.
    pub spots: Vec<Spot>,
    pub has_places: bool,
    pub described: Option<Description>,
    /// Steps and sites.
    pub extent: [usize; 2],
    pub ensemble: Ensemble,
}

#[derive(Default)]
pub struct Dataset {
    pub recordings: Vec<Recording>,
    /// What was understood: a row for each file, circuit and axis.
    pub understood: Vec<Row>,
    /// The recording that further shots with a name join.
    joinable: BTreeMap<String, usize>,
}

/// A block, with its name and what is known of its circuit.
struct Found<'a> {
    name: Name,
    block: Block,
    context: Context<'a>,
    /// Sets apart the files whose names promise no others of the same circuit.
    number: usize,
}

pub fn gather(files: &[File], answers: Answers, intake: &mut Intake) -> Result<Dataset> {
    let unpacked = archive::unpack(files)?;
    let (descriptions, others): (Vec<&File>, Vec<&File>) = unpacked
        .iter()
        .map(|file| &**file)
        .partition(|file| layout::is_manifest(file) || layout::is_circuit(file));
    let (arrays, texts): (Vec<&File>, Vec<&File>) = others.iter().partition(|file| npy::is_npy(file));
    let (known, bundles) = (Known::from(&descriptions, intake)?, arrays::bundles(&arrays, intake)?);
    let is_alone = texts.iter().filter(|file| !Intake::is_other(file)).count() + bundles.len() == 1;
    let sources = texts
        .iter()
        .map(|&file| (file, None))
        .chain(bundles.iter().map(|bundle| (bundle.records, Some(bundle))));
    let mut found = Vec::new();
    for (number, (file, bundle)) in sources.enumerate() {
        let read = |intake: &mut Intake| find(file, bundle, number, answers, (&known, is_alone), intake);
        found.extend(intake.attempt(file, read)?.into_iter().flatten());
    }
    if found.is_empty() {
        let also = if descriptions.is_empty() { "" } else { " as well as their circuits" };
        return Err(intake.nothing_read(&format!("There are no shots to decode. Give their files{also}.")));
    }
    if answers.label == Some(Label::File) {
        found = label_by_file(found)?;
    }
    // Folders part circuits only where they must, so that X/run_X.01 and Z/run_Z.01 stay one.
    let mut seen = BTreeMap::new();
    let by_folder = found.iter().any(|Found { name, block, .. }| {
        *seen.entry((&name.key, name.axis, &block.circuit, block.axis)).or_insert(&name.folder)
            != &name.folder
    });
    let mut dataset = Dataset::default();
    for one in found {
        dataset.add(one, by_folder, intake)?;
    }
    if let absent @ 1.. = known.descriptions.len().saturating_sub(dataset.recordings.len()) {
        intake.notes.push(format!(
            "No shots were given for {absent} of the {} circuits described.",
            known.descriptions.len()
        ));
    }
    intake.finish()?;
    Ok(dataset)
}

fn find<'a>(
    file: &'a File,
    bundle: Option<&Bundle>,
    number: usize,
    answers: Answers,
    (known, is_alone): (&'a Known, bool),
    intake: &mut Intake,
) -> Attempt<Vec<Found<'a>>> {
    let path = bundle.map_or(&file.name, |bundle| &bundle.path);
    let (name, described) = known.identify(path, is_alone);
    let named = Ensemble::named_in(path);
    let context = Context { file, answers, described, sites: answers.sites.or(named.sites) };
    let unmatched = || {
        let example = known.descriptions.keys().next()?;
        Some(file.stray(format!(
            "no circuit given has this name. Name each file of shots after its circuit, as in {example}_X.01."
        )))
    };
    let blocks = match bundle {
        Some(bundle) => arrays::read(bundle, context).map(|block| vec![block]).map_err(Into::into),
        None => super::read(context, intake),
    };
    // Of a file that belongs to no circuit, nothing else matters. But a job's results name their own circuits.
    let blocks = match (blocks, unmatched().filter(|_| described.is_none() && !file.has_extension("json"))) {
        (Err(Unread::Refused(_)), Some(stray)) => return Err(stray),
        (blocks, _) => blocks?,
    };
    let is_several = blocks.iter().map(|block| &block.circuit).collect::<BTreeSet<_>>().len() > 1;
    let identify = |mut block: Block| {
        let is_described = |circuit: &&String| known.descriptions.contains_key(&Name::of(circuit).key);
        let own = block.own_name.as_ref().or(block.circuit.as_ref().filter(is_described));
        let (name, described) = match own.map(|own| known.identify(&format!("{}{own}", name.folder), false)) {
            Some((own, described)) => {
                block.circuit = None;
                (Name { axis: own.axis.or(name.axis), ..own }, described)
            }
            None => (name.clone(), described.filter(|_| !is_several)),
        };
        if let Some(stray) = unmatched().filter(|_| described.is_none()) {
            return Err(stray);
        }
        let own = block.own_name.as_deref().map(Ensemble::named_in).unwrap_or_default();
        block.ensemble = block.ensemble.or(own).or(named.clone());
        Ok(Found { name, block, context: Context { described, ..context }, number })
    };
    blocks.into_iter().map(identify).collect()
}

/// Joins the two files of each axis. The first by name has label 0.
fn label_by_file(mut found: Vec<Found>) -> Result<Vec<Found>> {
    let axis = |one: &Found| one.block.axis.or(one.name.axis).or(one.context.answers.axis).unwrap_or(Axis::Z);
    found.sort_by(|left, right| {
        (axis(left), &left.context.file.name).cmp(&(axis(right), &right.context.file.name))
    });
    if let Some(Found { context, block: Block { label: Some((_, source)), .. }, .. }) =
        found.iter().find(|one| one.block.label.is_some())
    {
        return Err(contradiction(context.file, "label", "file", &format!("takes its labels from {source}")));
    }
    let join = |group: &[Found<'_>]| {
        let names: Vec<&str> = group.iter().map(|one| one.context.file.name.as_str()).collect();
        let shape = |one: &'_ Found| (one.block.rows.width, one.block.spots.clone());
        match group {
            [zero, one] if shape(zero) == shape(one) => Ok(Block {
                format: zero.block.format,
                rows: Rows::labelled([&zero.block.rows, &one.block.rows]),
                axis: Some(axis(zero)),
                label: Some((zero.block.rows.width, format!("0 in {}, 1 in {}", names[0], names[1]))),
                spots: zero.block.spots.clone(),
                ensemble: zero.block.ensemble.clone(),
                ..Block::default()
            }),
            _ => {
                let (axis, names) = (axis(&group[0]).name(), listed(&names));
                let message = format!(
                    "label=file takes two files for each axis, with records alike. Along {axis} there are {names}."
                );
                Err(Error::in_setting("label", message))
            }
        }
    };
    let groups = found.chunk_by(|left, right| axis(left) == axis(right));
    groups
        .map(|group| {
            Ok(Found { name: Name::of(""), block: join(group)?, context: group[0].context, number: 0 })
        })
        .collect()
}

impl Dataset {
    fn add(
        &mut self,
        Found { name, mut block, context, number }: Found,
        by_folder: bool,
        intake: &mut Intake,
    ) -> Result<()> {
        let Context { file, answers, described, .. } = context;
        let arrangement = Arrangement::of(&block, context)?;
        let question = "does not say along which axis the reference was measured. Set label_axis to X, Y or Z, or end \
                        each file's name in _X, _Y or _Z.";
        let axis =
            block.axis.or(name.axis).or(answers.axis).ok_or_else(|| file.ask("label_axis", question))?;
        if let Some(given) = answers.axis.filter(|&given| given != axis) {
            return Err(contradiction(
                file,
                "label_axis",
                given.name(),
                &format!("has shots along {}", axis.name()),
            ));
        }
        let mut extent = described
            .map(|described| [described.depth, described.width])
            .or(block.extent)
            .unwrap_or(arrangement.extent());
        let stated = described.map(|described| Ensemble {
            sites: Some(described.width),
            rate: Some(described.rate),
            depth: Some(described.depth),
            tag: None,
        });
        let mut ensemble = stated.unwrap_or_else(|| block.ensemble.clone());
        if let Some(given) = answers.sites {
            let least = if arrangement.has_places { extent[1] } else { 0 };
            if least > given || ensemble.sites.is_some_and(|own| own != given) {
                let own = ensemble.sites.unwrap_or(least).max(least);
                return Err(contradiction(file, "L", given, &format!("has {}", plural(own, "site"))));
            }
            ensemble.sites = Some(given);
        }
        if arrangement.has_places && block.extent.is_none() {
            extent[1] = extent[1].max(ensemble.sites.unwrap_or(0).min(layout::MOST_STEPS_OR_SITES));
        }
        if let Some(rows) = without_copies(&block.rows) {
            let (given, kept, axis) = (block.rows.shots(), rows.shots(), axis.name());
            intake.note(file, format!(
                "its {given} shots along {axis} repeat in a way that independent shots cannot, as when a job is listed \
                 twice. The copies were left out, and {kept} shots count."
            ));
            block.rows = rows;
        }
        let shots = block.rows.shots();
        if shots < 2.0 {
            let count = plural(shots as usize, "shot");
            return Err(file.refuse(format!(
                "it has {count} along {}. Learning and scoring take two at least.",
                axis.name()
            )));
        }
        let folder = if by_folder && described.is_none() { name.folder.as_str() } else { "" };
        let title = format!(
            "{folder}{}{}",
            name.circuit,
            block.circuit.as_ref().map_or(String::new(), |circuit| format!(" {circuit}"))
        );
        let ones = block.rows.ones(arrangement.label) / shots;
        self.understood.push(row! {
            "file" => file.name.as_str(), "format" => block.format, "circuit" => title.as_str(),
            "axis" => axis.name(), "shots" => shots as u64, "bits" => arrangement.spots.len(),
            "label" => arrangement.describe_label(&block), "places" => arrangement.describe_places(),
            "label_ones" => (ones * 1e4).round() / 1e4,
        });
        // Five standard deviations.
        if (2.0 * ones - 1.0).abs() * shots.sqrt() > 5.0 && !(0.4..=0.6).contains(&ones) {
            let (share, axis) = (100.0 * ones, axis.name());
            intake.note(file, format!(
                "the label is 1 in {share:.0}% of the shots along {axis}. Half of a Bell pair gives 50%, so check which bit is the \
                 label, and whether shots were selected."
            ));
        }
        // Only a name that ends in an axis promises that other files hold the rest of the circuit.
        let apart = (name.axis.is_none() && described.is_none()).then_some(number);
        let key = format!("{} {ensemble:?} {apart:?}", title.to_lowercase());
        let index = *self.joinable.entry(key).or_insert(self.recordings.len());
        let Arrangement { spots, has_places, measurements, .. } = arrangement;
        if index == self.recordings.len() {
            let (sets, spots, described) = (Vec::new(), spots.clone(), described.cloned());
            self.recordings.push(Recording {
                name: title,
                sets,
                spots,
                has_places,
                described,
                extent,
                ensemble,
            });
        }
        let (is_reversed, has_label) = (block.is_reversed, block.label.is_some());
        let set = Set {
            axis,
            shots,
            file: file.name.clone(),
            rows: block.rows,
            measurements,
            is_reversed,
            has_label,
        };
        self.recordings[index].insert(file, set, &spots)
    }
}

impl Recording {
    fn insert(&mut self, file: &File, set: Set, spots: &[Spot]) -> Result<()> {
        if let Some(twin) = self.sets.iter().find(|other| other.axis == set.axis) {
            let axis = set.axis.name();
            return Err(file.refuse(format!(
                "{} has circuit {} along {axis} too. Give one of them, or rename one.",
                twin.file, self.name
            )));
        }
        if self.spots != spots {
            return Err(file.refuse(format!(
                "its name makes it the same circuit as {}, but their records differ.",
                self.sets[0].file
            )));
        }
        self.sets.insert(self.sets.partition_point(|other| other.axis < set.axis), set);
        Ok(())
    }
}
