// The answers of docs/api.md, as far as the page reads them, and the page's own data.

type Color = "black" | "white";

interface Step {
  color?: Color | null;
  move?: string | null;
  setup?: { stones: Record<string, Color | null>; to_move: Color } | null;
}
interface FlatNode extends Step {
  parent?: number | null;
  properties?: [string, string][];
  judged?: Judged;
}
interface FlatTree {
  width: number;
  height: number;
  nodes: FlatNode[];
  shown?: number;
}
interface GameNode {
  step: Step;
  parent: GameNode | null;
  children: GameNode[];
  properties: [string, string][];
  judged?: Judged;
}

interface Shown {
  black: string[];
  white: string[];
  to_move: Color;
  winner: Color | null;
  may_swap: boolean;
  text: string;
}
interface Candidate {
  move: string;
  visits: number;
  win_rate: number | null;
  prior: number | null;
  proven: Color | null;
  pv: string[];
}
interface Analysed {
  to_move: Color;
  visits: number;
  win_rate: number;
  proven: Color | null;
  swap?: boolean | null;
  moves: Candidate[];
}
interface Connection {
  color: Color;
  carrier: string[];
  key: string | null;
  stones?: string[];
}
interface Inferior {
  cell: string;
  kind: "dead" | "captured" | "vulnerable" | "dominated";
  color?: Color;
}
interface Known {
  inferior: Inferior[];
  mustplay: string[];
  connections: Connection[];
  winning_connection: Connection | null;
}
interface SwapMap {
  moves: { move: string; win_rate: number; proven: Color | null }[];
  caution: string | null;
}
interface Solved {
  to_move: Color;
  winner: Color | null;
  winning_moves: string[];
  unsettled_moves?: string[];
  pv: string[];
  nodes: number;
}
interface Judged {
  number: number;
  color: Color;
  move: string;
  black_win_rate: number;
  best: string | null;
  severity: number;
  proven: Color | null;
  threw_win: boolean;
  mistake: boolean;
  verdict: string | null;
  punishment: { pv: string[]; connection: Connection | null } | null;
  pv: string[];
}
interface Reviewed {
  moves: Judged[];
  caution: string | null;
  black_player: string | null;
  white_player: string | null;
  progress?: number;
}
interface Listed {
  black_player?: string | null;
  white_player?: string | null;
  result?: Color | null;
  width?: number;
  height?: number;
  move_count?: number;
  error?: string;
}

interface Answers {
  show: Shown;
  analyze: Analysed;
  book: Analysed;
  knowledge: Known;
  "swap-map": SwapMap;
  solve: Solved;
  review: Reviewed;
  move: { color: Color; move: string };
  games: { games: Listed[] };
  "read-record": FlatTree;
  "write-record": { text: string };
}
type Question = { do: keyof Answers } & Record<string, unknown>;
interface Answer {
  done: boolean;
  result?: unknown;
  error?: string;
}
interface Source {
  start(): Promise<{ record: string | null; has_book: boolean }>;
  /** Settles after the last answer, or fails once the signal is raised. */
  send(question: Question, take: (answer: Answer) => void, signal?: AbortSignal): Promise<void>;
}

/** Something drawn on a cell. Its kind is a class of the style sheet. */
interface Mark {
  cell: string;
  kind: string;
  text?: string;
  small?: string;
  strength?: number;
}
interface Match {
  human: Color;
  level: number;
  swap: boolean;
  seed: number;
}
