//! `entlab-bindgen WASM FOLDER [--keep-names]` does what `wasm-bindgen --target web` does. That command line
//! brings a web server and TLS, and takes several times as long to compile.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, folder, flags @ ..] = &arguments[..] else { bail!("Give a WASM file and a folder.") };
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(!flags.contains(&"--keep-names".into()))
        .remove_producers_section(true)
        .generate(folder)
}
