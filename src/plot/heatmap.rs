//! Draws a grid of values, and the bar that explains its colours.

use super::{
    Heatmap, Mark, Scale, Theme,
    axis::{Axis, Extent, widest},
    canvas::{Anchor, Canvas, Frame},
    chart::{Area, TICK_SCALE},
    theme::shade,
};

/// Cells of one shade are drawn as one element.
const SHADES: usize = 48;

const BAR_TICKS: usize = 6;

/// The borders of the cells with these centres.
pub fn edges(centres: &[f64]) -> Vec<f64> {
    match centres {
        [] => Vec::new(),
        [only] => vec![only - 0.5, only + 0.5],
        _ => {
            let inner: Vec<f64> = centres.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect();
            let last = 2.0 * centres[centres.len() - 1] - inner[inner.len() - 1];
            [&[2.0 * centres[0] - inner[0]], &inner[..], &[last]].concat()
        }
    }
}

impl Heatmap {
    /// Each value's index, column and row. A saved report may hold too many or too few.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let columns = self.xs.len();
        (0..self.values.len().min(columns * self.ys.len()))
            .map(move |index| (index, index % columns, index / columns))
    }

    fn colour_axis(&self) -> Axis {
        let mut extent = Extent::new(false);
        self.values.iter().flatten().for_each(|&value| extent.include(value));
        Axis::new(&Scale::default(), extent)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: &Area, marks: &mut Vec<Mark>) {
        let (colours, xs, ys) = (self.colour_axis(), edges(&self.xs), edges(&self.ys));
        let mut by_shade = vec![Vec::new(); SHADES];
        for (index, column, row) in self.cells() {
            let Some(value) = self.values[index].filter(|value| value.is_finite()) else { continue };
            by_shade[((colours.share(value) * SHADES as f64) as usize).min(SHADES - 1)].push(Frame {
                left: area.x.pixel(xs[column]),
                right: area.x.pixel(xs[column + 1]),
                bottom: area.y.pixel(ys[row]),
                top: area.y.pixel(ys[row + 1]),
            });
            let at = (area.x.pixel(self.xs[column]), area.y.pixel(self.ys[row]));
            marks.extend(area.frame.contains(at).then_some(Mark { at, series: None, index }));
        }
        for (level, cells) in by_shade.iter().enumerate() {
            canvas.cells(cells, shade(level as f64 / (SHADES - 1) as f64));
        }
    }

    /// The room that the bar takes to the right of the plot.
    pub(super) fn bar_width(&self, em: f64) -> f64 {
        3.6 * em + widest(&self.colour_axis().ticks(BAR_TICKS), TICK_SCALE * em)
    }

    pub(super) fn draw_bar(&self, canvas: &mut Canvas, beside: Frame, theme: &Theme) {
        let (em, mut colours) = (canvas.em, self.colour_axis());
        let (left, right) = (beside.right + 0.7 * em, beside.right + 1.5 * em);
        let height =
            |level: usize| beside.bottom + (beside.top - beside.bottom) * level as f64 / SHADES as f64;
        for level in 0..SHADES {
            let cell = Frame { left, right, top: height(level + 1), bottom: height(level) };
            canvas.cells(&[cell], shade(level as f64 / (SHADES - 1) as f64));
        }
        colours.ends = [beside.bottom, beside.top];
        for tick in colours.ticks(BAR_TICKS) {
            let at = (right + 0.3 * em, colours.pixel(tick.value));
            canvas.text(&tick.label, at, Anchor::Start, theme.muted, TICK_SCALE);
        }
        let at = (beside.right + self.bar_width(em) - 0.8 * em, (beside.top + beside.bottom) / 2.0);
        let scale = (beside.bottom - beside.top) / super::text::width(&self.label, em);
        canvas.text(&self.label, at, Anchor::Upright, theme.ink, scale.clamp(0.7, 1.0));
    }
}
