//! A report's tables as CSV.

use crate::report::Row;
use serde_json::Value;

/// The columns are those of all rows, in order of first appearance. Null is an empty cell.
pub fn to_csv(rows: &[Row]) -> Vec<u8> {
    let mut columns: Vec<&str> = Vec::new();
    for column in rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys()) {
        if !columns.contains(&column.as_str()) {
            columns.push(column);
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: Vec<String>| writer.write_record(cells).expect("rows of one length, in memory");
    write(columns.iter().map(|column| inert(column)).collect());
    for row in rows {
        write(columns.iter().map(|&column| cell(&row[column])).collect());
    }
    writer.into_inner().expect("writing to memory")
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        other => other.to_string(),
    }
}

/// Spreadsheets run a cell that begins like a formula, and a cell may hold the name of a user's file.
fn inert(text: &str) -> String {
    let quote = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{quote}{text}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::row;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let rows = [row! { "name" => "=1+1", "y" => -0.5 }, row! { "name" => "a,\"b\"", "z" => f64::NAN }];
        assert_eq!(to_csv(&rows), b"name,y,z\n'=1+1,-0.5,\n\"a,\"\"b\"\"\",,\n");
    }
}
