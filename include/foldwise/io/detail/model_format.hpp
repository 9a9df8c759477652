// Format 1 of the model file: what is written, what is read, and what must hold of it. docs/models.md describes it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <foldwise/data/cq_terms.hpp>
#include <foldwise/io/detail/json_archive.hpp>
#include <foldwise/model/frozen_model.hpp>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace foldwise::detail {

template <class Archive>
void describe_schema(Archive& archive, const char* key, Schema& schema) {
  std::vector<Term> terms = schema.terms();
  archive.list(key, terms, [](Archive& each, Term& term) {
    each.field("name", term.name);
    each.optional_field("levels", term.levels);
    each.optional_field("sources", term.sources);
    each.require(std::set(term.levels.begin(), term.levels.end()).size() == term.levels.size(),
                 "a level is there twice");
  });
  schema = Schema(std::move(terms));
}

/// A column, by its term and for a category its level.
template <class Archive>
void describe_column(Archive& archive, const Schema& schema, Index& column) {
  std::string name;
  std::string level;
  if constexpr (!Archive::reading) {
    archive.require(column >= 0 && column < schema.columns(), "a column is not in its schema");
    const Index term = schema.term_of(column);
    name = schema.term(term).name;
    if (schema.term(term).categorical()) level = at(schema.term(term).levels, column - schema.first_column(term) + 1);
  }
  archive.field("term", name);
  archive.optional_field("level", level);
  archive.require(schema.has(name), "the term " + quote(name) + " is not among those before it");
  const Index term = schema.find(name, "");
  const std::vector<std::string>& levels = schema.term(term).levels;
  const Index position = std::find(levels.begin(), levels.end(), level) - levels.begin();
  archive.require(levels.empty() ? level.empty() : position > 0 && position < std::ssize(levels),
                  "the level does not fit the term");
  column = schema.first_column(term) + std::max<Index>(0, position - 1);
}

template <class Archive>
void describe_range(Archive& archive, double& lowest, double& highest) {
  archive.field("lowest", lowest);
  archive.field("highest", highest);
  archive.require(lowest <= highest, "lowest is over highest");
}

/// An object for each column of a schema, in order: `describe(archive, column)`.
template <class Archive, class Describe>
void describe_each_column(Archive& archive, const char* key, const Schema& schema, const Describe& describe) {
  Rows columns = sequence(schema.columns());
  Index next = 0;
  archive.list(key, columns, [&](Archive& each, Index& column) {
    describe_column(each, schema, column);
    each.require(column == next++, "the columns are out of order");
    describe(each, column);
  });
  archive.require(next == schema.columns(), "a column is lacking");
}

template <class Archive>
void describe_result(Archive& archive, Schema& result, Index columns) {
  describe_schema(archive, "gives", result);
  archive.require(result.columns() == columns,
                  concat("it makes ", counted(columns, "column"), " but names ", result.columns()));
}

template <class Archive>
void describe_step(Archive& archive, FillStep& step) {
  step.fill.conservativeResize(step.schema.columns());
  describe_each_column(archive, "values", step.schema,
                       [&](Archive& each, Index j) { each.field("value", step.fill[j]); });
}

template <class Archive>
void describe_step(Archive& archive, KeepStep& step) {
  std::vector<std::string> names = step.schema.term_names();
  archive.field("terms", names);
  archive.field("by_outcome", step.by_outcome);
  std::vector<Term> terms;
  terms.reserve(names.size());
  for (const std::string& name : names) terms.push_back(step.schema.term(step.schema.find(name, "a step")));
  step.schema = Schema(std::move(terms));
}

