//! Text in rows and columns, as spreadsheets and scripts save it. Rows are read one at a time.

use super::{
    Attempt,
    names::plain,
    text::{self, CELL_BREAK, Line, plural, quoted},
};
use crate::{
    error::{Error, Result},
    formats::File,
    limits::TABLE_COLUMNS,
};

/// How many lines are looked at to find the separator, the header and the decimal mark.
const SAMPLE_LINES: usize = 200;

/// Stands for any run of white space.
const SPACES: u8 = b' ';

pub struct Sheet<'a> {
    pub file: &'a File,
    pub text: &'a str,
    separator: u8,
    decimal_commas: bool,
    /// The names as they are written. Empty if there is no header.
    pub header: Vec<String>,
    header_line: Option<Line<'a>>,
    /// Without a header, a line above the rows that may be meant as one, though its names do not match them in number.
    pub possible_header: Option<Line<'a>>,
    /// The number of the first row's line. What is above it, besides the header, is a title or a row of units.
    pub first_line: usize,
    /// Cells in the first row.
    pub width: usize,
}

impl<'a> Sheet<'a> {
    /// Rows without a header. They begin at the first line that is mostly values, or half so and as wide as the last:
    /// a damaged row is no title, but “Run 3” is.
    pub fn bare(file: &'a File, text: &'a str, is_value: &dyn Fn(&str) -> bool) -> Attempt<Self> {
        let sample: Vec<Line> = text::lines(text).take(SAMPLE_LINES).collect();
        let separator = likeliest_separator(&sample);
        let breaks =
            |line: Line| line.text.bytes().filter(|&byte| byte == separator || byte == b'\t').count();
        if let Some(line) =
            text::lines(text).find(|line| line.text.len() > TABLE_COLUMNS && breaks(*line) > TABLE_COLUMNS)
        {
            return Err(file
                .refuse_line(line.number, format!("this is past the limit of {TABLE_COLUMNS} columns."))
                .into());
        }
        let mut sheet = Self {
            file,
            text,
            separator,
            decimal_commas: false,
            header: Vec::new(),
            header_line: None,
            possible_header: None,
            first_line: usize::MAX,
            width: 0,
        };
        let last_width = sample.last().map(|line| sheet.cells(*line).len());
        let is_row = |line: &&Line| {
            let cells = sheet.cells(**line);
            let values = cells.iter().filter(|cell| is_value(cell)).count();
            let others = cells.iter().filter(|cell| !cell.is_empty()).count() - values;
            line.comment().is_none()
                && (values > others || values == others && last_width == Some(cells.len()))
        };
        if let Some(first) = sample.iter().find(is_row) {
            sheet.begin_at(first.number);
        }
        Ok(sheet)
    }

