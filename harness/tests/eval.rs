//! `fogcheck eval` and scene files, as users meet them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use fogcheck_files::scene_file;
use fogcheck_oracle::scene::Light;
use fogcheck_oracle::{Fog, FogMode, Formula, Profile};
use tempfile::NamedTempFile;

const SCENE: &str = r#"{
  "vertices": [{"position": [-1, -1, 0.25]}, {"position": [0, 1, 0.25]}, {"position": [1, -1, 0.25]}],
  "fog": {"enable": true, "table_mode": "linear"},
  "lighting": {"enable": false}
}"#;

fn file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

fn command(arguments: &str, input: &NamedTempFile) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogcheck"));
    command.arg("eval").args(arguments.split(' ')).stdin(input.reopen().unwrap());
    command
}

/// The output of a command that must succeed.
fn eval(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let output = command(arguments, &file(input)).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(0), String::new()));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(arguments: &str, input: &str, cause: &str) {
    let output = command(arguments, &file(input)).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(message.contains(cause), "{message}");
}

#[track_caller]
fn assert_has_line(output: &str, words: &str) {
    let has_words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ").starts_with(words);
    assert!(output.lines().any(has_words), "{output}");
}

fn utf16(text: &str) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn many_rows() -> String {
    let row = |row: u32| format!("exp,{},0.{}\n", f64::from(row) / 1e4, 1 + row % 1000 / 996 * (row % 7));
    "mode,distance,density\n".to_owned() + &(0..100_000).map(row).collect::<String>()
}

#[test]
fn each_stage_takes_flags() {
    for (arguments, row) in [
        ("fog --mode 3 --distance -1 --start -2 --end 0x40000000", "linear,-1,-2,0x40000000,0.75,0x3f400000"),
        ("fog --mode linear --distance 0 --start 1 --end 1 --stage vertex", "linear,0,1,1,vertex,0.0,0x00000000"),
        ("attenuation --distance 2 --range inf --att0 1 --att1 0.5 --att2 2.5e-1", "2,inf,1,0.5,2.5e-1,0.33333334"),
        ("spot --rho 0.5 --theta 0 --phi 3.14159265 --falloff 2", "0.5,0,3.14159265,2,0.25000003"),
        ("blend --factor 0.25 --color 1 --fog-color 0.5", "0.25,1,0.5,0.625,0x3f200000"),
        ("blend --factor 0.25 --color 1 --fog_color 0.5 --device ramp", "0.25,1,0.5,0.25,"),
        ("fog --mode exp --distance 1 --density 1 --device byte-factor", "exp,1,1,0.36862746,"),
    ] {
        assert_has_line(&eval(arguments, ""), row);
    }
}

#[test]
fn files_as_people_save_them_give_the_same_output() {
    let expected =
        "mode,distance,density,value,bits,low,high\nexp2,-4,0.25,0.36787945,0x3ebc5ab2,0.36787945,0.36787945\n";
    for input in [
        b"mode,distance,density\nexp2,-4,0.25".to_vec(),
        "\u{feff}Density , MODE , Distance\r\n\r\n 0.25 , D3DFOG_EXP2 , \u{2212}4\r\n,,\r\n".into(),
        b"Fog in level 1\nmode;distance;density\n2;-4;0,25\n".to_vec(),
        utf16("mode\tdistance\tdensity\r\nEXP2\t-4\t0.25\r\n"),
        expected.into(),
    ] {
        assert_eq!(eval("fog - --profile exact", input), expected);
    }
    assert_eq!(eval("--profile exact fog - --mode exp2 --density 0.25", "distance\n-4\n"), expected);
}

