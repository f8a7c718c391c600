//! Decodes a batch of tasks depth by depth, training together the networks that have the same shape.

use super::{
    CONVINCING_SHOTS,
    examples::{Distinct, Input, examples},
    first_tenth,
    fitting::{Dataset, Fitting, Network, untrained},
    training::{Processor, Recipe, Trainer, Weights, join, pick},
};
use crate::{
    circuit::Place,
    error::Result,
    learn::{Calibration, Decoded, DeviceChoice, Prediction, Stage, Task},
    pace::Pace,
    shots::Shots,
};
use std::{ops::Range, rc::Rc};

/// What the networks that train at once may take of a GPU's own memory.
const GPU_BYTES: f64 = 5e8;

/// More validation shots than this, per axis, would slow the reviews and not change when to stop.
const MOST_REVIEW_SHOTS: usize = 4_096;

/// On the CPU, networks share a step until it has this many multiplications. Past that, the saving in
/// dispatches is less than the cost of leaving the cache.
const CPU_STEP_MULTIPLICATIONS: f64 = 2e6;

/// What sets one neural decoder apart from another.
pub trait Design {
    fn name(&self) -> &'static str;

    /// Whether one network serves all axes, or each has its own.
    fn is_joint(&self) -> bool;

    /// Whether a network goes on from depth to depth, or each depth gets a new one.
    fn goes_on(&self) -> bool {
        false
    }

    /// Which of so many shots are for validation: the first or the last ones.
    fn validation(&self, shots: usize) -> Range<usize> {
        first_tenth(shots)
    }

    fn network(&self, batch: &[Task], task: &Task, depth: usize) -> Rc<dyn Network>;

    /// Where a measurement enters the network. `rank` counts those that came into the window before it.
    fn input_row(&self, task: &Task, depth: usize, rank: usize, place: Place) -> usize;

    /// For an epoch of so many steps.
    fn recipe(&self, task: &Task, epoch: usize) -> Recipe;

    /// What a report must say of this network.
    fn note(&self, _task: &Task, _depth: usize) -> Option<String> {
        None
    }
}

/// A task's shots, split by use.
struct Split<'a> {
    task: &'a Task,
    training: Vec<Shots>,
    validation: Vec<Shots>,
    /// What early stopping looks at: the training shots, for an axis with too few to spare any.
    review: Vec<Shots>,
    /// Measurements by the first depth at which they may be read.
    arrivals: Vec<(usize, usize)>,
}

impl<'a> Split<'a> {
    fn new(task: &'a Task, design: &dyn Design) -> Self {
        let arrival = |(measurement, &place)| (task.first_depth(place), measurement);
        let mut arrivals: Vec<_> = task.places().iter().enumerate().map(arrival).collect();
        arrivals.sort_unstable();
        let mut split =
            Self { task, training: Vec::new(), validation: Vec::new(), review: Vec::new(), arrivals };
        for shots in task.training.iter().filter(|shots| shots.count() > 0) {
            let spared = design.validation(shots.count());
            let rest = if spared.start == 0 { spared.end..shots.count() } else { 0..spared.start };
            let reviewed = spared.start..spared.end.min(spared.start + MOST_REVIEW_SHOTS);
            split.review.push(shots.slice(if spared.is_empty() { rest.clone() } else { reviewed }));
            split.validation.push(shots.slice(spared));
            split.training.push(shots.slice(rest));
        }
        split
    }

    fn bits(&self, depth: usize) -> usize {
        self.arrivals.partition_point(|&(first, _)| first <= depth)
    }

    /// Whether `depth` has measurements that the last stage lacked. Even with none, a task gets one stage.
    fn has_news(&self, depth: usize, last: Option<&Stage>) -> bool {
        let is_due = !self.training.is_empty() && self.task.depths.binary_search(&depth).is_ok();
        is_due
            && match last {
                Some(stage) => self.bits(depth) > self.bits(stage.depth),
                None => self.bits(depth) > 0 || self.task.depths.last() == Some(&depth),
            }
    }
}