template <class Archive>
void describe_step(Archive& archive, ProductStep& step) {
  archive.list("columns", step.columns, [&](Archive& each, ProductStep::Source& source) {
    describe_column(each, step.schema, source.column);
    each.field("centre", source.centre);
    describe_range(each, source.lowest, source.highest);
  });
  archive.list("pairs", step.pairs, [&](Archive& each, std::pair<Index, Index>& pair) {
    each.field("first", pair.first);
    each.field("second", pair.second);
    each.require(std::max(pair.first, pair.second) < std::ssize(step.columns), "a factor is not among the columns");
  });
  describe_result(archive, step.result, std::ssize(step.columns) + std::ssize(step.pairs));
}

template <class Archive>
void describe_step(Archive& archive, CutStep& step) {
  archive.list("cuts", step.cuts, [&](Archive& each, CutStep::Cut& cut) {
    describe_column(each, step.schema, cut.column);
    each.field("above", cut.above);
    describe_range(each, cut.lowest, cut.highest);
  });
  describe_result(archive, step.result, step.schema.columns());
}

template <class Archive>
void describe_step(Archive& archive, PowerStep& step) {
  Index columns = step.schema.columns();
  Index last = -1;
  archive.list("curves", step.curves, [&](Archive& each, Curve& curve) {
    describe_column(each, step.schema, curve.column);
    each.require(curve.column > std::exchange(last, curve.column), "the curves are out of order");
    each.field("powers", curve.powers);
    each.field("shift", curve.shift);
    each.field("scale", curve.scale);
    describe_range(each, curve.lowest, curve.highest);
    const auto usual = [](double power) { return std::abs(power) <= 3; };
    each.require(!curve.powers.empty() && curve.powers.size() <= 2 &&
                     std::all_of(curve.powers.begin(), curve.powers.end(), usual),
                 "a curve takes one or two powers, from -3 to 3");
    each.require(curve.scale > 0 && curve.lowest + curve.shift > 0,
                 "the scale and the shifted values must be positive");
    columns += std::ssize(curve.powers) - 1;
  });
  describe_result(archive, step.result, columns);
}

template <class Archive>
void describe_step(Archive& archive, RegressionFillStep& step) {
  step.equations.resize(static_cast<std::size_t>(step.schema.columns()));
  describe_each_column(archive, "equations", step.schema, [&](Archive& each, Index j) {
    RegressionFillStep::Equation& equation = at(step.equations, j);
    each.field("mean", equation.mean);
    describe_range(each, equation.lowest, equation.highest);
    Index k = 0;
    each.list("from", equation.from, [&](Archive& other, Index& column) {
      describe_column(other, step.schema, column);
      if constexpr (Archive::reading) equation.slope.conservativeResize(k + 1);
      other.field("slope", equation.slope[k++]);
    });
  });
}

template <class Archive>
void describe_step(Archive& archive, CqStep& step) {
  const auto describe_gene = [&](Archive& each, CqStep::Gene& gene) {
    describe_column(each, step.schema, gene.column);
    const auto companion = [&](const std::string& name) {
      return step.schema.first_column(step.schema.find(name, "a gene"));
    };
    const std::string name = step.schema.column_name(gene.column);
    gene.undetected = companion(undetected_term(name).name);
    double usual = gene.calibrator < 0 ? missing : gene.usual_calibrator;
    each.field_or("usual_calibrator", usual, missing);
    gene.calibrator = std::isnan(usual) ? -1 : companion(calibrator_name(name));
    gene.usual_calibrator = std::isnan(usual) ? 0 : usual;
    each.field("log2_efficiency", gene.log2_efficiency);
    each.require(gene.log2_efficiency > 0 && gene.log2_efficiency < 2, "the efficiency is impossible");
    each.field_or("undetected_as", gene.undetected_as, missing);
    each.field("ever_detected", gene.ever_detected);
    describe_range(each, gene.lowest, gene.highest);
    if (gene.calibrator >= 0)
      each.object("calibrator_range",
                  [&](Archive& range) { describe_range(range, gene.lowest_calibrator, gene.highest_calibrator); });
  };
  archive.list("passed", step.passed,
               [&](Archive& each, Index& column) { describe_column(each, step.schema, column); });
  archive.list("references", step.references, describe_gene);
  archive.require(!step.references.empty(), "there is no reference gene");
  archive.list("targets", step.targets, describe_gene);
  archive.field("indicators", step.indicators);
  archive.field("limit", step.limit);
  archive.require(step.limit > 0 && step.limit <= 100, "the limit of Cq must lie in (0, 100]");
  describe_result(archive, step.result, std::ssize(step.passed) + std::ssize(step.targets) * (step.indicators ? 2 : 1));
  const auto given_as = [&](Index from, Index to) {
    return step.schema.column_name(from) == step.result.column_name(to);
  };
  Index next = 0;
  for (const Index column : step.passed) archive.require(given_as(column, next++), "it gives its columns other names");
  for (const CqStep::Gene& gene : step.targets)
    archive.require(given_as(gene.column, std::exchange(next, next + (step.indicators ? 2 : 1))),
                    "it gives its targets other names");
}

