//! From a file's bytes to its facts, through the cache.

use std::{borrow::Cow, io};

use bumpalo::Bump;
use codegraph_core::ContentHash;

use super::{ANALYSIS_VERSION, FactCache, FactsKey, Sources};
use crate::{
    extract::{Prepared, TooHard, repairs},
    facts::Facts,
    inputs::{content_hash, decode_text},
    languages::{
        FrontEnd, Language, Preprocessor, Surroundings,
        outline::{self, Outline},
    },
    project::{Family, FileId, Lookups, Project, Spelled, extension, file_name, load_facts},
};

/// How far a new or changed file has come. Facts are boxed, since every file that is linked has room for one of these.
pub(super) enum Stage {
    Skipped(String),
    /// It waits for the other files' macros.
    Scanned(Box<Facts>),
    Extracted(Box<Extracted>),
}

pub(super) struct Extracted {
    pub key: FactsKey,
    pub facts: Facts,
    pub spelled: Vec<u8>,
    pub was_parsed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'b> {
    pub sources: &'b dyn Sources,
    pub cache: &'b dyn FactCache,
}

/// What has been made of a file anew.
pub(super) struct Fresh {
    pub content: ContentHash,
    /// None for a manifest.
    pub language: Option<&'static Language>,
    pub stage: Stage,
}

/// A file's text as it is written, or a repair of it.
#[derive(Clone, Copy)]
struct Version<'t> {
    text: &'t str,
    /// Stands for the text and `repaired_line`.
    content: ContentHash,
    /// For a repair, the first line at which the written text is broken; otherwise zero.
    repaired_line: u32,
}

impl Reader<'_> {
    /// What can be made of the file at `path` alone, unless its hash is `known`.
    pub fn read(&self, path: &str, known: Option<ContentHash>) -> io::Result<Option<Fresh>> {
        let (content, bytes) = self.bytes(path);
        let scan = |preprocessor: &Preprocessor, written: Version<'_>, _: &FrontEnd| {
            Ok(Stage::Scanned(Box::new((preprocessor.scan)(written.text))))
        };
        (known != Some(content)).then(|| self.analyse(path, content, bytes, scan)).transpose()
    }

    /// Extracts a file whose text depends on the other files of `project`.
    pub fn preprocess(
        &self,
        project: &Project<'_>,
        file: FileId,
        path: &str,
        mostly_cpp: bool,
        arena: &Bump,
    ) -> io::Result<Fresh> {
        let (content, bytes) = self.bytes(path);
        self.analyse(path, content, bytes, |preprocessor, written, front_end| {
            let (mut spelled, mut directives) = (Spelled::default(), None);
            let mut stage = with_repairs(written, "c", |Version { text, content, repaired_line }| {
                let text = if repaired_line == 0 { written.text } else { arena.alloc_str(text) };
                let surroundings =
                    Surroundings { project: Lookups::new(project, file), arena, spelled: &mut spelled, mostly_cpp };
                let mut prepared = (preprocessor.prepare)(text, surroundings);
                // Other files were prepared with the macros and includes that are written.
                prepared.directives = directives.take().unwrap_or(prepared.directives);
                let key = facts_key(content, prepared.language.unwrap_or_default(), Some(&prepared));
                let stage = self.cached(key, repaired_line, || (front_end.extract)(&prepared));
                directives = Some(prepared.directives);
                stage
            })?;
            if let Stage::Extracted(extracted) = &mut stage {
                extracted.spelled = spelled.finish();
            }
            Ok(stage)
        })
    }

    fn bytes(&self, path: &str) -> (ContentHash, io::Result<Vec<u8>>) {
        let bytes = self.sources.read(path);
        (
            bytes.as_ref().map_or_else(|error| content_hash(format!("\0{error}").as_bytes()), |it| content_hash(it)),
            bytes,
        )
    }

    /// Tells a file's language, and extracts it, skips it, or hands it to `preprocess`.
    fn analyse(
        &self,
        path: &str,
        content: ContentHash,
        bytes: io::Result<Vec<u8>>,
        preprocess: impl FnOnce(&Preprocessor, Version<'_>, &FrontEnd) -> io::Result<Stage>,
    ) -> io::Result<Fresh> {
        let text = match &bytes {
            Ok(bytes) => with_plain_spaces(decode_text(bytes)),
            Err(error) => {
                return Ok(Fresh {
                    content,
                    language: Language::of_path(path),
                    stage: Stage::Skipped(error.to_string()),
                });
            }
        };
        let language = Language::of_file(path, &text);
        let written = Version { text: &text, content, repaired_line: 0 };
        let stage = match language {
            Some(Language { name, is_compiled: false, .. }) => {
                Stage::Skipped(format!("this build of cgraph has no {name} grammar"))
            }
            _ if memchr::memchr(0, &text.as_bytes()[..text.len().min(BINARY_SNIFF_BYTES)]).is_some() => {
                Stage::Skipped("it is binary".into())
            }
            None if let Some((family, manifest)) = Family::of_manifest(path) => {
                let key = facts_key(content, &format!("{family:?} {}", file_name(path)), None);
                self.cached(key, 0, || Ok((manifest.extract)(&text)))?
            }
            Some(language) if let Some(outline) = Outline::of(language) => match text.len() > outline::MAX_BYTES {
                true => Stage::Skipped(format!("larger than {} MiB", outline::MAX_BYTES >> 20)),
                false => with_repairs(written, language.name, |Version { text, content, repaired_line }| {
                    self.cached(facts_key(content, language.name, None), repaired_line, || outline.extract(text))
                })?,
            },
            Some(language) if let Some(front_end) = language.family.front_end() => match &front_end.preprocessor {
                Some(preprocessor) => preprocess(preprocessor, written, front_end)?,
                None => with_repairs(written, language.name, |Version { text, content, repaired_line }| {
                    let extension = extension(path).or(language.extensions.first().copied());
                    let prepared = (front_end.prepare)(text, extension.unwrap_or_default());
                    let dialect = format!("{} {}", language.name, prepared.language.unwrap_or_default());
                    self.cached(facts_key(content, &dialect, None), repaired_line, || (front_end.extract)(&prepared))
                })?,
            },
            _ => Stage::Skipped("its language is not known".into()),
        };
        Ok(Fresh { content, language, stage })
    }

    fn cached(
        &self,
        key: FactsKey,
        repaired_line: u32,
        extract: impl FnOnce() -> Result<Facts, TooHard>,
    ) -> io::Result<Stage> {
        let spelled = Vec::new();
        if let Some(facts) = load_facts(self.cache, &key) {
            return Ok(Stage::Extracted(Box::new(Extracted { key, facts, spelled, was_parsed: false })));
        }
        Ok(match extract() {
            Ok(mut facts) => {
                facts.repaired_line = repaired_line;
                self.cache.put(key, &facts.to_stored()?)?;
                Stage::Extracted(Box::new(Extracted { key, facts, spelled, was_parsed: true }))
            }
            Err(too_hard) => Stage::Skipped(too_hard.to_string()),
        })
    }
}

