// Logistic or Cox regression with independent normal priors. The sampler moves in coordinates in
// which the posterior is close to a standard normal, so it needs few steps and no adapted metric.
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

  // The linear predictor is at_mode + x * u, where x is the design matrix times root. The rows come
  // either whole, or in M blocks of R. A block stays in the processor's cache between the likelihood
  // and its gradient, and Stan's functions for regressions do not copy it.
  int<lower=0> N;
  matrix[N, K] x;
  vector[N] at_mode;
  int<lower=0> M;
  int<lower=1> R;
  array[M] matrix[R, K] block_x;
  array[M] vector[R] block_at_mode;

  int<lower=0, upper=1> cox;
  vector<lower=0, upper=1>[N * (1 - cox)] y;
  vector<lower=0>[N * (1 - cox)] weight;  // how many people each row stands for
  array[M * (1 - cox), R] int<lower=0, upper=1> block_y;

  // Cox's model has E events at T distinct times, and three groups of rows for each time. See
  // grouped_cox.py. A group is some blocks, or else its members from first_member on.
  int<lower=0> T;
  int<lower=0> E;
  int<lower=0> members;
  array[members] int<lower=1, upper=N> member;
  array[members > 0 ? 3 * T + 1 : 0] int<lower=1> first_member;
  array[M * cox] int<lower=1, upper=3 * T> block_group;
  vector[K * cox] event_total;
  array[E] int<lower=1, upper=T> time_of_event;
  vector<lower=0, upper=1>[E] gone;
}
transformed data {
  vector[members] ones = rep_vector(1, members);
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
    vector[3 * T] totals = rep_vector(0, 3 * T);
    if (N > 0) {
      totals = csr_matrix_times_vector(3 * T, N, ones, member, first_member, exp(at_mode + x * u));
    }
    for (m in 1:M) {
      // The log probability of no events is minus the total of the rows' relative hazards.
      totals[block_group[m]] -= poisson_log_glm_lpmf(0 | block_x[m], block_at_mode[m], u);
    }
    vector[T] tied = head(totals, T);
    vector[T] change = tied + segment(totals, T + 1, T) - tail(totals, T);
    vector[T] at_time = reverse(cumulative_sum(reverse(change)));
    vector[E] at_risk = at_time[time_of_event] - gone .* tied[time_of_event];
    if (min(at_risk) <= 0) {
      reject("A risk set was lost in rounding, beside a relative hazard that the data rule out.");
    }
    target += dot_product(event_total, u) - sum(log(at_risk));
  } else {
    if (N > 0) {
      target += dot_product(weight, log_inv_logit((2 * y - 1) .* (at_mode + x * u)));
    }
    for (m in 1:M) {
      block_y[m] ~ bernoulli_logit_glm(block_x[m], block_at_mode[m], u);
    }
  }
}
