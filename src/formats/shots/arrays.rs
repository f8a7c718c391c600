//! Shots as NumPy arrays: the paper's images [shots, T, L], with 0 where nothing was measured and ±1 where
//! something was, or rows of bits [shots, bits].

use super::{Context, Format, Label, Reading, Rows, rows::Coding};
use crate::{
    error::Result,
    formats::{
        File,
        npy::{self, Array},
    },
};

/// Whether this is an array with one value for each shot.
pub fn is_labels(file: &File) -> bool {
    let is_named_so = file.name.to_lowercase().contains("label");
    npy::is_npy(file)
        && Array::read(file)
            .is_ok_and(|array| array.shape.len() == 1 || is_named_so && array.shape.get(1..) == Some(&[1]))
}

pub fn read(file: &File, context: Context) -> Result<Reading> {
    let array = Array::read(file)?;
    let (shots, steps, sites, is_image) = match array.shape[..] {
        [shots, bits] => (shots, 1, bits, false),
        [shots, steps, sites] | [shots, steps, sites, 1] => (shots, steps, sites, true),
        ref shape => {
            return Err(
                file.refuse(format!("its shape is {shape:?}, and not [shots, T, L] or [shots, bits]."))
            );
        }
    };
    let [shot_stride, step_stride, site_stride] =
        [0, 1, 1 + usize::from(is_image)].map(|axis| array.strides[axis]);
    let offset = |pixel: usize| pixel / sites * step_stride + pixel % sites * site_stride;
    let first_shot = |pixel: usize| array.real(offset(pixel));
    let is_signed = is_image
        || (0..shots.min(100) * sites)
            .any(|at| array.real(at / sites * shot_stride + offset(at % sites)) < 0.0);
    let measured: Vec<usize> =
        (0..steps * sites).filter(|&pixel| !is_signed || first_shot(pixel) != 0.0).collect();
    let mut pixels: Vec<(usize, Option<usize>)> =
        (0..steps * sites).map(|pixel| (offset(pixel), None)).collect();
    measured.iter().enumerate().for_each(|(bit, &pixel)| pixels[pixel].1 = Some(bit));

    let labels = context.labels.map(|labels| Ok((labels, Array::read(labels)?))).transpose()?;
    if let Some((other, array)) = labels.as_ref().filter(|(_, array)| array.shape[0] != shots) {
        return Err(
            other.refuse(format!("it has {} labels, and {} has {shots} shots.", array.shape[0], file.name))
        );
    }
    let width = measured.len() + usize::from(labels.is_some());
    if width == 0 {
        return Err(file.refuse("its first image is all 0, so it holds no outcome. Add an array of labels."));
    }
    let (mut rows, mut coding) = (Rows::with_capacity(width, shots), Coding::new(width));
    for shot in 0..shots {
        let row = rows.push(None);
        for (pixel, &(offset, bit)) in pixels.iter().enumerate() {
            let value = array.real(shot * shot_stride + offset);
            let stored = match bit {
                _ if is_signed && (value == 0.0) == bit.is_some() => Err(
                    "unlike the first shot. The shots of one circuit have ±1 in the same places, and 0 elsewhere.",
                ),
                Some(bit) => coding.store(row, bit, value),
                None => Ok(()),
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
    let mut reading = Reading::bare(Format::Npy, rows);
    reading.label = labels.is_some().then_some(Label::Last);
    // A manifest knows better whether row 0 is step 0 or step 1.
    if is_image && context.layout.is_none() {
        let spots = measured.iter().map(|pixel| [pixel / sites + 1, pixel % sites]);
        reading.spots = Some(spots.chain(labels.is_some().then_some([0, 0])).collect());
        reading.extent = labels.is_some().then_some([steps, sites]);
    }
    Ok(reading)
}
