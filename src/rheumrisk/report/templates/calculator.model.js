// The saved model's prediction, step for step as models/saved.py and missing_values.py make it.
const { model, columns, questions, formulas, rules } = JSON.parse(document.getElementById("saved-model").textContent);
const { basis } = model;
const missingValues = model.missing_values ?? null;
const asked = [...questions, ...(model.screening ?? [])];
const variables = new Map([...asked, ...basis.variables].map((each) => [each.name, each]));
const NORMAL_975 = 1.959963984540054, MOST_UNKNOWN = 0.5, FURTHEST = 4;
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const quadratic = (row, matrix) => dot(row, matrix.map((each) => dot(each, row)));
const clip = (value, low, high) => Math.min(Math.max(value, low), high);
const encode = (person) => columns.map(({ variable, level }) =>
  level === null ? person.get(variable) : Number(person.get(variable) === level));
const fill = new Map(Object.entries(basis.fill));
const typical = encode(fill);

function curvature(value, knots) {
  const [beforeLast, last] = knots.slice(-2);
  const cube = (knot) => (Math.max(value - knot, 0) / (last - knots[0])) ** 3;
  return knots.slice(0, -2).map((knot) => {
    const share = (last - knot) / (last - beforeLast);
    return cube(knot) - share * cube(beforeLast) + (share - 1) * cube(last);
  });
}

function transform(x) {
  const z = basis.terms
    .map((term) => term.reduce((product, i) => product * x[i], 1))
    .concat(basis.knots.flatMap(([i, knots]) => curvature(x[i], knots)))
    .map((value, i) => (value - basis.centre[i]) / basis.scale[i]);
  const { loadings } = basis;
  return [1, ...(loadings ? loadings[0].map((_, j) => z.reduce((sum, value, i) => sum + value * loadings[i][j], 0)) : z)];
}

function design(x) {
  if (model.relative_to === null) return transform(x);
  const alike = transform(columns.map(({ variable }, i) => (model.relative_to.includes(variable) ? x : typical)[i]));
  return transform(x).map((value, i) => value - alike[i]);
}

// A scale on which the posterior is about normal: from a row of the design, and to the result.
const logOddsScale = {
  middle: (row) => dot(row, model.mean),
  variance: (row) => (model.covariance ? quadratic(row, model.covariance) : NaN),
  result: (value) => (model.relative_to === null ? 1 / (1 + Math.exp(-value)) : Math.exp(value)),
};

function cholesky(matrix) {
  const root = matrix.map((row) => row.map(() => 0));
  matrix.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const rest = row[j] - dot(root[i].slice(0, j), root[j]);
      root[i][j] = i === j ? Math.sqrt(rest) : rest / root[j][j];
    }
  });
  return root;
}

// For a positive definite matrix, from the columns of its Cholesky factor's inverse.
function inverse(matrix) {
  const root = cholesky(matrix);
  const solved = root.map((_, j) =>
    root.reduce((column, row, i) => [...column, (Number(i === j) - dot(column, row)) / row[i]], []));
  return solved.map((a) => solved.map((b) => dot(a, b)));
}

// The columns with the blanks estimated, and the design's rows on either side in each unsure direction.
function fillBlanks(given, error) {
  const { mean, sd, precision, withheld } = missingValues;
  const unsure = columns.map((_, i) => i).filter((i) => error[i] > 0);
  const blanks = unsure.filter((i) => !withheld.includes(columns[i].variable));
  const empty = (i) => error[i] === Infinity;
  const z = given.map((value, i) => (value - mean[i]) / sd[i]);
  const known = z.map((value, i) => (empty(i) ? 0 : clip(value, -FURTHEST, FURTHEST)));
  const measured = (i) => sd[i] ** 2 / error[i];
  const pull = blanks.map((i) => (empty(i) ? -dot(known, precision[i]) : measured(i) * z[i]));
  const covariance = inverse(blanks.map((i) => blanks.map((j) =>
    (empty(i) && empty(j) ? precision[i][j] : Number(i === j) * measured(i)))));
  const x = [...given];
  blanks.forEach((i, k) => {
    const { kind, limits } = variables.get(columns[i].variable);
    const range = kind === "number" ? limits ?? [-Infinity, Infinity] : [0, 1];
    x[i] = clip(mean[i] + sd[i] * dot(covariance[k], pull), ...range);
  });
  const root = cholesky(covariance);
  const sides = blanks.map((_, direction) => [1, -1].map((sign) => {
    const moved = [...x];
    blanks.forEach((i, k) => (moved[i] += sign * Math.sqrt(3) * sd[i] * root[k][direction]));
    return design(moved);
  }));
  return { x, sides, known: blanks.length === unsure.length };
}

// The mean of `middle` over the blanks, and its variance.
function averageOverBlanks(middle, row, { sides, known }) {
  const centre = middle(row);
  let mean = centre, unknown = known ? 0 : NaN;
  for (const [above, below] of sides.map((pair) => pair.map(middle))) {
    const curve = above + below - 2 * centre;
    mean += curve / 6;
    unknown += (above - below) ** 2 / 12 + curve ** 2 / 18;
  }
  return { mean, unknown };
}

// `errors` has each uncertain answer's variance, which is infinite for a blank. Gives null if too
// little is known. `on` gives the result from a scale, with NaN for the ends if there is no interval.
function estimate(person, errors) {
  const blanks = [...errors.values()].filter((error) => error === Infinity).length;
  if (blanks / basis.variables.length > MOST_UNKNOWN) return null;
  const given = encode(new Map([...person].map(([name, value]) => [name, value ?? fill.get(name)])));
  const filled = missingValues
    ? fillBlanks(given, columns.map(({ variable }) => errors.get(variable) ?? 0))
    : { x: given, sides: [], known: !errors.size };
  const row = design(filled.x), average = (scale) => averageOverBlanks(scale.middle, row, filled);
  if (missingValues && average(logOddsScale).unknown > MOST_UNKNOWN * missingValues.log_odds_variance) return null;
  function on(scale) {
    const { mean, unknown } = average(scale);
    const margin = NORMAL_975 * Math.sqrt(Math.max(scale.variance(row), 0) + unknown);
    const [risk, low, high] = [0, -margin, margin].map((step) => scale.result(mean + step));
    return { risk, low, high };
  }
  return { x: filled.x, known: filled.known, on };
}
