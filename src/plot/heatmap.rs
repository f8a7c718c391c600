//! Draws a grid of values, and the bar that explains its colours.

use super::{
    Heatmap, Mark, Scale,
    chart::TICK_SCALE,
    coordinate::Coordinate,
    layer::{Chart, Drawn, Frame, LEFT, Layer},
    text,
};
use plotters::prelude::*;

const SHADES: i32 = 64;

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

    /// Places values among the shades. With it comes the width of its bar, in ems.
    pub(super) fn shades(&self) -> (Coordinate, f64) {
        let values: Vec<f64> = self.values.iter().flatten().copied().collect();
        let mut shades = Coordinate::new(&Scale::default(), &values);
        let width = 3.6 + TICK_SCALE * shades.choose_ticks(6);
        shades.ends = [0, SHADES];
        (shades, width)
    }

    pub(super) fn draw(
        &self,
        layer: &Layer,
        chart: &mut Chart,
        frame: Frame,
        marks: &mut Vec<Mark>,
    ) -> Drawn {
        let ((mut shades, width), xs, ys) = (self.shades(), edges(&self.xs), edges(&self.ys));
        let shade = |level: i32| ViridisRGB::get_color(f64::from(level) / f64::from(SHADES)).filled();
        chart.draw_series(self.cells().filter_map(|(index, column, row)| {
            let level = shades.place(self.values[index].filter(|value| value.is_finite())?);
            marks.push(Mark { at: (self.xs[column], self.ys[row]), series: None, index });
            Some(Rectangle::new([(xs[column], ys[row]), (xs[column + 1], ys[row + 1])], shade(level)))
        }))?;

        let (em, [_, top, side, bottom]) = (layer.em, frame);
        let beside = |ems: f64| f64::from(side) + ems * em;
        for level in 0..SHADES {
            let corner = |ems, level| (beside(ems) as i32, bottom + (top - bottom) * level / SHADES);
            layer.area.draw(&Rectangle::new([corner(0.7, level), corner(1.5, level + 1)], shade(level)))?;
        }
        shades.ends = [bottom, top];
        let font = layer.font(TICK_SCALE, layer.theme.muted).pos(LEFT);
        for (value, label) in &shades.ticks {
            layer.text(label, &font, (beside(1.8), shades.place(*value).into()))?;
        }
        let scale = (f64::from(bottom - top) / em / text::width(&self.label)).clamp(0.7, 1.0);
        let font = layer.font(scale, layer.theme.ink).transform(FontTransform::Rotate270);
        layer.text(&self.label, &font, (beside(width - 0.8), f64::from(top + bottom) / 2.0))
    }
}
