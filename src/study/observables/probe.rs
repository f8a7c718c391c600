//! One state set with sliders: the exact verdict, a network's estimate, and the convolutions that measure it.

use crate::{
    bisection::bisect,
    circuit::Seed,
    error::{Error, Result},
    learn::branching::{
        Example, Factor, Model, Observable,
        convolution::{dynamic, layers, to_json},
    },
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Row, Table},
    row,
    two_qubit::{DensityMatrix, Family},
};

const SWEEP_STEPS: u32 = 400;
const PAIRS: f64 = 50.0;

/// The Pauli product that is measured before any network is trained.
const ZZ: usize = 15;

/// The line of states along which p runs.
struct Line {
    ends: [DensityMatrix; 2],
}

impl Line {
    /// For `general`, `second` numbers a pair of random states, one separable and one entangled.
    fn new(family: Family, second: f64, phi: f64) -> Self {
        let mut generator = Seed(second as u64).named("probe").generator();
        let ends = [false, true].map(|entangled| {
            family.member([f64::from(u8::from(entangled)), second, phi]).unwrap_or_else(|| {
                let mut states = std::iter::repeat_with(|| DensityMatrix::random(&mut generator));
                states.find(|state| state.is_entangled() == entangled).expect("the stream is endless")
            })
        });
        Self { ends }
    }

    fn at(&self, p: f64) -> DensityMatrix {
        self.ends[1].mixed_with(&self.ends[0], p)
    }

    /// The p above which its states are entangled. Separable states are convex, so there is one at most.
    fn boundary(&self) -> Option<f64> {
        let [_, high] = bisect([0.0, 1.0], 24, &|p| !self.at(p).is_entangled());
        self.ends[1].is_entangled().then_some(high)
    }
}

/// Each slider's name, range, step and first value.
fn sliders(family: Family) -> Vec<(&'static str, [f64; 4])> {
    if family == Family::General {
        return vec![("p", [0.0, 1.0, 0.001, 0.5]), ("pair", [1.0, PAIRS, 1.0, 1.0])];
    }
    let sliders = family.parameters().iter().zip([(0.001, 0.5), (0.01, 1.0), (0.01, 0.8)]);
    sliders.map(|(parameter, (step, first))| (parameter.name, [0.0, parameter.max, step, first])).collect()
}

fn formula(family: Family) -> &'static str {
    match family {
        Family::Werner => "A Bell pair with weight p, mixed with white noise.",
        Family::G1 => "cos θ |00⟩ + sin θ |11⟩ with weight p; otherwise qubit A is replaced by noise.",
        Family::G2 => "cos(θ/2) |00⟩ + e^{iφ} sin(θ/2) |11⟩ with weight p, mixed with white noise.",
        Family::General => "A random entangled state with weight p, mixed with a random separable one.",
    }
}

