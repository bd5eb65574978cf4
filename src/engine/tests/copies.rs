//! Records that share their bytes, against the same job with each record made anew.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::engine::Run;
use crate::job::Job;
use crate::testing::{job, property, run};

/// Gives how many records were copies.
fn compare_with_plain(mut job: Job) -> u32 {
    let quick = run(job.clone());
    // A map that looks for missing values makes no copies, and no row has this one.
    job.map.skip.missing = vec!["absent".into()];
    let plain = run(job);
    assert_eq!(plain.records.stored_count(), plain.records.len());

    let records =
        |run: &Run| Vec::from_iter((0..run.records.len()).map(|id| run.records.record(id).to_vec()));
    let origins = |run: &Run| Vec::from_iter((0..run.mapped()).map(|id| run.records.origin(id)));
    let failure = |run: &Run| run.failure.as_ref().map(|failure| (failure.record, failure.message()));
    assert_eq!((records(&quick), origins(&quick)), (records(&plain), origins(&plain)));
    assert_eq!((failure(&quick), quick.counters), (failure(&plain), plain.counters));
    assert_eq!((&quick.partitions, &quick.sorted.ids), (&plain.partitions, &plain.sorted.ids));
    assert!(quick.parts().eq(plain.parts()));
    if quick.failure.is_none() {
        let bytes: usize = records(&quick)[..quick.mapped() as usize].iter().map(Vec::len).sum();
        assert_eq!(quick.counters.map_output_bytes, bytes as u64);
    }
    quick.records.len() - quick.records.stored_count()
}

fn counting(fields: Value, emit: &str, value: Value, kind: &str) -> Value {
    let map = json!({"fields": fields, "emit": emit, "key": [{"from": [1]}], "value": value});
    json!({"map": map, "reducers": 3, "combine": {"kind": kind}, "reduce": {"kind": kind}})
}

#[test]
fn copies_change_no_record_and_no_result() {
    let (copies, failures) = (Cell::new(0), Cell::new(0));
    let long = ["100000000000001", "1000000000000012", "1000000000000013", "10000000000000135"];
    let word = prop_oneof![
        40 => select(&["1", "11", "01", "0.1", "1\0", ""][..]),
        20 => select(long.to_vec()),
    ];
    let lines = vec(vec(word, 0..20).prop_map(|words| words.join(" ") + "\n"), 1..40);
    let fields = [
        json!({"by": "whitespace"}),
        json!({"by": "separator", "separator": " "}),
        json!({"by": "separator", "separator": "11"}),
        json!({"by": "widths", "widths": [1, 2, 1]}),
        json!({"by": "line"}),
    ];
    let values = [
        json!({"const": "2147483647", "type": "int"}),
        json!({"const": "0.1", "type": "double"}),
        json!({"const": "9007199254740993", "type": "long"}),
        json!({"from": [1], "type": "double"}),
    ];
    let settings = (
        select(fields.to_vec()),
        select(&["each", "each", "pairs", "row"][..]),
        select(values.to_vec()),
        select(&["sum", "max"][..]),
    );
    property(300, (lines, settings, 50..5000u64), |(lines, (fields, emit, value, kind), split_bytes)| {
        let mut job = job(&lines.concat().repeat(2), counting(fields, emit, value, kind));
        job.input.split_bytes = Some(split_bytes);
        failures.set(failures.get() + usize::from(run(job.clone()).failure.is_some()));
        copies.set(copies.get() + compare_with_plain(job));
    });
    assert!(copies.get() > 10_000 && (10..150).contains(&failures.get()), "{copies:?} {failures:?}");
}

#[test]
fn copies_end_in_the_middle_of_a_task_once_rows_stop_repeating() {
    let word = |line: u32| if line < 30_000 { line % 50 } else { line };
    let text: String = (0..80_000).map(|line| format!("{} {}\n", word(line), word(line))).collect();
    let one = json!({"const": "1", "type": "int"});
    let mut job = job(&text, counting(json!({"by": "whitespace"}), "each", one, "sum"));
    job.input.split_bytes = Some(100_000);
    assert!((60_000..100_000).contains(&compare_with_plain(job)));
}

#[test]
fn a_pair_of_fixed_widths_is_not_taken_for_another_with_the_same_letters() {
    let key = json!([{"from": [1]}, {"from": [2]}]);
    let map = json!({"fields": {"by": "widths", "widths": [1, 2, 1]}, "emit": "pairs", "key": key});
    assert_eq!(compare_with_plain(job("aaaa\naaaa\n", json!({"map": map}))), 0);
}

/// The old API groups a combiner's input by the whole key, so a tie in the sort can part a record from its copy.
#[test]
fn a_group_is_not_taken_for_a_records_copies_because_it_has_as_many() {
    let key = json!([{"from": [1, 2], "join": "\t"}]);
    let map = json!({"fields": {"by": "whitespace"}, "key": key, "value": {"from": [3], "type": "int"}});
    let members = json!({
        "map": map, "sort": {"key_fields": "-k1,1"}, "api": "mapred", "combine": {"kind": "sum"}, "reduce": {"kind": "sum"},
    });
    let job = job(&("a x 1\na x 20\na y 300\na x 1\n".to_owned() + &"b x 1\n".repeat(10)), members);
    assert_eq!(run(job.clone()).reduce_tasks[0].line(0), b"a\tx\t21");
    assert!(compare_with_plain(job) > 0);
}

#[test]
fn copies_are_combined_as_other_records_are_whatever_the_sort_ties() {
    let copies = Cell::new(0);
    let line = (select(&["0", "-0", "00", "1"][..]), select(&["1", "2"][..]), select(&["1", "0.1"][..]));
    let lines = vec(line.prop_map(|(a, b, value)| format!("{a} {b} {value}\n")), 1..80);
    let (text, doubles) =
        (json!([{"from": [1, 2], "join": "\t"}]), json!([{"from": [1], "type": "double"}, {"from": [2]}]));
    let orders = [
        (text.clone(), json!({"key_fields": "-k1,1"})),
        (text.clone(), json!({"key_fields": "-k1,1n -k2,2"})),
        (text, json!([{"field": 1, "chars": [1, 1]}])),
        (doubles.clone(), json!([{"field": 1}])),
        (doubles, json!([{"field": 2}, {"field": 1, "order": "desc"}])),
    ];
    let settings =
        (select(orders.to_vec()), select(&["mapred", "mapreduce"][..]), select(&["sum", "mean", "min"][..]));
    property(300, (lines, settings), |(lines, ((key, sort), api, kind))| {
        let map =
            json!({"fields": {"by": "whitespace"}, "key": key, "value": {"from": [3], "type": "double"}});
        let members = json!({"map": map, "sort": sort, "api": api, "combine": {"kind": kind}});
        copies.set(copies.get() + compare_with_plain(job(&lines.concat(), members)));
    });
    assert!(copies.get() > 5000);
}
