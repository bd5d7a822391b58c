// The two functions of regression.stan that pass over the whole design matrix.
//
// Sampling is limited by how fast that matrix can be read, so it is kept in single precision, in
// blocks of 32 rows that stay in the processor's cache. Its columns are whitened, and its products
// are departures from the mode, so the log density is still right to about 0.0001.
#include <stan/model/model_header.hpp>

// The loader picks the version that the processor can run. Both give the same numbers.
#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif
#define IN_PLACE static inline __attribute__((always_inline))

namespace single_precision {

// Arithmetic on these works on eight rows at once. A block's column is four of them.
constexpr int LANES = 8, PARTS = 4, ROWS = LANES * PARTS;
typedef float Floats __attribute__((vector_size(32), aligned(4), may_alias));
typedef int Integers __attribute__((vector_size(32), aligned(4), may_alias));
typedef double Doubles __attribute__((vector_size(64), aligned(8), may_alias));

// Stan has no floats, so each column of its matrix holds a block's, two to a double.
struct Blocks {
  const Floats* values;
  long count, columns;

  explicit Blocks(const Eigen::Map<Eigen::MatrixXd>& stored)
      : values(reinterpret_cast<const Floats*>(stored.data())),
        count(stored.cols()),
        columns(2 * stored.rows() / ROWS) {}

  const Floats* operator[](long block) const { return values + block * columns * PARTS; }
};

IN_PLACE void load(const double* values, long block, Floats* loaded) {
  const Doubles* parts = reinterpret_cast<const Doubles*>(values) + block * PARTS;
  for (int part = 0; part < PARTS; ++part) {
    loaded[part] = __builtin_convertvector(parts[part], Floats);
  }
}

// product += the block times u.
IN_PLACE void add_product(Blocks x, long block, const float* u, Floats* product) {
  for (long column = 0; column < x.columns; ++column) {
    for (int part = 0; part < PARTS; ++part) {
      product[part] += x[block][column * PARTS + part] * u[column];
    }
  }
}

// gradient += the block's transpose times slopes, with a total for each lane of each column.
IN_PLACE void add_gradient(Blocks x, long block, const Floats* slopes, float* gradient) {
  const Floats a = slopes[0], b = slopes[1], c = slopes[2], d = slopes[3];
  for (long column = 0; column < x.columns; ++column) {
    const Floats* own = x[block] + column * PARTS;
    reinterpret_cast<Floats*>(gradient)[column] +=
        (own[0] * a + own[1] * b) + (own[2] * c + own[3] * d);
  }
}

// exp(-size), as a power of two times a Taylor series. Beyond 50 it is too small to matter.
IN_PLACE void decay(const Floats& size, Floats& result) {
  const Floats bounded = size > 50 ? Floats{} + 50 : size;
  const Integers halvings = __builtin_convertvector(bounded * float(M_LOG2E) + 0.5f, Integers);
  const Floats rest = __builtin_convertvector(halvings, Floats) * float(M_LN2) - bounded;
  Floats series = Floats{} + 1;
  for (int power = 7; power > 0; --power) {
    series = 1 + series * (rest * (1.0f / power));
  }
  result = series * (Floats)((127 - halvings) << 23);
}

WIDEST_VECTORS static double logistic(Blocks x, const double* y, const double* at_mode,
                                      const float* u, float* gradient) {
  // A row's loss is max(against, 0) + log(1 + exp(-|against|)), with `against` the log odds of
  // what did not happen. Multiplying the second terms' arguments saves nearly every logarithm.
  Doubles excess = {}, product = Doubles{} + 1;
  double total = 0;
  for (long block = 0; block < x.count; ++block) {
    Floats linear[PARTS] = {}, offset[PARTS], cases[PARTS], residuals[PARTS];
    load(at_mode, block, offset);
    load(y, block, cases);
    add_product(x, block, u, linear);
    Floats block_excess = {}, block_product = Floats{} + 1;
    for (int part = 0; part < PARTS; ++part) {
      const Floats sign = 1 - 2 * cases[part], against = sign * (offset[part] + linear[part]);
      Floats small;
      decay(against > 0 ? against : -against, small);
      block_excess += against > 0 ? against : Floats{};
      block_product *= 1 + small;
      residuals[part] = -sign * (against > 0 ? Floats{} + 1 : small) / (1 + small);
    }
    add_gradient(x, block, residuals, gradient);
    excess += __builtin_convertvector(block_excess, Doubles);
    product *= __builtin_convertvector(block_product, Doubles);
    // A block multiplies a lane by 16 at most, so 128 of them cannot overflow.
    if (block % 128 == 127 || block == x.count - 1) {
      for (int lane = 0; lane < LANES; ++lane) {
        total -= excess[lane] + std::log(product[lane]);
      }
      excess = Doubles{};
      product = Doubles{} + 1;
    }
  }
  return total;
}

WIDEST_VECTORS static void multiply(Blocks x, const float* u, float* product) {
  for (long block = 0; block < x.count; ++block) {
    Floats linear[PARTS] = {};
    add_product(x, block, u, linear);
    for (int part = 0; part < PARTS; ++part) {
      reinterpret_cast<Floats*>(product)[block * PARTS + part] = linear[part];
    }
  }
}

WIDEST_VECTORS static void multiply_transposed(Blocks x, const double* slopes, float* gradient) {
  for (long block = 0; block < x.count; ++block) {
    Floats loaded[PARTS];
    load(slopes, block, loaded);
    add_gradient(x, block, loaded, gradient);
  }
}

template <typename T>
using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;

inline Eigen::VectorXd over_lanes(const Eigen::MatrixXf& gradient) {
  return gradient.colwise().sum().transpose().cast<double>();
}

}  // namespace single_precision

