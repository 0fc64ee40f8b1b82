// What the page and src/play say to each other.

type Path = (string | number)[];
type Written = { text: string } | { yaml: string };

type Edit = { path: Path } & (
  | { op: "set"; value: Written }
  | { op: "insert"; index: number | null; value: Written }
  | { op: "remove" }
  | { op: "rename"; to: string }
  | { op: "move"; to: number }
);
type FileEdit = [file: string, edit: Edit];

/** A value in a file, as it is written. */
interface Outline {
  line: number;
  column: number;
  source: string | null;
  text?: string;
  items?: Outline[];
  entries?: { key: string; line: number; column: number; value: Outline }[];
}

/** An edit to the scenario that is only being tried. */
interface Poke {
  tick: number;
  words: string;
  edit: Edit;
}

interface State {
  number: number;
  settled: number;
  film: Film | null;
  mistakes: Failure[];
  warnings: Failure[];
  files: [file: string, outline: Outline | null][];
  unsaved: string[];
  overtaken: string[];
  pokes: Poke[];
  cases: [label: string | null, status: string][];
  case: number;
  history: [undo: number, redo: number];
  findings: string[];
  is_finding: boolean;
}

interface Answer {
  lines: string[];
  query: Query | null;
}

/** Something on the map that can be dragged. */
interface Handle {
  name: string;
  at: Spot;
  /** Its height, which tells its storey. */
  y: number;
  moved(to: Spot): FileEdit[];
}
