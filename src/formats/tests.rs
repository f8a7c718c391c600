//! Archives, and the ways in which people save a table. tests/readers has what every reader must do.

use super::{File, archive};

/// A table of comma-separated values with a header, saved in each way that must change nothing.
pub fn respellings(clean: &str) -> Vec<(&'static str, String)> {
    let (header, rows) = clean.split_once('\n').unwrap();
    let indexed: String = rows.lines().enumerate().map(|(index, row)| format!("{index},{row}\n")).collect();
    let everything = format!("\u{feff}Run 7 of Tuesday\n\n,{}\n{indexed}\n", header.to_uppercase());
    vec![
        ("semicolons", clean.replace(',', ";").replace('.', ",")),
        ("tabs", clean.replace(',', "\t")),
        ("spaces", clean.replace(',', "  ")),
        ("a byte-order mark", format!("\u{feff}{clean}")),
        ("CRLF", clean.replace('\n', "\r\n")),
        ("an upper-case header", format!("{}\n{rows}", header.to_uppercase())),
        ("a title", format!("Run 7, second attempt\n{clean}")),
        ("blank rows", clean.replace('\n', "\n\n,,\n")),
        ("an unnamed index", format!(",{header}\n{indexed}")),
        ("a named index", format!("index,{header}\n{indexed}")),
        ("quotes", clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect()),
        ("all at once", everything.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
    ]
}

/// Version 1 of NumPy's format.
pub fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

#[test]
fn an_archive_keeps_its_folders_and_not_its_hidden_files() {
    let files = ["__MACOSX/L8/._data.dat", ".DS_Store", "L8/data.dat"].map(|name| File::new(name, "1"));
    let zip = [File::new("all.zip", archive::pack(&mut files.clone().into_iter()).unwrap())];
    assert!(archive::unpack(&zip).unwrap().iter().map(|file| &**file).eq(&files[2..]));
}

#[test]
fn an_archive_gives_back_its_files_or_says_that_it_is_damaged() {
    let files = [File::new("a.01", "01\n"), File::new("b.b8", [0, 255])];
    let mut zip = [File::new("all.zip", archive::pack(&mut files.clone().into_iter()).unwrap())];
    assert!(archive::unpack(&zip).unwrap().iter().map(|file| &**file).eq(&files));
    zip[0].bytes[35] ^= 1;
    assert!(archive::unpack(&zip).unwrap_err().message.contains("damaged"));
}