template <typename T>
T logistic_log_likelihood(const Eigen::Map<Eigen::VectorXd>& y,
                          const Eigen::Map<Eigen::VectorXd>& at_mode,
                          const Eigen::Map<Eigen::MatrixXd>& x_blocks,
                          const single_precision::Vector<T>& u, std::ostream*) {
  using namespace single_precision;
  const Eigen::VectorXf step = stan::math::value_of(u).template cast<float>();
  Eigen::MatrixXf gradient = Eigen::MatrixXf::Zero(LANES, u.size());
  const double total =
      logistic(Blocks(x_blocks), y.data(), at_mode.data(), step.data(), gradient.data());
  if constexpr (stan::is_var<T>::value) {
    stan::arena_t<Vector<T>> operands = u;
    stan::arena_t<Eigen::VectorXd> slopes = over_lanes(gradient);
    return stan::math::make_callback_var(total, [operands, slopes](auto& result) mutable {
      operands.adj() += result.adj() * slopes;
    });
  } else {
    return total;
  }
}

template <typename T>
single_precision::Vector<T> hazards_by_group(const Eigen::Map<Eigen::VectorXd>& at_mode,
                                             const Eigen::Map<Eigen::MatrixXd>& x_blocks,
                                             const single_precision::Vector<T>& u,
                                             const std::vector<int>& leaving,
                                             const std::vector<int>& entering, int size,
                                             std::ostream*) {
  using namespace single_precision;
  const Blocks x(x_blocks);
  const Eigen::VectorXf step = stan::math::value_of(u).template cast<float>();
  Eigen::VectorXf moved(at_mode.size());
  multiply(x, step.data(), moved.data());
  Eigen::VectorXd relative = at_mode + moved.cast<double>();
  relative = relative.array().exp();
  Eigen::VectorXd totals = Eigen::VectorXd::Zero(size + 1);
  for (long row = 0; row < relative.size(); ++row) {
    totals[leaving[row]] += relative[row];
    if (entering[row]) totals[entering[row]] += relative[row];
  }
  if constexpr (stan::is_var<T>::value) {
    stan::arena_t<Vector<T>> operands = u, results = totals.tail(size);
    stan::arena_t<Eigen::VectorXd> kept = relative;
    // The groups are the model's data, which outlive the callback.
    stan::math::reverse_pass_callback([x, operands, results, kept, &leaving, &entering]() mutable {
      Eigen::VectorXd by_group = Eigen::VectorXd::Zero(results.size() + 1), slopes(kept.size());
      by_group.tail(results.size()) = results.adj();
      for (long row = 0; row < slopes.size(); ++row) {
        slopes[row] = kept[row] * (by_group[leaving[row]] + by_group[entering[row]]);
      }
      Eigen::MatrixXf gradient = Eigen::MatrixXf::Zero(LANES, x.columns);
      multiply_transposed(x, slopes.data(), gradient.data());
      operands.adj() += over_lanes(gradient);
    });
    return results;
  } else {
    return totals.tail(size);
  }
}
