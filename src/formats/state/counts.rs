//! Tomography counts: a row for each setting of the two analysers.

use super::{
    Measured,
    analysers::{self, Polarisation, letters, outcomes, outcomes_named, paulis},
    expectations,
    expression::{Digits, evaluate},
    roles::*,
};
use crate::{
    error::Result,
    formats::{
        intake::{Attempt, Grounds, Role, Table, UNUSED, names::is_among},
        text::{self, Line, quoted},
    },
    limits::SETTING_COUNTS,
    tomography::Count,
    two_qubit::Complex,
};
use std::{
    collections::BTreeMap,
    f64::consts::{FRAC_PI_2, PI, TAU},
};

/// The columns, once settled.
struct Columns {
    way: &'static Role,
    /// Those of `way`, and of the outcomes, each in the order of the qubits.
    analysers: Vec<usize>,
    outcomes: Vec<usize>,
    quarters: [Vec<usize>; 2],
    /// Radians in the unit of the angles.
    radians: f64,
    /// One, or one for each pair of outcomes.
    counts: Vec<usize>,
    is_rate: bool,
    time: Option<usize>,
    /// Seconds in the unit of the time.
    seconds: f64,
    repeats: Option<usize>,
}

pub fn read(table: &mut Table) -> Attempt<Measured> {
    let way = settle_analysers(table)?;
    if way.name == BASIS.name && !table.has(&OUTCOME) && table.all(&COUNTS).len() != 4 {
        return Ok(expectations::read(table)?);
    }
    let columns = settle(table, way)?;
    let (mut counts, mut groups) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
    for row in table.rows() {
        let (line, cells) = row?;
        let passed = columns.passed(table, line, &cells)?;
        let number = |index: usize| match way.name == KET.name {
            true => complex(table, line, &cells, index).map(|value| value.re),
            false => table.number(line, &cells, index),
        };
        let time = columns.time.map_or(Ok(1.0), number)? * columns.repeats.map_or(Ok(1.0), number)?;
        for &index in &columns.counts {
            let flips = match outcomes_named(&table.columns[index].name).filter(|_| columns.counts.len() > 1)
            {
                Some(flips) => flips,
                None if columns.outcomes.is_empty() => [false; 2],
                None => pair(
                    table,
                    line,
                    &cells,
                    &columns.outcomes,
                    outcomes,
                    "outcomes: two of 0 and 1, or of + and −",
                )?,
            };
            let ket = analysers::ket([0, 1].map(|qubit| {
                if flips[qubit] { analysers::orthogonal(passed[qubit]) } else { passed[qubit] }
            }));
            let count = Count {
                ket,
                exposure: time,
                count: number(index)? * if columns.is_rate { time * columns.seconds } else { 1.0 },
            };
            require_in_range(&count).map_err(|cause| table.sheet.file.refuse_line(line.number, cause))?;
            let key =
                columns.analysers.iter().chain(columns.quarters.iter().flatten()).map(|&index| cells[index]);
            groups.entry(key.collect::<Vec<_>>()).or_default().push(counts.len());
            counts.push(count);
        }
    }
    // Each basis may have had its own number of shots, which only its four outcomes together give.
    if columns.time.is_none() && (columns.counts.len() == 4 || !columns.outcomes.is_empty()) {
        require_all_outcomes(table, &groups)?;
    }
    if table.columns.iter().any(|column| is_accidental(&column.plain)) {
        table.note(
            "accidental coincidences were not subtracted. The verdict is on the light as it was detected.",
        );
    }
    if way.name == BASIS.name {
        table.note("each outcome was paired with the Pauli operator in the same position, and 0 means +1.");
    }
    Ok(Measured::Counts(counts))
}

fn require_all_outcomes(table: &Table, groups: &BTreeMap<Vec<&str>, Vec<usize>>) -> Result<()> {
    match groups.iter().find(|(_, rows)| !rows.len().is_multiple_of(4)) {
        Some((basis, rows)) => Err(table.sheet.file.refuse(format!(
            "it has {} for {}, and a basis has four outcomes. List those that never came with the count 0.",
            text::plural(rows.len(), "row"),
            quoted(&basis.join(" "))
        ))),
        None => Ok(()),
    }
}

fn require_in_range(&Count { ket, exposure, count }: &Count) -> std::result::Result<(), String> {
    match () {
        () if !(1e-12..=1e12).contains(&exposure) => {
            Err(format!("the time is {exposure}, and must be positive."))
        }
        () if !(0.0..=SETTING_COUNTS).contains(&count) => {
            Err(format!("the count is {count}, and must be from 0 to {SETTING_COUNTS:e}."))
        }
        () if !(1e-6..=1e6).contains(&ket.norm_squared()) => {
            Err("a ket has no length, or one far from 1.".into())
        }
        () => Ok(()),
    }
}

fn complex(table: &Table, line: Line, cells: &[&str], index: usize) -> Result<Complex> {
    evaluate(cells[index], &mut Digits::default())
        .ok_or_else(|| table.refuse_cell(line, cells, index, "which is not a finite number."))
}

