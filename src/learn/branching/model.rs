//! A trained network as a file, and its estimate for one state.

use super::{Design, Example, Network};
use crate::{
    error::{Error, Result},
    report::{Column, Estimate, Row},
    table,
    two_qubit::{DensityMatrix, eigenvalues},
};
use base64::{Engine, prelude::BASE64_STANDARD};

const KIND: &str = "entlab observables network";
/// The version of the file's layout, which includes the widths of the heads.
const FORMAT: u64 = 1;
/// A state farther than this trace distance from a Werner family is not of it.
const FAMILY_TOLERANCE: f64 = 0.02;
/// A `general` state almost never has two eigenvalues below this, and a mixture of two pure states always has.
const FAINT_EIGENVALUE: f64 = 0.005;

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

    /// The network's probability that a state is entangled. Off its family it has none, and the error says why.
    pub fn estimate(&self, state: &DensityMatrix) -> std::result::Result<f64, String> {
        self.unfamiliar(state).map_or_else(|| Ok(self.probabilities(&[Example::of(state)])[0]), Err)
    }

    /// A sentence on how the state is unlike those that the network was trained on, if it is.
    pub fn unfamiliar(&self, state: &DensityMatrix) -> Option<String> {
        let (family, purity, [least, most]) = (self.network.design.family, state.purity(), self.purities);
        let reason = match family.lookalike(state).map(|member| member.distance(state)) {
            Some(distance) if distance > FAMILY_TOLERANCE => {
                format!(
                    "it is at trace distance {distance:.2} from the {} state that matches it",
                    family.name()
                )
            }
            None if !(least..=most).contains(&purity) => {
                format!("its purity is {purity:.3}, and theirs runs from {least:.3} to {most:.3}")
            }
            None if eigenvalues(state.matrix())[1] < FAINT_EIGENVALUE => {
                "it is a mixture of just two pure states, and they are mixtures of four".into()
            }
            _ => return None,
        };
        Some(format!("This state is unlike those that the network was trained on: {reason}."))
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
        circuit::Seed,
        learn::branching::design::tests::design,
        report::Table,
        row,
        two_qubit::{Family, bell_ket},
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
    fn states_outside_the_training_family_get_no_answer() {
        let mut generator = Seed(2).generator();
        for family in [Family::Werner, Family::G1, Family::G2] {
            let model = model(family);
            assert!((0..200).all(|_| model.estimate(&family.draw(&mut generator).0).is_ok()));
            assert!(model.estimate(&DensityMatrix::random(&mut generator)).is_err());
        }
        let general = model(Family::General);
        assert!(general.estimate(&DensityMatrix::random(&mut generator)).is_ok());
        let [plus, minus] =
            [0.0, std::f64::consts::PI].map(|phi| Family::G2.member([1.0, 1.0, phi]).unwrap());
        assert!(general.estimate(&DensityMatrix::pure(&bell_ket())).unwrap_err().contains("purity is 1.000"));
        assert!(general.estimate(&plus.mixed_with(&minus, 0.5)).unwrap_err().contains("two pure states"));
    }
}
