//! Writes a review into its record, as comments, labels and variations that HexGui shows.

use super::{Review, outlook, summary, verdict};
use crate::game::{Move, RuleError, Step};
use crate::record::Record;

/// A copy of the record with the review of its main line. Its own comments and variations stay.
pub(crate) fn annotated_record(record: &Record, review: &Review) -> Result<Record, RuleError> {
    let mut annotated = record.clone();
    annotated.root_mut().add_comment(&format!("Review by hein. {}", summary(review)));
    for (id, judged) in record.move_nodes().zip(&review.moves) {
        let node = annotated.node_mut(id);
        node.add_comment(&format!("{}.", outlook(judged.black_win_rate, judged.proven)));
        let Some(verdict) = verdict(judged) else { continue };
        node.add_comment(&verdict);
        let (Some(better), Some(parent)) = (judged.better(), record.parent(id)) else { continue };
        if let Some(cell) = better.cell().filter(|_| !judged.played.is_swap()) {
            node.add_label(cell, "best");
        }
        let rest = judged
            .better_line()
            .into_iter()
            .skip(1)
            .map(|(color, cell)| Step::Move(color, Move::Place(cell)));
        annotated.add_line(parent, [Step::Move(judged.color, better)].into_iter().chain(rest))?;
    }
    Ok(annotated)
}
