//! Scaling tables: y against p for several sizes, which a column, the columns' names, comments or the files' names give.

use super::{
    File, Intake, archive,
    intake::{
        self, Attempt, Grounds, Kind, Role, UNUSED, Unread,
        json::{self, Document},
        names::{self, is_among},
        npy::{self, Array},
    },
    text::{self, is_number, joined},
};
use crate::{
    analysis::Point,
    error::{Error, Result},
    limits::SCALING_POINTS,
};
use std::collections::BTreeMap;

const SIZE: Role = Role {
    name: "L",
    meaning: "the size L",
    names: "l system_size lattice_size",
    hints: "n size sizes length qubits n_qubits num_qubits sites",
    fits: |cell| text::number(cell).is_some_and(|size| size >= 1.0 && size.fract() == 0.0),
};
const RATE: Role = Role {
    name: "p",
    meaning: "the tuning parameter p",
    names: "p measurement_rate p_meas",
    hints: "x rate prob probability",
    fits: is_number,
};
const VALUE: Role = Role {
    name: "y",
    meaning: "the quantity y",
    names: "y",
    hints: "value s_q entropy mean",
    fits: is_number,
};
const ERROR: Role = Role {
    name: "error",
    meaning: "the standard error of y",
    names: "error errors err stderr std_err std_error standard_error sem se sigma",
    hints: "",
    fits: |cell| text::number(cell).is_some_and(|error| error >= 0.0),
};
const SAMPLES: Role = Role {
    name: "samples",
    meaning: "the number of samples behind y",
    names: "samples n_samples num_samples nsamples sample_size circuits realizations realisations trials runs",
    hints: "",
    fits: SIZE.fits,
};
const SAMPLE: Role = Role {
    name: "sample",
    meaning: "which sample a row is",
    names: "sample seed circuit realization realisation trial trajectory rep repetition",
    ..UNUSED
};
const QUANTITY: Role =
    Role { name: "quantity", meaning: "what y is, such as a bound", names: "quantity", ..UNUSED };

static KIND: Kind = Kind {
    roles: &[SIZE, RATE, VALUE, ERROR, SAMPLES, SAMPLE, QUANTITY],
    by_pattern: |_| None,
    is_name: |name| {
        !name.contains(' ') && names::sizes(name).len() == 1 || names::has_error_word(&names::plain(name))
    },
    is_value: is_number,
};

#[derive(Default)]
pub struct Table {
    /// In the order of the files.
    pub points: Vec<Point>,
    /// Whether y is an upper bound, which no fit can turn into a critical point.
    pub is_bound: bool,
}

/// The rows of one L and p. Several are samples, whose mean and spread are kept as Welford does.
struct Rows<'a> {
    point: Point,
    count: f64,
    squares: f64,
    origin: (&'a File, usize),
    /// Of its second row.
    repeat: Option<(&'a File, usize)>,
}

#[derive(Default)]
struct Reader<'a> {
    rows: Vec<Rows<'a>>,
    index_of: BTreeMap<[u64; 2], usize>,
    is_bound: bool,
}

pub fn read(files: &[File], intake: &mut Intake) -> Result<Table> {
    let (files, mut reader) = (archive::unpack(files)?, Reader::default());
    for file in &files {
        intake.attempt(file, |intake| {
            let text = cells(file)?;
            intake.table(file, &text, &KIND, |table| reader.add_table(file, table))
        })?;
    }
    if reader.rows.is_empty() {
        return Err(
            intake.nothing_read("There is no table to fit. Give a file with the columns L, p, y and error.")
        );
    }
    let repeated: Vec<&Rows> = reader.rows.iter().filter(|rows| rows.repeat.is_some()).collect();
    if let Some(rows) = repeated.first() {
        // A few repeats among single rows are a slip, and no samples.
        if 2 * repeated.len() < reader.rows.len() || repeated.iter().all(|rows| rows.squares == 0.0) {
            return Err(rows.refuse_repeat());
        }
        intake.notes.push(
            "Rows with the same L and p were taken as samples: y is their mean, with its standard error."
                .into(),
        );
    }
    intake.finish()?;
    let point = |Rows { point, count, squares, .. }: &Rows| match count {
        1.0 => *point,
        _ => Point { error: Some((squares / (count - 1.0) / count).sqrt()), samples: Some(*count), ..*point },
    };
    Ok(Table { points: reader.rows.iter().map(point).collect(), is_bound: reader.is_bound })
}

