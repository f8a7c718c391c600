//! The legend, in rows above the plot, where it covers no data.

use super::{
    Series, Theme,
    canvas::{Anchor, Canvas},
    series::Pen,
    text,
};

const MOST_ENTRIES: usize = 24;

const TEXT_SCALE: f64 = 0.95;

#[derive(Clone, Copy)]
enum Swatch<'a> {
    Whole(&'a Series),
    /// Its colour and marker, whatever the style.
    Colour(&'a Series),
    /// Its style, in no colour.
    Style(&'a Series),
}

type Entry<'a> = (&'a str, Swatch<'a>);

/// Where labels read “A, B”, with A told by colour and B by style: each A and each B once.
fn factored<'a>(series: &[&'a Series]) -> Option<Vec<Entry<'a>>> {
    let (mut colours, mut styles, mut others) = (Vec::<Entry>::new(), Vec::<Entry>::new(), Vec::new());
    for &one in series {
        let Some((colour, style)) = one.label.rsplit_once(", ") else {
            others.push((one.label.as_str(), Swatch::Whole(one)));
            continue;
        };
        for (entries, entry) in
            [(&mut colours, (colour, Swatch::Colour(one))), (&mut styles, (style, Swatch::Style(one)))]
        {
            let looks_alike = |(_, swatch): &&Entry| match swatch {
                Swatch::Style(other) => other.style == one.style,
                Swatch::Colour(other) | Swatch::Whole(other) => other.colour == one.colour,
            };
            match entries.iter().find(looks_alike) {
                Some((label, _)) if *label != entry.0 => return None,
                Some(_) => {}
                None => entries.push(entry),
            }
        }
    }
    Some([colours, styles, others].concat())
}

fn entries(series: &[Series]) -> Vec<Entry<'_>> {
    let named: Vec<&Series> = series.iter().filter(|one| !one.label.is_empty()).collect();
    match factored(&named) {
        Some(entries) if entries.len() <= named.len() && named.len() > 2 => entries,
        _ => named.iter().map(|one| (one.label.as_str(), Swatch::Whole(one))).collect(),
    }
}

/// Draws from `top` down, between the two `sides`, and returns where it ends.
pub fn draw(canvas: &mut Canvas, series: &[Series], theme: &Theme, sides: [f64; 2], top: f64) -> f64 {
    let (em, entries) = (canvas.em, entries(series));
    let (mut x, mut y) = (sides[0], top + 0.75 * em);
    for (index, &(label, swatch)) in entries.iter().enumerate().take(MOST_ENTRIES + 1) {
        let (Swatch::Whole(one) | Swatch::Colour(one) | Swatch::Style(one)) = swatch;
        let mut pen = Pen::new(one, theme, em);
        let more = format!("and {} more", entries.len() - index);
        let label = if index == MOST_ENTRIES { &more } else { label };
        let (size, indent) = (TEXT_SCALE * em, 1.9 * em);
        let lines = text::wrap(label, size, sides[1] - sides[0] - indent);
        let width = indent + text::width(label, size);
        if x > sides[0] && x + width > sides[1] {
            (x, y) = (sides[0], y + 1.45 * em);
        }
        match swatch {
            Swatch::Colour(_) => pen.style = super::Style::LinePoints,
            Swatch::Style(_) => (pen.colour, pen.shape) = (theme.muted, 0),
            Swatch::Whole(_) => {}
        }
        if index < MOST_ENTRIES {
            let lift = if pen.style == super::Style::LowerLimits { 0.4 * em } else { 0.0 };
            pen.line(canvas, &[(x, y), (x + 1.5 * em, y)]);
            pen.marker(canvas, (x + 0.75 * em, y + lift));
        }
        for (row, line) in lines.iter().enumerate() {
            y += if row > 0 { 1.2 * em } else { 0.0 };
            canvas.text(line, (x + indent, y), Anchor::Start, theme.ink, TEXT_SCALE);
        }
        x += width + 0.9 * em;
    }
    if entries.is_empty() { top } else { y + 0.9 * em }
}

#[cfg(test)]
mod tests {
    use super::{super::Style, *};

    fn labels(series: &[(&str, usize, Style)]) -> Vec<String> {
        let series: Vec<Series> = series
            .iter()
            .map(|&(label, colour, style)| Series { label: label.into(), colour, style, points: vec![] })
            .collect();
        entries(&series).iter().map(|(label, _)| (*label).to_owned()).collect()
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
