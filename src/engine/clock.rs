//! The players' clocks, and how much of them one move may take. All times are seconds.

use super::ClockUse;
use crate::game::{ByColor, Color, Position};

/// A move that is wholly in doubt takes this many times the usual.
pub(super) const STRETCH: f64 = 2.5;
/// Kept for each move that may still come, since even an instant reply takes a moment.
const RESERVE_PER_MOVE: f64 = 0.002;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TimeControl {
    pub main: f64,
    /// Added after each move in main time.
    pub increment: f64,
    /// After the main time, each `period_moves` moves must be made within `period`.
    pub period: f64,
    /// 0 where there is no overtime.
    pub period_moves: u32,
}

/// What a client can say of the clocks.
pub(crate) enum ClockOrder {
    /// Both start again with this time, keeping the increment. A `period_moves` of 0 is no overtime.
    Control {
        main: f64,
        period: f64,
        period_moves: u32,
    },
    /// The same with only another main time.
    MainTime(f64),
    Increment(f64),
    NoLimit,
    /// A colour's time, with the moves due in it if it is overtime.
    Left(Color, f64, u32),
    NewGame,
}

/// The clocks of both colours.
pub(crate) struct Clocks {
    control: TimeControl,
    /// Whether a client has named the control, or it is only the default.
    is_named: bool,
    /// Whether a client has told a clock's time in this game.
    is_told: bool,
    clocks: ByColor<Clock>,
}

impl Default for Clocks {
    fn default() -> Clocks {
        let control = TimeControl { main: 1800.0, ..TimeControl::default() };
        let clocks = ByColor([Clock::new(control); 2]);
        Clocks { control, is_named: false, is_told: false, clocks }
    }
}

impl Clocks {
    pub fn control(&self) -> TimeControl {
        self.control
    }

    pub fn left(&self, color: Color) -> f64 {
        self.clocks[color].left.max(0.0)
    }

    pub(super) fn obey(&mut self, order: ClockOrder) {
        match order {
            ClockOrder::Control { main, period, period_moves } => {
                self.control = TimeControl { main, period, period_moves, ..self.control };
                self.is_named = true;
            }
            ClockOrder::MainTime(main) => (self.control.main, self.is_named) = (main, true),
            ClockOrder::NoLimit => self.is_named = false,
            ClockOrder::NewGame => {}
            ClockOrder::Increment(seconds) => {
                self.control.increment = seconds;
                return self.clocks.0.iter_mut().for_each(|clock| clock.control = self.control);
            }
            ClockOrder::Left(color, left, moves_due) => {
                self.is_told = true;
                return self.clocks[color].set(left, moves_due);
            }
        }
        (self.clocks, self.is_told) = (ByColor([Clock::new(self.control); 2]), false);
    }

