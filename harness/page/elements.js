// Small parts of the panels. A user's text only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} act
 */
function button(text, act, className = "") {
  const element = make("button", className, text);
  element.type = "button";
  element.addEventListener("click", act);
  return element;
}

/**
 * Lets anything be reached with Tab, and used with a click or with Enter.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {() => void} act
 */
function pressable(element, act) {
  element.tabIndex = 0;
  element.addEventListener("click", act);
  element.addEventListener("keydown", (event) => event instanceof KeyboardEvent && event.key === "Enter" && act());
  return element;
}

/**
 * A message, with what stands between backticks as code.
 * @param {string} text
 */
function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? make("code", "word", piece) : piece));
}

/**
 * Lines of a cause, each standing in under what it explains.
 * @param {string[]} lines
 */
function causeList(lines) {
  const list = make("ul", "causes");
  for (const line of lines) {
    const text = line.trimStart();
    list.appendChild(make("li", "", ...prose(text))).style.marginLeft = `${line.length - text.length}ch`;
  }
  return list;
}

/** @param {Failure} failure */
function failureCard({ message, at: [file, line], source, notes }) {
  const where = make("code", "place", `${file}${line ? `:${line}` : ""}  ${source ?? ""}`);
  return make("div", "failure", make("p", "", ...prose(message)), where, causeList(notes));
}

/**
 * A heading and its pairs, or nothing if there are none.
 * @param {string} heading
 * @param {string[][]} pairs
 */
function pairList(heading, pairs) {
  const items = pairs.flatMap(([term, value]) => [make("dt", "", term), make("dd", "", ...prose(value))]);
  return pairs.length > 0 ? [make("h2", "", heading), make("dl", "", ...items)] : [];
}

/** @param {string} text */
function hint(text) {
  return make("p", "hint", ...prose(text));
}

/** @type {WeakMap<Element, string>} */
const filledFor = new WeakMap();

/**
 * Fills a box anew only if what it shows has changed, so that the focus, a selection or a click in it lasts. It waits while something is typed there.
 * @param {Element} box
 * @param {unknown} subject
 * @param {() => (Node | string)[]} children
 */
function refill(box, subject, children) {
  const key = JSON.stringify(subject);
  const isTyping = box.contains(document.activeElement) && [...box.querySelectorAll("input")].some((it) => it.type === "text" && it.value !== it.defaultValue);
  if (filledFor.get(box) === key || isTyping) return;
  filledFor.set(box, key);
  const controls = () => [...box.querySelectorAll("button, input, select, [tabindex]")];
  const focused = controls().findIndex((it) => it === document.activeElement);
  box.replaceChildren(...children());
  const again = controls()[focused];
  if (again instanceof HTMLElement || again instanceof SVGElement) again.focus({ preventScroll: true });
}
