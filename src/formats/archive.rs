//! Zip archives, which NumPy's `.npz` files and Excel's `.xlsx` are too.

use super::{File, is_hidden, require_size};
use crate::error::{Error, Result};
use std::{
    borrow::Cow,
    io::{Cursor, Read, Write},
};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

/// A zip of zips of `.npz` files is three deep.
const MOST_DEPTH: usize = 4;

pub fn pack(files: &mut dyn Iterator<Item = File>) -> Result<Vec<u8>> {
    let mut write = || -> std::io::Result<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for file in &mut *files {
            archive.start_file(file.name, SimpleFileOptions::DEFAULT)?;
            archive.write_all(&file.bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    write().map_err(|error| Error::failed(format!("Cannot make the archive: {error}.")))
}

/// The files, with each archive replaced by what it holds, and each workbook by its sheets as text. NumPy's arrays are
/// named for their role and the archive for its circuit, so they keep both, as `run_Z.npz/labels.npy`.
pub fn unpack(files: &[File]) -> Result<Vec<Cow<'_, File>>> {
    let mut total = files.iter().map(|file| file.bytes.len() as f64).sum();
    require_size(total)?;
    let (mut unpacked, is_alone) = (Vec::new(), files.iter().filter(|file| is_archive(file)).count() == 1);
    for file in files {
        open(Cow::Borrowed(file), is_alone, 0, &mut total, &mut unpacked)?;
    }
    Ok(unpacked)
}

fn is_archive(file: &File) -> bool {
    let is_named_so = ["zip", "npz", "xlsx"].iter().any(|extension| file.has_extension(extension));
    let is_other = ["b8", "docx", "pptx"].iter().any(|extension| file.has_extension(extension));
    is_named_so || file.bytes.starts_with(b"PK\x03\x04") && !is_other
}

fn open<'a>(
    file: Cow<'a, File>,
    is_alone: bool,
    depth: usize,
    total: &mut f64,
    unpacked: &mut Vec<Cow<'a, File>>,
) -> Result<()> {
    if !is_archive(&file) {
        unpacked.push(file);
        return Ok(());
    }
    if depth == MOST_DEPTH {
        return Err(file.refuse(format!("it lies within {MOST_DEPTH} other archives. Unzip them.")));
    }
    // An archive within another is held beside its contents, so it still counts.
    *total -= if depth == 0 { file.bytes.len() as f64 } else { 0.0 };
    let members = members(&file, total)?;
    if members.iter().any(|member| ["[Content_Types].xml", "mimetype"].contains(&member.name.as_str())) {
        // A bundle without the readers is never given a file.
        #[cfg(any(feature = "files", not(target_arch = "wasm32")))]
        unpacked.extend(super::intake::workbook::sheets(&file, total)?.into_iter().map(Cow::Owned));
        return Ok(());
    }
    for mut member in members {
        if !is_alone || file.has_extension("npz") {
            member.name = format!("{}/{}", file.name, member.name);
        }
        open(Cow::Owned(member), false, depth + 1, total, unpacked)?;
    }
    Ok(())
}

/// What an archive holds, as it stands. `total` counts the bytes unpacked so far.
pub fn members(file: &File, total: &mut f64) -> Result<Vec<File>> {
    let damaged =
        || file.refuse("this archive is cut short, damaged or locked. Unzip it, and give the files.");
    let mut archive = ZipArchive::new(Cursor::new(&file.bytes[..])).map_err(|_| damaged())?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| damaged())?;
        let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if path.ends_with('/') || is_hidden(&path) {
            continue;
        }
        *total += entry.size() as f64;
        require_size(*total)?;
        // One byte more than is promised makes the reader check the sum, and shows a size that lies.
        let (size, mut bytes) = (entry.size(), Vec::with_capacity(entry.size() as usize));
        if entry.take(size + 1).read_to_end(&mut bytes).ok() != Some(size as usize) {
            return Err(damaged());
        }
        members.push(File::new(path, bytes));
    }
    Ok(members)
}
