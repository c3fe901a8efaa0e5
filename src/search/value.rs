//! A node's value, worked out afresh from its children's. A running mean would miss what other
//! paths have found below it, and would keep what a proof has overturned.

use super::node::Node;

pub(super) fn revalue(node: Node) {
    let own = node.first_value();
    let (mut weight, mut sum, mut squares) = (1.0, own, own * own);
    for edge in node.edges() {
        let Some(child) = node.child(edge.data) else { continue };
        let (visits, (mean, mean_square)) = if edge.data.is_refuted() {
            (1.0, (1.0, 1.0))
        } else {
            (edge.visits() as f32, child.moments())
        };
        (weight, sum, squares) =
            (weight + visits, sum - visits * mean, squares + visits * mean_square);
    }
    node.set_moments(sum / weight, squares / weight);
}
