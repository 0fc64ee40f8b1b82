// The film, as src/replay/film.rs writes it. Lengths are centimetres, and angles are degrees to the
// right of east. An actor is its place in `actors`.

type Spot = [x: number, z: number];
/** A value at each tick in which it changed. */
type Series<T> = [tick: number, value: T][];

interface Film {
  title: string;
  file: string;
  rate: number;
  end: number;
  moment: number;
  suspect: number | null;
  has_index: boolean;
  brains: Graph[];
  set: Scenery;
  actors: Actor[];
  events: Line[];
  noises: [tick: number, at: Spot, radius: number, name: string][];
  failures: Failure[];
  sides: [golden: string | null, run: string | null][];
  omissions: string[];
}

interface Scenery {
  floor: [Spot, Spot];
  tiles: Tiles | null;
  walls: Wall[];
  terrain: { name: string; outline: Spot[]; cost: Series<number> }[];
  regions: [name: string, outline: Spot[]][];
  places: [name: string, at: Spot][];
  /** Lowest first. */
  storeys: Storey[];
  links: { name: string; ends: [at: Spot, y: number][] }[];
}

interface Storey {
  y: number;
  ground: Spot[][];
  mesh: Spot[][];
  cuts: Spot[][];
}

interface Tiles {
  origin: Spot;
  size: number;
  columns: number;
  rows: number;
  runs: [cost: number, count: number][];
}

interface Wall {
  name: string;
  outlines: Spot[][];
  height: number | null;
  /** The heights of the storeys that it stands on, unless it is on all. */
  storeys: number[] | null;
  opaque: boolean;
  open: Series<boolean>;
}

interface Actor {
  name: string;
  team: string | null;
  radius: number;
  thinks: boolean;
  cones: Cone[];
  /** A tick, x, z and facing for each key. */
  poses: number[];
  y: Series<number>;
  presence: Series<"absent" | "present" | "disabled">;
  state: Series<string | null>;
  route: Series<Spot[]>;
  tracks: Series<Track[]>;
  facts: Series<[name: string, value: string][]>;
  tasks: Series<[depth: number, label: string][]>;
  brain: Series<number | null>;
  active: Series<number[]>;
  causes: Series<{ rules: [part: number, cause: string][]; looks: [who: number, lines: string[]][] }>;
  query: Series<Query>;
  claim: Series<[at: Spot, radius: number] | null>;
}

interface Query {
  tests: string[];
  points: [at: Spot, thousandths: number | null, readings: (number | null)[]][];
}

/** A part is its place in `parts`. Lengths are pixels. */
interface Graph {
  parts: Part[];
  boxes: { frame: [x: number, y: number, width: number, height: number]; lines: [part: number, depth: number][] }[];
  arrows: Arrow[];
}

interface Part {
  kind: string;
  name: string | null;
  label: string;
  parent: number | null;
  condition: string | null;
  at: At | null;
}

interface Arrow {
  ends: [from: number, to: number];
  part: number | null;
  label: string;
  middle: Spot | null;
  path: string;
  is_reversed: boolean;
}

type At = [file: string, line: number, column: number];

interface Cone {
  range: number;
  fov: number;
  turn: number;
  offset: [ahead: number, right: number];
  shadows: Series<Spot[][]>;
}

interface Track {
  who: number;
  seen: boolean;
  target: boolean;
  at: Spot | null;
}

type Line = [tick: number, actor: number | null, words: string];

interface Failure {
  tick: number | null;
  message: string;
  at: At;
  source: string | null;
  notes: string[];
}

// What the page itself keeps.

interface Pose {
  x: number;
  z: number;
  /** Radians. */
  facing: number;
}

/** What is being looked at. */
interface View {
  tick: number;
  chosen: number | null;
  /** Its place among the set's storeys. */
  storey: number;
  tab: string;
  centre: Spot;
  /** How many times closer the map is than when the whole floor just fits; and the same for the timeline. */
  zoom: number;
  stretch: number;
  /** Whether the chosen agent stays in the centre. */
  follows: boolean;
}

type Palette = Record<
  "page" | "panel" | "line" | "text" | "faint" | "accent" | "chosen" | "bad" | "floor" | "wall" | "terrain" | "cone" | "noise" | "other",
  string
>;

/** What drawing one frame of the map needs. The pen's units are centimetres. */
interface Frame extends View {
  pen: CanvasRenderingContext2D;
  colours: Palette;
  /** The centimetres in a pixel. */
  pixel: number;
  screen: [west: number, north: number, east: number, south: number];
  /** Whether anything within that distance of the point is on screen. */
  shows(x: number, z: number, reach: number): boolean;
}

/** Is told each spot to which something is dragged. */
type Grip = (to: Spot) => void;

interface Tool {
  grab(at: Spot): Grip | null;
  hover(at: Spot | null): void;
  /** Says whether it made use of the click. */
  click(at: Spot): boolean;
  draw(frame: Frame): void;
}