    /// A colour's clock, if the clocks run.
    pub(super) fn running(&mut self, color: Color, option: ClockUse) -> Option<&mut Clock> {
        let runs = self.is_named || self.is_told || option == ClockUse::On;
        runs.then(|| &mut self.clocks[color])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clock {
    control: TimeControl,
    /// Of the main time, or of the period once that has begun.
    left: f64,
    /// The moves still due in the period; 0 in main time.
    moves_due: u32,
}

impl Clock {
    fn new(control: TimeControl) -> Clock {
        let mut clock = Clock { control, left: control.main, moves_due: 0 };
        clock.enter_overtime_if_due();
        clock
    }

    /// Takes a client's word for the time left, with the moves due in it if it is overtime.
    fn set(&mut self, left: f64, moves_due: u32) {
        (self.left, self.moves_due) = (left, moves_due);
        self.enter_overtime_if_due();
    }

    pub fn charge_move(&mut self, seconds: f64) {
        self.left -= seconds;
        self.enter_overtime_if_due();
        match self.moves_due {
            0 => self.left = self.left.max(0.0) + self.control.increment,
            1 if self.control.period_moves > 0 => {
                self.set(self.control.period, self.control.period_moves)
            }
            _ => self.moves_due -= 1,
        }
    }

    fn enter_overtime_if_due(&mut self) {
        if self.moves_due == 0 && self.left <= 0.0 && self.control.period_moves > 0 {
            self.left += self.control.period;
            self.moves_due = self.control.period_moves;
        }
    }

    /// The usual time for a move, and the most that it may take.
    pub fn allot(&self, position: &Position, overhead: f64) -> (f64, f64) {
        let size = position.size();
        let own_moves_at_most = (size.area() - position.stone_count()).div_ceil(2).max(1) as f64;
        let share_of_period = |period: f64, moves: u32| match moves {
            0 => 0.0,
            _ => {
                (period - overhead - RESERVE_PER_MOVE * f64::from(moves - 1)).max(0.0)
                    / f64::from(moves)
            }
        };
        if self.moves_due > 0 {
            let share = share_of_period(self.left, self.moves_due);
            return (share, share);
        }
        // The moves before a proof grow faster than the board. This is under half of them, since
        // each share is of what is left, and time that is left at the proof is wasted.
        let horizon = (libm::pow(size.area() as f64, 1.25) / 46.0).min(own_moves_at_most).max(3.0);
        let usable = (self.left - overhead - RESERVE_PER_MOVE * own_moves_at_most).max(0.0);
        let usual = usable / horizon + self.control.increment;
        let overtime = share_of_period(self.control.period, self.control.period_moves);
        let most = (usual * STRETCH).min(usable * 0.6);
        (usual.min(most) + overtime, most + overtime)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Size;

    const OVERHEAD: f64 = 0.03;

    /// Plays a game in which every move takes all that it may, and returns the times.
    fn slowest_game(control: TimeControl) -> Vec<f64> {
        let mut position = Position::new(Size::default());
        let mut clock = Clock::new(control);
        let mut times = Vec::new();
        for cell in Size::default().cells() {
            if position.stone_count().is_multiple_of(2) {
                let (usual, most) = clock.allot(&position, OVERHEAD);
                assert!(0.0 <= usual && usual <= most);
                times.push(most + 0.001);
                clock.charge_move(most + 0.001);
            }
            position = position.after(cell);
        }
        times
    }

    #[test]
    fn the_longest_game_fits_its_main_time_and_uses_most_of_it() {
        for main in [0.5, 2.0, 1800.0] {
            let used: f64 =
                slowest_game(TimeControl { main, ..TimeControl::default() }).iter().sum();
            assert!(0.7 * main < used && used < main, "{used} of {main}");
        }
    }

    #[test]
    fn a_large_board_keeps_time_for_its_long_game() {
        let mut clock = Clock::new(TimeControl { main: 100.0, ..TimeControl::default() });
        let position = Position::new(Size::new(19, 19).unwrap());
        for _ in 0..60 {
            clock.charge_move(clock.allot(&position, OVERHEAD).0);
        }
        assert!(clock.left > 10.0, "{}", clock.left);
    }

    #[test]
    fn an_increment_is_spent_but_never_before_it_comes() {
        let times =
            slowest_game(TimeControl { main: 1.0, increment: 2.0, ..TimeControl::default() });
        let mut left = 1.0;
        for time in &times {
            assert!(*time < left);
            left += 2.0 - time;
        }
        assert!(times[30] > 1.9);
    }

    #[test]
    fn each_period_of_overtime_holds_its_moves() {
        let times =
            slowest_game(TimeControl { period: 10.0, period_moves: 5, ..TimeControl::default() });
        for period in times.chunks_exact(5) {
            let used: f64 = period.iter().sum();
            assert!(9.0 < used && used < 10.0, "{used}");
        }
    }

    #[test]
    fn what_runs_over_the_main_time_comes_out_of_the_first_period() {
        let mut clock =
            Clock::new(TimeControl { main: 1.0, period: 10.0, period_moves: 5, increment: 0.0 });
        clock.charge_move(3.0);
        assert_eq!((clock.left, clock.moves_due), (8.0, 4));
    }

    #[test]
    fn no_time_left_allows_no_time() {
        let clock = Clock::new(TimeControl::default());
        assert_eq!(clock.allot(&Position::new(Size::default()), OVERHEAD), (0.0, 0.0));
    }
}
