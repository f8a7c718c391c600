//! Shots as NumPy arrays: the paper's images [shots, T, L], with 0 where nothing was measured and ±1 where
//! something was, or rows of bits [shots, bits].

use super::{
    Block, Context, EITHER_WAY, Ensemble, MOST_BITS,
    columns::{LABEL, is_label},
    names::Name,
    rows::Coding,
};
use crate::{
    error::Result,
    formats::{
        File, Intake,
        intake::{listed, names::plain, npy::Array},
        layout::Spot,
    },
};
use std::collections::BTreeMap;

/// An array of records, with what goes with it.
pub struct Bundle<'a> {
    /// What stands for the file's name.
    pub path: String,
    pub records: &'a File,
    labels: Option<&'a File>,
    ensemble: Ensemble,
}

/// The archive that an array came from, if any, and its name there.
fn archive_of(file: &File) -> Option<(&str, &str)> {
    let (archive, member) = file.name.rsplit_once('/')?;
    archive
        .to_ascii_lowercase()
        .ends_with(".npz")
        .then(|| (archive, member.strip_suffix(".npy").unwrap_or(member)))
}

/// Whether it has one value for each shot.
fn is_labels(file: &File, array: &Array) -> bool {
    array.shape.len() == 1
        || array.shape.get(1..) == Some(&[1]) && file.base_name().to_lowercase().contains("label")
}

/// Pairs each array of records with its labels: by their archive, or else by their names.
pub fn bundles<'a>(files: &[&'a File], intake: &mut Intake) -> Result<Vec<Bundle<'a>>> {
    let (mut bundles, mut loose) = (Vec::new(), Vec::new());
    for group in files.chunk_by(|left, right| {
        archive_of(left).zip(archive_of(right)).is_some_and(|(left, right)| left.0 == right.0)
    }) {
        match archive_of(group[0]) {
            Some((archive, _)) => from_archive(archive, group, intake, &mut bundles, &mut loose)?,
            None => loose.push((group[0].name.clone(), group[0], Ensemble::default())),
        }
    }
    let (mut labels, first) = (BTreeMap::new(), bundles.len());
    let key = |path: &str| {
        let Name { folder, key, axis, .. } = Name::of(path);
        (folder, key, axis)
    };
    for (path, file, ensemble) in loose {
        let Some(array) = intake.attempt(file, |_| Ok(Array::read(file)?))? else { continue };
        if !is_labels(file, &array) {
            bundles.push(Bundle { path, records: file, labels: None, ensemble });
        } else if let Some(other) = labels.insert(key(&path), file) {
            return Err(
                file.refuse(format!("{} has labels for the same shots. Give one of them.", other.name))
            );
        }
    }
    if let ([only], 1) = (&mut bundles[first..], labels.len()) {
        only.labels = labels.pop_first().map(|(_, file)| file);
        // Beside y.npy, X.npy is no axis.
        if only.labels.is_some_and(|labels| labels.base_name().eq_ignore_ascii_case("y.npy")) {
            only.path = Name::of(&only.path).folder;
        }
    }
    for bundle in bundles[first..].iter_mut().filter(|bundle| bundle.labels.is_none()) {
        bundle.labels = labels.remove(&key(&bundle.path));
    }
    for file in labels.into_values() {
        let cause = "these values match no array of records. If they are labels, name the pair NAME_images.npy and NAME_labels.npy.";
        // Records that lost their labels would be read with one of their own bits as the label.
        if bundles.iter().any(|bundle| bundle.labels.is_none()) && file.name.to_lowercase().contains("label")
        {
            return Err(file.refuse(cause));
        }
        intake.attempt::<()>(file, |_| Err(file.stray(cause)))?;
    }
    Ok(bundles)
}