/// One symbol for each qubit, from one cell or two.
pub fn pair<T>(
    table: &Table,
    line: Line,
    cells: &[&str],
    columns: &[usize],
    read: fn(&str) -> Option<Vec<T>>,
    what: &str,
) -> Result<[T; 2]> {
    let symbols = columns.iter().map(|&index| read(cells[index])).collect::<Option<Vec<_>>>();
    let found = symbols.and_then(|symbols| symbols.into_iter().flatten().collect::<Vec<T>>().try_into().ok());
    let written = || quoted(&columns.iter().map(|&index| cells[index]).collect::<Vec<_>>().join(" "));
    found.ok_or_else(|| table.sheet.file.refuse_line(line.number, format!("{} has no {what}.", written())))
}

impl Columns {
    fn passed(&self, table: &Table, line: Line, cells: &[&str]) -> Result<[Polarisation; 2]> {
        if self.way.name == SETTING.name {
            return pair(table, line, cells, &self.analysers, letters, "setting: two of H, V, D, A, R and L");
        }
        if self.way.name == BASIS.name {
            let eigenstates = |cell: &str| paulis(cell)?.into_iter().map(analysers::of_pauli).collect();
            return pair(table, line, cells, &self.analysers, eigenstates, "basis: two of X, Y and Z");
        }
        let of_qubit = |qubit: usize| {
            if self.way.name == KET.name {
                let [horizontal, vertical] =
                    [0, 1].map(|part| complex(table, line, cells, self.analysers[2 * qubit + part]));
                return Ok([horizontal?, vertical?]);
            }
            let angle = |columns: &[usize]| {
                columns
                    .get(qubit)
                    .map(|&index| Ok(self.radians * table.number(line, cells, index)?))
                    .transpose()
            };
            let (own, [first, last]) = (angle(&self.analysers)?.unwrap_or(0.0), &self.quarters);
            Ok(if self.way.name == ANGLE.name {
                analysers::linear(own)
            } else {
                analysers::behind_plates(angle(first)?, own, angle(last)?)
            })
        };
        Ok([of_qubit(0)?, of_qubit(1)?])
    }
}

/// A column's cells, with their lines.
fn cells_of<'a>(table: &Table<'a>, index: usize) -> Result<Vec<(Line<'a>, &'a str)>> {
    table.rows().map(|row| row.map(|(line, cells)| (line, cells[index]))).collect()
}

fn numbers_of(table: &Table, index: usize) -> Result<Vec<f64>> {
    Ok(cells_of(table, index)?.into_iter().filter_map(|(_, cell)| text::number(cell)).collect())
}

