//! Owns the tree and the workers: moves the root, and hands out the work in steps.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::cache::Cache;
use super::node::Node;
use super::select::Selector;
use super::tree::Tree;
use super::worker::{Descent, Shared, Worker};
use super::{Evaluator, Job, Outcome, RootView, Scope, Settings, Step};
use crate::game::{Cell, Position, Size};
use crate::net::Output;

/// Makes one thread's evaluator for a board size.
pub(crate) type EvaluatorFactory = Box<dyn Fn(Size) -> Box<dyn Evaluator> + Send>;

/// One part in this many of the memory is the cache.
const CACHE_SHARE: usize = 5;
/// What a root with all the moves of the largest board needs, with room to search below it.
const LEAST_BYTES: usize = 256 << 10;

static NO_STOP: AtomicBool = AtomicBool::new(false);

/// The only moves that a root may try.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Restriction {
    /// Empty cells, and at least one.
    pub cells: Vec<Cell>,
    /// Whether each gets a visit, however unlikely it is.
    pub tries_each: bool,
}

pub(crate) struct Search {
    state: State,
    workers: Vec<Worker>,
    factory: EvaluatorFactory,
    round: Round,
}

/// What the next jobs are for.
enum Round {
    Prepare,
    Visit,
    /// With the length of what was gathered, once that is done.
    Prune(Option<usize>),
}

/// What a watcher may read while the workers run.
struct State {
    tree: Tree,
    cache: Cache,
    selector: Selector,
    scope: Scope,
    salt: u64,
    position: Position,
    restriction: Option<Restriction>,
    /// The root is proven lost, though its node is searched as if it were not.
    known_lost: bool,
    /// Visits are handed out before they are made, so that a limit is met exactly.
    begun: AtomicU64,
}

impl State {
    fn shared<'a>(&'a self, stop: &'a AtomicBool) -> Shared<'a> {
        let State { tree, cache, selector, scope, .. } = self;
        let is_restricted = self.restriction.is_some();
        Shared { tree, cache, selector, scope: *scope, is_restricted, stop }
    }

    fn root(&self) -> Node<'_> {
        self.tree.root().expect("a root is made before any search")
    }

    fn view(&self) -> RootView<'_> {
        RootView {
            root: self.root(),
            position: &self.position,
            selector: &self.selector,
            known_lost: self.known_lost,
            is_restricted: self.restriction.is_some(),
        }
    }

    fn visiting_job<'a>(&'a self, worker: &'a mut Worker, most_visits: u64) -> Job<'a> {
        let tries_each = self.restriction.as_ref().is_some_and(|only| only.tries_each);
        let (root, mut owes_visit) = (self.root(), false);
        Box::new(move |stop| {
            let is_over = stop.load(Relaxed) || root.proof().is_some() || self.tree.is_full();
            if is_over || !owes_visit && self.begun.fetch_add(1, Relaxed) >= most_visits {
                return Step::Done;
            }
            let untried = || root.edges().find(|edge| edge.data.address().is_none());
            let shared = self.shared(stop);
            owes_visit = match worker.choose_leaf(shared, root, tries_each.then(untried).flatten())
            {
                Descent::Leaf => !worker.take_evaluation(shared, root, None),
                Descent::Finished => false,
                Descent::Blocked => true,
            };
            if owes_visit { Step::Blocked } else { Step::Worked }
        })
    }
}

impl Search {
    pub fn new(factory: EvaluatorFactory, settings: Settings, bytes: usize) -> Search {
        let bytes = bytes.max(LEAST_BYTES);
        let state = State {
            tree: Tree::new(bytes - bytes / CACHE_SHARE),
            cache: Cache::new(bytes / CACHE_SHARE),
            selector: Selector::new(settings),
            scope: Scope::Pruned,
            salt: 0,
            position: Position::new(Size::default()),
            restriction: None,
            known_lost: false,
            begun: AtomicU64::new(0),
        };
        Search { state, workers: Vec::new(), factory, round: Round::Prepare }
    }

    /// Forgets the tree. The cache stays.
    pub fn clear(&mut self) {
        self.state.tree.clear();
    }

    /// Says how leaves are pruned. The cache serves only what was put in under the same `salt`, so
    /// each scope needs its own, and a new one is as good as an empty cache.
    pub fn set_scope(&mut self, scope: Scope, salt: u64) {
        if (scope, salt) != (self.state.scope, self.state.salt) {
            (self.state.scope, self.state.salt) = (scope, salt);
            self.clear();
        }
    }

    /// Moves the root to an unfinished position, keeping what the tree knows of it.
    pub fn set_position(&mut self, position: &Position, restriction: Option<&Restriction>) {
        let stays = *position == self.state.position;
        let fits = restriction == self.state.restriction.as_ref().filter(|_| stays);
        let kept = self.find(position).filter(|_| fits).map(|node| node.address);
        self.state.known_lost &= kept.is_some() && stays;
        self.state.restriction = restriction.cloned();
        self.tell_workers(position);
        match kept {
            Some(address) => self.state.tree.set_root(address),
            None => self.make_root(restriction.is_none()),
        }
    }