    /// The header is the line, commented or not, that has a name for each column. Among several, it is the one with the
    /// most names that `is_name` knows, and then the nearest to the rows. It need have none that are known.
    pub fn new(
        file: &'a File,
        text: &'a str,
        is_name: &dyn Fn(&str) -> bool,
        is_value: &dyn Fn(&str) -> bool,
    ) -> Attempt<Self> {
        let mut sheet = Self::bare(file, text, is_value)?;
        let sample: Vec<Line> = text::lines(text).take(SAMPLE_LINES).collect();
        let known = |names: &[String]| names.iter().filter(|name| !is_value(name) && is_name(name)).count();
        let mut best: Option<((usize, bool), Line, Vec<String>)> = None;
        for (index, &line) in sample.iter().enumerate().filter(|(_, line)| line.number <= sheet.first_line) {
            let below = sample[index + 1..]
                .iter()
                .find(|line| line.comment().is_none() && line.number >= sheet.first_line);
            let row = below.or(sample[index + 1..].last()).map_or(Vec::new(), |row| sheet.cells(*row));
            for names in sheet.readings(line) {
                let rank = (known(&names), line.comment().is_none());
                let is_header = if line.number == sheet.first_line {
                    rank.0 > 0
                        || is_numbering(&names)
                        || names[0].is_empty() && row.first().is_some_and(|cell| !cell.is_empty())
                } else {
                    // `L = 8` states a value, while `L=8` and `L=16` side by side name columns.
                    let stated: Vec<String> =
                        names.iter().filter(|name| name.contains('=')).cloned().collect();
                    let is_statement = stated.len() == 1 || known(&stated) < stated.len();
                    !is_statement && (rank.0 > 0 || !names.iter().any(|name| text::is_number(name)))
                };
                // R, and pandas when it prints, leave the index column out of the header.
                let lacks_index = names.len() + 1 == row.len() && ["0", "1"].contains(&row[0]) && rank.0 > 0;
                let is_ragged =
                    rank.0 > 1 && (row.is_empty() || !sheet.is_spaced() && line.comment().is_none());
                if is_header
                    && (names.len() == row.len() || lacks_index || is_ragged)
                    && best.as_ref().is_none_or(|(other, ..)| rank >= *other)
                {
                    best = Some((rank, line, names));
                    break;
                }
            }
        }
        let Some((_, header_line, names)) = best else {
            let may_name = |line: &Line| {
                let words =
                    line.text.split(|letter: char| letter.is_whitespace() || ",;\x1f".contains(letter));
                let words: Vec<String> =
                    words.filter(|word| !plain(word).is_empty()).map(str::to_owned).collect();
                let is_prose = line.comment().is_some() || words.iter().any(|word| text::is_number(word));
                !line.text.contains('=')
                    && (known(&words) > usize::from(is_prose)
                        || !is_prose && sheet.cells(*line).len() + 1 >= sheet.width.max(3))
            };
            sheet.possible_header =
                sample.iter().copied().filter(|line| line.number < sheet.first_line).rfind(may_name);
            return match sample.first().filter(|_| sheet.width == 0) {
                Some(line) => {
                    Err(file.stray(format!("it begins {}, and has no rows of numbers.", quoted(line.text))))
                }
                None if sheet.width == 0 => Err(file.stray("the file is empty.")),
                None => Ok(sheet),
            };
        };
        let has_values = sheet.width > 0;
        (sheet.header, sheet.header_line) = (names, Some(header_line));
        let mut below = sample
            .iter()
            .filter(|line| line.number > header_line.number && line.comment().is_none())
            .filter(|line| !sheet.is_header(line))
            .peekable();
        // Units, or a rule of dashes.
        below.next_if(|line| {
            has_values
                && !line.text.contains(char::is_numeric)
                && !sheet.cells(**line).into_iter().any(is_value)
        });
        match below.next() {
            Some(first) if has_values || known(&sheet.header) > 0 => sheet.begin_at(first.number),
            None if known(&sheet.header) > 0 => {
                return Err(file
                    .refuse_line(header_line.number, "there are no rows below this header.")
                    .into());
            }
            _ => {
                return Err(
                    file.stray(format!("it begins {}, and has no rows of numbers.", quoted(sample[0].text)))
                );
            }
        }
        if sheet.width == sheet.header.len() + 1 && sheet.has_index() {
            sheet.header.insert(0, String::new());
        }
        Ok(sheet)
    }

    fn begin_at(&mut self, line: usize) {
        self.first_line = line;
        let rows: Vec<Vec<&str>> = self.lines().take(SAMPLE_LINES).map(|line| self.cells(line)).collect();
        self.width = rows.first().map_or(0, Vec::len);
        let shows_decimal_comma =
            |cell: &&str| cell.contains(',') && text::is_number(cell) && !text::may_be_grouped(cell, ',');
        self.decimal_commas = rows.iter().flatten().any(shows_decimal_comma);
    }

