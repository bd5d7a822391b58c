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

const rescalings = new Map(basis.rescalings.map((each) => [each.column, each]));
function rescaled(value, column) {
  if (!rescalings.has(column)) return value;
  const { low, high, origin, width } = rescalings.get(column);
  return Math.asinh((clip(value, low, high) - origin) / width);
}

// For each missingness indicator, the share of its predictors that are among `names`.
const gapsOf = (names) => basis.indicators.map((group) => group.filter((name) => names.includes(name)).length / group.length);

function transform(given, gaps = gapsOf([])) {
  const x = given.map(rescaled);
  const z = basis.terms
    .map((term) => term.reduce((product, i) => product * x[i], 1))
    .concat(basis.knots.flatMap(([i, knots]) => curvature(x[i], knots.map((knot) => rescaled(knot, i)))), gaps)
    .map((value, i) => (value - basis.centre[i]) / basis.scale[i]);
  const { loadings } = basis;
  const row = loadings ? loadings[0].map((_, j) => z.reduce((sum, value, i) => sum + value * loadings[i][j], 0)) : z;
  return [1, ...row, ...(basis.pairs ?? []).map(([i, j, weight]) => row[i] * row[j] * weight)];
}

function design(x, gaps) {
  if (model.relative_to === null) return transform(x, gaps);
  const alike = transform(columns.map(({ variable }, i) => (model.relative_to.includes(variable) ? x : typical)[i]));
  return transform(x, gaps).map((value, i) => value - alike[i]);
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
  const skewed = new Map(missingValues.skewed.map(([i, origin, width]) => [i, { origin, width }]));
  const onScale = (change) => (value, i) => (skewed.has(i) ? change(value, skewed.get(i)) : value);
  const toNormal = onScale((value, { origin, width }) => Math.asinh((value - origin) / width));
  const fromNormal = onScale((value, { origin, width }) => origin + width * Math.sinh(value));
  const stretch = (i) => (skewed.has(i) ? skewed.get(i).width ** 2 + (given[i] - skewed.get(i).origin) ** 2 : 1);
  const unsure = columns.map((_, i) => i).filter((i) => error[i] > 0);
  const blanks = unsure.filter((i) => !withheld.includes(columns[i].variable));
  const empty = (i) => error[i] === Infinity;
  const z = given.map((value, i) => (toNormal(value, i) - mean[i]) / sd[i]);
  const known = z.map((value, i) => (empty(i) ? 0 : clip(value, -FURTHEST, FURTHEST)));
  const measured = (i) => (sd[i] ** 2 * stretch(i)) / error[i];
  const pull = blanks.map((i) => (empty(i) ? -dot(known, precision[i]) : measured(i) * z[i]));
  const covariance = inverse(blanks.map((i) => blanks.map((j) =>
    (empty(i) && empty(j) ? precision[i][j] : Number(i === j) * measured(i)))));
  const x = [...given];
  blanks.forEach((i, k) => {
    const { kind, limits } = variables.get(columns[i].variable);
    const range = kind === "number" ? limits ?? [-Infinity, Infinity] : [0, 1];
    x[i] = clip(fromNormal(mean[i] + sd[i] * dot(covariance[k], pull), i), ...range);
  });
  const root = cholesky(covariance);
  const sides = blanks.map((_, direction) => [1, -1].map((sign) => {
    const moved = [...x];
    blanks.forEach((i, k) => (moved[i] = fromNormal(toNormal(x[i], i) + sign * Math.sqrt(3) * sd[i] * root[k][direction], i)));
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
// A blank is a value that exists, unless it is in `notMeasured`, and its interval spans both cases.
function estimate(person, errors, notMeasured) {
  const blanks = [...errors.keys()].filter((name) => errors.get(name) === Infinity);
  if (blanks.length / basis.variables.length > MOST_UNKNOWN) return null;
  const given = encode(new Map([...person].map(([name, value]) => [name, value ?? fill.get(name)])));
  const filled = missingValues
    ? fillBlanks(given, columns.map(({ variable }) => errors.get(variable) ?? 0))
    : { x: given, sides: [], known: !errors.size };
  const row = design(filled.x), average = (scale) => averageOverBlanks(scale.middle, row, filled);
  if (missingValues && average(logOddsScale).unknown > MOST_UNKNOWN * missingValues.log_odds_variance) return null;
  const gaps = gapsOf(blanks.filter((name) => notMeasured.includes(name)));
  const readings = [gaps, gapsOf(blanks)].map((each) => ({ own: design(filled.x, each), lacks: each.some(Boolean) }));
  function on(scale) {
    const { mean, unknown } = average(scale);
    const [[risk, low, high], other] = readings.map(({ own, lacks }) => {
      const margin = NORMAL_975 * Math.sqrt(Math.max(scale.variance(own), 0) + unknown);
      // An indicator was fitted beside the estimated values, so it already holds their shift.
      return [0, -margin, margin].map((step) => scale.result((lacks ? scale.middle(own) : mean) + step));
    });
    return { risk, low: Math.min(low, other[1]), high: Math.max(high, other[2]) };
  }
  return { x: filled.x, gaps, unclear: gapsOf(blanks).some((share, k) => share > gaps[k]), known: filled.known, on };
}
