//! The figures of the entanglement study.

use super::{Entanglement, EntanglementRow, ProfileRow};
use crate::{
    circuit::{GateSet, Start},
    plot::{Figure, Scale, Series, Style},
    report::Estimate,
    study::curves::{curve, groups},
};

const HALF: &str = "entropy of half the chain (bits)";

/// One series for each label, with colours in the order in which the labels first come.
fn series<T>(
    rows: &[T],
    style: Style,
    label: &dyn Fn(&T) -> String,
    point: &dyn Fn(&T) -> (f64, Option<Estimate>),
) -> Vec<Series> {
    let each = |(colour, rows): (usize, &Vec<&T>)| {
        let mut series = curve(label(rows[0]), colour, style, rows, point);
        series.points.sort_by(|left, right| left.x.total_cmp(&right.x));
        series
    };
    groups(rows, label).iter().enumerate().map(each).collect()
}

fn figure([id, title, caption]: [&str; 3], x: Scale, y: Scale, series: Vec<Series>) -> Figure {
    Figure { id: id.into(), title: title.into(), caption: caption.into(), x, y, series, ..Figure::default() }
}

fn rate_label(rate: Option<f64>) -> String {
    rate.map_or("your circuit".into(), |rate| format!("p = {rate}"))
}

/// Of a user's own circuit, or of the longest chains with edits.
pub fn of_singles(rows: &[EntanglementRow], profile: &[ProfileRow]) -> Vec<Figure> {
    let width = rows.iter().map(|row| row.width).max().unwrap_or(0);
    let rows = Vec::from_iter(rows.iter().filter(|row| row.width == width));
    let profile = Vec::from_iter(profile.iter().filter(|row| row.width == width));
    let growth =
        series(&rows, Style::LinePoints, &|row| rate_label(row.rate), &|row| (row.t as f64, row.half));
    let cuts = series(&profile, Style::LinePoints, &|row| rate_label(row.rate), &|row| {
        (row.size as f64, row.entropy)
    });
    let half = format!(
        "The entropy of the first {} of {width} qubits, at the end of a step, in a single circuit.",
        width / 2
    );
    let last = "The entropy of the first so many qubits, at the last step, in a single circuit.";
    vec![
        figure(["growth", "Step by step", &half], Scale::linear("step t"), Scale::linear(HALF), growth),
        figure(
            ["profile", "Across each cut", last],
            Scale::linear("qubits in the region"),
            Scale::linear("entropy (bits)"),
            cuts,
        ),
    ]
}

/// Plain axes tell the three laws apart. A logarithm alone is better seen as a straight line.
fn scaling(study: &Entanglement, last: &[&EntanglementRow], largest: usize) -> Figure {
    let (x, shapes) = if study.ensemble.physics.gates == GateSet::Ising {
        let shapes = "Away from p = ½ the entropy stops depending on L: it is about one bit where one cluster spans the \
                      chain, and less where none does. At p = ½ each doubling of L adds the same amount, which on this \
                      log scale makes a straight rising line.";
        (Scale::log("qubits L"), shapes)
    } else if study.ensemble.rates.len() > 1 {
        let shapes = "A straight rising line is a volume law: each further qubit adds as much as the last. A curve that rises \
                      ever more slowly is a logarithm, as at p_c. A level line is an area law.";
        (Scale::linear("qubits L"), shapes)
    } else {
        let shapes = "L is on a log scale. A curve that bends ever upwards is then a volume law, in proportion to L. A \
                      straight rising line is a logarithm, as at p_c. A level one is an area law.";
        (Scale::log("qubits L"), shapes)
    };
    let is_early = study.depth(largest) < largest;
    let caveat =
        " With fewer steps than qubits, a curve may be level only because it has had no time to grow.";
    let caption = [shapes, if is_early { caveat } else { "" }].concat();
    let point = |row: &&EntanglementRow| (row.width as f64, row.half);
    let curves = series(last, Style::LinePoints, &|row| rate_label(row.rate), &point);
    figure(
        ["scaling", "Many circuits: entropy against the chain's length", &caption],
        x,
        Scale::linear(HALF),
        curves,
    )
}

