//! Each piece of tuning against the plain way of doing the same.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::engine::Run;
use crate::engine::fast::merge::Merge;
use crate::engine::fast::repeats::Repeats;
use crate::engine::fast::sort::{Sorter, entries_of};
use crate::engine::partition::Partitioner;
use crate::engine::phases::{group, merge};
use crate::engine::writable::Datum;
use crate::testing::{job, property, run};

/// Texts that agree up to, and past, the end of a word and of all the words that a criterion gets.
fn text() -> impl Strategy<Value = String> {
    let stem = (select(&[0, 0, 0, 6, 7, 13, 14, 223, 224, 230][..])).prop_map(|length| "s".repeat(length));
    let letters = || vec(select(&["a", "b", "\0", "é"][..]), 0..3).prop_map(|letters| letters.concat());
    (letters(), stem, letters()).prop_map(|(start, stem, end)| start + &stem + &end)
}

fn number() -> impl Strategy<Value = String> {
    let digits = || (select(&[0, 0, 0, 9, 10, 14, 15, 460][..]), select(&["", "0", "7", "70"][..]));
    let parts = (
        select(&["", "", "-", "0"][..]),
        digits(),
        proptest::option::of(digits()),
        select(&["", "", "x"][..]),
    );
    parts.prop_map(|(sign, whole, fraction, rest)| {
        let spelt = |(length, end): (usize, &str)| "1".repeat(length) + end;
        format!(
            "{sign}{}{}{rest}",
            spelt(whole),
            fraction.map_or(String::new(), |part| format!(".{}", spelt(part)))
        )
    })
}

/// Lines, and the members of a job that sorts and groups them.
fn jobs() -> impl Strategy<Value = (Vec<String>, Value)> {
    let whole = select(&["0", "-1", "8", "24", "2147483647", "-2147483648"][..]);
    let typed_line = (text(), whole, text()).prop_map(|(a, number, b)| format!("{a},{number},{b}"));
    let selector = (1..=3, any::<bool>(), any::<bool>()).prop_map(|(field, descends, cut)| {
        let mut selector = json!({"field": field, "order": if descends { "desc" } else { "asc" }});
        if cut && field != 2 {
            selector["chars"] = json!([2, 9]);
        }
        selector
    });
    let typed =
        (vec(typed_line, 0..150), select(&["int", "long", "double"][..]), vec(selector, 1..4), 1..4usize);
    let typed = typed.prop_map(|(lines, kind, sort, grouped)| {
        let key = json!([{"from": [1]}, {"from": [2], "type": kind}, {"from": [3]}]);
        let map = json!({"fields": {"by": "separator", "separator": ","}, "key": key});
        (lines, json!({"map": map, "sort": sort, "group": sort[..grouped.min(sort.len())]}))
    });
    let line = vec(prop_oneof![text(), number()], 1..4).prop_map(|fields| fields.join("\t"));
    let options = ["-k1,1", "-k2,2n", "-k1,1nr", "-k2r", "-k2.2,1", "-k1n", "-k3,3", "-k1.3,1.9r"];
    let streaming = (vec(line, 0..150), vec(select(options.to_vec()), 1..4)).prop_map(|(lines, options)| {
        (lines, json!({"sort": {"key_fields": options.join(" ")}, "group": {"key_fields": options[0]}}))
    });
    prop_oneof![typed, streaming]
}

fn by_comparator(run: &Run, mut ids: Vec<u32>) -> Vec<u32> {
    ids.sort_by(|&a, &b| run.comparators.sort.compare(run.records.key(a), run.records.key(b)));
    ids
}

#[test]
fn sorting_merging_and_grouping_by_words_agree_with_the_comparator() {
    let records_sorted = Cell::new(0);
    // A start that all keys share is passed over, and keys that repeat are sorted only once.
    let shared = select(&[0, 0, 7, 15, 230][..]).prop_map(|length| "p".repeat(length));
    let inputs =
        (jobs(), shared, select(&[1, 1, 3][..]), 200..60_000u64, select(&["mapred", "mapreduce"][..]));
    property(150, inputs, |((lines, mut members), shared, copies, split_bytes, api)| {
        members["api"] = json!(api);
        let text: String = lines.iter().map(|line| format!("{shared}{line}\n")).collect();
        let mut job = job(&text.repeat(copies), members);
        job.input.split_bytes = Some(split_bytes);
        let run = run(job);
        let (task, order, records) = (&run.reduce_tasks[0], &run.comparators.sort, &run.records);
        records_sorted.set(records_sorted.get() + task.merged.len());

        let runs: Vec<&[u32]> = (0..run.splits.len()).map(|task| run.sorted.run(task, 0)).collect();
        for (sorted, task) in runs.iter().zip(&run.map_tasks) {
            assert_eq!(*sorted, by_comparator(&run, task.records.clone().collect()));
        }
        assert_eq!(task.merged, merge::least_head_first(runs, &Merge { order, records, arrival: &|id| id }));
        assert_eq!(task.group_bounds, group::bounds(&task.merged, records, &run.comparators.group));

        let backwards: Vec<u32> = (0..run.mapped()).rev().collect();
        let expected = entries_of(&by_comparator(&run, backwards.clone()), records, order);
        assert_eq!(Some(Sorter::new(order, records).sorted(&backwards)), expected);
    });
    assert!(records_sorted.get() > 5000);
}

