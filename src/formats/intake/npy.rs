//! NumPy's `.npy`: a header that is a Python dictionary, then the array's bytes.

use super::text::quoted;
use crate::{error::Result, formats::File};

const MAGIC: &[u8] = b"\x93NUMPY";

pub struct Array<'a> {
    pub shape: Vec<usize>,
    /// How many items apart neighbours along each axis lie.
    pub strides: Vec<usize>,
    /// NumPy's letter: b, i, u, f or c.
    kind: u8,
    /// Bytes in a real number, which is half of a complex item.
    size: usize,
    big_endian: bool,
    data: &'a [u8],
}

pub fn is_npy(file: &File) -> bool {
    file.bytes.starts_with(MAGIC) || file.has_extension("npy")
}

/// The header's text, and the data.
fn halves(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (version, rest) = bytes.strip_prefix(MAGIC)?.split_at_checked(2)?;
    let (length, rest) = rest.split_at_checked(if version[0] == 1 { 2 } else { 4 })?;
    let (header, data) =
        rest.split_at_checked(length.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))?;
    Some((str::from_utf8(header).ok()?, data))
}

impl<'a> Array<'a> {
    pub fn read(file: &'a File) -> Result<Self> {
        let damaged = || file.refuse("this is not an array from numpy.save, or its header is cut short.");
        let (header, data) = halves(&file.bytes).ok_or_else(damaged)?;
        let value = |key: &str, open: char, close: char| {
            Some(header.split_once(key)?.1.split_once(open)?.1.split_once(close)?.0)
        };
        let dtype = value("'descr'", '\'', '\'').ok_or_else(damaged)?;
        let lengths = value("'shape'", '(', ')')
            .ok_or_else(damaged)?
            .split(',')
            .map(str::trim)
            .filter(|length| !length.is_empty());
        let shape =
            lengths.map(|length| length.parse().ok()).collect::<Option<Vec<usize>>>().ok_or_else(damaged)?;
        let (kind, size, parts) = match dtype.get(1..).unwrap_or("") {
            name @ ("b1" | "i1" | "u1" | "i2" | "u2" | "i4" | "u4" | "i8" | "u8" | "f4" | "f8") => {
                (name.as_bytes()[0], usize::from(name.as_bytes()[1] - b'0'), 1)
            }
            "c8" => (b'c', 4, 2),
            "c16" => (b'c', 8, 2),
            _ => {
                return Err(file.refuse(format!(
                    "its dtype is {}. Save booleans, integers, float32 or float64.",
                    quoted(dtype)
                )));
            }
        };
        let needed = shape.iter().fold((size * parts) as f64, |bytes, &length| bytes * length as f64);
        if needed == 0.0 {
            return Err(file.refuse("the array is empty."));
        }
        if needed != data.len() as f64 {
            let cause =
                if needed > data.len() as f64 { "It is cut short." } else { "Save one array to a file." };
            return Err(file.refuse(format!(
                "its shape {shape:?} takes {needed} bytes, and it has {}. {cause}",
                data.len()
            )));
        }
        let is_fortran = header.contains("'fortran_order': True");
        let stride =
            |axis: usize| if is_fortran { &shape[..axis] } else { &shape[axis + 1..] }.iter().product();
        let strides = (0..shape.len()).map(stride).collect();
        Ok(Self { shape, strides, kind, size, big_endian: dtype.starts_with('>'), data })
    }

    /// The item so many from the start, or its real part.
    #[inline]
    pub fn real(&self, item: usize) -> f64 {
        self.number(if self.kind == b'c' { 2 * item } else { item })
    }

    pub fn items(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn imaginary(&self, item: usize) -> f64 {
        if self.kind == b'c' { self.number(2 * item + 1) } else { 0.0 }
    }

    /// The relative error that arithmetic in this dtype leaves.
    pub fn precision(&self) -> f64 {
        if self.size == 4 { 1e-6 } else { 1e-14 }
    }

    #[inline]
    fn number(&self, index: usize) -> f64 {
        let bytes = self.data[index * self.size..][..self.size].iter();
        let append = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
        let word = if self.big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) };
        let unused = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (b'i', _) => ((word << unused) as i64 >> unused) as f64,
            (b'b' | b'u', _) => word as f64,
            (_, 4) => f32::from_bits(word as u32).into(),
            _ => f64::from_bits(word),
        }
    }
}
