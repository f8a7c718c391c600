//! Whether the user's own two-qubit state is entangled.

use super::{Definition, Study, definition::reading_files};
use crate::{
    circuit::Seed,
    error::{Error, Result},
    formats::{
        File, saved,
        state::{self, Measured},
    },
    learn::branching::Model,
    pace::{Pace, Pending},
    plot::{Figure, Guide, Scale, Series, Style},
    report::{Report, Row, Tally},
    row,
    settings::{Field, Settings, table::SEED},
    tomography::{Assessment, Tomography},
    two_qubit::{eigenvalues, partial_transpose},
};

/// Refits for the error bars, which are then good to 7%.
const RESAMPLES: usize = 100;

const BASIS: [&str; 4] = ["00", "01", "10", "11"];

pub static DEFINITION: Definition = Definition {
    name: "state",
    question: "Is your own two-qubit state entangled?",
    fields: &[&[Field::one(&SEED, "1")]],
    presets: &[],
    takes_data: true,
    plan: reading_files(plan),
    figures,
};

enum Evidence {
    Matrix(Box<Assessment>),
    Counts(Tomography),
}

struct StateStudy {
    evidence: Evidence,
    /// A network from the observables study, to give its verdict too.
    model: Option<Model>,
    seed: Seed,
}

fn plan(settings: &Settings, files: &[File]) -> Result<Box<dyn Study>> {
    let (mut model, mut states) = (None, Vec::new());
    for file in files {
        match saved::json(file).ok().filter(Model::is_model) {
            Some(json) => model = Some(Model::from_json(&json)?),
            None => states.push(file),
        }
    }
    let [file] = states[..] else {
        let count = states.len();
        return Err(Error::refused(format!(
            "Give one file with a density matrix or tomography counts, not {count}."
        )));
    };
    let evidence = match state::read(file)? {
        Measured::Matrix(matrix) => Evidence::Matrix(Box::new(matrix.assess().map_err(|cause| {
            Error::refused(format!(
                "{}: this matrix is not a state, even allowing for rounding, because {cause}.",
                file.name
            ))
        })?)),
        Measured::Counts(counts) => Evidence::Counts(
            Tomography::new(&counts).map_err(|cause| Error::refused(format!("{}: {cause}.", file.name)))?,
        ),
    };
    Ok(Box::new(StateStudy { evidence, model, seed: settings.seed() }))
}

impl StateStudy {
    async fn fit(&self, tomography: &Tomography, found: &mut Report, pace: &Pace<'_>) -> Result<Assessment> {
        let (fit, mut resampled, mut rng) = (tomography.fit(), Vec::new(), self.seed.generator());
        for _ in 0..RESAMPLES {
            resampled.push(tomography.resample(&fit, &mut rng));
            pace.breathe().await?;
        }
        for (setting, [count, fitted]) in (1..).zip(tomography.comparison(&fit)) {
            found.push("counts", row! { "setting" => setting, "count" => count, "fitted" => fitted });
        }
        if fit.dispersion > 1.0 {
            found.notes.push(format!(
                "No state fits these counts to within shot noise: they scatter {:.1} times as far, as drift or misaligned \
                 optics would make them. The errors and the test are widened to match.",
                fit.dispersion.sqrt()
            ));
        }
        Ok(fit.assess(&resampled))
    }

    fn describe(&self, assessment: &Assessment, source: &str, found: &mut Report) {
        let Assessment { state, verdict, reason, eigenvalue_error, fidelity_error } = assessment;
        found.push(
            "state",
            row! {
                "verdict" => verdict.name(), "negativity" => state.negativity(), "negativity_err" => *eigenvalue_error,
                "fidelity" => state.fidelity(), "fidelity_err" => *fidelity_error,
                "source" => source, "reason" => reason.as_str(),
            },
        );
        for (row, column) in (0..16).map(|index| (index / 4, index % 4)) {
            let entry = state.matrix()[(row, column)];
            found.push("matrix", row! { "row" => BASIS[row], "column" => BASIS[column], "real" => entry.re, "imaginary" => entry.im });
        }
        let spectra =
            eigenvalues(state.matrix()).into_iter().zip(eigenvalues(&partial_transpose(state.matrix())));
        for (rank, (own, transposed)) in (1..).zip(spectra) {
            let error = (rank == 1).then_some(*eigenvalue_error);
            found.push("spectrum", row! { "rank" => rank, "state" => own, "transposed" => transposed, "transposed_err" => error });
        }
        if let Some(model) = &self.model {
            let opinion = model.classify(state);
            let verdict = if opinion.entangled { "entangled" } else { "separable" };
            found.push(
                "network",
                row! { "network" => model.name(), "verdict" => verdict, "probability" => opinion.probability, "unfamiliar" => opinion.unfamiliar },
            );
        }
    }
}

impl Study for StateStudy {
    fn units(&self) -> u64 {
        1
    }

    fn seconds(&self) -> f64 {
        match &self.evidence {
            Evidence::Matrix(_) => 0.001,
            Evidence::Counts(tomography) => RESAMPLES as f64 * (2.5e-4 + 5e-6 * tomography.settings() as f64),
        }
    }

    fn run_unit<'a>(&'a self, _: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async move {
            let mut found = Report::default();
            match &self.evidence {
                Evidence::Matrix(assessment) => self.describe(assessment, "matrix", &mut found),
                Evidence::Counts(tomography) => {
                    self.describe(&self.fit(tomography, &mut found, pace).await?, "counts", &mut found)
                }
            }
            let mut tally = Tally::default();
            tally.set_record("found", &found);
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        let found: Report = tally.record("found").unwrap_or_default();
        (report.tables, report.notes) = (found.tables, found.notes);
        Ok(())
    }
}

fn figures(report: &Report) -> Vec<Figure> {
    let rows: Vec<&Row> = report.table("spectrum").iter().collect();
    let series = [("ρ", "state"), ("partial transpose of ρ", "transposed")].map(|(label, column)| {
        Series::from_rows(
            label.into(),
            usize::from(column != "state"),
            Style::LinePoints,
            &rows,
            "rank",
            column,
        )
    });
    let figure = Figure {
        id: "spectrum".into(),
        title: "Eigenvalues before and after the partial transpose".into(),
        caption: "Two qubits are entangled exactly when the partial transpose has a negative eigenvalue, and its size is \
                  the negativity. The bar is one standard error for counts, and the reach of rounding for a matrix."
            .into(),
        x: Scale::linear("eigenvalue, from the smallest"),
        y: Scale::linear("value"),
        series: series.into(),
        guides: vec![Guide { label: String::new(), vertical: false, at: 0.0 }],
        ..Figure::default()
    };
    Vec::from_iter((!rows.is_empty()).then_some(figure))
}
