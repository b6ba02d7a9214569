//! Which files a path inside a file may reach.

use std::path::Path;

use stagelight_assets::{Content, Located};

/// Content rooted at `root`, with `secret` beside that folder. Each file holds its own path.
fn content() -> (tempfile::TempDir, Content) {
    let folder = tempfile::tempdir().unwrap();
    for path in ["root/Art/Wall.png", "root/models/a.gltf", "other/b.gltf", "other/b.bin", "secret"] {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), path).unwrap();
    }
    let mut content = Content::default();
    content.add_root(folder.path().join("root"));
    (folder, content)
}

#[test]
fn every_spelling_of_a_path_finds_the_file() {
    let (folder, mut content) = content();
    let absolute = folder.path().join("root/Art/Wall.png");
    for path in ["Art\\Wall.png", "./Art//Wall.png", "gone/../Art/Wall.png", "../root/Art/Wall.png"] {
        assert_eq!(content.find(path).unwrap().path.as_ref(), Some(&absolute), "{path}");
    }
    assert!(content.find(absolute.to_str().unwrap()).is_ok());
    content.add_built_in("shaders/a.wesl", &b"built in"[..]);
    assert_eq!(*content.find(".\\shaders\\a.wesl").unwrap().bytes, *b"built in");
}

#[test]
fn a_model_is_found_under_a_root() {
    let (folder, content) = content();
    let read = |path: &str| stagelight_assets::read_model(&content, path.as_ref(), &mut Default::default());
    for (path, text) in [("models/c.gltf", r#"{"asset": {"version": "2.0"}}"#), ("c.scene.xml", "<Group/>")] {
        let real = folder.path().join("root").join(path);
        std::fs::write(&real, text).unwrap();
        assert_eq!(read(path).unwrap().sources, [real]);
    }
    assert!(read("models/d.gltf").unwrap_err().has("missing-file"));
    assert!(read("../other/b.gltf").unwrap_err().has("missing-file"));
}

#[test]
fn a_file_reaches_its_own_folder_and_the_roots() {
    let (folder, content) = content();
    let [inside, outside] =
        ["root/models/a.gltf", "other/b.gltf"].map(|path| content.open(&folder.path().join(path)).unwrap());
    assert_eq!(*content.find_beside(&inside, "../Art/Wall.png").unwrap().bytes, *b"root/Art/Wall.png");
    assert_eq!(*content.find_beside(&outside, "b.bin").unwrap().bytes, *b"other/b.bin");
    assert_eq!(content.find_beside(&outside, "../secret").unwrap_err().id, "outside-path");
    assert!(content.find_beside(&Located::in_memory("Art/c.gltf", Vec::new()), "Wall.png").is_ok());
}

#[test]
fn leaving_the_roots_needs_permission() {
    let (folder, mut content) = content();
    for path in ["../secret", "Art\\..\\..\\secret", folder.path().join("secret").to_str().unwrap()] {
        content.allow_outside_paths = false;
        assert_eq!(content.find(path).unwrap_err().id, "outside-path");
        content.allow_outside_paths = true;
        assert_eq!(*content.find(path).unwrap().bytes, *b"secret");
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_lead_to_another_root_but_not_out_of_them_all() {
    let (folder, mut content) = content();
    let links =
        [("root/Wall.png", "Art/Wall.png"), ("root/b.bin", "../other/b.bin"), ("root/up", ".."), ("door", "root")];
    links.iter().for_each(|(link, target)| std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap());
    assert_eq!(*content.find("Wall.png").unwrap().bytes, *b"root/Art/Wall.png");
    for path in ["b.bin", "up/secret"] {
        assert_eq!(content.find(path).unwrap_err().id, "outside-path");
    }
    content.add_root(folder.path().join("other"));
    assert_eq!(*content.find("b.bin").unwrap().bytes, *b"other/b.bin");
    content.allow_outside_paths = true;
    assert_eq!(*content.find("up/secret").unwrap().bytes, *b"secret");

    let mut through_link = Content::default();
    through_link.add_root(folder.path().join("door"));
    assert!(through_link.find("Art/Wall.png").is_ok());
}

#[test]
fn an_address_never_reaches_the_source() {
    struct Untouched;
    impl stagelight_assets::ByteSource for Untouched {
        fn read(&self, path: &Path, _: u64) -> std::io::Result<Vec<u8>> {
            panic!("{} was read", path.display())
        }
    }
    let mut content = Content::with_source(std::sync::Arc::new(Untouched));
    content.add_root("root");
    content.allow_outside_paths = true;
    for path in [
        "https://example.invalid/a.png",
        "\\\\example.invalid\\share\\a.png",
        "/??/UNC/example.invalid/share/a.png",
        "\\a\\..\\??\\UNC\\example.invalid\\a.png",
    ] {
        assert_eq!(content.find(path).unwrap_err().id, "remote-path");
    }
}

#[test]
fn a_missing_file_lists_the_roots() {
    let (_folder, content) = content();
    let problem = content.find("Art/Floor.png").unwrap_err();
    assert!(problem.id == "missing-file" && problem.message.contains(content.roots()[0].to_str().unwrap()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_in_another_letter_case_finds_its_file_unless_two_fit() {
    let (folder, content) = content();
    assert_eq!(*content.find("art\\wall.PNG").unwrap().bytes, *b"root/Art/Wall.png");
    assert_eq!(content.find("../SECRET").unwrap_err().id, "outside-path");
    std::fs::write(folder.path().join("root/Art/WALL.png"), "other").unwrap();
    assert_eq!(content.find("art/wall.png").unwrap_err().id, "ambiguous-path");
    assert_eq!(*content.find("Art/WALL.png").unwrap().bytes, *b"other");
}

#[test]
fn only_plain_files_within_the_limit_are_read() {
    let (_folder, mut content) = content();
    assert_eq!(content.find("Art").unwrap_err().id, "unreadable-file");
    #[cfg(unix)]
    {
        assert!(std::process::Command::new("mkfifo").arg(content.roots()[0].join("pipe")).status().unwrap().success());
        assert_eq!(content.find("pipe").unwrap_err().id, "unreadable-file");
    }
    content.limits.file_bytes = "root/Art/Wall.png".len() as u64;
    assert!(content.find("Art/Wall.png").is_ok());
    assert_eq!(content.find("models/a.gltf").unwrap_err().id, "over-limit");
}
