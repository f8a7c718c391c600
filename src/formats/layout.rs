//! What the bits of an exported circuit's shots mean. A circuit says so in a comment, and an ensemble in its
//! manifest.

use super::{File, saved, text};
use crate::{
    circuit::{self, Brickwork, Place, Source},
    error::Result,
    report::{ENGINE, Row},
    row,
    shots::Axis,
};
use serde_json::Value;

const FORMAT: u32 = 1;
const MANIFEST_KIND: &str = "entlab ensemble";
const COMMENT_MARK: &str = "entlab format=";

/// Steps and sites beyond any circuit's, so that a stray number cannot ask for a vast table.
pub const MOST_STEPS_OR_SITES: usize = 100_000;

/// A measurement's step and site.
pub type Spot = [usize; 2];

pub fn spot_name([step, site]: Spot) -> String {
    format!("t{step}_q{site}")
}

/// Reads `t1_q3`, in lower case.
pub fn read_spot(name: &str) -> Option<Spot> {
    let (step, site) = name.strip_prefix('t')?.split_once('q')?;
    Some([step.trim_end_matches(['_', ' ', '-']).parse().ok()?, site.parse().ok()?])
}

/// `site` is the Bell-paired one, from which places count their offsets.
pub fn place_name(place: Place, site: usize) -> String {
    spot_name([place.step, site.wrapping_add_signed(place.offset)])
}

pub fn read_axis(text: &str) -> Option<Axis> {
    Axis::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(text))
}

/// The label is the last bit of a shot, after these.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub layout: circuit::Layout,
    pub width: usize,
    pub depth: usize,
    pub rate: f64,
    pub site: usize,
    pub spots: Vec<Spot>,
}

fn describe(circuit: &Brickwork) -> Row {
    let site = circuit.middle();
    let places: Vec<String> = circuit.places().into_iter().map(|place| place_name(place, site)).collect();
    row! {
        "L" => circuit.width, "T" => circuit.depth, "p" => circuit.rate, "site" => site,
        "layout" => circuit.layout.name(),
        "label" => "last", "bits" => places.len(), "places" => places.join(","),
    }
}

impl Layout {
    fn read(entry: &Row) -> Option<Self> {
        let whole = |name: &str| {
            entry[name]
                .as_u64()
                .filter(|&value| value <= MOST_STEPS_OR_SITES as u64)
                .map(|value| value as usize)
        };
        let (width, depth, site) = (whole("L")?, whole("T")?, whole("site")?);
        let spots =
            entry["places"].as_str()?.split_terminator(',').map(read_spot).collect::<Option<Vec<_>>>()?;
        let is_sound = entry["bits"] == spots.len()
            && entry["label"] == "last"
            && depth > 0
            && site < width
            && spots.iter().all(|&[step, site]| step <= depth && site < width);
        // The first release had only rings, and did not say so.
        let layouts = [circuit::Layout::Ring, circuit::Layout::Line];
        let layout = layouts
            .into_iter()
            .find(|layout| entry["layout"].is_null() || entry["layout"] == layout.name())?;
        is_sound.then_some(Self { layout, width, depth, rate: entry["p"].as_f64()?, site, spots })
    }
}

/// One line of `name=value` pairs.
pub fn comment(circuit: &Brickwork, axis: Axis) -> String {
    let mut line = format!("{COMMENT_MARK}{FORMAT} axis={}", axis.name());
    for (name, value) in describe(circuit).as_object().into_iter().flatten() {
        line += &format!(" {name}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    line
}

pub fn is_circuit(file: &File) -> bool {
    file.has_extension("stim") || file.has_extension("qasm")
}

/// From the comment of an exported circuit.
pub fn read_circuit(file: &File) -> Result<(Layout, Axis)> {
    let text = file.text()?;
    let found =
        text::lines(&text).find_map(|line| Some((line.number, line.comment()?.strip_prefix(COMMENT_MARK)?)));
    let Some((line, pairs)) = found else {
        return Err(file.refuse(
            "this circuit has no comment from entlab that describes its shots. Give the shots alone.",
        ));
    };
    let mut words = pairs.split_whitespace();
    saved::require_format(file, words.next().and_then(|format| format.parse().ok()).unwrap_or(0), FORMAT)?;
    let mut entry = row! {};
    for (name, value) in words.filter_map(|word| word.split_once('=')) {
        entry[name] = serde_json::from_str(value).unwrap_or_else(|_| value.into());
    }
    let read = Layout::read(&entry).zip(entry["axis"].as_str().and_then(read_axis));
    read.ok_or_else(|| file.refuse_line(line, "this comment is cut short or was edited."))
}

/// `link` regenerates the circuits, each of which comes with the stem of its files' names.
pub fn manifest(link: &str, circuits: &[(String, Brickwork)]) -> File {
    let entry = |(name, circuit): &(String, Brickwork)| {
        let mut entry = describe(circuit);
        entry["name"] = name.as_str().into();
        format!("\n{entry}")
    };
    let head = row! { "kind" => MANIFEST_KIND, "format" => FORMAT, "engine" => ENGINE, "link" => link, "axes" => vec!["X", "Y", "Z"] };
    let entries = circuits.iter().map(entry).collect::<Vec<_>>().join(",");
    File::new(
        "manifest.json",
        format!("{},\"circuits\":[{entries}\n]}}\n", head.to_string().trim_end_matches('}')),
    )
}

pub fn is_manifest(file: &File) -> bool {
    let head = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(200)]);
    head.contains(MANIFEST_KIND) || file.name.eq_ignore_ascii_case("manifest.json")
}

/// Each circuit's name and layout.
pub fn read_manifest(file: &File) -> Result<Vec<(String, Layout)>> {
    let manifest: Value = saved::open(file, "an ensemble's manifest", FORMAT)?;
    let entries =
        manifest["circuits"].as_array().ok_or_else(|| file.refuse("this manifest lists no circuits."))?;
    let read = |(index, entry): (usize, &Row)| {
        let circuit = entry["name"].as_str().map(str::to_owned).zip(Layout::read(entry));
        circuit.ok_or_else(|| {
            file.refuse(format!("entry {} of its circuits is incomplete or was edited.", index + 1))
        })
    };
    entries.iter().enumerate().map(read).collect()
}