    /// The ways to take a line as names. Above aligned numbers, people set names off in other ways too.
    fn readings(&self, line: Line) -> Vec<Vec<String>> {
        let text =
            line.comment().filter(|_| !line.text.starts_with("#\t") || self.is_spaced()).unwrap_or(line.text);
        let mut readings = vec![split(text, self.separator)];
        if self.is_spaced() || line.comment().is_some() {
            let text = text.split_once(": ").map_or(text, |(_, names)| names);
            readings.extend([b',', b'\t', SPACES].map(|separator| split(text, separator)));
            readings.push(text.split("  ").map(str::trim).filter(|name| !name.is_empty()).collect());
            // `#` may name an index column.
            readings.push(split(line.text, self.separator));
        }
        let with_units = |cells: Vec<&str>| {
            let mut names: Vec<String> = Vec::new();
            for cell in cells {
                match names.last_mut() {
                    Some(last) if self.is_spaced() && cell.starts_with(['(', '[']) => {
                        *last += &format!(" {cell}")
                    }
                    _ => names.push(cell.into()),
                }
            }
            while names.pop_if(|name| name.is_empty()).is_some() {}
            names
        };
        readings.into_iter().map(with_units).filter(|names| !names.is_empty()).collect()
    }

    /// Whether white space separates the cells.
    pub fn is_spaced(&self) -> bool {
        self.separator == SPACES
    }

    /// Whether the header says more than which column is which in order, as pandas' 0, 1, 2 does.
    pub fn is_named(&self) -> bool {
        !self.header.is_empty() && !is_numbering(&self.header)
    }

    /// Whether the first column counts the first rows, from 0 or 1.
    fn has_index(&self) -> bool {
        let firsts =
            || self.lines().take(4).map(|line| self.cells(line).first().and_then(|cell| cell.parse().ok()));
        (0..2).any(|start: usize| (start..).zip(firsts()).all(|(index, cell)| cell == Some(index)))
    }

    /// The comments, and the lines above the rows, besides the header.
    pub fn remarks(&self) -> impl Iterator<Item = Line<'a>> + '_ {
        text::lines(self.text).filter(|line| {
            (line.number < self.first_line || line.comment().is_some()) && !self.is_header(line)
        })
    }

    /// What was passed over above the rows, if anything was.
    pub fn notes(&self) -> Option<String> {
        let above = text::lines(self.text).take_while(|line| line.number < self.first_line);
        let title = above.filter(|line| line.comment().is_none() && !self.is_header(line)).last()?;
        let text = quoted(title.text.trim_matches(CELL_BREAK));
        Some(format!(
            "{}: the text up to line {}, {text}, was taken as a title.",
            self.file.name, title.number
        ))
    }

    fn is_header(&self, line: &Line) -> bool {
        self.header_line.is_some_and(|header| header.text == line.text)
    }

