// Figures as JSON values, for CBOR, which keeps every bit of a number. It is no file format: both ends are one program.
#pragma once

#include <foldwise/validate/figure.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

namespace foldwise::detail {

[[nodiscard]] inline nlohmann::json packed(const Figure& figure) {
  nlohmann::json parts = nlohmann::json::array();
  for (const Estimate& part : figure.parts)
    parts.push_back(part.has_value() ? nlohmann::json(part.value()) : nlohmann::json(part.reason()));
  const FoldCounts& counts = figure.counts;
  return nlohmann::json::array({figure.name, figure.better, figure.part_name, std::move(parts), figure.caution,
                                counts.folds, counts.failed, counts.flagged, counts.first_failure, counts.flags});
}

[[nodiscard]] inline Figure unpacked_figure(const nlohmann::json& fields) {
  Figure figure{.name = fields[0], .better = fields[1], .part_name = fields[2], .caution = fields[4]};
  for (const nlohmann::json& part : fields[3])
    figure.parts.push_back(part.is_string() ? Estimate::undefined(part) : Estimate(part.get<double>()));
  figure.counts = {fields[5], fields[6], fields[7], fields[8], fields[9]};
  return figure;
}

}  // namespace foldwise::detail
