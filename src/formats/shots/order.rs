//! Checks the order of the bits against the circuit. Many of a Clifford circuit's measurements are determined by earlier
//! ones, so some parities of the record are the same in every shot. A reversed or shuffled record breaks them.

use super::{Dataset, Recording, gather::Set};
use crate::{
    circuit::{Place, Seed},
    error::{Error, Result},
    formats::Intake,
    shots::{Shots, bits},
};
use std::collections::BTreeMap;

/// Enough to tell a parity that mostly holds from a coin, in a single file.
const CHECKED_SHOTS: usize = 1_024;

/// In so many more shots than bits, no parity holds by chance.
pub const SPARE_SHOTS: usize = 64;

/// Whether the bits are reversed against how they were read, and whether the label is then first.
const ORDERS: [(bool, bool); 4] = [(false, false), (false, true), (true, false), (true, true)];

/// How well parities hold: 1 if always, and 0 if as often as not.
#[derive(Clone, Copy, Default)]
struct Agreement {
    parities: f64,
    sum: f64,
    variance: f64,
}

impl Agreement {
    fn add(&mut self, other: Self) {
        *self = Self {
            parities: self.parities + other.parities,
            sum: self.sum + other.sum,
            variance: self.variance + other.variance,
        };
    }

    fn percent(&self) -> f64 {
        (50.0 + 50.0 * self.sum / self.parities).round()
    }

    /// By five standard errors, and by more than any difference in noise.
    fn beats(&self, other: &Self) -> bool {
        self.sum - other.sum > (5.0 * (self.variance + other.variance).sqrt()).max(0.1 * self.parities)
    }
}

/// The sets of columns whose XOR is the same in every shot, each ending in a column of its own.
fn constant_parities<'a>(columns: impl Iterator<Item = &'a [u64]>, shots: usize) -> Vec<Vec<usize>> {
    let (mut basis, mut parities) = (Vec::<(usize, Vec<u64>, Vec<u64>)>::new(), Vec::new());
    for (index, column) in columns.enumerate() {
        // Against the first shot, so that a parity which is always 1 counts too.
        let mut rest: Vec<u64> = column.iter().map(|word| word ^ bits::mask(bits::get(column, 0))).collect();
        bits::trim(&mut rest, shots);
        let mut members = vec![0; bits::words_for(index + 1)];
        bits::flip(&mut members, index);
        for (pivot, column, own) in &basis {
            if bits::get(&rest, *pivot) {
                bits::xor(&mut rest, column);
                bits::xor(&mut members, own);
            }
        }
        let pivot = bits::ones(&rest).next();
        match pivot {
            Some(pivot) => basis.push((pivot, rest, members)),
            None => parities.push(bits::ones(&members).collect()),
        }
    }
    parities
}

/// Some of a set's shots, with a column for each bit of its rows.
struct Sample<'a> {
    set: &'a Set,
    shots: Shots,
    /// Where the manifest puts the label.
    label: usize,
}

impl<'a> Sample<'a> {
    fn of(set: &'a Set, label: usize) -> Self {
        let (width, order) = (set.rows.width, set.rows.spread(CHECKED_SHOTS, &mut Seed(0).generator()));
        let places = vec![Place::site(0, 0); width].into();
        Self {
            set,
            label,
            shots: set.rows.to_shots(&order, set.axis, places, &Vec::from_iter((0..width).map(Some))),
        }
    }

    /// The bit of a row for each measurement and then for the label, in another order. Nothing if the file rules it out.
    fn positions(&self, (reverses, label_first): (bool, bool)) -> Option<Vec<usize>> {
        if reverses && self.set.is_reversed.is_none()
            || label_first && (self.set.has_label || self.label + 1 < self.set.rows.width)
            || !self.set.is_in_order()
        {
            return None;
        }
        let mut positions: Vec<usize> = (0..self.set.rows.width).collect();
        let free = positions.len() - usize::from(self.set.has_label);
        if reverses {
            positions[..free].reverse();
        }
        let label = if label_first {
            0
        } else if self.set.has_label {
            free
        } else {
            self.label
        };
        positions[label..].rotate_left(1);
        Some(positions)
    }

    fn positions_as_read(&self) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..self.set.rows.width).collect();
        positions.sort_by_key(|&bit| self.set.measurements[bit].unwrap_or(usize::MAX));
        positions
    }

    /// The parities count the label as bit `label`. A device may call either outcome 1, so their signs do not matter.
    fn agreement(&self, parities: &[Vec<usize>], label: usize, positions: &[usize]) -> Agreement {
        let (count, mut all) = (self.shots.count(), Agreement::default());
        for parity in parities {
            let mut values = vec![0; bits::words_for(count)];
            for &bit in parity {
                bits::xor(
                    &mut values,
                    self.shots
                        .records
                        .column(positions[if bit == label { positions.len() - 1 } else { bit }]),
                );
            }
            let ones = values.iter().map(|word| word.count_ones()).sum::<u32>();
            let sum = (1.0 - 2.0 * f64::from(ones) / count as f64).abs();
            all.add(Agreement { parities: 1.0, sum, variance: 1.0 / count as f64 });
        }
        all
    }
}

