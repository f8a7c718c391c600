//! The `parity` decoder. By Eq. 10 a Clifford circuit's label is a XOR of record bits and a constant, so
//! linear algebra learns it in a number of shots that is linear in the record.

mod elimination;
mod exact;
mod noisy;
mod short;

use super::{
    Calibration, Decoded, Decoder, DeviceChoice, Prediction, Stage, Task, TaskCost, TaskSize,
    validation_shots,
};
use crate::{
    circuit::Place,
    error::Result,
    pace::{Pace, Pending},
    shots::Key,
};
use elimination::Elimination;

/// With this many shots beyond the unknowns, random labels fit a key once in 2³².
const SAFE_MARGIN: usize = 32;

pub struct Parity;

impl Parity {
    /// Under noise, all keys of up to so many bits are tried, given a record's length and the shots per axis.
    pub fn longest_key_always_tried(bits: usize, shots: usize) -> usize {
        short::longest(bits, noisy::effort_for_short_keys(shots as f64))
    }
}

impl Decoder for Parity {
    fn name(&self) -> &'static str {
        "parity"
    }

    fn decode<'a>(
        &'a self,
        tasks: &'a [Task],
        _: DeviceChoice,
        pace: &'a Pace,
    ) -> Pending<'a, Result<Decoded>> {
        Box::pin(async move {
            let mut decoded = Decoded::default();
            for task in tasks {
                let columns = columns_in_order(task);
                let mut stages = exact::decode(task, &columns, pace).await?;
                let is_settled = task.noiseless_clifford
                    || stages.iter().any(|stage| stage.calibration.limit > 0.0)
                    || task.training.iter().any(|shots| validation_shots(shots.count()) == 0);
                if !is_settled {
                    stages = noisy::decode(task, &columns, pace).await?;
                    decoded.notes.extend(noisy::caveat(columns.len()));
                }
                decoded.stages.push(stages);
            }
            Ok(decoded)
        })
    }

    fn auto_shots(&self, bits: usize, noiseless_clifford: bool) -> usize {
        if noiseless_clifford { bits + 1 + SAFE_MARGIN } else { 2_000.max(2 * bits) }
    }

    fn cost(&self, size: TaskSize) -> TaskCost {
        let unknowns = size.bits.min(size.shots) + 32.0;
        let exact = 1e-9 * unknowns * (90.0 + unknowns * (0.24 + unknowns / 4_000.0));
        let per_axis =
            exact + if size.noiseless_clifford { 0.0 } else { noisy::seconds(size.bits, size.shots) };
        TaskCost {
            seconds: size.axes as f64 * per_axis,
            bytes: size.axes as f64 * Elimination::bytes(unknowns),
            ends_when_learned: true,
        }
    }

    fn finds_keys(&self) -> bool {
        true
    }
}

/// A measurement, and the first of the task's depths at which it may be read.
#[derive(Clone, Copy)]
struct Column {
    measurement: usize,
    depth: usize,
}

/// By depth, so that one pass answers every depth. Within a depth, scarce shots go to the likeliest key
/// measurements first: those in the light cone, then those nearest to it. Ample shots find the key in any
/// order, and soonest in that of time.
fn columns_in_order(task: &Task) -> Vec<Column> {
    let column = |(measurement, &place)| {
        let first = task.first_depth(place);
        let depth = *task.depths.get(task.depths.partition_point(|&depth| depth < first))?;
        Some(Column { measurement, depth })
    };
    let mut columns: Vec<Column> = task.places().iter().enumerate().filter_map(column).collect();
    let are_ample = task.training.iter().all(|shots| shots.count() > columns.len() + SAFE_MARGIN);
    sort_columns(&mut columns, &|column| {
        let place = task.places()[column.measurement];
        let within = if are_ample {
            [place.step, 0]
        } else {
            [distance(place).saturating_sub(place.step), distance(place)]
        };
        [column.depth, within[0], within[1]]
    });
    columns
}

/// The step at which the light cone reaches a place's site.
fn distance(place: Place) -> usize {
    place.offset.max(1 - place.offset) as usize
}

/// A stable sort, compiled once.
fn sort_columns(columns: &mut [Column], rank: &dyn Fn(&Column) -> [usize; 3]) {
    columns.sort_by_key(rank);
}

fn stage(task: &Task, depth: usize, keys: [Option<Key>; 3], calibration: Calibration) -> Stage {
    let predictions = task.queries.iter().map(|records| Prediction::of_keys(&keys, records)).collect();
    Stage { decoder: Parity.name(), depth, predictions, calibration, keys }
}

/// The name of the all-ones column, which stands for the constant of Eq. 10.
const CONSTANT: usize = usize::MAX;

fn key_of(mut columns: Vec<usize>) -> Key {
    columns.sort_unstable();
    let flipped = columns.pop_if(|last| *last == CONSTANT).is_some();
    Key { measurements: columns, flipped }
}
