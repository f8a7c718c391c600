//! A design as a zip: each circuit that has a key, along its one axis, and a manifest.

use super::Design;
use crate::{
    error::Result,
    formats::{
        File, archive,
        circuits::{DeviceFormat, device_file},
        layout::{self, DesignEntry},
    },
    known::{ErrorModel, Labelled},
    pace::Pace,
    row,
    study::export::{circuit_name, require_room},
};
use std::task::{Context, Poll, Waker};

/// `link` is the design's own.
pub fn archive(design: &Design, link: &str) -> Result<File> {
    let unattended = Pace::unattended();
    let Poll::Ready(keys) =
        std::pin::pin!(design.keys(&unattended)).poll(&mut Context::from_waker(Waker::noop()))
    else {
        unreachable!("unattended work never waits")
    };
    let keys = keys?;
    let bytes = |format: DeviceFormat| -> f64 {
        design.templates.iter().zip(&keys).map(|(template, &keys)| keys as f64 * format.bytes(template)).sum()
    };
    let size = bytes(DeviceFormat::Stim) + bytes(DeviceFormat::Qasm);
    require_room(size, "Lower circuits, L or tau.")?;
    let mut formats = vec![DeviceFormat::Stim, DeviceFormat::Qasm];
    formats
        .extend(require_room(size + bytes(DeviceFormat::Qasm2), "").is_ok().then_some(DeviceFormat::Qasm2));

    let (mut entries, mut points) = (Vec::new(), Vec::new());
    for ((template, shots), keys) in design.templates.iter().zip(design.allot(&keys)).zip(keys) {
        points.push(row! {
            "L" => template.width, "T" => template.depth, "p" => template.rate,
            "circuits" => design.circuits, "keys" => keys, "shots" => shots,
        });
        for member in 0..design.circuits {
            let Some(labelled) = Labelled::without_reference(template.member(member)) else { continue };
            let posterior = ErrorModel::of(&labelled).posterior(template.depth);
            let (name, accuracy) = (circuit_name(template, member, design.circuits), posterior.accuracy);
            entries.push(DesignEntry { name, labelled, key: posterior.key, shots, accuracy });
        }
    }
    let files =
        entries.iter().flat_map(|entry| formats.iter().map(move |&format| device_file(entry, format)));
    let manifest = layout::design_manifest(link, points, &entries);
    Ok(File::new("design.zip", archive::pack(&mut [manifest].into_iter().chain(files))?))
}
