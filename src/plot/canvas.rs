//! Shapes and text in pixels, as SVG.

use super::text;
use plotters::prelude::{Color, DrawingBackend, RGBAColor, RGBColor, SVGBackend};

pub type Pixel = (f64, f64);

/// plotters takes whole coordinates, so a pixel is several of them.
const UNITS: f64 = 8.0;

fn units(length: f64) -> i32 {
    (length.clamp(-1e6, 1e6) * UNITS).round() as i32
}

fn place((x, y): Pixel) -> (i32, i32) {
    (units(x), units(y))
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Frame {
    pub fn contains(&self, (x, y): Pixel) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and reading upwards.
    Upright,
}

pub struct Canvas {
    body: String,
    /// The size of ordinary text.
    pub em: f64,
}

impl Canvas {
    pub fn new(em: f64) -> Self {
        Self { body: String::new(), em }
    }

    /// Keeps the one element that plotters writes, without the document around it.
    fn plot(&mut self, draw: &dyn Fn(&mut SVGBackend) -> bool) {
        let mut document = String::new();
        let is_drawn = draw(&mut SVGBackend::with_string(&mut document, (0, 0)));
        assert!(is_drawn, "writing to a string cannot fail");
        self.body.extend(document.lines().filter(|line| line.ends_with("/>")));
    }

    pub fn line(&mut self, points: &[Pixel], colour: RGBColor, width: f64) {
        let style = colour.stroke_width(units(width) as u32);
        self.plot(&|backend| backend.draw_path(points.iter().copied().map(place), &style).is_ok());
    }

    pub fn dashed_line(&mut self, points: &[Pixel], colour: RGBColor, width: f64) {
        self.body += &format!(r#"<g stroke-dasharray="{} {}">"#, units(5.0), units(3.0 + width));
        self.line(points, colour, width);
        self.body += "</g>";
    }

    pub fn polygon(&mut self, corners: &[Pixel], colour: RGBAColor) {
        self.plot(&|backend| {
            backend.fill_polygon(corners.iter().copied().map(place), &colour.filled()).is_ok()
        });
    }

    pub fn disc(&mut self, centre: Pixel, radius: f64, colour: RGBColor) {
        let radius = units(radius) as u32;
        self.plot(&|backend| backend.draw_circle(place(centre), radius, &colour.filled(), true).is_ok());
    }

    /// Many strokes as one element: a browser takes too long over thousands. One of no length is a dot.
    pub fn strokes(&mut self, strokes: &[[Pixel; 2]], colour: RGBColor, width: f64, opacity: f64) {
        let (colour, width) = (hex(colour), units(width));
        self.body += &format!(r#"<path stroke="{colour}" stroke-width="{width}" opacity="{opacity}" d=""#);
        for [(x, y), (to_x, to_y)] in strokes.iter().map(|ends| ends.map(place)) {
            self.body += &format!("M{x} {y}l{} {}", to_x - x, to_y - y);
        }
        self.body += r#""/>"#;
    }

    /// Many rectangles as one element, with no seams between them.
    pub fn cells(&mut self, cells: &[Frame], colour: RGBColor) {
        self.body += &format!(r#"<path fill="{}" shape-rendering="crispEdges" d=""#, hex(colour));
        for cell in cells {
            let ((left, top), (right, bottom)) =
                (place((cell.left, cell.top)), place((cell.right, cell.bottom)));
            self.body += &format!("M{left} {top}H{right}V{bottom}H{left}z");
        }
        self.body += r#""/>"#;
    }

    /// `at` is halfway up the lower-case letters. `scale` is the size in ems.
    pub fn text(&mut self, content: &str, at: Pixel, anchor: Anchor, colour: RGBColor, scale: f64) {
        let ((x, y), size) = (place(at), units(scale * self.em));
        let (align, turn) = match anchor {
            Anchor::Start => ("start", 0),
            Anchor::Middle => ("middle", 0),
            Anchor::End => ("end", 0),
            Anchor::Upright => ("middle", -90),
        };
        self.body += &format!(
            r#"<text transform="translate({x} {y}) rotate({turn})" y="{}" font-size="{size}" text-anchor="{align}" fill="{}">{}</text>"#,
            size / 3,
            hex(colour),
            text::markup(content, f64::from(size)),
        );
    }

    /// Gives text an outline, so that it can be read over lines.
    pub fn outlined(&mut self, colour: RGBColor, draw: &dyn Fn(&mut Self)) {
        let (colour, width) = (hex(colour), units(3.5));
        self.body += &format!(r#"<g stroke="{colour}" stroke-width="{width}" paint-order="stroke">"#);
        draw(self);
        self.body += "</g>";
    }

    pub fn clipped(&mut self, frame: Frame, draw: &mut dyn FnMut(&mut Self)) {
        let (x, y) = place((frame.left, frame.top));
        let (width, height) = place((frame.right - frame.left, frame.bottom - frame.top));
        self.body += &format!(
            r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">"#
        );
        draw(self);
        self.body += "</svg>";
    }

    pub fn finish(self, width: f64, height: f64, background: RGBColor) -> String {
        let ((across, down), background) = (place((width, height)), hex(background));
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {across} {down}" font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round"><rect width="100%" height="100%" fill="{background}"/>{}</svg>"#,
            self.body
        )
    }
}