/// Hadoop's trie, step by step as it is described, and then its binary search.
fn through_plain_trie(points: &[&[u8]], key: &[u8]) -> usize {
    let (mut left, mut prefix) = (0..points.len(), Vec::<u16>::new());
    while left.len() > 1 && prefix.len() < 200 {
        let byte = u16::from(key.get(prefix.len()).copied().unwrap_or(0));
        let below = |point: usize, last: u16| {
            points[point].iter().map(|&b| u16::from(b)).lt(prefix.iter().copied().chain([last]))
        };
        let start = left.clone().find(|&point| byte == 0 || !below(point, byte)).unwrap_or(left.end);
        left = start..(start..left.end).find(|&point| !below(point, byte + 1)).unwrap_or(left.end);
        prefix.push(byte);
    }
    while !left.is_empty() {
        let middle = (left.start + left.end - 1) / 2;
        if key == points[middle] {
            return middle + 1;
        }
        left = if key < points[middle] { left.start..middle } else { middle + 1..left.end };
    }
    left.start
}

#[test]
fn the_trie_and_the_quick_search_route_as_the_plain_ones_do() {
    let sorts =
        [json!({"field": 1}), json!({"field": 1, "order": "desc"}), json!({"field": 1, "chars": [2, 300]})];
    property(
        200,
        (
            select(&["", "", "a-shared-start-"][..]),
            vec(text(), 1..12),
            vec(text(), 20),
            select(sorts.to_vec()),
            any::<bool>(),
        ),
        |(shared, points, keys, sort, natural)| {
            let serialized = |text: &String| {
                let mut key = Vec::new();
                Datum::Text(text.as_bytes()).write(&mut key);
                key
            };
            let partition = json!({"kind": "total_order", "split_points": [], "natural_order": natural});
            let mut job = job("", json!({"sort": [sort], "partition": partition}));
            let order = run(job.clone()).comparators.sort;
            let behind_shared =
                |texts: &[String]| texts.iter().map(|text| format!("{shared}{text}")).collect::<Vec<_>>();
            let mut points = behind_shared(&points);
            points.sort_by(|a, b| order.compare(&serialized(a), &serialized(b)));
            points.dedup_by(|a, b| order.same(&serialized(a), &serialized(b)));
            job.reducers = points.len() as u32 + 1;
            let partitioner =
                Partitioner::new(&(&job).into(), &points.iter().map(serialized).collect::<Vec<_>>())
                    .ok()
                    .unwrap();
            let texts: Vec<&[u8]> = points.iter().map(String::as_bytes).collect();
            for key in keys.iter().chain(&behind_shared(&keys)).chain(&points) {
                let expected = match natural {
                    true => through_plain_trie(&texts, key.as_bytes()),
                    false => points
                        .iter()
                        .filter(|point| order.compare(&serialized(point), &serialized(key)).is_le())
                        .count(),
                };
                let key = serialized(key);
                assert_eq!(
                    [partitioner.reducer(&key), partitioner.partition(&key, &mut |_| {})],
                    [Some(expected as u32); 2]
                );
            }
        },
    );
}

#[test]
fn keys_that_repeat_are_combined_as_the_others_are() {
    // A tie seed turns the shortcuts off, and cannot change a sum of whole numbers, a least or a greatest.
    let lines = vec(
        (select(&["a", "b", "a-key-of-over-sixteen-bytes", "a-key-of-over-sixteen-bits!"][..]), any::<i32>()),
        20..200,
    );
    property(60, (lines, select(&["sum", "min", "max"][..]), 100..3000), |(lines, kind, split_bytes)| {
        let map = json!({"fields": {"by": "whitespace"}, "key": [{"from": [1]}], "value": {"from": [2], "type": "int"}});
        let text: String = lines.iter().map(|(key, value)| format!("{key} {value}\n")).collect();
        let mut job = job(
            &text,
            json!({"map": map, "reducers": 3, "combine": {"kind": kind}, "reduce": {"kind": kind}}),
        );
        job.input.split_bytes = Some(split_bytes as u64);
        let quick = run(job.clone());
        job.tie_seed = Some(1);
        let plain = run(job);
        assert!(quick.parts().eq(plain.parts()) && quick.counters.reduce_output_records > 0);
        assert_eq!(quick.counters, plain.counters);
        for id in 0..quick.mapped() {
            assert_eq!(
                quick.partitioner.as_ref().unwrap().reducer(quick.records.key(id)),
                Some(quick.partitions[id as usize].into())
            );
        }
    });
}

#[test]
fn the_search_for_repeats_follows_many_keys_and_gives_up_on_distinct_ones() {
    let sets = |keys: u32, values: u32| {
        let text: String = (0..40_000).map(|line| format!("{} {}\n", line % keys, line % values)).collect();
        let map = json!({"fields": {"by": "whitespace"}, "key": [{"from": [1]}], "value": {"from": [2]}});
        let run = run(job(&text, json!({"map": map})));
        Repeats::find(&run.records, 0..run.mapped()).map(|found| found.sets(&run.records).to_vec())
    };
    for values in [1, 40_000] {
        assert_eq!(sets(3000, values), Some((0..40_000).map(|line| line % 3000).collect()));
        assert_eq!(sets(40_000, values), None);
    }
}