/// What `extract` makes of the `written` text, or of a repair of it that parses whole or declares more.
fn with_repairs(
    written: Version<'_>,
    language: &str,
    mut extract: impl FnMut(Version<'_>) -> io::Result<Stage>,
) -> io::Result<Stage> {
    let mut stage = extract(written)?;
    let Stage::Extracted(best) = &mut stage else { return Ok(stage) };
    let repaired_line = best.facts.broken_line;
    if repaired_line == 0 {
        return Ok(stage);
    }
    for text in repairs(written.text, language, repaired_line) {
        let content = content_hash(&[&written.content[..], &repaired_line.to_le_bytes(), text.as_bytes()].concat());
        if let Stage::Extracted(other) = extract(Version { text: &text, content, repaired_line })?
            && (other.facts.broken_line == 0 || other.facts.decls().len() > best.facts.decls().len())
        {
            *best = other;
        }
        if best.facts.broken_line == 0 {
            break;
        }
    }
    Ok(stage)
}

/// Code that was copied from a page has no-break spaces, which the grammars take for letters.
fn with_plain_spaces(text: Cow<'_, str>) -> Cow<'_, str> {
    const NO_BREAK_SPACE: &str = "\u{a0}";
    let has_any = memchr::memmem::find(text.as_bytes(), NO_BREAK_SPACE.as_bytes()).is_some();
    if has_any { text.replace(NO_BREAK_SPACE, " ").into() } else { text }
}

fn facts_key(content: ContentHash, language: &str, preprocessed: Option<&Prepared<'_>>) -> FactsKey {
    let (mut hasher, mut key) = (blake3::Hasher::new(), FactsKey::default());
    hasher.update(&ANALYSIS_VERSION.to_le_bytes()).update(&content).update(language.as_bytes());
    preprocessed.inspect(|prepared| prepared.hash_into(&mut hasher));
    hasher.finalize_xof().fill(&mut key);
    key
}

/// Like git, a file counts as binary if it has a zero byte this early.
const BINARY_SNIFF_BYTES: usize = 8000;
