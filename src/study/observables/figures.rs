//! The figures of the observables study.

use crate::{
    learn::branching::Design,
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Report, Row},
    two_qubit::Family,
};

/// A network with fewer paths stands for its curve if it is this close to the curve's best accuracy.
const NEARLY_BEST: f64 = 0.003;

pub fn figures(report: &Report) -> Vec<Figure> {
    let curves = report.groups("score", &["family", "kernels", "observables"]);
    let shown: Vec<Design> = curves.iter().filter_map(|curve| just_enough(curve)).collect();
    let mut figures = Vec::new();
    if report.settings.get("paths").is_some_and(Row::is_array) && !shown.is_empty() {
        figures.push(accuracy(&curves));
    }
    for family in Family::ALL {
        let designs: Vec<Design> = shown.iter().copied().filter(|design| design.family == family).collect();
        match (family, designs.first()) {
            (_, None) => {}
            (Family::G1 | Family::G2, Some(design)) => figures.push(error_map(report, design)),
            _ => figures.push(margins(report, family, &designs)),
        }
    }
    if !shown.is_empty() {
        figures.push(shots(report, &shown));
    }
    figures
}

fn just_enough(curve: &[&Row]) -> Option<Design> {
    let accuracy = |row: &Row| row["accuracy"].as_f64().unwrap_or(0.0);
    let best = curve.iter().map(|row| accuracy(row)).fold(0.0, f64::max);
    let good = curve.iter().filter(|row| accuracy(row) >= best - NEARLY_BEST);
    good.filter_map(|row| Design::from_row(row)).min_by_key(|design| design.paths)
}

fn rows_of<'a>(report: &'a Report, table: &str, design: &Design) -> Vec<&'a Row> {
    let label = design.row();
    let is_own =
        |row: &&Row| label.as_object().into_iter().flatten().all(|(column, value)| row[column] == *value);
    report.table(table).iter().filter(is_own).collect()
}

fn in_percent(mut series: Series) -> Series {
    for point in &mut series.points {
        (point.y, point.error) = (100.0 * point.y, point.error.map(|error| 100.0 * error));
    }
    series
}

/// One series for each design.
fn compare(report: &Report, table: &str, designs: &[Design], [x, y]: [&str; 2]) -> Vec<Series> {
    let series = |(colour, design): (usize, &Design)| {
        in_percent(Series::from_rows(
            design.name(),
            colour,
            Style::LinePoints,
            &rows_of(report, table, design),
            x,
            y,
        ))
    };
    designs.iter().enumerate().map(series).collect()
}

fn accuracy(curves: &[Vec<&Row>]) -> Figure {
    let mut series = Vec::new();
    for (colour, rows) in curves.iter().enumerate() {
        let Some(design) = Design::from_row(rows[0]) else { continue };
        let label = design.name().replace(&format!("({};", design.paths), "(m;");
        series.push(in_percent(Series::from_rows(
            label,
            colour,
            Style::LinePoints,
            rows,
            "paths",
            "accuracy",
        )));
    }
    let paper = Series::from_rows(
        "the paper".into(),
        curves.len(),
        Style::Points,
        &curves.concat(),
        "paths",
        "paper",
    );
    series.extend((!paper.points.is_empty()).then(|| in_percent(paper)));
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

fn error_map(report: &Report, design: &Design) -> Figure {
    let (family, errors) = (design.family, rows_of(report, "errors", design));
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
        let rows: Vec<&Row> = errors.iter().copied().filter(|row| row["entangled"] == entangled).collect();
        series.push(Series::from_rows(label.into(), series.len(), Style::Scatter, &rows, "theta", "p"));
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

fn margins(report: &Report, family: Family, designs: &[Design]) -> Figure {
    let (column, label, side, lean) = match family {
        Family::General => (
            "eigenvalue",
            "smallest eigenvalue of the partial transpose",
            "left",
            " It leans left because balancing thins out the entangled states, so a doubtful one is probably separable.",
        ),
        _ => ("p", "weight p of the Bell pair", "right", ""),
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
        series: compare(report, "margins", designs, [column, "misjudged"]),
        guides: vec![Guide {
            label: "true boundary".into(),
            vertical: true,
            at: family.threshold(0.0).unwrap_or(0.0),
        }],
        ..Figure::default()
    }
}

fn shots(report: &Report, designs: &[Design]) -> Figure {
    Figure {
        id: "shots".into(),
        title: "Accuracy from a finite number of shots".into(),
        caption: "A laboratory gets each expectation value as the mean of a finite number of outcomes. The network \
                  was trained on exact values, and is given such means here, each from shots of its own."
            .into(),
        x: Scale::log("shots per expectation value"),
        y: Scale::linear("accuracy (%)"),
        series: compare(report, "shots", designs, ["shots", "accuracy"]),
        ..Figure::default()
    }
}
