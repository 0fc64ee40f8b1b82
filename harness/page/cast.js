// Drawing the actors, and what they see, hear, remember and intend.

/** Seconds for which a noise's ring, and a query, stay in view. The chosen agent's query stays three times as long. */
const LINGER = 1.5;

/** Degrees. A cone of no width is still drawn. */
const THINNEST = 0.5;

/** @typedef {{actor: Actor, index: number, pose: Pose}} Figure */

class Cast {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
  }

  /**
   * The actors on screen and on this storey, and those of them to show in full: all of a few, or
   * else the chosen one. The rest are elsewhere.
   * @param {Frame} frame
   */
  figures({ tick, chosen, shows, storey }) {
    /** @type {Figure[][]} */
    const [all, elsewhere] = [[], []];
    this.film.actors.forEach((actor, index) => {
      const pose = poseAt(actor, tick);
      const reach = this.film.actors.length <= FEW || index === chosen ? Infinity : actor.radius;
      if (!pose || !shows(pose.x, pose.z, reach)) return;
      (storeyOf(this.film, actor, tick) === storey ? all : elsewhere).push({ actor, index, pose });
    });
    return { all, elsewhere, inFull: all.length <= FEW ? all : all.filter(({ index }) => index === chosen) };
  }

  /**
   * @param {Frame} frame
   * @param {Figure[]} figures
   */
  drawElsewhere(frame, figures) {
    const rings = new Path2D();
    for (const { actor, pose } of figures) addRing(frame, rings, [pose.x, pose.z], Math.max(actor.radius, 2.5 * frame.pixel));
    stroke(frame, rings, frame.colours.faint, { alpha: 0.5, dash: [2, 2] });
  }

  /**
   * @param {Frame} frame
   * @param {Figure} figure
   */
  drawCones(frame, { actor, index, pose }) {
    if (valueAt(actor.presence, frame.tick) === "disabled") return;
    const strength = frame.chosen === null || frame.chosen === index ? 1 : 0.35;
    const [pen, cos, sin] = [frame.pen, Math.cos(pose.facing), Math.sin(pose.facing)];
    for (const { range, fov, turn, offset, shadows } of actor.cones) {
      const [x, z] = [pose.x + offset[0] * cos - offset[1] * sin, pose.z + offset[0] * sin + offset[1] * cos];
      if (!frame.shows(x, z, range)) continue;
      const [whole, left] = [new Path2D(), pose.facing + radians(turn - fov / 2)];
      whole.arc(x, z, range, left, left + radians(Math.max(fov, THINNEST)));
      if (fov < 360) whole.lineTo(x, z);
      whole.closePath();
      const hidden = closedPath(valueAt(shadows, frame.tick) ?? []);
      hidden.rect(x - 2 * range, z - 2 * range, 4 * range, 4 * range);
      pen.save();
      pen.clip(whole);
      pen.clip(hidden, "evenodd");
      fill(frame, whole, frame.colours.cone, 0.17 * strength);
      for (const edge of [whole, hidden]) stroke(frame, edge, frame.colours.cone, { width: 2, alpha: 0.7 * strength });
      pen.restore();
    }
  }

  /** @param {Frame} frame */
  drawNoises(frame) {
    const { noises, rate } = this.film;
    const recent = noises.slice(entriesUpTo(noises, frame.tick - LINGER * rate), entriesUpTo(noises, frame.tick));
    for (const [tick, [x, z], radius, name] of recent.slice(-FEW)) {
      const rings = new Path2D();
      addRing(frame, rings, [x, z], radius);
      addCircle(rings, x, z, 6 * frame.pixel);
      const alpha = 1 - (0.8 * (frame.tick - tick)) / (LINGER * rate);
      stroke(frame, rings, frame.colours.noise, { width: 2, dash: [2, 4], alpha });
      if (recent.length <= 4) label(frame, name, [x, z], frame.colours.noise, -26);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Figure} figure
   */
  drawMind(frame, figure) {
    if (frame.chosen !== null && frame.chosen !== figure.index) return;
    const route = visibleLines(frame, [valueAt(figure.actor.route, frame.tick) ?? []]);
    stroke(frame, route, frame.colours.accent, { width: 1.5, dash: [6, 4] });
    const [claim, ring] = [valueAt(figure.actor.claim, frame.tick), new Path2D()];
    if (claim) addRing(frame, ring, ...claim);
    stroke(frame, ring, frame.colours.accent, { dash: [2, 3] });
    const latest = this.queryOf(figure.index, frame);
    if (latest) drawQuery(frame, latest.query, latest.alpha);
    for (const track of valueAt(figure.actor.tracks, frame.tick) ?? []) this.drawTrack(frame, figure, track);
  }

  /**
   * An agent's latest query, and how strongly it still shows.
   * @param {number} index
   * @param {View} view
   */
  queryOf(index, { tick, chosen }) {
    const { query } = this.film.actors[index];
    const [asked, latest] = query[entriesUpTo(query, tick) - 1] ?? [];
    const alpha = 1 - (tick - (asked ?? 0)) / ((chosen === index ? 3 : 1) * LINGER * this.film.rate);
    return latest && alpha > 0 && (chosen ?? index) === index ? { query: latest, alpha } : null;
  }

  /**
   * @param {Frame} frame
   * @param {Figure} figure
   * @param {Track} track
   */
  drawTrack(frame, { pose, index }, track) {
    const spot = trackSpot(this.film, track, frame.tick);
    if (!spot) return;
    const [[x, z], arm, path] = [spot, 5 * frame.pixel, new Path2D()];
    if (track.seen) {
      addLine(path, [[pose.x, pose.z], spot]);
      stroke(frame, path, frame.colours.bad, { width: track.target ? 2.5 : 1, alpha: 0.8 });
      return;
    }
    for (const side of [-arm, arm]) addLine(path, [[x - arm, z - side], [x + arm, z + side]]);
    stroke(frame, path, frame.colours.bad, { width: 2.5 });
    if (frame.chosen === index) label(frame, `${this.film.actors[track.who].name}?`, spot, frame.colours.bad, -15);
  }

  /**
   * All bodies of a kind are one path, which is what keeps a crowd smooth.
   * @param {Frame} frame
   * @param {Figure[]} figures
   */
  drawBodies(frame, figures) {
    const { colours, pixel, tick } = frame;
    const [thinking, driven, disabled, noses, chosen] = Array.from({ length: 5 }, () => new Path2D());
    for (const { actor, index, pose } of figures) {
      const { x, z, facing } = pose;
      const radius = Math.max(actor.radius, (figures.length <= FEW ? 5 : 2.5) * pixel);
      const isOff = valueAt(actor.presence, tick) === "disabled";
      addCircle(isOff ? disabled : actor.thinks ? thinking : driven, x, z, radius);
      addLine(noses, [[x, z], [x + 1.7 * radius * Math.cos(facing), z + 1.7 * radius * Math.sin(facing)]]);
      if (index === frame.chosen) addCircle(chosen, x, z, radius + 5 * pixel);
    }
    stroke(frame, noses, colours.text, { width: figures.length <= FEW ? 2.5 : 1 });
    fill(frame, thinking, colours.accent);
    fill(frame, driven, colours.floor);
    stroke(frame, driven, colours.other, { width: 2.5 });
    fill(frame, disabled, colours.floor);
    stroke(frame, disabled, colours.faint, { width: 2 });
    stroke(frame, chosen, colours.text, { width: 1.5 });
  }

  /**
   * @param {Frame} frame
   * @param {Figure} figure
   */
  drawName(frame, { actor, pose }) {
    const isOff = valueAt(actor.presence, frame.tick) === "disabled";
    const state = isOff ? "disabled" : valueAt(actor.state, frame.tick);
    const above = Math.max(actor.radius / frame.pixel, 5) + 14;
    label(frame, state ? `${actor.name}: ${state}` : actor.name, [pose.x, pose.z], frame.colours.text, above);
  }
}

