//! What a network is before it has weights.

use crate::{
    error::{Error, Result},
    limits::OBSERVABLES,
    report::{Column, Row},
    two_qubit::Family,
};
use serde_json::Map;

/// Twice what tomography needs.
pub const MOST_PATHS: usize = 32;
/// Four Hermitian 2×2 matrices span them all.
pub const MOST_KERNELS: usize = 4;

/// Where the kernels come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelSource {
    Learned,
    /// Fixed, in one order for every family.
    Pauli,
    /// Fixed, with Gaussian Pauli coefficients.
    Random,
}

impl KernelSource {
    pub const fn name(self) -> &'static str {
        ["learned", "pauli", "random"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Learned, Self::Pauli, Self::Random].into_iter().find(|source| source.name() == name)
    }
}

/// The dense layers after the observables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// Two hidden layers of squares, which together can be any quartic.
    Square,
    /// The paper's: three ReLU layers for the Werner families, and five for `general`.
    Paper,
}

impl Head {
    pub const fn name(self) -> &'static str {
        ["square", "paper"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Square, Self::Paper].into_iter().find(|head| head.name() == name)
    }
}

/// The paper's structure (m; n₁, n₂), and the states that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    pub family: Family,
    pub paths: usize,
    /// In the first layer, which acts on qubit B, and in the second, on qubit A. Of several, one is the identity.
    pub kernels: [usize; 2],
    pub source: KernelSource,
    pub head: Head,
}

/// One output of a path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Output {
    pub path: usize,
    /// For qubits A and B, its place among that qubit's free kernels; nothing for the fixed identity.
    pub kernels: [Option<usize>; 2],
}

impl Design {
    /// Such as "(9;2,2)".
    pub fn structure(&self) -> String {
        format!("({};{},{})", self.paths, self.kernels[0], self.kernels[1])
    }

    /// Such as "g2 (2;1,1)".
    pub fn name(&self) -> String {
        let source = ["", " Pauli", " random"][self.source as usize];
        format!("{} {}{source}", self.family.name(), self.structure())
    }

    /// How many expectation values the head sees. The constant ⟨I⊗I⟩ is left out.
    pub fn observables(&self) -> usize {
        self.outputs().len()
    }

    /// The accuracy that the paper's text gives.
    pub fn papers_accuracy(&self) -> Option<f64> {
        let accuracy = match (self.family, self.paths, self.kernels) {
            (Family::Werner, 1, [1, 1]) => 0.997,
            (Family::G1, 1, [1, 1]) => 0.998,
            (Family::G2, 2, [1, 1]) => 0.984,
            (Family::G2, 3, [1, 1]) => 0.996,
            (Family::General, 1, [4, 4]) => 0.975,
            (Family::General, 9, [2, 2]) => 0.960,
            (Family::General, 15, [1, 1]) => 0.972,
            _ => return None,
        };
        (self.source == KernelSource::Learned).then_some(accuracy)
    }

    pub fn check(&self) -> Result<()> {
        let count = self.observables();
        if count <= OBSERVABLES {
            return Ok(());
        }
        let message = format!(
            "{} measures {count} observables; the limit is {OBSERVABLES}, and 15 already determine the \
             state. Lower paths or kernels.",
            self.structure()
        );
        Err(Error::in_setting("paths", message))
    }

    /// The kernels of one path that are not the fixed identity, on qubits A and B.
    pub(super) fn free_kernels(&self) -> [usize; 2] {
        [1, 0].map(|layer| (self.kernels[layer] - 1).max(1))
    }

    pub(super) fn outputs(&self) -> Vec<Output> {
        let mut outputs = Vec::new();
        for path in 0..self.paths {
            let [on_a, on_b] = [0, 1].map(|qubit| {
                let free = self.free_kernels()[qubit];
                (0..self.kernels[1 - qubit]).map(move |index| (index < free).then_some(path * free + index))
            });
            for a in on_a {
                let pairs = on_b.clone().map(|b| [a, b]).filter(|&pair| pair != [None, None]);
                outputs.extend(pairs.map(|kernels| Output { path, kernels }));
            }
        }
        outputs
    }

    /// The sizes of the head's layers, from its input to its one output.
    pub(super) fn widths(&self) -> Vec<usize> {
        let hidden: &[usize] = match (self.head, self.family) {
            (Head::Square, Family::General) => &[96, 48],
            (Head::Square, _) => &[16, 8],
            (Head::Paper, Family::General) => &[128, 96, 64, 32],
            (Head::Paper, _) => &[32, 16],
        };
        [&[self.observables()], hidden, &[1]].concat()
    }

    /// In judging one state.
    pub fn multiplications(&self) -> usize {
        let widths = self.widths();
        widths[0] * (16 + widths[0]) + widths.windows(2).map(|pair| pair[0] * pair[1]).sum::<usize>()
    }
}

/// The columns that name it in a table or a saved model. Each is named after the setting that chose it.
impl Column for Design {
    const WIDTH: usize = 6;

    fn write(design: Option<&Self>, row: &mut Map<String, Row>, _: &str) {
        let mut cell =
            |name: &str, value: fn(&Self) -> Row| row.insert(name.into(), design.map(value).into());
        cell("family", |design| design.family.name().into());
        cell("paths", |design| design.paths.into());
        cell("kernels", |design| design.kernels[0].into());
        cell("kernels2", |design| design.kernels[1].into());
        cell("observables", |design| design.source.name().into());
        cell("head", |design| design.head.name().into());
    }

    fn read(row: &Row, _: &str) -> Option<Self> {
        let count = |column, most: usize| {
            u64::read(row, column)
                .filter(|count| (1..=most as u64).contains(count))
                .map(|count| count as usize)
        };
        let design = Self {
            family: Family::named(&String::read(row, "family")?)?,
            paths: count("paths", MOST_PATHS)?,
            kernels: [count("kernels", MOST_KERNELS)?, count("kernels2", MOST_KERNELS)?],
            source: KernelSource::named(&String::read(row, "observables")?)?,
            head: Head::named(&String::read(row, "head")?)?,
        };
        design.check().is_ok().then_some(design)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn design(family: Family, paths: usize, kernels: [usize; 2]) -> Design {
        Design { family, paths, kernels, source: KernelSource::Learned, head: Head::Square }
    }

    #[test]
    fn structures_have_the_outputs_that_the_paper_counts() {
        for (paths, kernels, expected) in [(1, [4, 4], 15), (9, [2, 2], 27), (15, [1, 1], 15), (2, [3, 1], 6)]
        {
            assert_eq!(design(Family::General, paths, kernels).observables(), expected);
        }
    }
}
