//! The binding for figures, which cross as JSON, and for the rules of text that the page shares with them.

use super::{from_json, to_json};
use crate::{
    error::Result,
    plot::{self, Figure, Format, Theme},
    report::Estimate,
    row,
};
use wasm_bindgen::prelude::*;

fn read(figure: &str) -> Result<Figure> {
    from_json(figure, "a figure")
}

/// `marks` holds four numbers for each value drawn: x, y, its series or −1 for a cell, and its index there.
#[wasm_bindgen(js_name = drawFigure)]
pub fn draw_figure(figure: &str, width: f64, aspect: f64, is_dark: bool) -> Result<String> {
    let theme = if is_dark { &Theme::DARK } else { &Theme::LIGHT };
    let drawing = plot::draw(&read(figure)?, &Format { width, aspect, theme, has_title: false });
    let mut marks = Vec::new();
    for mark in drawing.marks {
        let series = mark.series.map_or(-1, |series| series as i32);
        marks.extend([mark.at.0.round() as i32, mark.at.1.round() as i32, series, mark.index as i32]);
    }
    Ok(to_json(&row! { "svg" => drawing.svg, "height" => drawing.height, "marks" => marks }))
}

#[wasm_bindgen(js_name = figureSvg)]
pub fn figure_svg(figure: &str) -> Result<String> {
    Ok(to_json(&plot::standalone_svg(&read(figure)?)))
}

#[wasm_bindgen(js_name = figureTable)]
pub fn figure_table(figure: &str) -> Result<String> {
    Ok(to_json(&read(figure)?.table()))
}

#[wasm_bindgen(js_name = textRuns)]
pub fn text_runs(text: &str) -> String {
    to_json(&plot::runs(text))
}

#[wasm_bindgen(js_name = formatEstimate)]
pub fn format_estimate(value: f64, error: f64) -> String {
    Estimate { value, error }.to_string()
}
