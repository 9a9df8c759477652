#include <foldwise/benchmark/standard_inputs.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <foldwise/survival/from_table.hpp>
#include <foldwise/table/read_table.hpp>
#include <fstream>

#include "workload.hpp"

namespace fw = foldwise;

namespace {

void write_workload(const Workload& w) {
  Eigen::MatrixXd values(w.x.rows(), w.x.cols() + 3);
  values << w.time, w.event.cast<double>(), w.score, w.x;
  std::ofstream binary(w.folder / (w.name + ".f64"), std::ios::binary);
  binary.write(reinterpret_cast<const char*>(values.data()), values.size() * 8);
  std::ofstream text(w.folder / (w.name + ".csv"));
  text << "time,event,y";
  for (fw::Index j = 1; j <= w.x.cols(); ++j) text << ",x" << j;
  text << '\n' << values.format(Eigen::IOFormat(6, Eigen::DontAlignCols, ",")) << '\n';
  std::ofstream shapes(w.folder / "shapes.tsv", std::ios::app);
  shapes << w.name << '\t' << w.x.rows() << '\t' << w.x.cols() << '\n';
  if (!binary.flush() || !text.flush() || !shapes.flush()) throw fw::Error("cannot write to " + w.folder.string());
}

}  // namespace

void write_workloads(const std::filesystem::path& folder, std::uint64_t seed, double size_factor) {
  std::filesystem::create_directories(folder);
  std::filesystem::remove(folder / "shapes.tsv");
  std::vector<fw::InputShape> shapes = fw::standard_shapes();
  shapes.insert(shapes.end(),
                {{"clinic", 1000, 10, 365}, {"clinic_rows", 10000, 10, 365}, {"clinic_columns", 1000, 100, 365}});
  for (const fw::InputShape& shape : shapes) {
    const fw::SimulatedInput input(shape.scaled(size_factor), seed);
    write_workload({shape.name, folder, input.time, input.response, input.event, input.x});
  }
  for (const std::string name : {"nki70", "rotterdam"}) {  // real cohorts, with the log of the time as a response
    const auto data = fw::survival_data(fw::read_table(FOLDWISE_SOURCE_DIR "/examples/data/" + name + ".csv"),
                                        {.time = "time", .event = "event"});
    const fw::SurvivalOutcome& outcome = data.outcome();
    write_workload(
        {name, folder, outcome.time(), outcome.time().array().log(), outcome.event(),
         fw::detail::Standardizer(data.predictors(), data.weight()).load(fw::detail::sequence(data.columns()))});
  }
}
