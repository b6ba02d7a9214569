//! Named values that the host sets, pipelines test with `when`, and features read.

use std::ops::RangeInclusive;

use stagelight_assets::Diagnostic;

pub(crate) const QUALITY: &str = "quality";

/// A registered setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SettingId(usize);

/// A preset of the setting `quality`. It trades polish for time, never correctness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quality {
    /// For phones, WebGL2 and software rasterisers.
    #[default]
    Low,
    /// For an integrated GPU.
    Medium,
    /// For a discrete GPU.
    High,
}

impl Quality {
    const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    /// Its word in the setting.
    pub fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }
}

/// What a setting is called and what it accepts.
///
/// While its value is one of its words, shaders see the flag `KEY_WORD`, such as `TONEMAP_ACES`.
#[derive(Clone, Debug)]
pub struct Setting {
    key: &'static str,
    about: &'static str,
    /// For each [`Quality`].
    defaults: [&'static str; 3],
    words: Vec<&'static str>,
    numbers: Option<RangeInclusive<f64>>,
    text: Option<TextRule>,
}

/// What a free-text value stands for, and the test that it must pass.
type TextRule = (&'static str, fn(&str) -> bool);

impl Setting {
    /// A setting that takes one of `words`; the first is the default.
    pub fn words(key: &'static str, words: &'static [&'static str], about: &'static str) -> Self {
        Self {
            key,
            about,
            defaults: [words.first().copied().unwrap_or_default(); 3],
            words: words.into(),
            numbers: None,
            text: None,
        }
    }

    /// A setting that takes a number.
    pub fn number(key: &'static str, default: &'static str, range: RangeInclusive<f64>, about: &'static str) -> Self {
        Self::words(key, &[], about).or_number(range).default(default)
    }

    /// Also accepts a number.
    pub fn or_number(self, range: RangeInclusive<f64>) -> Self {
        Self { numbers: Some(range), ..self }
    }

    /// Also accepts text that passes `valid`. `kind` says what is expected, such as "a file".
    pub fn or_text(self, kind: &'static str, valid: fn(&str) -> bool) -> Self {
        Self { text: Some((kind, valid)), ..self }
    }

    /// Replaces the default.
    pub fn default(self, default: &'static str) -> Self {
        self.presets([default; 3])
    }

    /// Gives it a default for each `quality`: low, medium and high. A value that the host sets holds under all three.
    pub fn presets(self, defaults: [&'static str; 3]) -> Self {
        Self { defaults, ..self }
    }

    /// Its name.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// Its default under a preset.
    pub fn default_for(&self, quality: Quality) -> &'static str {
        self.defaults[quality as usize]
    }

    /// Whether presets differ in it.
    pub fn follows_preset(&self) -> bool {
        self.defaults.iter().any(|default| *default != self.defaults[0])
    }

    /// One sentence on what it does.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// The words that it accepts.
    pub fn choices(&self) -> &[&'static str] {
        &self.words
    }

    /// The numbers that it accepts.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        self.numbers.clone()
    }

    /// All that it accepts, in words.
    pub fn accepts(&self) -> String {
        let numbers = self.numbers.as_ref().map(|range| format!("a number from {} to {}", range.start(), range.end()));
        let kinds = self.words.iter().copied().chain(numbers.as_deref()).chain(self.text.map(|(kind, _)| kind));
        kinds.collect::<Vec<_>>().join(", ")
    }
}

#[derive(Clone, Debug)]
struct Entry {
    setting: Setting,
    text: String,
    number: Option<f64>,
    /// Whether the host has set it, so that no preset may.
    is_set: bool,
}

/// Every setting and its value.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    entries: Vec<Entry>,
    /// The preset in use, and the one that `auto` stands for on this device.
    quality: Quality,
    automatic: Quality,
    revision: u64,
}

impl Settings {
    /// Registering a key again returns the first registration, so that features can share a setting.
    pub(crate) fn register(&mut self, setting: Setting) -> SettingId {
        self.find(setting.key).unwrap_or_else(|_| {
            let default = setting.defaults[self.quality as usize];
            self.entries.push(Entry { text: default.into(), number: default.parse().ok(), setting, is_set: false });
            self.revision += 1;
            SettingId(self.entries.len() - 1)
        })
    }

