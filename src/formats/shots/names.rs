//! What a file's name says: `run7_X.01` holds the shots of circuit `run7` along X.

use crate::{formats::layout::read_axis, shots::Axis};

/// Extensions, and words for what a file holds.
const ENDINGS: [&str; 19] = [
    "csv", "tsv", "txt", "dat", "01", "b8", "json", "npy", "npz", "stim", "qasm", "shots", "counts",
    "memory", "images", "image", "records", "labels", "label",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In lower case, to compare.
    pub key: String,
    pub circuit: String,
    pub axis: Option<Axis>,
}

impl Name {
    pub fn of(file_name: &str) -> Self {
        let (mut stem, mut axis) = (file_name, None);
        while !stem.is_empty() {
            let start = stem.rfind(['.', '_', '-', ' ']);
            let (rest, word) = start.map_or(("", stem), |start| (&stem[..start], &stem[start + 1..]));
            // In `run_01.b8` and `p0.01.b8`, 01 is a number.
            let is_ending = if word == "01" {
                stem.len() == file_name.len()
            } else {
                ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(word))
            };
            if axis.is_none() && read_axis(word).is_some() {
                axis = read_axis(word);
            } else if !is_ending {
                break;
            }
            stem = rest;
        }
        let circuit = if stem.is_empty() { "shots" } else { stem }.to_owned();
        Self { key: circuit.to_lowercase(), circuit, axis }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_circuit_and_axis() {
        for (file, circuit, axis) in [
            ("L8_p0.01_c07_X.stim.01", "L8_p0.01_c07", Some(Axis::X)),
            ("run_01_y_counts.JSON", "run_01", Some(Axis::Y)),
            ("run_01.b8", "run_01", None),
            ("shots_Z.b8", "shots", Some(Axis::Z)),
            ("a_Z.npz.labels.npy", "a", Some(Axis::Z)),
        ] {
            let name = Name::of(file);
            assert_eq!((name.circuit.as_str(), name.axis), (circuit, axis));
        }
    }
}
