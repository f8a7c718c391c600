//! Lays a figure out: title, legend, axes and guides around its data.

use super::{
    Figure, Guide, Style, Theme,
    coordinate::{Coordinate, UNITS},
    heatmap,
    layer::{Document, Drawn, EVERYWHERE, Frame, Layer, PIXEL},
    legend, series, text,
};
use plotters::prelude::*;

pub(super) const TICK_SCALE: f64 = 0.92;
const SOURCE_SCALE: f64 = 0.7;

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
    /// In pixels.
    pub at: (f64, f64),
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

/// The figure as a file of its own.
pub fn standalone_svg(figure: &Figure) -> String {
    draw(figure, &Format { width: 720.0, aspect: 0.62, theme: &Theme::LIGHT, has_title: true }).svg
}

pub fn draw(figure: &Figure, format: &Format) -> Drawing {
    let (width, theme) = (PIXEL * format.width.clamp(200.0, 4000.0).round(), format.theme);
    let em = (10.0 * PIXEL + width / 150.0).clamp(12.0 * PIXEL, 16.0 * PIXEL);
    let margin = if format.has_title { em } else { 0.0 };
    let tall = (width * format.aspect).clamp(140.0 * PIXEL, 2000.0 * PIXEL) - 3.4 * em;
    // Markers at the ends of the range need room, but cells fill the frame.
    let inset = if figure.heatmap.is_some() { 0.0 } else { 0.6 * em };

    let [mut x, mut y] = coordinates(figure);
    let y_label = text::wrap(&figure.y.label, tall / em + 2.0);
    let y_ticks = TICK_SCALE * y.choose_ticks((tall / (2.2 * em)).min(7.0) as usize);
    let left = margin + (0.9 + 1.25 * y_label.len() as f64 + y_ticks) * em;
    let right = width - margin - em * figure.heatmap.as_ref().map_or(0.8, |map| map.shades().1);
    let room = (right - left - 2.0 * inset) / (TICK_SCALE * em);
    let mut widest = x.choose_ticks((room / 4.0).min(9.0) as usize);
    if (widest + 1.0) * (x.ticks.len() as f64 - 1.0) > room {
        widest = x.choose_ticks((room / (widest + 1.0)) as usize);
    }
    let right = right.min(width + inset - widest * TICK_SCALE * em / 2.0);

    let (mut document, mut top) = (Document { body: String::new(), theme, em }, margin);
    document.layer(EVERYWHERE, "", &mut |layer| {
        let title = if format.has_title { &figure.title } else { "" };
        for line in text::wrap(title, (width / em - 2.0) / 1.2) {
            layer.text(&line, &layer.font(1.2, theme.ink), (width / 2.0, top + 0.6 * em))?;
            top += 1.8 * em;
        }
        let start = if width < 480.0 * PIXEL { margin + 2.0 * PIXEL } else { left };
        top = legend::draw(layer, &figure.series, [start, width - margin], top)? + 0.4 * em;
        Ok(())
    });
    if figure.guides.iter().any(|guide| guide.vertical && !guide.label.is_empty()) {
        top += 1.1 * em;
    }
    let (bottom, x_label) = (top + tall, text::wrap(&figure.x.label, (right - left) / em + 2.0));
    let frame = [left, top, right, bottom].map(|side| side as i32);
    let has_arrows = figure.series.iter().any(|series| series.style == Style::LowerLimits);
    x.ends = [left + inset, right - inset].map(|end| end as i32);
    y.ends = [bottom - inset, top + if has_arrows { 2.0 * inset } else { inset }].map(|end| end as i32);

    let mut marks = Vec::new();
    document.layer(EVERYWHERE, r#"shape-rendering="crispEdges""#, &mut |layer| {
        let mut chart = layer.chart(frame, [&x, &y])?;
        chart
            .configure_mesh()
            .bold_line_style(theme.grid.stroke_width(PIXEL as u32))
            .axis_style(theme.muted.stroke_width(PIXEL as u32))
            .label_style(layer.font(TICK_SCALE, theme.muted))
            .y_label_offset(PIXEL as i32)
            .set_all_tick_mark_size(4 * PIXEL as i32)
            .draw()?;
        // The mesh's own descriptions hold one line, which a phone has no room for.
        let font = layer.font(1.0, theme.ink);
        for (row, line) in x_label.iter().enumerate() {
            layer.text(line, &font, ((left + right) / 2.0, bottom + (2.55 + 1.3 * row as f64) * em))?;
        }
        for (row, line) in y_label.iter().enumerate() {
            let at = (margin + (0.7 + 1.25 * row as f64) * em, top + tall / 2.0);
            layer.text(line, &font.transform(FontTransform::Rotate270), at)?;
        }
        figure.heatmap.as_ref().map_or(Ok(()), |map| map.draw(layer, &mut chart, frame, &mut marks))
    });
    document.layer(frame, r#"class="data""#, &mut |layer| {
        let chart = &mut layer.chart(EVERYWHERE, [&x, &y])?;
        let mut all = figure.series.iter().enumerate();
        all.try_for_each(|(index, one)| series::draw(layer, chart, one, index, &mut marks))
    });
    let outlined = format!(r#"stroke="{}" stroke-width="28" paint-order="stroke""#, theme.surface_hex());
    document.layer(EVERYWHERE, &outlined, &mut |layer| draw_guides(layer, &figure.guides, frame, [&x, &y]));

    // So far the marks hold values.
    marks.retain_mut(|mark| {
        let at = (x.place(mark.at.0), y.place(mark.at.1));
        mark.at = (f64::from(at.0) / PIXEL, f64::from(at.1) / PIXEL);
        (frame[0]..=frame[2]).contains(&at.0) && (frame[1]..=frame[3]).contains(&at.1)
    });
    let mut foot = bottom + (2.25 + 1.3 * x_label.len() as f64) * em;
    if format.has_title {
        document.layer(EVERYWHERE, "", &mut |layer| {
            // A long list may break after any comma.
            for line in text::wrap(&figure.source.replace(',', ", "), (width / em - 2.0) / SOURCE_SCALE) {
                layer.text(&line, &layer.font(SOURCE_SCALE, theme.muted), (width / 2.0, foot + 0.9 * em))?;
                foot += em;
            }
            Ok(())
        });
    }
    let height = ((foot + margin) / PIXEL).ceil();
    Drawing { svg: document.finish(width, height * PIXEL), height, marks }
}

