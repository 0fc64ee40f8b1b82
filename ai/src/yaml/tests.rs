use std::path::Path;

use super::*;
use crate::Vec3;

/// The tree on one line, or the errors.
fn tree(text: impl AsRef<[u8]>) -> String {
    read(text, |_, node| Some(node.to_string()))
}

fn read(
    text: impl AsRef<[u8]>,
    read: impl FnOnce(&mut Reader<'_>, &Node) -> Option<String>,
) -> String {
    Reader::load("a.yaml", text, &NoFiles, read).unwrap_or_else(|errors| errors.to_string())
}

#[test]
fn a_tag_says_whether_null_is_nothing_or_a_word() {
    let is_null = |value: &str| {
        read(format!("a: {value}"), |_, node| Some(node.get("a")?.is_null().to_string()))
    };
    assert_eq!(["null", "!!null 'null'", "!!null \"\""].map(is_null), ["true"; 3]);
    assert_eq!(["'null'", "!!str null"].map(is_null), ["false"; 2]);
}

#[test]
fn every_way_of_saving_gives_the_same_tree() {
    let clean = "é: [1, no]\nmap: |\n  #.\n  .#\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(bytes).collect()
    };
    for saved in [
        format!("\u{FEFF}{clean}").into_bytes(),
        format!("\u{FEFF}\u{FEFF}{clean}").into_bytes(),
        format!("# caf\u{FFFD}\n{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("# note\n---\n{clean}...\n---\n").into_bytes(),
        "{\n\t\"é\":[1,\"no\"],\n\t\"map\":\"#.\\n.#\\n\"\n}".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(tree(saved), "{é: [1, no], map: #.\n.#\n}");
    }
}

#[test]
fn what_is_off_gets_its_place_and_cause() {
    for (text, start) in [
        (&b"a: 1\nb: caf\xE9"[..], "a.yaml:2:7: error: the file is not UTF-8"),
        (b"\xFF\xFEa\0\0\xD8:\0", "a.yaml:1:2: error: the file is not UTF-8"),
        (b"a\0:\0", "a.yaml:1:2: error: the file is not UTF-8"),
        (b"a:\n\tb: 1", "a.yaml:2:1: error: a tab is used as indent"),
        (b"a: 1\n\tb: 1", "a.yaml:2:1: error: a tab is used as indent"),
        (b"a:\xC2\xA01\nb: 2", "a.yaml:1:3: error: this is a no-break space"),
        (b"a:\n  b:\xC2\xA01", "a.yaml:2:5: error: this is a no-break space"),
        (b"a:\n\xC2\xA0\xC2\xA0b: 1", "a.yaml:2:1: error: this is a no-break space"),
        (b"a:\n  -\xC2\xA0b", "a.yaml:2:4: error: this is a no-break space"),
        (b"a: 1\nb: 2\na: 3", "a.yaml:3:1: error: `a` is repeated"),
        (b"a: 1\n---\nb: 2", "a.yaml:3:1: error: a second YAML document"),
        (b"a: {b: f(x, y, z) < 1, c: 2}", "a.yaml:1:8: error: a comma splits"),
        (b"a: [b: f(x, y) < 1]", "a.yaml:1:8: error: a comma splits"),
        (b"a: !seen b", "a.yaml:1:10: error: YAML reads `!seen` as a tag"),
        (b"a: &a [*a]", "a.yaml:1:8: error: this alias stands inside"),
    ] {
        let errors = tree(text);
        assert!(errors.starts_with(start) && errors.lines().count() == 1, "{errors}");
    }
}

#[test]
fn nesting_and_aliases_are_bounded() {
    let nested = |depth| tree("[".repeat(depth) + &"]".repeat(depth));
    assert!(nested(64).starts_with("[["));
    assert!(nested(65).contains("65 levels of nesting; the limit is 64"));
    assert!(nested(100_000).contains("the limit is 64"));
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10));
    let bomb = "a0: &a0 x\n".to_owned() + &(1..30).map(level).collect::<String>();
    assert!(tree(bomb).contains("the limit is 1,000,000"));
}

