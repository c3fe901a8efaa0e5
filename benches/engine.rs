//! The rules, the search and the solver, through the public API. Compare figures within one run.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use hein::{Engine, Game, Options, Size};

const VISITS: u64 = 2000;

fn engine(side: usize, settings: &[(&str, &str)]) -> Engine {
    let mut options = Options::default();
    for (name, value) in settings {
        options.set(name, value).unwrap();
    }
    let mut engine = Engine::new(options).unwrap();
    *engine.game_mut() = Game::new(Size::square(side).unwrap());
    engine
}

fn rules(criterion: &mut Criterion) {
    for side in [11, 32] {
        let size = Size::square(side).unwrap();
        criterion.bench_function(&format!("rules/fill, judge and undo {size}"), |bencher| {
            let mut game = Game::new(size);
            bencher.iter(|| {
                size.cells()
                    .for_each(|cell| game.play(game.position().to_move(), cell.into()).unwrap());
                black_box(game.winner());
                while game.undo() {}
            });
        });
    }
}

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.sample_size(10).throughput(Throughput::Elements(VISITS));
    let visits = VISITS.to_string();
    for (side, evaluator, threads) in [
        (11, "network", "1"),
        (11, "network", "2"),
        (13, "network", "1"),
        (19, "network", "1"),
        (11, "playout", "1"),
    ] {
        let settings = [("evaluator", evaluator), ("threads", threads), ("visits", &visits)];
        group.bench_function(format!("{side}x{side}, {evaluator}, threads {threads}"), |bencher| {
            bencher.iter_batched_ref(
                || engine(side, &settings),
                Engine::analyze,
                BatchSize::PerIteration,
            );
        });
    }
}

fn proof(criterion: &mut Criterion) {
    criterion.bench_function("proof/the empty 6x6 board", |bencher| {
        let prove = |engine: &mut Engine| engine.analyze().proven.unwrap();
        bencher.iter_batched_ref(|| engine(6, &[("threads", "1")]), prove, BatchSize::PerIteration);
    });
}

criterion_group!(benches, rules, search, proof);
criterion_main!(benches);
