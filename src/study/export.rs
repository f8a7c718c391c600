//! Circuits as a zip, to run elsewhere, and the same circuits made again when their shots come back.

use super::{
    Study,
    critical::Critical,
    design::{self, Design},
    entropy::Entropy,
};
use crate::{
    circuit::{Axis, Brickwork, Noise, Source},
    error::{Error, Result},
    formats::{
        File, MOST_BYTES, PlannedFile, archive, circuit_files,
        circuits::qasm2,
        layout::{self, Spot},
        shots::{Recording, SPARE_SHOTS},
    },
    known::Labelled,
    settings::link,
    shots::Shots,
    simulate::{self, Batch},
};
use std::sync::Arc;

/// Of a longer record, only the first steps are checked. A wrong order shows in those too.
const MOST_CHECKED_BITS: usize = 600;

/// Circuits are checked until they have taken about this many operations, which is about a second.
const CHECKING_WORK: f64 = 2e9;

/// What a link exports.
pub enum Exported {
    /// An entropy study's templates, and how many circuits each has. All go out, along all three axes.
    Ensemble(Vec<Brickwork>, u64),
    Design(Design),
}

impl Exported {
    /// With the link spelled out.
    fn read(text: &str) -> Result<(Self, String)> {
        let (exported, settings) = match super::parse(text)?.0.name {
            Entropy::NAME => {
                let (Entropy { ensemble, depth, .. }, settings) = super::read(text)?;
                (Self::Ensemble(ensemble.templates(|_| depth), ensemble.circuits), settings)
            }
            Critical::NAME => {
                let (Critical { design, .. }, settings) = super::read(text)?;
                let message = "decoder must be model to export the circuits of study=critical.";
                (Self::Design(design.ok_or_else(|| Error::in_setting("decoder", message))?), settings)
            }
            _ => return Err(Error::in_setting("study", "study must be entropy or critical here.")),
        };
        Ok((exported, link::write(&settings.pairs())))
    }
}

/// `text` is a settings string or a link: of the entropy study, or of the critical study with `decoder=model`.
pub fn ensemble(text: &str) -> Result<File> {
    match Exported::read(text)? {
        (Exported::Ensemble(templates, count), link) => along_all_axes(&templates, count, &link),
        (Exported::Design(design), link) => design::export::archive(&design, &link),
    }
}

/// The limit is half of what decode accepts, so that the archive can come back beside its shots.
pub(super) fn require_room(bytes: f64, remedy: &str) -> Result<()> {
    let (size, limit) = (bytes / 1e6, MOST_BYTES / 2e6);
    let message = format!("The archive would hold {size:.0} MB; the limit is {limit} MB. {remedy}");
    if size <= limit { Ok(()) } else { Err(Error::in_setting("circuits", message)) }
}

/// The stem of the files of one of a template's `count` members.
pub(super) fn circuit_name(template: &Brickwork, member: u64, count: u64) -> String {
    let (Brickwork { width, depth, rate, .. }, digits) = (template, (count - 1).to_string().len());
    format!("L{width}_T{depth}_p{rate}_c{member:0digits$}")
}

fn along_all_axes(templates: &[Brickwork], count: u64, link: &str) -> Result<File> {
    let bytes = |extension: &str| {
        let files = templates.iter().flat_map(|&template| circuit_files("", template));
        files.filter(|file| file.name.ends_with(extension)).map(|file| count as f64 * file.bytes).sum::<f64>()
    };
    let size = bytes("");
    require_room(size, "Lower circuits, or export one L and p at a time.")?;
    let named =
        |template: &Brickwork, index: u64| (circuit_name(template, index, count), template.member(index));
    let circuits: Vec<_> =
        templates.iter().flat_map(|template| (0..count).map(move |index| named(template, index))).collect();
    let manifest = layout::manifest(link, &circuits);
    let files =
        circuits.iter().flat_map(|(name, circuit)| circuit_files(name, *circuit)).map(PlannedFile::make);
    let has_room = require_room(size + bytes(".qasm"), "").is_ok();
    let older = circuits.iter().filter(|_| has_room).flat_map(|(name, circuit)| {
        Axis::ALL.map(|axis| {
            File::new(format!("{name}_{}.qasm2", axis.name()), qasm2(&(*circuit).into(), Some(axis)))
        })
    });
    Ok(File::new("ensemble.zip", archive::pack(&mut [manifest].into_iter().chain(files).chain(older))?))
}