pub fn figures(study: &Entanglement, rows: &[EntanglementRow], profile: &[ProfileRow]) -> Vec<Figure> {
    let (ensemble, mut figures) = (&study.ensemble, Vec::new());
    let is_ising = ensemble.physics.gates == GateSet::Ising;
    let last: Vec<_> = rows.iter().filter(|row| row.t == study.depth(row.width)).collect();
    // Curves of every L and p together could not be told apart, so with several p these are of the largest L.
    let largest = rows.iter().map(|row| row.width).max().unwrap_or(0);
    let by_rate = ensemble.rates.len() > 1;
    let shown: Vec<_> = rows.iter().filter(|row| !by_rate || row.width == largest).collect();
    let name = |width: usize, rate| if by_rate { rate_label(rate) } else { format!("L = {width}") };
    let scope = if by_rate { format!("at L = {largest}") } else { format!("at p = {}", ensemble.rates[0]) };

    if ensemble.widths.len() > 1 {
        figures.push(scaling(study, &last, largest));
    }
    if ensemble.widths.len() > 1 && ensemble.rates.len() > 3 {
        let caption = "I_3 is what three quarters of the chain share beyond what they share in pairs. It does not depend \
                       on L at the critical point, so the curves of different sizes cross there.";
        let curves = series(&last, Style::LinePoints, &|row| format!("L = {}", row.width), &|row| {
            (row.rate.unwrap_or_default(), row.tripartite)
        });
        let words = ["tripartite", "Tripartite information", caption];
        figures.insert(
            0,
            figure(words, Scale::linear("measurement rate p"), Scale::linear("I_3 (bits)"), curves),
        );
    }
    let in_time = |y: fn(&EntanglementRow) -> Option<Estimate>| {
        series(&shown, Style::LinePoints, &|row| name(row.width, row.rate), &|row| (row.t as f64, y(row)))
    };
    if ensemble.start == Start::Mixed {
        let caption = "The chain starts with L bits of entropy. Frequent measurements learn them all. With rare ones the \
                       rest of the circuit hides a share of them for a very long time, as an error-correcting code would.";
        let words = ["purification", &format!("The whole chain's entropy, {scope}"), caption];
        figures.insert(
            0,
            figure(words, Scale::log("step t"), Scale::linear("entropy (bits)"), in_time(|row| row.total)),
        );
    }
    let profile: Vec<_> = profile.iter().filter(|row| !by_rate || row.width == largest).collect();
    let caption = if ensemble.start == Start::Mixed {
        "The entropy of the first so many qubits, at the last step. It comes back to zero at the right only if the \
         whole chain has become pure."
    } else if is_ising {
        "The entropy of the first so many qubits, at the last step: one bit for each cluster that lies partly among \
         them. An arch is a logarithm, and a plateau an area law."
    } else {
        "The entropy of the first so many qubits, at the last step. A tent is a volume law, an arch a logarithm and a \
         plateau an area law. Any zigzag comes from the last layer, which acts across every other cut."
    };
    let curves = series(&profile, Style::Line, &|row| name(row.width, row.rate), &|row| {
        (row.size as f64, row.entropy)
    });
    let words = ["profile", &format!("Across each cut, {scope}"), caption];
    figures.push(figure(
        words,
        Scale::linear("qubits in the region"),
        Scale::linear("entropy (bits)"),
        curves,
    ));
    if study.job.times > 1 {
        let caption = "Entanglement is made and undone, until the two balance. Time is on a log scale, so \
                       growth at a steady rate bends upwards, and growth like log t is straight.";
        let words = ["growth", &format!("Growth in time, {scope}"), caption];
        figures.push(figure(words, Scale::log("step t"), Scale::linear(HALF), in_time(|row| row.half)));
    }
    figures
}
