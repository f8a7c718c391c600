//! Lays a figure out: title, legend, axes and guides around its data.

use super::{
    Figure, Guide, Style, Theme,
    axis::{Axis, Extent, Tick, widest},
    canvas::{Anchor, Canvas, Frame, Pixel},
    heatmap, legend, series, text,
};

pub(super) const TICK_SCALE: f64 = 0.92;

pub struct Format<'a> {
    /// In pixels.
    pub width: f64,
    /// The height of the plot and its axes, as a share of the width. The legend adds to it.
    pub aspect: f64,
    pub theme: &'a Theme,
    /// For a file. On the page, the title is part of the card.
    pub has_title: bool,
}

/// Where a value was drawn.
pub struct Mark {
    pub at: Pixel,
    /// Absent for a cell of the heatmap.
    pub series: Option<usize>,
    /// Of the point in its series, or the value in the heatmap.
    pub index: usize,
}

pub struct Drawing {
    pub svg: String,
    pub height: f64,
    pub marks: Vec<Mark>,
}

/// The rectangle that holds the data.
pub(super) struct Area {
    pub frame: Frame,
    pub x: Axis,
    pub y: Axis,
}

/// The figure as a file of its own.
pub fn standalone_svg(figure: &Figure) -> String {
    draw(figure, &Format { width: 720.0, aspect: 0.62, theme: &Theme::LIGHT, has_title: true }).svg
}

pub fn draw(figure: &Figure, format: &Format) -> Drawing {
    let (width, theme) = (format.width.clamp(200.0, 4000.0).round(), format.theme);
    let em = (10.0 + width / 150.0).clamp(12.0, 16.0);
    let mut canvas = Canvas::new(em);
    let margin = if format.has_title { em } else { 0.0 };
    let mut top = margin;
    if format.has_title {
        for line in text::wrap(&figure.title, 1.2 * em, width - 2.0 * em) {
            canvas.text(&line, (width / 2.0, top + 0.6 * em), Anchor::Middle, theme.ink, 1.2);
            top += 1.8 * em;
        }
    }

    let (mut x, mut y) = axes(figure);
    let tall = ((width * format.aspect).clamp(140.0, 2000.0) - 3.4 * em).round();
    let y_ticks = y.ticks((tall / (2.2 * em)).min(7.0) as usize);
    let y_label = text::wrap(&figure.y.label, em, tall + 2.0 * em);
    let left = margin + (0.9 + 1.25 * y_label.len() as f64) * em + widest(&y_ticks, TICK_SCALE * em);
    let right = width - margin - figure.heatmap.as_ref().map_or(0.8 * em, |map| map.bar_width(em));
    let legend_left = if width < 480.0 { margin + 2.0 } else { left };
    top = legend::draw(&mut canvas, &figure.series, theme, [legend_left, width - margin], top) + 0.4 * em;
    if figure.guides.iter().any(|guide| guide.vertical && !guide.label.is_empty()) {
        top += 1.1 * em;
    }
    let frame =
        Frame { left: left.round(), top: top.round(), right: right.round(), bottom: top.round() + tall };

    // Markers at the ends of the range need room, but cells fill the frame.
    let inset = if figure.heatmap.is_some() { 0.0 } else { 0.6 * em };
    let has_arrows = figure.series.iter().any(|series| series.style == Style::LowerLimits);
    x.ends = [frame.left + inset, frame.right - inset];
    y.ends = [frame.bottom - inset, frame.top + if has_arrows { 2.0 * inset } else { inset }];
    let area = Area { frame, x, y };
    draw_grid(&mut canvas, &area, &y_ticks, theme, width);

    let mut marks = Vec::new();
    canvas.clipped(frame, &mut |canvas| {
        if let Some(map) = &figure.heatmap {
            map.draw(canvas, &area, &mut marks);
        }
        for (index, one) in figure.series.iter().enumerate() {
            series::draw(canvas, &area, one, index, theme, &mut marks);
        }
    });
    draw_guides(&mut canvas, &area, &figure.guides, theme);
    if let Some(map) = &figure.heatmap {
        map.draw_bar(&mut canvas, frame, theme);
    }

    for (row, line) in y_label.iter().enumerate() {
        let at = (margin + (0.65 + 1.25 * row as f64) * em, frame.top + tall / 2.0);
        canvas.text(line, at, Anchor::Upright, theme.ink, 1.0);
    }
    let mut bottom = frame.bottom + 1.9 * em;
    for line in text::wrap(&figure.x.label, em, frame.right - frame.left + 2.0 * em) {
        canvas.text(
            &line,
            ((frame.left + frame.right) / 2.0, bottom + 0.6 * em),
            Anchor::Middle,
            theme.ink,
            1.0,
        );
        bottom += 1.3 * em;
    }
    let height = (bottom + 0.3 * em + margin).ceil();
    Drawing { svg: canvas.finish(width, height, theme.surface), height, marks }
}

