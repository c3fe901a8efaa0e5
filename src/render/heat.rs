//! The heat scale. It runs from orange to blue, which the common kinds of colour blindness tell
//! apart, and stays light enough for black text.

const STOPS: [[f64; 3]; 5] = [
    [226.0, 112.0, 28.0],
    [247.0, 184.0, 112.0],
    [247.0, 247.0, 247.0],
    [152.0, 198.0, 232.0],
    [62.0, 142.0, 212.0],
];

/// Red, green and blue for a heat from 0 to 1.
pub(super) fn color(heat: f64) -> [u8; 3] {
    let place = heat * (STOPS.len() - 1) as f64;
    let below = (place as usize).min(STOPS.len() - 2);
    let (from, to) = (STOPS[below], STOPS[below + 1]);
    [0, 1, 2]
        .map(|part| (from[part] + (to[part] - from[part]) * (place - below as f64)).round() as u8)
}
