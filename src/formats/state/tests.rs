use super::*;
use crate::{
    formats::tests::respellings,
    tomography::{Assessment, Verdict},
    two_qubit::Complex,
};

fn assess(text: &str) -> std::result::Result<Assessment, String> {
    match read(&[File::new("rho.txt", text)], &mut Intake::default()).map_err(|error| error.message)?.1 {
        Measured::Matrix(matrix) => matrix.assess(),
        Measured::Counts(_) => panic!("read as counts: {text}"),
    }
}

const SHEET: &str = "HH,HV,VH,VV\n0.4,0,0,0.1-0.25i\n0,0.1,0,0\n0,0,0.1,0\n0.1+0.25i,0,0,0.4\n";

#[test]
fn a_matrix_reads_the_same_from_every_program() {
    let printed = [
        "[[0.4+0.j   0. +0.j   0. +0.j   0.1-0.25j]\n [0. +0.j   0.1+0.j   0. +0.j   0. +0.j  ]\n \
         [0. +0.j   0. +0.j   0.1+0.j   0. +0.j  ]\n [0.1+0.25j 0. +0.j   0. +0.j   0.4+0.j  ]]",
        "array([[0.4+0.j, 0j, 0j,\n        0.1-0.25j], [0j, 0.1, 0j, 0j], [0, 0, (0.1+0j), 0], [0.1+0.25j, 0, 0, 4e-1]])",
        "rho =\n\n   0.4000 + 0.0000i   0.0000 + 0.0000i   0.0000 + 0.0000i   0.1000 - 0.2500i\n   0  0.1000  0  0\n   \
         0  0  0.1000  0\n   0.1000 + 0.2500i   0.0000 + 0.0000i   0.0000 + 0.0000i   0.4000 + 0.0000i\n",
        "rho =\n  Columns 1 through 3\n   0.4000  0  0\n   0  0.1000  0\n   0  0  0.1000\n   0.1000 + 0.2500i  0  0\n\n  \
         Column 4\n   0.1000 - 0.2500i\n   0\n   0\n   0.4000\n",
        "rho = [0.4 0 0 0.1-0.25i; 0 0.1 0 0; 0 0 0.1 0; 0.1+0.25i 0 0 0.4];",
        "Out[3]= {{2/5, 0, 0, 1/10 - I/4}, {0, 1.*^-1, 0, 0}, {0, 0, 0.1`, 0}, {0.1 + 0.25 I, 0, 0, 2/Sqrt[25]}}",
        SHEET.split_once('\n').unwrap().1,
        &SHEET.replace("HH,HV,VH,VV", "Bell state, 2024"),
    ];
    for (change, text) in
        printed.map(|text| ("as printed", text.to_owned())).into_iter().chain(respellings(SHEET))
    {
        let found = assess(&text).unwrap_or_else(|cause| panic!("{change}: {cause}\n{text}"));
        assert!((found.state.matrix()[(0, 3)] - Complex::new(0.1, -0.25)).norm_sqr() < 1e-20, "{text}");
        assert!((found.state.negativity() - (0.0725_f64.sqrt() - 0.1)).abs() < 1e-10, "{text}");
        assert_eq!(found.verdict, Verdict::Entangled, "{text}");
    }
}

fn x_state(outer: &str, inner: &str, corner: &str) -> String {
    format!("{outer} 0 0 {corner}\n0 {inner} 0 0\n0 0 {inner} 0\n{corner} 0 0 {outer}")
}

#[test]
fn the_verdict_allows_for_the_digits_typed() {
    for (text, verdict) in [
        (x_state("1/2", "0", "1/2"), Verdict::Entangled),
        (x_state("0.5", "0", "0.5"), Verdict::Entangled),
        (x_state("1/3", "1/6", "1/6"), Verdict::Separable),
        (x_state("1", "0", "0").replace("0 0 0 1", "0 0 0 0"), Verdict::Separable),
        (x_state("0.25", "0.25", "0"), Verdict::Separable),
        (x_state("0.33", "0.17", "0.17"), Verdict::Undecided),
        (x_state("0.333", "0.166", "0.167"), Verdict::Undecided),
        (x_state("0.3335", "0.1665", "0.1670"), Verdict::Entangled),
    ] {
        assert_eq!(assess(&text).unwrap().verdict, verdict, "{text}");
    }
}

#[test]
fn what_is_no_state_or_no_matrix_is_told_why() {
    for (text, expected) in [
        (x_state("0.50", "0.25", "0"), "its trace is 1.5, not 1"),
        (x_state("0.5", "0", "0.6"), "negative eigenvalue −0.1"),
        (x_state("0.50", "0", "0.25i"), "not Hermitian: entry (1, 4)"),
        (x_state("0.5", "half", "0"), "line 2: entry 2 of row 2 is “half”"),
        (x_state("0.5", "nan", "0"), "line 2"),
        ("1 0 0 0\n0 0 0\n0 0 0 0\n0 0 0 0".into(), "line 2: row 2 has 3 numbers"),
        ("1 0 0 0\n0 0 0 0\n0 0 0 0".into(), "line 3: the matrix ends after 3 rows"),
        ("[[1, 0, 0, 0],\n[0, 0".into(), "line 2: a bracket is still open"),
    ] {
        let message = assess(&text).err().unwrap();
        assert!(message.contains(expected), "{message}");
    }
}

fn counts_in(text: &str) -> Result<Vec<(crate::two_qubit::Ket, f64)>> {
    match read(&[File::new("counts.csv", text)], &mut Intake::default())?.1 {
        Measured::Counts(counts) => Ok(counts.iter().map(|count| (count.ket, count.count)).collect()),
        Measured::Matrix(_) => panic!("read as a matrix: {text}"),
    }
}

#[test]
fn counts_read_the_same_however_they_were_saved() {
    let clean = "setting,counts\nHH,3474\nHV,32\nVD,1702\nDR,1691\nRL,3358\nAA,0\n";
    let expected = counts_in(clean).unwrap();
    assert_eq!(expected[3].0.as_slice(), [1.0.into(), -Complex::i(), 1.0.into(), -Complex::i()]);
    let others = [
        "{'HH': 3474, 'HV': 32, 'VD': 1702, 'DR': 1691, 'RL': 3358, 'AA': 0}",
        "h h 3474\nh v 32\nv d 1702\nd r 1691\nr l 3358\na a 0",
        "1,0,0,3474,1,0,1,0\n1,0,0,32,1,0,0,1\n1,0,0,1702,0,1,1,1\n1,0,0,1691,1,1,1,-1i\n1,0,0,3358,1,-1i,1,1i\n1,0,0,0,1,-1,1,-1",
    ];
    for (change, text) in others.map(|text| (text, text.to_owned())).into_iter().chain(respellings(clean)) {
        assert_eq!(counts_in(&text).as_ref(), Ok(&expected), "{change}");
    }
    for (damage, cause) in
        [("HQ,32", "has no setting"), ("HV,-3", "must be from 0"), ("HV,many", "“many”"), ("HV", "1 value")]
    {
        let message = counts_in(&clean.replace("HV,32", damage)).unwrap_err().message;
        assert!(message.contains("line 3") && message.contains(cause), "{message}");
    }
}
