#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <foldwise/core/error.hpp>
#include <foldwise/data/schema.hpp>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

/// A model file that is being written or read. One description, a `describe(archive)`, serves both: each call writes
/// the value that it is given, or reads into it. Reading refuses a key that is lacking, unknown, or of the wrong kind.
class Archive {
 public:
  virtual ~Archive() = default;

  [[nodiscard]] virtual bool reading() const = 0;
  virtual void field(const char* key, bool& value) = 0;
  virtual void field(const char* key, Index& value) = 0;
  virtual void field(const char* key, double& value) = 0;
  virtual void field(const char* key, std::string& value) = 0;
  virtual void field(const char* key, std::vector<double>& values) = 0;
  virtual void field(const char* key, std::vector<std::string>& values) = 0;

  /// A number, or null where it is `special`: NaN or infinity.
  virtual void field_or(const char* key, double& value, double special) = 0;
  virtual void object(const char* key, const std::function<void(Archive&)>& describe) = 0;

  /// A list of objects: `count` of them in writing, and as many as there are in reading.
  virtual void objects(const char* key, Index count, const std::function<void(Archive&, Index)>& describe) = 0;

  /// Refuses the model, with the place in its file, unless this holds.
  virtual void require(bool holds, std::string_view problem) const = 0;

  /// Whether a key that may be left out is to be read, or is `wanted` in writing.
  [[nodiscard]] virtual bool includes(const char* key, bool wanted) const = 0;

  /// A value that is left out if it is empty.
  template <class Value>
  void optional_field(const char* key, Value& value) {
    if (includes(key, !value.empty())) field(key, value);
  }

  /// An object for each item: `describe(archive, item)`.
  template <class Item, class Describe>
  void list(const char* key, std::vector<Item>& items, const Describe& describe) {
    if (reading()) items.clear();
    objects(key, std::ssize(items),
            [&](Archive& each, Index k) { describe(each, reading() ? items.emplace_back() : detail::at(items, k)); });
  }

  /// One of a few `names`, for a value that numbers them from 0.
  template <class Enum, class Names>
  void choice(const char* key, Enum& value, const Names& names) {
    std::string name(names[static_cast<std::size_t>(value)]);
    field(key, name);
    require(detail::contains(names, name), detail::concat("the ", key, ' ', detail::quote(name), " is unknown"));
    value = static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
  }

  template <class = void>
  void terms(const char* key, Schema& schema) {
    std::vector<Term> all = schema.terms();
    list(key, all, [](Archive& each, Term& term) {
      each.field("name", term.name);
      each.optional_field("levels", term.levels);
      each.optional_field("sources", term.sources);
      if (each.includes("role", term.role != Term::Role::predictor))
        each.choice("role", term.role, std::array<std::string_view, 3>{"predictor", "undetected", "calibrator"});
      each.require(std::set(term.levels.begin(), term.levels.end()).size() == term.levels.size(),
                   "a level is there twice");
      each.require(term.role != Term::Role::undetected || term.sources.size() == 1,
                   "a mark of non-detects has one source");
    });
    schema = Schema(std::move(all));
  }

  /// The terms that a step gives, which have so many `columns`.
  template <class = void>
  void gives(Schema& result, Index columns) {
    terms("gives", result);
    require(result.columns() == columns,
            detail::concat("it makes ", detail::counted(columns, "column"), " but names ", result.columns()));
  }

  /// A column of the schema, by its term and for a category its level.
  template <class = void>
  void column(const Schema& schema, Index& position) {
    std::string name;
    std::string level;
    if (!reading()) {
      require(position >= 0 && position < schema.columns(), "a column is not in its schema");
      const Index term = schema.term_of(position);
      name = schema.term(term).name;
      if (schema.term(term).categorical())
        level = detail::at(schema.term(term).levels, position - schema.first_column(term) + 1);
    }
    field("term", name);
    optional_field("level", level);
    require(schema.has(name), "the term " + detail::quote(name) + " is not among those before it");
    const Index term = schema.find(name, "");
    const std::vector<std::string>& levels = schema.term(term).levels;
    const Index k = std::find(levels.begin(), levels.end(), level) - levels.begin();
    require(levels.empty() ? level.empty() : k > 0 && k < std::ssize(levels), "the level does not fit the term");
    position = schema.first_column(term) + std::max<Index>(0, k - 1);
  }

  /// An object for each column of a schema, in order: `describe(archive, column)`.
  template <class Describe>
  void each_column(const char* key, const Schema& schema, const Describe& describe) {
    Index count = 0;
    objects(key, schema.columns(), [&](Archive& each, Index position) {
      each.column(schema, position);
      each.require(position == count++, "the columns are out of order");
      describe(each, position);
    });
    require(count == schema.columns(), "a column is lacking");
  }

  void range(double& lowest, double& highest) {
    field("lowest", lowest);
    field("highest", highest);
    require(lowest <= highest, "lowest is over highest");
  }
};

}  // namespace foldwise
