//! Plain English for captions and messages: numbers, lists, and the names of a key's parts.

use crate::engine::Run;
use crate::engine::comparator::Criterion;
use crate::engine::records::RecordId;
use crate::job::{ResolvedJob, Selector};
use crate::sorting::Sorting;

/// How much of one slot a sentence shows.
const SLOT_CHARS: usize = 24;
/// A long key is told apart from this many others, within this many characters.
const CONTRASTED_KEYS: usize = 200;
const LONGEST_READ: usize = 400;

/// `1,000`. Takes any integer type; a count is never negative.
pub fn count(n: impl TryInto<u64>) -> String {
    grouped(n.try_into().unwrap_or(0))
}

fn grouped(n: u64) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", grouped(n / 1000), n % 1000) }
}

/// `1 record`, `1,000 records`, for a noun whose plural takes an s.
pub fn plural(n: impl TryInto<u64>, noun: &str) -> String {
    let n = count(n);
    format!("{n} {noun}{}", if n == "1" { "" } else { "s" })
}

/// A ratio: `1.38×`.
pub fn times(ratio: f64) -> String {
    let hundredths = (ratio * 100.0).round() as u64;
    format!("{}.{:02}×", hundredths / 100, hundredths % 100)
}

/// Up to three decimals, without trailing zeros.
pub fn decimal(number: f64) -> String {
    ((number * 1000.0).round() / 1000.0).to_string()
}

/// `first` to `tenth`, then `11th`.
pub fn ordinal(n: impl TryInto<u64>) -> String {
    const WORDS: [&str; 10] =
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    let n: u64 = n.try_into().unwrap_or(0);
    let suffix = match (n % 100, n % 10) {
        _ if (1..=10).contains(&n) => return WORDS[n as usize - 1].into(),
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    grouped(n) + suffix
}

/// At most `max_chars` characters, the last being an ellipsis if any were left out.
pub fn clip(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.into();
    }
    text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect()
}

/// The words of `parts`, in any script, as a name that every file system takes.
pub fn file_name(parts: &[&str], extension: &str) -> String {
    let part = |part: &&str| {
        let start: String = part.chars().take(40).collect();
        start
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-")
    };
    format!("{}.{extension}", parts.iter().map(part).collect::<Vec<_>>().join("_"))
}