    pub(crate) fn add_words(&mut self, id: SettingId, words: &[&'static str]) {
        let known = &mut self.entries[id.0].setting.words;
        known.retain(|word| !words.contains(word));
        known.extend(words);
    }

    /// The setting of this name.
    pub fn find(&self, key: &str) -> Result<SettingId, Diagnostic> {
        self.entries.iter().position(|entry| entry.setting.key.eq_ignore_ascii_case(key)).map(SettingId).ok_or_else(
            || {
                Diagnostic::error("unknown-setting", format!("there is no setting \"{key}\""))
                    .suggest(key, self.entries.iter().map(|entry| entry.setting.key))
            },
        )
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), Diagnostic> {
        let SettingId(index) = self.find(key.trim())?;
        let Entry { setting, text, number, is_set } = &mut self.entries[index];
        let value = value.trim();
        let word = setting.words.iter().find(|word| word.eq_ignore_ascii_case(value));
        let parsed = value.parse().ok().filter(|n| setting.numbers.as_ref().is_some_and(|range| range.contains(n)));
        if word.is_none() && parsed.is_none() && !setting.text.is_some_and(|(_, valid)| valid(value)) {
            let message = format!("the setting {} cannot be \"{value}\"; it takes {}", setting.key, setting.accepts());
            return Err(Diagnostic::error("bad-setting", message).suggest(value, setting.words.iter().copied()));
        }
        let value = word.copied().unwrap_or(value);
        if text != value {
            value.clone_into(text);
            *number = parsed;
            self.revision += 1;
        }
        *is_set = true;
        self.apply_preset();
        Ok(())
    }

    /// The preset in use. Under `quality=auto` the device decides.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    pub(crate) fn set_automatic_quality(&mut self, automatic: Quality) {
        self.automatic = automatic;
        self.apply_preset();
    }

    fn apply_preset(&mut self) {
        let named = self.find(QUALITY).map_or("", |id| self.text(id));
        let quality = Quality::ALL.into_iter().find(|quality| quality.name() == named).unwrap_or(self.automatic);
        if std::mem::replace(&mut self.quality, quality) == quality {
            return;
        }
        for entry in self.entries.iter_mut().filter(|entry| !entry.is_set) {
            let default = entry.setting.defaults[quality as usize];
            (entry.text, entry.number) = (default.into(), default.parse().ok());
        }
        self.revision += 1;
    }

    /// The value as text.
    pub fn text(&self, id: SettingId) -> &str {
        &self.entries[id.0].text
    }

    /// The value, if it is a number.
    pub fn number(&self, id: SettingId) -> Option<f32> {
        self.entries[id.0].number.map(|number| number as f32)
    }

    /// Whether the value is anything but `off`.
    pub fn is_on(&self, id: SettingId) -> bool {
        self.text(id) != "off"
    }

    /// Every setting with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&Setting, &str)> {
        self.entries.iter().map(|entry| (&entry.setting, entry.text.as_str()))
    }

    /// Changes whenever any value does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the value is one of these words or numbers.
    pub(crate) fn is_any(&self, id: SettingId, values: &[String]) -> bool {
        let Entry { setting, text, number, .. } = &self.entries[id.0];
        if setting.key == QUALITY && values.iter().any(|value| value.eq_ignore_ascii_case(self.quality.name())) {
            return true;
        }
        values
            .iter()
            .any(|value| value.eq_ignore_ascii_case(text) || number.is_some_and(|number| value.parse() == Ok(number)))
    }

    pub(crate) fn setting(&self, id: SettingId) -> &Setting {
        &self.entries[id.0].setting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_checked_and_spelt_one_way() {
        let mut settings = Settings::default();
        let id = settings.register(Setting::words("exposure", &["auto"], "").or_number(0.0..=100.0).default("1"));
        assert_eq!(settings.number(id), Some(1.0));
        settings.set("Exposure", " AUTO ").unwrap();
        assert_eq!((settings.text(id), settings.number(id)), ("auto", None));
        for bad in ["NaN", "-1", "1,5", ""] {
            assert_eq!(settings.set("exposure", bad).unwrap_err().id, "bad-setting");
        }
        let unknown = settings.set("exposrue", "1").unwrap_err();
        assert!(unknown.id == "unknown-setting" && unknown.help.unwrap().contains("exposure"));
    }
}