fn settle(table: &mut Table, way: &'static Role) -> Result<Columns> {
    for role in [&EXPECTATION, &ERROR, &SHOTS] {
        if table.is_given(role) && table.has(role) {
            let about = table.all(role);
            return Err(table.ask(
                &about,
                &format!(
                    "holds counts, and columns has the role {}, which goes with expectation values.",
                    role.name
                ),
            ));
        }
        table.all(role).into_iter().for_each(|index| table.give(index, &UNUSED, Grounds::Name));
    }
    // The error of a result is neither a count nor a time.
    for index in
        (0..table.columns.len().min(1_000)).flat_map(|index| table.errors_of(index)).collect::<Vec<_>>()
    {
        table.give(index, &UNUSED, Grounds::Name);
    }
    if table.grounds(&COUNTS) == Some(Grounds::Name) {
        // Beside coincidences, these are singles.
        table.give_each(&UNUSED, Grounds::Name, |column| is_among("counts count", &column.plain));
    }
    let is_rate = table.has(&RATE) && (table.is_given(&RATE) || !table.has(&COUNTS));
    let (role, other) = if is_rate { (&RATE, &COUNTS) } else { (&COUNTS, &RATE) };
    table.all(other).into_iter().for_each(|index| table.give(index, &UNUSED, Grounds::Name));
    let is_wide = table.all(role).len() == 4
        && table.all(role).iter().all(|&index| outcomes_named(&table.columns[index].name).is_some());
    let counts = if is_wide { table.all(role) } else { vec![table.require(role)?] };
    table.require_no_rival(role, |column| column.varies())?;
    if way.name != KET.name && !is_rate {
        counts.iter().try_for_each(|&index| require_whole(table, index))?;
    }
    let (analysers, outcomes) = (by_qubit(table, way), by_qubit(table, &OUTCOME));
    let quarters = [by_qubit(table, &QUARTER_FIRST), by_qubit(table, &QUARTER_LAST)];
    let keys = [&analysers, &outcomes, &quarters[0], &quarters[1]].map(Vec::as_slice).concat();
    table.require_one_group(&keys, "the same setting")?;
    let (time, repeats) = settle_time(table, is_rate)?;
    let unit = time.map_or(String::new(), |index| table.columns[index].name.to_lowercase());
    let has_unit = |word: &str| unit.split(|letter: char| !letter.is_alphabetic()).any(|own| own == word);
    let seconds = [("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6), ("min", 60.0)]
        .into_iter()
        .find(|(word, _)| has_unit(word))
        .map_or(1.0, |(_, seconds)| seconds);
    let has_angles = [ANGLE.name, HALF.name].contains(&way.name);
    let radians =
        if has_angles { settle_angles(table, &[&analysers[..], &quarters.concat()].concat())? } else { 1.0 };
    Ok(Columns { way, analysers, outcomes, quarters, radians, counts, is_rate, time, seconds, repeats })
}

/// Shot noise follows from counts alone. Rates in their place would make the verdict too sure, or not sure enough.
fn require_whole(table: &mut Table, index: usize) -> Result<()> {
    let cells = cells_of(table, index)?;
    // 34.749 among whole counts may be thousands as well as a fraction.
    for mark in ['.', ','] {
        let is_grouped = |(_, cell): &&(Line, &str)| text::may_be_grouped(cell, mark);
        let are_others_whole =
            cells.iter().all(|own| text::may_be_grouped(own.1, mark) || !own.1.contains(mark));
        if let Some((line, cell)) = cells.iter().find(is_grouped).filter(|_| are_others_whole) {
            return Err(table.sheet.ambiguous(*line, cell, "the count"));
        }
    }
    let name = table.columns[index].name.to_lowercase();
    let is_named_rate =
        ["/s", "/ s", "hz", "cps", "per ", "rate", "^-1", "⁻¹"].iter().any(|unit| name.contains(unit));
    let fraction =
        cells.iter().find(|(_, cell)| text::number(cell).is_some_and(|count| count.fract() != 0.0));
    if table.is_given(&COUNTS) {
        if let Some((_, cell)) = fraction {
            table.note(format!("{cell} and the like were taken as counts, with their shot noise. If they are rates, give them the role rate."));
        }
    } else if is_named_rate || fraction.is_some() {
        let (key, sign) =
            (table.key(index), fraction.map_or(String::new(), |(_, cell)| format!(", such as {cell}")));
        let question = format!(
            "has what look like rates or averages in {}{sign}, and the verdict depends on the counts themselves. Set \
             columns=rate:{key},time:NAME with the column of times, or columns=counts:{key} if they are counts.",
            table.names(&[index])
        );
        return Err(table.ask(&[index], &question));
    }
    Ok(())
}

fn settle_time(table: &mut Table, is_rate: bool) -> Result<(Option<usize>, Option<usize>)> {
    let time = table.one(&TIME)?;
    if let Some(index) = time.filter(|_| !table.is_given(&TIME))
        && let times @ [_, _, _, _, ..] = &numbers_of(table, index)?[..]
        && times.is_sorted_by(|earlier, later| earlier < later)
    {
        let key = table.key(index);
        let question = format!(
            "has a column {} that only rises, as a clock does. Add time:{key} to columns if it is how long each row was counted, \
             or else unused:{key}.",
            table.names(&[index])
        );
        return Err(table.ask(&[index], &question));
    }
    if is_rate {
        let candidates = table.spare(|column| column.fits(&TIME));
        if time.is_none() {
            return Err(table.ask_which(&TIME, &candidates));
        }
        table.require_no_rival(&REPEATS, |column| {
            column.values.iter().all(|value| value.parse::<u32>().is_ok())
        })?;
    }
    table.require_no_rival(&TIME, |column| column.varies())?;
    Ok((time, table.one(&REPEATS)?))
}

/// The radians in the unit of these columns. No analyser keeps within seven degrees, so smaller angles are in radians.
fn settle_angles(table: &mut Table, columns: &[usize]) -> Result<f64> {
    let angles = columns.iter().map(|&index| numbers_of(table, index)).collect::<Result<Vec<_>>>()?;
    let is_in_radians = angles.iter().flatten().all(|angle| angle.abs() < TAU + 0.01);
    let radians = if is_in_radians { 1.0 } else { PI / 180.0 };
    let span = |angles: &Vec<f64>| {
        angles.iter().copied().fold(f64::MIN, f64::max) - angles.iter().copied().fold(f64::MAX, f64::min)
    };
    if table.grounds(&ANGLE) == Some(Grounds::Hint)
        && angles.iter().all(|angles| radians * span(angles) < FRAC_PI_2 - 0.01)
    {
        let [first, second] = [0, 1].map(|qubit| table.key(columns[qubit]));
        let question = format!(
            "has angles that span less than 90°, as those of half-wave plates do. Set columns=hwp:{first},hwp:{second} if they are, \
             and columns=angle:{first},angle:{second} if they are those of polarisers."
        );
        return Err(table.ask(columns, &question));
    }
    let what = if table.has(&ANGLE) {
        "polarisers"
    } else {
        "the fast axes of waveplates before horizontal polarisers"
    };
    table.note(format!(
        "the angles were taken as those of {what}, in {}.",
        if is_in_radians { "radians" } else { "degrees" }
    ));
    Ok(radians)
}
