//! Shots as JSON: counts, memory, a list for each register, and the results of whole jobs that hold those.

use super::{
    Block, Context, Ensemble, Rows,
    columns::LABEL,
    names::Name,
    rows::Coding,
    strings::{format_name, is_bit_string, whole_count, width_of, write_bits},
};
use crate::{
    error::{Error, Result},
    formats::{
        File, Intake, MOST_BYTES,
        intake::{
            Attempt,
            json::{Document, Json},
            listed,
            names::{is_among, plain},
            npy::Array,
        },
        layout::read_axis,
        require_size,
        text::{plural, quoted},
    },
    shots::bits,
};
use base64::Engine;
use std::io::Read;

/// IBM's runtime puts its shots eight levels down.
const MOST_LEVELS: usize = 12;

/// More registers, or more keys beside the shots, than any result has.
const MOST_KEYS: usize = 100_000;

/// A shorter list of 0 and 1 is more likely a vector, or a list of qubits.
const FEWEST_BARE_SHOTS: usize = 10;

/// What wraps or describes a result, and is not worth naming as unused.
const BOOKKEEPING: &str = "__type__ metadata header field_names shape shots success status num_bits";

struct Reader<'a> {
    context: Context<'a>,
    document: &'a Document<'a>,
    intake: &'a mut Intake,
    unused: Vec<String>,
}

pub fn read(context: Context, document: &Document, intake: &mut Intake) -> Attempt<Vec<Block>> {
    let mut reader = Reader { context, document, intake, unused: Vec::new() };
    let (blocks, mut unused) = (reader.find(document.root(), None, 0)?, reader.unused);
    if blocks.is_empty() {
        if let Some(table) = document.root().to_table() {
            return super::columns::read(context, &table, intake);
        }
        return Err(context.file.stray(
            "this JSON holds no shots: no counts such as {\"1 011\": 52}, and no list of bit strings.",
        ));
    }
    unused.sort();
    unused.dedup();
    intake.note_unused(context.file, &unused);
    Ok(blocks)
}

/// As a key, a tuple of bits has come to be `(011)`.
fn is_shot(text: &str) -> bool {
    !text.is_empty() && is_bit_string(text.trim_matches(['(', ')'])) || text.starts_with("0x")
}

/// One classical register's shots.
#[derive(Clone, Copy)]
struct Register<'a> {
    /// A list, or the text of a packed array.
    shots: Json<'a>,
    bits: Option<usize>,
}

impl<'a> Register<'a> {
    fn of(value: Json<'a>) -> Option<Self> {
        let is_outcome = |item: Json| ["0", "1", "-1", "true", "false"].contains(&&*item.text());
        let is_shots = |list: Json| {
            list.items().next().is_some_and(|first| {
                first.is_string() && is_shot(&first.text())
                    || first.items().next().is_some()
                        && list.items().take(3).flat_map(Json::items).all(is_outcome)
            })
        };
        if is_shots(value)
            || value.items().nth(FEWEST_BARE_SHOTS - 1).is_some() && value.items().all(is_outcome)
        {
            return Some(Self { shots: value, bits: None });
        }
        // As `RuntimeEncoder` saves a `BitArray`, or as IBM's service returns one.
        let inner = value.get("__value__").unwrap_or(value);
        let bits = inner.get("num_bits")?.number().filter(|bits| (1.0..1e8).contains(bits))? as usize;
        let shots = inner.get("samples").or_else(|| inner.get("array")?.get("__value__"))?;
        Some(Self { shots, bits: Some(bits) })
    }
}