/**
 * @param {Film} film
 * @param {Track} track
 * @param {number} tick
 * @returns {Spot | null}
 */
function trackSpot(film, track, tick) {
  const pose = poseAt(film.actors[track.who], tick);
  return track.at ?? (pose && [pose.x, pose.z]);
}

/**
 * @param {Frame} frame
 * @param {Query} query
 */
function drawQuery(frame, { points }, alpha = 1) {
  const top = points.reduce((most, [, score]) => Math.max(most, score ?? 0), 1);
  const [kept, rejected, best] = [new Path2D(), new Path2D(), new Path2D()];
  for (const [[x, z], score] of points.filter(([at]) => frame.shows(...at, 0))) {
    if (score === null) addLine(rejected, [[x - 2.5 * frame.pixel, z], [x + 2.5 * frame.pixel, z]]);
    else addCircle(kept, x, z, (1.5 + (3.5 * score) / top) * frame.pixel);
  }
  const winner = points.find(([, score]) => score === top);
  if (winner) addCircle(best, ...winner[0], 9 * frame.pixel);
  stroke(frame, rejected, frame.colours.faint, { alpha });
  fill(frame, kept, frame.colours.accent, 0.6 * alpha);
  stroke(frame, best, frame.colours.accent, { width: 2, alpha });
}

/**
 * What became of one point, a line for each test.
 * @param {Query} query
 * @param {Query["points"][number]} point
 */
function pointText({ tests }, [at, score, readings]) {
  const fate = readings.length === 0 ? "is claimed by a squadmate" : `is rejected by ${tests[readings.length - 1]}`;
  const lines = readings.map((reading, test) => `${tests[test]}: ${reading ?? "no reading"}`);
  return [`${spotText(at)} ${score === null ? fate : `scores ${(score / 1000).toFixed(3)}`}`, ...lines].join("\n");
}
