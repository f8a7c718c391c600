//! What the bits of an exported circuit's shots mean. A circuit says so in a comment, and an ensemble in its
//! manifest.

use super::{File, saved, text};
use crate::{
    circuit::{Brickwork, Circuit, Layout, Place, Source},
    error::Result,
    known::Labelled,
    report::{ENGINE, Row},
    row,
    shots::{Axis, Key},
};
use serde_json::Value;
use std::sync::Arc;

const FORMAT: u32 = 1;
/// A design's circuits have one axis each, and their labels are not last. The first release would misread them.
const DESIGN_FORMAT: u32 = 2;
const MANIFEST_KIND: &str = "entlab ensemble";
pub const COMMENT_MARK: &str = "entlab format=";

/// Steps and sites beyond any circuit's, so that a stray number cannot ask for a vast table.
pub const MOST_STEPS_OR_SITES: usize = 100_000;

/// Where a measurement was made, as files name it: `t1_q3`, or `t1_b3` for the bond from site 3 to the next.
/// Spots sort in the order of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub step: usize,
    pub is_site: bool,
    pub site: usize,
}

impl Spot {
    pub fn at(step: usize, site: usize) -> Self {
        Self { step, site, is_site: true }
    }

    /// `origin` is the Bell-paired site, from which places count their offsets.
    pub fn of(place: Place, origin: usize) -> Self {
        Self { step: place.step, is_site: place.is_site, site: origin.wrapping_add_signed(place.offset) }
    }

    /// From its name, in lower case.
    pub fn read(name: &str) -> Option<Self> {
        let (step, site) = name.strip_prefix('t')?.split_once(['q', 'b'])?;
        let step = step.trim_end_matches(['_', ' ', '-']).parse().ok()?;
        Some(Self { step, site: site.parse().ok()?, is_site: name.contains('q') })
    }
}

impl std::fmt::Display for Spot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "t{}_{}{}", self.step, if self.is_site { 'q' } else { 'b' }, self.site)
    }
}

pub fn place_name(place: Place, origin: usize) -> String {
    Spot::of(place, origin).to_string()
}

pub fn read_axis(text: &str) -> Option<Axis> {
    Axis::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(text))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub layout: Layout,
    pub width: usize,
    pub depth: usize,
    pub rate: f64,
    pub site: usize,
    /// Of the record, which leaves out the label.
    pub spots: Vec<Spot>,
    /// The label's position in a shot. Except in a design, it is last.
    pub label: usize,
    /// Only a design's circuit has one axis.
    pub axis: Option<Axis>,
    /// The settings that make the circuit again. Only a manifest has them.
    pub link: Option<Arc<str>>,
}

fn describe(circuit: &Circuit) -> Row {
    let (places, circuit) = (circuit.places(), &circuit.outline);
    let site = circuit.middle();
    let places: Vec<String> = places.into_iter().map(|place| place_name(place, site)).collect();
    row! {
        "L" => circuit.width, "T" => circuit.depth, "p" => circuit.rate, "site" => site,
        "layout" => circuit.layout.name(),
        "label" => "last", "bits" => places.len(), "places" => places.join(","),
    }
}

impl Description {
    fn read(entry: &Row) -> Option<Self> {
        let whole = |name: &str| {
            entry[name]
                .as_u64()
                .filter(|&value| value <= MOST_STEPS_OR_SITES as u64)
                .map(|value| value as usize)
        };
        let (width, depth, site) = (whole("L")?, whole("T")?, whole("site")?);
        let spots =
            entry["places"].as_str()?.split_terminator(',').map(Spot::read).collect::<Option<Vec<_>>>()?;
        let (label, axis) = match entry["label"] == "last" {
            true => (spots.len(), None),
            false => (whole("label")?, Some(read_axis(entry["axis"].as_str()?)?)),
        };
        let is_sound = entry["bits"] == spots.len()
            && label <= spots.len()
            && depth > 0
            && site < width
            && spots.iter().all(|spot| spot.step <= depth && spot.site < width);
        // The first release had only rings, and did not say so.
        let layouts = [Layout::Ring, Layout::Line];
        let layout = layouts
            .into_iter()
            .find(|layout| entry["layout"].is_null() || entry["layout"] == layout.name())?;
        is_sound.then_some(Self {
            layout,
            width,
            depth,
            rate: entry["p"].as_f64()?,
            site,
            spots,
            label,
            axis,
            link: None,
        })
    }
}

