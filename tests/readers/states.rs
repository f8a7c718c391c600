use super::*;
use entlab::{
    formats::{Choices, Intake, state},
    two_qubit::{Complex, Ket},
};

#[track_caller]
fn assert_state(settings: &str, files: &[File], negativity: f64, fidelity: Option<f64>) {
    let name = format!("{}: {:.300}", files[0].name, String::from_utf8_lossy(&files[0].bytes));
    let report =
        run(&format!("study=state&{settings}"), files).unwrap_or_else(|error| panic!("{error}\n{name}"));
    let row = &report.table("state")[0];
    assert_eq!(row["verdict"] == "entangled", negativity > 0.0, "{name}\n{row}");
    assert!((number(&report, "state", "negativity") - negativity).abs() < 0.01, "{name}\n{row}");
    assert!(
        fidelity.is_none_or(|fidelity| (number(&report, "state", "fidelity") - fidelity).abs() < 0.01),
        "{name}\n{row}"
    );
}

#[test]
fn files_as_laboratories_save_them_give_their_states() {
    for (name, negativity, fidelity) in [
        ("time_s.csv", 0.0, None),
        ("time_s.xlsx", 0.0, None),
        ("row_numbers.csv", 0.41, None),
        ("run_A.csv", 0.41, None),
        ("singles.csv", 0.41, None),
        ("numpy2_dict.txt", 0.41, None),
        ("numpy2_list.txt", 0.0, Some(0.475)),
        ("pauli_counts.json", 0.361, Some(0.860)),
        ("kwiat.txt", 0.325, Some(0.824)),
        ("kwiat.json", 0.325, Some(0.824)),
        ("real_then_imaginary.txt", 0.2, Some(0.4)),
    ] {
        assert_state("", &case(&format!("states/{name}")), negativity, fidelity);
    }
}

#[test]
fn a_column_that_could_change_the_verdict_is_asked_about() {
    let (singles, rates) = (case("states/singles.csv"), case("states/wide_rates.csv"));
    let singles = file("a.csv", String::from_utf8_lossy(&singles[0].bytes).replace("coinc", "AB"));
    assert_eq!(question("study=state", &singles), "columns");
    assert_state("columns=counts:AB,unused:counts", &singles, 0.41, None);
    for open in ["", "&columns=rate:C4", "&columns=rate:C4,time:samp_period"] {
        assert_eq!(question(&format!("study=state{open}"), &rates), "columns");
    }
    let renamed = String::from_utf8_lossy(&rates[0].bytes).replace("C4", "counts");
    assert_eq!(question("study=state", &file("a.csv", renamed)), "columns");
    let answer = "columns=rate:C4,time:samp_period,repeats:num_samp";
    assert_state(answer, &rates, 0.348, Some(0.848));
    assert_eq!(counts(answer.trim_start_matches("columns="), &rates)[0].1.round(), 6802.0);
}

fn counts(columns: &str, files: &[File]) -> Vec<(Ket, f64)> {
    match state::read(files, &mut Intake::new(Choices::parse(columns, "").unwrap())).unwrap().1 {
        state::Measured::Counts(counts) => {
            counts.iter().map(|count| (count.ket.normalize(), count.count)).collect()
        }
        state::Measured::Matrix(_) => panic!("read as a matrix"),
    }
}

#[test]
fn polariser_angles_give_their_kets() {
    let (ket, count) = counts("", &case("states/chsh.csv"))[5];
    let [alpha, beta] = [45.0_f64, 67.5].map(f64::to_radians);
    let expected = [
        alpha.cos() * beta.cos(),
        alpha.cos() * beta.sin(),
        alpha.sin() * beta.cos(),
        alpha.sin() * beta.sin(),
    ];
    assert!((ket - Ket::from(expected.map(Complex::from))).norm() < 1e-12 && count == 389.0);
    let grid = counts("", &file("grid.csv", ",22.5,67.5\n0,440,81\n45,394,389\n90,92,434\n"));
    assert_eq!(grid[3], (ket, count));
    assert_eq!(
        question(
            "study=state",
            &file("a.csv", "theta1,theta2,counts\n0,11.25,4\n22.5,33.75,5\n45,56.25,6\n")
        ),
        "columns"
    );
}

/// 0.8 of (|HH⟩ + e^{0.5i}|VV⟩)/√2 in white noise, whose negativity is 0.35. The counts are the expected ones.
fn expected(first: [Complex; 2], second: [Complex; 2]) -> f64 {
    let amplitude = (first[0] * second[0]).conj()
        + (first[1] * second[1]).conj() * Complex::new(0.5_f64.cos(), 0.5_f64.sin());
    let norm = |ket: [Complex; 2]| ket[0].norm_sqr() + ket[1].norm_sqr();
    (1e5 * (0.4 * amplitude.norm_sqr() / norm(first) / norm(second) + 0.05)).round()
}

const FIDELITY: f64 = 0.801;

