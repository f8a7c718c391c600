//! A bound on S_Q(t) from the user's own shots, of one circuit or many.

mod averages;
mod caveats;
mod fields;
mod figures;

use super::{
    Cost, Either, Study, TallyOf, Work,
    decoding::{Decoding, Evaluation, Trial},
    design::{
        self,
        returned::{Returned, is_of_design},
    },
    export::{self, Origins},
    model,
    own_files::{self, Account},
};
use crate::{
    circuit::{Axis, Brickwork, Chain, Layout, Place, Seed},
    error::{Error, Result},
    formats::{
        Choices, File,
        shots::{Answers, Dataset, Recording, check_order, gather},
    },
    learn::{DeviceChoice, Prediction, Task, TaskSize},
    pace::Pace,
    plot::Figure,
    report::{Column, Estimate, Indexed, Report, Row, Table},
    settings::{
        Settings,
        table::{DEVICE, WINDOW},
    },
    shots::Window,
    table,
};
use averages::{BoundRow, Groups, Sums};
use fields::{DECODER, LAYOUT, Method, SHOTS, SITE};
use std::{ops::Range, sync::Arc};

/// One shot in so many is held out.
const HELD_OUT_EVERY: f64 = 5.0;

/// Longer keys are cut short in the table of scores.
const SHOWN_KEY_BITS: usize = 64;

/// Circuits train together only while they take less than this in all.
const BATCH_BYTES: f64 = 4e8;

#[derive(Clone)]
pub struct Decode {
    method: Method,
    window: Window,
    device: DeviceChoice,
    most_shots: Option<usize>,
    site: Option<usize>,
    layout: Option<Layout>,
    answers: Answers,
    choices: Choices,
    seed: Seed,
}

pub struct Batches {
    study: Decode,
    dataset: Dataset,
    account: Account,
    groups: Groups,
    /// For the model, each recording's circuit.
    circuits: Vec<Brickwork>,
    /// Each unit's recordings.
    batches: Vec<Range<usize>>,
    cost: Cost,
}

table! {
    struct ScoreRow in "score" {
        circuit: String,
        axis: Axis,
        /// Nothing if the circuit's shots contradict themselves.
        accuracy: Option<Estimate>,
        training_shots: usize,
        held_out_shots: usize,
        /// The one whose predictions are scored; nothing if none found anything.
        decoder: Option<String>,
        key: Option<String>,
    }
}

impl ScoreRow {
    /// Whether the next row is of the same circuit. Two circuits may share a name, but each has an axis only once.
    fn is_of_circuit_before(&self, next: &Self) -> bool {
        self.circuit == next.circuit && self.axis < next.axis
    }
}

impl Study for Decode {
    const NAME: &str = "decode";
    const QUESTION: &str = "How much do your own measurement records reveal about the reference qubit?";
    const TAKES_DATA: bool = true;

    type Work = Either<Batches, Returned>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let (method, most_shots) = (settings.one(&DECODER, "auto")?, settings.optional(&SHOTS, "auto")?);
        let window = settings.one(&WINDOW, "full")?;
        let (site, layout) = (settings.optional(&SITE, "auto")?, settings.optional(&LAYOUT, "auto")?);
        let (answers, choices, seed) =
            (fields::answers(settings)?, own_files::choices(settings)?, settings.seed()?);
        let device = settings.one(&DEVICE, "auto")?;
        if method == Method::Model {
            model::require_whole_record(window)?;
        }
        Ok(Self { method, window, device, most_shots, site, layout, answers, choices, seed })
    }

    /// They follow from the data, and are part of its cost.
    fn table_cells(&self) -> f64 {
        0.0
    }

    fn plan(&self, files: &[File]) -> Result<Self::Work> {
        let (dataset, account) = Account::of(&self.choices, |intake| {
            let dataset = gather(files, self.answers, intake)?;
            check_order(&dataset, intake, &mut export::ideal_shots()).map(|()| dataset)
        })?;
        dataset.recordings.iter().try_for_each(|recording| self.require_geometry(recording))?;
        let file_bytes = files.iter().map(|file| file.bytes.len() as f64).sum();
        if is_of_design(&dataset) {
            self.require_fit_for_design()?;
            return Returned::new(dataset, account, file_bytes).map(Either::Right);
        }
        self.batches(dataset, account, file_bytes).map(Either::Left)
    }

    fn report(&self, work: &Self::Work, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let ((scores, sums), findings) = tally;
        match work {
            Either::Left(work) => {
                work.dataset.understood.iter().for_each(|row| report.push_to("files", row.clone()));
                let scores = scores.iter().flat_map(|(_, rows)| rows).flatten();
                scores.for_each(|row| report.push_to(ScoreRow::NAME, row.clone()));
                work.account.write(report);
                self.write_caveats(&work.dataset.recordings, report)?;
                work.groups.report(sums, report);
            }
            Either::Right(returned) => returned.report(findings, report),
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let mut figures = figures::figures(report)?;
        if self.method == Method::Model {
            figures.iter_mut().for_each(|figure| figure.title += &format!(", {}", model::LABEL));
        }
        figures.extend(design::figures(report)?);
        Ok(figures)
    }
}