/// What is known of a task so far.
#[derive(Default)]
struct Progress {
    stages: Vec<Stage>,
    is_solved: bool,
    /// The networks to go on from, by the first set of shots that each learns.
    weights: [Option<Weights>; 3],
    /// At the depth in hand: a vector for each shot of each validation set, and then of each query.
    vectors: Vec<Vec<[f32; 3]>>,
}

impl Progress {
    fn close_stage(&mut self, decoder: &'static str, split: &Split, depth: usize) {
        let mut on_validation: Vec<_> = self.vectors.drain(..).map(Prediction::Bloch).collect();
        let predictions = on_validation.split_off(split.validation.len());
        let is_flawless = |(prediction, shots): (&Prediction, &Shots)| {
            shots.count() >= CONVINCING_SHOTS && prediction.correct(shots) == shots.count()
        };
        self.is_solved =
            split.task.noiseless_clifford && on_validation.iter().zip(&split.validation).any(is_flawless);
        let calibration = Calibration::fit(&on_validation, &split.validation);
        self.stages.push(Stage { decoder, depth, predictions, calibration, keys: Default::default() });
    }
}

/// One network to train.
struct Job {
    task: usize,
    /// Which of the task's sets of shots it learns from.
    sets: Range<usize>,
    network: Rc<dyn Network>,
}

struct Session<'a> {
    design: &'a dyn Design,
    splits: &'a [Split<'a>],
    trainer: Trainer<'a>,
    progress: Vec<Progress>,
}

pub async fn decode(
    design: &dyn Design,
    device: DeviceChoice,
    tasks: &[Task],
    pace: &Pace<'_>,
) -> Result<Decoded> {
    let mut depths: Vec<usize> = tasks.iter().flat_map(|task| task.depths.clone()).collect();
    depths.sort_unstable();
    depths.dedup();
    let Some(&deepest) = depths.last() else {
        return Ok(Decoded { stages: vec![Vec::new(); tasks.len()], notes: Vec::new() });
    };
    let largest = design.network(tasks, &tasks[0], deepest);
    let networks = tasks.len() * if design.is_joint() { 1 } else { tasks[0].training.len() };
    let processor =
        Processor::open(device, (networks * largest.batch()) as f64 * largest.multiplications()).await?;

    let splits: Vec<_> = tasks.iter().map(|task| Split::new(task, design)).collect();
    let progress = tasks.iter().map(|_| Progress::default()).collect();
    let mut session =
        Session { design, splits: &splits, trainer: Trainer { processor: &processor, pace }, progress };
    let mut notes = vec![processor.note()];
    for depth in depths {
        let is_due = |&task: &usize| {
            let progress = &session.progress[task];
            !progress.is_solved && splits[task].has_news(depth, progress.stages.last())
        };
        let due: Vec<usize> = (0..tasks.len()).filter(is_due).collect();
        let mut jobs = Vec::new();
        for &task in &due {
            let (network, sets) = (design.network(tasks, &tasks[task], depth), splits[task].training.len());
            let together = if design.is_joint() { sets } else { 1 };
            let job = |first| Job { task, sets: first..first + together, network: network.clone() };
            jobs.extend((0..sets).step_by(together).map(job));
            notes.extend(design.note(&tasks[task], depth));
        }
        session.train_all(jobs, depth).await?;
        due.into_iter()
            .for_each(|task| session.progress[task].close_stage(design.name(), &splits[task], depth));
    }
    notes.dedup();
    Ok(Decoded { stages: session.progress.into_iter().map(|progress| progress.stages).collect(), notes })
}

