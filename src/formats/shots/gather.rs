//! Sorts the user's files into circuits, and settles each one's axis, label and places.

use super::{Answers, Block, Context, Label, Reading, Rows, arrays, names::Name};
use crate::{
    circuit::{Generator, Place},
    error::{Error, Result},
    formats::{
        File, archive,
        layout::{self, Layout, MOST_STEPS_OR_SITES, Spot, spot_name},
        text::plural,
    },
    report::Row,
    row,
    shots::{Axis, Shots},
};
use std::{collections::BTreeMap, sync::Arc};

/// One circuit's shots along one axis.
pub struct Set {
    pub axis: Axis,
    pub shots: f64,
    file: String,
    rows: Rows,
    /// For each bit of a row, its index in the record; nothing for the label.
    measurements: Vec<Option<usize>>,
}

impl Set {
    /// What its rows take.
    pub fn bytes(&self) -> f64 {
        self.rows.bytes()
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
    pub layout: Option<Layout>,
    /// Steps and sites.
    pub extent: [usize; 2],
}

#[derive(Default)]
pub struct Dataset {
    pub recordings: Vec<Recording>,
    /// What was understood: a row for each file, circuit and axis.
    pub understood: Vec<Row>,
    pub notes: Vec<String>,
    /// The recording that further files with a name join.
    joinable: BTreeMap<String, usize>,
}

/// What manifests and exported circuits say.
#[derive(Default)]
struct Known {
    layouts: BTreeMap<String, Layout>,
    has_manifest: bool,
    /// The name and axis of each circuit file.
    circuits: Vec<Name>,
}

impl Known {
    fn learn(&mut self, file: &File, key: String, layout: Layout) -> Result<()> {
        if self.layouts.get(&key).is_some_and(|earlier| *earlier != layout) {
            return Err(file.refuse(format!(
                "another file describes a different circuit called {key}. Decode them apart."
            )));
        }
        self.layouts.insert(key, layout);
        Ok(())
    }

    fn from(descriptions: &[&File]) -> Result<Self> {
        let mut known = Self::default();
        for file in descriptions.iter().filter(|file| layout::is_manifest(file)) {
            known.has_manifest = true;
            for (name, layout) in layout::read_manifest(file)? {
                known.learn(file, name.to_lowercase(), layout)?;
            }
        }
        for file in descriptions.iter().filter(|file| layout::is_circuit(file)) {
            let name = Name::of(&file.name);
            if !(known.has_manifest && known.layouts.contains_key(&name.key)) {
                let (layout, axis) = layout::read_circuit(file)?;
                known.learn(file, name.key.clone(), layout)?;
                known.circuits.push(Name { axis: Some(axis), ..name });
            }
        }
        Ok(known)
    }

