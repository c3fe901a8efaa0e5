//! What the value head reads. A board's *summary* is each channel's mean and then its maximum.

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
