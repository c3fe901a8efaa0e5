use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::heads::Heads;
use super::kernels::{Convolution, TAPS};
use super::*;
use crate::board::{Board, Geometry, with_words};
use crate::game::testing::{position_of, random_position};
use crate::game::{Position, Size};
use crate::store::FormatError;

const STORED: &[u8] = include_bytes!("../../tests/inputs/network/2.net");

fn evaluate(
    network: &Arc<Network>,
    kernel: Kernel,
    position: &Position,
    half_turn: bool,
) -> (f32, Vec<f32>) {
    let mut inference = Inference::with_kernel(network.clone(), position.size(), kernel);
    with_words!(position.size(), N => {
        let (geometry, board) = (Geometry::<N>::new(position.size()), Board::from_position(position));
        let output = inference.evaluate_turned(&geometry, &board, half_turn);
        (output.value, output.logits.to_vec())
    })
}

/// Weights up to `limit`, and scales that drive activations to both ends of their range.
fn harsh_network(channels: usize, limit: i8, random: &mut Xoshiro256PlusPlus) -> Arc<Network> {
    let mut layer = |inputs: usize, scale: f32| {
        let weights: Vec<i8> = (0..channels * TAPS.len() * inputs)
            .map(|_| [!limit, limit, random.random_range(0..limit)][random.random_range(0..3)])
            .collect();
        let biases = (0..channels).map(|_| random.random_range(-999..999)).collect();
        // Powers of two make exact halves, which test the rounding.
        let scales = (0..channels)
            .map(|_| scale * [0.125, 0.3, 1.0, 32.0][random.random_range(0..4)])
            .collect();
        Convolution::new(&weights, biases, scales).unwrap()
    };
    let (stem, scale) = (layer(16, 0.5), 0.25 / f32::from(limit));
    let tower = vec![Block {
        layers: [layer(channels, scale), layer(channels, scale)],
        has_flood: channels > 16,
    }];
    let policy_weights = (0..channels).map(|_| random.random()).collect();
    let mut floats = |count| (0..count).map(|_| random.random_range(-0.1..0.1)).collect();
    let heads = Heads {
        policy_weights,
        policy_scale: 1.0,
        hidden_weights: floats(2 * channels * 5),
        hidden_biases: floats(5),
        value_weights: floats(5),
        value_bias: 0.0,
    };
    Arc::new(Network { stem, tower, heads, checksum: 0 })
}

#[test]
fn every_kernel_equals_the_scalar_one_bit_for_bit() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let kernels: Vec<Kernel> = Kernel::available().collect();
    assert_eq!(kernels.last().unwrap().name(), "scalar");
    if cfg!(target_arch = "aarch64") {
        assert!(kernels.iter().any(|kernel| kernel.name() == "neon"));
    }
    let harsh = [(16, 127), (48, 127), (32, 3)];
    let harsh = harsh.map(|(channels, limit)| harsh_network(channels, limit, random));
    assert_eq!(harsh.each_ref().map(|network| network.has_16_bit_sums()), [false, false, true]);
    let widths: Vec<usize> = (1..=15).chain([26, 27, 32]).collect();
    let small = harsh.into_iter().chain([Networks::Shipped.for_solver()]);
    // Emulated, the large one takes minutes on all the widths.
    let large = (Networks::Shipped.for_search(), &[2, 9][..]);
    for (network, widths) in small.map(|network| (network, &widths[..])).chain([large]) {
        for &width in widths {
            let position = random_position(Size::new(width, 1 + width % 4).unwrap(), random);
            let outputs: Vec<_> = kernels
                .iter()
                .map(|&kernel| evaluate(&network, kernel, &position, width % 3 == 0))
                .collect();
            for (kernel, output) in kernels.iter().zip(&outputs) {
                assert_eq!(
                    Some(output),
                    outputs.last(),
                    "{} on {}",
                    kernel.name(),
                    position.size()
                );
            }
        }
    }
}

#[test]
fn the_largest_layer_with_16_bit_sums_and_the_next_are_exact_at_full_activation() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    let position = Position::new(Size::new(3, 3).unwrap());
    for (last, has_16_bit_sums) in [(4, true), (5, false)] {
        for sign in [1, -1] {
            let mut network = Arc::into_inner(harsh_network(16, 3, random)).unwrap();
            let mut row = [0; TAPS.len() * 16];
            (row[0], row[1], row[4]) = (sign * 127, sign * 127, sign * last);
            let layer = |row: &[i8], bias, scale| {
                Convolution::new(&row.repeat(16), vec![bias; 16], vec![scale; 16]).unwrap()
            };
            network.stem = layer(&[0; TAPS.len() * 16], 127, 1.0);
            network.tower[0].layers[0] = layer(&row, 0, f32::from(sign) / 512.0);
            assert_eq!(network.has_16_bit_sums(), has_16_bit_sums);
            let network = Arc::new(network);
            let outputs: Vec<_> = Kernel::available()
                .map(|kernel| evaluate(&network, kernel, &position, false))
                .collect();
            assert!(outputs.iter().all(|output| *output == outputs[0]));
        }
    }
}

