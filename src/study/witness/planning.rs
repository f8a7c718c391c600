//! Learns the bases, and simulates them beside the usual plans of measurement.

use super::{Witness, tables::*};
use crate::{
    error::{Error, Result},
    pace::Pace,
    report::{Indexed, Report},
    study::{
        Cost, Work,
        own_files::Account,
        state::{
            Evidence,
            tables::{CountRow, OperatorRow},
        },
    },
    tomography::{
        Basis, Power, Setting, Tomography, Verdict, expected_pairs, learn_bases, pairs_needed,
        tomography_settings, waveplates,
    },
    two_qubit::{DensityMatrix, Direction},
};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::f64::consts::SQRT_2;

/// Simulated runs of each size, and how many sizes there may be. Each is √2 times the last.
const RUNS: usize = 100;
const MOST_SIZES: usize = 14;

/// For the table `counts`, where no number of pairs gives a proof.
const PAIRS_TO_SHOW: f64 = 1_000.0;

/// One unit of work.
#[derive(Clone, Copy)]
enum Plan {
    /// So many bases.
    Learned(usize),
    Usual(usize),
    Tomography,
}

impl Plan {
    fn name(self) -> String {
        match self {
            Self::Learned(1) => "1 learned basis".into(),
            Self::Learned(bases) => format!("{bases} learned bases"),
            Self::Usual(2) => "ZZ and XX".into(),
            Self::Usual(_) => "ZZ and XX and YY".into(),
            Self::Tomography => "16-setting tomography".into(),
        }
    }
}

pub struct Planning {
    study: Witness,
    state: DensityMatrix,
    /// None if the source is separable.
    plans: Vec<Plan>,
    notes: Vec<String>,
    /// Of the file that gave the state, if one did.
    account: Option<Account>,
    reading: Cost,
}

impl Witness {
    fn source(&self) -> DensityMatrix {
        let mut generator = self.seed.named("source").generator();
        let turns = [(); 2].map(|()| {
            Direction::from_fn(|_, _| generator.sample(StandardNormal)).normalize() * self.turn.to_radians()
        });
        let member = self.family.member(self.parameters).unwrap_or_else(|| {
            let mut states = std::iter::repeat_with(|| DensityMatrix::random(&mut generator));
            let entangled = states.find(|state| state.negativity() > 0.1).expect("the stream is endless");
            entangled.mixed_with(&DensityMatrix::maximally_mixed(), self.parameters[0])
        });
        member.turned(turns)
    }
}

impl Planning {
    pub fn new(study: &Witness, read: Option<(Evidence, Account)>) -> Result<Self> {
        let (evidence, account) = read.unzip();
        let (state, is_doubtful) = match &evidence {
            None => (study.source(), false),
            Some(Evidence::Matrix(found)) => (found.state, found.verdict != Verdict::Entangled),
            Some(Evidence::Counts(counts)) if counts.is_complete() => {
                let fit = counts.fit(study.allowance);
                (fit.state(), !fit.shows_entanglement())
            }
            Some(Evidence::Counts(counts)) => {
                return Err(Error::refused(format!(
                    "These settings fix only {} of the 16 numbers of a state, and learning bases takes them all. To test \
                     a filled sheet, or to hear what to measure next, give it to study=state.",
                    counts.rank()
                )));
            }
        };
        let mut notes = Vec::new();
        if evidence.is_some() {
            notes.push(
                "The source is the state in your file, so family, p, theta, phi and turn are unused. The file only \
                 chooses the bases: the proof takes fresh counts."
                    .into(),
            );
        }
        if is_doubtful && state.is_entangled() {
            notes.push(
                "The entanglement in your file may be noise. If so, no number of pairs will prove it.".into(),
            );
        }
        let learned = study.bases.map_or(2..=3, |bases| bases..=bases).map(Plan::Learned);
        let plans = learned.chain([Plan::Usual(2), Plan::Usual(3), Plan::Tomography]);
        let plans = plans.filter(|_| state.is_entangled()).collect();
        let reading = evidence.map_or(Cost::default(), |evidence| evidence.cost(3));
        Ok(Self { study: study.clone(), state, plans, notes, account, reading })
    }

    /// Runs of growing size, until nearly all end in a proof.
    async fn power_curve(&self, settings: &[Setting], pace: &Pace<'_>) -> Result<Vec<Power>> {
        let Witness { allowance, seed, .. } = self.study;
        let Some(typical) = expected_pairs(&self.state, settings, allowance) else { return Ok(Vec::new()) };
        let (mut curve, mut pairs) = (Vec::<Power>::new(), typical / 2.0);
        let mut generator = seed.named("runs").generator();
        while curve.len() < MOST_SIZES && !curve.last().is_some_and(Power::is_ample) {
            let mut chi2s = Vec::new();
            for _ in 0..RUNS {
                chi2s.push(
                    Tomography::simulate(&self.state, settings, pairs, &mut generator).fit(allowance).chi2(),
                );
                pace.pause_if_due().await?;
            }
            curve.push(Power::new(pairs, &chi2s));
            pairs *= SQRT_2;
        }
        Ok(curve)
    }

