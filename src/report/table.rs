//! Typed rows, and how they are written in a report and read back.

use super::{Estimate, Row};
use crate::circuit::Axis;
use serde_json::{Map, Value};

/// A row of one of a report's tables. [`table!`](crate::table) declares one.
pub trait Table: Column {
    const NAME: &str;

    fn to_row(&self) -> Row {
        let mut row = Map::with_capacity(Self::WIDTH);
        Self::write(Some(self), &mut row, "");
        row.into()
    }
}

/// A value that fills one or more cells of a row.
pub trait Column: Sized {
    /// How many cells, at most.
    const WIDTH: usize = 1;

    /// Without a value the cells are null.
    fn write(value: Option<&Self>, row: &mut Map<String, Value>, name: &str);

    fn read(row: &Row, name: &str) -> Option<Self>;
}

/// Declares a [`Table`]: `struct Decay in "decay" { width as "L": usize, rate: Option<Estimate>, }`. A column is
/// named after its field, unless `as` names it. A field that is itself a table adds that table's columns.
#[macro_export]
macro_rules! table {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident in $table:literal {
        $($(#[$about:meta])* $field:ident $(as $column:literal)?: $kind:ty,)*
    })*) => {$(
        $(#[$doc])*
        $vis struct $name { $($(#[$about])* pub $field: $kind,)* }

        impl $crate::report::Table for $name {
            const NAME: &str = $table;
        }

        impl $crate::report::Column for $name {
            const WIDTH: usize = 0 $(+ <$kind as $crate::report::Column>::WIDTH)*;

            fn write(value: Option<&Self>, row: &mut serde_json::Map<String, serde_json::Value>, _: &str) {
                $($crate::report::Column::write(value.map(|own| &own.$field), row, [$($column,)? stringify!($field)][0]);)*
            }

            fn read(row: &$crate::report::Row, _: &str) -> Option<Self> {
                Some(Self { $($field: $crate::report::Column::read(row, [$($column,)? stringify!($field)][0])?,)* })
            }
        }
    )*};
}

macro_rules! one_cell {
    ($($kind:ty: $write:expr, $read:expr;)*) => {$(
        impl Column for $kind {
            #[inline(never)]
            fn write(value: Option<&Self>, row: &mut Map<String, Value>, name: &str) {
                row.insert(name.to_owned(), value.map($write).into());
            }

            #[inline(never)]
            fn read(row: &Row, name: &str) -> Option<Self> {
                row.get(name).and_then($read)
            }
        }
    )*};
}

one_cell! {
    bool: bool::clone, Value::as_bool;
    u64: u64::clone, Value::as_u64;
    usize: usize::clone, |cell| Some(cell.as_u64()? as usize);
    f64: f64::clone, Value::as_f64;
    String: String::clone, |cell| Some(cell.as_str()?.to_owned());
    Axis: |axis| axis.name(), |cell| Axis::ALL.into_iter().find(|axis| cell == axis.name());
    Value: Value::clone, |cell| Some(cell.clone());
}

/// Null, or missing from an older report, where there is none.
impl<T: Column> Column for Option<T> {
    const WIDTH: usize = T::WIDTH;

    fn write(value: Option<&Self>, row: &mut Map<String, Value>, name: &str) {
        T::write(value.and_then(Option::as_ref), row, name);
    }

    fn read(row: &Row, name: &str) -> Option<Self> {
        Some(T::read(row, name))
    }
}

/// A column that only some settings call for. The rows of other runs do not have it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extra<T>(pub Option<T>);

impl<T: Column> Column for Extra<T> {
    const WIDTH: usize = T::WIDTH;

    fn write(value: Option<&Self>, row: &mut Map<String, Value>, name: &str) {
        if let Some(Self(Some(value))) = value {
            T::write(Some(value), row, name);
        }
    }

    fn read(row: &Row, name: &str) -> Option<Self> {
        Some(Self(row.get(name).and_then(|_| T::read(row, name))))
    }
}

/// The columns `name` and `name_err`. An unknown error is NaN here, and null there.
impl Column for Estimate {
    const WIDTH: usize = 2;

    #[inline(never)]
    fn write(estimate: Option<&Self>, row: &mut Map<String, Value>, name: &str) {
        f64::write(estimate.map(|estimate| &estimate.value), row, name);
        f64::write(estimate.map(|estimate| &estimate.error), row, &[name, "_err"].concat());
    }

    #[inline(never)]
    fn read(row: &Row, name: &str) -> Option<Self> {
        let value = f64::read(row, name)?;
        Some(Self { value, error: f64::read(row, &[name, "_err"].concat()).unwrap_or(f64::NAN) })
    }
}