#[test]
fn a_mirrored_or_turned_view_equals_that_of_a_mirrored_or_turned_board() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let evaluate = |position: &Position, half_turn| {
        evaluate(&Networks::Shipped.for_search(), Kernel::fastest(), position, half_turn)
    };
    for (width, height) in [(1, 1), (1, 6), (7, 4), (11, 11), (13, 14)] {
        let size = Size::new(width, height).unwrap();
        let position = random_position(size, random);
        let (value, logits) = evaluate(&position, false);

        let (mirrored_value, mirrored) = evaluate(&position.mirrored(), false);
        assert_eq!(value, mirrored_value);
        assert!(size.cells().all(
            |cell| logits[size.index(cell)] == mirrored[size.mirrored().index(cell.mirrored())]
        ));

        let mut turned = position.clone();
        size.cells().for_each(|cell| turned.put(size.half_turn(cell), position.stone(cell)));
        let (turned_value, mut turned_logits) = evaluate(&turned, true);
        turned_logits.reverse();
        assert_eq!((value, logits), (turned_value, turned_logits));
    }
}

#[test]
fn the_colours_can_take_turns_in_one_rectangles_buffers() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(4);
    let (network, size) = (harsh_network(32, 3, random), Size::new(7, 4).unwrap());
    let (mut inference, geometry) =
        (Inference::new(network.clone(), size), Geometry::<1>::new(size));
    let mut movers = Vec::new();
    for _ in 0..8 {
        let position = random_position(size, random);
        let board = Board::from_position(&position);
        let output = inference.evaluate(&geometry, &board);
        let fresh = evaluate(&network, Kernel::fastest(), &position, false);
        assert_eq!((output.value, output.logits.to_vec()), fresh);
        movers.push(board.to_move);
    }
    movers.dedup();
    assert!(movers.len() > 2);
}

#[test]
fn eight_bits_match_the_trainers_floats() {
    #[derive(serde::Deserialize)]
    struct Stored {
        rows: Vec<String>,
        value: f32,
        logits: Vec<f32>,
    }
    let lines = include_str!("trainer_outputs.jsonl").lines();
    let errors = lines.map(|line| {
        let stored: Stored = serde_json::from_str(line).unwrap();
        let position = position_of(&stored.rows.join("/"));
        let network = Networks::Shipped.for_search();
        let (value, logits) = evaluate(&network, Kernel::fastest(), &position, false);
        let policy = |logits: &[f32]| {
            let weights: Vec<f32> = position
                .empty_cells()
                .map(|cell| logits[position.size().index(cell)].exp())
                .collect();
            let total: f32 = weights.iter().sum();
            weights.into_iter().map(move |weight| weight / total)
        };
        let moved: f32 =
            policy(&logits).zip(policy(&stored.logits)).map(|(a, b)| (a - b).abs() / 2.0).sum();
        (position.size(), [(value - stored.value).abs(), moved])
    });
    let errors: Vec<(Size, [f32; 2])> = errors.collect();
    assert!(errors.len() >= 20);
    for (head, name) in ["value", "policy"].into_iter().enumerate() {
        let mean = |errors: &[(Size, [f32; 2])]| {
            errors.iter().map(|(_, error)| error[head]).sum::<f32>() / errors.len() as f32
        };
        assert!(mean(&errors) < 0.05, "the {name} is off by {} on average", mean(&errors));
        // Rounding alone moves one value in fifty by over 0.2, so no single position is bounded.
        for board in errors.chunk_by(|a, b| a.0 == b.0) {
            assert!(mean(board) < 0.15, "the {name} is off by {} on {}", mean(board), board[0].0);
        }
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let refusal = |bytes: &[u8]| Network::decode(bytes).err().unwrap();
    let changed = |place: usize, byte: u8| {
        let mut bytes = STORED.to_vec();
        bytes[place] ^= byte;
        bytes
    };
    let with_checksum = |mut bytes: Vec<u8>| {
        bytes.truncate(bytes.len() - 4);
        [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat()
    };
    assert_eq!(refusal(b""), FormatError::Foreign("network"));
    assert_eq!(refusal(&changed(9, 1)), FormatError::Version { found: 258, known: 2 });
    assert_eq!(refusal(&changed(999, 1)), FormatError::Damaged("its checksum does not match"));
    assert_eq!(refusal(&STORED[..5000]), FormatError::Damaged("its checksum does not match"));
    assert_eq!(refusal(&with_checksum(STORED[..5000].to_vec())), FormatError::CutOff);
    // Too many channels, too few for a flood, and a flood beyond the last block.
    for (place, byte) in [(15, 0x7f), (12, 0x30), (31, 0x80)] {
        assert_eq!(
            refusal(&with_checksum(changed(place, byte))),
            FormatError::Damaged("its shape is out of range")
        );
    }

    let mut not_a_number = STORED.to_vec();
    not_a_number[STORED.len() - 8..].fill(0xff);
    assert_eq!(
        refusal(&with_checksum(not_a_number)),
        FormatError::Damaged("a weight is out of range")
    );
}
