//! A figure's data as a table, for screen readers and spreadsheets.

use super::{Figure, Style};
use crate::{report::Row, row};

impl Figure {
    /// One row for each point and each cell, under the axes' labels. An error's column ends in `_err`.
    pub fn table(&self) -> Vec<Row> {
        let x = if self.x.label.is_empty() { "x" } else { &self.x.label };
        let y = if self.y.label.is_empty() || self.y.label == x { "y" } else { &self.y.label };
        let error = format!("{y}_err");
        let mut rows = Vec::new();
        for series in &self.series {
            let limit = if series.style == Style::LowerLimits { " (lower limit)" } else { "" };
            let label = format!("{}{limit}", series.label);
            for point in &series.points {
                rows.push(
                    row! { "series" => label.as_str(), x => point.x, y => point.y, &error => point.error },
                );
            }
        }
        if let Some(map) = &self.heatmap {
            for (index, column, row) in map.cells() {
                rows.push(row! { x => map.xs[column], y => map.ys[row], &map.label => map.values[index] });
            }
        }
        rows
    }
}
