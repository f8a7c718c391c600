//! What a file's name says: `run7_X.01` holds the shots of circuit `run7` along X.

use crate::{
    formats::{
        intake::names::{first_tagged, sizes},
        layout::read_axis,
    },
    shots::Axis,
};

/// Extensions, and words for what a file holds.
const ENDINGS: [&str; 22] = [
    "csv", "tsv", "txt", "dat", "01", "b8", "json", "npy", "npz", "stim", "qasm", "qasm2", "shots", "counts",
    "memory", "images", "image", "records", "labels", "label", "xlsx", "result",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In lower case, to compare.
    pub key: String,
    pub circuit: String,
    pub axis: Option<Axis>,
    /// With its closing `/`, or empty.
    pub folder: String,
}

/// What circuits must share to be averaged, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, PartialOrd)]
pub struct Ensemble {
    pub sites: Option<usize>,
    pub rate: Option<f64>,
    pub depth: Option<usize>,
    /// A rate that is written in a way that does not fix its value, such as `p05`.
    pub tag: Option<String>,
}

impl Ensemble {
    /// From a path such as `L8/p0.1_c3.01`.
    pub fn named_in(path: &str) -> Self {
        let innermost = |read: &dyn Fn(&str) -> Option<String>| path.rsplit('/').find_map(read);
        let written =
            innermost(&|part| first_tagged(part, &["p", "rate"]).map(|digits| digits.replace('p', ".")));
        let is_plain =
            |digits: &&String| digits.starts_with("0.") || ["0", "1", "1.0"].contains(&digits.as_str());
        let rate = written.as_ref().filter(is_plain).and_then(|digits| digits.parse().ok());
        Self {
            sites: path.rsplit('/').find_map(|part| sizes(part).pop()).map(|size| size as usize),
            rate,
            depth: None,
            tag: written.filter(|_| rate.is_none()).map(|digits| format!("p{digits}")),
        }
    }

    /// With what it leaves open taken from `other`.
    pub fn or(self, other: Self) -> Self {
        let rate = self.rate.or(other.rate);
        let tag = self.tag.or(other.tag).filter(|_| rate.is_none());
        Self { sites: self.sites.or(other.sites), rate, depth: self.depth.or(other.depth), tag }
    }
}

impl Name {
    pub fn of(path: &str) -> Self {
        let (folder, file_name) = path.split_at(path.rfind('/').map_or(0, |end| end + 1));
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
        Self { key: circuit.to_lowercase(), circuit, axis, folder: folder.into() }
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
