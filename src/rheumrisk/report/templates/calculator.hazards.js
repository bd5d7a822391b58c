// The risk by some time, step for step as models/saved_hazards.py makes it.
const followUp = model.follow_up ?? null;
const causes = followUp ? [{ ...model, baseline: followUp.baseline }, followUp.competing_cause].filter(Boolean) : [];
const LEAST_RISK = 1e-12, LARGEST_LOG = 300;
const bounded = (linear) => Math.exp(Math.min(linear, LARGEST_LOG));
const sum = (values) => values.reduce((a, b) => a + b, 0);

// A function that turns cumulative values at the model's times into their steps up to the horizon.
function stepsTo(horizon) {
  const covered = followUp.times
    .map((end, k, times) => Math.min((horizon - (times[k - 1] ?? 0)) / (end - (times[k - 1] ?? 0)), 1))
    .filter((share) => share > 0);
  return (values) => covered.map((share, k) => share * (values[k] - (values[k - 1] ?? 0)));
}

// On the complementary log-log scale: the risk, and its slopes in each step of each cause's baseline.
function cloglogRisk(row, steps) {
  const baselines = causes.map(({ baseline }) => steps(baseline.hazard));
  if (causes.length === 1) {
    const total = sum(baselines[0]);
    return { middle: dot(row, model.mean) + Math.log(total), slopes: [baselines[0].map(() => 1 / total)] };
  }
  const relative = causes.map(({ mean }) => bounded(dot(row, mean)));
  let eventFree = 1, total = 0;
  const parts = baselines[0].map((baseline, k) => {
    const own = relative[0] * baseline, step = Math.max(own + relative[1] * baselines[1][k], 1e-300);
    const lasting = -Math.expm1(-step) / step, direct = eventFree * lasting;
    const within = eventFree * (own / step) * (Math.exp(-step) - lasting);
    total += direct * own;
    eventFree *= Math.exp(-step);
    return { direct, within, soFar: total };
  });
  const risk = clip(total, LEAST_RISK, 1 - LEAST_RISK), stretch = -1 / ((1 - risk) * Math.log1p(-risk));
  const slopes = relative.map((each, cause) => parts.map(({ direct, within, soFar }) =>
    each * stretch * (within - (total - soFar) + (cause ? 0 : direct))));
  return { middle: Math.log(-Math.log1p(-risk)), slopes };
}

function causeVariance({ covariance, baseline }, row, slopes, steps) {
  if (!covariance || !baseline.variance || !baseline.gradient) return NaN;
  const whole = dot(slopes, steps(baseline.hazard));
  const gradient = row.map((value, i) => whole * value + dot(slopes, steps(baseline.gradient.map((each) => each[i]))));
  return dot(slopes.map((each) => each ** 2), steps(baseline.variance)) + quadratic(gradient, covariance);
}

function scaleAt(horizon) {
  const steps = stepsTo(horizon);
  return {
    middle: (row) => cloglogRisk(row, steps).middle,
    variance: (row) => sum(cloglogRisk(row, steps).slopes.map((slopes, k) => causeVariance(causes[k], row, slopes, steps))),
    result: (value) => -Math.expm1(-bounded(value)),
  };
}

const hasRiskBy = (time) => sum(stepsTo(time)(followUp.baseline.hazard)) > 0;