fn ket_of(letter: char) -> [Complex; 2] {
    let (zero, one, i) = (Complex::from(0.0), Complex::from(1.0), Complex::i());
    [[one, zero], [zero, one], [one, one], [one, -one], [one, -i], [one, i]]["HVDARL".find(letter).unwrap()]
}

fn each(letters: &str, row: impl Fn(char, char, f64) -> String) -> String {
    letters
        .chars()
        .flat_map(|a| letters.chars().map(move |b| (a, b)))
        .map(|(a, b)| row(a, b, expected(ket_of(a), ket_of(b))))
        .collect()
}

#[test]
fn one_state_reads_the_same_in_every_layout() {
    let count = |a, b| expected(ket_of(a), ket_of(b));
    let grid: String = "HVDR"
        .chars()
        .map(|a| format!("{a}{}\n", String::from_iter("HVDR".chars().map(|b| format!("\t{}", count(a, b))))))
        .collect();
    let bases = [('X', ['D', 'A']), ('Y', ['L', 'R']), ('Z', ['H', 'V'])];
    let by_basis = |row: &dyn Fn(String, [f64; 4], f64) -> String| -> String {
        let pairs = bases.iter().flat_map(|a| bases.iter().map(move |b| (a, b))).enumerate();
        pairs
            .map(|(index, (a, b))| {
                row(
                    format!("{}{}", a.0, b.0),
                    [0, 1, 2, 3].map(|bits| count(a.1[bits / 2], b.1[bits % 2])),
                    1.0 + index as f64,
                )
            })
            .collect()
    };
    let ket = |letter| ket_of(letter).map(|part| format!("{}{:+}j", part.re, part.im)).join(",");
    let locals = "IX,0\nIY,0\nIZ,0\nXI,0\nYI,0\nZI,0\n";
    for text in [
        format!("\tH\tV\tD\tR\n{grid}"),
        format!(
            "{}\n{}\n",
            each("HVDR", |a, b, _| format!("{a}{b},")),
            each("HVDR", |_, _, n| format!("{n},"))
        ),
        format!("bob,alice,cc\n{}", each("HVDR", |a, b, n| format!("{b},{a},{n}\n"))),
        format!(
            "```python\n# Run 3\n[{}]\n```",
            each("HVDR", |a, b, n| format!("{{'setting': '{a}{b}', 'exposure': 2, 'counts': {n}}},"))
        ),
        format!(
            "{{'date': 'May', 'counts': {{{}}}}}",
            each("HVDR", |a, b, n| format!("('{a}', '{b}'): {n},"))
        ),
        format!(
            "setting,rate,duration (ms)\n{}",
            each("HVDR", |a, b, n| format!("{a}{b},{},500\n", 2.0 * n))
        ),
        // Each basis has its own number of shots.
        format!(
            "basis,00,01,10,11\n{}",
            by_basis(&|basis, counts, scale| format!(
                "{basis},{}\n",
                counts.map(|n| (n * scale).to_string()).join(",")
            ))
        ),
        format!(
            "basis,outcome,counts\n{}",
            by_basis(&|basis, counts, _| (0..4)
                .map(|bits| format!("{basis},{bits:02b},{}\n", counts[bits]))
                .collect())
        ),
        format!(
            "pauli,value\n{locals}{}",
            by_basis(&|basis, [a, b, c, d], _| format!("{basis},{:.4}\n", (a - b - c + d) / 1e5))
        ),
        format!(
            "tomo_input = [{}]\nconf['Efficiency'] = [1, 2, 1, 1]",
            each("HDL", |a, b, n| {
                let other = |letter| ['V', 'A', 'R']["HDL".find(letter).unwrap()];
                format!(
                    "[1,0,0,0,0,{n},{},{},{},{},{}],\n",
                    2.0 * count(a, other(b)),
                    count(other(a), b),
                    count(other(a), other(b)),
                    ket(a),
                    ket(b)
                )
            })
        ),
    ] {
        let files = file("a.txt", &text);
        assert_state("", &files, 0.35, Some(FIDELITY));
        // The phase, which the negativity and the fidelity do not show, is 0.5 and not −0.5.
        let corner = run("study=state", &files).unwrap().table("matrix")[3]["imaginary"].as_f64().unwrap();
        assert!((corner + 0.4 * 0.5_f64.sin()).abs() < 0.01, "{text}");
    }
}