impl Work for Batches {
    /// Each recording's scores, and each group's sums.
    type Tally = (Indexed<Option<Vec<Row>>>, Indexed<Sums>);

    fn units(&self) -> u64 {
        self.batches.len() as u64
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
        let (Self { study, dataset, .. }, batch) = (self, self.batches[unit as usize].clone());
        let mut trials = dataset.recordings[batch.clone()].iter().map(|recording| study.trial(recording));
        let evaluations = match study.method.learner() {
            Some(decoder) => {
                let decoding =
                    Decoding { decoder, window: study.window, knows_axis: false, device: study.device };
                decoding.train(trials.collect(), pace).await?
            }
            None => {
                let Trial { task, held_out, .. } =
                    trials.next().expect("the model takes one circuit at a time");
                vec![model::evaluate(self.circuits[batch.start], task.training, held_out, pace).await?]
            }
        };
        let (mut scores, mut sums) = Self::Tally::default();
        for (index, evaluation) in batch.zip(evaluations) {
            let recording = &dataset.recordings[index];
            let sees_all = recording.sets.len() == 3 && study.window == Window::Full;
            let is_thorough = sees_all && study.finds_keys() && !study.is_short_of_shots(recording);
            let is_possible = self.groups.add(recording, &evaluation, is_thorough, &mut sums);
            *scores.entry(index) = Some(study.scores(recording, &evaluation, is_possible));
        }
        Ok((scores, sums))
    }
}

impl Decode {
    /// A design leaves out the circuits that stay mixed, so a learner's mean over the rest would be no bound on S_Q.
    fn require_fit_for_design(&self) -> Result<()> {
        let refuse = |name, value| {
            let message = format!(
                "{name} must be {value} for the shots of a design, which all go to test its known keys."
            );
            Err(Error::in_setting(name, message))
        };
        match (self.method, self.most_shots, self.window) {
            (Method::Auto | Method::Model, None, Window::Full) => Ok(()),
            (Method::Auto | Method::Model, None, _) => refuse("window", "full"),
            (Method::Auto | Method::Model, ..) => refuse("shots", "auto"),
            _ => refuse("decoder", "auto or model"),
        }
    }

