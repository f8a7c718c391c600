//! The figures of the observables study.

use super::tables::*;
use crate::{
    error::Result,
    learn::branching::Design,
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Estimate, Report},
    study::curves::{curve, groups},
    two_qubit::Family,
};

/// A network with fewer paths stands for its curve if it is this close to the curve's best accuracy.
const NEARLY_BEST: f64 = 0.003;

pub fn figures(report: &Report, lists_paths: bool) -> Result<Vec<Figure>> {
    let scores = report.rows::<ScoreRow>()?;
    let curves = groups(&scores, |ScoreRow { design, .. }| (design.family, design.kernels, design.source));
    let shown: Vec<Design> = curves.iter().filter_map(|curve| just_enough(curve)).collect();
    if shown.is_empty() {
        return Ok(Vec::new());
    }
    let mut figures = Vec::from_iter(lists_paths.then(|| accuracy(&curves)));
    for family in Family::ALL {
        let designs: Vec<Design> = shown.iter().copied().filter(|design| design.family == family).collect();
        match (family, designs.first()) {
            (_, None) => {}
            (Family::G1 | Family::G2, Some(design)) => figures.push(error_map(report.rows()?, design)),
            _ => figures.push(margins(report.rows()?, family, &designs)),
        }
    }
    figures.extend(shots(&report.rows::<ShotsRow>()?, &shown));
    Ok(figures)
}

fn just_enough(curve: &[&ScoreRow]) -> Option<Design> {
    let best = curve.iter().map(|row| row.accuracy.value).fold(0.0, f64::max);
    let good = curve.iter().filter(|row| row.accuracy.value >= best - NEARLY_BEST);
    good.map(|row| row.design).min_by_key(|design| design.paths)
}

fn percent(share: Estimate) -> Estimate {
    Estimate { value: 100.0 * share.value, error: 100.0 * share.error }
}

/// One series for each design, from every design's x and share.
fn compare(designs: &[Design], points: Vec<(Design, f64, Estimate)>) -> Vec<Series> {
    let series = |(colour, design): (usize, &Design)| {
        let own: Vec<_> = points.iter().filter(|point| point.0 == *design).collect();
        curve(design.name(), colour, Style::LinePoints, &own, &|point| (point.1, Some(percent(point.2))))
    };
    designs.iter().enumerate().map(series).collect()
}

fn accuracy(curves: &[Vec<&ScoreRow>]) -> Figure {
    let ours = |row: &ScoreRow| (row.design.paths as f64, Some(percent(row.accuracy)));
    let papers = |row: &ScoreRow| (row.design.paths as f64, row.paper.map(Estimate::bare).map(percent));
    let mut series = Vec::new();
    for (colour, rows) in curves.iter().enumerate() {
        let label = rows[0].design.name().replace(&format!("({};", rows[0].design.paths), "(m;");
        series.push(curve(label, colour, Style::LinePoints, rows, &ours));
    }
    let paper = curve("the paper".into(), curves.len(), Style::Points, &curves.concat(), &papers);
    series.extend((!paper.points.is_empty()).then_some(paper));
    Figure {
        id: "accuracy".into(),
        title: "Accuracy against the number of paths".into(),
        caption: "Each point is one network, scored on fresh states. Accuracy climbs until the observables hold all \
                  that entanglement depends on, and then levels off. Error bars count the test states, not the luck \
                  of training."
            .into(),
        x: Scale::linear("paths m"),
        y: Scale::linear("accuracy (%)"),
        series,
        ..Figure::default()
    }
}