#[test]
fn waveplates_are_read_in_the_order_that_the_user_gives() {
    // A quarter-wave plate at 45° turns circular light into H or V, and leaves D as it is. A half-wave plate at 22.5° swaps H and D.
    let first = |letter| ["0,0", "45,0", "22.5,45", "0,45"]["HVDL".find(letter).unwrap()];
    let last = |letter| ["0,0", "45,0", "22.5,0", "0,-45"]["HVDL".find(letter).unwrap()];
    for (order, angles) in [("first", &first as &dyn Fn(char) -> &'static str), ("last", &last)] {
        let rows = each("HVDL", |a, b, n| format!("{},{},{n}\n", angles(a), angles(b)));
        let files = file("plates.csv", format!("HWP1 (deg),QWP1,HWP2 (deg),QWP2,coincidences\n{rows}"));
        assert_eq!(question("study=state", &files), "columns");
        assert_state(&format!("columns=qwp_{order}:QWP1,qwp_{order}:QWP2"), &files, 0.35, Some(FIDELITY));
    }
}

#[test]
fn real_and_imaginary_parts_are_joined_wherever_they_stand() {
    let real = ["0.4 0 0 0.1", "0 0.1 0 0", "0 0 0.1 0", "0.1 0 0 0.4"];
    let imaginary = ["0 0 0 -0.25", "0 0 0 0", "0 0 0 0", "0.25 0 0 0"];
    let rows = |join: fn(&str, &str) -> String| {
        (0..4).map(|row| join(real[row], imaginary[row]) + "\n").collect::<String>()
    };
    let list = |rows: [&str; 4]| rows.map(|row| format!("[{}]", row.replace(' ', ","))).join(",");
    for files in [
        file("a.txt", format!("Real part\n{}\nImaginary part\n{}", real.join("\n"), imaginary.join("\n"))),
        file("a.txt", rows(|re, im| format!("{re} {im}"))),
        file(
            "a.txt",
            rows(|re, im| re.split(' ').zip(im.split(' ')).map(|(re, im)| format!("{re} {im} ")).collect()),
        ),
        file("a.json", format!("{{\"imag\": [{}], \"real\": [{}]}}", list(imaginary), list(real))),
        [file("im.txt", imaginary.join("\n")), file("re.txt", real.join("\n"))].concat(),
        file(
            "a.csv",
            ",HH,VV,HV,VH\nHH,0.4,0.1-0.25i,0,0\nVV,0.1+0.25i,0.4,0,0\nHV,0,0,0.1,0\nVH,0,0,0,0.1\n",
        ),
    ] {
        assert_state("", &files, 0.0725_f64.sqrt() - 0.1, Some(0.5));
    }
}

#[test]
fn two_states_in_one_table_are_never_pooled() {
    let rows = each("HVDR", |a, b, n| format!("bell,{a}{b},{n}\nmixed,{a}{b},25000\n"));
    let files = file("a.csv", format!("source,setting,counts\n{rows}"));
    assert_eq!(question("study=state", &files), "where");
    assert_state("where=source:bell", &files, 0.35, Some(FIDELITY));
    assert_state("where=source:mixed", &files, 0.0, Some(0.25));
    assert_eq!(question("study=state&where=source:none", &files), "where");
}

#[test]
fn a_clock_is_not_taken_for_the_exposure() {
    let rows = each("HVDR", |a, b, n| format!("{a}{b},{n}\n"));
    let timed: String =
        rows.lines().enumerate().map(|(index, row)| format!("{},{row}\n", 10 + 12 * index)).collect();
    let files = file("a.csv", format!("time,setting,counts\n{timed}"));
    assert_eq!(question("study=state", &files), "columns");
    assert_state("columns=unused:time", &files, 0.35, Some(FIDELITY));
}

#[test]
fn units_in_the_cells_do_not_hide_the_exposure() {
    let rows = each("HVDR", |a, b, n| format!("{a}{b},{} s,{n}\n", if a == b { 15 } else { 10 }));
    for name in ["time", "how long"] {
        assert_eq!(
            question("study=state", &file("a.csv", format!("setting,{name},coincidences\n{rows}"))),
            "columns"
        );
    }
}

#[test]
fn a_file_that_fits_nothing_is_told_about_itself() {
    for (text, expected) in [
        ("Dear Ann,\nsee you at noon.", "it begins “Dear Ann,”"),
        ("day,rain\n1,0.5\n2,0.25\n", "“day” and “rain”"),
        ("{\"a\": 1}", "this JSON"),
    ] {
        for study in ["state", "collapse", "decode"] {
            let message = run(&format!("study={study}"), &file("a.txt", text)).unwrap_err().message;
            assert!(
                message.starts_with("a.txt") && !message.contains("b8") && !message.contains("density"),
                "{message}"
            );
            assert!(study != "state" || message.contains(expected), "{message}");
        }
    }
}

#[test]
fn what_lies_unused_beside_a_matrix_is_named() {
    let parts = r#""real": [[0.5,0,0,0.5],[0,0,0,0],[0,0,0,0],[0.5,0,0,0.5]], "imag": [[0,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]"#;
    let network = std::fs::read_to_string("tests/stored/network-1.json").unwrap();
    let files = [
        file("rho.json", format!(r#"{{{parts}, "errors": [0.1, 0.1]}}"#)),
        file("first.json", &network),
        file("second.json", &network),
    ];
    let notes = run("study=state", &files.concat()).unwrap().notes.join(" ");
    assert!(
        notes.contains("“errors” was not used") && notes.contains("only the last, second.json"),
        "{notes}"
    );
}