impl<'a> Session<'a> {
    async fn dataset(&self, job: &Job, depth: usize) -> Result<Dataset<'a>> {
        let (split, pace) = (&self.splits[job.task], self.trainer.pace);
        let task = split.task;
        let input = |(rank, &(_, measurement)): (usize, &(usize, usize))| Input {
            measurement,
            row: self.design.input_row(task, depth, rank, task.places()[measurement]),
        };
        let inputs: Vec<_> = split.arrivals[..split.bits(depth)].iter().enumerate().map(input).collect();
        Ok(Dataset {
            training: examples(&split.training[job.sets.clone()], &inputs, pace).await?,
            validation: examples(&split.review[job.sets.clone()], &inputs, pace).await?,
            inputs,
            rng: task.seed.child(depth as u64).child(job.sets.start as u64).generator(),
        })
    }

    /// A GPU takes as many networks at once as fit. The CPU takes a few with about as many records each.
    async fn train_all(&mut self, jobs: Vec<Job>, depth: usize) -> Result<()> {
        let is_gpu = self.trainer.processor.is_gpu();
        let mut waiting = Vec::new();
        for job in jobs {
            let dataset = self.dataset(&job, depth).await?;
            let size = if is_gpu { 0 } else { dataset.training.len().next_power_of_two() };
            waiting.push(((job.network.signature(), size), (job, dataset)));
        }
        while let Some((kind, (job, _))) = waiting.first() {
            let (kind, network) = (kind.clone(), &job.network);
            let room = if is_gpu {
                GPU_BYTES / network.bytes()
            } else {
                CPU_STEP_MULTIPLICATIONS / (network.multiplications() * kind.1.min(network.batch()) as f64)
            };
            let alike = waiting.extract_if(.., |(other, _)| *other == kind).take((room as usize).max(1));
            let (jobs, datasets): (Vec<_>, _) = alike.map(|(_, member)| member).unzip();
            self.train_together(&jobs, datasets, depth).await?;
        }
        Ok(())
    }

    async fn train_together(
        &mut self,
        jobs: &[Job],
        mut datasets: Vec<Dataset<'a>>,
        depth: usize,
    ) -> Result<()> {
        let (network, Trainer { processor, pace }) = (&*jobs[0].network, self.trainer);
        let start = |(job, dataset): (&Job, &mut Dataset)| {
            let earlier = self.progress[job.task].weights[job.sets.start].take();
            earlier.unwrap_or_else(|| untrained(network, processor, &mut dataset.rng))
        };
        let start = join(&jobs.iter().zip(&mut datasets).map(start).collect::<Vec<_>>());
        let mut fitting = Fitting::new(network, processor, datasets, network.batch());
        let (label, recipe) = (
            format!("{} at t = {depth}", self.design.name()),
            self.design.recipe(self.splits[jobs[0].task].task, fitting.epoch()),
        );
        let weights = self.trainer.train(&label, &mut fitting, start, &recipe).await?.weights;

        let mut asked = Vec::new();
        for (job, dataset) in jobs.iter().zip(&fitting.datasets) {
            let split = &self.splits[job.task];
            let sets: Vec<_> =
                split.validation.iter().map(|shots| &shots.records).chain(&split.task.queries).collect();
            asked.push(Distinct::new(&sets, &dataset.inputs, pace).await?);
        }
        let records: Vec<_> = asked.iter().map(|distinct| &distinct.records[..]).collect();
        let answers = fitting.predict(&weights, &records, self.trainer).await?;
        for (member, job) in jobs.iter().enumerate() {
            let (progress, places) = (&mut self.progress[job.task], &asked[member].places);
            progress.weights[job.sets.start] = self.design.goes_on().then(|| pick(&weights, &[member]));
            progress.vectors.resize(places.len(), Vec::new());
            for (vectors, places) in progress.vectors.iter_mut().zip(places) {
                vectors.resize(places.len(), [0.0; 3]);
                for axis in
                    self.splits[job.task].training[job.sets.clone()].iter().map(|set| set.axis as usize)
                {
                    for (vector, &place) in vectors.iter_mut().zip(places) {
                        vector[axis] = answers[member][place as usize][axis];
                    }
                }
            }
        }
        Ok(())
    }
}
