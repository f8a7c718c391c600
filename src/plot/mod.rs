//! Figures: what a study wants shown, and how it is drawn as SVG.

mod figure;

pub use figure::{Figure, Guide, Heatmap, Point, Scale, Series, Style};
