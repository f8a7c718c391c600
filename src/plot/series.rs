//! Draws one series: its line, band, markers and error bars.

use super::{
    Mark, Series, Style, Theme,
    canvas::{Canvas, Pixel},
    chart::Area,
};
use plotters::style::{Color, RGBColor};

/// Series with more points than this show only those that can be told apart.
const CROWDED: usize = 80;

struct Placed {
    index: usize,
    at: Pixel,
    /// The ends of its error bar.
    bar: [Pixel; 2],
}

/// How one series looks, in the plot and in the legend.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: RGBColor,
    pub surface: RGBColor,
    pub style: Style,
    /// Markers differ as well as colours, for readers who cannot tell those apart.
    pub shape: usize,
    pub radius: f64,
}

impl Pen {
    pub fn new(series: &Series, theme: &Theme, em: f64) -> Self {
        let shape = series.colour % 8 + series.colour / 8 % 8;
        Self {
            colour: theme.colour(series.colour),
            surface: theme.surface,
            style: series.style,
            shape,
            radius: 0.27 * em,
        }
    }

    pub fn line(&self, canvas: &mut Canvas, points: &[Pixel]) {
        match self.style {
            Style::Line if points.len() == 1 => canvas.disc(points[0], 2.5, self.colour),
            Style::Line => canvas.line(points, self.colour, 0.16 * canvas.em),
            Style::LinePoints => canvas.line(points, self.colour, 0.11 * canvas.em),
            Style::Dashed => canvas.dashed_line(points, self.colour, 0.12 * canvas.em),
            Style::Points | Style::Scatter | Style::LowerLimits => {}
        }
    }

    pub fn marker(&self, canvas: &mut Canvas, (x, y): Pixel) {
        let radius = self.radius;
        match self.style {
            Style::Points => {
                self.fill_shape(canvas, (x, y), radius * 1.1, self.colour);
                self.fill_shape(canvas, (x, y), radius * 0.6, self.surface);
            }
            Style::LinePoints | Style::Scatter => self.fill_shape(canvas, (x, y), radius, self.colour),
            Style::LowerLimits => {
                let tip = (x, y - 3.2 * radius);
                let barbs = [-radius, radius].map(|side| [tip, (x + side, tip.1 + 1.2 * radius)]);
                let strokes = [[(x - radius, y), (x + radius, y)], [(x, y), tip], barbs[0], barbs[1]];
                canvas.strokes(&strokes, self.colour, 1.7, 1.0);
            }
            Style::Line | Style::Dashed => {}
        }
    }

    fn fill_shape(&self, canvas: &mut Canvas, (x, y): Pixel, radius: f64, colour: RGBColor) {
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
        let shape = if self.style == Style::Scatter { 0 } else { self.shape % 8 };
        let Some(&(count, first, size)) = POLYGONS.get(shape.wrapping_sub(1)) else {
            return canvas.disc((x, y), radius, colour);
        };
        let corner = |index| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * (first + index as f64 / count as f64));
            (x + size * radius * sin, y - size * radius * cos)
        };
        canvas.polygon(&(0..count).map(corner).collect::<Vec<_>>(), colour.to_rgba());
    }
}

/// The points that the axes have a place for.
fn place(series: &Series, area: &Area) -> Vec<Placed> {
    let mut placed = Vec::new();
    for (index, point) in series.points.iter().enumerate() {
        let (x, y) = (area.x.pixel(point.x), area.y.pixel(point.y));
        let error = point.error.filter(|error| error.is_finite()).unwrap_or(0.0).abs();
        // On a log axis, a bar that reaches zero runs off the bottom.
        let bar = [-error, error].map(|side| (x, area.y.pixel(point.y + side).min(area.frame.bottom + 9.0)));
        if x.is_finite() && y.is_finite() {
            placed.push(Placed { index, at: (x, y), bar });
        }
    }
    placed
}

/// Leaves out each point that is within `gap` pixels of the last one kept.
fn thinned(points: &[Placed], gap: f64) -> Vec<&Placed> {
    let mut kept: Vec<&Placed> = points.iter().collect();
    if points.len() > CROWDED {
        kept.dedup_by(|next, last| (next.at.0 - last.at.0).abs().max((next.at.1 - last.at.1).abs()) < gap);
    }
    kept
}

/// An error bar with its caps, which tell it from a grid line. One that its marker hides gets none.
fn capped(bar: [Pixel; 2], radius: f64) -> [[Pixel; 2]; 3] {
    let reach = if (bar[0].1 - bar[1].1).abs() > 3.0 * radius { 0.7 * radius } else { 0.0 };
    let [low, high] = bar.map(|(x, y)| [(x - reach, y), (x + reach, y)]);
    [bar, low, high]
}

/// Draws `series`, which is number `index` in its figure, and notes where its points fell.
pub fn draw(
    canvas: &mut Canvas,
    area: &Area,
    series: &Series,
    index: usize,
    theme: &Theme,
    marks: &mut Vec<Mark>,
) {
    let mut pen = Pen::new(series, theme, canvas.em);
    let placed = place(series, area);
    pen.radius = pen.radius.min(0.3 * (area.frame.right - area.frame.left) / placed.len() as f64).max(2.4);
    let mut shown = thinned(&placed, 0.75);
    let centres: Vec<Pixel> = shown.iter().map(|point| point.at).collect();
    let has_errors = placed.iter().any(|point| point.bar[0] != point.bar[1]);
    if has_errors && matches!(pen.style, Style::Line | Style::Dashed) {
        let outline =
            shown.iter().map(|point| point.bar[0]).chain(shown.iter().rev().map(|point| point.bar[1]));
        canvas.polygon(&outline.collect::<Vec<_>>(), pen.colour.mix(0.18));
    }
    pen.line(canvas, &centres);
    match pen.style {
        Style::Line | Style::Dashed => {}
        Style::Scatter => {
            let size = if centres.len() > 300 { 3.2 } else { 5.5 };
            canvas.strokes(&centres.iter().map(|&at| [at, at]).collect::<Vec<_>>(), pen.colour, size, 0.75);
        }
        Style::Points | Style::LinePoints | Style::LowerLimits => {
            shown = thinned(&placed, 3.0 * pen.radius);
            // Noisy points are all far apart, and a page is slow to draw thousands of markers.
            shown = shown.iter().copied().step_by(shown.len() / (3 * CROWDED) + 1).collect();
            if has_errors {
                let bars: Vec<_> = shown.iter().flat_map(|point| capped(point.bar, pen.radius)).collect();
                canvas.strokes(&bars, pen.colour, 1.3, 0.85);
            }
            shown.iter().for_each(|point| pen.marker(canvas, point.at));
        }
    }
    let visible = shown.iter().filter(|point| area.frame.contains(point.at));
    marks.extend(visible.map(|point| Mark { at: point.at, series: Some(index), index: point.index }));
}
