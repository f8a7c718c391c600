//! Figures: what a study wants shown, and how plotters' charts draw it as SVG.

mod chart;
mod coordinate;
mod figure;
mod heatmap;
mod layer;
mod legend;
mod series;
mod table;
mod text;
mod theme;

pub use chart::{Drawing, Format, Mark, draw, standalone_svg};
pub use figure::{Figure, Guide, Heatmap, Point, Scale, Series, Style};
pub use text::{Run, runs};
pub use theme::Theme;
