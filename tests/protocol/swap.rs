//! The swap, against a model of what each kind of client believes.

use hein::{Cell, Color, Game, Move, Position, Size};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::client::Client;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Mirrors for `swap-pieces`, sends no swap of its own, and clears the board to go back over one.
    HexGui,
    /// Mirrors, and sends the word.
    Mirroring,
    /// Leaves the stone, and sends the word: HexGui 0.9 and Benzene's referee.
    Leaving,
}

struct Model {
    client: Client,
    kind: Kind,
    size: Size,
    game: Game,
    /// HexGui's user has swapped sides, and the engine has not been told.
    swap_is_spent: bool,
    sent: Vec<String>,
    swaps: usize,
}

fn wins(position: &Position) -> bool {
    let mover = position.to_move();
    let winning = |cell| {
        let mut next = position.clone();
        next.place(mover, cell).unwrap();
        !wins(&next)
    };
    position.winner().map_or_else(|| position.empty_cells().any(winning), |winner| winner == mover)
}

impl Model {
    fn ask(&mut self, command: String) -> String {
        self.sent.push(command.clone());
        self.client.ask(&command)
    }

    fn mover(&self) -> Color {
        self.game.position().to_move()
    }

    fn last_move(&self) -> Option<Move> {
        self.game.moves().last().map(|(_, played)| played)
    }

    fn record(&mut self, played: Move) {
        let is_left = played == Move::SwapPieces && self.kind == Kind::Leaving;
        self.swaps += usize::from(played == Move::SwapPieces);
        let result = self.game.play(self.mover(), if is_left { Move::SwapSides } else { played });
        assert!(
            result.is_ok() && !(played == Move::SwapPieces && self.swap_is_spent),
            "{:?}",
            self.sent
        );
    }

    fn play(&mut self, played: Move) {
        self.ask(format!("play {} {played}", self.mover()));
        self.record(played);
    }

    fn generate(&mut self) {
        let is_first = self.game.moves().next().is_none();
        match self.ask(format!("genmove {}", self.mover())).parse().unwrap() {
            Move::Resign => assert!(self.game.winner().is_some(), "{:?}", self.sent),
            chosen => self.record(chosen),
        }
        self.swap_is_spent |= is_first && self.kind == Kind::HexGui;
    }

    fn clear(&mut self) {
        self.ask("clear_board".to_owned());
        (self.game, self.swap_is_spent) = (Game::new(self.size), false);
    }

    fn undo(&mut self) {
        if self.kind == Kind::HexGui && self.last_move() == Some(Move::SwapPieces) {
            self.game.undo();
            let first = self.last_move().unwrap();
            self.clear();
            self.play(first);
        } else if self.game.undo() {
            self.ask("undo".to_owned());
        }
        self.swap_is_spent &= self.last_move().is_some();
    }

    /// No query may change what the later commands mean.
    fn query(&mut self, random: &mut Xoshiro256PlusPlus) {
        let (position, mover) = (self.game.position().clone(), self.mover());
        let name = *QUERIES.choose(random).unwrap();
        self.ask(format!("{name} {}", mover.opponent()));
        let reply = self.ask(format!("{name} {mover}"));
        let mut named = reply.split_whitespace().filter_map(|word| word.parse::<Cell>().ok());
        let is_empty = |cell| position.empty_cells().any(|empty| empty == cell);
        assert!(named.all(is_empty), "{reply} after {:?}", self.sent);
        let winner = if wins(&position) { mover } else { mover.opponent() };
        assert_eq!(
            self.ask(format!("dfpn-solve-state {mover}")),
            winner.to_string(),
            "{:?}",
            self.sent
        );
    }

    fn check_board(&mut self) {
        // Until the next move the engine cannot know that the stone has stayed.
        if self.last_move() == Some(Move::SwapSides) {
            return;
        }
        let position = self.game.position();
        let letter = |cell| {
            position.stone(cell).map_or('.', |it| if it == Color::Black { 'B' } else { 'W' })
        };
        let expected: String = position.size().cells().map(letter).collect();
        let board = self.client.board();
        assert_eq!(board.replace('/', ""), expected, "{:?}", self.sent);
        assert_eq!(board.split('/').count(), position.size().height(), "{:?}", self.sent);
    }
}

const QUERIES: [&str; 10] = [
    "reg_genmove",
    "hein-policy",
    "hein-win-rates",
    "hein-best-line",
    "vc-build",
    "vc-get-mustplay",
    "compute-inferior",
    "compute-fillin",
    "dfpn-solver-find-winning",
    "dfpn-get-pv",
];

#[test]
fn random_commands_keep_every_kind_of_client_in_step() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for kind in [Kind::HexGui, Kind::Mirroring, Kind::Leaving] {
        for size in [Size::square(3).unwrap(), Size::new(2, 3).unwrap()] {
            let client =
                Client::start(&format!("--swap --visits 50 --threads 1 --seed 1 --size {size}"));
            let (game, sent) = (Game::new(size), Vec::new());
            let mut model =
                Model { client, kind, size, game, swap_is_spent: false, sent, swaps: 0 };
            for _ in 0..700 {
                let cell = model.game.position().empty_cells().choose(random);
                match (random.random_range(0..12), cell) {
                    (0..2, Some(cell)) => model.play(cell.into()),
                    (2..4, _) => model.generate(),
                    (4..7, _) => model.undo(),
                    (7, _) => model.clear(),
                    (8 | 9, _) if kind != Kind::HexGui && model.game.can_swap() => {
                        model.play(Move::SwapPieces);
                    }
                    _ => model.query(random),
                }
                model.check_board();
            }
            assert!(model.swaps > 2 || kind == Kind::HexGui && size.width() == 2, "{kind:?}");
        }
    }
}

#[test]
fn a_query_reads_the_swap_by_its_mover_and_only_a_move_settles_it() {
    let mut client = Client::quick();
    client.run("boardsize 3; play b b2; play w swap-pieces");
    assert_eq!(client.ask("dfpn-solve-state w"), "black");
    assert_eq!(client.ask("dfpn-solve-state b"), "white");
    assert_eq!(client.run("play b a1; undo; dfpn-solve-state w"), "white");
    client.send("undo\nplay w swap-pieces\nkata-analyze w 1");
    assert_eq!([client.paragraph(), client.paragraph(), client.line()], ["= "; 3]);
    assert!(client.line().contains(" winrate 0.0000 "));
}