    fn describe(&self, bases: &[Basis], plan: &PlanRow, found: &mut Report) {
        let count = bases.len();
        let reason = match plan.pairs {
            Some(pairs) => format!(
                "Count about {:.0} pairs in each of these {count} bases, and nine runs in ten will prove entanglement.",
                (pairs.value / count as f64).ceil()
            ),
            None if count == 1 => {
                "One basis can never prove entanglement: a mixture of its four product states gives the same counts.".into()
            }
            None if count == 2 => "No two bases were found that prove this state's entanglement. Try three.".into(),
            None => "This entanglement is too slight to tell from the drift and the unequal detectors allowed for. \
                     Lower drift and detectors if you know them to be smaller."
                .into(),
        };
        found.push(WitnessRow {
            bases: Some(count),
            pairs: plan.pairs,
            negativity: self.state.negativity(),
            reason,
        });
        // Adding zero turns −0 into 0.
        let tenths = |angle: f64| (10.0 * angle).round() / 10.0 + 0.0;
        for (basis, Basis(axes)) in (1..).zip(bases) {
            let plates = axes.each_ref().map(|axis| waveplates(axis).map(tenths));
            for ((qubit, axis), [qwp, hwp]) in ["A", "B"].into_iter().zip(axes).zip(plates) {
                let [x, y, z] = axis.add_scalar(0.0).into();
                found.push(BasisRow { basis, qubit: qubit.into(), x, y, z, qwp, hwp });
            }
            // A half-wave plate passes the opposite state 45° further on.
            let [[qwp_first_a, hwp_a], [qwp_first_b, hwp_b]] = plates;
            for [a, b] in [[0.0, 0.0], [0.0, 45.0], [45.0, 0.0], [45.0, 45.0]]
                .into_iter()
                .filter(|_| plan.pairs.is_some())
            {
                let (hwp_a, hwp_b) = (tenths(hwp_a + a), tenths(hwp_b + b));
                found.push(SheetRow { qwp_first_a, hwp_a, qwp_first_b, hwp_b, counts: None });
            }
        }
        let pairs = plan.pairs.map_or(PAIRS_TO_SHOW, |pairs| pairs.value);
        let counts = Tomography::expected(&self.state, &Basis::settings(bases), pairs);
        let fit = counts.fit(self.study.allowance);
        CountRow::all(&fit).for_each(|row| found.push(row));
        fit.witness().iter().flat_map(OperatorRow::all).for_each(|row| found.push(row));
    }

    /// Every plan's curve, and all else from the learned plan that takes the fewest pairs.
    pub fn write(&self, tally: &Indexed<Option<Report>>, report: &mut Report) -> Result<()> {
        report.notes.extend(self.notes.iter().cloned());
        self.account.iter().for_each(|account| account.write(report));
        if self.plans.is_empty() {
            let reason = "This source is separable, so there is no entanglement to prove.".into();
            report.push(WitnessRow { bases: None, pairs: None, negativity: 0.0, reason });
        }
        let (mut best, mut fewest) = (None, f64::INFINITY);
        for (unit, found) in tally.iter().filter_map(|(unit, found)| Some((unit, found.as_ref()?))) {
            let pairs = found
                .rows::<WitnessRow>()?
                .first()
                .map(|row| row.pairs.map_or(f64::INFINITY, |own| own.value));
            if let Some(pairs) = pairs.filter(|&pairs| report.complete && pairs <= fewest) {
                (best, fewest) = (Some(unit), pairs);
            }
        }
        for (unit, found) in tally.iter() {
            let is_kept = |table: &str| best == Some(unit) || ["plans", "power"].contains(&table);
            for (table, rows) in
                found.iter().flat_map(|found| &found.tables).filter(|(table, _)| is_kept(table))
            {
                rows.iter().for_each(|row| report.push_to(table, row.clone()));
            }
        }
        Ok(())
    }
}

impl Work for Planning {
    /// Each plan's finished rows.
    type Tally = Indexed<Option<Report>>;

    fn units(&self) -> u64 {
        self.plans.len().max(1) as u64
    }

    fn cost(&self) -> Cost {
        self.reading.and(Cost { seconds: 0.25 * self.plans.len() as f64, ..Cost::default() })
    }

    fn preview(&self) -> Option<String> {
        self.account.as_ref()?.preview()
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let Some(&plan) = self.plans.get(unit as usize) else { return Ok(Indexed::default()) };
        let bases = match plan {
            Plan::Learned(count) => {
                learn_bases(&self.state, count, &mut self.study.seed.named("bases").generator())
            }
            Plan::Usual(count) => Basis::usual(count),
            Plan::Tomography => Vec::new(),
        };
        let settings = if bases.is_empty() { tomography_settings() } else { Basis::settings(&bases) };
        let (curve, mut found) = (self.power_curve(&settings, pace).await?, Report::default());
        let row = PlanRow { plan: plan.name(), settings: settings.len(), pairs: pairs_needed(&curve) };
        if matches!(plan, Plan::Learned(_)) {
            self.describe(&bases, &row, &mut found);
        }
        found.push(row);
        for Power { pairs, proved, .. } in curve {
            found.push(PowerRow { plan: plan.name(), pairs, proved });
        }
        Ok(Indexed::one(unit as usize, Some(found)))
    }
}
