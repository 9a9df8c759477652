#pragma once

#include <Eigen/Core>
#include <benchmark/benchmark.h>
#include <filesystem>
#include <string>

/// An input from peers/make_workloads.py.
struct Workload {
  std::string name;
  std::filesystem::path folder;
  Eigen::VectorXd time, score;
  Eigen::VectorXi event;
  Eigen::MatrixXd x;

  /// Registers "task/name". `run` returns something that depends on all its work, and `note` describes that, untimed.
  template <class Run, class Note>
  void add(const std::string& task, const Run& run, const Note& note) const {
    benchmark::RegisterBenchmark((task + "/" + name).c_str(),
                                 [=](benchmark::State& state) {
                                   for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(run());
                                   state.SetLabel(note());
                                 })
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime();
  }

  template <class Run>
  void add(const std::string& task, const Run& run) const {
    add(task, run, [] { return std::string(); });
  }
};

// The workload must outlive the run. Building the data set is timed, since the peers sort and check inside their calls.
void add_survival_fitters(const Workload& w);
void add_linear_fitters(const Workload& w);
void add_metrics(const Workload& w);
void add_study(const Workload& w);
void add_tables(const Workload& w);