/// With one array of records, the archive's name says the circuit and axis, and the arrays' names say only their roles.
fn from_archive<'a>(
    archive: &str,
    members: &[&'a File],
    intake: &mut Intake,
    bundles: &mut Vec<Bundle<'a>>,
    loose: &mut Vec<(String, &'a File, Ensemble)>,
) -> Result<()> {
    let name = |file: &'a File| archive_of(file).map_or("", |(_, member)| member);
    let whole = File::new(archive, "");
    let (mut records, mut vectors, mut unused, mut ensemble) =
        (Vec::new(), Vec::new(), Vec::new(), Ensemble::default());
    for &file in members {
        match Array::read(file) {
            _ if intake.is_given("unused", name(file)) => unused.push(name(file)),
            Ok(array) if array.items() == 1 && name(file) == "L" => {
                ensemble.sites = Some(array.real(0) as usize)
            }
            Ok(array) if array.items() == 1 && name(file) == "p" => {
                ensemble.rate = Some(array.real(0)).filter(|rate| rate.is_finite())
            }
            Ok(array) if array.items() == 1 => unused.push(name(file)),
            Ok(array) if is_labels(file, &array) => vectors.push((file, array.shape[0])),
            Ok(array) => records.push((file, array.shape[0])),
            // Text and objects, such as a date or a dictionary of settings.
            Err(_) if file.bytes.len() < 10_000 && members.len() > 2 => unused.push(name(file)),
            Err(error) => return Err(error),
        }
    }
    if let Some(&given) = records.iter().find(|(file, _)| intake.is_given("bits", name(file))) {
        unused.extend(
            std::mem::replace(&mut records, vec![given])
                .iter()
                .filter(|other| !std::ptr::eq(other.0, given.0))
                .map(|other| name(other.0)),
        );
    }
    let has_axis = |file: &'a File| Name::of(name(file)).axis.is_some();
    match records[..] {
        [(file, shots)] if !has_axis(file) || name(file).len() == 1 => {
            let (per_shot, others): (Vec<_>, Vec<_>) =
                vectors.iter().partition(|&&(file, length)| length == shots || is_label(&plain(name(file))));
            unused.extend(others.iter().map(|(file, _)| name(file)));
            let given = per_shot.iter().position(|(file, _)| intake.is_given(LABEL.name, name(file)));
            if per_shot.len() > 1 && given.is_none() {
                let names: Vec<&str> = per_shot.iter().map(|(file, _)| name(file)).collect();
                let question = format!(
                    "has a value for each shot in {}. Name the labels, as in columns=label:{}; the others are then not used.",
                    listed(&names),
                    names[0]
                );
                return Err(whole.ask("columns", &question));
            }
            let labels = per_shot.get(given.unwrap_or(0)).map(|&(file, _)| file);
            unused.extend(
                per_shot
                    .iter()
                    .filter(|(file, _)| Some(&file.name) != labels.map(|labels| &labels.name))
                    .map(|(file, _)| name(file)),
            );
            bundles.push(Bundle { path: archive.into(), records: file, labels, ensemble });
        }
        [_, _, ..] if !records.iter().all(|&(file, _)| has_axis(file)) => {
            let names: Vec<&str> = records.iter().map(|(file, _)| name(file)).collect();
            let question = format!(
                "has several arrays that could be records: {}. Name one, as in columns=bits:{}.",
                listed(&names),
                names[0]
            );
            return Err(whole.ask("columns", &question));
        }
        [] if vectors.is_empty() => {
            _ = intake.attempt::<()>(&whole, |_| Err(whole.stray("it holds no array of records.")))?
        }
        _ => loose.extend(
            records
                .iter()
                .chain(&vectors)
                .map(|&(file, _)| (format!("{archive}.{}", name(file)), file, ensemble.clone())),
        ),
    }
    intake.note_unused(&whole, &unused);
    Ok(())
}

pub fn read(bundle: &Bundle, context: Context) -> Result<Block> {
    let (file, array) = (bundle.records, Array::read(bundle.records)?);
    let (shots, steps, sites, is_image) = match array.shape[..] {
        [shots, bits] => (shots, 1, bits, false),
        [shots, steps, sites] | [shots, steps, sites, 1] => (shots, steps, sites, true),
        ref shape => {
            return Err(
                file.refuse(format!("its shape is {shape:?}, and not [shots, T, L] or [shots, bits]."))
            );
        }
    };
    if steps * sites > MOST_BITS {
        return Err(file.refuse(format!(
            "its shape is {:?}, which is past the limit of {} bits in a shot.",
            array.shape, MOST_BITS
        )));
    }
    context.require_format(
        if is_image { &[] } else { EITHER_WAY },
        if is_image { "an array of images" } else { "an array of bits" },
    )?;
    let is_reversed = context.is_reversed(Some(false))?;
    let [shot_stride, step_stride, site_stride] =
        [0, 1, 1 + usize::from(is_image)].map(|axis| array.strides[axis]);
    let offset = |pixel: usize| pixel / sites * step_stride + pixel % sites * site_stride;
    let value = |shot: usize, pixel: usize| array.real(shot * shot_stride + offset(pixel));
    // Without a −1, the values are bits, unless the same places are 0 in every image and no others are.
    let is_fixed = |pixel: usize| (1..shots).all(|shot| value(shot, pixel) == value(0, pixel));
    let is_signed =
        (0..array.items()).any(|item| array.real(item) < 0.0) || is_image && (0..steps * sites).all(is_fixed);
    let mut measured: Vec<usize> =
        (0..steps * sites).filter(|&pixel| !is_signed || value(0, pixel) != 0.0).collect();
    if let Some(described) = context.described.filter(|_| is_image && !is_signed) {
        // Bit 0 looks like no measurement, so only the circuit tells them apart.
        let first_step = usize::from(steps == described.depth);
        measured.retain(|pixel| {
            described.spots.binary_search(&Spot::at(pixel / sites + first_step, pixel % sites)).is_ok()
        });
    }
    if is_reversed {
        measured.reverse();
    }
    let mut pixels: Vec<(usize, Option<usize>)> =
        (0..steps * sites).map(|pixel| (offset(pixel), None)).collect();
    measured.iter().enumerate().for_each(|(bit, &pixel)| pixels[pixel].1 = Some(bit));

    let labels = bundle.labels.map(|labels| Ok((labels, Array::read(labels)?))).transpose()?;
    if let Some((other, array)) = labels.as_ref().filter(|(_, array)| array.shape[0] != shots) {
        return Err(
            other.refuse(format!("it has {} labels, and {} has {shots} shots.", array.shape[0], file.name))
        );
    }
    let width = measured.len() + usize::from(labels.is_some());
    if width == 0 {
        return Err(file.refuse("its first image is all 0, so it holds no outcome. Add an array of labels."));
    }
    let (mut rows, mut coding) = (context.rows(width, shots)?, Coding::new(width));
    for shot in 0..shots {
        let row = rows.push(None);
        for (pixel, &(offset, bit)) in pixels.iter().enumerate() {
            let value = array.real(shot * shot_stride + offset);
            let stored = match bit {
                Some(bit) if !is_signed || value != 0.0 => coding.store(row, bit, value),
                None if value == 0.0 => Ok(()),
                _ => Err(
                    "unlike the first shot. The shots of one circuit have ±1 in the same places, and 0 elsewhere.",
                ),
            };
            stored.map_err(|cause| {
                let step = if is_image { format!(", {}", pixel / sites) } else { String::new() };
                file.refuse(format!("item [{shot}{step}, {}] is {value}, {cause}", pixel % sites))
            })?;
        }
        if let Some((file, labels)) = &labels {
            let value = labels.real(shot);
            coding
                .store(row, width - 1, value)
                .map_err(|cause| file.refuse(format!("item [{shot}] is {value}, {cause}")))?;
        }
    }
    rows.flip(&coding.signed_columns());
    // A manifest knows better whether row 0 is step 0 or step 1.
    let has_places = is_image && context.described.is_none();
    let extent = (has_places && labels.is_some()).then_some([steps, sites]);
    Ok(Block {
        format: "NumPy",
        rows,
        is_reversed: (!is_image).then_some(is_reversed),
        label: labels.map(|(labels, _)| (width - 1, labels.name.clone())),
        spots: has_places
            .then(|| measured.iter().map(|pixel| Spot::at(pixel / sites + 1, pixel % sites)).collect()),
        extent,
        // Images of different widths are of different sizes, or of different windows.
        ensemble: bundle.ensemble.clone().or(Ensemble {
            sites: extent.map(|_| sites).filter(|_| context.sites.is_none()),
            ..Ensemble::default()
        }),
        ..Block::default()
    })
}
