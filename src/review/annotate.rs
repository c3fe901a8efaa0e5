//! Writes a review into its record, as comments, labels and variations that HexGui shows.

use super::wording::{SIGNATURE, is_own_line, review_heading, variation_note};
use super::{Review, ReviewedMove, outlook};
use crate::game::{Move, RuleError, Step};
use crate::record::{Node, NodeId, Record};

const BEST_LABEL: &str = "best";

/// A copy of the record with the review of its main line, in place of an earlier review of those
/// moves. The user's comments and variations stay.
pub(crate) fn annotated_record(record: &Record, review: &Review) -> Result<Record, RuleError> {
    let mut annotated = record.clone();
    let was_reviewed = record.root().comment().is_some_and(|comment| comment.contains(SIGNATURE));
    if was_reviewed {
        remove_own_lines(annotated.root_mut());
    }
    annotated.root_mut().add_comment(&review_heading(review));
    let nodes: Vec<NodeId> = record.move_nodes().collect();
    for judged in &review.moves {
        let id = nodes[judged.number - 1];
        if was_reviewed {
            remove_notes(&mut annotated, id);
        }
        add_notes(&mut annotated, id, judged)?;
    }
    Ok(annotated)
}

fn add_notes(record: &mut Record, id: NodeId, judged: &ReviewedMove) -> Result<(), RuleError> {
    let (parent, node) = (record.parent(id), record.node_mut(id));
    node.add_comment(&format!("{}.", outlook(judged.black_win_rate, judged.proven)));
    let Some(verdict) = &judged.verdict else { return Ok(()) };
    node.add_comment(verdict);
    let (Some(better), Some(parent)) = (judged.better(), parent) else { return Ok(()) };
    if let Some(cell) = better.cell().filter(|_| !judged.played.is_swap()) {
        node.add_label(cell, BEST_LABEL);
    }
    let rest = judged.better_line().into_iter().skip(1);
    let rest = rest.map(|(color, cell)| Step::Move(color, Move::Place(cell)));
    let steps: Vec<Step> = [Step::Move(judged.color, better)].into_iter().chain(rest).collect();
    let is_there = |&first: &NodeId| {
        let line = record.line_from(first).filter_map(|id| record.node(id).step());
        line.take(steps.len()).eq(&steps)
    };
    if !record.children(parent).iter().any(is_there) {
        let first = record.add_line(parent, steps)?[0];
        let note = variation_note(moves_from(record, first));
        record.node_mut(first).add_comment(&note);
    }
    Ok(())
}

fn remove_notes(record: &mut Record, id: NodeId) {
    if remove_own_lines(record.node_mut(id)) {
        record.node_mut(id).remove_labels(BEST_LABEL);
    }
    let siblings = record.parent(id).map_or(&[][..], |parent| &record.children(parent)[1..]);
    let own: Vec<NodeId> =
        siblings.iter().copied().filter(|&first| is_untouched(record, first)).collect();
    own.into_iter().for_each(|first| record.cut_off(first));
}

/// Whether a variation is one of a review's, to which the user has added nothing.
fn is_untouched(record: &Record, first: NodeId) -> bool {
    record.node(first).comment() == Some(&variation_note(moves_from(record, first)))
        && record.line_from(first).all(|id| {
            let node = record.node(id);
            matches!(node.step(), Some(Step::Move(..)))
                && node.properties().len() == usize::from(id == first)
                && record.children(id).len() <= 1
        })
}

fn moves_from(record: &Record, first: NodeId) -> impl Iterator<Item = Move> + '_ {
    record.line_from(first).filter_map(|id| match record.node(id).step()? {
        Step::Move(_, played) => Some(*played),
        Step::Setup(_) => None,
    })
}

/// Returns whether the comment had any.
fn remove_own_lines(node: &mut Node) -> bool {
    let Some(comment) = node.comment().filter(|comment| comment.lines().any(is_own_line)) else {
        return false;
    };
    let mut kept: Vec<&str> = Vec::new();
    for line in comment.lines() {
        if is_own_line(line) {
            kept.pop_if(|last| last.is_empty());
        } else if !(kept.is_empty() && line.is_empty()) {
            kept.push(line);
        }
    }
    let kept = kept.join("\n");
    if kept.is_empty() {
        node.remove("C")
    } else {
        node.set("C", kept)
    }
    true
}
