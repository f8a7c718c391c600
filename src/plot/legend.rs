//! The legend, in rows above the plot. plotters' own covers the data, and measures text in a page, not a worker.

use super::{
    Series, Style,
    coordinate::UNITS,
    layer::{Drawn, EVERYWHERE, LEFT, Layer},
    series::Pen,
    text,
};

const MOST_ENTRIES: usize = 24;
const TEXT_SCALE: f64 = 0.95;

/// A label, and the colour and style of its sample. One that explains a style has no colour.
type Entry<'a> = (&'a str, Option<usize>, Style);

/// Where labels read “A, B”, with A told by colour and B by style, each A and each B comes once.
fn entries(series: &[Series]) -> Vec<Entry<'_>> {
    let named = series.iter().filter(|one| !one.label.is_empty());
    let whole: Vec<Entry> = named.map(|one| (one.label.as_str(), Some(one.colour), one.style)).collect();
    let mut kinds = [const { Vec::<Entry>::new() }; 3];
    for &(label, colour, style) in &whole {
        let Some((a, b)) = label.rsplit_once(", ") else {
            kinds[2].push((label, colour, style));
            continue;
        };
        for (kind, entry) in kinds.iter_mut().zip([(a, colour, Style::LinePoints), (b, None, style)]) {
            match kind.iter().find(|other| (other.1, other.2) == (entry.1, entry.2)) {
                Some(other) if other.0 != entry.0 => return whole,
                Some(_) => {}
                None => kind.push(entry),
            }
        }
    }
    let factored = kinds.concat();
    if whole.len() >= factored.len().max(3) { factored } else { whole }
}

/// Draws from `top` down, between the two `sides`, and returns where it ends.
pub fn draw(layer: &Layer, series: &[Series], sides: [f64; 2], top: f64) -> Drawn<f64> {
    let (em, entries) = (layer.em, entries(series));
    let chart = &mut layer.chart(EVERYWHERE, [&UNITS; 2])?;
    let font = layer.font(TEXT_SCALE, layer.theme.ink).pos(LEFT);
    let (size, indent) = (TEXT_SCALE * em, 1.9 * em);
    let (mut x, mut y) = (sides[0], top + 0.75 * em);
    for (index, &(label, colour, style)) in entries.iter().enumerate().take(MOST_ENTRIES + 1) {
        let more = format!("and {} more", entries.len() - index);
        let label = if index == MOST_ENTRIES { &more } else { label };
        let width = indent + size * text::width(label);
        if x > sides[0] && x + width > sides[1] {
            (x, y) = (sides[0], y + 1.45 * em);
        }
        if index < MOST_ENTRIES {
            let pen = Pen::new(layer, colour, style);
            let lift = if style == Style::LowerLimits { 0.4 * em } else { 0.0 };
            pen.line(chart, vec![(x, y), (x + 1.5 * em, y)])?;
            pen.marker(((x + 0.75 * em) as i32, (y + lift) as i32))?;
        }
        for (row, line) in text::wrap(label, (sides[1] - sides[0] - indent) / size).iter().enumerate() {
            y += if row > 0 { 1.2 * em } else { 0.0 };
            layer.text(line, &font, (x + indent, y))?;
        }
        x += width + 0.9 * em;
    }
    Ok(if entries.is_empty() { top } else { y + 0.9 * em })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(series: &[(&str, usize, Style)]) -> Vec<String> {
        let series: Vec<Series> = series
            .iter()
            .map(|&(label, colour, style)| Series { label: label.into(), colour, style, points: vec![] })
            .collect();
        entries(&series).iter().map(|entry| entry.0.to_owned()).collect()
    }

    #[test]
    fn labels_are_factored_only_where_that_loses_nothing() {
        let mut series = [
            ("p = 0.1, exact", 0, Style::Line),
            ("p = 0.1, learned", 0, Style::Points),
            ("p = 0.3, exact", 1, Style::Line),
            ("p = 0.3, learned", 1, Style::Points),
            ("", 2, Style::Dashed),
        ];
        assert_eq!(labels(&series), ["p = 0.1", "p = 0.3", "exact", "learned"]);
        series[3].0 = "p = 0.3, bound";
        assert_eq!(labels(&series), series[..4].iter().map(|one| one.0).collect::<Vec<_>>());
    }
}
