use super::*;
use entlab::formats::{Choices, Intake, scaling};

/// L, p, y and the error.
type Point = (f64, f64, f64, Option<f64>);

fn points(columns: &str, filters: &str, files: &[File]) -> Result<Vec<Point>> {
    let table = scaling::read(files, &mut Intake::new(Choices::parse(columns, filters)?))?;
    let mut points: Vec<_> =
        table.points.iter().map(|point| (point.size, point.x, point.y, point.error)).collect();
    points.sort_by(|left, right| left.partial_cmp(right).unwrap());
    Ok(points)
}

#[test]
fn tables_as_people_save_them_give_their_critical_points() {
    for (name, settings, p_c) in [
        ("p_before_size.csv", "", 0.25),
        ("entropy_err.csv", "", 0.25),
        ("named_I3.csv", "", 0.25),
        ("sample_size", "", 0.3),
        ("utf16.csv", "", 0.3),
        ("column_per_size.csv", "", 0.3),
        ("two_parameters.csv", "&where=r:0.1", 0.25),
        ("two_parameters.csv", "&where=r:0.20", 0.27),
    ] {
        let report = run(&format!("study=collapse{settings}"), &case(&format!("scaling/{name}")))
            .unwrap_or_else(|error| panic!("{error}"));
        assert!((number(&report, "fit", "p_c") - p_c).abs() < 0.003, "{name}");
        assert!((number(&report, "fit", "nu") - 1.33).abs() < 0.06, "{name}");
        let has_errors = report.table("read").iter().any(|row| row["role"] == "error");
        assert_eq!(has_errors, name != "column_per_size.csv", "{name}");
    }
    let long = points("error:none", "", &case("scaling/utf16.csv"));
    for name in ["column_per_size.csv", "column_per_size.xlsx"] {
        assert_eq!(points("", "", &case(&format!("scaling/{name}"))), long, "{name}");
    }
    assert_eq!(question("study=collapse", &case("scaling/two_parameters.csv")), "where");
}

#[test]
fn sizes_come_from_columns_comments_names_or_folders() {
    let expected = [
        (8.0, 0.1, 5.0, Some(0.5)),
        (8.0, 0.2, 4.0, Some(0.5)),
        (16.0, 0.1, 7.0, Some(0.25)),
        (16.0, 0.2, 3.0, Some(0.25)),
    ];
    let (small, large) = ("0.1 5 0.5\n0.2 4 0.5\n", "0.1 7 0.25\n0.2 3 0.25\n");
    for files in [
        file("a.dat", format!("# L = 8\n{small}\n# L = 16\n{large}")),
        [
            file("L8/data.dat", small),
            file("L16/data.dat", large),
            file("plot.py", "x = 1"),
            file("log.csv", "day,rain\n1,0.5\n3,2\n"),
        ]
        .concat(),
        file("a.csv", "p,S_L8,err_L8,S_L16,err_L16\n0.1,5,0.5,7,0.25\n0.2,4,0.5,3,0.25\n"),
        file("a.dat", "# N, p, y, error\n8 0.1 5 0.5\n8 0.2 4 0.5\n16 0.1 7 0.25\n16 0.2 3 0.25\n"),
        file(
            "a.json",
            r#"{"L": [8, 8, 16, 16], "p": [0.1, 0.2, 0.1, 0.2], "S": [5, 4, 7, 3], "dS": [0.5, 0.5, 0.25, 0.25]}"#,
        ),
        file(
            "a.csv",
            "L,p,seed,S\n8,0.1,1,4.5\n8,0.1,2,5.5\n8,0.2,1,3.5\n8,0.2,2,4.5\n16,0.1,1,6.75\n16,0.1,2,7.25\n16,0.2,1,2.75\n16,0.2,2,3.25\n",
        ),
    ] {
        assert_eq!(
            points("", "", &files),
            Ok(expected.into()),
            "{}",
            String::from_utf8_lossy(&files[0].bytes)
        );
    }
    assert!(
        points("", "", &file("data_L8.dat", format!("# L = 16\n{small}")))
            .unwrap_err()
            .message
            .contains("both L = 8 and L = 16")
    );
}

#[test]
fn a_header_is_never_passed_over_to_read_by_position() {
    let rows = "0.1 8 5 0.5\n0.2 8 4 0.5\n0.1 16 7 0.25\n0.2 16 3 0.25\n";
    for header in [
        "h sys obs bar",
        "# h sys obs bar",
        "tuning field size of system result its spread",
        "# p size mean of entropy error",
    ] {
        let files = file("a.dat", format!("{header}\n{rows}"));
        assert_eq!(question("study=collapse", &files), "columns", "{header}");
        assert_eq!(points("p:1,L:2,y:3,error:4", "", &files).unwrap()[0], (8.0, 0.1, 5.0, Some(0.5)));
    }
}

#[test]
fn a_column_that_counts_up_may_be_p() {
    let rows = "1 5 0.5\n2 4 0.5\n3 3 0.5\n";
    assert_eq!(question("study=collapse", &file("a_L8.dat", rows)), "columns");
    for (header, columns) in [("x y error\n", ""), ("", "p:1")] {
        assert_eq!(
            points(columns, "", &file("a_L8.dat", format!("{header}{rows}"))).unwrap()[1],
            (8.0, 2.0, 4.0, Some(0.5))
        );
    }
}

#[test]
fn a_spreadsheets_error_is_a_damaged_row_and_no_comment() {
    let error = points("", "", &file("a.csv", "p,L,y\n0.1,8,1\n#DIV/0!,8,2\n")).unwrap_err();
    assert!(error.message.contains("line 3: p is “#DIV/0!”"), "{error}");
}

#[test]
fn a_choice_is_honoured_or_refused() {
    let files = case("scaling/entropy_err.csv");
    for (columns, filters, setting) in [
        ("y:I3", "", "columns"),
        ("colour:p", "", "columns"),
        ("unused:I3", "", "columns"),
        ("y:p,L:p", "", "columns"),
        ("", "r:1", "where"),
        ("", "L:9", "where"),
    ] {
        assert_eq!(
            points(columns, filters, &files).unwrap_err().setting.as_deref(),
            Some(setting),
            "{columns}{filters}"
        );
    }
    assert_eq!(
        points("error:none", "L:8,L:32", &files).unwrap().last().map(|point| (point.0, point.3)),
        Some((32.0, None))
    );
}
