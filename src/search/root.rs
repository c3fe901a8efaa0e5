//! Owns the tree and the workers: moves the root, and hands out the work in steps.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::cache::Cache;
use super::node::Node;
use super::select::Selector;
use super::tree::{Gathered, Tree};
use super::visiting::{Solving, Visiting};
use super::worker::{Descent, Shared, Worker};
use super::{
    Evaluator, Job, Outcome, Proven, RootView, Scope, Settings, SolverLink, SolverUse, Step,
};
use crate::game::{Cell, Position, Size, mix};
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
    solving: Vec<Solving>,
    factory: EvaluatorFactory,
    round: Round,
}

/// What the next jobs are for.
enum Round {
    Prepare,
    Visit,
    /// With what was gathered, once that is done.
    Prune(Option<Gathered>),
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
    /// Whether the solver has had a part in this search.
    is_linked: bool,
    begun: AtomicU64,
}

impl State {
    fn shared<'a>(&'a self, stop: &'a AtomicBool) -> Shared<'a> {
        Shared {
            tree: &self.tree,
            cache: &self.cache,
            selector: &self.selector,
            scope: self.scope,
            is_restricted: self.restriction.is_some(),
            uses_carriers: self.scope == Scope::Pruned && !self.known_lost,
            solver: None,
            stop,
        }
    }

    /// A lost root is searched with none of the proofs that made it lost, as its opponent may see it.
    fn salt(&self) -> u64 {
        if self.known_lost { mix(!self.salt) } else { self.salt }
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
            is_linked: false,
            begun: AtomicU64::new(0),
        };
        Search { state, workers: Vec::new(), solving: Vec::new(), factory, round: Round::Prepare }
    }

    /// Forgets the tree. The cache stays.
    pub fn clear(&mut self) {
        self.state.tree.clear();
        self.state.known_lost = false;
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
        // A step back in the same game meets the old root again.
        let is_earlier = position.is_part_of(&self.state.position) && !self.state.tree.is_full();
        let is_reopened = self.state.known_lost && !(stays && kept.is_some());
        if is_reopened || kept.is_none() && !is_earlier {
            self.clear();
        }
        self.state.restriction = restriction.cloned();
        self.tell_workers(position);
        match kept.filter(|_| !is_reopened) {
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
        let (position, salt) = (&self.state.position, self.state.salt());
        self.workers.resize_with(threads, || Worker::new((self.factory)(position.size())));
        self.workers.iter_mut().for_each(|worker| worker.set_root(position, salt));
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
            let child_at = |cell| node.child(node.edge_to(size.index(cell) as u16)?.data);
            let (cell, child) = added.find_map(|cell| Some((cell, child_at(cell)?)))?;
            drop(added);
            (node, position) = (child, position.after(cell));
        }
        Some(node)
    }

    fn make_root(&mut self, is_pruned: bool) {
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
        match root.map(|root| root.address) {
            Some(address) => self.state.tree.set_root(address),
            // An empty tree has room.
            None => {
                self.state.tree.clear();
                self.make_root(is_pruned);
            }
        }
    }

    pub fn view(&self) -> RootView<'_> {
        self.state.view()
    }

    /// Begins a search from the root, in rounds: [`Search::jobs`], and then [`Search::end_round`].
    pub fn begin(&mut self) {
        self.round = Round::Prepare;
        self.solving.clear();
    }

    /// The jobs of this round, which may run side by side while the view is read. Each takes one of
    /// the `links`, as long as those last.
    pub fn jobs<'a>(
        &'a mut self,
        most_visits: u64,
        usage: SolverUse,
        mut links: Vec<Box<dyn SolverLink + 'a>>,
    ) -> (RootView<'a>, Vec<Job<'a>>) {
        let Search { state, workers, solving, round, .. } = self;
        links.retain(|_| !state.known_lost);
        state.is_linked = !links.is_empty();
        let state = &*state;
        let jobs: Vec<Job> = match round {
            Round::Prepare => vec![Box::new(move |stop| {
                let solver = links.first().map(|link| &**link as &dyn SolverLink);
                workers[0].prepare_root(Shared { solver, ..state.shared(stop) }, state.root());
                Step::Done
            })],
            Round::Visit => {
                state.begun.store(state.root().visits(), Relaxed);
                solving.resize(workers.len(), Solving::default());
                let job = |(worker, solving)| -> Job {
                    let mut visiting = Visiting {
                        worker,
                        shared: state.shared(&NO_STOP),
                        root: state.root(),
                        tries_each: state.restriction.as_ref().is_some_and(|only| only.tries_each),
                        begun: &state.begun,
                        most_visits,
                        owes_visit: false,
                        link: links.pop(),
                        usage,
                        solving,
                    };
                    Box::new(move |stop| visiting.step(stop))
                };
                workers.iter_mut().zip(solving).map(job).collect()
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
        if let Round::Prune(Some(gathered)) = self.round {
            self.state.tree.keep_gathered(gathered);
        }
        let is_reopened = self.reopen_if_lost();
        let is_full = self.state.tree.is_full();
        self.round = if is_full { Round::Prune(None) } else { Round::Visit };
        is_full || is_reopened || !has_visited
    }

    /// Takes a proof from elsewhere, that the root is won by this move.
    pub fn prove_root(&mut self, winning_move: Cell) {
        let (state, size) = (&self.state, self.state.position.size());
        let plies = (size.area() - state.position.stone_count()) as u16;
        let outcome = Outcome::Won { cell: size.index(winning_move) as u16, plies };
        let carrier = state.position.empty_cells().map(|cell| size.index(cell)).collect();
        self.workers[0].prove_root(
            state.shared(&NO_STOP),
            state.root(),
            Proven { outcome, carrier },
        );
    }

    /// A root that connections or the solver prove lost has no best move. The opponent may not see
    /// the proof, so all moves are tried, to find the one that is hardest to answer.
    fn reopen_if_lost(&mut self) -> bool {
        let (state, root) = (&self.state, self.state.root());
        let has_children = root.edges().any(|edge| edge.data.address().is_some());
        let reopens = matches!(root.proof(), Some(Outcome::Lost { .. }))
            && (state.is_linked || !has_children)
            && !state.known_lost
            && state.restriction.is_none();
        if reopens {
            self.clear();
            self.state.known_lost = true;
            self.set_threads(self.workers.len());
            self.make_root(false);
        }
        reopens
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
        if let Some(gathered) = tree.is_full().then(|| tree.gather_best(&NO_STOP)).flatten() {
            tree.keep_gathered(gathered);
        }
        let (root, index) = (self.state.root(), self.state.position.size().index(cell));
        root.edge_to(index as u16).is_some_and(|edge| {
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
        self.workers[0].take_evaluation(self.state.shared(&NO_STOP), given);
    }
}
