//! The syntax of one statement of Stim's language: a name, a tag, arguments and targets.

use crate::{circuit::Axis, settings::quoted};

/// Their stabilizers take some hundred megabytes.
pub const MOST_QUBITS: usize = 16_384;

/// Why a statement is refused, as a sentence to follow its line's number.
pub type Checked<T> = Result<T, String>;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Qubit {
        site: usize,
        is_negated: bool,
    },
    Pauli {
        site: usize,
        axis: Axis,
        is_negated: bool,
    },
    /// `rec[-1]` is 1 back.
    Record {
        back: usize,
    },
    /// The `*` between the factors of a product.
    Times,
}

pub struct Statement<'a> {
    /// In capitals.
    pub name: String,
    pub has_tag: bool,
    /// What stands between its brackets.
    arguments: Option<&'a str>,
    /// The rest of the line, with any comment.
    pub rest: &'a str,
}

/// Splits off a leading pair of brackets, and gives what they hold.
fn enclosed<'a>(text: &mut &'a str, [open, close]: [char; 2]) -> Checked<Option<&'a str>> {
    let Some(inside) = text.trim_start().strip_prefix(open) else { return Ok(None) };
    let (inside, rest) = inside.split_once(close).ok_or_else(|| format!("the “{open}” is not closed."))?;
    *text = rest;
    Ok(Some(inside))
}

/// Digits alone. A number too large to hold is past every limit.
pub fn whole_number(text: &str) -> Option<u64> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(u64::MAX))
}

impl<'a> Statement<'a> {
    /// `text` begins with the name.
    pub fn read(text: &'a str) -> Checked<Self> {
        let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let (name, mut rest) = text.split_at(end.unwrap_or(text.len()));
        if name.is_empty() {
            return Err(format!("{} does not begin with the name of an instruction.", quoted(text)));
        }
        let has_tag = enclosed(&mut rest, ['[', ']'])?.is_some();
        let arguments = enclosed(&mut rest, ['(', ')'])?;
        Ok(Self { name: name.to_ascii_uppercase(), has_tag, arguments, rest })
    }

    /// Its arguments, of which there must be one of `counts`.
    pub fn chances(&self, counts: &[usize]) -> Checked<Vec<f64>> {
        let name = &self.name;
        let items = Vec::from_iter(self.arguments.into_iter().flat_map(|inside| inside.split(',')));
        if !counts.contains(&items.len()) {
            return Err(match counts[counts.len() - 1] {
                0 => format!("{name} takes nothing in brackets."),
                1 => format!("{name} takes one probability in brackets, as in {name}(0.01)."),
                count => format!("{name} takes {count} probabilities in brackets, not {}.", items.len()),
            });
        }
        let mut chances = Vec::new();
        for item in items {
            let chance = item.trim().parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
            chances.push(
                chance.ok_or_else(|| {
                    format!("{name} needs a probability from 0 to 1, not {}.", quoted(item))
                })?,
            );
        }
        // Stim allows as much for rounding.
        if chances.iter().sum::<f64>() > 1.0 + 1e-7 {
            return Err(format!("the probabilities of {name} add up to more than 1."));
        }
        Ok(chances)
    }

    pub fn targets(&self) -> Checked<Vec<Target>> {
        let mut targets = Vec::new();
        for (index, part) in self.rest.split('#').next().unwrap_or_default().split('*').enumerate() {
            targets.extend((index > 0).then_some(Target::Times));
            for word in part.split_whitespace() {
                targets.push(self.target(word)?);
            }
        }
        Ok(targets)
    }

    fn target(&self, word: &str) -> Checked<Target> {
        let unknown = || {
            let cause = if word.starts_with("sweep") { ": the lab has no sweep bits" } else { "" };
            format!("{} cannot take the target {}{cause}.", self.name, quoted(word))
        };
        if let Some(back) = word.strip_prefix("rec[-").and_then(|rest| whole_number(rest.strip_suffix(']')?))
        {
            return Ok(Target::Record { back: usize::try_from(back).unwrap_or(usize::MAX) });
        }
        let (is_negated, rest) = word.strip_prefix('!').map_or((false, word), |rest| (true, rest));
        let axis = rest.chars().next().and_then(Axis::from_letter);
        let digits = &rest[usize::from(axis.is_some())..];
        let site = whole_number(digits).ok_or_else(unknown)?;
        if site >= MOST_QUBITS as u64 {
            return Err(format!(
                "qubit {} is past the limit: they are numbered from 0 to {}.",
                quoted(digits),
                MOST_QUBITS - 1
            ));
        }
        let site = site as usize;
        Ok(axis.map_or(Target::Qubit { site, is_negated }, |axis| Target::Pauli { site, axis, is_negated }))
    }
}

/// Some targets of the instruction `name`.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub name: &'a str,
    pub list: &'a [Target],
}

impl<'a> Targets<'a> {
    /// One at a time, or in pairs.
    pub fn groups(self, size: usize) -> Checked<impl Iterator<Item = Self>> {
        if !self.list.len().is_multiple_of(size) {
            return Err(format!("{} takes its targets in pairs, and has {}.", self.name, self.list.len()));
        }
        Ok(self.list.chunks(size).map(move |list| Self { list, ..self }))
    }

    /// A group's sites, of which a single one is named twice, and whether it has an odd number of `!`.
    pub fn signed_sites(self) -> Checked<([usize; 2], bool)> {
        match *self.list {
            [Target::Qubit { site, is_negated }] => Ok(([site; 2], is_negated)),
            [
                Target::Qubit { site, is_negated },
                Target::Qubit { site: other, is_negated: is_other_negated },
            ] => {
                let sites = (site != other).then_some(([site, other], is_negated != is_other_negated));
                sites.ok_or_else(|| format!("{} is given qubit {site} twice in one pair.", self.name))
            }
            _ => Err(format!(
                "{} takes the numbers of qubits here. A bit of the record may only be the control of CX, CY or CZ.",
                self.name
            )),
        }
    }

    pub fn sites(self) -> Checked<[usize; 2]> {
        if self.list.iter().any(|target| matches!(target, Target::Qubit { is_negated: true, .. })) {
            return Err(format!("{} cannot take a target with “!”, which inverts a measurement.", self.name));
        }
        Ok(self.signed_sites()?.0)
    }

    /// The runs of targets that `*` joins.
    pub fn products(self) -> Checked<impl Iterator<Item = &'a [Target]>> {
        let is_times = |target: &Target| *target == Target::Times;
        let products = self.list.chunk_by(move |left, right| is_times(left) || is_times(right));
        let alternates = |product: &[Target]| {
            product.len() % 2 == 1
                && (0..).zip(product).all(|(index, target)| is_times(target) == (index % 2 == 1))
        };
        if products.clone().all(alternates) { Ok(products) } else { Err(self.not_paulis()) }
    }

    pub fn not_paulis(self) -> String {
        format!("{} takes Paulis and their products, such as X0 or X0*Z1.", self.name)
    }
}
