//! The reducers that make one value of many: count, sum, min, max and mean.

use std::cmp::Ordering;

use super::writable::Datum;
use crate::engine::records::{RecordId, Records};
use crate::job::{Reduce, Writable};

/// What such a reducer keeps while it loops over the values.
#[derive(Clone, Copy, Default)]
pub struct Fold {
    pub count: u32,
    /// Whole numbers wrap, as in Java. Doubles are added in the order in which they come.
    whole: i64,
    double: f64,
    /// The record with the least or the greatest value so far.
    best: RecordId,
}

impl Fold {
    #[inline(never)]
    pub fn of(kind: &Reduce, group: &[RecordId], records: &Records) -> Self {
        let mut fold = Self::default();
        for &id in group {
            fold.add(kind, id, records);
        }
        fold
    }

    /// For `count` records that are all like `id`.
    #[inline(never)]
    pub fn of_copies(kind: &Reduce, id: RecordId, count: u32, records: &Records) -> Self {
        let mut one = Self::default();
        one.add(kind, id, records);
        // Multiplying rounds as adding does only where neither has to.
        let product = one.double * f64::from(count);
        let is_exact = one.double.fract() == 0.0 && product.abs() < 2f64.powi(53);
        let double = if is_exact { product } else { (1..count).fold(one.double, |sum, _| sum + one.double) };
        Self { count, whole: one.whole.wrapping_mul(count.into()), double, best: one.best }
    }

    /// Adds the records from `first` on, each to the one of the `folds` that `targets` names for it.
    #[inline(always)]
    pub fn add_each(folds: &mut [Self], targets: &[u32], kind: &Reduce, first: RecordId, records: &Records) {
        let each = (first..).zip(targets);
        match (kind, records.value_type) {
            // Asking for the type once, not for each record, makes the loop twice as quick.
            (Reduce::Sum | Reduce::Mean, Some(whole @ (Writable::Int | Writable::Long))) => {
                for (id, &target) in each {
                    let fold = &mut folds[target as usize];
                    fold.add_whole(records.whole_value(id, whole));
                    fold.count += 1;
                }
            }
            _ => each.for_each(|(id, &target)| folds[target as usize].add(kind, id, records)),
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: &Reduce, id: RecordId, records: &Records) {
        match (kind, records.value(id)) {
            (Reduce::Count, _) | (_, None) => {}
            (Reduce::Min | Reduce::Max, Some(value)) => self.keep_if_better(kind, id, value, records),
            (_, Some(Datum::Int(int))) => self.add_whole(int.into()),
            (_, Some(Datum::Long(long))) => self.add_whole(long),
            (_, Some(Datum::Double(double))) => self.double += double,
            (_, Some(Datum::Text(_))) => unreachable!("a checked job adds only numbers"),
        }
        self.count += 1;
    }

    #[inline(always)]
    fn add_whole(&mut self, number: i64) {
        self.whole = self.whole.wrapping_add(number);
        self.double += number as f64;
    }

    #[inline(never)]
    fn keep_if_better(&mut self, kind: &Reduce, id: RecordId, value: Datum, records: &Records) {
        let better = if matches!(kind, Reduce::Min) { Ordering::Less } else { Ordering::Greater };
        if self.count == 0 || records.value(self.best).is_some_and(|best| value.compare(best) == better) {
            self.best = id;
        }
    }

    pub fn result<'a>(&self, kind: &Reduce, records: &'a Records) -> Datum<'a> {
        match (kind, records.value_type) {
            (Reduce::Min | Reduce::Max, _) => {
                records.value(self.best).expect("a checked job has values to compare")
            }
            (Reduce::Mean, _) => Datum::Double(self.double / f64::from(self.count)),
            (Reduce::Sum, Some(Writable::Int)) => Datum::Int(self.whole as i32),
            (Reduce::Sum, Some(Writable::Long)) => Datum::Long(self.whole),
            (Reduce::Sum, _) => Datum::Double(self.double),
            _ => Datum::Long(self.count.into()),
        }
    }
}