/// Makes recordings' circuits again from the links in their manifests. It keeps the last link that it read.
#[derive(Default)]
pub struct Origins(Option<(Arc<str>, Exported)>);

impl Origins {
    pub fn of(&mut self, recording: &Recording) -> Result<&Exported> {
        let name = &recording.name;
        let link =
            recording.described.as_ref().and_then(|described| described.link.clone()).ok_or_else(|| {
                let message = format!(
                    "decoder=model must be told the circuit of {name}. Add the manifest.json of its export."
                );
                Error::in_setting("decoder", message)
            })?;
        let known = match self.0.take().filter(|(last, _)| *last == link) {
            Some(known) => known,
            None => {
                let unread = |error| {
                    Error::refused(format!("The link in the manifest of {name} cannot be read: {error}"))
                };
                (link.clone(), Exported::read(&link).map_err(unread)?.0)
            }
        };
        Ok(&self.0.insert(known).1)
    }

    pub fn circuit(&mut self, recording: &Recording) -> Result<Brickwork> {
        let (Exported::Ensemble(templates, count)
        | Exported::Design(Design { templates, circuits: count, .. })) = self.of(recording)?;
        let find = || {
            let described = recording.described.as_ref()?;
            let is_meant = |own: &&Brickwork| {
                (own.width, own.depth, own.rate) == (described.width, described.depth, described.rate)
            };
            let member = recording
                .name
                .to_lowercase()
                .rsplit_once("_c")?
                .1
                .parse()
                .ok()
                .filter(|member| member < count)?;
            let circuit = templates.iter().find(is_meant)?.member(member);
            let spots = circuit.places().into_iter().map(|place| Spot::of(place, described.site));
            spots.eq(described.spots.iter().copied()).then_some(circuit)
        };
        let name = &recording.name;
        find().ok_or_else(|| {
            Error::refused(format!("The manifest's link does not give its circuit {name}. It was edited."))
        })
    }
}

/// Noiseless shots along X, Y and Z of the Clifford circuit that a recording's manifest names. A design's circuit has
/// one axis, which stands for all three.
pub fn ideal_shots() -> impl FnMut(&Recording) -> Option<Vec<Shots>> {
    let (mut work, mut origins) = (0.0, Origins::default());
    move |recording| {
        let described = recording.described.as_ref()?;
        let member = origins.circuit(recording).ok().filter(Brickwork::is_clifford)?;
        let depth =
            described.spots.get(MOST_CHECKED_BITS).map_or(member.depth, |spot| spot.step.saturating_sub(1));
        let circuit = Brickwork { depth, noise: Noise::default(), ..member };
        let bits = described.spots.partition_point(|spot| spot.step <= depth);
        let own_work =
            circuit.gate_count() * (100.0 + circuit.width as f64 / 10.0) + 1e5 + 60.0 * (bits * bits) as f64;
        (work + own_work < CHECKING_WORK && depth > 0).then(|| work += own_work)?;
        let (count, mut rng) = (bits + 1 + SPARE_SHOTS, circuit.seed.generator());
        if described.axis.is_some() {
            let mut labelled = Labelled::without_reference(member)?;
            labelled.circuit = circuit;
            return Some(vec![labelled.sample(count, &mut rng); 3]);
        }
        let sets = simulate::sample(&circuit, &Axis::ALL.map(|axis| Batch::new(axis, count)), &mut rng);
        Some(sets.into_iter().map(|set| set.shots).collect())
    }
}
