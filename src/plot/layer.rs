//! The SVG document, in layers. They give plotters what it lacks: clipping, crisp edges and outlined text.

use super::{Theme, coordinate::Coordinate, text};
use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

/// plotters takes whole coordinates, so a pixel is several units. All lengths here are in those.
pub const PIXEL: f64 = 8.0;

/// Far outside any figure.
pub const FAR: i32 = 1 << 17;

/// Left, top, right and bottom.
pub type Frame = [i32; 4];

/// plotters moves what lies outside a chart onto its edge, which would bend lines. Nothing lies outside this.
pub const EVERYWHERE: Frame = [-FAR, -FAR, FAR, FAR];

/// For text that starts at its place.
pub const LEFT: Pos = Pos { h_pos: HPos::Left, v_pos: VPos::Center };

pub type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<&'a Coordinate, &'a Coordinate>>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub struct Layer<'a> {
    pub area: DrawingArea<SVGBackend<'a>, Shift>,
    pub theme: &'a Theme,
    /// The size of ordinary text.
    pub em: f64,
}

impl<'a> Layer<'a> {
    /// A chart that fills `frame`, with room for labels around it.
    pub fn chart<'c>(&self, frame: Frame, [x, y]: [&'c Coordinate; 2]) -> Drawn<Chart<'c, 'a>> {
        let [left, top, right, bottom] = frame;
        ChartBuilder::on(&self.area.margin(top, -bottom, left - FAR, FAR - right))
            .set_left_and_bottom_label_area_size(FAR)
            .build_cartesian_2d(x, y)
    }

    /// Centred on its place. `scale` is the size in ems.
    pub fn font(&self, scale: f64, colour: RGBColor) -> TextStyle<'static> {
        // The SVG backend divides sizes by 1.24.
        let font = ("Helvetica, Arial, sans-serif", 1.24 * (scale * self.em).round()).into_font();
        font.color(&colour).pos(Pos::new(HPos::Center, VPos::Center))
    }

    pub fn text(&self, content: &str, font: &TextStyle, (x, y): (f64, f64)) -> Drawn {
        self.area.draw_text(&text::markup(content), font, (x as i32, y as i32))
    }
}

pub struct Document<'a> {
    pub body: String,
    pub theme: &'a Theme,
    pub em: f64,
}

impl Document<'_> {
    /// Draws over what is there, clipped to `frame`. All that is drawn inherits the SVG `attributes`.
    pub fn layer(&mut self, frame: Frame, attributes: &str, draw: &mut dyn FnMut(&Layer) -> Drawn) {
        let (x, y, width, height) = (frame[0], frame[1], frame[2] - frame[0], frame[3] - frame[1]);
        self.body += &format!(
            r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" {attributes}>"#
        );
        let area = SVGBackend::with_string(&mut self.body, (FAR as u32, FAR as u32)).into_drawing_area();
        let is_drawn = draw(&Layer { area, theme: self.theme, em: self.em }).is_ok();
        assert!(is_drawn, "writing to a string cannot fail");
        self.body += "</svg>";
    }

    pub fn finish(self, across: f64, down: f64) -> String {
        let (width, height, surface) = (across / PIXEL, down / PIXEL, self.theme.surface_hex());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {across} {down}" stroke-linecap="round" stroke-linejoin="round"><rect width="100%" height="100%" fill="{surface}"/>{}</svg>"#,
            text::with_tags(&self.body)
        )
    }
}
