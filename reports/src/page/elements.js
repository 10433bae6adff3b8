// Builds elements. Text only ever becomes a text node, so nothing that a driver or user wrote is markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(child => child));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = id => document.getElementById(id);
const badge = (tone, text = tone) => html("span", { class: `badge ${tone}` }, text);
const quiet = (...children) => html("span", { class: "quiet" }, children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const short = value => (Number.isFinite(Number(value)) ? String(Number(Number(value).toPrecision(3))) : value);

function action(attributes, text, act) {
  const link = html("a", attributes, text);
  link.addEventListener("click", event => {
    event.preventDefault();
    act();
  });
  return link;
}

// Text in which web addresses are links.
const linked = text =>
  text.split(/(https:\/\/[^\s<>"]*[^\s<>".,;:)])/).map((piece, index) =>
    index % 2 ? html("a", { href: piece, rel: "noreferrer" }, piece) : piece);

