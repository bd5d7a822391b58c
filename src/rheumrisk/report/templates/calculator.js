// Show each field's message and the result, whenever an answer changes.
const output = document.getElementById("risk");
const drivers = document.getElementById("drivers");
const curve = document.getElementById("curve");

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showMessages() {
  all("input, #answers select").forEach((field, index) => {
    const { text = "", error = false } = messages.get(field) ?? {};
    const message = field.closest(".field").querySelector(".message");
    if (message.textContent !== text) message.textContent = text;
    message.id = `message-${index}`;
    message.classList.toggle("error", error);
    field.setAttribute("aria-invalid", error);
    field.setAttribute("aria-describedby", message.id);
  });
  for (const span of all("[data-unit]")) {
    const { unit } = span.dataset, us = inUsUnits() && US_UNITS.get(unit)?.[0];
    span.textContent = us ? us + (span.closest("[data-part=height]") ? `, or as 5'10"` : "") : unit;
  }
}

// Each indicator's question shows only while one of its predictors is blank.
function readNotMeasured(errors) {
  return all("[data-role=not-measured]").flatMap((field, k) => {
    const blank = basis.indicators[k].filter((name) => errors.get(name) === Infinity);
    field.closest(".field").hidden = !blank.length;
    field.closest(".field").querySelector("[data-blanks]").textContent = labelsOf(blank);
    return field.value ? blank : [];
  });
}

const labelsOf = (names) => names.map((name) => variables.get(name).label || name).join(", ");

function showDrivers({ x, gaps }, errors) {
  // A published equation says nothing of what is typical.
  if (!fill.size) return;
  const effects = basis.variables
    .filter(({ name }) => errors.get(name) !== Infinity && !model.relative_to?.includes(name))
    .map(({ name, label }) => {
      const otherwise = columns.map(({ variable }, i) => (variable === name ? typical : x)[i]);
      return { label, effect: dot(transform(x), model.mean) - dot(transform(otherwise), model.mean) };
    })
    .concat(basis.indicators.map((group, k) => {
      const alone = gaps.map((share, other) => share * (other === k));
      return { label: `Not measured: ${labelsOf(group)}`, effect: dot(transform(x, alone), model.mean) - dot(transform(x), model.mean) };
    }))
    .filter(({ effect }) => Math.abs(effect) > 0.01)
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    .slice(0, 8);
  if (effects.length) drivers.append(element("p", `${followUp ? "The rate of the event (its hazard)" : "The odds"}, against a typical answer:`, "note"));
  for (const { label, effect } of effects) {
    const bar = element("div", "", effect > 0 ? "bar up" : "bar down");
    bar.style.width = `${(100 * Math.abs(effect)) / Math.abs(effects[0].effect)}%`;
    drivers.append(element("div", `${label}: × ${Math.exp(effect).toFixed(2)}`), bar);
  }
}

// A derived predictor is listed by the answers that it still needs.
function listed(person, errors) {
  const labels = [...new Set(basis.variables.filter(({ name }) => errors.has(name)).flatMap(({ name, label, inputs = [] }) => {
    const lacking = inputs.filter((each) => !each.formula && person.get(each.name) === null);
    return lacking.length ? lacking.map((each) => each.label) : errors.get(name) === Infinity ? label : `part of ${label}`;
  }))];
  return labels.slice(0, 12).join(", ") + (labels.length > 12 ? ` and ${labels.length - 12} more` : "");
}

function workedOut(person) {
  const words = basis.variables.filter(({ name, formula }) => formula && person.get(name) !== null)
    .map(({ name, label, kind, unit, levels }) => {
      const value = person.get(name);
      return `${label}: ${kind === "factor" ? levels[value] : kind === "binary" ? ["no", "yes"][value] : `${rounded(value)} ${unit}`.trim()}`;
    });
  return words.length ? `From your answers, ${words.join("; ")}.` : "";
}

function shown(value) {
  return model.relative_to === null ? `${(100 * value).toFixed(value < 0.01 ? 2 : 1)}%` : `× ${value.toFixed(2)}`;
}

function showRisk({ risk, low, high }, horizon) {
  const block = element("div", "");
  block.append(element("strong", shown(risk)), horizon ? ` by ${duration(horizon)}` : "");
  if (!Number.isNaN(low)) block.append(element("div", `95% interval: ${shown(low)} to ${shown(high)}`));
  if (horizon) Object.assign(block.dataset, { horizon, risk, low, high });
  return block;
}

function update() {
  const { person, errors, unmet } = readForm();
  const notMeasured = readNotMeasured(errors);
  showMessages();
  drivers.replaceChildren();
  curve.hidden = true;
  for (const key of ["risk", "low", "high"]) delete output.dataset[key];
  const wrong = [...messages.values()].filter(({ error }) => error);
  if (wrong.length) return output.replaceChildren(...wrong.map(({ text }) => element("div", text, "error")));
  const answered = basis.variables.filter(({ name }) => person.get(name) !== null).length;
  if (questions.every(({ name }) => person.get(name) === null)) return output.replaceChildren("Answer the questions to see a result.");
  if (errors.size && !model.imputes) return output.replaceChildren(`Still to answer: ${listed(person, errors)}.`);
  const result = estimate(person, errors, notMeasured);
  if (!result) {
    return output.replaceChildren(
      `Too little is known for a result: ${answered} of ${basis.variables.length} predictors. Still to answer: ${listed(person, errors)}.`);
  }
  const riskBy = (time) => result.on(scaleAt(time));
  const horizons = followUp?.horizons;
  const risks = followUp ? horizons.map(riskBy) : [result.on(logOddsScale)];
  Object.assign(output.dataset, risks[0]);
  const lacks = result.known ? "does not say how certain it is" : "cannot say how much the blank answers matter";
  const filled = result.known ? "Estimated from your other answers, which widens the interval" : "Filled in";
  output.replaceChildren(
    ...risks.map((risk, k) => showRisk(risk, horizons?.[k])),
    element("div", Number.isNaN(risks[0].low) ? `No interval, since the model ${lacks}.` : ""),
    element("div", errors.size ? `${filled}: ${listed(person, errors)}.` : "", "note"),
    element("div", result.unclear ? "The risk is different if a blank value was never measured, and the interval spans both cases. Say which at the end of the form." : "", "note"),
    element("div", workedOut(person), "note"),
    ...unmet.map((label) => element("div", `These answers are outside the model's population (${label}), so the result may be wrong.`, "error")),
  );
  if (followUp?.interpolates) drawCurve(riskBy);
  showDrivers(result, errors);
}

// The choice of units is the clinic's, and stays for the next person.
function clear() {
  const fields = all("input, #answers select:not([data-role=units])");
  for (const field of fields) field.value = "";
  update();
  fields[0].focus();
}

EventTarget.prototype.addEventListener.call(document.getElementById("answers"), "input", update);
all("[data-role=clear]")[0].addEventListener("click", clear);
// After Back, a browser may restore or empty the fields once this script has run, and with no event.
window.addEventListener("pageshow", () => setTimeout(update));
update();
