#include <foldwise/table/read_table.hpp>
#include <foldwise/table/survival_data.hpp>

#include "workload.hpp"

namespace fw = foldwise;

void add_tables(const Workload& w) {
  const std::filesystem::path file = w.folder / (w.name + ".csv");
  if (!std::filesystem::exists(file)) return;
  // Cells become numbers only when they are used, so a fair comparison includes building the data set.
  w.add("read_table",
        [=] { return fw::survival_data(fw::read_table(file), {.time = "time", .event = "event"}).rows(); });
}
