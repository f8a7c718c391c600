//! A trained network as a file, and its verdict on one state.

use super::{Design, Example, Network};
use crate::{
    error::{Error, Result},
    report::{Column, Estimate, Row},
    table,
    two_qubit::{DensityMatrix, Family},
};
use base64::{Engine, prelude::BASE64_STANDARD};

const KIND: &str = "entlab observables network";
/// The version of the file's layout, which includes the widths of the heads.
const FORMAT: u64 = 1;
/// A state farther than this trace distance from a Werner family is not of it.
const FAMILY_TOLERANCE: f64 = 0.02;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub network: Network,
    /// The settings string that trains it again.
    pub link: String,
    /// On fresh states of its family.
    pub accuracy: Estimate,
    /// The least and the greatest purity among those states.
    pub purities: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Classification {
    /// The network's probability that the state is entangled.
    pub probability: f64,
    pub entangled: bool,
    /// A sentence on how the state is unlike those that the network was trained on, if it is.
    pub unfamiliar: Option<String>,
}

table! {
    /// One flat object, which is both a file and a row of a report.
    pub struct SavedModel in "models" {
        design: Design,
        kind: String,
        format: u64,
        network: String,
        link: String,
        accuracy: Estimate,
        least_purity: f64,
        most_purity: f64,
        /// Little-endian `f32`, in Base64.
        weights: String,
    }
}

impl Model {
    /// Such as "g2 (2;1,1)".
    pub fn name(&self) -> String {
        self.network.design.name()
    }

    /// The network's probability that each of one or more states is entangled.
    pub fn probabilities(&self, examples: &[Example]) -> Vec<f64> {
        let logits = self.network.logits(examples);
        logits.into_iter().map(|logit| 1.0 / (1.0 + libm::exp(-f64::from(logit)))).collect()
    }

    pub fn classify(&self, state: &DensityMatrix) -> Classification {
        let probability = self.probabilities(&[Example::of(state)])[0];
        Classification { probability, entangled: probability > 0.5, unfamiliar: self.unfamiliar(state) }
    }

    fn unfamiliar(&self, state: &DensityMatrix) -> Option<String> {
        let family = self.network.design.family;
        let reason = if family == Family::General {
            let (purity, [least, most]) = (state.purity(), self.purities);
            (!(least..=most).contains(&purity))
                .then(|| format!("its purity is {purity:.3}, and theirs runs from {least:.3} to {most:.3}"))
        } else {
            let distance = family.lookalike(state)?.distance(state);
            (distance > FAMILY_TOLERANCE).then(|| {
                let name = family.name();
                format!("it is at trace distance {distance:.2} from the {name} state that matches it")
            })
        }?;
        Some(format!(
            "This state is unlike those that the network was trained on: {reason}. Do not trust the network here."
        ))
    }

    pub fn saved(&self) -> SavedModel {
        let weights: Vec<u8> =
            self.network.clone().weights_mut().into_iter().flat_map(|weight| weight.to_le_bytes()).collect();
        SavedModel {
            design: self.network.design,
            kind: KIND.into(),
            format: FORMAT,
            network: self.name(),
            link: self.link.clone(),
            accuracy: self.accuracy,
            least_purity: self.purities[0],
            most_purity: self.purities[1],
            weights: BASE64_STANDARD.encode(weights),
        }
    }

    /// Whether this claims to be a model, or a report with models.
    pub fn is_model(json: &Row) -> bool {
        json["kind"] == KIND || json["tables"]["models"][0]["kind"] == KIND
    }

    /// From a saved model, or the most accurate model of a report.
    pub fn from_json(json: &Row) -> Result<Self> {
        if !Self::is_model(json) {
            return Err(Error::refused("This is not a network saved from the Observables screen."));
        }
        let accuracy = |model: &Row| model["accuracy"].as_f64().unwrap_or(0.0);
        let models = json["tables"]["models"].as_array().into_iter().flatten();
        let json = models.max_by(|a, b| accuracy(a).total_cmp(&accuracy(b))).unwrap_or(json);
        if json["format"] != FORMAT {
            return Err(Error::refused(format!(
                "This network is not in format {FORMAT}, the one that this entlab reads. It may be from a newer one."
            )));
        }
        let damaged =
            |part: &str| Error::refused(format!("This network is damaged: its {part} cannot be read."));
        let mut network = Network::blank(Design::read(json, "").ok_or_else(|| damaged("structure"))?);
        let saved =
            SavedModel::read(json, "").ok_or_else(|| damaged("name, link, accuracy, purities or weights"))?;
        let weights = network.weights_mut();
        let bytes = BASE64_STANDARD.decode(saved.weights).ok();
        let bytes =
            bytes.filter(|bytes| bytes.len() == 4 * weights.len()).ok_or_else(|| damaged("weights"))?;
        for (weight, bytes) in weights.into_iter().zip(bytes.as_chunks().0) {
            *weight = Some(f32::from_le_bytes(*bytes))
                .filter(|w| w.is_finite())
                .ok_or_else(|| damaged("weights"))?;
        }
        let SavedModel { link, accuracy, least_purity, most_purity, .. } = saved;
        Ok(Self { network, link, accuracy, purities: [least_purity, most_purity] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::Seed, learn::branching::design::tests::design, report::Table, row, two_qubit::bell_ket,
    };

    fn model(family: Family) -> Model {
        let network = Network::start(design(family, 2, [2, 1]), &mut Seed(1).generator());
        Model {
            network,
            link: "study=observables".into(),
            accuracy: Estimate::share(9, 10),
            purities: [0.27, 0.8],
        }
    }

    #[test]
    fn a_saved_model_opens_again_alone_or_from_a_report() {
        let (good, poor) =
            (model(Family::G2), Model { accuracy: Estimate::share(5, 10), ..model(Family::General) });
        let saved: Row = serde_json::from_str(&good.saved().to_row().to_string()).unwrap();
        assert_eq!(Model::from_json(&saved).unwrap(), good);
        let report = row! { "tables" => row! { "models" => vec![saved, poor.saved().to_row()] } };
        assert_eq!(Model::from_json(&report).unwrap(), good);
    }

    #[test]
    fn a_damaged_or_newer_model_is_refused_with_the_cause() {
        for (key, value, expected) in [
            ("kind", Row::Null, "not a network"),
            ("format", 2.into(), "newer"),
            ("paths", 0.into(), "structure"),
            ("paths", 3.into(), "weights"),
            ("weights", "AAAA".into(), "weights"),
            ("accuracy", Row::Null, "accuracy"),
        ] {
            let mut json = model(Family::G2).saved().to_row();
            json[key] = value;
            assert!(Model::from_json(&json).unwrap_err().message.contains(expected), "{key}");
        }
    }

    #[test]
    fn states_outside_the_training_family_are_flagged() {
        let mut generator = Seed(2).generator();
        for family in [Family::Werner, Family::G1, Family::G2] {
            let model = model(family);
            assert!((0..200).all(|_| model.classify(&family.draw(&mut generator).0).unfamiliar.is_none()));
            assert!(model.classify(&DensityMatrix::random(&mut generator)).unfamiliar.is_some());
        }
        let general = model(Family::General);
        assert!(general.classify(&DensityMatrix::random(&mut generator)).unfamiliar.is_none());
        assert!(
            general
                .classify(&DensityMatrix::pure(&bell_ket()))
                .unfamiliar
                .unwrap()
                .contains("purity is 1.000")
        );
    }
}