#[test]
fn a_key_of_its_own_wins_over_a_merged_one_in_any_spelling() {
    let text = "base: &b {Lose-Range: 1, fov: 2}\nown: {<<: *b, lose_range: 3}";
    let fields = read(text, |reader, node| {
        let fields = reader.fields(node.get("own")?, "sight", &["lose_range", "fov"])?;
        Some(format!("{:?}", fields.iter().collect::<Vec<_>>()))
    });
    assert_eq!(fields, r#"[("fov", 2), ("lose_range", 3)]"#);
}

#[test]
fn all_errors_come_together_in_the_order_of_the_file() {
    let errors = read("fov: .nan\nrnage: 5\nevery: soon\nFov: 1", |reader, node| {
        let fields = reader.fields(node, "sight", &["range", "fov", "every"])?;
        fields.read(reader, "every", Reader::time);
        fields.read(reader, "fov", Reader::number);
        fields.require(reader, "range", Reader::text)
    });
    assert_eq!(
        errors,
        "a.yaml:1:6: error: `fov` must be a finite number, not `.nan`\n\
         a.yaml:2:1: error: sight has no key `rnage` (did you mean `range`?)\n\
         a.yaml:3:8: error: `every` must be a time such as `1.5s`, `250ms` or `90 ticks`, not `soon`\n\
         a.yaml:4:1: error: `Fov` is repeated (it is first given on line 1; keep one)"
    );
}

#[test]
fn a_parameter_stands_for_a_value_or_part_of_one() {
    let text = "params: {x: 1, spot: [$x, 2]}\ngiven: {x: '7'}\nat: $spot";
    let point = Reader::load("a.yaml", text, &NoFiles, |reader, node| {
        let params = reader.declare(node.get("params"), node.get("given"));
        reader.with_params(params, |reader| reader.point(node.get("at")?))
    });
    assert_eq!(point, Ok(Vec3::xz(7.0, 2.0)));
}

#[test]
fn files_that_loop_or_multiply_are_refused() {
    fn follow(reader: &mut Reader<'_>, node: &Node) -> Option<()> {
        reader.each(node, |reader, path| reader.within_file(path, follow)).map(drop)
    }
    let errors = |next: &dyn Fn(usize) -> String| {
        let files = |path: &Path| Ok(next(path.to_str().unwrap().parse().unwrap()).into_bytes());
        Reader::load("0", "1", &files, follow).err().map(|errors| errors.to_string())
    };
    let chain = |last| move |n: usize| if n < last { (n + 1).to_string() } else { "[]".into() };
    assert_eq!(errors(&chain(16)), None);
    assert!(errors(&chain(17)).unwrap().contains("17 levels"));
    assert!(errors(&|n| format!("x\\..\\{}", 3 - n)).unwrap().contains("loop: `1` → `2` → `1`"));
    let fan = |n: usize| format!("[{}]", format!("{}, ", n + 1).repeat(if n < 9 { 9 } else { 0 }));
    assert!(
        errors(&|n| if n < 9 { fan(n) } else { format!("{{a: [{}]}}", "1,".repeat(9999)) })
            .unwrap()
            .contains("1,000,000 nodes")
    );
}

#[test]
fn parameters_that_each_double_another_share_one_limit() {
    let doubled = (1..17).map(|n| format!("p{n}: [$p{0}, $p{0}]\n", n - 1));
    let copies = (0..9).map(|n| format!("q{n}: $p16\n"));
    let text: String = ["p0: 1\n".to_owned()].into_iter().chain(doubled).chain(copies).collect();
    let errors =
        read(text, |reader, node| Some(reader.declare(Some(node), None).names().collect()));
    assert!(errors.contains("the limit of 1,000,000 nodes"), "{errors}");
}

#[test]
fn a_parameter_that_is_a_number_may_take_a_sign_or_a_unit() {
    let filled = |value: &str| {
        read(format!("params: {{n: 3, m: '-0.5', w: word}}\nat: {value}"), |reader, node| {
            let params = reader.declare(node.get("params"), None);
            Some(
                reader
                    .with_params(params, |reader| reader.filled(node.get("at").unwrap()))
                    .to_string(),
            )
        })
    };
    assert_eq!(filled("[-$n, -$m, $n ticks, $n MS]"), "[-3, 0.5, 3 ticks, 3 MS]");
    assert_eq!(filled("[-$w, $w s, $n + 1, $n cats]"), "[-word, word s, 3 + 1, 3 cats]");
    assert!(filled("-$nn").contains("there is no parameter called `nn`"));
}

#[test]
fn a_reading_that_has_done_too_much_says_so_once_and_then_reads_nothing() {
    let errors = read("[1, 2, x, 4, y]", |reader, node| {
        // The list and its five items take six values, and each number one more.
        reader.spend(node, 30_000_000 - 8);
        assert_eq!(reader.each(node, Reader::number), None);
        assert!(reader.resolve(node).is_invalid());
        reader.start_case();
        assert!(reader.resolve(node).is_list());
        None
    });
    assert!(
        errors.starts_with("a.yaml:1:8: error: repeats of this") && errors.lines().count() == 1
    );
}

#[test]
fn parts_merge_from_the_lowest_up() {
    let files = |path: &Path| {
        Ok(Vec::from(match path.to_str() {
            Some("a") => {
                "{expect: 1, world: {size: 1, tile: 1}, places: {p: 1}, budget: {rays: 1}}"
            }
            Some("b") => "{include: a, Expect: ~, world: {Size: 2}, places: {P: 2}, budget: 2}",
            _ => "",
        }))
    };
    let text = "{include: [b, a, c], expect: [3, 4], world: ~, places: {p: 3}, budget: {steps: 3}}";
    let merged = Reader::load("main", text, &files, |reader, node| {
        let merged = reader.with_includes(node);
        let get = |key| merged.get(key).unwrap().to_string();
        Some(["expect", "world", "places", "budget"].map(get))
    });
    assert_eq!(merged.unwrap(), ["[1, 3, 4]", "{Size: 2, tile: 1}", "{p: 3, P: 2}", "{steps: 3}"]);
}