/// Asks for another order if the shots show it. `simulate` gives noiseless shots along X, Y and Z of a recording's
/// circuit or of its first steps, [`SPARE_SHOTS`] more than their bits, or nothing if it cannot.
pub fn check_order(
    dataset: &Dataset,
    intake: &mut Intake,
    simulate: &mut dyn FnMut(&Recording) -> Option<Vec<Shots>>,
) -> Result<()> {
    // Files that were read alike were most likely written alike, so their evidence adds up.
    let mut pools = BTreeMap::<_, (&Set, [[Agreement; 2]; 4])>::new();
    let mut of_records = Agreement::default();
    for recording in &dataset.recordings {
        let Some((simulated, described)) = simulate(recording).zip(recording.described.as_ref()) else {
            continue;
        };
        for set in &recording.sets {
            let (ideal, sample) = (&simulated[set.axis as usize], Sample::of(set, described.label));
            let label = ideal.records.places().len();
            let columns = (0..label).map(|bit| ideal.records.column(bit)).chain([&ideal.labels[..]]);
            let (parities, as_read) = (constant_parities(columns, ideal.count()), sample.positions_as_read());
            let now = sample.agreement(&parities, label, &as_read);
            let pool =
                &mut pools.entry((set.is_reversed, set.has_label)).or_insert((set, Default::default())).1;
            let mut own = [[Agreement::default(); 2]; 4];
            for (index, positions) in ORDERS
                .into_iter()
                .enumerate()
                .filter_map(|(index, order)| Some((index, sample.positions(order)?)))
            {
                own[index] = [now, sample.agreement(&parities, label, &positions)];
                (0..2).for_each(|side| pool[index][side].add(own[index][side]));
            }
            require_best(set, &own, "")?;
            let in_record: Vec<_> = parities.into_iter().filter(|parity| !parity.contains(&label)).collect();
            let held = sample.agreement(&in_record, label, &as_read);
            of_records.add(held);
            // Noise would leave no parity exact. These shots have as many as the circuit, but others.
            let is_broken = |parity: &Vec<usize>| {
                sample.agreement(std::slice::from_ref(parity), label, &as_read).sum < 0.5
            };
            if in_record.iter().any(is_broken) && sample.shots.count() >= label + SPARE_SHOTS {
                let columns = as_read[..label].iter().map(|&bit| sample.shots.records.column(bit));
                if constant_parities(columns, sample.shots.count()).len() >= in_record.len() {
                    return Err(Error::refused(format!(
                        "{}: the measurements that its circuit determines come out right in only {}% of the shots, while others \
                         are determined instead. Its bits are shuffled, or it is of another circuit. Save them in the order of measurement.",
                        set.file,
                        held.percent()
                    )));
                }
            }
        }
    }
    pools.values().try_for_each(|(set, pool)| require_best(set, pool, ", like the others of its kind,"))?;
    if of_records.parities > 0.0 {
        let is_chance =
            of_records.sum < 0.1 * of_records.parities + (of_records.variance * of_records.parities).sqrt();
        let advice = if is_chance {
            " That is about chance: they are very noisy, shuffled, or of other circuits."
        } else {
            ""
        };
        intake.notes.push(format!(
            "The measurements that the circuits determine came out right in {}% of the shots.{advice}",
            of_records.percent()
        ));
    }
    Ok(())
}

/// `orders` has, for each of [`ORDERS`], the agreement as the shots were read and in that order.
fn require_best(set: &Set, orders: &[[Agreement; 2]; 4], also: &str) -> Result<()> {
    let better = ORDERS.into_iter().zip(orders).filter(|(_, [now, other])| other.beats(now));
    // Of orders that fit alike, the first is the least change.
    let Some(((reverses, label_first), [now, best])) =
        better.rev().max_by(|left, right| left.1[1].sum.total_cmp(&right.1[1].sum))
    else {
        return Ok(());
    };
    let format = reverses.then(|| if set.is_reversed == Some(true) { "format=01" } else { "format=qiskit" });
    let label = (label_first != (set.measurements[0].is_none())).then_some(if label_first {
        "label=first"
    } else {
        "label=last"
    });
    let settings = format.into_iter().chain(label.filter(|_| !set.has_label)).collect::<Vec<_>>().join("&");
    let message = format!(
        "{}{also} has its bits in another order. The outcomes that the circuit determines come out right in {}% of the shots as \
         they were read, and in {}% with {settings}. Set that.",
        set.file,
        now.percent(),
        best.percent()
    );
    Err(Error::in_setting(if reverses { "format" } else { "label" }, message))
}
