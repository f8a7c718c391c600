//! The columns of a table of counts, and which of them say what was measured.

use super::{
    analysers::{letters, outcomes, outcomes_named, paulis},
    expression,
};
use crate::{
    error::Result,
    formats::{
        intake::{
            Attempt, Column, Grounds, Kind, Role, Table, UNUSED, Unread,
            names::{is_among, plain},
        },
        text::{self, is_number},
    },
};

const fn unnamed(name: &'static str, meaning: &'static str, fits: fn(&str) -> bool) -> Role {
    Role { name, meaning, names: "", hints: "", fits }
}

pub const SETTING: Role = unnamed("setting", "polarisations, such as HV", |cell| letters(cell).is_some());
pub const BASIS: Role = unnamed("basis", "Pauli operators, such as XZ", |cell| paulis(cell).is_some());
pub const OUTCOME: Role = Role {
    names: "outcome outcomes bitstring bits",
    ..unnamed("outcome", "outcomes, such as 01", |cell| outcomes(cell).is_some())
};
pub const ANGLE: Role = unnamed("angle", "a polariser's angle", is_number);
pub const HALF: Role = unnamed("hwp", "a half-wave plate's angle", is_number);
pub const QUARTER_FIRST: Role =
    unnamed("qwp_first", "a quarter-wave plate that the light meets first", is_number);
pub const QUARTER_LAST: Role =
    unnamed("qwp_last", "a quarter-wave plate behind the half-wave plate", is_number);
pub const KET: Role =
    Role { names: "ket", ..unnamed("ket", "one of the four amplitudes of two kets", expression::is_number) };
pub const COUNTS: Role = Role {
    name: "counts",
    meaning: "the coincidence counts",
    names: "coincidences coincidence coinc coincs cc coincidence_counts coincidence_count coinc_counts n_c nc",
    hints: "counts count n",
    fits: |cell| text::number(cell).is_some_and(|count| count >= 0.0),
};
pub const RATE: Role = Role {
    name: "rate",
    meaning: "coincidences per second",
    names: "rate rates coincidence_rate count_rate cps",
    hints: "",
    ..COUNTS
};
pub const TIME: Role = Role {
    name: "time",
    meaning: "the time of counting",
    names: "duration seconds exposure exposure_time integration integration_time acquisition_time dwell dwell_time",
    hints: "time t",
    fits: |cell| text::number(cell).is_some_and(|time| time > 0.0),
};
pub const REPEATS: Role = Role {
    name: "repeats",
    meaning: "how many such times a rate is the mean of",
    names: "repeats",
    hints: "",
    ..TIME
};
pub const EXPECTATION: Role = Role {
    names: "expectation expectation_value expval",
    ..unnamed("expectation", "a Pauli expectation value", is_number)
};
pub const ERROR: Role = Role {
    names: "error err stderr sem",
    ..unnamed("error", "the standard error of an expectation value", is_number)
};
pub const SHOTS: Role =
    Role { names: "shots", ..unnamed("shots", "the shots behind an expectation value", is_number) };

pub static KIND: Kind = Kind {
    roles: &[
        SETTING,
        COUNTS,
        TIME,
        RATE,
        REPEATS,
        ANGLE,
        HALF,
        QUARTER_FIRST,
        QUARTER_LAST,
        BASIS,
        OUTCOME,
        KET,
        EXPECTATION,
        ERROR,
        SHOTS,
    ],
    by_pattern: |name| {
        let is_singles = name.starts_with("single") || name.contains("_single");
        (is_singles || is_accidental(name) || is_among("timestamp date", name)).then_some(&UNUSED)
    },
    is_name: |name| {
        let name = plain(name);
        is_among("setting settings basis bases pauli observable operator alice bob", &name)
            || optic(&name).is_some()
    },
    is_value: |cell| {
        expression::is_number(cell)
            || letters(cell).is_some()
            || paulis(cell).is_some_and(|paulis| paulis.len() == 2)
    },
};

