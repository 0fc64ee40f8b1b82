//! Prints `ratio NAME VALUE` for each row: how many times as fast Stakeout is as a peer, once both
//! have given the same answers. Name some rows to run only those.

mod crowd;
mod decisions;
mod detour;
mod mesh;
mod search;
mod sensing;

use std::error::Error;
use std::process::ExitCode;

type Row = fn() -> Result<f64, Box<dyn Error>>;

const ROWS: &[(&str, Row)] = &[
    ("search_uniform", search::uniform),
    ("search_weighted", search::weighted),
    ("search_scattered", search::scattered),
    ("search_marsh", search::marsh),
    ("mesh_search", mesh::polyanya),
    ("mesh_search_detour", mesh::detour),
    ("crowd", crowd::ratio),
    ("sensing", sensing::ratio),
    ("decisions", decisions::reactive),
    ("decisions_tuned", decisions::tuned),
];

fn main() -> ExitCode {
    // Cargo adds flags of its own.
    let names: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = names.iter().find(|name| ROWS.iter().all(|(row, _)| row != name)) {
        let rows: Vec<&str> = ROWS.iter().map(|&(row, _)| row).collect();
        eprintln!("error: there is no row `{unknown}`; the rows are {}", rows.join(", "));
        return ExitCode::from(2);
    }
    for (row, ratio) in
        ROWS.iter().filter(|(row, _)| names.is_empty() || names.iter().any(|name| name == row))
    {
        match ratio() {
            Ok(ratio) => println!("ratio {row} {ratio:.2}"),
            Err(error) => {
                eprintln!("error: {row}: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
