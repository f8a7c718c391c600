//! Shots as strings of bits. Stim puts the first measurement first, and Qiskit puts it last.

use super::{Block, Context, Format, Label};
use crate::{
    error::Result,
    formats::{
        Intake,
        text::{self, Line, plural, quoted},
    },
};

/// Counts beyond this are no experiment's.
const MOST_REPEATS: f64 = 1e12;

pub fn whole_count(value: f64) -> Option<u64> {
    ((0.0..=MOST_REPEATS).contains(&value) && value.fract() == 0.0).then_some(value as u64)
}

/// Each shot is padded to whole bytes, with its first bit lowest, and there is no header.
pub fn read_b8(context: Context) -> Result<Block> {
    let (file, width) = (context.file, context.stated_width()?);
    let (length, size) = (width.div_ceil(8), file.bytes.len());
    let misfit = |cause: String| {
        let question = format!("does not fit {} and a label: {cause}.", plural(width - 1, "measurement"));
        Err(if context.answers.bits.is_none() {
            file.refuse(format!("it {question}"))
        } else {
            file.ask("bits", &question)
        })
    };
    if size == 0 {
        return Err(file.refuse("the file is empty."));
    }
    if !size.is_multiple_of(length) {
        let (shot, part) = (size / length + 1, size % length);
        return misfit(format!(
            "shot {shot} has {part} of its {length} bytes. The file is cut short, or the length is wrong"
        ));
    }
    let (mut rows, mut last_bytes) = (context.rows(width, size / length)?, 0);
    let last_bit = (width - 1) % 8;
    for (shot, bytes) in file.bytes.chunks_exact(length).enumerate() {
        last_bytes |= bytes[length - 1];
        if last_bytes >> last_bit > 1 {
            return misfit(format!("shot {} has more bits than that", shot + 1));
        }
        for (word, bytes) in rows.push(None).iter_mut().zip(bytes.chunks(8)) {
            *word = bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        }
    }
    // Padding taken for the label would be predicted perfectly.
    if context.described.is_none()
        && context.answers.label == Some(Label::Last)
        && last_bytes >> last_bit == 0
        && size / length > 20
    {
        return misfit(
            "the label would be 0 in every shot, as padding is. Do not count the label in bits".into(),
        );
    }
    Ok(Block { format: "Stim b8", rows, ..Block::default() })
}

fn bare(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'', text::CELL_BREAK])
}

pub fn is_bit_string(text: &str) -> bool {
    bare(text).bytes().all(|byte| matches!(byte, b'0' | b'1' | b' '))
}

/// Whether the lines are strings of bits, and not columns with a bit each.
pub fn are_lines(text: &str, context: Context) -> bool {
    // Two registers of one bit look like two columns.
    let has_short_registers = context.answers.format == Some(Format::Qiskit)
        || context.described.is_some_and(|described| described.spots.len() == 1);
    let is_string = |line: &Line| {
        let mut registers = bare(line.text).split(' ');
        is_bit_string(line.text)
            && (has_short_registers
                || !line.text.trim().contains(' ')
                || registers.any(|register| register.len() > 1))
    };
    let sample: Vec<Line> = text::lines(text).filter(|line| line.comment().is_none()).take(20).collect();
    2 * sample.iter().filter(|line| is_string(line)).count() >= sample.len().max(1)
}

pub fn read_lines(context: Context, text: &str, intake: &mut Intake) -> Result<Block> {
    let file = context.file;
    // A title has more than bits in it, and a damaged first shot hardly so.
    let is_title = |line: &Line| {
        2 * line.text.bytes().filter(|byte| matches!(byte, b'0' | b'1')).count() < line.text.trim().len()
            && !is_bit_string(line.text)
    };
    let all = text::lines(text).filter(|line| line.comment().is_none());
    if let Some(title) = all.clone().take_while(is_title).last() {
        intake.note(
            file,
            format!("the text up to line {}, {}, was taken as a title.", title.number, quoted(title.text)),
        );
    }
    let mut lines = all.skip_while(is_title).peekable();
    let first = bare(lines.peek().ok_or_else(|| file.refuse("there is no line of bits in it."))?.text);
    let usual = if first.contains(' ') {
        Some(true)
    } else {
        (file.has_extension("01") || first.len() == 1).then_some(false)
    };
    let (is_reversed, width) = (context.is_reversed(usual)?, width_of(first));
    let mut rows = context.rows(width, text.len() / (first.len() + 1) + 1)?;
    for line in lines {
        write_bits(rows.push(None), 0..width, bare(line.text), is_reversed)
            .map_err(|cause| file.refuse_line(line.number, cause))?;
    }
    Ok(Block::bare(format_name(is_reversed), rows, is_reversed))
}

pub fn format_name(is_reversed: bool) -> &'static str {
    if is_reversed { "Qiskit" } else { "Stim 01" }
}

pub fn width_of(string: &str) -> usize {
    string.bytes().filter(|&byte| byte != b' ').count().max(1)
}

/// Sets these bits of a row. Qiskit writes its registers from last to first too, so its whole string reads backwards.
/// The error is the cause.
pub fn write_bits(
    row: &mut [u64],
    bits: std::ops::Range<usize>,
    string: &str,
    is_reversed: bool,
) -> std::result::Result<(), String> {
    let (width, mut found) = (bits.len(), 0);
    let mut set = |from_left: usize, value: u64| {
        let bit = if is_reversed { bits.end - 1 - from_left } else { bits.start + from_left };
        row[bit / 64] |= value << (bit % 64);
    };
    // A raw result's `0x1a` drops its leading zeros.
    if let Some(digits) = string.strip_prefix("0x") {
        for (place, digit) in digits.chars().rev().enumerate() {
            let nibble =
                digit.to_digit(16).ok_or_else(|| format!("{} is not hexadecimal.", quoted(digits)))?;
            for power in (0..4).filter(|power| nibble >> power & 1 == 1) {
                let too_long = || format!("this shot has more than {}.", plural(width, "bit"));
                set(width.checked_sub(4 * place + power + 1).ok_or_else(too_long)?, 1);
            }
        }
        return Ok(());
    }
    for byte in string.bytes().filter(|&byte| byte != b' ') {
        if byte | 1 != b'1' {
            let stray = string.trim_start_matches(['0', '1', ' ']);
            return Err(format!("found {} where only 0 and 1 belong.", quoted(stray)));
        }
        if found < width {
            set(found, u64::from(byte & 1));
        }
        found += 1;
    }
    if found == width {
        return Ok(());
    }
    Err(format!(
        "this shot has {}, and the first has {width}. The file may be cut short, or a spreadsheet may have dropped leading zeros.",
        plural(found, "bit")
    ))
}