    fn batches(&self, dataset: Dataset, account: Account, file_bytes: f64) -> Result<Batches> {
        let (mut circuits, mut origins) = (Vec::new(), Origins::default());
        let (recordings, decoder) = (&dataset.recordings, self.method.learner());
        let (groups, mut batches) = (Groups::of(recordings), Vec::<Range<usize>>::new());
        let cells = groups.rows() * BoundRow::WIDTH as f64 + 20.0 * dataset.understood.len() as f64;
        let mut cost = Cost {
            // The worker that decodes reads the files again.
            seconds: 2e-8 * file_bytes,
            shared_bytes: file_bytes + super::cost::CELL_BYTES * cells,
            is_neural: decoder.is_some_and(|decoder| decoder.is_neural()),
            remedy: (None, "Lower shots, or give fewer of them."),
            unit_bytes: 0.0,
        };
        for (index, recording) in recordings.iter().enumerate() {
            let (size, shots) =
                (self.size(recording), recording.sets.iter().map(|set| set.shots).sum::<f64>());
            let (seconds, bytes, batch) = match decoder {
                Some(decoder) => (decoder.cost(size).seconds, decoder.cost(size).bytes, decoder.batch(size)),
                None => {
                    circuits.push(origins.circuit(recording)?);
                    let own = model::decoding_cost(&circuits[index], shots);
                    (own.seconds, own.unit_bytes, 1)
                }
            };
            let bytes = bytes + shots * (4.0 + recording.spots.len() as f64 / 4.0);
            // Networks train together only on tasks of one shape.
            let shape = |own: &Recording| {
                (own.extent, Vec::from_iter(own.sets.iter().map(|set| (set.axis, set.shots))))
            };
            let fits = |held: usize| held < batch && bytes * (held + 1) as f64 <= BATCH_BYTES;
            match batches.last_mut() {
                Some(last) if fits(last.len()) && shape(&recordings[last.start]) == shape(recording) => {
                    last.end += 1
                }
                _ => batches.push(index..index + 1),
            }
            cost.seconds += seconds + shots * (5e-8 + 3e-10 * size.bits);
            cost.shared_bytes += recording.sets.iter().map(|set| set.bytes()).sum::<f64>();
            cost.unit_bytes = cost.unit_bytes.max(bytes * batches[batches.len() - 1].len() as f64);
        }
        Ok(Batches { study: self.clone(), dataset, account, groups, circuits, batches, cost })
    }

    fn finds_keys(&self) -> bool {
        self.method.learner().is_some_and(|decoder| decoder.finds_keys())
    }

    /// The Bell-paired site, if the user or the circuit says.
    fn known_site(&self, recording: &Recording) -> Option<usize> {
        let stated = self.site.or(recording.described.as_ref().map(|described| described.site));
        stated.filter(|_| recording.has_places)
    }

    fn chain(&self, recording: &Recording) -> Chain {
        let sites = recording.extent[1];
        let Some(origin) = self.known_site(recording) else {
            // Over the whole record, this decides only the order of a search.
            return Chain { layout: Layout::Line, width: sites, origin: sites.div_ceil(2).min(sites - 1) };
        };
        let layout = self.layout.or(recording.described.as_ref().map(|described| described.layout));
        Chain { layout: layout.unwrap_or(Layout::Ring), width: sites, origin }
    }

    fn require_geometry(&self, recording: &Recording) -> Result<()> {
        let name = &recording.name;
        if let Some(described) = &recording.described {
            let (site, layout) = (described.site, described.layout.name());
            if let Some(given) = self.site.filter(|&given| given != site) {
                let message =
                    format!("site is {given}, but circuit {name} has its Bell pair at site {site}.");
                return Err(Error::in_setting("site", message));
            }
            if let Some(given) = self.layout.map(Layout::name).filter(|&given| given != layout) {
                return Err(Error::in_setting(
                    "layout",
                    format!("layout is {given}, but circuit {name} is on a {layout}."),
                ));
            }
        }
        if let Some(site) = self.site.filter(|&site| !recording.has_places || site >= recording.extent[1]) {
            let cause = if !recording.has_places {
                format!("the shots of {name} name no places. Leave site out.")
            } else if recording.ensemble.sites.is_some() {
                format!("the last site of {name} is {}.", recording.extent[1] - 1)
            } else {
                format!(
                    "{name} shows no site past {}. If its chain is longer, set L.",
                    recording.extent[1] - 1
                )
            };
            return Err(Error::in_setting("site", format!("site is {site}, but {cause}")));
        }
        match self.window {
            Window::Cone if !recording.has_places => Err(Error::in_setting(
                "window",
                format!("window must be full: the shots of {name} name no places."),
            )),
            Window::Cone if self.known_site(recording).is_none() => Err(Error::in_setting(
                "site",
                format!("The light cone of {name} starts at the Bell pair. Set site to its qubit."),
            )),
            _ => Ok(()),
        }
    }

