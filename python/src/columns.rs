//! A table's rows as columns that NumPy takes without a Python object for each number.

use entlab::report::Row;
use serde_json::Value;

/// A column's name, its NumPy dtype, and its items in the machine's byte order. The dtype `object` comes as a JSON list.
pub type Column = (String, &'static str, Vec<u8>);

/// Each column's cells, in order of first appearance. A row that lacks one has null there.
fn transposed(rows: &[Row]) -> Vec<(&str, Vec<&Value>)> {
    let mut columns: Vec<(&str, Vec<&Value>)> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        for (place, (name, cell)) in row.as_object().into_iter().flatten().enumerate() {
            // Rows nearly always agree on the order. Looking each cell up by name would take longer than the run.
            let is_named = |&column: &usize| columns.get(column).is_some_and(|(known, _)| known == name);
            let column = [place].into_iter().chain(0..columns.len()).find(is_named).unwrap_or(columns.len());
            if column == columns.len() {
                columns.push((name, vec![&Value::Null; rows.len()]));
            }
            columns[column].1[index] = cell;
        }
    }
    columns
}

fn packed<const WIDTH: usize>(
    cells: &[&Value],
    bytes: impl Fn(&Value) -> Option<[u8; WIDTH]>,
) -> Option<Vec<u8>> {
    let mut items = Vec::with_capacity(cells.len());
    cells.iter().try_for_each(|cell| bytes(cell).map(|item| items.push(item)))?;
    Some(items.into_flattened())
}

/// The narrowest dtype that holds every cell. Among numbers, an empty cell is NaN.
fn typed(cells: &[&Value]) -> (&'static str, Vec<u8>) {
    let real = |cell: &Value| if cell.is_null() { Some(f64::NAN) } else { cell.as_f64() };
    if let Some(bytes) = packed(cells, |cell| Some([cell.as_bool()?.into()])) {
        ("bool", bytes)
    } else if let Some(bytes) = packed(cells, |cell| cell.as_i64().map(i64::to_ne_bytes)) {
        ("int64", bytes)
    } else if let Some(bytes) = packed(cells, |cell| real(cell).map(f64::to_ne_bytes)) {
        ("float64", bytes)
    } else {
        ("object", serde_json::to_vec(cells).expect("cells are plain data"))
    }
}

pub fn columns(rows: &[Row]) -> Vec<Column> {
    let column = |(name, cells): (&str, Vec<&Value>)| {
        let (dtype, bytes) = typed(&cells);
        (name.to_owned(), dtype, bytes)
    };
    transposed(rows).into_iter().map(column).collect()
}
