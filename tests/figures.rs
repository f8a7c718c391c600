//! Figures as SVG, through the public interface.
#![cfg(not(target_arch = "wasm32"))]

use entlab::plot::{
    Figure, Format, Guide, Heatmap, Point, Scale, Series, Style, Theme, draw, standalone_svg,
};
use proptest::prelude::*;

const FORMAT: Format = Format { width: 600.0, aspect: 0.6, theme: &Theme::LIGHT, has_title: false };

fn curve(style: Style, points: impl IntoIterator<Item = (f64, f64)>) -> Series {
    let points = points.into_iter().map(|(x, y)| Point { x, y, error: Some(0.1 * y) }).collect();
    Series { label: "curve".into(), colour: 1, style, points }
}

#[test]
fn a_power_law_is_straight_on_log_axes_and_zero_is_left_out() {
    let series = vec![curve(Style::Points, [(1.0, 1.0), (10.0, 100.0), (50.0, 0.0), (100.0, 1e4)])];
    let figure = Figure { x: Scale::log("x"), y: Scale::log("y"), series, ..Figure::default() };
    let marks = draw(&figure, &FORMAT).marks;
    assert_eq!(marks.iter().map(|mark| mark.index).collect::<Vec<_>>(), [0, 1, 3]);
    let [a, b, c] = [marks[0].at, marks[1].at, marks[2].at];
    assert!((a.0 + c.0 - 2.0 * b.0).abs() < 0.5 && (a.1 + c.1 - 2.0 * b.1).abs() < 0.5);
    assert!(a.0 < b.0 && a.1 > b.1);
    assert_eq!(figure.table().len(), 4);
}

#[test]
fn users_text_stays_text() {
    let text = "<script>a & b</script>\u{1}img onload=\u{3}x\u{3}\u{2}";
    let series = vec![Series { label: text.into(), ..Series::default() }];
    let svg =
        standalone_svg(&Figure { title: text.into(), x: Scale::linear(text), series, ..Figure::default() });
    assert!(!svg.contains("<script") && !svg.contains("<img") && !svg.contains('\u{1}'));
    assert_eq!(svg.matches("&lt;script&gt;a &amp; ").count(), 3);
}

#[test]
fn a_long_series_makes_a_small_drawing() {
    let series = vec![curve(Style::LinePoints, (0..16_384).map(|t| (f64::from(t), 1.0 / f64::from(t + 1))))];
    assert!(draw(&Figure { series, ..Figure::default() }, &FORMAT).svg.len() < 50_000);
}

#[test]
fn a_line_that_leaves_the_range_keeps_its_slope() {
    let series = vec![curve(Style::Line, [(0.0, 0.0), (0.1, 0.5), (1.0, 5.0)])];
    let figure = Figure { y: Scale::linear("y").between(0.0, 1.0), series, ..Figure::default() };
    let drawing = draw(&figure, &FORMAT);
    assert_eq!(drawing.marks.len(), 2);
    let line = drawing.svg.rsplit_once(r#"points=""#).unwrap().1.split_once('"').unwrap().0;
    let at: Vec<f64> = line.trim().split([' ', ',']).map(|number| number.parse().unwrap()).collect();
    let slope = |to: usize| (at[to + 1] - at[1]) / (at[to] - at[0]);
    assert!((slope(2) / slope(4) - 1.0).abs() < 0.01, "{line}");
}

proptest! {
    #[test]
    fn any_numbers_can_be_drawn(values in prop::collection::vec(prop::num::f64::ANY, 0..7), log: bool, style in 0..5_usize) {
        let style = [Style::Line, Style::Dashed, Style::Points, Style::Scatter, Style::LowerLimits][style];
        let scale = Scale { log, range: values.last_chunk().copied().filter(|_| values.len() % 2 == 0), ..Scale::default() };
        let figure = Figure {
            x: scale.clone(),
            y: scale,
            series: vec![curve(style, values.iter().copied().zip(values.iter().rev().copied()))],
            guides: values.iter().map(|&at| Guide { label: "guide".into(), vertical: at > 0.0, at }).collect(),
            heatmap: (values.len() > 3).then(|| Heatmap {
                label: "map".into(),
                xs: values[..2].to_vec(),
                ys: values[2..].to_vec(),
                values: values.iter().copied().map(Some).collect(),
            }),
            ..Figure::default()
        };
        let svg = draw(&figure, &FORMAT).svg;
        prop_assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 3_000_000);
    }
}
