//! Shots as a network sees them. Equal records are merged and weighted, which leaves the loss as it is and
//! often shortens an epoch a hundredfold.

use crate::{
    error::Result,
    pace::Pace,
    shots::{Records, Shots, bits},
};

/// A measurement that a network reads, and the row of its input that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub measurement: usize,
    pub row: usize,
}

/// A record, by the first shot that had it.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    records: &'a Records,
    shot: usize,
}

impl Record<'_> {
    /// Writes its outcomes as ±1 into the first column of a matrix with `stride` columns.
    pub fn write(self, inputs: &[Input], matrix: &mut [f32], stride: usize) {
        for input in inputs {
            let bit = self.records.bit(self.shot, input.measurement);
            matrix[input.row * stride] = 1.0 - 2.0 * f32::from(u8::from(bit));
        }
    }
}

/// The different records in some sets of shots, as far as `inputs` can tell them apart.
pub struct Distinct<'a> {
    pub records: Vec<Record<'a>>,
    /// For each set, each shot's place among `records`.
    pub places: Vec<Vec<u32>>,
}

impl<'a> Distinct<'a> {
    /// Each measurement splits the classes of shots that agreed so far, so there is nothing to hash or sort.
    pub async fn new(sets: &[&'a Records], inputs: &[Input], pace: &Pace<'_>) -> Result<Self> {
        let mut places: Vec<Vec<u32>> = sets.iter().map(|set| vec![0; set.count()]).collect();
        let shots: usize = places.iter().map(Vec::len).sum();
        let mut classes = shots.min(1);
        for input in inputs {
            if classes == shots {
                break;
            }
            let mut renamed = vec![u32::MAX; 2 * std::mem::take(&mut classes)];
            for (set, places) in sets.iter().zip(&mut places) {
                let column = set.column(input.measurement);
                for (shot, place) in places.iter_mut().enumerate() {
                    let name = &mut renamed[2 * *place as usize + usize::from(bits::get(column, shot))];
                    if *name == u32::MAX {
                        *name = classes as u32;
                        classes += 1;
                    }
                    *place = *name;
                }
            }
            pace.pause_if_due().await?;
        }
        // Classes are numbered in order of first appearance.
        let mut records = Vec::with_capacity(classes);
        for (set, places) in sets.iter().zip(&places) {
            for (shot, &place) in places.iter().enumerate() {
                if place as usize == records.len() {
                    records.push(Record { records: set, shot });
                }
            }
        }
        Ok(Self { records, places })
    }
}

#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub record: Record<'a>,
    /// The share of all shots that had this record and the outcome +1 or −1, by axis.
    pub shares: [[f32; 3]; 2],
}

pub async fn examples<'a>(sets: &'a [Shots], inputs: &[Input], pace: &Pace<'_>) -> Result<Vec<Example<'a>>> {
    let records: Vec<_> = sets.iter().map(|set| &set.records).collect();
    let Distinct { records, places } = Distinct::new(&records, inputs, pace).await?;
    let mut counts = vec![[[0_u32; 3]; 2]; records.len()];
    for (set, places) in sets.iter().zip(&places) {
        for (shot, &place) in places.iter().enumerate() {
            counts[place as usize][usize::from(set.label(shot))][set.axis as usize] += 1;
        }
    }
    let shots = places.iter().map(Vec::len).sum::<usize>() as f32;
    let example = |(record, counts): (_, [[u32; 3]; 2])| Example {
        record,
        shares: counts.map(|axes| axes.map(|count| count as f32 / shots)),
    };
    Ok(records.into_iter().zip(counts).map(example).collect())
}
