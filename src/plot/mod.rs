//! Figures: what a study wants shown, and how it is drawn as SVG.

mod axis;
mod canvas;
mod chart;
mod figure;
mod heatmap;
mod legend;
mod series;
mod table;
mod text;
mod theme;

pub use chart::{Drawing, Format, Mark, draw, standalone_svg};
pub use figure::{Figure, Guide, Heatmap, Point, Scale, Series, Style};
pub use theme::Theme;
