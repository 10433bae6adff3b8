// The pictures and plots of a failing case.

const bytes = base64 => Uint8Array.from(atob(base64), character => character.charCodeAt(0));

function picture({ width, height }, caption, colourAt) {
  const canvas = html("canvas", { width, height, role: "img", "aria-label": caption });
  const image = new ImageData(width, height);
  for (let at = 0; at < width * height; at++) image.data.set([...colourAt(at), 255], 4 * at);
  canvas.getContext("2d").putImageData(image, 0, 0);
  canvas.style.height = `${Math.min(200, Math.max(40, (200 * height) / width))}px`;
  return html("figure", { class: "picture" }, canvas, html("figcaption", {}, caption));
}

function pictures(scene) {
  if (!scene.width || !scene.height) return null;
  const [expected, actual, excess] = [scene.expected, scene.actual, scene.excess].map(bytes);
  const rgb = pixels => at => [pixels[3 * at], pixels[3 * at + 1], pixels[3 * at + 2]];
  const heat = at => (excess[at] ? [170 + excess[at] / 3, 30 + excess[at] * 0.75, 50] : [16, 20, 28]);
  return html("div", { class: "figures" },
    picture(scene, "Expected", rgb(expected)),
    picture(scene, "Actual", rgb(actual)),
    picture(scene, `Difference: black is accepted, yellow is ${short(scene.worstExcess)} outside`, heat));
}

// Maps values to the span from `start` to `end`. It is logarithmic where most values would crowd one end.
function axis(values, start, end, mayBeLogarithmic) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  const median = values[values.length >> 1];
  const logarithmic = mayBeLogarithmic && low > 0 && high > 100 * low && median < high / 20;
  if (logarithmic) [low, high] = [Math.log10(low), Math.log10(high)];
  const margin = (high - low || Math.abs(high) || 1) * 0.04;
  [low, high] = [low - margin, high + margin];

  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = logarithmic ? Math.ceil(rough) : power * [1, 2, 5, 10].find(times => times * power >= rough);
  const ticks = Array.from({ length: 7 }, (_, index) => (Math.ceil(low / step) + index) * step).filter(tick => tick <= high);
  return {
    place: value => start + (((logarithmic ? Math.log10(value) : value) - low) / (high - low)) * (end - start),
    ticks: ticks.map(tick => (logarithmic ? 10 ** tick : tick)),
  };
}

function tickText(value) {
  const rounded = Number(value.toPrecision(8));
  return rounded && (Math.abs(rounded) < 1e-3 || Math.abs(rounded) >= 1e6) ? rounded.toExponential() : String(rounded);
}

// `origin` gives each point the value that is drawn as zero.
function plot(points, xLabel, yLabel, caption, origin) {
  const [left, right, top, bottom] = [58, 530, 22, 212];
  const x = axis(points.map(point => point.x), left, right, true);
  const y = axis(points.flatMap(point => [point.low, point.high, point.actual].map(value => value - origin(point))), bottom, top);
  const height = (point, key) => y.place(point[key] - origin(point));
  const edge = key => points.map(point => `${x.place(point.x)},${height(point, key)}`);
  const dot = point => {
    const accepted = point.low <= point.actual && point.actual <= point.high;
    const [at, low, high, actual] = [point.x, point.low, point.high, point.actual].map(value => Number(value.toPrecision(7)));
    return svg("circle", { class: accepted ? "pass" : "fail", cx: x.place(point.x), cy: height(point, "actual"), r: 2.4 },
      svg("title", {}, `${xLabel} ${at}: ${actual}, accepted ${low} to ${high}`));
  };
  // With few distances there is no band to speak of, so each sample's own interval is marked.
  const marks = new Set(points.map(point => point.x)).size < 12 ? points : [];
  const drawing = svg("svg", { viewBox: "0 0 545 248", role: "img", "aria-label": caption },
    x.ticks.map(tick => [
      svg("line", { class: "grid", x1: x.place(tick), x2: x.place(tick), y1: top, y2: bottom }),
      svg("text", { x: x.place(tick), y: bottom + 14, "text-anchor": "middle" }, tickText(tick))]),
    y.ticks.map(tick => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y.place(tick), y2: y.place(tick) }),
      svg("text", { x: left - 6, y: y.place(tick) + 4, "text-anchor": "end" }, tickText(tick))]),
    svg("text", { x: (left + right) / 2, y: bottom + 30, "text-anchor": "middle" }, xLabel),
    svg("text", { x: left, y: 12 }, yLabel),
    svg("polygon", { class: "band", points: [...edge("high"), ...edge("low").reverse()].join(" ") }),
    marks.map(point =>
      svg("path", { class: "mark", d: `M${x.place(point.x)} ${height(point, "low")}V${height(point, "high")}` })),
    points.map(dot));
  return html("figure", { class: "plot" }, drawing, html("figcaption", {}, caption));
}

function plots({ points: encoded, xLabel, yLabel }) {
  const view = new DataView(bytes(encoded).buffer);
  const points = [];
  for (let at = 0; at < view.byteLength; at += 16) {
    const [x, low, high, actual] = [0, 4, 8, 12].map(offset => view.getFloat32(at + offset, true));
    if (Number.isFinite(x + low + high + actual)) points.push({ x, low, high, actual });
  }
  return points.length > 0 && html("div", { class: "figures" },
    plot(points, xLabel, yLabel, "The accepted band in green, and the driver's samples: red where they miss it.", () => 0),
    plot(points, xLabel, "difference", "The same, measured from the middle of the band, so that small errors show.",
      point => (point.low + point.high) / 2));
}

