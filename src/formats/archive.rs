//! Zip archives, which NumPy's `.npz` files are too.

use super::{File, is_data, require_size};
use crate::error::{Error, Result};
use std::{
    borrow::Cow,
    io::{Cursor, Read, Write},
};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

/// Uncompressed, since a compressor would add to the page's download.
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

/// The files, with each archive replaced by what it holds.
pub fn unpack(files: &[File]) -> Result<Vec<Cow<'_, File>>> {
    let mut total = files.iter().map(|file| file.bytes.len() as f64).sum();
    require_size(total)?;
    let mut unpacked = Vec::new();
    for file in files {
        if file.has_extension("zip") || file.bytes.starts_with(b"PK\x03\x04") && !file.has_extension("b8") {
            total -= file.bytes.len() as f64;
            unpacked.extend(members(file, &mut total)?.into_iter().map(Cow::Owned));
        } else {
            unpacked.push(Cow::Borrowed(file));
        }
    }
    Ok(unpacked)
}

fn members(file: &File, total: &mut f64) -> Result<Vec<File>> {
    let damaged =
        || file.refuse("this archive is cut short, damaged or locked. Unzip it, and give the files.");
    let mut archive = ZipArchive::new(Cursor::new(&file.bytes[..])).map_err(|_| damaged())?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index_raw(index).map_err(|_| damaged())?;
        let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if path == "[Content_Types].xml" || path == "mimetype" {
            return Err(file.refuse("this is a workbook. Save the sheet as “CSV UTF-8”."));
        }
        let name = path.rsplit(['/', '\\']).next().unwrap_or("");
        if !is_data(name) {
            continue;
        }
        *total += entry.size() as f64;
        require_size(*total)?;
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).map_err(|_| damaged())?;
        if entry.compression() != CompressionMethod::STORE {
            let deflated = std::mem::replace(&mut bytes, vec![0; entry.size() as usize]);
            miniz_oxide::inflate::decompress_slice_iter_to_slice(
                &mut bytes,
                [&deflated[..]].into_iter(),
                false,
                true,
            )
            .map_err(|_| damaged())?;
        }
        if crc32fast::hash(&bytes) != entry.crc32() {
            return Err(damaged());
        }
        // NumPy's members are named for their role, and the archive for its circuit.
        members.push(File::new(
            if file.has_extension("npz") { format!("{}.{name}", file.name) } else { name.into() },
            bytes,
        ));
    }
    Ok(members)
}
