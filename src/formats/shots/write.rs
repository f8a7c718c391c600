//! Our own shots file: `axis,label,t1_q3,t1_q7,…`, then a row for each shot.

use crate::{formats::layout::place_name, shots::Shots};

/// The sets are of one circuit, and there is at least one. `site` is the Bell-paired one.
pub fn write_csv(sets: &[Shots], site: usize) -> Vec<u8> {
    let places = sets[0].records.places();
    let mut bytes = b"axis,label".to_vec();
    // A user's own circuit may measure in any order, and at one place twice. Its bits are then numbered.
    let has_names = places.is_sorted_by(|earlier, later| earlier < later);
    for (bit, &place) in places.iter().enumerate() {
        let name = if has_names { place_name(place, site) } else { format!("m{bit}") };
        bytes.extend([b','].into_iter().chain(name.bytes()));
    }
    bytes.push(b'\n');
    bytes.reserve_exact(sets.iter().map(Shots::count).sum::<usize>() * (2 * places.len() + 4));
    for shots in sets {
        for shot in 0..shots.count() {
            bytes.extend(shots.axis.name().as_bytes());
            let record = (0..places.len()).map(|measurement| shots.records.bit(shot, measurement));
            for bit in [shots.label(shot)].into_iter().chain(record) {
                bytes.extend([b',', b'0' + u8::from(bit)]);
            }
            bytes.push(b'\n');
        }
    }
    bytes
}