fn coordinates(figure: &Figure) -> [Coordinate; 2] {
    let edges = |map: &super::Heatmap| (heatmap::edges(&map.xs), heatmap::edges(&map.ys));
    let (mut xs, mut ys) = figure.heatmap.as_ref().map(edges).unwrap_or_default();
    for point in figure.series.iter().flat_map(|series| &series.points) {
        let error = point.error.unwrap_or(0.0);
        // A bar that nearly reaches zero would stretch a log axis by decades.
        let lowest = if figure.y.log { (point.y - error).max(point.y / 2.0) } else { point.y - error };
        xs.push(point.x);
        ys.extend([lowest, point.y, point.y + error]);
    }
    for guide in &figure.guides {
        if guide.vertical { &mut xs } else { &mut ys }.push(guide.at);
    }
    [Coordinate::new(&figure.x, &xs), Coordinate::new(&figure.y, &ys)]
}

fn draw_guides(layer: &Layer, guides: &[Guide], frame: Frame, [x, y]: [&Coordinate; 2]) -> Drawn {
    let (em, [left, top, right, bottom]) = (layer.em, frame.map(f64::from));
    let chart = &mut layer.chart(frame, [&UNITS; 2])?;
    let mut labels: Vec<((f64, f64), f64)> = Vec::new();
    for guide in guides {
        let (coordinate, room) = if guide.vertical { (x, left..=right) } else { (y, top..=bottom) };
        let place = f64::from(coordinate.place(guide.at));
        if !coordinate.admits(guide.at) || !room.contains(&place) {
            continue;
        }
        let half = text::width(&guide.label) * TICK_SCALE * em / 2.0;
        let (ends, mut at) = if guide.vertical {
            (vec![(place, top), (place, bottom)], (place.max(left + half).min(right - half), top - 0.7 * em))
        } else {
            let side = if place < top + 1.3 * em { 0.8 } else { -0.7 };
            (vec![(left, place), (right, place)], (right - half, place + side * em))
        };
        while labels
            .iter()
            .any(|((x, y), other)| (at.0 - x).abs() < half + other && (at.1 - y).abs() < 1.1 * em)
        {
            at.1 += 1.4 * em;
        }
        labels.push((at, half));
        chart.draw_series(DashedLineSeries::new(ends, 40, 33, layer.theme.muted.stroke_width(9)))?;
        layer.text(&guide.label, &layer.font(TICK_SCALE, layer.theme.muted), at)?;
    }
    Ok(())
}
