//! Draws one series: its line, band, markers and error bars.

use super::{
    Mark, Series, Style,
    layer::{Chart, Drawn, Layer, PIXEL},
};
use plotters::prelude::*;

/// Series with more points than this show only those that can be told apart.
const CROWDED: usize = 80;

/// How one series looks, in the plot and in the legend.
pub struct Pen<'a, 'b> {
    layer: &'a Layer<'b>,
    colour: RGBColor,
    style: Style,
    /// Markers differ as well as colours, for readers who cannot tell those apart.
    shape: usize,
    radius: f64,
}

impl<'a, 'b> Pen<'a, 'b> {
    pub fn new(layer: &'a Layer<'b>, colour: Option<usize>, style: Style) -> Self {
        let shape = colour.map_or(0, |colour| colour % 8 + colour / 8 % 8);
        let colour = colour.map_or(layer.theme.muted, |colour| layer.theme.colour(colour));
        Self { layer, colour, style, shape, radius: 0.27 * layer.em }
    }

    fn stroke(&self, ems: f64) -> ShapeStyle {
        self.colour.stroke_width((ems * self.layer.em).round() as u32)
    }

    pub fn line(&self, chart: &mut Chart, points: Vec<(f64, f64)>) -> Drawn {
        match self.style {
            Style::Line if points.len() == 1 => {
                chart.draw_series([Circle::new(points[0], 20, self.colour.filled())])?
            }
            Style::Line => chart.draw_series(LineSeries::new(points, self.stroke(0.16)))?,
            Style::LinePoints => chart.draw_series(LineSeries::new(points, self.stroke(0.11)))?,
            Style::Dashed => chart.draw_series(DashedLineSeries::new(points, 40, 38, self.stroke(0.12)))?,
            Style::Points | Style::Scatter | Style::LowerLimits => return Ok(()),
        };
        Ok(())
    }

    pub fn marker(&self, (x, y): (i32, i32)) -> Drawn {
        let (area, radius) = (&self.layer.area, self.radius as i32);
        match self.style {
            Style::Points => {
                self.fill_shape((x, y), 1.1 * self.radius, self.colour)?;
                self.fill_shape((x, y), 0.6 * self.radius, self.layer.theme.surface)
            }
            Style::LinePoints => self.fill_shape((x, y), self.radius, self.colour),
            Style::Scatter => area.draw(&Circle::new((x, y), radius, self.colour.mix(0.75).filled())),
            Style::LowerLimits => {
                let arrow = [(-5, 0), (5, 0), (0, 0), (0, 16), (-5, 10), (0, 16), (5, 10)];
                let arrow = arrow.map(|(across, up)| (x + across * radius / 5, y - up * radius / 5));
                area.draw(&PathElement::new(arrow, self.stroke(0.12)))
            }
            Style::Line | Style::Dashed => Ok(()),
        }
    }

    fn fill_shape(&self, (x, y): (i32, i32), radius: f64, colour: RGBColor) -> Drawn {
        // Corners, the first one's angle from the top in turns, and a size that makes all look as heavy.
        const POLYGONS: [(usize, f64, f64); 7] = [
            (4, 0.125, 1.25),
            (3, 0.0, 1.45),
            (4, 0.0, 1.3),
            (3, 0.5, 1.45),
            (5, 0.0, 1.15),
            (3, 0.25, 1.45),
            (3, 0.75, 1.45),
        ];
        let Some(&(count, first, size)) = POLYGONS.get((self.shape % 8).wrapping_sub(1)) else {
            return self.layer.area.draw(&Circle::new((x, y), radius.round() as i32, colour.filled()));
        };
        let corner = |index| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * (first + index as f64 / count as f64));
            (x + (size * radius * sin).round() as i32, y - (size * radius * cos).round() as i32)
        };
        self.layer.area.draw(&Polygon::new((0..count).map(corner).collect::<Vec<_>>(), colour))
    }
}

/// Draws `series`, which is number `number` in its figure, and marks the values that it shows.
pub fn draw(
    layer: &Layer,
    chart: &mut Chart,
    series: &Series,
    number: usize,
    marks: &mut Vec<Mark>,
) -> Drawn {
    let (points, x, y) = (&series.points, *chart.as_coord_spec().x_spec(), *chart.as_coord_spec().y_spec());
    let error = |index: usize| points[index].error.filter(|error| error.is_finite()).unwrap_or(0.0).abs();
    let value = |index: usize, errors: f64| (points[index].x, points[index].y + errors * error(index));
    let place = |index: usize, errors: f64| (x.place(points[index].x), y.place(value(index, errors).1));

    let mut shown: Vec<usize> = (0..points.len()).collect();
    shown.retain(|&index| x.admits(points[index].x) && y.admits(points[index].y));
    let count = shown.len();
    // Leaves out each point that is within `gap` of the last one kept.
    let thin = |shown: &mut Vec<usize>, gap: f64| {
        shown.dedup_by(|next, last| {
            let (next, last) = (place(*next, 0.0), place(*last, 0.0));
            count > CROWDED && (next.0 - last.0).abs().max((next.1 - last.1).abs()) < gap as i32
        });
    };
    thin(&mut shown, 0.75 * PIXEL);

    let mut pen = Pen::new(layer, Some(series.colour), series.style);
    pen.radius = pen.radius.min(0.3 * f64::from(x.ends[1] - x.ends[0]) / count as f64).max(2.4 * PIXEL);
    let is_curve = matches!(pen.style, Style::Line | Style::Dashed);
    if is_curve && shown.iter().any(|&index| error(index) > 0.0) {
        let mut band: Vec<_> = shown.iter().map(|&index| value(index, -1.0)).collect();
        band.extend(shown.iter().rev().map(|&index| value(index, 1.0)));
        chart.draw_series([Polygon::new(band, pen.colour.mix(0.18))])?;
    }
    pen.line(chart, shown.iter().map(|&index| value(index, 0.0)).collect())?;
    if pen.style == Style::Scatter {
        pen.radius = PIXEL * if shown.len() > 300 { 1.6 } else { 2.75 };
    } else if !is_curve {
        thin(&mut shown, 3.0 * pen.radius);
        // Noisy points are all far apart, and a page is slow to draw thousands of markers.
        shown = shown.iter().copied().step_by(shown.len() / (3 * CROWDED) + 1).collect();
        chart.draw_series(shown.iter().filter_map(|&index| {
            let radii = f64::from(place(index, -1.0).1 - place(index, 1.0).1) / pen.radius;
            // Caps tell a bar from a grid line, but would only blur a marker that they touch.
            let caps = if radii > 3.0 { 1.4 * pen.radius } else { 0.0 } as u32;
            let [(x, low), (_, y), (_, high)] = [-1.0, 0.0, 1.0].map(|errors| value(index, errors));
            (radii > 1.5).then(|| ErrorBar::new_vertical(x, low, y, high, pen.stroke(0.09).filled(), caps))
        }))?;
    }
    for index in shown {
        pen.marker(place(index, 0.0))?;
        marks.push(Mark { at: value(index, 0.0), series: Some(number), index });
    }
    Ok(())
}