pub fn is_accidental(plain: &str) -> bool {
    plain.starts_with("accidental") || is_among("acc n_acc", plain)
}

#[derive(Clone, Copy, PartialEq)]
enum Optic {
    Polariser,
    /// An angle of something unsaid.
    Angle,
    Half,
    Quarter,
}

fn optic(plain: &str) -> Option<Optic> {
    let has = |stems: &str| stems.split(' ').any(|stem| plain.split('_').any(|word| word.starts_with(stem)));
    [
        ("hwp half", Optic::Half),
        ("qwp quarter", Optic::Quarter),
        ("polariser polarizer", Optic::Polariser),
        ("angle theta alpha beta θ α β", Optic::Angle),
    ]
    .into_iter()
    .find_map(|(stems, optic)| has(stems).then_some(optic))
}

/// A role's columns, with qubit A's first if their names say which that is.
pub fn by_qubit(table: &Table, role: &Role) -> Vec<usize> {
    let is_second = |&index: &usize| {
        let name = &table.columns[index].plain;
        name.ends_with('2')
            || name.split('_').any(|word| is_among("b bob beta β idler second hwpb qwpb", word))
    };
    let mut columns = table.all(role);
    if columns.len() == 2 {
        columns.sort_by_key(is_second);
    }
    columns
}

/// Settles the columns that say what the analysers passed, and gives the role that does.
pub fn settle_analysers(table: &mut Table) -> Attempt<&'static Role> {
    if table.sheet.header.is_empty()
        && table.columns.len() == 8
        && table.spare(|column| column.fits(&SETTING)).is_empty()
    {
        // As the Kwiat group's code has them.
        let order = [&TIME, &UNUSED, &UNUSED, &COUNTS, &KET, &KET, &KET, &KET];
        for (index, role) in order.into_iter().enumerate() {
            if table.columns[index].role.is_none() && !table.is_given(role) {
                table.give(index, role, Grounds::Position);
            }
        }
    }
    let ways: [&'static Role; 5] = [&SETTING, &BASIS, &ANGLE, &HALF, &KET];
    if !ways.iter().any(|role| table.has(role))
        && !by_symbols(table, &SETTING, |cell| letters(cell).map(|found| found.len()))?
        && !by_symbols(table, &BASIS, |cell| paulis(cell).map(|found| found.len()))?
    {
        table.give_each(&HALF, Grounds::Name, |column| optic(&column.plain) == Some(Optic::Half));
        if !table.has(&HALF) {
            table.give_each(&ANGLE, Grounds::Name, |column| optic(&column.plain) == Some(Optic::Polariser));
            table.give_each(&ANGLE, Grounds::Hint, |column| optic(&column.plain) == Some(Optic::Angle));
        }
    }
    let way = match ways.into_iter().filter(|role| table.has(role)).collect::<Vec<_>>()[..] {
        [way] => way,
        [first, second, ..] => {
            let about = [table.all(first), table.all(second)].concat();
            let question = format!(
                "gives the analysers twice, as {} and as {}. Mark one of them unused in columns.",
                first.name, second.name
            );
            return Err(table.ask(&about, &question).into());
        }
        [] => {
            let all: Vec<usize> = (0..table.columns.len()).collect();
            let question = format!(
                "is no 4 × 4 matrix, and none of its columns, {}, says what was measured, as HV or XZ would. If two are \
                 polariser angles, name them, as in columns=angle:1,angle:2.",
                table.names(&all)
            );
            let (spare, has_counts) = (table.spare(|_| true), table.has(&COUNTS));
            let error = table.ask(&spare, &question);
            return Err(if has_counts { error.into() } else { Unread::Stray(error) });
        }
    };
    settle_quarter_plates(table, way)?;
    // Letters say all, and angles beside them only repeat it.
    if [SETTING.name, BASIS.name].contains(&way.name) {
        table.give_each(&UNUSED, Grounds::Name, |column| optic(&column.plain).is_some());
    }
    for (role, allowed) in [(&ANGLE, 2), (&HALF, 2), (&QUARTER_FIRST, 2), (&QUARTER_LAST, 2), (&KET, 4)] {
        if let columns @ [_, ..] = &table.all(role)[..]
            && columns.len() != allowed
        {
            let question = format!(
                "has {} as {}, where there must be {allowed} such columns. Say which in columns.",
                table.names(columns),
                role.name
            );
            return Err(table.ask(columns, &question).into());
        }
    }
    if !table.has(&OUTCOME) && !table.is_given(&OUTCOME) {
        let is_named_so =
            |column: &Column| ["outcome", "result", "bit"].iter().any(|stem| column.plain.starts_with(stem));
        let is_plainly_so = |column: &Column| {
            way.name == BASIS.name
                && column.values.iter().any(|value| ["00", "01", "++", "+-"].contains(&&**value))
        };
        table.give_each(&OUTCOME, Grounds::Content, |column| {
            column.fits(&OUTCOME) && (is_named_so(column) || is_plainly_so(column))
        });
    }
    if !table.has(&OUTCOME)
        && !table.has(&COUNTS)
        && table.spare(|column| outcomes_named(&column.name).is_some()).len() == 4
    {
        table.give_each(&COUNTS, Grounds::Name, |column| outcomes_named(&column.name).is_some());
    }
    Ok(way)
}