impl Reader<'_> {
    /// All the shots at or below a value. `width` is that of a shot, if a header above has said.
    fn find(&mut self, value: Json, mut width: Option<usize>, level: usize) -> Result<Vec<Block>> {
        if level > MOST_LEVELS || value.is_scalar() {
            return Ok(Vec::new());
        }
        if value.entries().next().is_some_and(|(key, count)| is_shot(&key) && count.is_scalar()) {
            return Ok(vec![self.counts(value, width)?]);
        }
        if let Some(register) = Register::of(value)
            .filter(|register| register.shots.items().next().is_none_or(|first| first.number().is_none()))
        {
            return Ok(vec![
                self.registers(vec![("".into(), Register { bits: register.bits.or(width), ..register })])?,
            ]);
        }
        if value.is_list() {
            let mut blocks = Vec::new();
            for (index, item) in value.items().enumerate().filter(|(_, item)| item.is_dictionary()) {
                let found = self.find(item, width, level + 1)?;
                blocks.extend(
                    found.into_iter().map(|block| Block { circuit: Some(index.to_string()), ..block }),
                );
            }
            if let [only] = &mut blocks[..] {
                only.circuit = None;
            }
            return Ok(blocks);
        }
        let header = value.get("header");
        width = header
            .and_then(|header| header.get("memory_slots")?.number())
            .map(|bits| bits.clamp(1.0, 1e8) as usize)
            .or(width);
        let entries: Vec<_> = value.entries().take(MOST_KEYS).collect();
        let whole = ["counts", "memory"]
            .iter()
            .find_map(|name| entries.iter().position(|(key, shots)| key == name && !shots.is_scalar()));
        let (mut blocks, mut registers, mut holders) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (key, inner)) in
            entries.iter().enumerate().filter(|(_, (key, _))| !is_among(BOOKKEEPING, key))
        {
            let is_named_shots = Name::of(key).axis.is_some();
            let found = match Register::of(*inner) {
                _ if whole.is_some_and(|whole| whole != index) => Vec::new(),
                Some(register)
                    if whole.is_none() && !is_named_shots && !self.intake.is_given("unused", key) =>
                {
                    registers.push((key.to_string(), register));
                    continue;
                }
                _ if self.intake.is_given("unused", key) => Vec::new(),
                _ => self.find(*inner, width, level + 1)?,
            };
            if found.is_empty() {
                self.unused.extend((!is_among("axis basis l p", &plain(key))).then(|| key.to_string()));
            } else if !is_named_shots {
                holders.push(key.to_string());
            }
            blocks.extend(found.into_iter().map(|block| match read_axis(key) {
                Some(axis) => Block { axis: Some(axis), ..block },
                None => {
                    Block { own_name: block.own_name.or(is_named_shots.then(|| key.to_string())), ..block }
                }
            }));
        }
        if holders.len() + usize::from(!registers.is_empty()) > 1 {
            holders.extend(registers.into_iter().map(|(name, _)| name));
            let question = format!(
                "has separate shots under {}. Counts of single registers have lost which outcomes went together: save \
                 join_data().get_counts(). If they are circuits, end each name in _X, _Y or _Z. To leave one out, set columns=unused:{}.",
                listed(&holders),
                holders[0]
            );
            return Err(self.context.file.ask("columns", &question));
        }
        if !registers.is_empty() {
            blocks.push(self.registers(registers)?);
        }
        let name = header
            .or_else(|| value.get("metadata")?.get("circuit_metadata"))
            .and_then(|about| about.get("name"));
        let name = name.map(Json::text).filter(|name| Name::of(name).axis.is_some());
        let axis = value.get("axis").or_else(|| value.get("basis")).and_then(|axis| read_axis(&axis.text()));
        let [sites, rate] = ["L", "p"].map(|name| value.get(name).and_then(Json::number));
        for block in &mut blocks {
            block.own_name = block.own_name.take().or(name.as_deref().map(str::to_owned));
            block.axis = block.axis.or(axis);
            let stated = Ensemble { sites: sites.map(|sites| sites as usize), rate, ..Ensemble::default() };
            block.ensemble = std::mem::take(&mut block.ensemble).or(stated);
        }
        Ok(blocks)
    }

    fn refuse(&self, index: usize, value: Json, cause: String) -> Error {
        self.context
            .file
            .refuse_line(self.document.line_of(value), format!("in entry {}, {cause}", index + 1))
    }

    fn width_of(&self, first: &str, stated: Option<usize>) -> Result<usize> {
        match stated {
            _ if !first.starts_with("0x") => Ok(width_of(first.trim_matches(['(', ')']))),
            Some(width) => Ok(width),
            None => self.context.stated_width(),
        }
    }

    fn counts(&self, counts: Json, width: Option<usize>) -> Result<Block> {
        let first = counts.entries().next().map(|(key, _)| key).unwrap_or_default();
        let (width, is_reversed) =
            (self.width_of(&first, width)?, self.context.is_reversed(Some(!first.starts_with('(')))?);
        let mut rows = self.context.rows(width, counts.entries().count())?;
        for (index, (string, count)) in counts.entries().enumerate() {
            let whole = count.number().and_then(whole_count);
            let not_whole = || format!("its count {} is not a whole number of shots.", quoted(&count.text()));
            (whole.ok_or_else(not_whole))
                .and_then(|whole| {
                    write_bits(rows.push(Some(whole)), 0..width, string.trim_matches(['(', ')']), is_reversed)
                })
                .map_err(|cause| self.refuse(index, count, format!("{}: {cause}", quoted(&string))))?;
        }
        Ok(Block::bare(format_name(is_reversed), rows, is_reversed))
    }

    /// The record's registers follow one another in the order of the file, and the label's comes last.
    fn registers(&mut self, mut registers: Vec<(String, Register)>) -> Result<Block> {
        let file = self.context.file;
        let given = registers.iter().position(|(name, _)| self.intake.is_given(LABEL.name, name));
        let named = || registers.iter().position(|(name, _)| super::columns::is_label(&plain(name)));
        let label = given.or_else(named).filter(|_| registers.len() > 1).map(|index| registers.remove(index));
        let label_name = label.as_ref().map(|(name, _)| format!("register {name}"));
        // Some tools sort names by their letters, which puts m10 before m2.
        if let Some(order) =
            super::columns::numbered_order(&Vec::from_iter(registers.iter().map(|(name, _)| plain(name))))
        {
            registers = order.into_iter().map(|index| registers[index].clone()).collect();
        }
        registers.extend(label);
        let mut parts = Vec::new();
        for (_, register) in &registers {
            parts.push(if register.shots.is_list() {
                self.list(*register)?
            } else {
                self.packed(*register)?
            });
        }
        let shots = parts[0].0.counted().count();
        if let Some(other) = parts.iter().position(|(rows, _)| rows.counted().count() != shots) {
            let (first, name) = (quoted(&registers[0].0), quoted(&registers[other].0));
            let question = format!(
                "has {} under {first}, and another number under {name}. To leave one out, set columns=unused:NAME.",
                plural(shots, "shot")
            );
            return Err(file.ask("columns", &question));
        }
        let (last_width, is_reversed) = (
            parts[parts.len() - 1].0.width,
            parts.iter().max_by_key(|(rows, _)| rows.width).is_some_and(|part| part.1),
        );
        if let Some(name) = label_name.as_ref().filter(|_| last_width > 1) {
            return Err(file.refuse(format!("its {name} has {last_width} bits, and a label has one.")));
        }
        let rows = if parts.len() == 1 { parts.remove(0).0 } else { self.side_by_side(&parts, shots)? };
        let label = label_name.map(|name| (rows.width - 1, name));
        Ok(Block { label, ..Block::bare(if is_reversed { "Qiskit" } else { "JSON" }, rows, is_reversed) })
    }

    fn side_by_side(&self, parts: &[(Rows, bool)], shots: usize) -> Result<Rows> {
        let mut rows = self.context.rows(parts.iter().map(|(rows, _)| rows.width).sum(), shots)?;
        let mut sources: Vec<_> = parts.iter().map(|(rows, _)| (rows.width, rows.counted())).collect();
        for _ in 0..shots {
            let (row, mut start) = (rows.push(None), 0);
            for (width, source) in &mut sources {
                source
                    .next()
                    .into_iter()
                    .flat_map(|(own, _)| bits::ones(own))
                    .for_each(|bit| bits::flip(row, start + bit));
                start += *width;
            }
        }
        Ok(rows)
    }

    /// Strings run as Qiskit's do, and lists of numbers from left to right. Also gives whether it was read reversed.
    fn list(&self, Register { shots, bits }: Register) -> Result<(Rows, bool)> {
        let first =
            shots.items().next().ok_or_else(|| self.context.file.refuse("a register has no shots."))?;
        let is_reversed = self.context.is_reversed(Some(first.is_string()))?;
        let width = if first.is_string() {
            self.width_of(&first.text(), bits)?
        } else {
            first.items().count().max(1)
        };
        let mut rows = self.context.rows(width, shots.items().count())?;
        let mut coding = Coding::new(if first.is_string() { 0 } else { width });
        for (index, shot) in shots.items().enumerate() {
            let row = rows.push(None);
            let mut store = || {
                if first.is_string() {
                    return write_bits(row, 0..width, &shot.text(), is_reversed);
                }
                let outcomes = shot.items().chain(shot.is_scalar().then_some(shot));
                let mut found = 0;
                for (bit, outcome) in
                    outcomes.inspect(|_| found += 1).enumerate().filter(|&(bit, _)| bit < width)
                {
                    let value = super::columns::outcome(&outcome.text()).unwrap_or(f64::NAN);
                    let stored = coding.store(row, if is_reversed { width - 1 - bit } else { bit }, value);
                    stored.map_err(|cause| format!("it holds {}, {cause}", quoted(&outcome.text())))?;
                }
                if found == width {
                    Ok(())
                } else {
                    Err(format!("this shot has {}, and the first has {width}.", plural(found, "bit")))
                }
            };
            store()
                .map_err(|cause| self.refuse(index, shot, format!("{}: {cause}", quoted(&shot.text()))))?;
        }
        if !first.is_string() {
            rows.flip(&coding.signed_columns());
        }
        Ok((rows, is_reversed))
    }

    /// A `.npy` file of bytes, compressed and in base 64. Each shot is a number with its highest byte first.
    fn packed(&self, Register { shots, bits }: Register) -> Result<(Rows, bool)> {
        let (file, width) = (self.context.file, bits.unwrap_or(1));
        let compressed =
            base64::engine::general_purpose::STANDARD.decode(shots.text().as_bytes()).unwrap_or_default();
        let mut inner = File::new(&file.name, "");
        let read = flate2::read::ZlibDecoder::new(&compressed[..])
            .take(MOST_BYTES as u64 + 1)
            .read_to_end(&mut inner.bytes);
        require_size(read.map_err(|_| file.refuse("a register's array is damaged."))? as f64)?;
        let array = Array::read(&inner)?;
        let (count, length) = match array.shape[..] {
            [count, length] if length == width.div_ceil(8) => (count, length),
            _ => return Err(file.refuse(format!("a register of {width} bits has the shape {:?}. Save one circuit, without a sweep of parameters.", array.shape))),
        };
        let (mut rows, is_reversed) =
            (self.context.rows(width, count)?, self.context.is_reversed(Some(true))?);
        for shot in 0..count {
            let row = rows.push(None);
            for byte in 0..length {
                let value =
                    [array.real(shot * array.strides[0] + (length - 1 - byte) * array.strides[1]) as u8
                        as u64];
                for bit in bits::ones(&value).map(|bit| 8 * byte + bit).filter(|&bit| bit < width) {
                    bits::flip(row, if is_reversed { bit } else { width - 1 - bit });
                }
            }
        }
        Ok((rows, is_reversed))
    }
}