fn error_map(mut errors: Vec<ErrorRow>, design: &Design) -> Figure {
    errors.retain(|row| row.design == *design);
    let family = design.family;
    let widest = family.parameters()[1].max;
    let on_boundary = |step: u8| {
        let x = widest * f64::from(step) / 120.0;
        Some(Point { x, y: family.threshold(x)?, error: None })
    };
    let points = (0..=120).filter_map(on_boundary).collect();
    let mut series = vec![Series { label: "true boundary".into(), colour: 0, style: Style::Line, points }];
    for (entangled, label) in
        [(true, "entangled but called separable"), (false, "separable but called entangled")]
    {
        let rows = errors.iter().filter(|row| row.entangled == entangled);
        let points = rows.filter_map(|row| Some(Point { x: row.theta?, y: row.p?, error: None })).collect();
        series.push(Series { label: label.into(), colour: series.len(), style: Style::Scatter, points });
    }
    Figure {
        id: format!("errors-{}", family.name()),
        title: format!("Where the errors fall: {}", design.name()),
        caption: format!(
            "States above the line are entangled. The dots are the first {} test states that the network got wrong. \
             With the right observables they hug the line.",
            errors.len()
        ),
        x: Scale::linear("angle θ").between(0.0, widest),
        y: Scale::linear("weight p of the pure state").between(0.0, 1.0),
        series,
        ..Figure::default()
    }
}

fn margins(bins: Vec<MarginRow>, family: Family, designs: &[Design]) -> Figure {
    let point = |bin: &MarginRow| Some((bin.design, bin.p.or(bin.eigenvalue)?, bin.misjudged));
    let (label, side, lean) = match family {
        Family::General => (
            "smallest eigenvalue of the partial transpose",
            "left",
            " It leans left because balancing thins out the entangled states, so a doubtful one is probably separable.",
        ),
        _ => ("weight p of the Bell pair", "right", ""),
    };
    Figure {
        id: format!("errors-{}", family.name()),
        title: format!("Where the errors fall: {} states", family.name()),
        caption: format!(
            "The share of test states that the network got wrong, close to the boundary. States to the {side} of \
             it are entangled. Read the scale: the narrower the peak, the better the network knows the boundary.{lean}"
        ),
        x: Scale::linear(label),
        y: Scale::linear("states misjudged (%)"),
        series: compare(designs, bins.iter().filter_map(point).collect()),
        guides: vec![Guide {
            label: "true boundary".into(),
            vertical: true,
            at: family.threshold(0.0).unwrap_or(0.0),
        }],
        ..Figure::default()
    }
}

/// Each design's curve of one share, and that of each family's simple rule.
fn against_shots(
    rows: &[ShotsRow],
    designs: &[Design],
    shares: fn(&ShotsRow) -> [Option<Estimate>; 2],
) -> Vec<Series> {
    let mut series = Vec::new();
    for (colour, design) in designs.iter().enumerate() {
        let own = Vec::from_iter(rows.iter().filter(|row| row.design == *design));
        let kinds = [
            (design.name(), Style::LinePoints),
            (format!("{} by a simple rule", design.family.name()), Style::Dashed),
        ];
        let is_first = designs[..colour].iter().all(|earlier| earlier.family != design.family);
        for (kind, (label, style)) in kinds.into_iter().enumerate().take(1 + usize::from(is_first)) {
            series.push(curve(label, colour, style, &own, &|row| {
                (row.shots as f64, shares(row)[kind].map(percent))
            }));
        }
    }
    series.retain(|series| !series.points.is_empty());
    series
}

fn shots(rows: &[ShotsRow], designs: &[Design]) -> impl Iterator<Item = Figure> + use<> {
    let accuracy = Figure {
        id: "shots".into(),
        title: "Accuracy from a finite number of shots".into(),
        caption: "A laboratory gets each expectation value as the mean of a finite number of outcomes, each from shots \
                  of its own. Where there is a dashed line, the network went on to learn for 1,000, 100 and 10 shots, and \
                  the line is a rule with no network: a threshold on measured Pauli products."
            .into(),
        x: Scale::log("shots per expectation value"),
        y: Scale::linear("accuracy (%)"),
        series: against_shots(rows, designs, |row| [Some(row.accuracy), row.baseline]),
        ..Figure::default()
    };
    let false_entangled = Figure {
        id: "false-entangled".into(),
        title: "Separable states that are called entangled".into(),
        caption: "A classifier makes its best guess, and so errs both ways. A proof of entanglement must keep this \
                  share below 0.1%, for every separable state."
            .into(),
        y: Scale::linear("share of separable states (%)"),
        series: against_shots(rows, designs, |row| [row.false_entangled, row.baseline_false_entangled]),
        ..accuracy.clone()
    };
    [accuracy, false_entangled].into_iter().filter(|figure| !figure.series.is_empty())
}
