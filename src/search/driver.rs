//! Owns the tree and the workers, and runs them while the caller watches.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPool;

use super::cache::Cache;
use super::node::Node;
use super::select::Selector;
use super::tree::Tree;
use super::worker::{Shared, Worker};
use super::{Evaluator, Outcome, RootView, Scope, Settings};
use crate::game::{Cell, Position, Size};

/// Makes one thread's evaluator for a board size.
pub(crate) type EvaluatorFactory = Box<dyn Fn(Size) -> Box<dyn Evaluator> + Send>;

/// Looks at a running search. It answers how soon to look again, or `None` to stop it.
type Watch<'a> = dyn FnMut(&RootView) -> Option<Duration> + 'a;

/// One part in this many of the memory is the cache.
const CACHE_SHARE: usize = 5;
/// What a root with all the moves of the largest board needs, with room to search below it.
const LEAST_BYTES: usize = 256 << 10;

pub(crate) struct Search {
    state: State,
    workers: Vec<Worker>,
    factory: EvaluatorFactory,
}

/// What a watcher may read while the workers run.
struct State {
    tree: Tree,
    cache: Cache,
    selector: Selector,
    position: Position,
    /// The root is proven lost, though its node is searched as if it were not.
    known_lost: bool,
}

impl State {
    fn shared<'a>(&'a self, stop: &'a AtomicBool) -> Shared<'a> {
        Shared { tree: &self.tree, cache: &self.cache, selector: &self.selector, stop }
    }

    fn root(&self) -> Node<'_> {
        self.tree.root().expect("a root is made before any search")
    }

    fn view(&self) -> RootView<'_> {
        RootView::new(self.root(), &self.position, &self.selector, self.known_lost)
    }
}

impl Search {
    pub fn new(
        factory: EvaluatorFactory,
        settings: Settings,
        threads: usize,
        bytes: usize,
    ) -> Search {
        let bytes = bytes.max(LEAST_BYTES);
        let position = Position::new(Size::default());
        let workers = (0..threads).map(|_| Worker::new(factory(position.size()))).collect();
        let state = State {
            tree: Tree::new(bytes - bytes / CACHE_SHARE),
            cache: Cache::new(bytes / CACHE_SHARE),
            selector: Selector::new(settings),
            position,
            known_lost: false,
        };
        Search { state, workers, factory }
    }

    /// Forgets the tree. The cache stays.
    pub fn clear(&mut self) {
        self.state.tree.clear();
    }

    /// Forgets the cache, whose proofs make a search depend on those before it.
    pub fn clear_cache(&mut self) {
        self.state.cache.clear();
    }

    /// Moves the root to an unfinished position, keeping what the tree knows of it.
    pub fn set_position(&mut self, position: &Position) {
        let kept = self.find(position).map(|node| node.address);
        self.state.known_lost &= kept.is_some() && *position == self.state.position;
        self.tell_workers(position);
        match kept {
            Some(address) => self.state.tree.set_root(address),
            None => self.make_root(Scope::Pruned),
        }
    }

    /// Starts a new tree whose root has every empty cell as a move, and no proof.
    pub fn set_unpruned_position(&mut self, position: &Position) {
        self.state.known_lost = false;
        self.tell_workers(position);
        self.make_root(Scope::Everything);
    }

    fn tell_workers(&mut self, position: &Position) {
        debug_assert!(position.winner().is_none());
        if position.size() != self.state.position.size() {
            self.workers.fill_with(|| Worker::new((self.factory)(position.size())));
        }
        self.workers.iter_mut().for_each(|worker| worker.set_root(position));
        self.state.position = position.clone();
    }

