//! The Clifford gates that Stim has names for.

use super::{Axis, Clifford};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StimGate {
    pub name: &'static str,
    /// 1 or 2.
    pub qubits: usize,
    pub action: Clifford,
}

/// `images` spells what X and Z become on the first qubit, then on the second if there is one.
const fn gate(name: &'static str, images: &str) -> StimGate {
    let (letters, mut action) = (images.as_bytes(), Clifford { images: [0; 4], signs: 0 });
    let (mut index, mut generator, mut qubits) = (0, 0, 0);
    while index < letters.len() {
        match letters[index] {
            b' ' => (generator, qubits) = (generator + 1, 0),
            b'-' => action.signs |= 1 << generator,
            letter => {
                let (x, z) = (matches!(letter, b'X' | b'Y'), matches!(letter, b'Y' | b'Z'));
                action.images[generator] |= (x as u8 + 2 * z as u8) << (2 * qubits);
                qubits += 1;
            }
        }
        index += 1;
    }
    if qubits == 1 {
        (action.images[2], action.images[3]) = (4, 8);
    }
    StimGate { name, qubits, action }
}

/// The familiar ones come first, as in the page's menu.
pub static STIM_GATES: &[StimGate] = &[
    gate("H", "Z X"),
    gate("S", "Y Z"),
    gate("X", "X -Z"),
    gate("Y", "-X -Z"),
    gate("Z", "-X Z"),
    gate("S_DAG", "-Y Z"),
    gate("SQRT_X", "X -Y"),
    gate("SQRT_X_DAG", "X Y"),
    gate("SQRT_Y", "-Z X"),
    gate("SQRT_Y_DAG", "Z -X"),
    gate("H_XY", "Y -Z"),
    gate("H_YZ", "-X Y"),
    gate("H_NXY", "-Y -Z"),
    gate("H_NXZ", "-Z -X"),
    gate("H_NYZ", "-X -Y"),
    gate("C_XYZ", "Y X"),
    gate("C_ZYX", "Z Y"),
    gate("C_NXYZ", "-Y -X"),
    gate("C_XNYZ", "-Y X"),
    gate("C_XYNZ", "Y -X"),
    gate("C_NZYX", "-Z -Y"),
    gate("C_ZNYX", "Z -Y"),
    gate("C_ZYNX", "-Z Y"),
    gate("I", "X Z"),
    gate("CX", "XX ZI IX ZZ"),
    gate("XCZ", "XI ZZ XX IZ"),
    gate("CZ", "XZ ZI ZX IZ"),
    gate("SWAP", "IX IZ XI ZI"),
    gate("ISWAP", "ZY IZ YZ ZI"),
    gate("CY", "XY ZI ZX ZZ"),
    gate("XCX", "XI ZX IX XZ"),
    gate("XCY", "XI ZY XX XZ"),
    gate("YCX", "XX ZX IX YZ"),
    gate("YCY", "XY ZY YX YZ"),
    gate("YCZ", "XZ ZZ YX IZ"),
    gate("ISWAP_DAG", "-ZY IZ -YZ ZI"),
    gate("CXSWAP", "XX IZ XI ZZ"),
    gate("SWAPCX", "IX ZZ XX ZI"),
    gate("CZSWAP", "ZX IZ XZ ZI"),
    gate("SQRT_XX", "XI -YX IX -XY"),
    gate("SQRT_XX_DAG", "XI YX IX XY"),
    gate("SQRT_YY", "-ZY XY -YZ YX"),
    gate("SQRT_YY_DAG", "ZY -XY YZ -YX"),
    gate("SQRT_ZZ", "YZ ZI ZY IZ"),
    gate("SQRT_ZZ_DAG", "-YZ ZI -ZY IZ"),
    gate("II", "XI ZI IX IZ"),
];

/// Other names that Stim takes, each with the usual one.
const ALIASES: [(&str, &str); 8] = [
    ("CNOT", "CX"),
    ("ZCX", "CX"),
    ("ZCY", "CY"),
    ("ZCZ", "CZ"),
    ("SWAPCZ", "CZSWAP"),
    ("H_XZ", "H"),
    ("SQRT_Z", "S"),
    ("SQRT_Z_DAG", "S_DAG"),
];

impl StimGate {
    /// In either letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
        let name = alias.map_or(name, |(_, usual)| usual);
        STIM_GATES.iter().find(|gate| gate.name.eq_ignore_ascii_case(name))
    }

    /// For a controlled Pauli, the axis of each qubit: CX is Z and X, and XCY is X and Y.
    pub fn controls(&self) -> Option<[Axis; 2]> {
        let (control, target) = match *self.name.as_bytes() {
            [b'C', target] => (b'Z', target),
            [control, b'C', target] => (control, target),
            _ => return None,
        };
        Some([Axis::from_letter(control.into())?, Axis::from_letter(target.into())?])
    }

    /// The named gate that an [`super::Instruction::Clifford`] is, if any.
    pub fn of(action: Clifford, [first, second]: [usize; 2]) -> Option<&'static Self> {
        STIM_GATES.iter().find(|gate| gate.action == action && (gate.qubits == 1) == (first == second))
    }
}
