//! The polarisation that each photon's analyser passes, from the ways in which laboratories write it down.

use crate::two_qubit::{Complex, Ket};

/// The amplitudes of H and V, of any length.
pub type Polarisation = [Complex; 2];

pub fn ket([first, second]: [Polarisation; 2]) -> Ket {
    Ket::from_fn(|index, _| first[index / 2] * second[index % 2])
}

/// What the analyser's other port passes.
pub fn orthogonal([horizontal, vertical]: Polarisation) -> Polarisation {
    [-vertical.conj(), horizontal.conj()]
}

/// R and L are those of James et al., Phys. Rev. A 64, 052312. Swapping them conjugates the state, and changes
/// neither its negativity nor its fidelity.
fn of_letter(letter: char) -> Option<Polarisation> {
    let (one, i) = (Complex::from(1.0), Complex::i());
    Some(match letter.to_ascii_uppercase() {
        'H' => [one, 0.0.into()],
        'V' => [0.0.into(), one],
        'D' | 'P' => [one, one],
        'A' | 'M' => [one, -one],
        'R' => [one, -i],
        'L' => [one, i],
        _ => return None,
    })
}

/// One or two symbols, without the punctuation of `|HV>`, `H-V` or `X⊗Z`.
fn symbols<T>(cell: &str, punctuation: &str, read: impl Fn(char) -> Option<T>) -> Option<Vec<T>> {
    let symbols =
        cell.chars().filter(|&letter| !"|<>⟨⟩():=_/ ',⊗".contains(letter) && !punctuation.contains(letter));
    symbols.take(3).map(read).collect::<Option<Vec<_>>>().filter(|symbols| (1..=2).contains(&symbols.len()))
}

pub fn letters(cell: &str) -> Option<Vec<Polarisation>> {
    symbols(cell, "-", of_letter)
}

/// Each one's index among I, X, Y and Z.
pub fn paulis(cell: &str) -> Option<Vec<usize>> {
    symbols(cell, "-", |letter| "IXYZ".find(letter.to_ascii_uppercase()))
}

/// The eigenstate for +1, with H as |0⟩.
pub fn of_pauli(index: usize) -> Option<Polarisation> {
    of_letter(['?', 'D', 'L', 'H'][index])
}

/// For each qubit, whether it gave −1, which is bit 1: `01`, `+-`, or for one qubit `-1` and `+1`.
pub fn outcomes(cell: &str) -> Option<Vec<bool>> {
    let cell = if ["-1", "+1"].contains(&cell) { &cell[..1] } else { cell };
    symbols(cell, "", |symbol| "0+1-".find(if symbol == '−' { '-' } else { symbol }).map(|index| index > 1))
}

/// Of a column named as `01`, `N++` or `counts_10`.
pub fn outcomes_named(name: &str) -> Option<[bool; 2]> {
    outcomes(name.trim_start_matches(char::is_alphabetic))?
        .try_into()
        .ok()
        .filter(|_| !name.ends_with("+1") && !name.ends_with("-1"))
}

/// At an angle from the horizontal, in radians.
pub fn linear(angle: f64) -> Polarisation {
    let (sin, cos) = libm::sincos(angle);
    [cos.into(), sin.into()]
}

/// What a waveplate, with its fast axis at `angle`, turns into `after`. The slow part lags by the phase `lag`.
fn before_plate(after: Polarisation, angle: f64, lag: Complex) -> Polarisation {
    let (fast, slow) = (linear(angle), orthogonal(linear(angle)));
    let along = |axis: Polarisation| axis[0] * after[0] + axis[1] * after[1];
    [0, 1].map(|part| fast[part] * along(fast) + slow[part] * along(slow) * lag.conj())
}

/// What passes these plates and then a horizontal polariser. The light meets `first` before the half-wave plate, and
/// `last` after it; both are quarter-wave plates.
pub fn behind_plates(first: Option<f64>, half: f64, last: Option<f64>) -> Polarisation {
    let plates = [(last, Complex::i()), (Some(half), (-1.0).into()), (first, Complex::i())];
    plates
        .into_iter()
        .fold(linear(0.0), |after, (angle, lag)| angle.map_or(after, |angle| before_plate(after, angle, lag)))
}
