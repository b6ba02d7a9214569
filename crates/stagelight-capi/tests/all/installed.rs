//! Installs the libraries that Cargo has built for these tests, and compiles C against them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

pub const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"];

/// What rustc prints for `--print native-static-libs` on Linux.
const SYSTEM_LIBRARIES: &str = "-lstdc++ -lgcc_s -lutil -lrt -lpthread -lm -ldl -lc";

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn update_or_compare(path: &str, expected: &str) {
    if std::env::var_os("UPDATE_C_API").is_some() {
        fs::write(in_crate(path), expected).unwrap();
    }
    let is_current = fs::read_to_string(in_crate(path)).is_ok_and(|found| found == expected);
    assert!(is_current, "{path} is out of date; run this test with UPDATE_C_API=1, and commit it");
}

/// Returns what it printed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let done = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}; run scripts/setup"));
    let [out, err] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(done.status.success(), "{command:?}: {}\n{out}{err}", done.status);
    out.into()
}

/// An empty folder, which stays after the test so that a failure can be looked into.
pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("capi").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Where the library is installed. It was installed elsewhere and moved, as a user may do.
pub fn prefix() -> &'static Path {
    static PREFIX: OnceLock<PathBuf> = OnceLock::new();
    PREFIX.get_or_init(|| {
        let (work, built) = (folder("install"), folder("install/built"));
        let this = std::env::current_exe().unwrap();
        for name in ["libstagelight_capi.so", "libstagelight_capi.a"] {
            fs::hard_link(this.with_file_name(name), built.join(name)).unwrap();
        }
        fs::write(built.join("native-static-libs.txt"), SYSTEM_LIBRARIES).unwrap();
        let cmake = || {
            let mut cmake = Command::new("cmake");
            cmake.current_dir(&work);
            cmake
        };
        let prebuilt = format!("-DSTAGELIGHT_PREBUILT={}", built.display());
        run(cmake().arg("-S").arg(in_crate("")).args(["-B", "build", &prebuilt, "-DCMAKE_INSTALL_LIBDIR=lib"]));
        run(cmake().args(["--build", "build"]));
        run(cmake().args(["--install", "build", "--prefix", "first"]));
        fs::rename(work.join("first"), work.join("prefix")).unwrap();
        work.join("prefix")
    })
}

/// Compiles a program as C99, with the flags that pkg-config gives for these packages.
pub fn compile(source: &Path, packages: &[&str], program: &Path) {
    let mut pkg_config = Command::new("pkg-config");
    pkg_config.env("PKG_CONFIG_PATH", prefix().join("lib/pkgconfig")).args(["--cflags", "--libs"]).args(packages);
    let flags = run(&mut pkg_config);
    let mut cc = Command::new("cc");
    cc.arg("-std=c99").args(STRICT).arg(source).arg("-I").arg(in_crate("tests/c")).arg("-o").arg(program);
    run(cc.args(words(&flags)).args(["-lm", "-pthread"]));
}

/// pkg-config puts a backslash before a space in a path.
fn words(flags: &str) -> Vec<String> {
    flags.replace("\\ ", "\0").split_whitespace().map(|word| word.replace('\0', " ").replace('\\', "")).collect()
}

/// A command that runs a program in its own folder, and lets it find the shared library.
pub fn program(path: &Path) -> Command {
    let mut command = Command::new(path);
    command.current_dir(path.parent().unwrap()).env("LD_LIBRARY_PATH", prefix().join("lib"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}
