// Logistic or Cox regression with independent normal priors. The sampler moves in coordinates in
// which the posterior is close to a standard normal, so it needs few steps and no adapted metric.
functions {
  // These two are in single_precision.hpp, where they take a fraction of the time of Stan's own.
  // bernoulli_logit_glm_lpmf(y | x, at_mode, u)
  real logistic_log_likelihood(vector y, vector at_mode, matrix x_blocks, vector u);
  // For each group from 1 to size, the total of exp(at_mode + x * u) over the rows that name it.
  vector hazards_by_group(vector at_mode, matrix x_blocks, vector u, array[] int leaving,
                          array[] int entering, int size);
}
data {
  int<lower=1> K;                    // coefficients, the intercept first
  vector[K] prior_mean;
  vector<lower=0>[K] prior_sd;
  vector[K] mode;
  matrix[K, K] root;                 // root * root' is the inverse Hessian at the mode

  // Skewed coordinates, and their quantiles at equal steps of z. See bends.py.
  int<lower=0> B;
  int<lower=3> Q;
  real<lower=0> spacing;
  array[B] int<lower=1, upper=K> bent;
  matrix[B, Q] quantiles;

  // The linear predictor is at_mode + x * u, where x is the design matrix times root.
  int<lower=1> N;
  vector[N] at_mode;
  int<lower=0, upper=1> weighted;
  matrix[N * weighted, K] x;
  vector<lower=0>[N * weighted] weight;  // how many people each row stands for
  matrix[16 * K, ((1 - weighted) * N) %/% 32] x_blocks;  // without weights, x is here instead

  int<lower=0, upper=1> cox;
  vector<lower=0, upper=1>[N * (1 - cox)] y;

  // Cox's model has E events at T distinct times. See grouped_cox.py.
  int<lower=0> T;
  int<lower=0> E;
  vector[K * cox] event_total;
  array[N * cox] int<lower=0, upper=3 * T> leaving;
  array[N * cox] int<lower=0, upper=3 * T> entering;
  array[E] int<lower=1, upper=T> time_of_event;
  vector<lower=0, upper=1>[E] gone;
}
parameters {
  vector[K] z;
}
model {
  vector[K] u = z;
  for (b in 1:B) {
    real place = z[bent[b]] / spacing + (Q + 1) / 2.0;
    int q = 2;
    while (q < Q - 1 && place > q + 0.5) {
      q += 1;
    }
    real within = fmin(fmax(place - q, -0.5), 0.5);
    real below = (quantiles[b, q] - quantiles[b, q - 1]) * (0.5 - within);
    real above = (quantiles[b, q + 1] - quantiles[b, q]) * (0.5 + within);
    u[bent[b]] = quantiles[b, q] + (above * (0.5 + within) - below * (0.5 - within)) / 2
                 + (below + above) * (place - q - within);
    target += log(below + above);
  }

  vector[K] beta = mode + root * u;
  beta ~ normal(prior_mean, prior_sd);

  if (cox) {
    // The partial likelihood, with Efron's rule for ties and with delayed entry.
    vector[3 * T] totals = hazards_by_group(at_mode, x_blocks, u, leaving, entering, 3 * T);
    vector[T] tied = head(totals, T);
    vector[T] change = tied + segment(totals, T + 1, T) - tail(totals, T);
    vector[T] at_time = reverse(cumulative_sum(reverse(change)));
    vector[E] at_risk = at_time[time_of_event] - gone .* tied[time_of_event];
    if (min(at_risk) <= 0) {
      reject("A risk set was lost in rounding, beside a relative hazard that the data rule out.");
    }
    target += dot_product(event_total, u) - sum(log(at_risk));
  } else if (weighted) {
    // A large weight would magnify the rounding of single precision.
    target += dot_product(weight, log_inv_logit((2 * y - 1) .* (at_mode + x * u)));
  } else {
    target += logistic_log_likelihood(y, at_mode, x_blocks, u);
  }
}
