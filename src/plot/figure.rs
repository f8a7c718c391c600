//! A figure as plain data. In text, `S_Q` and `log_{10}` have subscripts, and `^` works likewise.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figure {
    /// Unique in its report, and the stem of its file's name.
    pub id: String,
    pub title: String,
    /// What to look for, and what was assumed.
    pub caption: String,
    /// The settings that made it. Only a file shows them.
    pub source: String,
    pub x: Scale,
    pub y: Scale,
    pub series: Vec<Series>,
    pub guides: Vec<Guide>,
    /// Drawn beneath the series.
    pub heatmap: Option<Heatmap>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scale {
    pub label: String,
    pub log: bool,
    /// Taken from the data if absent.
    pub range: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// A line with its error as a band: for exact results and fits.
    #[default]
    Line,
    Dashed,
    /// Markers with error bars: for learned results.
    Points,
    LinePoints,
    /// Small dots, for thousands of points.
    Scatter,
    /// Upward arrows: the value is at least this.
    LowerLimits,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Series {
    /// Left out of the legend if empty. In “A, B”, A should go with the colour and B with the style.
    pub label: String,
    /// An index into the palette. Series about the same thing share one.
    pub colour: usize,
    pub style: Style,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub error: Option<f64>,
}

/// A labelled straight line across the figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guide {
    pub label: String,
    pub vertical: bool,
    pub at: f64,
}

/// Values on a grid of cell centres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heatmap {
    pub label: String,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// Row by row, one row for each y.
    pub values: Vec<Option<f64>>,
}

impl Scale {
    pub fn linear(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    pub fn log(label: &str) -> Self {
        Self { log: true, ..Self::linear(label) }
    }

    pub fn between(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }
}
