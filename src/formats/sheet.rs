//! Text in rows and columns, as spreadsheets and scripts save it. Rows are read one at a time.

use super::{
    File,
    text::{self, Line, plural, quoted},
};
use crate::error::Result;

/// How many lines are looked at to find the separator, the header and the decimal mark.
const SAMPLE_LINES: usize = 200;

/// Stands for any run of white space.
const SPACES: u8 = b' ';

pub struct Sheet<'a> {
    pub file: &'a File,
    text: &'a str,
    separator: u8,
    decimal_commas: bool,
    /// The column names in lower case, one for each cell of a row. Empty if there is no header.
    pub header: Vec<String>,
    pub header_line: Option<Line<'a>>,
    /// The number of the first row's line. Lines above it and the header are titles.
    first_line: usize,
    /// Cells in the first row.
    pub width: usize,
}

impl<'a> Sheet<'a> {
    /// The header is the first line, commented or not, whose lower-case cells `is_header` accepts. Without one,
    /// the rows begin at the first line that is mostly values, or half so and as wide as the last: a damaged row is
    /// no title, but “Run 3” is.
    pub fn new(
        file: &'a File,
        text: &'a str,
        is_header: &dyn Fn(&[String]) -> bool,
        is_value: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let sample: Vec<Line> = text::lines(text).take(SAMPLE_LINES).collect();
        let separator = likeliest_separator(&sample);
        let mut sheet = Self {
            file,
            text,
            separator,
            decimal_commas: false,
            header: Vec::new(),
            header_line: None,
            first_line: 0,
            width: 0,
        };
        let names = |line: Line| -> Vec<String> {
            split(line.comment().unwrap_or(line.text), separator)
                .iter()
                .map(|name| name.to_lowercase())
                .collect()
        };
        let last_width = sample.last().map(|line| sheet.cells(*line).len());
        let is_row = |line: &Line| {
            let cells = sheet.cells(*line);
            let values = cells.iter().filter(|cell| is_value(cell)).count();
            let others = cells.iter().filter(|cell| !cell.is_empty()).count() - values;
            line.comment().is_none()
                && (values > others || values == others && last_width == Some(cells.len()))
        };
        let mut headers = sample.iter().filter(|line| is_header(&names(**line)));
        let header_line =
            headers.clone().find(|line| line.comment().is_none()).or_else(|| headers.next()).copied();
        let below = |line: &Line| {
            header_line.is_some_and(|header| line.number > header.number && line.comment().is_none())
        };
        let first =
            sample.iter().position(|line| if header_line.is_some() { below(line) } else { is_row(line) });
        let Some(first) = first else {
            return Err(match (header_line, sample.last()) {
                (Some(line), _) => file.refuse_line(line.number, "there are no rows below this header."),
                (_, Some(line)) => file
                    .refuse_line(line.number, format!("found {}, and no row of numbers.", quoted(line.text))),
                _ => file.refuse("the file is empty."),
            });
        };
        (sheet.header_line, sheet.first_line) = (header_line, sample[first].number);
        sheet.header = header_line.map(names).unwrap_or_default();
        let rows: Vec<Vec<&str>> = sheet.lines().take(SAMPLE_LINES).map(|line| sheet.cells(line)).collect();
        sheet.width = rows.first().map_or(0, Vec::len);
        let shows_decimal_comma = |cell: &&str| {
            cell.contains(',') && text::number(cell).is_some() && !text::may_be_grouped(cell, ',')
        };
        sheet.decimal_commas = rows.iter().flatten().any(shows_decimal_comma);
        // R, and pandas when it prints, leave the index column out of the header.
        if header_line.is_some() && sheet.width == sheet.header.len() + 1 && sheet.has_index() {
            sheet.header.insert(0, String::new());
        }
        Ok(sheet)
    }

    /// Whether white space separates the cells.
    pub fn is_spaced(&self) -> bool {
        self.separator == SPACES
    }

    /// Whether the first column counts the rows, from 0 or 1.
    pub fn has_index(&self) -> bool {
        let firsts: Vec<_> = self
            .lines()
            .take(4)
            .map(|line| self.cells(line).first().and_then(|cell| text::number(cell)))
            .collect();
        let counts_from =
            |start: u32| (start..).zip(&firsts).all(|(index, &cell)| cell == Some(index.into()));
        firsts.len() >= 3 && (counts_from(0) || counts_from(1))
    }

    /// The first column that has the first of these names to occur.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.iter().position(|own| own == name))
    }

    /// Whether the header marks this column as the rows' numbers.
    pub fn is_index(&self, column: usize) -> bool {
        const NAMES: [&str; 11] =
            ["", "#", "index", "idx", "id", "no", "no.", "nr", "row", "shot", "unnamed: 0"];
        self.header.get(column).is_some_and(|name| NAMES.contains(&name.as_str()))
    }

    /// What was passed over above the table, if anything was.
    pub fn title_note(&self) -> Option<String> {
        let end = self.header_line.map_or(self.first_line, |line| line.number);
        let title = text::lines(self.text)
            .take_while(|line| line.number < end)
            .filter(|line| line.comment().is_none())
            .last()?;
        Some(format!(
            "{}: the text up to line {}, {}, was taken as a title.",
            self.file.name,
            title.number,
            quoted(title.text)
        ))
    }

    /// The rows' lines. Files that were joined may repeat their header.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + '_ {
        let is_header = |line: &Line| self.header_line.is_some_and(|header| header.text == line.text);
        text::lines(self.text).filter(move |line| {
            line.number >= self.first_line && line.comment().is_none() && !is_header(line)
        })
    }

    /// Trimmed, unquoted, and without the empty cells at the end.
    pub fn cells(&self, line: Line<'a>) -> Vec<&'a str> {
        let mut cells = split(line.text, self.separator);
        if self.separator == b'\t' && self.header.is_empty() {
            // Without a header to line up with, further tabs only align the columns.
            cells.retain(|cell| !cell.is_empty());
        }
        cells
    }

    /// A row's cells, which must be from `needed` to `most` in number.
    pub fn row(&self, line: Line<'a>, needed: usize, most: usize) -> Result<Vec<&'a str>> {
        let cells = self.cells(line);
        let cause = match cells.len() {
            count if count < needed => "A value is missing, or the file is cut short.",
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

    pub fn ambiguous(&self, line: Line, cell: &str, what: &str) -> crate::error::Error {
        let cause = "whose mark may set off decimals or thousands. Save it without thousands separators";
        self.file
            .refuse_line(line.number, format!("{what} is {}, {cause}, or with another digit.", quoted(cell)))
    }
}

/// Each line of numbers votes, and later lines break a tie, since titles come first.
fn likeliest_separator(sample: &[Line]) -> u8 {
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
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
