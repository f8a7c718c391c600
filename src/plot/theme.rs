//! Colours. The palettes follow Okabe and Ito's, adjusted to stand out from each background.

use plotters::style::RGBColor;

pub struct Theme {
    pub(super) surface: RGBColor,
    pub(super) ink: RGBColor,
    pub(super) muted: RGBColor,
    pub(super) grid: RGBColor,
    /// The page's style sheet has the same colours, as `--series-0` and on.
    palette: [u32; 8],
}

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Theme {
    pub const LIGHT: Self = Self {
        surface: rgb(0xffffff),
        ink: rgb(0x1c2430),
        muted: rgb(0x566070),
        grid: rgb(0xe9ecf0),
        palette: [0x0072b2, 0xd55e00, 0x00916a, 0xb8508f, 0xb98400, 0x6a51b8, 0x3399d1, 0x4a4f57],
    };

    pub const DARK: Self = Self {
        surface: rgb(0x1a2029),
        ink: rgb(0xe7ebf0),
        muted: rgb(0xa3adbb),
        grid: rgb(0x2a323e),
        palette: [0x56b4e9, 0xff9147, 0x35cda0, 0xe895c7, 0xf0cb45, 0xb3a0f7, 0xb5e3f7, 0xc3c8cf],
    };

    pub(super) fn colour(&self, index: usize) -> RGBColor {
        rgb(self.palette[index % self.palette.len()])
    }

    pub(super) fn surface_hex(&self) -> String {
        let RGBColor(red, green, blue) = self.surface;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