    /// How many of a set's shots are for training, and how many are held out.
    fn shares(&self, shots: f64) -> [usize; 2] {
        let fifth = (shots / HELD_OUT_EVERY).ceil();
        // The model only calibrates on its share.
        let training = if self.method == Method::Model { fifth } else { shots - fifth };
        let training = training.min(self.most_shots.map_or(f64::INFINITY, |most| most as f64));
        [training as usize, (shots - training) as usize]
    }

    fn size(&self, recording: &Recording) -> TaskSize {
        let depth = recording.extent[0];
        let has_step_zero = recording.spots.first().is_some_and(|spot| spot.step == 0);
        TaskSize {
            bits: recording.spots.len() as f64,
            image: [
                depth + usize::from(has_step_zero),
                self.window.offsets(depth, &self.chain(recording)).count(),
            ],
            depths: depth,
            axes: recording.sets.len(),
            shots: recording.sets.iter().map(|set| self.shares(set.shots)[0] as f64).fold(0.0, f64::max),
            noiseless_clifford: false,
        }
    }

    fn trial(&self, recording: &Recording) -> Trial {
        let chain = self.chain(recording);
        let places: Arc<[Place]> = recording
            .spots
            .iter()
            .map(|spot| Place { step: spot.step, is_site: spot.is_site, offset: chain.offset(spot.site) })
            .collect();
        // By content, so that neither a file's name nor the order of files changes a result.
        let seed = recording
            .spots
            .iter()
            .fold(self.seed, |seed, spot| seed.child(spot.step as u64).child(spot.site as u64));
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        for set in &recording.sets {
            let [first, second] =
                set.split(self.shares(set.shots), &places, &mut seed.named(set.axis.name()).generator());
            training.push(first);
            held_out.push(second);
        }
        let task = Task {
            training,
            queries: held_out.iter().map(|shots| shots.records.clone()).collect(),
            depths: (1..=recording.extent[0]).collect(),
            window: self.window,
            chain,
            noiseless_clifford: false,
            seed: seed.named("decoder"),
        };
        Trial { task, held_out, entropies: Vec::new() }
    }

    /// A row for each axis, at the last step.
    fn scores(&self, recording: &Recording, evaluation: &Evaluation, is_possible: bool) -> Vec<Row> {
        let stage = evaluation.score(usize::MAX).filter(|_| is_possible).map(|score| score.stage);
        let decoder =
            stage.filter(|stage| stage.calibration.limit > 0.0).map(|stage| stage.decoder.to_owned());
        let no_opinion = Prediction::Outcomes(Default::default());
        let mut rows = Vec::new();
        for (index, (shots, set)) in evaluation.held_out.iter().zip(&recording.sets).enumerate() {
            let correct = stage.map_or(&no_opinion, |stage| &stage.predictions[index]).correct(shots);
            let accuracy = is_possible.then(|| Estimate::share(correct as u64, shots.count() as u64));
            let key = stage.filter(|stage| stage.calibration.scale[shots.axis as usize] > 0.0);
            let key = key.and_then(|stage| stage.keys[shots.axis as usize].as_ref()).map(|key| {
                let name = |&bit: &usize| {
                    if recording.has_places { recording.spots[bit].to_string() } else { format!("bit{bit}") }
                };
                let mut terms: Vec<String> = key.measurements.iter().take(SHOWN_KEY_BITS).map(name).collect();
                terms.extend((key.measurements.len() > SHOWN_KEY_BITS).then(|| "…".to_owned()));
                terms.extend((key.flipped || terms.is_empty()).then(|| u8::from(key.flipped).to_string()));
                terms.join(" ⊕ ")
            });
            let ([training_shots, held_out_shots], circuit) =
                (self.shares(set.shots), recording.name.clone());
            rows.push(
                ScoreRow {
                    circuit,
                    axis: shots.axis,
                    accuracy,
                    training_shots,
                    held_out_shots,
                    decoder: decoder.clone(),
                    key,
                }
                .to_row(),
            );
        }
        rows
    }

    fn is_short_of_shots(&self, recording: &Recording) -> bool {
        let Some(decoder) = self.method.learner() else { return false };
        let needed = decoder.auto_shots(recording.spots.len(), true).min(recording.spots.len() + 64);
        recording.sets.iter().any(|set| self.shares(set.shots)[0] < needed)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
