//! The command line.

use std::collections::HashMap;

pub const USAGE: &str = "peer SCENE.glb [--size 1280x720] [--frames N] [--warmup N] [--out shot.png] [--noop]
  [--shadows on|off] [--occlusion]
picture: [--exposure X] [--ambient X] [--tonemap tony|aces|reinhard|none] [--fxaa] [--taa] [--ssao] [--hdr]
  [--shadow-size 2048] [--point-shadow-size 1024] [--shadow-near M] [--shadow-distance M] [--shadow-filter hw|gaussian]
tuning: [--pipelined on|off] [--executor single|multi] [--threads N] [--gpu-cull] [--no-indirect]
  [--cpu-cluster] [--prepass] [--bind-pose-bounds] [--no-bindless] [--verbose]";
const SWITCHES: &[&str] = &[
    "noop",
    "occlusion",
    "fxaa",
    "taa",
    "ssao",
    "hdr",
    "gpu-cull",
    "no-indirect",
    "cpu-cluster",
    "prepass",
    "bind-pose-bounds",
    "no-bindless",
    "verbose",
];
const VALUES: &[&str] = &[
    "size",
    "frames",
    "warmup",
    "out",
    "shadows",
    "exposure",
    "ambient",
    "tonemap",
    "shadow-size",
    "point-shadow-size",
    "shadow-distance",
    "shadow-near",
    "shadow-filter",
    "pipelined",
    "executor",
    "threads",
];

pub fn die(message: &str) -> ! {
    eprintln!("peer: {message}");
    std::process::exit(2)
}

pub struct Args(HashMap<String, String>);
impl Args {
    pub fn parse() -> Self {
        let (mut map, mut it) = (HashMap::new(), std::env::args().skip(1));
        while let Some(a) = it.next() {
            match a.strip_prefix("--") {
                Some(k) if SWITCHES.contains(&k) => map.insert(k.to_string(), String::new()),
                Some(k) if VALUES.contains(&k) => map.insert(k.to_string(), it.next().unwrap_or_else(|| die(USAGE))),
                Some(_) => die(USAGE),
                None => map.insert("scene".to_string(), a.clone()),
            };
        }
        Self(map)
    }
    pub fn has(&self, k: &str) -> bool {
        self.0.contains_key(k)
    }
    pub fn text<'a>(&'a self, k: &str, default: &'a str) -> &'a str {
        self.0.get(k).map_or(default, |s| s.as_str())
    }
    pub fn num<T: std::str::FromStr>(&self, k: &str, default: T) -> T {
        self.0.get(k).map_or(default, |s| s.parse().unwrap_or_else(|_| die(USAGE)))
    }
}
