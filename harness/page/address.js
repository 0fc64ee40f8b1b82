// The address holds what is on view, so that a moment can be shared.

/** Browsers refuse to change an address more often than this, in milliseconds. */
const ADDRESS_PAUSE = 350;

/** @param {Player} player */
function addressOf({ film, view }) {
  const { tick, tab, storey, chosen, centre, zoom, stretch, follows } = view;
  const numbers = Object.entries({ tick, storey, x: centre[0] / 100, z: centre[1] / 100, zoom, stretch }).map(([key, it]) => [key, String(Number(it.toFixed(3)))]);
  const words = [["agent", chosen === null ? "" : film.actors[chosen].name], ["tab", tab], ...(follows ? [["follow", "1"]] : [])];
  return `#${new URLSearchParams([...numbers, ...words])}`;
}

/** @param {Player} player */
function goToAddress(player) {
  const [{ film, view }, given] = [player, new URLSearchParams(location.hash.slice(1))];
  /** @param {string} key @param {number} otherwise */
  const number = (key, otherwise) => (given.get(key) && Number.isFinite(Number(given.get(key))) ? Number(given.get(key)) : otherwise);
  if (given.has("agent")) player.choose(player.named(given.get("agent")));
  player.seek(number("tick", view.tick));
  player.map.zoomBy(number("zoom", view.zoom) / view.zoom);
  player.timeline.stretchBy(number("stretch", view.stretch) / view.stretch);
  view.centre = [100 * number("x", view.centre[0] / 100), 100 * number("z", view.centre[1] / 100)];
  view.follows = given.has("follow");
  player.follow();
  if (film.set.storeys.length > 0) player.showStorey(Math.round(number("storey", view.storey)));
  player.panels.open(given.get("tab") ?? view.tab);
}
