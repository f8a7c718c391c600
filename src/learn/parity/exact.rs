//! Keys that explain every shot: stop at the first columns whose span holds the labels.

use super::{
    CONSTANT, Column, SAFE_MARGIN,
    elimination::{Elimination, QUEUE},
    key_of, stage,
};
use crate::{
    error::Result,
    learn::{Calibration, Stage, Task},
    pace::Pace,
    shots::{Key, Shots, bits},
};

/// One axis's search.
struct Search<'a> {
    shots: &'a Shots,
    elimination: Elimination,
}

impl<'a> Search<'a> {
    fn new(shots: &'a Shots, columns: usize) -> Self {
        // Further shots cannot change the key. They only check it, which is far cheaper.
        let used = shots.count().min((columns + 1 + SAFE_MARGIN).next_multiple_of(64));
        let mut elimination = Elimination::new(&shots.labels, used);
        elimination.enqueue([&vec![!0; bits::words_for(used)][..]].into_iter());
        elimination.add_queued(0, CONSTANT);
        Self { shots, elimination }
    }

    /// The key, and how many shots confirm it beyond those that it took to find. Nothing if one refutes it.
    fn finish(&self) -> Option<(Key, usize)> {
        let key = key_of(self.elimination.solution());
        let holds = self.shots.records.parity(&key) == self.shots.labels;
        holds.then(|| (key, self.shots.count() - self.elimination.rank()))
    }
}

pub async fn decode(task: &Task, columns: &[Column], pace: &Pace<'_>) -> Result<Vec<Stage>> {
    let mut searches: Vec<_> = task.training.iter().map(|shots| Search::new(shots, columns.len())).collect();
    let mut stages: Vec<Stage> = Vec::new();
    let mut keys: [Option<Key>; 3] = Default::default();
    let mut depth = task.depths[0];
    // The axes advance together, because a sure key on one of them ends the search on all.
    for added in 0..=columns.len() {
        for search in searches.extract_if(.., |search| search.elimination.explains_target()) {
            let Some((key, checks)) = search.finish() else { continue };
            let axis = search.shots.axis;
            keys[axis as usize] = Some(key);
            // A few spare shots fit random labels often enough; only the rest are evidence.
            let calibration = if checks >= SAFE_MARGIN / 2 {
                Calibration::of_exact_key(axis, checks)
            } else {
                Calibration::IGNORANT
            };
            stages.push(stage(task, depth, keys.clone(), calibration));
            if checks >= SAFE_MARGIN {
                return Ok(stages);
            }
        }
        let Some(column) = columns.get(added).filter(|_| !searches.is_empty()) else { break };
        depth = column.depth;
        for Search { shots, elimination } in &mut searches {
            if added % QUEUE == 0 {
                let next = columns[added..].iter().take(QUEUE);
                elimination.enqueue(next.map(|column| shots.records.column(column.measurement)));
            }
            elimination.add_queued(added % QUEUE, column.measurement);
        }
        if added % 128 == 127 {
            pace.pause_if_due().await?;
        }
    }
    Ok(stages)
}