/// The text of a table, whether it was saved as text, as JSON or by NumPy.
fn cells(file: &File) -> Attempt<std::borrow::Cow<'_, str>> {
    if npy::is_npy(file) {
        let array = Array::read(file)?;
        let &[rows @ ..=SCALING_POINTS, columns @ 2..=5] = &array.shape[..] else {
            return Err(file.stray(format!(
                "its shape is {:?}, and not a row of p, y and error for each point.",
                array.shape
            )));
        };
        let cell = |row: usize, column: usize| {
            array.real(row * array.strides[0] + column * array.strides[1]).to_string()
        };
        return Ok((0..rows).map(|row| joined((0..columns).map(|column| cell(row, column)))).collect());
    }
    let text = file.text()?;
    if json::start(&text).is_none() {
        return Ok(text);
    }
    let table = Document::parse(file, &text)?.root().to_table();
    Ok(table
        .ok_or_else(|| {
            file.stray("this JSON is neither a list of rows with names nor a list for each column.")
        })?
        .into())
}

impl Rows<'_> {
    fn refuse_repeat(&self) -> Error {
        let ((first, first_line), (file, line)) = (self.origin, self.repeat.unwrap_or(self.origin));
        let Point { size, x, .. } = self.point;
        file.refuse_line(
            line,
            format!(
                "L = {size}, p = {x} is also on line {first_line} of {}. Give one row for each.",
                first.name
            ),
        )
    }
}

/// Where a curve is in a table: its size, unless each row has its own, and the columns of y and its error.
type Curve = (Option<f64>, usize, Option<usize>);

impl<'a> Reader<'a> {
    fn add_table(&mut self, file: &'a File, table: &mut intake::Table) -> Attempt<()> {
        let stated = stated_sizes(table)?;
        if !stated.is_empty() && table.grounds(&SIZE) == Some(Grounds::Hint) {
            // N is as often the number of samples.
            let hinted = table.all(&SIZE)[0];
            if !table.columns[hinted].varies() {
                table.give(hinted, &UNUSED, Grounds::Content);
            } else {
                return Err(table.ask_which(&SIZE, &[hinted]).into());
            }
        }
        let is_known = table.columns.iter().any(|column| column.role.is_some() && !column.has(&UNUSED));
        let curves = curves(table, !stated.is_empty()).map_err(|error| {
            match table.sheet.is_named() && !is_known && stated.is_empty() {
                true => Unread::Stray(error),
                false => error.into(),
            }
        })?;
        let (size, x) = (table.one(&SIZE)?, table.require(&RATE)?);
        let (samples, quantity, has_samples) =
            (table.one(&SAMPLES)?, table.one(&QUANTITY)?, table.has(&SAMPLE));
        // Blocks of rows for several sizes share their values of p, and may differ in anything else.
        if stated.len() <= 1 {
            table.require_one_group(&Vec::from_iter(size.into_iter().chain([x])), "the same L and p")?;
        }
        for role in [&SIZE, &RATE, &VALUE].into_iter().filter(|role| table.has(role)).collect::<Vec<_>>() {
            table.require_no_rival(role, |column| column.varies())?;
        }
        if !has_samples {
            table.require_no_rival(&ERROR, |_| true)?;
        }
        self.is_bound |= curves.iter().any(|&(_, y, _)| table.columns[y].plain == "bound");
        for row in table.rows() {
            let (line, cells) = row?;
            let number = |column: usize| table.number(line, &cells, column).map(|value| value + 0.0);
            let optional = |column: Option<usize>| {
                column.filter(|&column| !cells[column].is_empty()).map(number).transpose()
            };
            self.is_bound |= quantity.is_some_and(|column| cells[column].eq_ignore_ascii_case("bound"));
            let block = stated[..stated.partition_point(|&(from, _)| from <= line.number)]
                .last()
                .map(|&(_, size)| size);
            // Curves side by side need not share all their values of p.
            for &(own, y, error) in
                curves.iter().filter(|&&(own, y, _)| own.is_none() || !cells[y].is_empty())
            {
                let size = size.map(number).transpose()?.or(own).or(block).unwrap_or(0.0);
                let point = Point {
                    size,
                    x: number(x)?,
                    y: number(y)?,
                    error: optional(error)?,
                    samples: optional(samples)?,
                };
                let cause = match point {
                    Point { size: ..=0.0, .. } => format!("L is {size}, and must be positive."),
                    Point { error: Some(error @ ..0.0), .. } => {
                        format!("error is {error}, and cannot be negative.")
                    }
                    Point { samples: Some(count @ ..1.0), .. } => {
                        format!("samples is {count}, and must be 1 at least.")
                    }
                    _ => {
                        self.add(point, (file, line.number), has_samples)?;
                        continue;
                    }
                };
                return Err(file.refuse_line(line.number, cause).into());
            }
        }
        Ok(())
    }