/// In the order of `Step`.
inline constexpr std::array<std::string_view, std::variant_size_v<Step>> step_kinds{
    "fill", "keep", "products", "dichotomise", "powers", "regression_fill", "normalise_cq"};

template <std::size_t... Kinds>
[[nodiscard]] Step blank_step(std::size_t kind, const Schema& given, std::index_sequence<Kinds...> /*all*/) {
  return std::array{Step(std::variant_alternative_t<Kinds, Step>{.schema = given})...}[kind];
}

/// A step takes what the one before it gave, which is `current`.
template <class Archive>
void describe_step(Archive& archive, Step& step, Schema& current) {
  std::string kind(step_kinds[step.index()]);
  archive.field("step", kind);
  archive.require(contains(step_kinds, kind), "the step " + quote(kind) + " is unknown");
  if constexpr (Archive::reading) {
    const auto position =
        static_cast<std::size_t>(std::find(step_kinds.begin(), step_kinds.end(), kind) - step_kinds.begin());
    step = blank_step(position, current, std::make_index_sequence<step_kinds.size()>());
  }
  archive.require(std::holds_alternative<KeepStep>(step) || input_of(step) == current,
                  "a step does not take what the one before it gives");
  std::visit([&](auto& each) { describe_step(archive, each); }, step);
  const std::vector<std::string> names = current.sources_of(sequence(current.columns()));
  const std::set<std::string> originals(names.begin(), names.end());
  current = output_of(step);
  for (const std::string& name : current.sources_of(sequence(current.columns())))
    archive.require(originals.contains(name), "it gives a term made from " + quote(name) + ", which it does not take");
}

template <class Archive>
void describe_score(Archive& archive, LinearScore& score) {
  struct Entry {
    Index column = 0;
    double slope = 0, centre = 0, lowest = -infinity, highest = infinity;
  };
  auto entries = filled<Entry>(std::ssize(score.columns));
  for (Index k = 0; Entry & entry : entries) {
    entry = {at(score.columns, k), score.slope[k], score.centre[k]};
    if (score.range.size() > 0) std::tie(entry.lowest, entry.highest) = std::pair{score.range(0, k), score.range(1, k)};
    ++k;
  }
  archive.field("level", score.level);
  archive.field("has_offset", score.has_offset);
  Index last = -1;
  archive.list("terms", entries, [&](Archive& each, Entry& entry) {
    describe_column(each, score.schema, entry.column);
    each.require(entry.column > std::exchange(last, entry.column), "the terms are out of order, or one is there twice");
    each.field("slope", entry.slope);
    each.field("centre", entry.centre);
    each.field_or("lowest", entry.lowest, -infinity);
    each.field_or("highest", entry.highest, infinity);
    each.require(entry.lowest <= entry.highest, "lowest is over highest");
    each.require(std::abs(entry.slope) * std::max(1.0, std::abs(entry.centre)) < 1e200,
                 "the term is too large to give a finite score");
  });
  score.columns.clear();
  score.slope.resize(std::ssize(entries));
  score.centre.resize(std::ssize(entries));
  score.range.resize(2, std::ssize(entries));
  for (Index k = 0; const Entry& entry : entries) {
    score.columns.push_back(entry.column);
    score.slope[k] = entry.slope;
    score.centre[k] = entry.centre;
    score.range.col(k++) << entry.lowest, entry.highest;
  }
}

