//! Global pooling on a couple. A board's *summary* is each channel's mean and then its maximum.

use std::array::from_fn;

use crate::UNIT;
use crate::product::{GROUP, Lane};

pub fn summarize(activations: &[Lane<u8>], summaries: &mut [f32]) {
    let channels = summaries.len() / 4;
    let boards = activations.chunks(activations.len() / 2);
    for (board, summary) in boards.zip(summaries.chunks_mut(2 * channels)) {
        let (groups, cells) = (channels / GROUP, board.len() * GROUP / channels);
        for group in 0..groups {
            let (mut sums, mut maxima) = ([0u32; GROUP], [0u8; GROUP]);
            for lane in board[group..].iter().step_by(groups) {
                sums = from_fn(|channel| sums[channel] + u32::from(lane[channel]));
                maxima = from_fn(|channel| maxima[channel].max(lane[channel]));
            }
            for channel in 0..GROUP {
                summary[group * GROUP + channel] = sums[channel] as f32 * UNIT / cells as f32;
                summary[channels + group * GROUP + channel] = f32::from(maxima[channel]) * UNIT;
            }
        }
    }
}

/// Adds to `gradient` what comes by `pulls`, the summaries' gradient. Equal maxima share theirs.
pub fn add_gradient(activations: &[Lane<u8>], pulls: &[f32], gradient: &mut [Lane<f32>]) {
    let (groups, length) = (pulls.len() / 4 / GROUP, activations.len() / 2);
    let boards = activations.chunks(length).zip(gradient.chunks_mut(length));
    for ((board, gradient), pulls) in boards.zip(pulls.as_chunks::<GROUP>().0.chunks(2 * groups)) {
        for group in 0..groups {
            let lanes = || board[group..].iter().step_by(groups);
            let maxima = lanes().fold([0; GROUP], |most, lane| from_fn(|c| lane[c].max(most[c])));
            let is_most = |lane: &Lane<u8>| -> Lane<f32> {
                from_fn(|channel| f32::from(u8::from(lane[channel] == maxima[channel])))
            };
            let ties = lanes().map(is_most).fold([0.0; GROUP], |a, b| from_fn(|c| a[c] + b[c]));
            let by_mean = pulls[group].map(|pull| pull / (length / groups) as f32);
            let by_max: Lane<f32> = from_fn(|c| pulls[groups + group][c] / ties[c]);
            for (values, most) in
                gradient[group..].iter_mut().step_by(groups).zip(lanes().map(is_most))
            {
                *values = from_fn(|c| values[c] + by_mean[c] + most[c] * by_max[c]);
            }
        }
    }
}

/// `weights` has a row of outputs for each number of a summary.
pub fn add_biases(weights: &[f32], summaries: &[f32], biases: &mut [f32]) {
    let channels = biases.len() / 2;
    for (summary, biases) in summaries.chunks(2 * channels).zip(biases.chunks_mut(channels)) {
        for (number, row) in summary.iter().zip(weights.chunks(channels)) {
            biases.iter_mut().zip(row).for_each(|(bias, weight)| *bias += number * weight);
        }
    }
}

/// The backward pass of [`add_biases`]: adds to the weights' `totals`, and returns the pulls.
pub fn through_biases(
    weights: &[f32],
    summaries: &[f32],
    gradient: &[f32],
    totals: &mut [f32],
) -> Vec<f32> {
    let channels = gradient.len() / 2;
    let mut pulls = Vec::new();
    for (summary, gradient) in summaries.chunks(2 * channels).zip(gradient.chunks(channels)) {
        let rows = weights.chunks(channels).zip(totals.chunks_mut(channels));
        for (number, (row, totals)) in summary.iter().zip(rows) {
            totals.iter_mut().zip(gradient).for_each(|(total, pull)| *total += number * pull);
            pulls.push(row.iter().zip(gradient).map(|(weight, pull)| weight * pull).sum());
        }
    }
    pulls
}