/// `text` with a symbol for each character that would not show, or would act on a terminal.
pub fn visible(text: &str) -> String {
    let symbol = |c: char| match c {
        '\t' => '⇥',
        '\0'..' ' => char::from_u32(0x2400 + c as u32).unwrap_or(c),
        '\x7f' => '␡',
        '\u{80}'..='\u{9f}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    if text.is_empty() { "\"\"".into() } else { text.chars().map(symbol).collect() }
}

/// A piece of the user's data, fit to stand in a sentence. Long keys tend to differ at their ends,
/// so it is the middle that is left out.
pub fn short(text: &str) -> String {
    const END: usize = 6;
    match text.char_indices().nth_back(END - 1).filter(|_| text.chars().nth(SLOT_CHARS).is_some()) {
        Some((end, _)) => visible(&(clip(text, SLOT_CHARS - END) + &text[end..])),
        None => visible(text),
    }
}

/// `text` in `room` columns, keeping the characters at which it first differs from each of `others`,
/// and as much around them as fits.
pub fn abridge(text: &str, others: &[String], room: usize, columns: fn(char) -> usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    let shown = |kept: &[bool]| -> String {
        let letter = |at: usize| kept[at].then_some(letters[at]).or((at == 0 || kept[at - 1]).then_some('…'));
        (0..letters.len()).filter_map(letter).collect()
    };
    let fits = |text: &str| text.chars().map(columns).sum::<usize>() <= room;
    if fits(text) {
        return text.into();
    }
    let alike = |other: &String| letters.iter().zip(other.chars()).take_while(|(a, b)| **a == *b).count();
    let mut forks: Vec<usize> = others.iter().map(alike).filter(|&at| at < letters.len()).collect();
    forks.order();
    forks.dedup();
    // The start of a key helps to place it, but only once its differences have some context.
    let need = |at: usize| {
        forks.iter().map(|&fork| 2 * at.abs_diff(fork) + usize::from(at < fork)).fold(14 + at, usize::min)
    };
    let mut order: Vec<(usize, usize)> = (0..letters.len()).map(|at| (need(at), at)).collect();
    order.order();
    let mut kept = vec![false; letters.len()];
    for (_, at) in order.into_iter().take(room + forks.len()) {
        kept[at] = true;
        kept[at] = fits(&shown(&kept));
    }
    shown(&kept)
}

/// Two texts that are compared, shortened so that their first difference shows.
pub fn contrasted(texts: [&str; 2]) -> [String; 2] {
    let alike = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let long = texts.iter().any(|text| text.chars().nth(SLOT_CHARS).is_some());
    if !long || texts[0] == texts[1] || alike < SLOT_CHARS / 2 {
        return texts.map(short);
    }
    texts.map(|text| short(&['…'].into_iter().chain(text.chars().skip(alike - 4)).collect::<String>()))
}

/// `a, b and c`.
pub fn list(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The records that a long key is told from.
pub fn contrasted_ids(run: &Run) -> impl Iterator<Item = RecordId> {
    (0..run.mapped()).step_by(run.mapped() as usize / CONTRASTED_KEYS + 1)
}

/// A record's key: `ae`, or `(1950, 22)`.
pub fn key(run: &Run, id: RecordId) -> String {
    let mut texts = run.records.key_texts(id);
    for (slot, text) in
        texts.iter_mut().enumerate().filter(|(_, text)| text.chars().nth(SLOT_CHARS).is_some())
    {
        let others: Vec<String> = contrasted_ids(run)
            .map(|other| clip(&run.records.key_texts(other)[slot], LONGEST_READ))
            .collect();
        *text = abridge(&clip(text, LONGEST_READ), &others, SLOT_CHARS, |_| 1);
    }
    slots(&texts)
}

/// A key given as the texts of its slots, as a split point is.
pub fn slots(texts: &[String]) -> String {
    let joined = texts.iter().map(|text| short(text)).collect::<Vec<_>>().join(", ");
    if texts.len() == 1 { joined } else { format!("({})", clip(&joined, 3 * SLOT_CHARS)) }
}

/// The part of the key that `selector` reads, without its direction or an article.
pub fn selector(job: &ResolvedJob, selector: &Selector) -> String {
    let slot = match &job.map.key[selector.field as usize - 1].name {
        Some(name) => Some(short(name)),
        None => (job.map.key.len() > 1).then(|| ordinal(selector.field) + " field"),
    };
    let letters = selector.chars.map(|[first, last]| {
        if first == last { ordinal(first) + " letter" } else { format!("letters {first}–{last}") }
    });
    match (letters, slot) {
        (Some(letters), Some(slot)) => format!("{letters} of {slot}"),
        (letters, slot) => letters.or(slot).unwrap_or_else(|| "key".into()),
    }
}

pub fn criterion(job: &ResolvedJob, criterion: &Criterion) -> String {
    match criterion {
        Criterion::Selector(part) => selector(job, part),
        Criterion::KeySpec(spec) => spec.to_string(),
    }
}

/// The same as a sentence's subject or object: `the year`, but `-k1,1`.
pub fn the_criterion(job: &ResolvedJob, part: &Criterion) -> String {
    format!("{}{}", if matches!(part, Criterion::Selector(_)) { "the " } else { "" }, criterion(job, part))
}

/// `year ↑ then temperature ↓`. A `-k` option spells its own direction.
pub fn criteria(job: &ResolvedJob, criteria: &[Criterion]) -> String {
    let directed = |part: &Criterion| match part {
        Criterion::KeySpec(_) => criterion(job, part),
        Criterion::Selector(_) => criterion(job, part) + if part.descending() { " ↓" } else { " ↑" },
    };
    criteria.iter().map(directed).collect::<Vec<_>>().join(" then ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{case, job, run};

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!([0, 999, 1000, 1_002_003].map(count), ["0", "999", "1,000", "1,002,003"]);
        assert_eq!([1, 1000].map(|n| plural(n, "record")), ["1 record", "1,000 records"]);
        assert_eq!([1, 10, 11, 22, 113].map(ordinal), ["first", "tenth", "11th", "22nd", "113th"]);
        let letters = ["a", "b", "c"].map(String::from);
        assert_eq!([0, 1, 2, 3].map(|n| list(&letters[..n])), ["", "a", "a and b", "a, b and c"]);
    }

    #[test]
    fn text_is_clipped_by_characters_and_hides_nothing() {
        assert_eq!([clip("ééé", 3), clip("éééé", 3)], ["ééé", "éé…"]);
        assert_eq!([visible("a\tb\x1b\n"), visible("")], ["a⇥b␛␊", "\"\""]);
    }

    #[test]
    fn long_texts_still_show_where_they_differ() {
        let [a, b] = ["A", "B"].map(|letter| format!("{0}{letter}{0}", "é0123456789".repeat(3)));
        assert_eq!(short(&a), "é0123456789é01234…456789");
        assert_eq!(contrasted([&a, &b]), ["…6789Aé0123456789…456789", "…6789Bé0123456789…456789"]);
        assert_eq!(contrasted(["Oslo", "Osaka"]), ["Oslo", "Osaka"]);
    }

    #[test]
    fn keys_that_differ_only_in_the_middle_stay_apart() {
        let address =
            |(course, week)| format!("https://example.org/courses/{course}/notes/week-0{week}/index.html");
        let keys = [("art", 1), ("art", 2), ("law", 1), ("law", 2)].map(address);
        for room in [8, 14, 24] {
            let mut short = keys.each_ref().map(|key| abridge(key, &keys, room, |_| 1)).to_vec();
            assert!(short.iter().all(|key| key.chars().count() <= room), "{short:?}");
            short.dedup();
            assert_eq!(short.len(), 4, "{short:?}");
        }
        let run = run(job(&keys.join("\n"), json!({})));
        assert!(key(&run, 1).contains("art") && key(&run, 1).contains("k-02"), "{}", key(&run, 1));
    }

    #[test]
    fn parts_of_a_key_go_by_their_names() {
        let key_slots = json!([{"from": [1], "name": "station"}, {"from": [2]}]);
        let sort = json!([{"field": 1, "chars": [1, 3]}, {"field": 2, "order": "desc"}]);
        let map = json!({"fields": {"by": "whitespace"}, "key": key_slots});
        let named = run(job("Oslo 22", json!({"map": map, "sort": sort})));
        assert_eq!(key(&named, 0), "(Oslo, 22)");
        let order = |run: &Run| criteria(&run.job, &run.comparators.sort.criteria);
        assert_eq!(order(&named), "letters 1–3 of station ↑ then second field ↓");
        assert_eq!(order(&run(case("bigrams-descending-mapred"))), "first letter ↑ then second letter ↓");
        assert_eq!(order(&run(job("", json!({})))), "key ↑");
    }
}