fn axes(figure: &Figure) -> (Axis, Axis) {
    let (mut x, mut y) = (Extent::new(figure.x.log), Extent::new(figure.y.log));
    for point in figure.series.iter().flat_map(|series| &series.points) {
        let error = point.error.unwrap_or(0.0);
        // A bar that nearly reaches zero would stretch a log axis by decades.
        let lowest = if figure.y.log { (point.y - error).max(point.y / 2.0) } else { point.y - error };
        x.include(point.x);
        [lowest, point.y, point.y + error].into_iter().for_each(|value| y.include(value));
    }
    for guide in &figure.guides {
        if guide.vertical { &mut x } else { &mut y }.include(guide.at);
    }
    if let Some(map) = &figure.heatmap {
        heatmap::edges(&map.xs).into_iter().for_each(|edge| x.include(edge));
        heatmap::edges(&map.ys).into_iter().for_each(|edge| y.include(edge));
    }
    (Axis::new(&figure.x, x), Axis::new(&figure.y, y))
}

fn draw_grid(canvas: &mut Canvas, area: &Area, y_ticks: &[Tick], theme: &Theme, width: f64) {
    let (em, Frame { left, top, right, bottom }) = (canvas.em, area.frame);
    let (mut grid, mut notches) = (Vec::new(), Vec::new());
    for tick in area.x.ticks_in_a_row(TICK_SCALE * em) {
        let x = area.x.pixel(tick.value).round() + 0.5;
        grid.push([(x, top), (x, bottom)]);
        notches.push([(x, bottom + 0.5), (x, bottom + 4.0)]);
        let centre = x.min(width - text::width(&tick.label, TICK_SCALE * em) / 2.0);
        canvas.text(&tick.label, (centre, bottom + 1.1 * em), Anchor::Middle, theme.muted, TICK_SCALE);
    }
    for tick in y_ticks {
        let y = area.y.pixel(tick.value).round() + 0.5;
        grid.push([(left, y), (right, y)]);
        notches.push([(left - 4.0, y), (left - 0.5, y)]);
        canvas.text(&tick.label, (left - 0.55 * em, y), Anchor::End, theme.muted, TICK_SCALE);
    }
    canvas.strokes(&grid, theme.grid, 1.0, 1.0);
    canvas.strokes(&notches, theme.muted, 1.0, 1.0);
    canvas.line(&[(left - 0.5, top), (left - 0.5, bottom + 0.5), (right, bottom + 0.5)], theme.muted, 1.0);
}

fn draw_guides(canvas: &mut Canvas, area: &Area, guides: &[Guide], theme: &Theme) {
    let (em, frame) = (canvas.em, area.frame);
    let mut labels: Vec<(Pixel, f64)> = Vec::new();
    for guide in guides {
        let width = text::width(&guide.label, TICK_SCALE * em);
        let (ends, mut at) = if guide.vertical {
            let x = area.x.pixel(guide.at);
            let centre = x.max(frame.left + width / 2.0).min(frame.right - width / 2.0);
            ([(x, frame.top), (x, frame.bottom)], (centre, frame.top - 0.7 * em))
        } else {
            let y = area.y.pixel(guide.at);
            let side = if y < frame.top + 1.3 * em { 0.8 } else { -0.7 };
            ([(frame.left, y), (frame.right, y)], (frame.right - width / 2.0, y + side * em))
        };
        if !frame.contains(ends[0]) {
            continue;
        }
        let overlaps = |at: Pixel, ((x, y), other): (Pixel, f64)| {
            (at.0 - x).abs() < (width + other) / 2.0 && (at.1 - y).abs() < 1.1 * em
        };
        while labels.iter().any(|&label| overlaps(at, label)) {
            at.1 += 1.4 * em;
        }
        labels.push((at, width));
        canvas.dashed_line(&ends, theme.muted, 1.1);
        canvas.outlined(theme.surface, &|canvas| {
            canvas.text(&guide.label, at, Anchor::Middle, theme.muted, TICK_SCALE)
        });
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::{
        super::{Heatmap, Point, Scale, Series},
        *,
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
        assert!((a.0 + c.0 - 2.0 * b.0).abs() < 1e-6 && (a.1 + c.1 - 2.0 * b.1).abs() < 1e-6);
        assert!(a.0 < b.0 && a.1 > b.1);
        assert_eq!(figure.table().len(), 4);
    }

    #[test]
    fn users_text_stays_text() {
        let text = "<script>a & b</script>\u{1}";
        let series = vec![Series { label: text.into(), ..Series::default() }];
        let svg = standalone_svg(&Figure {
            title: text.into(),
            x: Scale::linear(text),
            series,
            ..Figure::default()
        });
        assert!(!svg.contains("<script") && !svg.contains('\u{1}'));
        assert_eq!(svg.matches("&lt;script&gt;a &amp; ").count(), 3);
    }

    #[test]
    fn a_long_series_makes_a_small_drawing() {
        let series =
            vec![curve(Style::LinePoints, (0..16_384).map(|t| (f64::from(t), 1.0 / f64::from(t + 1))))];
        assert!(draw(&Figure { series, ..Figure::default() }, &FORMAT).svg.len() < 50_000);
    }

    proptest! {
        #[test]
        fn any_numbers_can_be_drawn(values in prop::collection::vec(prop::num::f64::ANY, 0..7), log: bool, style in 0..4_usize) {
            let style = [Style::Line, Style::Points, Style::Scatter, Style::LowerLimits][style];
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
            prop_assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 20_000, "{}", svg);
        }
    }
}
