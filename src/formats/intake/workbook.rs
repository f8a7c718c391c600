//! Excel's `.xlsx`, as text.

use super::text::joined;
use crate::{
    error::Result,
    formats::{File, require_size},
};
use calamine::{Data, Reader, SheetType, Xlsx, XlsxError};
use std::io::Cursor;

/// Excel's own limits.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

/// Each sheet that holds anything, as text whose lines are its rows. With several, each has its name after the book's.
/// `total` counts the bytes unpacked so far.
pub fn sheets(file: &File, total: &mut f64) -> Result<Vec<File>> {
    let damaged = |_| file.refuse("this is no .xlsx workbook, or a damaged one. Save it as .xlsx or as CSV.");
    let mut book = Xlsx::new(Cursor::new(&file.bytes[..])).map_err(damaged)?;
    let mut sheets = Vec::new();
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        // Cell by cell, since one stray cell far down would make the sheet's whole range vast.
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let (mut text, mut row, mut number, mut widest) = (String::new(), Vec::new(), 0, 0);
        loop {
            let cell = cells.next_cell().map_err(damaged)?;
            let (next, column) = cell.as_ref().map_or((number + 1, 0), |cell| cell.get_position());
            if !(number..=MOST_ROWS).contains(&next) || column >= MOST_COLUMNS {
                return Err(damaged(XlsxError::Unexpected("a cell is out of place")));
            }
            if next > number {
                // Empty cells at the end of a row are not stored.
                widest = widest.max(row.len());
                row.resize(widest, String::new());
                let lines = joined(row.drain(..)) + &"\n".repeat((next - number - 1) as usize);
                (text, number, *total) = (text + &lines, next, *total + lines.len() as f64);
            }
            require_size(*total)?;
            let Some(cell) = cell else { break };
            let value = Data::from(cell.get_value().clone()).to_string();
            if !value.is_empty() {
                *total += value.len() as f64;
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = value;
            }
        }
        sheets.extend((widest > 0).then(|| File::new(format!("{}/{}", file.name, sheet.name), text)));
    }
    match &mut sheets[..] {
        [] => sheets.push(File::new(&file.name, "")),
        [only] => only.name.clone_from(&file.name),
        _ => {}
    }
    Ok(sheets)
}
