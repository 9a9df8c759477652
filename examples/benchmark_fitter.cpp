// Times a fitter of one's own beside the library's: benchmark_fitter [INPUT...], such as panel array.
#include <algorithm>
#include <cmath>
#include <foldwise/benchmark/fitter_benchmark.hpp>
#include <iostream>

namespace fw = foldwise;

/// The lasso by plain coordinate descent. The standard inputs have columns of mean 0 and variance 1.
struct CoordinateDescent {
  double lambda;
  double tolerance;

  struct Model {
    double intercept;
    Eigen::VectorXd beta;

    [[nodiscard]] Eigen::VectorXd coefficients() const { return beta; }
    [[nodiscard]] Eigen::VectorXd predict(const fw::Predictors& x) const {
      return (x.matrix() * beta).array() + intercept;
    }
  };

  [[nodiscard]] Model fit(const fw::RegressionData& train) const {
    const Eigen::MatrixXd x = train.predictors().matrix();
    Model model{train.outcome().response().mean(), Eigen::VectorXd::Zero(x.cols())};
    Eigen::VectorXd residual = train.outcome().response().array() - model.intercept;
    for (double largest_move = 1; largest_move > tolerance;) {
      largest_move = 0;
      for (fw::Index j = 0; j < x.cols(); ++j) {
        const double free = model.beta[j] + x.col(j).dot(residual) / static_cast<double>(x.rows());
        const double next = free - std::clamp(free, -lambda, lambda);
        if (next != model.beta[j]) residual -= (next - model.beta[j]) * x.col(j);
        largest_move = std::max(largest_move, std::abs(next - std::exchange(model.beta[j], next)));
      }
    }
    return model;
  }
};

int main(int argc, char** argv) try {
  fw::BenchmarkOptions options{.lambda_ratio = 0.1};
  if (argc > 1)
    std::erase_if(options.shapes,
                  [&](const fw::InputShape& shape) { return std::count(argv, argv + argc, shape.name) == 0; });
  std::cout << fw::benchmark_fitters<fw::RegressionData>(
      {{"descent, rough", [](double lambda) { return CoordinateDescent{lambda, 1e-3}; }},
       {"descent, tight", [](double lambda) { return CoordinateDescent{lambda, 1e-8}; }}},
      options);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
