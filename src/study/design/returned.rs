//! The shots that a device returns for a design: which keys they confirm, and how its errors compare with the plan.

use super::{
    Design,
    report::{self, Sums},
};
use crate::{
    circuit::{Axis, Noise, Seed, Source},
    error::{Error, Result},
    formats::shots::{Dataset, Recording},
    known::{Check, Confirmation, ErrorModel, ErrorRates, Labelled},
    pace::Pace,
    report::{Column, Estimate, Indexed, Report, Row},
    study::{
        Cost, Work, cost,
        export::{Exported, Origins},
        model,
        own_files::Account,
    },
    table,
};
use serde::{Deserialize, Serialize};

const CIRCUITS_IN_UNIT: usize = 256;

/// A device agrees with its plan if they differ by no more than this many standard errors.
const AGREEMENT: f64 = 3.0;

table! {
    struct ConfirmationRow in "confirmations" {
        circuit: String,
        axis: Axis,
        shots: u64,
        accuracy: Estimate,
        planned_accuracy: f64,
        p_value: f64,
        confirmed: bool,
    }

    struct ErrorRow in "errors" { error: String, planned: f64, measured: Option<Estimate>, verdict: String, }
}

pub struct Returned {
    design: Design,
    dataset: Dataset,
    account: Account,
    /// For each recording, its template's index and its circuit.
    circuits: Vec<(usize, Labelled)>,
    cost: Cost,
}

/// What one circuit's shots show.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    confirmation: Confirmation,
    planned_accuracy: f64,
    checks: Vec<Check>,
}

/// Whether any of the shots are of a design.
pub fn is_of_design(dataset: &Dataset) -> bool {
    dataset
        .recordings
        .iter()
        .any(|recording| recording.described.as_ref().is_some_and(|own| own.axis.is_some()))
}

impl Returned {
    /// `file_bytes` is the size of the files that were read.
    pub fn new(dataset: Dataset, account: Account, file_bytes: f64) -> Result<Self> {
        let link =
            |recording: &Recording| recording.described.as_ref().and_then(|described| described.link.clone());
        if let Some(pair) = dataset.recordings.windows(2).find(|pair| link(&pair[0]) != link(&pair[1])) {
            let (first, second) = (&pair[0].name, &pair[1].name);
            return Err(Error::refused(format!(
                "{first} and {second} are of different exports. Decode them apart."
            )));
        }
        let mut origins = Origins::default();
        let Exported::Design(design) = origins.of(&dataset.recordings[0])? else {
            return Err(Error::refused("The manifest's link is not that of a design. It was edited."));
        };
        let (design, mut circuits) = (design.clone(), Vec::new());
        let cells = dataset.recordings.len() as f64 * (20 + ConfirmationRow::WIDTH) as f64;
        let mut cost = Cost {
            seconds: 2e-8 * file_bytes,
            shared_bytes: file_bytes + cost::CELL_BYTES * cells,
            remedy: (None, "Give fewer shots."),
            ..Cost::default()
        };
        for recording in &dataset.recordings {
            let circuit = origins.circuit(recording)?;
            let is_along = |own: &Labelled| recording.sets.iter().all(|set| set.axis == own.axis);
            let found = design
                .point(circuit.width, circuit.rate)
                .zip(Labelled::without_reference(circuit).filter(is_along));
            let name = &recording.name;
            circuits.push(found.ok_or_else(|| {
                Error::refused(format!(
                    "The shots of {name} are named for another axis than the manifest gives it."
                ))
            })?);
            let (set, own) = (&recording.sets[0], model::error_model_cost(&circuit, 1.0));
            cost.seconds += own.seconds + 1e-7 * set.shots;
            cost.shared_bytes += set.bytes() + 64.0 * recording.spots.len() as f64;
            cost.unit_bytes =
                cost.unit_bytes.max(own.unit_bytes + set.shots * (28.0 + recording.spots.len() as f64 / 8.0));
        }
        let members = design.circuits as f64;
        cost.seconds += design
            .templates
            .iter()
            .map(|template| members * cost::purification(template).seconds)
            .sum::<f64>();
        Ok(Self { design, dataset, account, circuits, cost })
    }

