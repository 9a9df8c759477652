// foldwise_benchmarks FOLDER [Google Benchmark's options], for inputs from peers/make_workloads.py.
#include <fstream>
#include <iostream>
#include <list>
#include <stdexcept>

#include "workload.hpp"

namespace {

Workload load(const std::filesystem::path& folder, const std::string& name, Eigen::Index rows,
              Eigen::Index predictors) {
  Eigen::MatrixXd values(rows, predictors + 3);
  std::ifstream file(folder / (name + ".f64"), std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(values.data()), values.size() * 8))
    throw std::runtime_error("cannot read " + name);
  return {name, folder, values.col(0), values.col(2), values.col(1).cast<int>(), values.rightCols(predictors)};
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw std::runtime_error("usage: foldwise_benchmarks FOLDER [--benchmark_filter=REGEX]");
  std::list<Workload> workloads;
  std::ifstream shapes(std::filesystem::path(argv[1]) / "shapes.tsv");
  std::string name;
  for (Eigen::Index rows = 0, predictors = 0; shapes >> name >> rows >> predictors;) {
    const Workload& workload = workloads.emplace_back(load(argv[1], name, rows, predictors));
    add_survival_fitters(workload);
    add_linear_fitters(workload);
    add_metrics(workload);
    add_study(workload);
    add_tables(workload);
  }
  if (workloads.empty()) throw std::runtime_error("no inputs found; make them with peers/make_workloads.py");
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
