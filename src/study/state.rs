//! Whether the user's own two-qubit state is entangled.

use super::{
    Cost, Study, TallyOf, Work,
    curves::curve,
    own_files::{self, Account},
};
use crate::{
    circuit::Seed,
    error::{Error, Result},
    formats::{
        Choices, File, saved,
        state::{self, Measured},
    },
    learn::branching::{Classification, Model},
    pace::Pace,
    plot::{Figure, Guide, Scale, Style},
    report::{Estimate, Report},
    settings::Settings,
    table,
    tomography::{Assessment, Tomography, Verdict},
    two_qubit::{eigenvalues, partial_transpose},
};

/// Refits for the error bars, which are then good to 7%.
const RESAMPLES: usize = 100;

const BASIS: [&str; 4] = ["00", "01", "10", "11"];

table! {
    struct StateRow in "state" {
        verdict: String,
        negativity: Estimate,
        fidelity: Estimate,
        source: String,
        reason: String,
    }

    struct EntryRow in "matrix" {
        row: String,
        column: String,
        real: f64,
        imaginary: f64,
    }

    struct SpectrumRow in "spectrum" {
        rank: usize,
        state: f64,
        transposed: Estimate,
    }

    struct CountRow in "counts" {
        setting: usize,
        count: f64,
        fitted: f64,
    }

    struct NetworkRow in "network" {
        network: String,
        verdict: String,
        probability: f64,
        unfamiliar: Option<String>,
    }
}

pub struct OwnState(Seed, Choices);

enum Evidence {
    Matrix(Box<Assessment>),
    Counts(Tomography),
}

pub struct Measurement {
    account: Account,
    evidence: Evidence,
    /// A network from the observables study, to give its verdict too.
    model: Option<Model>,
    seed: Seed,
}

impl Study for OwnState {
    const NAME: &str = "state";
    const QUESTION: &str = "Is your own two-qubit state entangled?";
    const TAKES_DATA: bool = true;

    type Work = Measurement;

    fn read(settings: &mut Settings) -> Result<Self> {
        Ok(Self(settings.seed()?, own_files::choices(settings)?))
    }

    /// The counts' own table grows with the data, and is in the work's cost.
    fn table_cells(&self) -> f64 {
        100.0
    }

    fn plan(&self, files: &[File]) -> Result<Measurement> {
        let (mut model, mut states) = (None, Vec::new());
        for file in files {
            match saved::json(file).ok().filter(Model::is_model) {
                Some(json) => model = Some(Model::from_json(&json)?),
                None => states.push(file.clone()),
            }
        }
        let ((name, measured), account) = Account::of(&self.1, |intake| state::read(&states, intake))?;
        let evidence = match measured {
            Measured::Matrix(matrix) => Evidence::Matrix(Box::new(matrix.assess().map_err(|cause| {
                Error::refused(format!(
                    "{}: this matrix is not a state, even allowing for rounding, because {cause}.",
                    name
                ))
            })?)),
            Measured::Counts(counts) => Evidence::Counts(
                Tomography::new(&counts).map_err(|cause| Error::refused(format!("{}: {cause}.", name)))?,
            ),
        };
        Ok(Measurement { account, evidence, model, seed: self.0 })
    }

    fn report(&self, work: &Measurement, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let found = tally.clone().unwrap_or_default();
        (report.tables, report.notes) = (found.tables, found.notes);
        work.account.write(report);
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let spectrum = report.rows::<SpectrumRow>()?;
        let series = |label: &str, colour, value: fn(&SpectrumRow) -> Estimate| {
            let point = |row: &SpectrumRow| (row.rank as f64, Some(value(row)));
            curve(label.into(), colour, Style::LinePoints, &Vec::from_iter(&spectrum), &point)
        };
        let own = series("ρ", 0, |row| Estimate::bare(row.state));
        let figure = Figure {
            id: "spectrum".into(),
            title: "Eigenvalues before and after the partial transpose".into(),
            caption: "Two qubits are entangled exactly when the partial transpose has a negative eigenvalue, and its size \
                      is the negativity. The bar is one standard error for counts, and the reach of rounding for a matrix."
                .into(),
            x: Scale::linear("eigenvalue, from the smallest"),
            y: Scale::linear("value"),
            series: vec![own, series("partial transpose of ρ", 1, |row| row.transposed)],
            guides: vec![Guide { label: String::new(), vertical: false, at: 0.0 }],
            ..Figure::default()
        };
        Ok(Vec::from_iter((!spectrum.is_empty()).then_some(figure)))
    }
}

impl Measurement {
    async fn fit(&self, tomography: &Tomography, found: &mut Report, pace: &Pace<'_>) -> Result<Assessment> {
        let (fit, mut resampled, mut rng) = (tomography.fit(), Vec::new(), self.seed.generator());
        for _ in 0..RESAMPLES {
            resampled.push(tomography.resample(&fit, &mut rng));
            pace.breathe().await?;
        }
        for (setting, [count, fitted]) in (1..).zip(tomography.comparison(&fit)) {
            found.push(CountRow { setting, count, fitted });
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
        let &Assessment { state, verdict, ref reason, eigenvalue_error, fidelity_error } = assessment;
        found.push(StateRow {
            verdict: verdict.name().into(),
            negativity: Estimate { value: state.negativity(), error: eigenvalue_error },
            fidelity: Estimate { value: state.fidelity(), error: fidelity_error },
            source: source.into(),
            reason: reason.clone(),
        });
        for (index, entry) in state.matrix().transpose().iter().enumerate() {
            let [row, column] = [index / 4, index % 4].map(|place| BASIS[place].into());
            found.push(EntryRow { row, column, real: entry.re, imaginary: entry.im });
        }
        let transposed = eigenvalues(&partial_transpose(state.matrix()));
        for (rank, (state, value)) in (1..).zip(eigenvalues(state.matrix()).into_iter().zip(transposed)) {
            let error = if rank == 1 { eigenvalue_error } else { f64::NAN };
            found.push(SpectrumRow { rank, state, transposed: Estimate { value, error } });
        }
        if let Some(model) = &self.model {
            let Classification { probability, entangled, unfamiliar } = model.classify(&state);
            let verdict = if entangled { Verdict::Entangled } else { Verdict::Separable }.name().into();
            found.push(NetworkRow { network: model.name(), verdict, probability, unfamiliar });
        }
    }
}

impl Work for Measurement {
    /// The one unit's finished rows and notes.
    type Tally = Option<Report>;

    fn units(&self) -> u64 {
        1
    }

    fn cost(&self) -> Cost {
        let Evidence::Counts(tomography) = &self.evidence else {
            return Cost { seconds: 0.001, ..Cost::default() };
        };
        let settings = tomography.settings() as f64;
        let seconds = RESAMPLES as f64 * (2.5e-4 + 5e-6 * settings);
        Cost {
            seconds,
            shared_bytes: 1_200.0 * settings,
            remedy: (None, "Give fewer rows."),
            ..Cost::default()
        }
    }

    fn preview(&self) -> Option<String> {
        self.account.preview()
    }

    async fn run_unit(&self, _: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let mut found = Report::default();
        match &self.evidence {
            Evidence::Matrix(assessment) => self.describe(assessment, "matrix", &mut found),
            Evidence::Counts(tomography) => {
                self.describe(&self.fit(tomography, &mut found, pace).await?, "counts", &mut found)
            }
        }
        Ok(Some(found))
    }
}