/// One line of `name=value` pairs.
pub fn comment(circuit: &Circuit, axis: Axis) -> String {
    let mut line = format!("{COMMENT_MARK}{FORMAT} axis={}", axis.name());
    for (name, value) in describe(circuit).as_object().into_iter().flatten() {
        line += &format!(" {name}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    line
}

/// Marks a design's circuit, which only its manifest describes.
pub fn design_comment() -> String {
    format!("{COMMENT_MARK}{DESIGN_FORMAT} design")
}

pub fn is_circuit(file: &File) -> bool {
    ["stim", "qasm", "qasm2"].iter().any(|extension| file.has_extension(extension))
}

/// Whether a circuit is one that the lab exported.
pub fn is_described(file: &File) -> bool {
    saved::text(file).contains(COMMENT_MARK)
}

/// From the comment of an exported circuit.
pub fn read_circuit(file: &File) -> Result<(Description, Axis)> {
    let text = saved::text(file);
    let found =
        text::lines(&text).find_map(|line| Some((line.number, line.comment()?.strip_prefix(COMMENT_MARK)?)));
    let Some((line, pairs)) = found else {
        return Err(file.refuse(
            "this circuit has no comment from entlab that describes its shots. Give the shots alone.",
        ));
    };
    if design_comment() == [COMMENT_MARK, pairs.trim_end()].concat() {
        return Err(file.refuse("this circuit is part of a design. Add the design's manifest.json."));
    }
    let mut words = pairs.split_whitespace();
    saved::require_format(file, words.next().and_then(|format| format.parse().ok()).unwrap_or(0), FORMAT)?;
    let mut entry = row! {};
    for (name, value) in words.filter_map(|word| word.split_once('=')) {
        entry[name] = serde_json::from_str(value).unwrap_or_else(|_| value.into());
    }
    let read = Description::read(&entry).zip(entry["axis"].as_str().and_then(read_axis));
    read.ok_or_else(|| file.refuse_line(line, "this comment is cut short or was edited."))
}

/// `link` regenerates the circuits, each of which comes with the stem of its files' names.
pub fn manifest(link: &str, circuits: &[(String, Brickwork)]) -> File {
    let entry = |(name, circuit): &(String, Brickwork)| {
        let mut entry = describe(&(*circuit).into());
        entry["name"] = name.as_str().into();
        entry
    };
    write_manifest(FORMAT, link, row! { "axes" => vec!["X", "Y", "Z"] }, &mut circuits.iter().map(entry))
}

/// One circuit of a design.
pub struct DesignEntry {
    /// The stem of its files' names.
    pub name: String,
    pub labelled: Labelled,
    pub key: Key,
    pub shots: usize,
    /// The best that the plan's errors allow.
    pub accuracy: f64,
}

/// `points` has a row for each L and p.
pub fn design_manifest(link: &str, points: Vec<Row>, circuits: &[DesignEntry]) -> File {
    let entry = |DesignEntry { name, labelled, key, shots, accuracy }: &DesignEntry| {
        let mut entry = describe(&labelled.circuit.into());
        entry["label"] = labelled.label_position().into();
        entry["name"] = name.as_str().into();
        entry["axis"] = labelled.axis.name().into();
        entry["key"] = key.measurements.iter().map(|&bit| labelled.position(bit)).collect();
        entry["key_flip"] = u8::from(key.flipped).into();
        entry["shots"] = (*shots).into();
        entry["accuracy"] = ((accuracy * 1e9).round() / 1e9).into();
        entry
    };
    let shots: u64 = circuits.iter().map(|circuit| circuit.shots as u64).sum();
    write_manifest(
        DESIGN_FORMAT,
        link,
        row! { "shots" => shots, "points" => points },
        &mut circuits.iter().map(entry),
    )
}

/// Each circuit has a line to itself, after the fields in `more`.
fn write_manifest(format: u32, link: &str, more: Row, circuits: &mut dyn Iterator<Item = Row>) -> File {
    let head = row! { "kind" => MANIFEST_KIND, "format" => format, "engine" => ENGINE, "link" => link };
    let [head, more] = [head, more].map(|fields| fields.to_string().trim_matches(['{', '}']).to_owned());
    let entries = Vec::from_iter(circuits.map(|entry| format!("\n{entry}"))).join(",");
    File::new("manifest.json", format!("{{{head},{more},\"circuits\":[{entries}\n]}}\n"))
}

pub fn is_manifest(file: &File) -> bool {
    let head = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(200)]);
    // A tool may have sorted its keys. A manifest of anything else is a stray file.
    head.contains(MANIFEST_KIND)
        || file.base_name() == "manifest.json" && saved::text(file).contains(MANIFEST_KIND)
}

/// Each circuit's name and description.
pub fn read_manifest(file: &File) -> Result<Vec<(String, Description)>> {
    let is_design = saved::json(file).is_ok_and(|manifest| manifest["format"] == DESIGN_FORMAT);
    let manifest: Value =
        saved::open(file, "an ensemble's manifest", if is_design { DESIGN_FORMAT } else { FORMAT })?;
    let entries =
        manifest["circuits"].as_array().ok_or_else(|| file.refuse("this manifest lists no circuits."))?;
    let link = manifest["link"].as_str().map(Arc::from);
    let read = |(index, entry): (usize, &Row)| {
        let circuit = entry["name"]
            .as_str()
            .map(str::to_owned)
            .zip(Description::read(entry).map(|own| Description { link: link.clone(), ..own }));
        circuit.ok_or_else(|| {
            file.refuse(format!("entry {} of its circuits is incomplete or was edited.", index + 1))
        })
    };
    entries.iter().enumerate().map(read).collect()
}

/// Whether an archive is an exported ensemble, with nothing added to it.
pub fn is_export(archive: &File) -> bool {
    let is_ours = |file: &File| is_manifest(file) || is_circuit(file) && is_described(file);
    super::archive::members(archive, &mut 0.0)
        .is_ok_and(|files| files.iter().any(is_manifest) && files.iter().all(is_ours))
}
