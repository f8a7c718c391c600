use crate::{
    circuit::Seed,
    formats::{File, tests::respellings},
    report::Report,
    study::run_for_test,
};
use rand::RngExt;
use rand_distr::StandardNormal;

/// Rows of `L,p,y,error` with p_c = 0.3 and ν = 1.25, and y falling as L^−`exponent`.
fn rows(size: u32, exponent: f64) -> String {
    let (mut rng, width) = (Seed(size.into()).generator(), f64::from(size));
    let row = |step: i32| {
        let rate = 0.25 + 0.01 * f64::from(step);
        let noise: f64 = rng.sample(StandardNormal);
        let y = (1.0 - ((rate - 0.3) * width.powf(0.8)).tanh()) / 2.0 * width.powf(-exponent) + 0.001 * noise;
        format!("{size},{rate:.2},{y:.5},0.001\n")
    };
    (0..11).map(row).collect()
}

fn table(exponent: f64) -> String {
    format!("L,p,y,error\n{}", [8, 16, 32].map(|size| rows(size, exponent)).concat())
}

fn fit(settings: &str, text: &str) -> crate::error::Result<Report> {
    run_for_test(&format!("study=collapse&{settings}"), &[File::new("table.csv", text)])
}

#[test]
fn the_fit_finds_the_exponents_that_made_the_table() {
    for (settings, exponent) in [("", 0.0), ("y_exponent=fit", 0.2), ("y_exponent=0.2&from=-0.5&to=0.5", 0.2)]
    {
        let report = fit(settings, &table(exponent)).unwrap();
        let row = &report.table("fit")[0];
        for (name, truth) in [("p_c", 0.3), ("nu", 1.25), ("y_exponent", exponent)] {
            let [value, error] = [name, &format!("{name}_err")].map(|column| row[column].as_f64().unwrap());
            assert!((value - truth).abs() <= 4.0 * error && error < 0.05, "{settings}: {row}");
        }
        assert_eq!(row["points"] == 33, !settings.contains("from"));
    }
}

#[test]
fn two_sizes_cannot_rule_out_a_correction_and_get_wider_errors() {
    let [three, two] =
        ["", "sizes=16,32"].map(|settings| fit(settings, &table(0.0)).unwrap().table("fit")[0].clone());
    let [value, error] = ["p_c", "p_c_err"].map(|column| two[column].as_f64().unwrap());
    assert!(
        two["points"] == 22 && two["correction_weight"] == 1.0 && (value - 0.3).abs() < 2.0 * error,
        "{two}"
    );
    assert!(error > 2.0 * three["p_c_err"].as_f64().unwrap());
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let samples = |files: &[File]| {
        crate::formats::scaling::read(files, &mut Default::default()).map(|table| table.points)
    };
    let expected = samples(&[File::new("table.csv", table(0.0))]);
    assert_eq!(expected.as_ref().map(Vec::len), Ok(33));
    for (change, text) in respellings(&table(0.0)) {
        assert_eq!(samples(&[File::new("table.csv", text)]), expected, "{change}");
    }
    let of_size = |size| {
        let lines = rows(size, 0.0)
            .lines()
            .map(|row| row.split_once(',').unwrap().1.replace(',', " ") + "\n")
            .collect::<String>();
        File::new(format!("order_L{size}.dat"), format!("# made by a script\n{lines}"))
    };
    assert_eq!(samples(&[8, 16, 32].map(of_size)), expected);
}

#[test]
fn a_damaged_table_gets_its_line_and_cause() {
    for (settings, last_row, expected) in [
        ("", "32,0.4", "line 35: this row has 2 values"),
        ("", "32,0.4,0.1,0.001,7", "line 35: this row has 5 values"),
        ("", "32,0.4,NaN,0.001", "line 35: y is “NaN”"),
        ("", "32,0.4,0.1,-1", "line 35: error is -1"),
        ("", "32,0.35,0.1,0.001", "is also on line 34"),
        ("sizes=8,12", "", "sizes lists 12, and the table has 8, 16, 32"),
        ("from=1&to=0", "", "to must be above from"),
    ] {
        let message = fit(settings, &(table(0.0) + last_row)).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}