    /// The file's name, with the axis of its circuit if that is the only one of that name. One file of shots
    /// beside one circuit belongs to it, whatever their names.
    fn identify(&self, file: &File, is_alone: bool) -> Result<(Name, Option<&Layout>)> {
        let mut name = Name::of(&file.name);
        let is_pair = is_alone && self.layouts.len() == 1 && !self.has_manifest;
        let mut axes = self
            .circuits
            .iter()
            .filter(|circuit| is_pair || circuit.key == name.key)
            .map(|circuit| circuit.axis);
        let first = axes.next().flatten();
        name.axis = name.axis.or(first.filter(|_| axes.all(|axis| axis == first)));
        let layout = self.layouts.get(&name.key).or(self.layouts.values().next().filter(|_| is_pair));
        match self.layouts.keys().next() {
            Some(example) if layout.is_none() => Err(file.refuse(format!(
                "no circuit given has this name. Name each file of shots after its circuit, as in {example}_X.01."
            ))),
            _ => Ok((name, layout)),
        }
    }
}

pub fn gather(files: &[File], answers: Answers) -> Result<Dataset> {
    let unpacked = archive::unpack(files)?;
    let (descriptions, others): (Vec<&File>, Vec<&File>) = unpacked
        .iter()
        .map(|file| &**file)
        .partition(|file| layout::is_manifest(file) || layout::is_circuit(file));
    let (mut labels, shots): (Vec<&File>, Vec<&File>) =
        others.iter().partition(|file| arrays::is_labels(file));
    let known = Known::from(&descriptions)?;
    let mut dataset = Dataset::default();
    for file in &shots {
        let (name, layout) = known.identify(file, shots.len() == 1)?;
        let own_name = Name::of(&file.name);
        let partner = labels.iter().position(|labels| shots.len() == 1 || Name::of(&labels.name) == own_name);
        let partner =
            partner.filter(|_| crate::formats::npy::is_npy(file)).map(|index| labels.swap_remove(index));
        let context = Context { answers, layout, labels: partner };
        dataset.add(file, &name, super::read(file, context)?, context)?;
    }
    if let Some(file) = labels.first() {
        return Err(file.refuse(
            "these labels match no array of records. Name the pair NAME_images.npy and NAME_labels.npy.",
        ));
    }
    if dataset.recordings.is_empty() {
        let also = if descriptions.is_empty() { "" } else { " as well as their circuits" };
        return Err(Error::refused(format!("There are no shots to decode. Give their files{also}.")));
    }
    let absent = known.layouts.len().saturating_sub(dataset.recordings.len());
    if absent > 0 {
        let note =
            format!("No shots were given for {absent} of the {} circuits described.", known.layouts.len());
        dataset.notes.push(note);
    }
    Ok(dataset)
}

/// Where a file's bits go.
struct Arrangement {
    label: usize,
    spots: Vec<Spot>,
    has_places: bool,
    measurements: Vec<Option<usize>>,
}

impl Arrangement {
    fn of(file: &File, reading: &Reading, context: Context) -> Result<Self> {
        let width = reading.blocks.first().map_or(1, |block| block.rows.width);
        let question = "does not say which bit is the reference's outcome. Set label to first, last or its position \
                        from 0, or add the exported circuit or its manifest.";
        let label = reading.label.or(context.layout.map(|_| Label::Last)).or(context.answers.label);
        let label = match label.ok_or_else(|| file.ask("label", question))? {
            Label::Last => width - 1,
            Label::At(bit) if bit < width => bit,
            Label::At(bit) => {
                return Err(
                    file.ask("label", &format!("has bits 0 to {}, so label cannot be {bit}.", width - 1))
                );
            }
        };
        let mut own = reading.spots.clone();
        own.iter_mut().for_each(|spots| _ = spots.remove(label));
        let described = context.layout.map(|layout| &layout.spots);
        if let Some(bits) = described.map(Vec::len).filter(|&bits| bits + 1 != width) {
            let cause =
                format!("its shots have {}, and its circuit gives {bits} and a label.", plural(width, "bit"));
            return Err(file.refuse(cause));
        }
        let has_places = own.is_some() || described.is_some();
        let spots =
            own.or(described.cloned()).unwrap_or_else(|| (0..width - 1).map(|bit| [1, bit]).collect());
        let mut ranked: Vec<[usize; 3]> =
            (0..).zip(&spots).map(|(index, &[step, site])| [step, site, index]).collect();
        ranked.sort_unstable();
        let mut measurements = vec![None; width];
        for (measurement, &[_, _, index]) in ranked.iter().enumerate() {
            measurements[index + usize::from(index >= label)] = Some(measurement);
        }
        let spots: Vec<Spot> = ranked.iter().map(|&[step, site, _]| [step, site]).collect();
        if let Some(pair) = spots.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(file.refuse(format!("two columns are named {}.", spot_name(pair[0]))));
        }
        if let Some(&far) = spots.iter().find(|spot| has_places && spot[0].max(spot[1]) > MOST_STEPS_OR_SITES)
        {
            return Err(file.refuse(format!(
                "{} is past the limit of {MOST_STEPS_OR_SITES} steps or sites.",
                spot_name(far)
            )));
        }
        if described.is_some_and(|described| *described != spots) {
            return Err(file.refuse("its columns name other places than its circuit has."));
        }
        Ok(Self { label, spots, has_places, measurements })
    }

