//! Gives the shared library the name that it is installed under, which programs then ask the loader for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let argument = match (target("FAMILY").as_str(), target("VENDOR").as_str(), target("OS").as_str()) {
        (_, "apple", _) => "-install_name,@rpath/libstagelight.1.dylib",
        // An Android package holds only files that end in `.so`.
        (_, _, "android") => "-soname,libstagelight.so",
        ("unix", ..) => "-soname,libstagelight.so.1",
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}");
}
