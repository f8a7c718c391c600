//! The circuits of an entropy study as a zip, to run elsewhere. The decode study reads what comes back.

use super::entropy::Entropy;
use crate::{
    circuit::Brickwork,
    error::{Error, Result},
    formats::{File, MOST_BYTES, PlannedFile, archive, circuit_files, layout},
    settings::link,
};

/// `text` is a settings string or a link, of the entropy study.
pub fn ensemble(text: &str) -> Result<File> {
    let (Entropy { ensemble, depth, .. }, settings) = super::read(text)?;
    let (templates, count) = (ensemble.templates(|_| depth), ensemble.circuits);
    let files = templates.iter().flat_map(|&template| circuit_files("", template));
    let size: f64 = files.map(|file| count as f64 * file.bytes).sum();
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
    Ok(File::new("ensemble.zip", archive::pack(&mut [manifest].into_iter().chain(files))?))
}
