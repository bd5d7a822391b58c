// The risk over time as a picture, and the same numbers as a table for those who cannot see it.
const WIDTH = 320, TALL = 220, PLOT = { left: 52, right: 306, top: 10, bottom: 176 };

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Round values from zero, the last of which is at or above `most`.
function ticksTo(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => most / each <= 5 + 1e-9);
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, k) => rounded(k * step));
}

function duration(time) {
  const unit = followUp.unit || "time units";
  return `${Number(time.toPrecision(6))} ${time === 1 ? unit.replace(/s$/, "") : unit}`;
}

function drawCurve(riskBy) {
  const last = followUp.times.at(-1);
  const points = [0, ...followUp.times].map((time) =>
    ({ time, ...(hasRiskBy(time) ? riskBy(time) : { risk: 0, low: 0, high: 0 }) }));
  const banded = points.every(({ high }) => !Number.isNaN(high));
  const percents = ticksTo(100 * Math.max(1e-4, ...points.map(({ risk, high }) => (banded ? high : risk))));
  const times = ticksTo(last).filter((time) => time <= last);
  const across = (time) => PLOT.left + ((PLOT.right - PLOT.left) * time) / last;
  const up = (risk) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * 100 * risk) / percents.at(-1);
  const path = (key) => points.map((each) => `${across(each.time).toFixed(2)},${up(each[key]).toFixed(2)}`);
  const label = (text, x, y, anchor, more = {}) => svgElement("text", { x, y, "text-anchor": anchor, ...more }, text);
  const summary = `Line chart of the risk over time. It reaches ${shown(points.at(-1).risk)} by ${duration(last)}. ` +
    "The table below has its values.";
  const picture = svgElement("svg", { viewBox: `0 0 ${WIDTH} ${TALL}`, role: "img", "aria-label": summary },
    ...percents.flatMap((percent) => [
      svgElement("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: up(percent / 100), y2: up(percent / 100) }),
      label(`${percent}`, PLOT.left - 6, up(percent / 100) + 4, "end"),
    ]),
    ...times.map((time) => label(`${time}`, across(time), PLOT.bottom + 17, "middle")),
    label(`Time${followUp.unit ? ` (${followUp.unit})` : ""}`, across(last / 2), TALL - 6, "middle"),
    label("Risk (%)", -(PLOT.top + PLOT.bottom) / 2, 12, "middle", { transform: "rotate(-90)" }),
    ...(banded ? [svgElement("polygon", { class: "band", points: [...path("high"), ...path("low").reverse()].join(" ") })] : []),
    svgElement("polyline", { class: "line", points: path("risk").join(" ") }),
    ...points.filter(({ time }) => followUp.horizons.includes(time))
      .map(({ time, risk }) => svgElement("circle", { cx: across(time), cy: up(risk), r: 3.5 })));
  const rows = [...new Set([...times, ...followUp.horizons])].filter(hasRiskBy).sort((a, b) => a - b).map((time) => {
    const { risk, low, high } = riskBy(time), row = document.createElement("tr");
    Object.assign(row.dataset, { time, risk, low, high });
    row.append(...[duration(time), shown(risk), banded ? `${shown(low)} to ${shown(high)}` : "Not known"].map((text) => element("td", text)));
    return row;
  });
  curve.querySelector(".picture").replaceChildren(picture);
  curve.querySelector(".note").textContent = `The risk by each time${banded ? ", with its 95% interval shaded" : ""}.`;
  curve.querySelector("tbody").replaceChildren(...rows);
  curve.hidden = false;
}
