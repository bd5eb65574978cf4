//! Exports jobs into one folder, runs them all on Hadoop, and reads what it left.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{entries, in_repository, name_of, setting};
use crate::engine::Run;
use crate::job::{Job, SamplerKind};
use crate::{export, input, sequence_file, testing};

pub struct Batch {
    pub folder: PathBuf,
}

/// One job, as the engine ran it and as Hadoop will.
pub struct Trial {
    pub folder: PathBuf,
    pub run: Run,
    /// Whether Hadoop samples, instead of reading the engine's partition file.
    pub sampled: bool,
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

impl Batch {
    /// The folder outlives the test, so that a difference can be looked into.
    pub fn new() -> Self {
        let folder = in_repository("target/hadoop").join(setting("HADOOP_VERSION"));
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        Self { folder }
    }

    pub fn add(&self, name: &str, job: &Job, sampled: bool) -> Trial {
        let folder = self.folder.join("jobs").join(name);
        write(&folder.join("job.json"), job.to_json());
        let run =
            testing::run_resolved(input::prepare(job).unwrap_or_else(|error| panic!("{name}: {error}")).job);
        let job = &run.job;
        for file in export::project(job, run.split_points.as_deref()) {
            write(&folder.join(file.path), file.bytes);
        }
        fs::create_dir(folder.join("sequence")).unwrap();
        for (name, bytes) in sequence_file::part_files(&run) {
            write(&folder.join("sequence").join(name), bytes);
        }

        let driver = export::listing(job).pop().unwrap().name;
        // Room for a single spill, as the engine has, and no more: every map task allocates it.
        let buffer_bytes =
            2 * ((0..run.records.len()).map(|id| run.records.record(id).len() + 16).sum::<usize>());
        let settings = json!({
            "driver": format!("shuffle.{}", driver.trim_end_matches(".java")),
            "api": job.api,
            "input": if job.input.files.is_empty() { "input" } else { "input/*" },
            "sample": sampled,
            "seed": match job.partition.sampler().map(|sampler| sampler.kind) {
                Some(SamplerKind::Random { seed, .. }) => seed,
                _ => 0,
            },
            "separator": job.separator(),
            "sort_mb": 1 + (buffer_bytes >> 20),
        });
        write(&folder.join("trial.json"), settings.to_string());
        Trial { folder, run, sampled }
    }

    pub fn run(&self) {
        let jars = setting("HADOOP_CLASSPATH");
        let succeed =
            |command: &mut Command| assert!(command.current_dir(&self.folder).status().unwrap().success());
        let sources = entries(&in_repository("tests/hadoop/proof"));
        succeed(
            Command::new("javac")
                .args(["-proc:none", "-encoding", "UTF-8", "-d", "classes", "-cp", &jars])
                .args(sources),
        );
        // Once hot code has thrown an exception often enough, the JVM would leave out its message.
        let flags = ["-XX:-OmitStackTraceInFastThrow", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
        succeed(
            Command::new("java")
                .args(flags)
                .args(["-cp", &format!("classes:{jars}"), "proof.Batch"])
                .arg(&self.folder)
                .arg(setting("HADOOP_OLDEST_CLASSPATH")),
        );
    }
}

impl Trial {
    /// What Hadoop did, in the members of `report.json`; `error` is the root exception.
    pub fn hadoops_report(&self) -> Value {
        let mut report: Value =
            serde_json::from_slice(&fs::read(self.folder.join("hadoop.json")).unwrap()).unwrap();
        let inputs = entries(&self.folder.join("input"));
        for split in report["splits"].as_array_mut().unwrap() {
            let position = inputs.iter().position(|path| split["file"] == name_of(path)).unwrap();
            let file = &self.run.job.input.files[position];
            split["file"] = file.name.clone().into();
            // The engine measures a gzip file unpacked.
            if file.is_gzip() && split["length"] == inputs[position].metadata().unwrap().len() {
                split["length"] = file.text.len().into();
            }
        }
        if let Some(counters) = report.get_mut("counters").and_then(Value::as_object_mut) {
            for (name, _) in self.run.counters.named() {
                counters.entry(name).or_insert(0.into());
            }
            let names = ["HEADER_LINES", "COMMENT_LINES", "ROWS_WITH_A_MISSING_VALUE"];
            let [headers, comments, missing] = names.map(|name| counters.remove(name).unwrap_or(0.into()));
            // A table's rows are skipped by the import, and never reach Hadoop.
            if !self.run.job.map.skip.is_unused() {
                report["skipped"] =
                    json!({"header_lines": headers, "comment_lines": comments, "missing_rows": missing});
            }
        }
        report
    }

    pub fn hadoops_parts(&self) -> Vec<(String, Vec<u8>)> {
        let files = entries(&self.folder.join("output")).into_iter();
        let parts = files.filter(|path| name_of(path).starts_with("part-"));
        parts.map(|path| (name_of(&path).into(), fs::read(&path).unwrap())).collect()
    }
}
