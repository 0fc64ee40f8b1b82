// The game: guards that see, remember and decide with yuka. It knows nothing of Stakeout.

import { ArriveBehavior, GameEntity, MemorySystem, MeshGeometry, Ray, State, StateMachine, Vector3, Vehicle, Vision } from "yuka";

// Metres, degrees and seconds.
const EYE = new Vector3(0, 1.5, 0);
const KNEE = new Vector3(0, 0.1, 0);
const RANGE = 10;
const FIELD_OF_VIEW = 120;
const MEMORY = 3;
const SPEED = 3;
const REACH = 1;
const RADIUS = 0.3;

export class Wall extends GameEntity {
  open = false;
  opaque = true;
  solid = true;

  /**
   * @param {[x: number, z: number][]} corners
   * @param {number} height
   */
  constructor(corners, height) {
    super();
    // Rays here are level, so a wall needs sides and no top. Corners may run either way round.
    const sides = corners.flatMap(([ax, az], i) => {
      const [bx, bz] = corners[(i + 1) % corners.length];
      return [ax, 0, az, bx, 0, bz, bx, height, bz, ax, 0, az, bx, height, bz, ax, height, az];
    });
    this.geometry = new MeshGeometry(new Float32Array(sides));
    this.geometry.backfaceCulling = false;
  }

  /**
   * @param {Ray} ray
   * @param {Vector3} point Receives the nearest hit.
   */
  hit(ray, point) {
    return this.open ? null : this.geometry.intersectRay(ray, this.worldMatrix, true, point);
  }

  /**
   * What yuka's `Vision` asks of an obstacle.
   *
   * @param {Ray} ray
   * @param {Vector3} point
   */
  lineOfSightTest(ray, point) {
    return this.opaque ? this.hit(ray, point) : null;
  }
}

/** @extends {State<Guard>} */
class Watch extends State {
  /** @param {Guard} guard */
  execute(guard) {
    if (guard.quarry?.visible) guard.machine.changeTo("chase");
  }
}

/** @extends {State<Guard>} */
class Chase extends State {
  /** @param {Guard} guard */
  enter(guard) {
    guard.deeds.push("shout");
  }

  /** @param {Guard} guard */
  execute(guard) {
    if (!guard.quarry?.visible) guard.machine.changeTo("search");
  }
}

/** @extends {State<Guard>} */
class Search extends State {
  /** @param {Guard} guard */
  execute(guard) {
    if (!guard.quarry) guard.machine.changeTo("watch");
    else if (guard.quarry.visible) guard.machine.changeTo("chase");
  }
}

export const STATES = { watch: new Watch(), chase: new Chase(), search: new Search() };

/** Stands watch, runs at a thief that it sees, and goes to where it last saw one until it forgets. */
export class Guard extends Vehicle {
  head = new GameEntity();
  vision = new Vision(this.head);
  memory = new MemorySystem(this);
  /** @type {StateMachine<Guard>} */
  machine = new StateMachine(this);
  arrive = new ArriveBehavior(new Vector3(), 0.3, REACH);
  /** @type {import("yuka").MemoryRecord[]} The thieves that it remembers. */
  known = [];
  /** @type {import("yuka").MemoryRecord | undefined} */
  quarry;
  /** @type {string[]} What it did in the last step. */
  deeds = [];

  /** @param {World} world */
  constructor(world) {
    super();
    this.world = world;
    this.maxSpeed = SPEED;
    // Steering is a force of (desired velocity - velocity), so a light body answers it quickly.
    this.mass = 0.1;
    this.updateOrientation = false;
    this.steering.add(this.arrive);
    this.head.position.copy(EYE);
    this.add(this.head);
    this.vision.range = RANGE;
    this.vision.fieldOfView = (FIELD_OF_VIEW * Math.PI) / 180;
    for (const wall of world.walls) this.vision.addObstacle(wall);
    this.memory.memorySpan = MEMORY;
    for (const [name, state] of Object.entries(STATES)) this.machine.add(name, state);
    this.machine.changeTo("watch");
  }

  /** @param {number} seconds */
  update(seconds) {
    this.deeds = [];
    this.look();
    this.machine.update();

    this.arrive.target.copy(this.quarry?.lastSensedPosition ?? this.position);
    if (this.position.distanceTo(this.arrive.target) > RADIUS) this.rotateTo(this.arrive.target, seconds);
    const from = this.position.clone();
    super.update(seconds);
    if (this.world.blocked(from, this.position)) {
      this.position.copy(from);
      this.velocity.set(0, 0, 0);
    }
    return this;
  }

  look() {
    const { memory, world } = this;
    for (const record of memory.records) record.visible = false;
    for (const thief of world.actors.values()) {
      if (thief instanceof Guard || !this.vision.visible(thief.position.clone().add(EYE))) continue;
      if (!memory.hasRecord(thief)) memory.createRecord(thief);
      const record = /** @type {import("yuka").MemoryRecord} */ (memory.getRecord(thief));
      record.visible = true;
      record.timeLastSensed = world.time;
      record.lastSensedPosition.copy(thief.position);
    }
    memory.getValidMemoryRecords(world.time, this.known);
    if (!this.quarry?.visible) {
      this.quarry = this.known.toSorted((a, b) => b.timeLastSensed - a.timeLastSensed)[0];
    }
  }
}

export class World {
  time = 0;
  /** @type {Map<string, GameEntity>} Guards, and the thieves that they watch for. */
  actors = new Map();

  /** @param {Wall[]} walls */
  constructor(walls) {
    this.walls = walls;
  }

  /** @param {number} seconds */
  step(seconds) {
    for (const actor of this.actors.values()) actor.update(seconds);
    this.time += seconds;
  }

  /** @param {GameEntity} actor */
  remove(actor) {
    this.actors.delete(actor.name);
    for (const guard of this.actors.values()) {
      if (guard instanceof Guard && guard.memory.hasRecord(actor)) guard.memory.deleteRecord(actor);
      if (guard instanceof Guard && guard.quarry?.entity === actor) guard.quarry = undefined;
    }
  }

  /**
   * Whether a step would bring a body up against a wall.
   *
   * @param {Vector3} from
   * @param {Vector3} to
   */
  blocked(from, to) {
    const stride = from.distanceTo(to);
    if (stride === 0) return false;
    const ray = new Ray(from.clone().add(KNEE), to.clone().sub(from).normalize());
    return this.walls.some((wall) => {
      const hit = wall.solid && wall.hit(ray, new Vector3());
      return hit && hit.distanceTo(ray.origin) < stride + RADIUS;
    });
  }
}