    pub fn report(&self, (keys, findings): &<Self as Work>::Tally, report: &mut Report) {
        self.dataset.understood.iter().for_each(|row| report.push_to("files", row.clone()));
        self.account.write(report);
        // Until every circuit is in, the others would count as missed.
        let Some(keys) = keys.as_ref().filter(|_| report.complete) else { return };
        let circuits = self.design.circuits;
        let mut sums = Vec::from_iter(keys.iter().map(|&keys| Sums { circuits, keys, ..Sums::default() }));
        let mut checks = Vec::new();
        for (index, finding) in
            findings.iter().filter_map(|(index, finding)| Some((index, finding.as_ref()?)))
        {
            let (&Finding { confirmation, planned_accuracy, .. }, (point, labelled)) =
                (finding, self.circuits[index]);
            sums[point].add(confirmation, planned_accuracy);
            checks.push(&finding.checks[..]);
            report.push(ConfirmationRow {
                circuit: self.dataset.recordings[index].name.clone(),
                axis: labelled.axis,
                shots: confirmation.shots,
                accuracy: Estimate::share(confirmation.correct, confirmation.shots),
                planned_accuracy,
                p_value: confirmation.p_value,
                confirmed: confirmation.is_confirmed(),
            });
        }
        let run =
            Vec::from_iter(sums.iter().enumerate().filter(|(_, sums)| sums.shots > 0 || sums.keys == 0));
        let untested: u64 = run.iter().map(|(_, sums)| sums.keys - sums.accuracy.count()).sum();
        report.notes.extend((run.len() < sums.len()).then(|| {
            format!(
                "{} of the design's {} points had no shots, and are left out.",
                sums.len() - run.len(),
                sums.len()
            )
        }));
        report
            .notes
            .extend((untested > 0).then(|| format!("Keys without shots count as missed: {untested} here.")));
        report::write(&self.design, &run, report);
        compare(self.design.templates[0].noise, ErrorRates::fit(&checks), report);
    }
}

/// Writes the table `errors`, and says the same in a note.
fn compare(planned: Noise, fitted: Option<ErrorRates>, report: &mut Report) {
    let rates = [
        ("readout", planned.readout, fitted.map(|fitted| fitted.readout)),
        ("depolarize", planned.depolarize, fitted.and_then(|fitted| fitted.depolarize)),
    ];
    let mut parts = Vec::new();
    for (name, planned, measured) in rates {
        let verdict = match measured.map(|measured| (measured.value - planned) / measured.error) {
            None => "not measured",
            Some(excess) if excess < -AGREEMENT => "better than planned",
            Some(..=AGREEMENT) => "as planned",
            Some(_) => "worse than planned",
        };
        parts.extend(measured.map(|measured| format!("{name} = {measured}, {verdict} ({planned})")));
        report.push(ErrorRow { error: name.into(), planned, measured, verdict: verdict.into() });
    }
    report.notes.push(match fitted {
        Some(_) => format!("The device behaves as one with {}.", parts.join(", and ")),
        None => "The device's errors could not be measured: too few circuits were given, or their keys hold no more \
                 often than chance."
            .into(),
    });
}

impl Work for Returned {
    /// How many keys each template has, from the first unit, and each recording's finding from the others.
    type Tally = (Option<Vec<u64>>, Indexed<Option<Finding>>);

    fn units(&self) -> u64 {
        1 + self.circuits.len().div_ceil(CIRCUITS_IN_UNIT) as u64
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn understood(&self) -> Vec<Row> {
        self.dataset.understood.clone()
    }

    fn preview(&self) -> Option<String> {
        self.account.preview()
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let mut findings = Indexed::default();
        let Some(batch) = (unit as usize).checked_sub(1) else {
            return Ok((Some(self.design.keys(pace).await?), findings));
        };
        let all = self.circuits.iter().zip(&self.dataset.recordings).enumerate();
        for (index, ((_, labelled), recording)) in all.skip(batch * CIRCUITS_IN_UNIT).take(CIRCUITS_IN_UNIT) {
            let (model, set) = (ErrorModel::of(labelled), &recording.sets[0]);
            let places = labelled.circuit.places().into();
            let [_, shots] = set.split([0, set.shots as usize], &places, &mut Seed(0).generator());
            let posterior = model.posterior(labelled.circuit.depth);
            *findings.entry(index) = Some(Finding {
                confirmation: Confirmation::of(&posterior, &shots),
                planned_accuracy: posterior.accuracy,
                checks: model.checks(&shots),
            });
            pace.pause_if_due().await?;
        }
        Ok((None, findings))
    }
}
