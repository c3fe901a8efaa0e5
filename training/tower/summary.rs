//! What the value head reads. A board's *summary* is each channel's mean and then its maximum.

use std::array::from_fn;

use crate::UNIT;
use crate::product::{ChannelGroup, GROUP};

pub fn summarize(activations: &[ChannelGroup<u8>], summaries: &mut [f32]) {
    let channels = summaries.len() / 4;
    let boards = activations.chunks(activations.len() / 2);
    for (board, summary) in boards.zip(summaries.chunks_mut(2 * channels)) {
        let (groups, cells) = (channels / GROUP, board.len() * GROUP / channels);
        for group in 0..groups {
            let (mut sums, mut maxima) = ([0u32; GROUP], [0u8; GROUP]);
            for channels in board[group..].iter().step_by(groups) {
                sums = from_fn(|channel| sums[channel] + u32::from(channels[channel]));
                maxima = from_fn(|channel| maxima[channel].max(channels[channel]));
            }
            for channel in 0..GROUP {
                summary[group * GROUP + channel] = sums[channel] as f32 * UNIT / cells as f32;
                summary[channels + group * GROUP + channel] = f32::from(maxima[channel]) * UNIT;
            }
        }
    }
}

/// Adds to `gradient` what comes by `pulls`, the summaries' gradient. Equal maxima share theirs.
pub fn add_gradient(
    activations: &[ChannelGroup<u8>],
    pulls: &[f32],
    gradient: &mut [ChannelGroup<f32>],
) {
    let (groups, length) = (pulls.len() / 4 / GROUP, activations.len() / 2);
    let boards = activations.chunks(length).zip(gradient.chunks_mut(length));
    for ((board, gradient), pulls) in boards.zip(pulls.as_chunks::<GROUP>().0.chunks(2 * groups)) {
        for group in 0..groups {
            let values = || board[group..].iter().step_by(groups);
            let maxima =
                values().fold([0; GROUP], |most, channels| from_fn(|c| channels[c].max(most[c])));
            let is_most = |channels: &ChannelGroup<u8>| -> ChannelGroup<f32> {
                from_fn(|channel| f32::from(u8::from(channels[channel] == maxima[channel])))
            };
            let ties = values().map(is_most).fold([0.0; GROUP], |a, b| from_fn(|c| a[c] + b[c]));
            let by_mean = pulls[group].map(|pull| pull / (length / groups) as f32);
            let by_max: ChannelGroup<f32> = from_fn(|c| pulls[groups + group][c] / ties[c]);
            for (values, most) in
                gradient[group..].iter_mut().step_by(groups).zip(values().map(is_most))
            {
                *values = from_fn(|c| values[c] + by_mean[c] + most[c] * by_max[c]);
            }
        }
    }
}
