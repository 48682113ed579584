//! From a file's bytes to its facts, through the cache.

use std::io;

use bumpalo::Bump;
use codegraph_core::{ContentHash, column};

use super::{ANALYSIS_VERSION, FactCache, FactsKey, Sources, content_hash, decode_text};
use crate::{
    extract::{Prepared, TooHard},
    facts::Facts,
    languages::{Family, FrontEnd, Language, Surroundings, extension},
    project::{FileId, Lookups, Project, Spelled, file_name, load_facts},
};

/// How far a new or changed file has come.
pub(super) enum Stage {
    Skipped(String),
    /// It waits for the other files' macros.
    Scanned(Facts),
    Extracted(Extracted),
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

impl Reader<'_> {
    /// The hash of the file at `path`, and what can be made of it alone, unless that hash is `known`.
    pub fn read(&self, path: &str, known: Option<ContentHash>) -> io::Result<Option<(ContentHash, Stage)>> {
        self.with_text(path, |content, text| {
            Ok(Some(match text {
                _ if known == Some(content) => return Ok(None),
                Err(reason) => (content, Stage::Skipped(reason)),
                Ok((text, _)) if let Some((family, manifest)) = Family::of_manifest(path) => {
                    let key = facts_key(content, format!("{family:?} {}", file_name(path)).as_str(), None);
                    (content, self.cached(key, Vec::new(), || Ok((manifest.extract)(text)))?)
                }
                Ok((text, FrontEnd { preprocessor: Some(preprocessor), .. })) => {
                    (content, Stage::Scanned((preprocessor.scan)(text)))
                }
                Ok((text, front_end)) => (
                    content,
                    self.extract(
                        path,
                        content,
                        front_end,
                        &(front_end.prepare)(text, extension(path).unwrap_or_default()),
                        Vec::new(),
                    )?,
                ),
            }))
        })
    }

    /// Extracts a file whose text depends on the other files of `project`.
    pub fn preprocess(
        &self,
        project: &Project<'_>,
        file: FileId,
        path: &str,
        mostly_cpp: bool,
        arena: &Bump,
    ) -> io::Result<(ContentHash, Stage)> {
        self.with_text(path, |content, text| {
            let (text, front_end) = match text {
                Ok(readable) => readable,
                Err(reason) => return Ok((content, Stage::Skipped(reason))),
            };
            let mut spelled = Spelled::for_text(text.len());
            let surroundings =
                Surroundings { project: Lookups::new(project, file), arena, spelled: &mut spelled, mostly_cpp };
            let prepared = front_end.preprocessor.as_ref().map_or_else(
                || (front_end.prepare)(text, extension(path).unwrap_or_default()),
                |it| (it.prepare)(text, surroundings),
            );
            Ok((content, self.extract(path, content, front_end, &prepared, spelled.finish())?))
        })
    }

    /// Gives `work` the hash of a file, and its text with its front end or else the reason to skip it.
    fn with_text<T>(
        &self,
        path: &str,
        work: impl FnOnce(ContentHash, Result<(&str, &'static FrontEnd), String>) -> T,
    ) -> T {
        let bytes = match self.sources.read(path) {
            Ok(bytes) => bytes,
            Err(error) => return work(content_hash(format!("\0{error}").as_bytes()), Err(error.to_string())),
        };
        let (text, language) = (decode_text(&bytes), Language::of_path(path));
        let outcome = match Family::of_path(path)
            .filter(|_| language.is_none_or(|language| language.is_compiled))
            .and_then(Family::front_end)
        {
            None => Err(format!(
                "this build of cgraph has no {} grammar",
                language.map_or("fitting", |language| language.name)
            )),
            Some(_) if memchr::memchr(0, &text.as_bytes()[..text.len().min(BINARY_SNIFF_BYTES)]).is_some() => {
                Err("it is binary".into())
            }
            Some(front_end) => Ok((&*text, front_end)),
        };
        work(content_hash(&bytes), outcome)
    }

    fn extract(
        &self,
        path: &str,
        content: ContentHash,
        front_end: &FrontEnd,
        prepared: &Prepared<'_>,
        spelled: Vec<u8>,
    ) -> io::Result<Stage> {
        let language = prepared.language.or(Language::of_path(path).map(|language| language.name)).unwrap_or_default();
        let key = facts_key(content, language, front_end.preprocessor.as_ref().map(|_| prepared));
        self.cached(key, spelled, || (front_end.extract)(prepared))
    }

    fn cached(
        &self,
        key: FactsKey,
        spelled: Vec<u8>,
        extract: impl FnOnce() -> Result<Facts, TooHard>,
    ) -> io::Result<Stage> {
        if let Some(facts) = load_facts(self.cache, &key) {
            return Ok(Stage::Extracted(Extracted { key, facts, spelled, was_parsed: false }));
        }
        Ok(match extract() {
            Ok(facts) => {
                let mut bytes = Vec::with_capacity(4 * facts.code_size());
                column::encode(&facts, &mut bytes)?;
                self.cache.put(key, &bytes)?;
                Stage::Extracted(Extracted { key, facts, spelled, was_parsed: true })
            }
            Err(too_hard) => Stage::Skipped(too_hard.to_string()),
        })
    }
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
