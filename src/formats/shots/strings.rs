//! Shots as strings of bits. Stim puts the first measurement first, and Qiskit puts it last.

use super::{Context, Format, Label, Reading, Rows};
use crate::{
    error::Result,
    formats::{
        File, saved,
        text::{self, Line, plural, quoted},
    },
};
use serde_json::Value;

/// Counts beyond this are no experiment's.
const MOST_REPEATS: f64 = 1e12;

pub fn whole_count(value: f64) -> Option<u64> {
    ((0.0..=MOST_REPEATS).contains(&value) && value.fract() == 0.0).then_some(value as u64)
}

/// Bits in a shot, label included, for a format that does not say.
fn stated_width(file: &File, context: Context) -> Result<usize> {
    let bits = context.layout.map(|layout| layout.spots.len()).or(context.answers.bits);
    let question = "does not say how long a record is. Set bits to its number of measurements, without the label, \
                    or add the exported circuit or its manifest.";
    Ok(1 + bits.ok_or_else(|| file.ask("bits", question))?)
}

/// Each shot is padded to whole bytes, with its first bit lowest, and there is no header.
pub fn read_b8(file: &File, context: Context) -> Result<Reading> {
    let width = stated_width(file, context)?;
    let (length, size) = (width.div_ceil(8), file.bytes.len());
    let misfit = |cause: String| {
        let question = format!("does not fit {} and a label: {cause}.", plural(width - 1, "measurement"));
        Err(if context.layout.is_some() {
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
    let (mut rows, mut last_bytes) = (Rows::with_capacity(width, size / length), 0);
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
    if context.layout.is_none()
        && context.answers.label == Some(Label::Last)
        && last_bytes >> last_bit == 0
        && size / length > 20
    {
        return misfit(
            "the label would be 0 in every shot, as padding is. Do not count the label in bits".into(),
        );
    }
    Ok(Reading::bare(Format::StimB8, rows))
}

fn bare(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

fn is_bit_string(text: &str) -> bool {
    bare(text).bytes().all(|byte| matches!(byte, b'0' | b'1' | b' '))
}

/// Whether the lines are strings of bits, and not columns with a bit each.
pub fn are_lines(text: &str, context: Context) -> bool {
    // Two registers of one bit look like two columns.
    let has_short_registers = context.answers.format == Some(Format::Qiskit)
        || context.layout.is_some_and(|layout| layout.spots.len() == 1);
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

pub fn read_lines(file: &File, text: &str, context: Context) -> Result<Reading> {
    // A title has more than bits in it, and a damaged first shot hardly so.
    let is_title = |line: &Line| {
        2 * line.text.bytes().filter(|byte| matches!(byte, b'0' | b'1')).count() < line.text.trim().len()
            && !is_bit_string(line.text)
    };
    let mut lines = text::lines(text).filter(|line| line.comment().is_none()).skip_while(is_title).peekable();
    let first = bare(lines.peek().ok_or_else(|| file.refuse("there is no line of bits in it."))?.text);
    let format = match context.answers.format {
        _ if first.contains(' ') => Format::Qiskit,
        Some(format @ (Format::Stim01 | Format::Qiskit)) if !file.has_extension("01") => format,
        _ if file.has_extension("01") || first.len() == 1 => Format::Stim01,
        _ => {
            let question = "does not say which way its bits run. Set format=01 if the first measurement is on the left, \
                            as in Stim, or format=qiskit if it is on the right.";
            return Err(file.ask("format", question));
        }
    };
    let mut rows = Rows::new(width_of(first));
    for line in lines {
        push_bits(&mut rows, bare(line.text), format, None)
            .map_err(|cause| file.refuse_line(line.number, cause))?;
    }
    Ok(Reading::bare(format, rows))
}

fn width_of(string: &str) -> usize {
    string.bytes().filter(|&byte| byte != b' ').count().max(1)
}

/// Qiskit writes its registers from last to first too, so its whole string reads backwards.
fn push_bits(
    rows: &mut Rows,
    string: &str,
    format: Format,
    count: Option<u64>,
) -> std::result::Result<(), String> {
    let width = rows.width;
    let (row, mut found) = (rows.push(count), 0);
    for byte in string.bytes().filter(|&byte| byte != b' ') {
        if byte | 1 != b'1' {
            let stray = string.trim_start_matches(['0', '1', ' ']);
            return Err(format!("found {} where only 0 and 1 belong.", quoted(stray)));
        }
        if found < width {
            let bit = if format == Format::Qiskit { width - 1 - found } else { found };
            row[bit / 64] |= u64::from(byte & 1) << (bit % 64);
        }
        found += 1;
    }
    if found == width {
        return Ok(());
    }
    let hint = if found < width { " A bit is missing, or the file is cut short." } else { "" };
    Err(format!("this shot has {}, and the first has {width}.{hint}", plural(found, "bit")))
}

/// A raw result's `0x1a`, as bits.
fn from_hexadecimal(digits: &str, width: usize) -> std::result::Result<String, String> {
    let nibbles = digits.chars().map(|digit| digit.to_digit(16).map(|nibble| format!("{nibble:04b}")));
    let bits = nibbles
        .collect::<Option<String>>()
        .ok_or_else(|| format!("{} is not hexadecimal.", quoted(digits)))?;
    let bits = bits.trim_start_matches('0');
    let padding = width
        .checked_sub(bits.len())
        .ok_or_else(|| format!("this shot has more than {}.", plural(width, "bit")))?;
    Ok("0".repeat(padding) + bits)
}

/// Qiskit's counts or memory, from `json.dump` or from `print`.
pub fn read_json(file: &File, text: &str, context: Context) -> Result<Reading> {
    let whole: Value = saved::parse(file, &text.replace('\'', "\""), "Qiskit's counts or memory")?;
    let mut value = ["counts", "memory"].iter().find_map(|name| whole.get(name)).unwrap_or(&whole);
    if let Some([only @ Value::Object(_)]) = value.as_array().map(Vec::as_slice) {
        value = only;
    }
    let entries: Option<Vec<(&str, Option<&Value>)>> = match value {
        Value::Object(counts) => {
            Some(counts.iter().map(|(string, count)| (string.as_str(), Some(count))).collect())
        }
        Value::Array(memory) => memory.iter().map(|string| Some((string.as_str()?, None))).collect(),
        _ => None,
    };
    let expected = "expected one circuit's counts, such as {\"1 011\": 52}, or its list of memory strings.";
    let entries = entries.filter(|entries| !entries.is_empty()).ok_or_else(|| file.refuse(expected))?;
    let is_hexadecimal = entries[0].0.starts_with("0x");
    let width = if is_hexadecimal { stated_width(file, context)? } else { width_of(entries[0].0) };
    crate::limits::Memory::DEFAULT.require(
        entries.len() as f64 * width as f64 / 8.0,
        &file.name,
        "Check bits.",
    )?;
    let mut rows = Rows::new(width);
    for (index, (string, count)) in entries.into_iter().enumerate() {
        let mut push = || {
            let whole = |count: &Value| count.as_f64().and_then(whole_count);
            let bad_count = |count: &Value| {
                format!("its count {} is not a whole number of shots.", quoted(&count.to_string()))
            };
            let count = count.map(|count| whole(count).ok_or_else(|| bad_count(count))).transpose()?;
            match string.strip_prefix("0x").filter(|_| is_hexadecimal) {
                Some(digits) => {
                    push_bits(&mut rows, &from_hexadecimal(digits, width)?, Format::Qiskit, count)
                }
                None => push_bits(&mut rows, string, Format::Qiskit, count),
            }
        };
        push().map_err(|cause| {
            let holds = |line: &Line| line.text.split(['"', '\'']).any(|part| part == string);
            let line = text::lines(text).find(holds).map_or(1, |line| line.number);
            file.refuse_line(line, format!("in entry {}, {}: {cause}", index + 1, quoted(string)))
        })?;
    }
    Ok(Reading::bare(Format::Qiskit, rows))
}