    /// Drops the tree, and gives the evaluator's view of an unfinished position.
    pub fn evaluate(&mut self, position: &Position) -> RootView<'_> {
        self.clear();
        self.set_position(position, None);
        self.view()
    }

    fn tell_workers(&mut self, position: &Position) {
        debug_assert!(position.winner().is_none());
        if position.size() != self.state.position.size() {
            self.workers.clear();
        }
        self.state.position = position.clone();
        self.set_threads(self.workers.len().max(1));
    }

    /// Says how many jobs share the visits, until the board's size changes.
    pub fn set_threads(&mut self, threads: usize) {
        let State { position, salt, .. } = &self.state;
        self.workers.resize_with(threads, || Worker::new((self.factory)(position.size())));
        self.workers.iter_mut().for_each(|worker| worker.set_root(position, *salt));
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

    fn make_root(&mut self, is_pruned: bool) {
        self.state.tree.clear();
        let (state, worker) = (&self.state, &mut self.workers[0]);
        let size = state.position.size();
        let allowed = |index| {
            let is_listed = |only: &Restriction| only.cells.iter().any(|&c| size.index(c) == index);
            state.restriction.as_ref().is_none_or(is_listed)
        };
        let shared = state.shared(&NO_STOP);
        let root = if is_pruned {
            worker.make_root(shared)
        } else {
            worker.make_unpruned_root(shared, allowed)
        };
        let address = root.expect("an empty tree has room for a root").address;
        self.state.tree.set_root(address);
    }

    pub fn view(&self) -> RootView<'_> {
        self.state.view()
    }

    /// Begins a search from the root, in rounds: [`Search::jobs`], and then [`Search::end_round`].
    pub fn begin(&mut self) {
        self.round = Round::Prepare;
    }

    /// The jobs of this round, which may run side by side while the view is read.
    pub fn jobs(&mut self, most_visits: u64) -> (RootView<'_>, Vec<Job<'_>>) {
        let Search { state, workers, round, .. } = self;
        let state = &*state;
        let jobs: Vec<Job> = match round {
            Round::Prepare => vec![Box::new(|stop| {
                workers[0].prepare_root(state.shared(stop), state.root());
                Step::Done
            })],
            Round::Visit => {
                state.begun.store(state.root().visits(), Relaxed);
                workers.iter_mut().map(|worker| state.visiting_job(worker, most_visits)).collect()
            }
            Round::Prune(gathered) => vec![Box::new(|stop| {
                *gathered = state.tree.gather_best(stop);
                Step::Done
            })],
        };
        (state.view(), jobs)
    }

    /// Returns false once the root is proven or has its visits.
    pub fn end_round(&mut self) -> bool {
        let has_visited = matches!(self.round, Round::Visit);
        if let Round::Prune(Some(words)) = self.round {
            self.state.tree.keep_gathered(words);
        }
        self.reopen_if_lost();
        let is_full = self.state.tree.is_full();
        self.round = if is_full { Round::Prune(None) } else { Round::Visit };
        is_full || !has_visited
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
            self.make_root(false);
            self.state.known_lost = self.state.restriction.is_none();
        }
    }
}

/// For a caller that chooses the root's moves itself, and may evaluate the leaves elsewhere.
impl Search {
    /// Drops the tree, and returns whether a root at `position` would need an evaluation. If so,
    /// [`Search::take_root_evaluation`] must follow.
    pub fn open_root(&mut self, position: &Position) -> bool {
        self.clear();
        self.tell_workers(position);
        self.workers[0].open_root(self.state.shared(&NO_STOP))
    }

    /// See [`Evaluator::estimate`].
    pub fn take_root_evaluation(&mut self, given: Option<Output>) {
        self.workers[0].cache_evaluation(self.state.shared(&NO_STOP), given);
    }

    /// Readies the root for [`Search::choose_leaf`].
    pub fn prepare(&mut self) {
        self.workers[0].prepare_root(self.state.shared(&NO_STOP), self.state.root());
        self.reopen_if_lost();
    }

    /// The first half of a visit to one of the root's moves. Returns whether a leaf waits for the
    /// second, [`Search::take_evaluation`].
    pub fn choose_leaf(&mut self, cell: Cell) -> bool {
        let tree = &mut self.state.tree;
        if let Some(words) = tree.is_full().then(|| tree.gather_best(&NO_STOP)).flatten() {
            tree.keep_gathered(words);
        }
        let (root, index) = (self.state.root(), self.state.position.size().index(cell));
        root.edges().find(|edge| usize::from(edge.data.cell()) == index).is_some_and(|edge| {
            let shared = self.state.shared(&NO_STOP);
            matches!(self.workers[0].choose_leaf(shared, root, Some(edge)), Descent::Leaf)
        })
    }

    /// The position that waits for its evaluation.
    pub fn leaf(&self) -> Position {
        let root = &self.state.position;
        let cells = self.workers[0].path().iter().map(|&index| root.size().cell(index.into()));
        cells.fold(root.clone(), |position, cell| position.after(cell))
    }

    /// See [`Evaluator::estimate`].
    pub fn take_evaluation(&mut self, given: Option<Output>) {
        self.workers[0].take_evaluation(self.state.shared(&NO_STOP), self.state.root(), given);
    }
}