    fn add(&mut self, point: Point, origin: (&'a File, usize), has_samples: bool) -> Result<()> {
        let index = *self.index_of.entry([point.size, point.x].map(f64::to_bits)).or_insert(self.rows.len());
        let Some(rows) = self.rows.get_mut(index) else {
            if index == SCALING_POINTS {
                return Err(origin
                    .0
                    .refuse_line(origin.1, format!("this is past the limit of {SCALING_POINTS} points.")));
            }
            self.rows.push(Rows { point, count: 1.0, squares: 0.0, origin, repeat: None });
            return Ok(());
        };
        rows.repeat.get_or_insert(origin);
        let is_mean = |point: Point| point.error.is_some() || point.samples.is_some();
        if is_mean(point) || is_mean(rows.point) || !has_samples && !std::ptr::eq(rows.origin.0, origin.0) {
            return Err(rows.refuse_repeat());
        }
        let step = point.y - rows.point.y;
        rows.count += 1.0;
        rows.point.y += step / rows.count;
        rows.squares += step * (point.y - rows.point.y);
        Ok(())
    }
}

/// The sizes that the file's name and comments state, each with the line from which it holds. None if a column says.
fn stated_sizes(table: &intake::Table) -> Result<Vec<(usize, f64)>> {
    if matches!(table.grounds(&SIZE), Some(Grounds::Given | Grounds::Name)) {
        return Ok(Vec::new());
    }
    let file = table.sheet.file;
    let in_name = file.name.rsplit('/').map(names::sizes).find(|sizes| !sizes.is_empty()).unwrap_or_default();
    let in_text = table
        .sheet
        .remarks()
        .flat_map(|line| names::sizes(line.text).into_iter().map(move |size| (line.number, size)));
    let mut stated: Vec<(usize, f64)> = in_name.into_iter().map(|size| (0, size)).chain(in_text).collect();
    stated.dedup_by_key(|&mut (_, size)| size);
    let has_own =
        table.has(&SIZE) || table.columns.iter().any(|column| !names::sizes(&column.name).is_empty());
    match stated[..] {
        [_, (line, _), ..] if line < table.sheet.first_line && has_own => Ok(Vec::new()),
        [(_, first), (line, second), ..] if line < table.sheet.first_line => Err(file.refuse(format!(
            "its name and comments give both L = {first} and L = {second}. Leave one, or add a column L."
        ))),
        _ => Ok(stated),
    }
}

/// Settles the roles of L, y and its error.
fn curves(table: &mut intake::Table, is_size_stated: bool) -> Result<Vec<Curve>> {
    if let Some(curves) = side_by_side(table)? {
        return Ok(curves);
    }
    // Without a size in the name, three bare columns could be `L p y` or `p y error`.
    // Nor is it clear whether a column that counts 1, 2, 3 is p or an index.
    let has_index = table.grounds(&UNUSED) == Some(Grounds::Content);
    let order = [&SIZE, &RATE, &VALUE, &ERROR];
    if !table.by_position(&order[usize::from(is_size_stated)..])?
        && (is_size_stated || table.has(&SIZE))
        && !has_index
    {
        table.by_position(&order[1..3])?;
    }
    if !is_size_stated && !table.has(&SIZE) {
        let candidates = table.spare(|column| column.fits(&SIZE));
        let key = candidates.first().map_or("NAME".into(), |&first| table.key(first));
        let question = format!(
            "has nothing that gives the size. Name its column, as in columns=L:{key}, or put it in the file's name, as in data_L16.dat."
        );
        return Err(table.ask(&candidates, &question));
    }
    // An error is no candidate for y or p, and marks its partner as a result.
    let measured: Vec<(usize, Vec<usize>)> = (0..table.columns.len().min(1_000))
        .map(|index| (index, table.errors_of(index)))
        .filter(|(_, errors)| !errors.is_empty())
        .collect();
    measured
        .iter()
        .flat_map(|(_, errors)| errors)
        .for_each(|&index| table.give(index, &UNUSED, Grounds::Name));
    if let [(only, _)] = measured[..]
        && table.columns[only].role.is_none()
        && !table.has(&VALUE)
    {
        table.give(only, &VALUE, Grounds::Hint);
    }
    let y = table.require(&VALUE)?;
    let own_errors = measured
        .iter()
        .filter(|(index, _)| *index == y && !table.is_given(&ERROR))
        .flat_map(|(_, errors)| errors.clone());
    own_errors.collect::<Vec<_>>().into_iter().for_each(|index| table.give(index, &ERROR, Grounds::Name));
    Ok(vec![(None, y, table.one(&ERROR)?)])
}

/// The curves of a table with a column for each size, named as in `L=8`, `S_L8` or `8`.
fn side_by_side(table: &mut intake::Table) -> Result<Option<Vec<Curve>>> {
    let size_of = |column: &intake::Column| match names::sizes(&column.name)[..] {
        _ if column.plain.is_empty() => None,
        [only] => Some(only),
        _ => names::first_tagged(&column.name, &["N"])
            .unwrap_or(&column.name)
            .parse::<u32>()
            .ok()
            .map(f64::from),
    };
    let sizes: Vec<Option<f64>> = table.columns.iter().map(size_of).collect();
    if table.has(&SIZE)
        || sizes.iter().flatten().all(|&size| Some(size) == sizes.iter().flatten().next().copied())
    {
        return Ok(None);
    }
    if sizes.len() > 1_000 {
        return Err(table.sheet.file.refuse("it has over 1000 columns, which are too many to be sizes."));
    }
    let is_error = |column: &intake::Column| {
        names::has_error_word(&column.plain)
            || column.plain.split('_').any(|word| is_among("dy ds yerr", word))
    };
    for (index, _) in sizes.iter().enumerate().filter(|(_, size)| size.is_some()) {
        let column = &table.columns[index];
        if column.role.is_none_or(|(_, source)| source == Grounds::Hint) {
            table.give(index, if is_error(column) { &ERROR } else { &VALUE }, Grounds::Name);
        }
    }
    let mut curves = Vec::new();
    for y in table.all(&VALUE) {
        let alike = |role: &Role| {
            table.all(role).into_iter().filter(|&other| sizes[other] == sizes[y]).collect::<Vec<_>>()
        };
        let (values, errors) = (alike(&VALUE), alike(&ERROR));
        if sizes[y].is_none() || values.len() > 1 || errors.len() > 1 {
            let about = [values, errors].concat();
            let question = format!(
                "has a column for each size, but {} are not one y and one error of one size. Mark those to leave out, as in columns=unused:{}.",
                table.names(&about),
                table.key(about[about.len() - 1])
            );
            return Err(table.ask(&about, &question));
        }
        curves.push((sizes[y], y, errors.first().copied()));
    }
    if let Some(&loose) =
        table.all(&ERROR).iter().find(|&&error| curves.iter().all(|curve| curve.2 != Some(error)))
    {
        let question = format!(
            "does not say of which size {} is the error. Name it as in err_L8, or add unused:{} to columns.",
            table.names(&[loose]),
            table.key(loose)
        );
        return Err(table.ask(&[loose], &question));
    }
    Ok(Some(curves))
}