#[test]
fn other_columns_are_kept_and_stay_text() {
    let output = eval("blend", "note,factor,color,fog_color,id\n\"=A1,\u{1b}\"\"b\"\"\",1,1,0,-7\n");
    assert_has_line(&output, "factor,color,fog_color,note,id,value,bits,low,high");
    assert_has_line(&output, r#"1,1,0,"'=A1, ""b""",-7,1.0,"#);
}

#[test]
fn a_label_may_begin_with_a_hash_and_comments_stay_comments() {
    let rows = "#1,exp,1,1\n#ff8000,exp,2,1,\n#note\n#padded,,,\n# 3,exp,3,1\n#five,words,with,four,commas\n";
    let output = eval("fog", format!("id,mode,distance,density\n{rows}"));
    assert_eq!(output.lines().count(), 3, "{output}");
    assert_has_line(&output, "exp,1,1,'#1,");
    assert_has_line(&output, "exp,2,1,'#ff8000,");
    assert_eq!(eval("fog", &output), output);
    assert_eq!(eval("fog", "mode,distance,density\n#exp,1,1\n").lines().count(), 1);
    let among_others = eval("fog", "id,mode,distance,density\n1,exp,1,1\n#2,exp,2,1\n#to do: a, b, c, d\n3,exp,3,1\n");
    assert_eq!(among_others.lines().count(), 4, "{among_others}");
    assert_has_line(&among_others, "exp,2,1,'#2,");
    let short =
        eval("fog", "name,mode,start,end,distance,density\n#name,mode,m,m,m,1/m\n#a,linear,0,10,3\nb,linear,0,10,4\n");
    assert_eq!(short.lines().count(), 3, "{short}");
}

#[test]
fn a_users_column_is_kept_under_another_name_if_an_output_has_its_own() {
    let output = eval("blend", "factor,color,fog_color,value,low,\n1,1,0,mine,7,unnamed\n");
    assert_has_line(&output, "factor,color,fog_color,your_value,your_low,,value,bits,low,high");
    assert_has_line(&output, "1,1,0,mine,7,unnamed,1.0,");
}

#[test]
fn a_row_that_accepts_anything_or_leans_on_a_question_says_so() {
    let rows = "mode,distance,start,end,density\nlinear,1,0,2,inf\nexp,1,,,-1\nlinear,1,2,0,\nlinear,5,0,1e38,\n";
    let output = command("fog", &file(rows)).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(notes.contains("line 5 accepts anything, as end - start"), "{notes}");
    assert!(notes.contains("line 3") && notes.contains("density is negative"), "{notes}");
    assert!(
        notes.contains("line 4") && notes.contains("formula.reversed-table") && !notes.contains("line 2"),
        "{notes}"
    );
}

#[test]
fn the_header_is_found_when_flags_give_every_required_column() {
    let arguments = "fog - --mode exp --distance 4";
    let expected = eval(arguments, "density,name\n0.25,a\n");
    assert_has_line(&expected, "exp,4,0.25,a,0.36787945");
    for input in ["density;name\n0,25;a\n", "Fog in level 1\n\nname\tDensity\na\t0.25\n"] {
        assert_eq!(eval(arguments, input), expected);
    }
    assert_refused(arguments, "name\na\n", "no header with the columns mode or distance or");
}

#[test]
fn a_long_file_keeps_its_order_and_its_numbers_read_back() {
    let input = many_rows();
    let output = eval("fog --profile fp16", &input);
    assert_eq!(output.lines().count(), input.lines().count());
    for (given, printed) in input.lines().zip(output.lines()).skip(1) {
        assert!(printed.starts_with(given));
        let cells: Vec<_> = printed.split(',').collect();
        let [distance, density, value, low, high] = [1, 2, 3, 5, 6].map(|at| cells[at].parse::<f32>().unwrap());
        let formula = Formula::Fog(Fog { density, ..Fog::new(FogMode::Exp) });
        let accepted = formula.accepted(distance, Profile::Fp16).hull();
        assert_eq!([value, low, high], [formula.reference(distance), accepted.low, accepted.high]);
        assert_eq!(cells[4], format!("{:#010x}", value.to_bits()));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let input = file(many_rows());
    let mut child = command("fog", &input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_input_is_named() {
    assert_refused("fog", &(many_rows() + "exp,far,1\n"), r#"line 100002, column distance: "far" is not a number"#);
    assert_refused("fog", "mode,distance,density\nlinear,1,1\n", "line 2: this row needs a column start");
    assert_refused("fog", "mode,distance,density\nD3DFOG_NONE,1,1\n", "line 2, column mode");
    assert_refused("fog", "mode,distance,density\nexp,\"1,250\",1\n", "is ambiguous");
    let names: String = (0..1024).map(|number| format!(",c{number}")).collect();
    assert_refused("fog", &format!("mode,distance{names}\n"), "more than 1024 columns");
    assert_refused("spot", "rho,theta,phi\n", "lacks falloff");
    assert_refused("fog - --mode exp", "mode,distance\n", "mode is both a flag and a column");
    assert_refused("fog --mode exp --distance 1", "", "--density is needed");
    assert_refused("fog --mode exp --distance 1 --density 0,5", "", "--density takes a list only with --plot");
    assert_refused("fog --device linear-vertex-fog", "mode,distance,density,stage\nexp,1,1,vertex", "unsupported");
}

#[test]
fn a_plot_has_a_curve_for_each_mode_and_density() {
    let (folder, input) = (tempfile::tempdir().unwrap(), file(""));
    let mut plot = command("fog --mode linear,exp,exp2 --density 0.5,2 --end 3 --distance 4 --plot a.svg", &input);
    assert!(plot.current_dir(&folder).status().unwrap().success());
    let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(svg.contains("\nlinear, 0 to 3\n") && svg.contains("\nexp2, density 0.5\n"));
    let lists = svg.split("points=\"").skip(1).map(|rest| Vec::from_iter(rest[..rest.find('"').unwrap()].split(' ')));
    let curves: Vec<_> = lists.filter(|points| points.len() > 100).collect();
    assert_eq!(curves.len(), 5);
    // The line leaves the top left corner, and meets the axis three quarters of the way along.
    for point in ["64,42", "287,219", "510,395", "659,395"] {
        assert!(curves[0].contains(&point), "{point}");
    }
}

#[test]
fn a_scene_shows_the_way_to_its_pixel() {
    let output = eval("scene -", utf16(SCENE));
    for words in ["source source.table", "distance 0.25", "factor 0.75", "pixel red 191,", "accepted red 191,"] {
        assert_has_line(&output, words);
    }
    assert_has_line(&eval("scene - --profile legacy --pixel 30,40", SCENE), "factor 0.75 0.745");
    assert_refused("scene - --pixel 0,0", SCENE, "can't be sampled at --pixel 0,0");
}

#[test]
fn a_scene_shows_other_candidates_and_variants() {
    let reversed = SCENE.replace(r#""linear""#, r#""linear", "start": 1, "end": 0"#);
    assert_has_line(&eval("scene -", reversed), "or red 0, green 0, blue 0, alpha 255 (reversed-step");
    let biased = SCENE.replace(r#""fog""#, r#""depth_bias": 0.5, "fog""#);
    assert_has_line(&eval("scene -", &biased), "other variant red 191, green 191, blue 191, alpha 255 (clip-z");
    assert_has_line(&eval("scene - --variant clip-z", &biased), "distance 0.25");
}

#[test]
fn a_bad_scene_is_named_with_its_line() {
    let misspelt = SCENE.replace("table_mode", "tablemode");
    assert_refused("scene -", &format!("[{SCENE},\n{misspelt}]"), "line 8, column 37: unknown field `tablemode`");
    assert_refused("scene -", &format!("[{SCENE},\n{{}}]"), "the scene at line 6: a scene has 1 to 256 vertices");
    assert_refused("scene -", "[]", "holds no scene");
    assert_refused("scene -", &" ".repeat(scene_file::MAX_BYTES + 1), "larger than 64 MiB");
}

#[test]
fn scene_files_read_back_as_written() {
    let saved = file(SCENE);
    let plain = scene_file::read(saved.path()).unwrap().remove(0);
    let mut odd = plain.clone();
    (odd.state.fog.density, odd.state.fog.end, odd.state.transforms.view[3][0]) = (1e-45, f32::INFINITY, 0.1);
    odd.state.lighting.lights = vec![Light::default(); 2];
    for scenes in [vec![plain.clone()], vec![odd, plain]] {
        scene_file::write(saved.path(), &scenes).unwrap();
        assert_eq!(scene_file::read(saved.path()).unwrap(), scenes);
        assert!(scene_file::to_text(&scenes).contains(r#""viewport": {"x": 0, "y": 0, "width": 64, "height": 64},"#));
    }
}

#[test]
fn the_manuals_scenes_are_valid() {
    let blocks = include_str!("../../docs/scenes.md").split("```json").skip(1);
    let read = |block: &str| scene_file::read(file(block.split("```").next().unwrap()).path()).unwrap().len();
    assert_eq!(blocks.map(read).sum::<usize>(), 3);
}