/// `request` has a `family`, slider `values` in order, and the index of an `observable`. Each may be left out.
pub fn probe(model: Option<&Model>, request: &Row) -> Result<Row> {
    let family = match request["family"].as_str() {
        Some(name) => {
            Family::named(name).ok_or_else(|| Error::refused("There is no such family of states."))?
        }
        None => model.map_or(Family::G2, |model| model.network.design.family),
    };
    let (mut values, mut slider_rows) = ([0.0; 3], Vec::new());
    for (index, (name, [min, max, step, first])) in sliders(family).into_iter().enumerate() {
        values[index] = request["values"][index].as_f64().unwrap_or(first).clamp(min, max);
        slider_rows.push(
            row! { "label" => name, "min" => min, "max" => max, "step" => step, "value" => values[index] },
        );
    }
    let line = Line::new(family, values[1], values[2]);
    let state = line.at(values[0]);

    let observables = model.map_or(vec![Observable::pauli(ZZ)], |model| model.network.observables());
    let chosen = request["observable"].as_u64().and_then(|index| observables.get(index as usize));
    let observable = chosen.unwrap_or(&observables[0]);
    let factors = observable.factors.map(Factor::matrix);
    let outputs = layers(&dynamic(state.matrix()), &factors);
    let mut answer = row! {
        "family" => family.name(),
        "formula" => formula(family),
        "sliders" => slider_rows,
        "entangled" => state.is_entangled(),
        "eigenvalue" => state.smallest_transposed_eigenvalue(),
        "layers" => outputs.iter().map(to_json).collect::<Vec<_>>(),
        "kernels" => factors.iter().rev().map(|factor| to_json(&factor.transpose())).collect::<Vec<_>>(),
        "trace" => observable.expectation(&state.expectations()),
    };
    if let Some(model) = model {
        answer["network"] = match model.estimate(&state) {
            Ok(probability) => row! { "entangled" => probability > 0.5, "probability" => probability },
            Err(reason) => row! { "unfamiliar" => reason },
        };
    }
    answer["figure"] = serde_json::to_value(sweep(model, &line, values[0])).expect("a figure is plain data");
    Ok(answer)
}

fn sweep(model: Option<&Model>, line: &Line, p: f64) -> Figure {
    let point = |x, y| Point { x, y, error: None };
    let exact = match line.boundary() {
        Some(boundary) => vec![point(0.0, 0.0), point(boundary, 0.0), point(boundary, 1.0), point(1.0, 1.0)],
        None => vec![point(0.0, 0.0), point(1.0, 0.0)],
    };
    let mut series = vec![Series { label: "exact".into(), colour: 0, style: Style::Line, points: exact }];
    if let Some(model) = model {
        let weights = (0..=SWEEP_STEPS).map(|step| f64::from(step) / f64::from(SWEEP_STEPS));
        let examples: Vec<_> = weights.clone().map(|weight| Example::of(&line.at(weight))).collect();
        let answers = weights.zip(model.probabilities(&examples));
        let familiar = answers.filter(|&(weight, _)| model.unfamiliar(&line.at(weight)).is_none());
        let points = familiar.map(|(x, y)| point(x, y)).collect();
        series.push(Series { label: "network".into(), colour: 1, style: Style::Dashed, points });
    }
    Figure {
        id: "probe".into(),
        title: "The verdict as p varies".into(),
        x: Scale::linear("weight p").between(0.0, 1.0),
        y: Scale::linear("probability of entangled").between(-0.05, 1.05),
        series,
        guides: vec![Guide { label: "your state".into(), vertical: true, at: p }],
        ..Figure::default()
    }
}

/// What the page shows of a saved model, and the model itself, taken out of any report that held it.
pub fn inspect(model: &Model) -> Row {
    let (design, observables) = (model.network.design, model.network.observables());
    let mut summary = Observable::summary(&observables);
    summary["name"] = model.name().into();
    summary["paper"] = design.papers_accuracy().into();
    summary["kernels"] = Observable::rows(&observables, design).map(|row| row.to_row()).collect();
    summary["model"] = model.saved().to_row();
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_network_the_probe_measures_zz_and_finds_the_analytic_boundary() {
        let answer = probe(None, &row! { "family" => "g2", "values" => vec![0.3, 0.9, 2.0] }).unwrap();
        assert_eq!(answer["entangled"], false);
        for value in [&answer["trace"], &answer["layers"][2][0][0][0]] {
            assert!((value.as_f64().unwrap() - 0.3).abs() < 1e-12);
        }
        let boundary = answer["figure"]["series"][0]["points"][1]["x"].as_f64().unwrap();
        assert!((boundary - Family::G2.threshold(0.9).unwrap()).abs() < 1e-6);
    }

    #[test]
    fn every_general_line_crosses_the_boundary() {
        assert!(
            (1..=PAIRS as u8).all(|pair| Line::new(Family::General, pair.into(), 0.0).boundary().is_some())
        );
    }
}