    /// The rows' lines. Files that were joined may repeat their header.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + '_ {
        text::lines(self.text).filter(move |line| {
            line.number >= self.first_line && line.comment().is_none() && !self.is_header(line)
        })
    }

    /// Trimmed, unquoted, and without the empty cells at the end that no name stands above.
    pub fn cells(&self, line: Line<'a>) -> Vec<&'a str> {
        let mut cells = split(line.text, self.separator);
        if self.separator == b'\t' && (self.header.is_empty() || cells.len() > self.header.len()) {
            // Further tabs only align the columns.
            cells.retain(|cell| !cell.is_empty());
        }
        while cells.len() > self.header.len() && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    /// A row's cells, which must be from `needed` to `most` in number.
    pub fn row(&self, line: Line<'a>, needed: usize, most: usize) -> Result<Vec<&'a str>> {
        let cells = self.cells(line);
        // Between spaces, a missing value moves all those after it.
        let cause = match cells.len() {
            count if count < needed || count < most && self.is_spaced() => {
                "A value is missing, or the file is cut short."
            }
            count if count > most => "It has a value or a separator too many.",
            _ => return Ok(cells),
        };
        let (found, model) =
            (plural(cells.len(), "value"), if self.header.len() == most { "header" } else { "first row" });
        Err(self
            .file
            .refuse_line(line.number, format!("this row has {found}, and the {model} has {most}. {cause}")))
    }

    /// `what` names the cell for an error.
    pub fn number(&self, line: Line, cell: &str, what: &str) -> Result<f64> {
        let thousands = if self.decimal_commas { '.' } else { ',' };
        match text::number(cell) {
            Some(_) if text::may_be_grouped(cell, thousands) => Err(self.ambiguous(line, cell, what)),
            Some(value) => Ok(value),
            None if cell.is_empty() => Err(self.file.refuse_line(line.number, format!("{what} is empty."))),
            None => Err(self.file.refuse_line(
                line.number,
                format!("{what} is {}, which is not a plain, finite number.", quoted(cell)),
            )),
        }
    }

    pub fn ambiguous(&self, line: Line, cell: &str, what: &str) -> Error {
        let cause = "whose mark may set off decimals or thousands. Save it without thousands separators";
        self.file
            .refuse_line(line.number, format!("{what} is {}, {cause}, or with another digit.", quoted(cell)))
    }
}

/// 0, 1, 2 and so on, perhaps after an empty corner.
fn is_numbering(names: &[String]) -> bool {
    let numbers = names.iter().skip_while(|name| name.is_empty());
    numbers.clone().count() > 2 && numbers.enumerate().all(|(index, name)| name.parse() == Ok(index))
}

/// Each line of numbers votes, and later lines break a tie, since titles come first.
fn likeliest_separator(sample: &[Line]) -> u8 {
    if sample.iter().any(|line| line.text.contains(CELL_BREAK)) {
        return CELL_BREAK as u8;
    }
    // Qiskit's `1 011,52` could be numbers with decimal commas, but for a header such as `bitstring,count`.
    let commas = |line: &Line| line.text.matches(',').count();
    let is_header = |line: &Line| {
        line.text.starts_with(|first: char| first.is_alphabetic() || first == ',')
            && !line.text.trim().contains([' ', '\t', ';'])
    };
    if let [first, .., last] = sample
        && is_header(first)
        && commas(first) == commas(last).max(1)
    {
        return b',';
    }
    let mut votes = [0usize; 128];
    let mut likeliest = b',';
    for line in sample.iter().filter(|line| line.comment().is_none()) {
        let text = line.text.trim();
        let spaced_numbers = text.as_bytes().windows(3).any(|three| {
            three[0].is_ascii_digit() && three[1] == b' ' && (three[2].is_ascii_digit() || three[2] == b' ')
        });
        let ends_name = text.as_bytes().windows(2).any(|two| two[0].is_ascii_uppercase() && two[1] == b',');
        let vote = match () {
            () if text.contains(';') => b';',
            () if text.contains(",\t") || text.contains(", ") || ends_name => b',',
            () if spaced_numbers
                && !text.contains('"')
                && text.matches(',').count() <= text.split_whitespace().count() =>
            {
                SPACES
            }
            () if text.contains('\t') => b'\t',
            () if text.contains(',') => b',',
            () => SPACES,
        };
        votes[usize::from(vote)] +=
            1 + 2 * usize::from(text.contains(|letter: char| letter.is_ascii_digit()));
        if votes[usize::from(vote)] >= votes[usize::from(likeliest)] {
            likeliest = vote;
        }
    }
    likeliest
}

fn split(text: &str, separator: u8) -> Vec<&str> {
    let mut cells = Vec::with_capacity(text.len() / 2 + 1);
    let (mut start, mut in_quotes) = (0, false);
    let mut end_cell = |start: usize, end: usize| {
        let cell = &text[start..end];
        let is_bare = cell.len() == 1 && cell.as_bytes()[0] > b'"';
        let cell = if is_bare { cell } else { cell.trim().trim_matches('"').trim() };
        if separator != SPACES || !cell.is_empty() {
            cells.push(cell);
        }
    };
    for (index, byte) in text.bytes().enumerate() {
        if byte == b'"' {
            in_quotes = !in_quotes;
        } else if !in_quotes && (byte == separator || separator == SPACES && byte == b'\t') {
            end_cell(start, index);
            start = index + 1;
        }
    }
    end_cell(start, text.len());
    cells
}
