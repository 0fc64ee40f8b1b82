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
  query: Series<[at: Spot, thousandths: number | null][]>;
  claim: Series<[at: Spot, radius: number] | null>;
}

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
  place: string;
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
  /** Whether anything within that distance of the point is on screen. */
  shows(x: number, z: number, reach: number): boolean;
}

interface Controls {
  seek(tick: number): void;
  choose(actor: number | null): void;
}
