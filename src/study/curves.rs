//! From typed rows to the series of a figure.

use crate::{
    plot::{Point, Series, Style},
    report::Estimate,
};

/// Rows with equal keys, in order of first appearance.
pub fn groups<T, K: PartialEq>(rows: &[T], key: impl Fn(&T) -> K) -> Vec<Vec<&T>> {
    let mut groups: Vec<Vec<&T>> = Vec::new();
    let mut keys = Vec::new();
    for (row, key) in rows.iter().map(|row| (row, key(row))) {
        match keys.iter().rposition(|known| *known == key) {
            Some(group) => groups[group].push(row),
            None => {
                keys.push(key);
                groups.push(vec![row]);
            }
        }
    }
    groups
}

/// `point` gives a row's x and y. Rows without a y are left out.
pub fn curve<T>(
    label: String,
    colour: usize,
    style: Style,
    rows: &[&T],
    point: &dyn Fn(&T) -> (f64, Option<Estimate>),
) -> Series {
    let point = |row: &&T| {
        let (x, y) = point(row);
        y.map(|y| Point { x, y: y.value, error: Some(y.error).filter(|error| error.is_finite()) })
    };
    Series { label, colour, style, points: rows.iter().filter_map(point).collect() }
}

/// Names a curve by the parts that vary between curves, or else by the first.
pub fn label(parts: &[(bool, String)]) -> String {
    let varied: Vec<&str> =
        parts.iter().filter(|(varies, _)| *varies).map(|(_, part)| part.as_str()).collect();
    if varied.is_empty() { parts[0].1.clone() } else { varied.join(", ") }
}
