// The saved model's prediction, step for step as `rheumrisk predict` makes it.
(() => {
  const { model, columns } = JSON.parse(document.getElementById("saved-model").textContent);
  const { basis } = model;
  const form = document.getElementById("answers");
  const output = document.getElementById("risk");
  const drivers = document.getElementById("drivers");
  const fields = Array.from(document.querySelectorAll("#answers input, #answers select"));
  const typical = new Map(Object.entries(basis.fill));
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

  function curvature(value, knots) {
    const [beforeLast, last] = knots.slice(-2);
    const cube = (knot) => (Math.max(value - knot, 0) / (last - knots[0])) ** 3;
    return knots.slice(0, -2).map((knot) => {
      const share = (last - knot) / (last - beforeLast);
      return cube(knot) - share * cube(beforeLast) + (share - 1) * cube(last);
    });
  }

  function design(person) {
    const x = columns.map(({ variable, level }) =>
      level === null ? person.get(variable) : Number(person.get(variable) === level));
    const z = basis.terms
      .map((term) => term.reduce((product, i) => product * x[i], 1))
      .concat(basis.knots.flatMap(([i, knots]) => curvature(x[i], knots)))
      .map((value, i) => (value - basis.centre[i]) / basis.scale[i]);
    const { loadings } = basis;
    return [1, ...(loadings ? loadings[0].map((_, j) => dot(z, loadings.map((row) => row[j]))) : z)];
  }

  function answer(variable) {
    const texts = fields.filter((field) => field.name === variable.name).map((field) => field.value);
    if (texts.includes("")) return null;
    return variable.kind === "factor" ? texts[0] : texts.reduce((sum, text) => sum + Number(text), 0);
  }

  function readPerson() {
    const person = new Map(basis.variables.map((variable) => [variable.name, answer(variable)]));
    const blank = [], problems = [];
    for (const variable of basis.variables) {
      let value = person.get(variable.name);
      const applies = Object.entries(variable.only_for).every(([other, wanted]) =>
        person.get(other) === null || String(person.get(other)) === wanted);
      if (!applies) value = 0;
      else if (value === null) {
        blank.push(variable.label);
        value = typical.get(variable.name);
      } else if (variable.kind === "number") {
        const [low, high] = variable.limits ?? [-Infinity, Infinity];
        if (value < low || value > high) problems.push(`${variable.label} must be from ${low} to ${high}.`);
        value = Math.min(variable.whole ? Math.floor(value + 0.5) : value, variable.top ?? Infinity);
      }
      person.set(variable.name, value);
    }
    if (blank.length === basis.variables.length) problems.push("Answer the questions to see a result.");
    else if (blank.length && !model.imputes) problems.push(`Still to answer: ${blank.join(", ")}.`);
    return { person, blank, problems };
  }

  function element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function showDrivers(person, logOdds) {
    const effects = basis.variables
      .map(({ name, label }) => {
        const otherwise = new Map(person).set(name, typical.get(name));
        return { label, effect: logOdds - dot(design(otherwise), model.mean) };
      })
      .filter(({ effect }) => Math.abs(effect) > 0.01)
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
      .slice(0, 8);
    if (effects.length) drivers.append(element("p", "The odds, against a typical answer:", "note"));
    for (const { label, effect } of effects) {
      const bar = element("div", "", effect > 0 ? "bar up" : "bar down");
      bar.style.width = `${(100 * Math.abs(effect)) / Math.abs(effects[0].effect)}%`;
      drivers.append(element("div", `${label}: × ${Math.exp(effect).toFixed(2)}`), bar);
    }
  }

  function update() {
    const { person, blank, problems } = readPerson();
    drivers.replaceChildren();
    for (const key of ["risk", "low", "high"]) delete output.dataset[key];
    if (problems.length) return output.replaceChildren(problems.join(" "));
    const relative = model.relative_to !== null;
    const reference = new Map([...typical, ...(model.relative_to ?? []).map((name) => [name, person.get(name)])]);
    const baseline = design(reference);
    const x = design(person).map((value, i) => value - (relative ? baseline[i] : 0));
    const margin = 1.959963984540054 * Math.sqrt(dot(x, model.covariance.map((row) => dot(row, x))));
    const [risk, low, high] = [0, -margin, margin]
      .map((shift) => Math.exp(dot(x, model.mean) + shift))
      .map((odds) => (relative ? odds : 1 / (1 + 1 / odds)));
    Object.assign(output.dataset, { risk, low, high });
    const shown = (value) => (relative ? `× ${value.toFixed(2)}` : `${(100 * value).toFixed(value < 0.01 ? 2 : 1)}%`);
    output.replaceChildren(
      element("strong", shown(risk)),
      element("div", `95% credible interval: ${shown(low)} to ${shown(high)}`),
      element("div", blank.length ? `Filled with typical values: ${blank.join(", ")}.` : "", "note"),
    );
    showDrivers(person, dot(design(person), model.mean));
  }

  EventTarget.prototype.addEventListener.call(form, "input", update);
  update();
})();
