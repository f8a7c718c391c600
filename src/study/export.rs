//! The circuits of an entropy study as a zip, to run elsewhere. The decode study reads what comes back.

use super::entropy::Entropy;
use crate::{
    circuit::{Axis, Brickwork, Noise, Source},
    error::{Error, Result},
    formats::{
        File, MOST_BYTES, PlannedFile, archive, circuit_files,
        circuits::qasm2,
        layout,
        shots::{Recording, SPARE_SHOTS},
    },
    settings::link,
    shots::Shots,
    simulate::{self, Batch},
};

/// Of a longer record, only the first steps are checked. A wrong order shows in those too.
const MOST_CHECKED_BITS: usize = 600;

/// Circuits are checked until they have taken about this many operations, which is about a second.
const CHECKING_WORK: f64 = 2e9;

/// `text` is a settings string or a link, of the entropy study.
pub fn ensemble(text: &str) -> Result<File> {
    let (Entropy { ensemble, depth, .. }, settings) = super::read(text)?;
    let (templates, count) = (ensemble.templates(|_| depth), ensemble.circuits);
    let bytes = |extension: &str| {
        let files = templates.iter().flat_map(|&template| circuit_files("", template));
        files.filter(|file| file.name.ends_with(extension)).map(|file| count as f64 * file.bytes).sum::<f64>()
    };
    let size = bytes("");
    // Half of what decode accepts, so that the archive can come back beside its shots.
    if size > MOST_BYTES / 2.0 {
        let (size, limit) = (size / 1e6, MOST_BYTES / 2e6);
        let message = format!(
            "The archive would hold {size:.0} MB; the limit is {limit} MB. Lower circuits, or export one L and p at a time."
        );
        return Err(Error::in_setting("circuits", message));
    }
    let digits = (count - 1).to_string().len();
    let named = |template: &Brickwork, index: u64| {
        let Brickwork { width, rate, .. } = template;
        (format!("L{width}_T{depth}_p{rate}_c{index:0digits$}"), template.member(index))
    };
    let circuits: Vec<_> =
        templates.iter().flat_map(|template| (0..count).map(move |index| named(template, index))).collect();
    let manifest = layout::manifest(&link::write(&settings.pairs()), &circuits);
    let files =
        circuits.iter().flat_map(|(name, circuit)| circuit_files(name, *circuit)).map(PlannedFile::make);
    let has_room = size + bytes(".qasm") <= MOST_BYTES / 2.0;
    let older = circuits.iter().filter(|_| has_room).flat_map(|(name, circuit)| {
        Axis::ALL.map(|axis| {
            File::new(format!("{name}_{}.qasm2", axis.name()), qasm2(&(*circuit).into(), Some(axis)))
        })
    });
    Ok(File::new("ensemble.zip", archive::pack(&mut [manifest].into_iter().chain(files).chain(older))?))
}

/// Noiseless shots of the circuit that a recording's manifest names, made again from the manifest's link.
pub fn ideal_shots() -> impl FnMut(&Recording) -> Option<Vec<Shots>> {
    let mut work = 0.0;
    move |recording| {
        let described = recording.described.as_ref()?;
        let (Entropy { ensemble, depth, .. }, _) = super::read(described.link.as_deref()?).ok()?;
        let is_meant = |own: &Brickwork| {
            (own.width, own.depth, own.rate) == (described.width, described.depth, described.rate)
        };
        let template =
            ensemble.templates(|_| depth).into_iter().find(is_meant).filter(Brickwork::is_clifford)?;
        let member = template.member(recording.name.to_lowercase().rsplit_once("_c")?.1.parse().ok()?);
        let depth = described.spots.get(MOST_CHECKED_BITS).map_or(depth, |spot| spot.step.saturating_sub(1));
        let circuit = Brickwork { depth, noise: Noise::default(), ..member };
        let bits = described.spots.partition_point(|spot| spot.step <= depth);
        let own_work =
            circuit.gate_count() * (100.0 + circuit.width as f64 / 10.0) + 1e5 + 60.0 * (bits * bits) as f64;
        (work + own_work < CHECKING_WORK && depth > 0).then(|| work += own_work)?;
        let spots = circuit.places().into_iter().map(|place| layout::Spot::of(place, described.site));
        let batches = Axis::ALL.map(|axis| Batch::new(axis, bits + 1 + SPARE_SHOTS));
        let sets = spots
            .eq(described.spots[..bits].iter().copied())
            .then(|| simulate::sample(&circuit, &batches, &mut circuit.seed.generator()))?;
        Some(sets.into_iter().map(|set| set.shots).collect())
    }
}