    fn extent(&self) -> [usize; 2] {
        self.spots.iter().fold([1, 1], |[steps, sites], &[step, site]| [steps.max(step), sites.max(site + 1)])
    }
}

impl Dataset {
    fn add(&mut self, file: &File, name: &Name, reading: Reading, context: Context) -> Result<()> {
        let arrangement = Arrangement::of(file, &reading, context)?;
        // Only a name that ends in an axis promises that other files hold the rest of the circuit.
        let joins = name.axis.is_some() && reading.blocks.len() == 1 || context.layout.is_some();
        let extent = context
            .layout
            .map(|layout| [layout.depth, layout.width])
            .or(reading.extent)
            .unwrap_or(arrangement.extent());
        let mut own = BTreeMap::new();
        for Block { circuit, axis, rows } in reading.blocks {
            let question = "does not say along which axis the reference was measured. Set label_axis to X, Y or Z, or \
                            end each file's name in _X, _Y or _Z.";
            let axis = axis
                .or(name.axis)
                .or(context.answers.axis)
                .ok_or_else(|| file.ask("label_axis", question))?;
            let title =
                circuit.map_or_else(|| name.circuit.clone(), |circuit| format!("{} {circuit}", name.circuit));
            let shots = rows.shots();
            if shots < 2.0 {
                let count = plural(shots as usize, "shot");
                return Err(file.refuse(format!(
                    "it has {count} along {}. Learning and scoring take two at least.",
                    axis.name()
                )));
            }
            let ones = rows.ones(arrangement.label) / shots;
            self.understood.push(row! {
                "file" => file.name.as_str(), "format" => reading.format.name(), "circuit" => title.as_str(),
                "axis" => axis.name(), "shots" => shots as u64, "bits" => arrangement.spots.len(),
                "label" => describe_label(&arrangement, reading.label.is_some(), context),
                "places" => describe_places(&arrangement), "label_ones" => (ones * 1e4).round() / 1e4,
            });
            // Five standard deviations.
            if (2.0 * ones - 1.0).abs() * shots.sqrt() > 5.0 && !(0.4..=0.6).contains(&ones) {
                self.notes.push(format!(
                    "{}: the label is 1 in {:.0}% of the shots along {}. Half of a Bell pair gives 50%, so check which bit \
                     is the label, and whether shots were selected.",
                    file.name, 100.0 * ones, axis.name()
                ));
            }
            let indices = if joins { &mut self.joinable } else { &mut own };
            let index = *indices.entry(title.to_lowercase()).or_insert(self.recordings.len());
            if index == self.recordings.len() {
                let (spots, has_places, layout) =
                    (arrangement.spots.clone(), arrangement.has_places, context.layout.cloned());
                self.recordings.push(Recording {
                    name: title,
                    sets: Vec::new(),
                    spots,
                    has_places,
                    layout,
                    extent,
                });
            }
            let set = Set {
                axis,
                shots,
                file: file.name.clone(),
                rows,
                measurements: arrangement.measurements.clone(),
            };
            self.recordings[index].insert(file, set, &arrangement.spots)?;
        }
        self.notes.extend(reading.notes);
        Ok(())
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

fn describe_label(arrangement: &Arrangement, is_marked: bool, context: Context) -> String {
    match context.labels {
        Some(labels) => labels.name.clone(),
        None if is_marked => "its own column".into(),
        None if arrangement.label == arrangement.spots.len() => "last measured".into(),
        None if arrangement.label == 0 => "first measured".into(),
        None => format!("bit {}", arrangement.label),
    }
}

fn describe_places(arrangement: &Arrangement) -> String {
    match arrangement.spots[..] {
        _ if !arrangement.has_places => "not named".into(),
        [] => "none".into(),
        [only] => spot_name(only),
        [first, .., last] => format!("{} … {}", spot_name(first), spot_name(last)),
    }
}