    /// The node of a position that follows from the root by moves in turn.
    fn find(&self, wanted: &Position) -> Option<Node<'_>> {
        let (mut node, mut position) = (self.state.tree.root()?, self.state.position.clone());
        let size = position.size();
        if wanted.size() != size {
            return None;
        }
        while position != *wanted {
            let mut added =
                wanted.stones(position.to_move()).filter(|&cell| position.stone(cell).is_none());
            let (cell, child) =
                added.find_map(|cell| Some((cell, node.child_at(size.index(cell) as u16)?)))?;
            drop(added);
            (node, position) = (child, position.after(cell));
        }
        Some(node)
    }

    fn make_root(&mut self, scope: Scope) {
        self.state.tree.clear();
        let stop = AtomicBool::new(false);
        let root = self.workers[0].make_root(self.state.shared(&stop), scope);
        let address = root.expect("an empty tree has room for a root").address;
        self.state.tree.set_root(address);
    }

    pub fn view(&self) -> RootView<'_> {
        self.state.view()
    }

    /// Searches until the root is proven or has `most_visits`, or `watch` says to stop.
    /// The pool needs a thread for each worker.
    pub fn run(&mut self, pool: &ThreadPool, most_visits: u64, watch: &mut Watch) {
        let stop = AtomicBool::new(false);
        let Search { state, workers, .. } = self;
        let (shared, root) = (state.shared(&stop), state.root());
        let preparation = || workers[0].prepare_root(shared, root);
        supervise(pool, [preparation], &stop, &mut || watch(&state.view()));
        self.reopen_if_lost();

        while !stop.load(Relaxed) {
            let Search { state, workers, .. } = self;
            let (shared, root) = (state.shared(&stop), state.root());
            // Visits are handed out before they are made, so that the limit is met exactly.
            let begun = &AtomicU64::new(root.visits());
            let jobs = workers.iter_mut().map(|worker| {
                move || {
                    let goes_on = || {
                        !shared.stop.load(Relaxed)
                            && root.proof().is_none()
                            && !shared.tree.is_full()
                    };
                    while goes_on() && begun.fetch_add(1, Relaxed) < most_visits {
                        while !worker.visit(shared, root, None) && goes_on() {
                            std::thread::yield_now();
                        }
                    }
                }
            });
            supervise(pool, jobs, &stop, &mut || watch(&state.view()));
            if stop.load(Relaxed) || !state.tree.is_full() {
                break;
            }
            let State { tree, position, selector, known_lost, .. } = state;
            let mut go_on = |tree: &Tree| {
                tree.root().is_some_and(|root| {
                    watch(&RootView::new(root, position, selector, *known_lost)).is_some()
                })
            };
            if !tree.prune(&mut go_on) {
                break;
            }
        }
        self.reopen_if_lost();
    }

    /// Takes a proof from elsewhere: the root is won by this move, or with none it is lost.
    pub fn prove_root(&mut self, winning_move: Option<Cell>) {
        let position = &self.state.position;
        let plies = (position.size().area() - position.stone_count()) as u16;
        let proof = winning_move.map_or(Outcome::Lost { plies }, |cell| Outcome::Won {
            cell: position.size().index(cell) as u16,
            plies,
        });
        self.workers[0].remember_root(&self.state.cache, proof);
        match proof {
            Outcome::Won { .. } => self.state.root().prove(proof),
            Outcome::Lost { .. } => self.state.known_lost = true,
        }
    }

    /// A root that is lost without a search has no moves to choose from. The opponent may not see
    /// the proof, so all moves are tried, to find the one that is hardest to answer.
    fn reopen_if_lost(&mut self) {
        let root = self.state.root();
        let has_children = root.edges().any(|edge| edge.data.address().is_some());
        if matches!(root.proof(), Some(Outcome::Lost { .. })) && !has_children {
            self.make_root(Scope::Everything);
            self.state.known_lost = true;
        }
    }

    /// Readies the root for [`Search::visit_move`], on the caller's thread.
    pub fn prepare(&mut self) {
        let stop = AtomicBool::new(false);
        self.workers[0].prepare_root(self.state.shared(&stop), self.state.root());
        self.reopen_if_lost();
    }

    /// Makes one visit to one of the root's moves, on the caller's thread.
    pub fn visit_move(&mut self, cell: Cell) {
        if self.state.tree.is_full() {
            self.state.tree.prune(&mut |_| true);
        }
        let (stop, root) = (AtomicBool::new(false), self.state.root());
        let index = self.state.position.size().index(cell);
        if let Some(edge) = root.edges().find(|edge| usize::from(edge.data.cell()) == index) {
            self.workers[0].visit(self.state.shared(&stop), root, Some(edge));
        }
    }
}

/// Runs jobs on the pool, and raises `stop` when `watch` asks for it.
fn supervise(
    pool: &ThreadPool,
    jobs: impl IntoIterator<Item = impl FnOnce() + Send>,
    stop: &AtomicBool,
    watch: &mut dyn FnMut() -> Option<Duration>,
) {
    // Nothing is sent: the channel closes when the last job ends.
    let (running, all_done) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        for job in jobs {
            let running = running.clone();
            scope.spawn(move |_| {
                job();
                drop(running);
            });
        }
        drop(running);
        while let Some(pause) = watch() {
            if all_done.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected) {
                return;
            }
        }
        stop.store(true, Relaxed);
    });
}
