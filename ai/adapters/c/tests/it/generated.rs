//! The header and the C# declarations are checked in, and must be what the source now gives.

use std::fs;
use std::path::Path;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

fn check(path: &str, made: &str) {
    let path = Path::new(HERE).join(path);
    if std::env::var_os("STAKEOUT_BLESS").is_some() {
        fs::write(&path, made).unwrap();
    }
    let is_current = fs::read_to_string(&path).unwrap().lines().eq(made.lines());
    assert!(is_current, "{} is stale: run this with STAKEOUT_BLESS=1", path.display());
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{HERE}/cbindgen.toml")).unwrap();
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(format!("{HERE}/src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    check("include/stakeout.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_declarations_are_current() {
    let mut sources: Vec<_> =
        fs::read_dir(format!("{HERE}/src")).unwrap().map(|it| it.unwrap().path()).collect();
    sources.sort();
    let made = tempfile::NamedTempFile::new().unwrap();
    (sources
        .iter()
        .fold(csbindgen::Builder::default(), |builder, it| builder.input_extern_file(it)))
    .csharp_namespace("Stakeout.Runtime.Interop")
    .csharp_class_name("Native")
    .csharp_dll_name("stakeout_c")
    .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
    .csharp_use_function_pointer(false)
    .csharp_generate_const_filter(|name| name.starts_with("STAKEOUT_"))
    .generate_csharp_file(made.path())
    .unwrap();
    let text = fs::read_to_string(made.path()).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("///"));
    let code: String = code.map(|line| format!("{}\n", line.trim_end())).collect();
    check("../csharp/package/Runtime/Native.g.cs", &format!("{}\n", code.trim_end()));
}
