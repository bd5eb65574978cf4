//! The addresses of the page. All of it is in the fragment, so any file server can host the site.

use crate::lessons::catalogue::{self, Entry};
use crate::lessons::practice;

/// The jobs in `www/jobs`, by file name and title.
pub const EXAMPLES: [(&str, &str); 10] = [
    ("bigrams", "Bigrams: secondary sort"),
    ("total-order", "Total order from a sample"),
    ("word-count", "Word count"),
    ("hottest-reading", "Hottest reading per station"),
    ("top-n", "Top n per group"),
    ("mean", "Mean"),
    ("integer-sort", "Integer sort"),
    ("terasort", "TeraSort"),
    ("streaming", "Streaming options"),
    ("table", "A table with dates"),
];
pub const EXAMPLES_WITH_CODE: [(&str, &str); 16] = [
    ("python/word-count", "Word count in Python"),
    ("python/mrjob", "Two steps with mrjob"),
    ("python/takings", "Takings for each item"),
    ("python/mean", "Mean, with a combiner"),
    ("python/mean-in-mapper", "Mean, combined in the mapper"),
    ("python/pairs", "Bought together: pairs"),
    ("python/stripes", "Bought together: stripes"),
    ("python/shares", "Shares, by order inversion"),
    ("python/index", "An inverted index"),
    ("python/ranking", "Count, then sort"),
    ("python/join", "Join on the reduce side"),
    ("python/map-join", "Join on the map side"),
    ("python/salted-join", "Join with a salted key"),
    ("python/reduce-by-key", "Spark's reduceByKey, in Hadoop"),
    ("python/sort-by-key", "Spark's sortByKey, in Hadoop"),
    ("python/sort-within", "Spark's secondary sort, in Hadoop"),
];
pub const EXAMPLE_HOMEWORK: &str = "lessons/homework.json";
/// How the `src` of a lesson file starts that came from the user's device.
pub const IN_TAB: &str = "tab:";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Route {
    #[default]
    Home,
    /// A lesson file of this origin.
    Lesson(String),
    Lessons {
        glossary: bool,
    },
    /// The teacher's page, with the lesson file that is open.
    Teacher(Option<String>),
    Worksheet {
        src: String,
        answers: bool,
    },
    /// The job of this row of the marks.
    HandIn(usize),
    /// With the number of its first question.
    Practice(Option<u32>),
    /// A job document of this origin.
    Open(String),
    /// Leads on to the job that the user last had open or, if there is none, to an example.
    Sandbox,
    /// One of My jobs, by its id.
    Job(String),
    Jobs,
    /// A job in the address itself, as its query. `#/embed` shows it without the site around it.
    Link {
        query: String,
        embedded: bool,
    },
    Unknown(String),
}

impl Route {
    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.trim_start_matches(['#', '/']);
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        if let Some(number) = path.strip_prefix("lesson/").and_then(|number| number.parse().ok()) {
            return Self::Lesson(catalogue::numbered(number));
        }
        if let Some(row) =
            path.strip_prefix("hand-in/").and_then(|row| row.parse::<usize>().ok()?.checked_sub(1))
        {
            return Self::HandIn(row);
        }
        if let Some(id) = path.strip_prefix("job/") {
            return Self::Job(id.into());
        }
        match (path, parameter(query, "src")) {
            ("lesson", Some(src)) => Self::Lesson(src),
            ("teacher", src) => Self::Teacher(src),
            ("worksheet", Some(src)) => {
                Self::Worksheet { src, answers: parameter(query, "answers").as_deref() == Some("yes") }
            }
            ("lessons" | "glossary", _) => Self::Lessons { glossary: path == "glossary" },
            ("practice", _) => {
                Self::Practice(parameter(query, "seed").map(|seed| practice::first_question(&seed)))
            }
            ("", _) => Self::Home,
            ("open", Some(src)) => Self::Open(src),
            ("sandbox", _) => Self::Sandbox,
            ("jobs", _) => Self::Jobs,
            ("link" | "embed", _) => Self::Link { query: query.into(), embedded: path == "embed" },
            _ => Self::Unknown(path.into()),
        }
    }

    /// Whether this is about lessons, and so about none of the user's own jobs.
    pub fn is_course(&self) -> bool {
        matches!(
            self,
            Self::Lesson(_)
                | Self::Lessons { .. }
                | Self::Practice(_)
                | Self::Teacher(_)
                | Self::Worksheet { .. }
        )
    }

    /// Whether nothing of it can be shown without them.
    pub fn needs_extras(&self) -> bool {
        !matches!(self, Self::Home | Self::Lesson(_) | Self::Lessons { .. })
    }

    pub fn has_stage(&self) -> bool {
        !matches!(self, Self::Lessons { .. } | Self::Jobs | Self::Teacher(_) | Self::Worksheet { .. })
    }

    /// The lesson file that has to be fetched for this route.
    pub fn lesson_source(&self) -> Option<&str> {
        match self {
            Self::Lesson(src) | Self::Teacher(Some(src)) | Self::Worksheet { src, .. } => Some(src),
            _ => None,
        }
    }

    /// The job that has to be fetched for this route.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::Sandbox => Some("jobs/bigrams.json"),
            Self::Open(src) => Some(src),
            _ => None,
        }
    }

    /// The address of the lesson at `index` in the list.
    pub fn lesson_link(entry: &Entry, index: usize) -> String {
        match &entry.src {
            Some(src) => lesson_link(src),
            None => format!("#/lesson/{}", index + 1),
        }
    }
}

/// Progress is kept by `src`, so this goes by the title, which stays the same when a file is saved twice.
pub fn in_tab(title: &str, is_homework: bool) -> String {
    format!("{IN_TAB}{title}{}", if is_homework { " (homework)" } else { "" })
}

fn with_source(path: &str, src: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    format!("#/{path}?src={}", utf8_percent_encode(src, ESCAPED))
}

pub fn lesson_link(src: &str) -> String {
    with_source("lesson", src)
}

pub fn teacher_link(src: &str) -> String {
    with_source("teacher", src)
}

pub fn worksheet_link(src: &str, answers: bool) -> String {
    with_source("worksheet", src) + if answers { "&answers=yes" } else { "" }
}

pub fn hand_in_link(row: usize) -> String {
    format!("#/hand-in/{}", row + 1)
}

pub fn example_link(name: &str) -> String {
    format!("#/open?src=jobs/{name}.json")
}

pub fn job_link(id: &str) -> String {
    format!("#/job/{id}")
}

pub(super) fn parameter(query: &str, name: &str) -> Option<String> {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
    Some(percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned())
}