template <class Archive>
void describe_baseline(Archive& archive, BaselineHazard& baseline) {
  archive.field("time_rounding", baseline.rounding);
  archive.require(baseline.rounding >= 0 && baseline.rounding < 1e-3, "the rounding of times is impossible");
  std::vector<double> all_times;
  std::vector<double> all_hazards;
  std::set<std::string> names;
  archive.list("strata", baseline.strata, [&](Archive& each, BaselineHazard::Stratum& stratum) {
    std::vector<double> times(baseline.time.data() + stratum.first, baseline.time.data() + stratum.end);
    std::vector<double> hazards(baseline.log_hazard.data() + stratum.first, baseline.log_hazard.data() + stratum.end);
    each.field("name", stratum.name);
    each.field_or("follow_up", stratum.follow_up, infinity);
    each.field("times", times);
    each.field("log_cumulative_hazard", hazards);
    each.require(names.insert(stratum.name).second, "the stratum is there twice");
    each.require(times.size() == hazards.size(), "the times and the hazards differ in number");
    each.require(std::is_sorted(times.begin(), times.end()) && (times.empty() ? 0 : times.front()) >= 0 &&
                     (times.empty() ? 0 : times.back()) <= stratum.follow_up,
                 "the times must rise from 0 to the end of follow-up");
    const auto falls = [](double earlier, double later) { return later < earlier - 1e-9 * (1 + std::abs(earlier)); };
    each.require(std::adjacent_find(hazards.begin(), hazards.end(), falls) == hazards.end(),
                 "the cumulative hazard falls");
    stratum.first = std::ssize(all_times);
    all_times.insert(all_times.end(), times.begin(), times.end());
    all_hazards.insert(all_hazards.end(), hazards.begin(), hazards.end());
    stratum.end = std::ssize(all_times);
  });
  baseline.time = Eigen::Map<Eigen::VectorXd>(all_times.data(), std::ssize(all_times));
  baseline.log_hazard = Eigen::Map<Eigen::VectorXd>(all_hazards.data(), std::ssize(all_hazards));
}

inline constexpr int deepest_members = 4;

/// A model that takes the terms of `current`.
template <class Archive>
void describe_model(Archive& archive, FrozenModel& model, Schema current, int depth = 0) {
  archive.require(depth <= deepest_members, "averages of models are nested too deeply");
  if (!model.infinite.empty())
    refuse({"infinite_coefficient", model.infinite.front()}, "the model cannot be saved: the coefficient of ",
           listed(model.infinite),
           " tends to infinity, as it does for a category with no events. Merge rare categories, "
           "leave the term out, or penalize it");
  archive.optional_field("horizons", model.horizons);
  archive.require(std::all_of(model.horizons.begin(), model.horizons.end(), [](double time) { return time >= 0; }),
                  "a horizon is negative");
  archive.list("steps", model.steps, [&](Archive& each, Step& step) { describe_step(each, step, current); });
  if constexpr (Archive::reading) model.score.schema = current;
  archive.require(model.score.schema == current, "the score does not take what the last step gives");
  archive.object("score", [&](Archive& each) { describe_score(each, model.score); });
  archive.object("baseline_hazard", [&](Archive& each) { describe_baseline(each, model.baseline); });
  archive.list("average_of", model.members,
               [&](Archive& each, FrozenModel& member) { describe_model(each, member, current, depth + 1); });
  archive.require(model.members.empty() || model.score.columns.empty(), "an average of models has no terms of its own");
}

}  // namespace foldwise::detail
