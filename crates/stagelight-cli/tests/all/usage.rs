//! Help, completions and bad usage.

use crate::program::*;

#[test]
fn bad_usage_ends_with_status_2_and_names_the_option() {
    let folder = Folder::new();
    folder.ends(2, "").says(&["render"]);
    folder.ends(2, "rendr").says(&["render"]);
    folder.ends(2, "render card.gltf").says(&["--output"]);
    for option in [
        "--size 0x8",
        "--size 100000x100000",
        "--frames 0",
        "--fps 0",
        "--time NaN",
        "--fov 180",
        "--eye 1,2",
        "--background red",
        "--stage Sky",
        "--set tonemap",
        "--backend glide",
    ] {
        let parts: Vec<&str> = option.split(' ').collect();
        assert_eq!(folder.ends(2, &format!("render card.gltf -o out.png {option}")).says(&parts).out, "");
    }
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn every_documented_setting_is_accepted_with_any_pipeline() {
    let settings = "tonemap=aces exposure=auto antialias=msaa ambient=0 view=albedo shadows=off optimize=off \
        light_culling=off geometry_culling=off shadow_cache=off tier=low inking=stencil probes=off static_shadows=off \
        shader_lod=off detail_maps=off gamma=1.2 desaturate=0.5 seed=7 champion=card.gltf";
    Folder::new().ends(0, &format!("check forward --set {}", settings.replace(' ', " --set ")));
}

#[test]
fn help_lists_the_settings_and_the_manual_has_every_option() {
    let (folder, manual) = (Folder::new(), include_str!("../../../../docs/cli.md"));
    let help = folder.ends(0, "render --help").out;
    assert!(help.contains("tonemap=shoulder") && help.contains("seed=1"), "{help}");
    for command in ["demo", "view", "render", "bench", "check", "dissect", "new"] {
        let help = folder.ends(0, &format!("{command} -h")).out;
        let options = help.split([' ', '\n']).filter(|word| word.starts_with("--"));
        for option in options.map(|option| option.trim_end_matches([',', ':', ';'])) {
            assert!(manual.contains(option), "{command} {option} is not in docs/cli.md");
        }
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Folder::new().ends(0, &format!("completions {shell}")).out;
        assert!(script.contains("bench") && script.contains("deny-warnings"), "{shell}");
    }
}