/// Gives the role to the columns whose symbols, such as letters, make up a pair. A run called A has one letter too, but
/// it is the same in every row.
fn by_symbols(table: &mut Table, role: &Role, count: fn(&str) -> Option<usize>) -> Result<bool> {
    let candidates = table.spare(|column| column.fits(role));
    let total = |columns: &[usize]| {
        columns
            .iter()
            .filter_map(|&index| table.columns[index].values.iter().find_map(|value| count(value)))
            .sum::<usize>()
    };
    let varying: Vec<usize> =
        candidates.iter().copied().filter(|&index| table.columns[index].varies()).collect();
    match [&varying, &candidates].into_iter().find(|columns| total(columns) == 2) {
        Some(columns) => columns.iter().for_each(|&index| table.give(index, role, Grounds::Content)),
        None if total(&varying) > 2 => return Err(table.ask_which(role, &varying)),
        None => {}
    }
    Ok(table.has(role))
}

/// Both orders of the plates are in use, and the same angles pass other polarisations in each.
fn settle_quarter_plates(table: &mut Table, way: &Role) -> Result<()> {
    let is_quarter = |column: &Column| optic(&column.plain) == Some(Optic::Quarter);
    if way.name != HALF.name {
        let plates = [
            table.all(&QUARTER_FIRST),
            table.all(&QUARTER_LAST),
            table.spare(|column| way.name == ANGLE.name && is_quarter(column)),
        ]
        .concat();
        let question = format!(
            "has the quarter-wave plates {}, but no half-wave plates, which columns calls hwp.",
            table.names(&plates)
        );
        return if plates.is_empty() { Ok(()) } else { Err(table.ask(&plates, &question)) };
    }
    for (role, word) in [(&QUARTER_FIRST, "first"), (&QUARTER_LAST, "last")] {
        table.give_each(role, Grounds::Name, |column| is_quarter(column) && column.plain.contains(word));
    }
    let plates = table.spare(is_quarter);
    if plates.is_empty() {
        return Ok(());
    }
    let [first, last] = [&QUARTER_FIRST, &QUARTER_LAST].map(|role| {
        plates
            .iter()
            .take(2)
            .map(|&index| format!("{}:{}", role.name, table.key(index)))
            .collect::<Vec<_>>()
            .join(",")
    });
    let question = format!(
        "does not say in which order the light meets the waveplates. Set columns={first} if the quarter-wave plates come \
         first, and columns={last} if they stand next to the polarisers."
    );
    Err(table.ask(&plates, &question))
}
